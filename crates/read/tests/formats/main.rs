//! Reads files of every format through the public API. The OCR tests need Tesseract with English.

mod containers;
mod enclosed;
mod invoices;
mod limits;
mod make;
mod media;
mod mutation;
mod named;
mod office;
mod pdf;
mod pictures;
mod records;
mod scans;
mod screen;
mod text;
mod whole;

use std::path::Path;

use nisse_read::{Kind, Options, Reading, Trouble};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

fn read_with(name: impl AsRef<Path>, bytes: impl AsRef<[u8]>, options: &Options) -> Reading {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    nisse_read::read(&path, options).unwrap()
}

fn read(name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Reading {
    read_with(name, bytes, &Options { ocr: true, ocr_languages: vec!["eng".into()] })
}

fn without_ocr() -> Options {
    Options { ocr: false, ..Options::default() }
}

/// Reads a file that must be of this kind and give no trouble.
#[track_caller]
fn read_as(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) -> Reading {
    let reading = read(name, bytes);
    assert_eq!((reading.kind, &reading.trouble), (kind, &None), "{name}");
    reading
}

#[track_caller]
fn assert_damaged(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) {
    let reading = read(name, bytes);
    assert!(reading.kind == kind && matches!(reading.trouble, Some(Trouble::Damaged(_))), "{name}: {reading:?}");
}

#[track_caller]
fn assert_encrypted(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) {
    let reading = read(name, bytes);
    assert_eq!((reading.kind, reading.trouble, reading.text.as_str()), (kind, Some(Trouble::Encrypted), ""), "{name}");
}

/// The title, the author and the date, with a dash for each that is missing.
fn facts(reading: &Reading) -> String {
    let date = reading.date.map(|date| date.to_string());
    [&reading.title, &reading.author, &date].map(|fact| fact.as_deref().unwrap_or("-")).join(" | ")
}
