use nisse_read::{Kind, Reading, Trouble, limits};

use crate::make::{self, typeset};
use crate::{fixture, read};

/// About 60,000 characters, and then the word that is looked for.
fn lines() -> Vec<String> {
    let lines = (0..1200).map(|n| format!("Entry {n} tells of hay and of oats for the horses"));
    lines.chain(["The last one tells of cloudberries".to_owned()]).collect()
}

fn each(wrap: impl Fn(&String) -> String) -> String {
    lines().iter().map(wrap).collect()
}

pub fn read_whole(name: &str, bytes: impl AsRef<[u8]>) -> Reading {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    nisse_read::read_whole(&folder.path().join(name)).unwrap()
}

#[track_caller]
fn assert_read_to_its_end(name: &str, bytes: impl AsRef<[u8]>) {
    let (opening, whole) = (read(name, &bytes), read_whole(name, &bytes));
    assert_eq!((whole.kind, &whole.trouble), (opening.kind, &None), "{name}");
    assert!(whole.text.starts_with(&opening.text) && !opening.text.contains("cloudberries"), "{name}");
    assert!(whole.text.contains("Entry 700 tells") && whole.text.contains("cloudberries"), "{name}");
}

#[test]
fn a_word_on_the_last_page_of_a_pdf_is_found() {
    let page = |lines: &[String]| (0..).zip(lines).map(|(n, line)| typeset(10, 50, 780 - 14 * n, line)).collect();
    let pages: Vec<String> = lines().chunks(30).map(page).collect();
    assert_eq!(pages.len(), 41);
    assert_read_to_its_end("a.pdf", make::pdf(&pages, None));
}

#[test]
fn office_files_are_read_to_their_end() {
    let body = format!("<document><body>{}</body></document>", each(|line| format!("<p><r><t>{line}</t></r></p>")));
    assert_read_to_its_end("a.docx", make::edited("letter.docx", &[("word/document.xml", &body)]));
    let row = |n| format!(r#"<row><c t="s"><v>{n}</v></c><c><v>7</v></c></row>"#);
    let rows: String = (0..lines().len()).map(row).collect();
    let strings = each(|line| format!("<si><t>{line}</t></si>"));
    let parts = [("xl/worksheets/sheet1.xml", rows.as_str()), ("xl/sharedStrings.xml", &strings)];
    assert_read_to_its_end("a.xlsx", make::edited("budget.xlsx", &parts));
}

#[test]
fn text_formats_are_read_to_their_end() {
    let padding = " ".repeat(100);
    assert_read_to_its_end("a.txt", each(|line| format!("{line}{padding}\n")));
    assert_read_to_its_end("a.csv", each(|line| format!("{line},7,{padding}\n")));
    assert_read_to_its_end("a.html", format!("<main>{}</main>", each(|line| format!("<p>{line}</p>"))));
    assert_read_to_its_end("a.qif", "!Type:Bank\n".to_owned() + &each(|line| format!("D1/2/26\nT-5\nP{line}\n^\n")));
}

#[test]
fn the_answer_is_bounded() {
    let reading = read_whole("a.txt", "𓃒".repeat(400_000));
    assert_eq!(reading.text.chars().count(), limits::WHOLE_TEXT_CHARS);
    assert!(serde_json::to_vec(&reading).unwrap().len() < 600_000);
    let pages = vec![typeset(10, 50, 700, "Hay"); limits::WHOLE_PDF_PAGES + 1];
    assert_eq!(read_whole("a.pdf", make::pdf(&pages, None)).text.lines().count(), limits::WHOLE_PDF_PAGES);
}

#[test]
fn the_pages_before_a_heavy_one_are_kept() {
    let pages = [typeset(10, 50, 700, "Hay").into_bytes(), vec![b' '; limits::PDF_PAGE_BYTES as usize + 1]];
    let reading = read_whole("a.pdf", make::pdf(&pages, None));
    assert!(reading.text == "Hay" && matches!(reading.trouble, Some(Trouble::TooLarge(_))), "{reading:?}");
}

#[test]
fn a_picture_is_not_recognised() {
    let reading = read_whole("a.png", fixture("letter.png"));
    assert!(reading.kind == Kind::Image && matches!(reading.trouble, Some(Trouble::NoOcr(_))), "{reading:?}");
}
