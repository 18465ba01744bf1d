//! Spoils samples of every format at random. `PROPTEST_CASES` asks for a longer run.

use nisse_read::{Trouble, limits};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{containers, fixture, invoices, make, named, read_with, records, text, without_ocr};

const FIXTURES: &str = "letter.pdf restricted.pdf letter.docx letter.doc letter.odt letter.fodt letter.rtf letter.png \
    budget.xlsx budget.xls budget.ods talk.pptx notes.7z notes.tar.xz notes.tar.zst notes.tar.bz2 hayloft.deb song.flac";

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let written = [
        ("a.html", text::PAGE),
        ("a.md", text::MARKDOWN),
        ("a.ipynb", text::NOTEBOOK),
        ("a.csv", text::NOTEBOOK),
        ("a.eml", records::MAIL),
        ("a.ics", records::CALENDAR),
        ("a.vcf", records::CONTACTS),
        ("a.ofx", records::OFX),
        ("a.sta", records::MT940),
        ("a.xml", invoices::CII),
        ("a.gpx", named::GPX),
        ("a.torrent", named::TORRENT),
        ("a.json", r#"{"title": "Høy", "bales": [7, {"by": "Åse"}]}"#),
    ];
    let built = [
        ("a.epub", containers::book("")),
        ("a.exe", containers::program()),
        ("a.xml.p7m", invoices::signed(invoices::FATTURA)),
        ("a.pkpass", invoices::pass()),
        ("a.woff", named::woff()),
        ("a.woff2", named::woff2()),
    ];
    let fixtures = FIXTURES.split_whitespace().map(|name| (name, fixture(name)));
    fixtures.chain(written.map(|(name, text)| (name, text.into()))).chain(built).collect()
}

fn spoil(bytes: &mut Vec<u8>, changes: &[(Index, u8)], cut: Option<Index>) {
    if !bytes.is_empty() {
        let size = bytes.len();
        changes.iter().for_each(|(at, byte)| bytes[at.index(size)] = *byte);
        bytes.truncate(cut.map_or(size, |at| at.index(size)));
    }
}

#[test]
fn spoilt_files_always_give_a_bounded_reading() {
    let samples = samples();
    let usual = Config::default();
    let config = Config { cases: 8 * usual.cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..usual };
    let changes = prop::collection::vec(any::<(Index, u8)>(), 0..12);
    let cases = (any::<Index>(), changes, prop::option::weighted(0.3, any::<Index>()), any::<Option<Index>>());
    let outcome = TestRunner::new(config).run(&cases, |(sample, changes, cut, part)| {
        let (name, mut bytes) = sample.get(&samples).clone();
        // A checksum would stop most changes to a zip file before they reached its XML.
        if let Some(part) = part.filter(|_| bytes.starts_with(b"PK")) {
            let mut parts = make::unzip(&bytes);
            spoil(&mut part.get_mut(&mut parts).1, &changes, cut);
            bytes = make::zip(&parts);
        } else {
            spoil(&mut bytes, &changes, cut);
        }
        let reading = read_with(name, bytes, &without_ocr());
        prop_assert!(reading.text.chars().count() <= limits::TEXT_CHARS);
        prop_assert!(!reading.text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        // A library may panic on the formats that it parses for us. Our own readers have no such excuse.
        let panicked = matches!(&reading.trouble, Some(Trouble::Damaged(cause)) if cause.starts_with("its parser"));
        prop_assert!(!panicked || name.ends_with(".xls") || name.ends_with(".pdf"), "{name}: {reading:?}");
        Ok(())
    });
    outcome.unwrap();
}
