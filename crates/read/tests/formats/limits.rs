use std::fs::File;
use std::io::Write;

use nisse_read::{Kind, Options, Reading, Trouble, limits};

use crate::make::{self, typeset};
use crate::{assert_damaged, containers, fixture, read, read_as};

/// Reads a file that goes on with zeros, which take no room on the disk.
fn read_padded(name: &str, start: &[u8], size: u64) -> Reading {
    let folder = tempfile::tempdir().unwrap();
    let mut file = File::create(folder.path().join(name)).unwrap();
    file.write_all(start).and_then(|()| file.set_len(size)).unwrap();
    nisse_read::read(&folder.path().join(name), &Options::default()).unwrap()
}

#[track_caller]
fn assert_too_large(kind: Kind, reading: Reading) {
    assert!(reading.kind == kind && matches!(reading.trouble, Some(Trouble::TooLarge(_))), "{reading:?}");
}

#[test]
fn text_fields_headings_and_entries_are_bounded() {
    assert_eq!(read_as(Kind::Text, "a.txt", "å".repeat(50_000)).text.chars().count(), limits::TEXT_CHARS);
    let headings: String = (0..30).map(|n| format!("<h1>Part {n}</h1>")).collect();
    let page = read_as(Kind::Page, "a.html", format!("<title>{}</title>{headings}", "a".repeat(900)));
    assert_eq!((page.title.unwrap().len(), page.headings.len()), (limits::FIELD_CHARS, limits::HEADINGS));
    let many: Vec<_> = (0..200).map(|n| (format!("{n}.txt"), "")).collect();
    assert_eq!(read_as(Kind::Archive, "a.zip", make::zip(&many)).entries.len(), limits::ENTRIES);
}

#[test]
fn huge_files_give_their_opening() {
    let log = read_padded("a.txt", "2026-02-03 10:00:01 pump started\n".repeat(3000).as_bytes(), 2 << 30);
    assert_eq!((log.kind, log.trouble), (Kind::Log, None));
    assert_eq!(read_padded("a.iso", &containers::disk_image(), 4 << 30).title.unwrap(), "HAYLOFT 1.2");
    let cut_off = read_padded("a.zip", b"PK\x03\x04", 4 << 30).trouble;
    assert_eq!(cut_off, Some(Trouble::Damaged("it is cut off before its zip directory".into())));
}

#[test]
fn files_that_cannot_be_read_in_part_have_a_size_limit() {
    assert_too_large(Kind::Pdf, read_padded("a.pdf", &fixture("letter.pdf"), limits::PDF_BYTES + 1));
    let workbook = make::compound(&[("Workbook", vec![0; limits::XLS_BYTES as usize])]);
    assert_too_large(Kind::Spreadsheet, read("a.xls", workbook));
}

#[test]
fn only_the_first_pages_of_a_long_pdf_are_read() {
    let pages: Vec<String> = (1..=900).map(|page| typeset(10, 50, 700, &format!("This is page {page}"))).collect();
    let reading = read_as(Kind::Pdf, "a.pdf", make::pdf(&pages, None));
    assert_eq!((reading.text.as_str(), reading.pages), ("This is page 1\nThis is page 2", Some(900)));
    let late = [vec![String::new(); limits::PDF_PAGES], pages[..1].to_vec()].concat();
    assert_eq!(read_as(Kind::Pdf, "a.pdf", make::pdf(&late, None)).text, "");
    let crowded =
        typeset(1, 50, 100, &"ab".repeat(50)).repeat(limits::PDF_GLYPHS / 100) + &typeset(10, 50, 700, "late");
    assert!(!read_as(Kind::Pdf, "a.pdf", make::pdf(&[crowded], None)).text.contains("late"));
}

