use nisse_read::{Kind, Trouble};

use crate::make::{pdf, typeset};
use crate::office::{BODY, TITLE};
use crate::{assert_encrypted, facts, fixture, pictures, read_as, read_with, without_ocr};

fn text_of(page: &str) -> String {
    read_as(Kind::Pdf, "a.pdf", pdf(&[page], None)).text
}

#[test]
fn a_wrapped_title_is_one_heading_under_any_name() {
    for (name, source) in [("a.PDF", "letter.pdf"), ("download", "letter.pdf"), ("a.txt", "restricted.pdf")] {
        let reading = read_as(Kind::Pdf, name, fixture(source));
        assert!(reading.text.ends_with(BODY), "{}", reading.text);
        assert_eq!(reading.headings, [TITLE, "Materials"]);
        assert_eq!(facts(&reading), "Barn roof | Åse Berg | -");
        assert_eq!((reading.pages, reading.scanned), (Some(1), false));
    }
}

#[test]
fn a_password_is_named() {
    assert_encrypted(Kind::Pdf, "a.pdf", fixture("locked.pdf"));
}

#[test]
fn rows_read_from_the_top_whatever_order_they_were_drawn_in() {
    let cells = [(300, 680, "12.00"), (300, 700, "3 May"), (50, 680, "Total due"), (50, 700, "Date")];
    assert_eq!(text_of(&cells.map(|(x, y, text)| typeset(10, x, y, text)).concat()), "Date\t3 May\nTotal due\t12.00");
}

#[test]
fn columns_of_prose_are_read_one_after_the_other() {
    let line = |side: &str, n: u32| format!("line {n} of the {side} column of this paper");
    let column = |side, x| (0..9).map(|n| typeset(10, x, 700 - 12 * n, &line(side, n))).collect::<String>();
    let expected: Vec<String> = ["left", "right"].iter().flat_map(|side| (0..9).map(|n| line(side, n))).collect();
    assert_eq!(text_of(&(column("left", 50) + &column("right", 320))), expected.join("\n"));
}

#[test]
fn words_are_spaced_as_they_look() {
    assert_eq!(text_of("BT /F 10 Tf 50 700 Td [(Ha) 40 (y) -280 (lo) -30 (ft)] TJ ET"), "Hay loft");
    assert_eq!(text_of("BT /F 20 Tf 6 Tc 50 700 Td (FINAL NOTICE) Tj ET"), "FINAL NOTICE");
    assert_eq!(text_of(&typeset(10, 50, 700, "Twice drawn").repeat(2)), "Twice drawn");
    assert_eq!(text_of(&typeset(10, 50, 700, r"\256rst \257oor")), "first floor");
    assert_eq!(text_of(r"BT /F 10 Tf 50 700 Td [(M) -110 (\310) 444 (uhle)] TJ ET"), "Mühle");
}

#[test]
fn a_page_on_its_side_is_read_and_a_watermark_is_not() {
    let sideways = "BT /F 10 Tf 0 1 -1 0 100 100 Tm (First line) Tj 0 -14 Td (Second line) Tj ET ";
    let watermark = "BT /F 80 Tf .7 .7 -.7 .7 200 200 Tm (COPY) Tj ET";
    assert_eq!(text_of(&format!("{sideways}{watermark}")), "First line\nSecond line");
}

#[test]
fn a_title_over_a_cover_picture_is_kept() {
    let cover = "q 595 0 0 842 0 0 cm /P Do Q ".to_owned() + &typeset(30, 50, 700, "Farm report");
    let pages = [cover + &typeset(12, 50, 600, "Spring"), typeset(10, 50, 700, "Lambing went well.")];
    let reading = read_as(Kind::Pdf, "a.pdf", pdf(&pages, None));
    assert_eq!(reading.text, "Farm report\nSpring\nLambing went well.");
    assert_eq!(reading.headings, ["Farm report"]);
}

#[test]
fn a_scan_is_recognised_from_its_first_page_with_ink() {
    let letter = pictures::letter();
    let pages = ["q 1 g 0 0 595 842 re f Q q 1 0 0 1 0 0 cm /P Do Q", "547 0 0 245 24 550 cm /P Do"];
    let scan = pdf(&pages, Some((letter.width(), letter.height(), letter.as_raw())));
    let reading = read_as(Kind::Pdf, "scan.pdf", &scan);
    assert!(reading.scanned && reading.text.contains("fifty tiles are paid"), "{reading:?}");
    assert_eq!(reading.headings[0], TITLE);
    assert!(matches!(read_with("scan.pdf", &scan, &without_ocr()).trouble, Some(Trouble::NoOcr(_))));
}

#[test]
fn a_blank_page_needs_no_ocr() {
    let reading = read_with("a.pdf", pdf(&[""], None), &without_ocr());
    assert_eq!((reading.text.as_str(), reading.trouble), ("", None));
}

#[test]
fn hebrew_and_arabic_are_read_from_the_right() {
    let reading = read_as(Kind::Pdf, "a.pdf", fixture("right-to-left.pdf"));
    assert_eq!(reading.text, "חשבונית מס 2026\nفاتورة ضريبية رقم 123");
}
