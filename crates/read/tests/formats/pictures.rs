use std::io::Cursor;

use exif::{Field, In, Tag, Value};
use image::{DynamicImage, GrayImage, ImageFormat, Luma, LumaA};
use nisse_read::{Kind, Options, Trouble};

use crate::office::TITLE;
use crate::{facts, fixture, make, read_as, read_with, without_ocr};

pub fn letter() -> GrayImage {
    image::load_from_memory(&fixture("letter.png")).unwrap().into_luma8()
}

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// EXIF data of a photo that must be turned a quarter clockwise.
pub fn exif() -> Vec<u8> {
    let text = |text: &str| Value::Ascii(vec![text.into()]);
    let values = [
        (Tag::Model, text("Box camera")),
        (Tag::DateTimeOriginal, text("2026:02:03 10:00:00")),
        (Tag::Orientation, Value::Short(vec![6])),
    ];
    let fields = values.map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value });
    let (mut writer, mut bytes) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, true).unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_legible(bytes: Vec<u8>) {
    let reading = read_as(Kind::Image, "download", bytes);
    assert!(reading.scanned && reading.text.contains("the snow has gone"), "{reading:?}");
}

#[test]
fn a_scan_gives_its_headings_and_table_cells() {
    let reading = read_as(Kind::Image, "a.png", fixture("letter.png"));
    assert_eq!(reading.headings[0], TITLE);
    assert!(reading.text.contains("Copper nails\t") && !reading.camera, "{reading:?}");
}

#[test]
fn every_picture_format_is_decoded() {
    let strip = DynamicImage::from(letter()).crop_imm(0, 220, 760, 120).into_rgb8();
    for format in [ImageFormat::Tiff, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Gif] {
        assert_legible(encoded(strip.clone(), format));
    }
}

#[test]
fn a_photo_is_turned_upright_and_gives_its_day() {
    let jpeg = encoded(image::imageops::rotate270(&letter()), ImageFormat::Jpeg);
    let size = (exif().len() as u16 + 8).to_be_bytes();
    let photo = [&jpeg[..2], &[0xff, 0xe1], &size, b"Exif\0\0", &exif(), &jpeg[2..]].concat();
    let reading = read_as(Kind::Image, "IMG_1.JPG", photo);
    assert_eq!((facts(&reading).as_str(), reading.camera), ("- | - | 2026-02-03", true));
    assert_eq!(reading.headings[0], TITLE);
}

#[test]
fn raw_and_heic_photos_give_their_day_without_ocr() {
    let boxed = |name: &str, body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes(), name.as_bytes(), body].concat();
    let item = [&[0; 4][..], &exif()].concat();
    let info = boxed("iinf", &[&[0, 0, 0, 0, 0, 1][..], &boxed("infe", b"\x02\0\0\0\0\x01\0\0Exif\0")].concat());
    let place =
        [&[1, 0, 0, 0, 0x44, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0][..], &(item.len() as u32).to_be_bytes()];
    let meta = [vec![0; 4], info, boxed("iloc", &place.concat()), boxed("idat", &item)].concat();
    let heic = [boxed("ftyp", b"heic\0\0\0\0mif1heic"), boxed("meta", &meta)].concat();
    for (name, bytes) in [("a.NEF", exif()), ("a.orf", [b"IIRO", &exif()[4..]].concat()), ("a.heic", heic)] {
        let reading = read_with(name, bytes, &without_ocr());
        assert_eq!((facts(&reading).as_str(), reading.camera), ("- | - | 2026-02-03", true), "{name}");
    }
}

#[test]
fn black_text_on_nothing_is_read() {
    let letter = letter();
    let clear = image::ImageBuffer::from_fn(760, 340, |x, y| LumaA([0, 255 - letter.get_pixel(x, y).0[0]]));
    assert_legible(encoded(clear, ImageFormat::Png));
}

#[test]
fn a_tilted_page_in_poor_light_is_read() {
    let (letter, (sin, cos)) = (letter(), 12_f32.to_radians().sin_cos());
    let photo = GrayImage::from_fn(1800, 1100, |x, y| {
        let (across, down) = (x as f32 / 2.0 - 450.0, y as f32 / 2.0 - 275.0);
        let (across, down) = (380.0 + across * cos - down * sin, 170.0 + across * sin + down * cos);
        let grey = image::imageops::interpolate_bilinear(&letter, across, down).map_or(255, |pixel| pixel.0[0]);
        Luma([(f32::from(grey) * (0.3 + x as f32 / 3000.0)) as u8])
    });
    assert_legible(encoded(photo, ImageFormat::Png));
}

#[test]
fn texture_gives_no_words() {
    let texture = DynamicImage::from(GrayImage::from_raw(80, 60, make::noise(4800)).unwrap());
    let soup = texture.resize(640, 480, image::imageops::FilterType::Triangle);
    let reading = read_as(Kind::Image, "soup.jpg", encoded(soup, ImageFormat::Jpeg));
    assert_eq!((reading.text.as_str(), reading.scanned), ("", false));
}

#[test]
fn missing_ocr_is_named() {
    assert!(nisse_read::ocr_languages().unwrap().contains(&"eng".to_owned()));
    let trollish = Options { ocr: true, ocr_languages: vec!["eng".into(), "troll".into()] };
    for (options, cause) in [(trollish, "tesseract lacks the language troll"), (without_ocr(), "OCR is turned off")] {
        let reading = read_with("a.png", fixture("letter.png"), &options);
        assert_eq!((reading.kind, reading.trouble), (Kind::Image, Some(Trouble::NoOcr(cause.into()))));
    }
}

/// Runs itself again with nothing on the search path, since other tests share this process's environment.
#[test]
fn a_machine_without_tesseract_says_so() {
    if std::env::var_os("PATH").is_some_and(|path| path == "/nowhere") {
        let trouble = crate::read("a.png", fixture("letter.png")).trouble;
        assert!(matches!(trouble, Some(Trouble::NoOcr(cause)) if cause.starts_with("tesseract cannot be started")));
        assert_eq!(nisse_read::ocr_languages().unwrap_err().kind(), std::io::ErrorKind::NotFound);
        return;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.arg("a_machine_without_tesseract_says_so").env("PATH", "/nowhere").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

#[test]
fn svg_gives_its_labels() {
    let svg =
        "<svg><title>Yard plan</title><style>a{}</style><text>Hay <tspan>barn</tspan></text><text>Well</text></svg>";
    let reading = read_as(Kind::Image, "download", svg);
    assert_eq!((reading.text.as_str(), reading.title.as_deref()), ("Hay barn\nWell", Some("Yard plan")));
}