#[test]
fn a_long_workbook_is_read_no_further_than_its_opening() {
    // The broken ends would be reported if they were reached.
    let rows: String = (0..5000).map(|n| format!(r#"<row><c t="s"><v>{n}</v></c></row>"#)).collect();
    let strings: String = (0..5000).map(|n| format!("<si><t>Cow {n}</t></si>")).collect();
    let (rows, strings) = (rows + "</broken>", strings + "</broken>");
    let workbook =
        make::edited("budget.xlsx", &[("xl/worksheets/sheet1.xml", &rows), ("xl/sharedStrings.xml", &strings)]);
    assert!(read_as(Kind::Spreadsheet, "a.xlsx", workbook).text.starts_with("Cow 0\nCow 1\n"));
}

#[test]
fn unpacking_is_bounded() {
    let blank = format!("<document>{}</document>", " ".repeat(limits::MARKUP_BYTES as usize));
    assert_too_large(Kind::Document, read("a.docx", make::edited("letter.docx", &[("word/document.xml", &blank)])));
    assert_too_large(Kind::Pdf, read("a.pdf", make::pdf(&[vec![b' '; limits::PDF_PAGE_BYTES as usize + 1]], None)));
    let tar = make::tar(&[("first", &vec![0; limits::UNPACKED_BYTES as usize]), ("second", b"")]);
    assert_eq!(read_as(Kind::Archive, "a.tgz", make::gzip(&tar)).entries, ["first"]);
    assert_eq!(read_as(Kind::Archive, "a.tar", tar).entries, ["first", "second"]);
}

#[test]
fn a_zip_directory_is_bounded() {
    let name = "a".repeat(60_000);
    let many: Vec<_> = (0..=limits::DIRECTORY_BYTES / 60_000).map(|n| (format!("{name}{n}"), "")).collect();
    assert_too_large(Kind::Archive, read("a.zip", make::zip(&many)));
}

#[test]
fn a_gigapixel_picture_is_not_decoded() {
    let side = 32_000_u32.to_le_bytes();
    let bitmap = [&b"BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"[..], &side, &side, &[1, 0, 24, 0], &[0; 64]].concat();
    assert_too_large(Kind::Image, read("a.bmp", bitmap));
    assert_too_large(Kind::Pdf, read("a.pdf", make::pdf(&["595 0 0 842 0 0 cm /P Do"], Some((32_000, 32_000, &[0])))));
}

#[test]
fn deep_nesting_takes_no_stack() {
    let deep = |open: &str, close: &str| format!("{}hay{}", open.repeat(10_000), close.repeat(10_000));
    let within =
        |open: &str, close: &str| format!("{}\"hay\"{}", open.repeat(limits::NESTING), close.repeat(limits::NESTING));
    assert!(read_as(Kind::Data, "a.xml", within("<a>", "</a>")).text.contains("hay"));
    assert_eq!(read_as(Kind::Data, "a.json", within("[", "]")).text, "hay");
    assert_too_large(Kind::Data, read("a.xml", deep("<a>", "</a>")));
    assert_too_large(Kind::Data, read("a.json", deep("[", "]")));
    assert_too_large(Kind::Image, read("a.svg", format!("<svg>{}</svg>", deep("<g>", "</g>"))));
    assert_eq!(read_as(Kind::Page, "a.html", deep("<div>", "</div>")).text, "hay");
    assert_eq!(read_as(Kind::Text, "a.md", deep(">", "")).text, "hay");
    assert_damaged(Kind::Document, "a.rtf", format!("{{\\rtf1{}}}", deep("{", "}")));
    let entities = r#"<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "ha"><!ENTITY c "&b;&b;">]><a>&c;</a>"#;
    assert_eq!(read_as(Kind::Data, "a.xml", entities).text, "a");
}

#[test]
fn the_manual_states_each_limit() {
    let manual = include_str!("../../../../docs/reference/formats.md");
    let bytes = |n: u64| if n >= 1 << 20 { format!("{} MiB", n >> 20) } else { format!("{} KiB", n >> 10) };
    for (name, value) in [
        ("TEXT_CHARS", limits::TEXT_CHARS.to_string()),
        ("ENTRIES", limits::ENTRIES.to_string()),
        ("NESTING", limits::NESTING.to_string()),
        ("PLAIN_BYTES", bytes(limits::PLAIN_BYTES)),
        ("MARKUP_BYTES", bytes(limits::MARKUP_BYTES)),
        ("DIRECTORY_BYTES", bytes(limits::DIRECTORY_BYTES)),
        ("UNPACKED_BYTES", bytes(limits::UNPACKED_BYTES)),
        ("XLS_BYTES", bytes(limits::XLS_BYTES)),
        ("PDF_BYTES", bytes(limits::PDF_BYTES)),
        ("WHOLE_TEXT_CHARS", limits::WHOLE_TEXT_CHARS.to_string()),
        ("WHOLE_PLAIN_BYTES", bytes(limits::WHOLE_PLAIN_BYTES)),
        ("WHOLE_MARKUP_BYTES", bytes(limits::WHOLE_MARKUP_BYTES)),
        ("WHOLE_PDF_PAGES", limits::WHOLE_PDF_PAGES.to_string()),
        ("WHOLE_PARTS", limits::WHOLE_PARTS.to_string()),
        ("SCREEN_WIDTH", limits::SCREEN_WIDTH.to_string()),
        ("SCREEN_MOST_WIDTH", limits::SCREEN_MOST_WIDTH.to_string()),
        ("SCREEN_CHARS", limits::SCREEN_CHARS.to_string()),
        ("PDF_PAGE_BYTES", bytes(limits::PDF_PAGE_BYTES)),
        ("IMAGE_PIXELS", format!("{} megapixels", limits::IMAGE_PIXELS / 1_000_000)),
    ] {
        assert!(manual.contains(&format!("| `{name}` | {value} |")), "{name}");
    }
}
