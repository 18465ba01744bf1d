use nisse_read::{Kind, limits};

use crate::invoices::{CII, stated};
use crate::{fixture, make, read_as};

fn mail(name: &str, attachment: &[u8]) -> Vec<u8> {
    let opening = format!(
        "From: sam@hay.example\nSubject: Yours\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=cut\n\n\
         --cut\n\nSee attached.\n--cut\nContent-Type: application/octet-stream; name=\"{name}\"\n\
         Content-Transfer-Encoding: quoted-printable\n\n"
    );
    let quoted: String = attachment.iter().map(|byte| format!("={byte:02X}=\n")).collect();
    format!("{opening}{quoted}\n--cut--\n").into_bytes()
}

#[test]
fn a_mail_reads_like_its_attachment() {
    let pdf = make::pdf(&[make::typeset(10, 50, 700, "Seven bales")], None);
    assert_eq!(read_as(Kind::Mail, "a.eml", mail("b.pdf", &pdf)).text, "See attached.\nSeven bales");
    let zipped = read_as(Kind::Mail, "a.eml", mail("b.zip", &make::zip(&[("b.xml", CII)])));
    assert!(zipped.text.contains("Sieben Ballen") && stated(&zipped).contains("119.00"), "{zipped:?}");
    let photographed = read_as(Kind::Mail, "a.eml", mail("b.png", &fixture("letter.png")));
    assert!(photographed.scanned && photographed.text.contains("the snow has gone"), "{photographed:?}");
    assert_eq!(read_as(Kind::Mail, "a.eml", mail("b.pdf", &pdf[..90])).text, "See attached.");
}

#[test]
fn a_secret_inside_gives_no_text() {
    let key = "-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\n-----END PRIVATE KEY-----\n";
    assert_eq!(read_as(Kind::Mail, "a.eml", mail("b.txt", key.as_bytes())).text, "See attached.");
    let logins = "name,url,username,password\nBarn,https://barn.example,ase,tulipWagon7\n";
    let archive = make::zip(&[("a.txt", key), ("b.csv", logins), (".env", "PIN=7"), ("c.txt", "Oats")]);
    assert_eq!(read_as(Kind::Archive, "a.zip", archive).text, "Oats");
}

#[test]
fn only_a_small_archive_is_looked_into() {
    let notes: Vec<(String, &[u8])> =
        (0..=limits::SMALL_ARCHIVE_FILES).map(|n| (format!("{n}.txt"), &b"Oats"[..])).collect();
    let notes: Vec<(&str, &[u8])> = notes.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    for (count, lines) in [(2, 2), (limits::SMALL_ARCHIVE_FILES, limits::ENCLOSURES), (notes.len(), 0)] {
        for archive in [make::zip(&notes[..count]), make::gzip(&make::tar(&notes[..count]))] {
            assert_eq!(read_as(Kind::Archive, "download", archive).text.lines().count(), lines);
        }
    }
    let nested = |levels| (0..levels).fold(make::zip(&notes[..1]), |inner, _| make::zip(&[("a.zip", inner)]));
    assert_eq!([1, 2].map(|levels| read_as(Kind::Archive, "a.zip", nested(levels)).text), ["Oats", ""]);
}

#[test]
fn different_invoices_in_one_archive_state_nothing() {
    let with = |second: &str| read_as(Kind::Archive, "a.zip", make::zip(&[("a.xml", CII), ("b.xml", second)])).stated;
    assert!(with(CII).is_some() && with(&CII.replace("R-7", "R-8")).is_none());
}

#[test]
fn iwork_files_give_their_preview() {
    for (kind, name, preview, source) in [
        (Kind::Document, "a.pages", "QuickLook/Preview.pdf", "letter.pdf"),
        (Kind::Slides, "a.key", "preview.jpg", "letter.png"),
    ] {
        let reading = read_as(kind, name, make::zip(&[(preview, fixture(source))]));
        assert!(reading.text.contains("the snow has gone") && reading.entries.is_empty(), "{reading:?}");
    }
}

#[test]
fn a_zips_names_may_be_in_a_legacy_encoding() {
    let encoded = |encoding: &'static encoding_rs::Encoding, name| (name, encoding.encode(name).0.into_owned());
    for (name, raw) in [
        encoded(encoding_rs::SHIFT_JIS, "会議の資料と予定表.bin"),
        encoded(encoding_rs::IBM866, "Договор аренды квартиры.bin"),
        ("Grüße.bin", b"Gr\x81\xe1e.bin".to_vec()),
    ] {
        let stand_in = "x".repeat(raw.len());
        let mut archive = make::zip(&[(&stand_in, "")]);
        let places: Vec<usize> = memchr::memmem::find_iter(&archive, &stand_in).collect();
        places.into_iter().for_each(|at| archive[at..at + raw.len()].copy_from_slice(&raw));
        assert_eq!(read_as(Kind::Archive, "a.zip", archive).entries, [name]);
    }
}
