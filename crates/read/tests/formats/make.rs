//! Builds containers for the tests.

use std::io::{Cursor, Read, Write};

use flate2::Compression;
use zip::write::SimpleFileOptions;

pub fn zip(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

/// A zipped fixture with some of its parts replaced.
pub fn edited(fixture: &str, changes: &[(&str, &str)]) -> Vec<u8> {
    let mut parts = unzip(&crate::fixture(fixture));
    parts.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    parts.extend(changes.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())));
    zip(&parts)
}

pub fn tar(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in parts {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn compound(streams: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        if let Some((folder, _)) = name.split_once('/') {
            file.create_storage(folder).unwrap();
        }
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.flush().unwrap();
    file.into_inner().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn noise(count: usize) -> Vec<u8> {
    let states = std::iter::successors(Some(7_u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(12345)));
    states.skip(9).map(|state| (state >> 24) as u8).take(count).collect()
}

/// An A4 PDF with a page for each content stream. `/F` is Helvetica, and `/P` the grey picture if there is one.
pub fn pdf(pages: &[impl AsRef<[u8]>], picture: Option<(u32, u32, &[u8])>) -> Vec<u8> {
    let stream = |keys: &str, bytes: &[u8]| {
        let packed = zlib(bytes);
        let start = format!("<<{keys}/Filter/FlateDecode/Length {}>>\nstream\n", packed.len());
        [start.as_bytes(), &packed, b"\nendstream"].concat()
    };
    let kids: Vec<String> = (0..pages.len()).map(|page| format!("{} 0 R", 4 + 2 * page)).collect();
    let resources = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</P 3 0 R>>>>";
    let tree = format!("/Count {}/Kids[{}]/MediaBox[0 0 595 842]/Resources{resources}", pages.len(), kids.join(" "));
    let (width, height, pixels) = picture.unwrap_or((1, 1, &[255]));
    let mut objects = vec![
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        format!("<</Type/Pages{tree}>>").into_bytes(),
        stream(
            &format!("/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"),
            pixels,
        ),
    ];
    for content in pages {
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2).into_bytes());
        objects.push(stream("", content.as_ref()));
    }
    let size = objects.len() + 1;
    let (mut file, mut table) = (b"%PDF-1.4\n".to_vec(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{} 0 obj\n", index + 1).as_bytes(), object, b"\nendobj\n"].concat());
    }
    let end = format!("{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, end.into_bytes()].concat()
}

/// PDF operators that draw one string.
pub fn typeset(points: u32, x: u32, y: u32, text: &str) -> String {
    format!("BT /F {points} Tf {x} {y} Td ({text}) Tj ET\n")
}
