use image::{ImageFormat, imageops};
use nisse_read::{Kind, Options, PageState, Trouble};

use crate::make::{pdf, typeset};
use crate::pictures::{encoded, letter};
use crate::whole::read_whole;
use crate::{fixture, read, read_as, read_with, without_ocr};

const SCAN: &str = "q 547 0 0 245 24 450 cm /P Do Q ";

fn with_scan(pages: &[&str]) -> Vec<u8> {
    let letter = letter();
    pdf(pages, Some((letter.width(), letter.height(), letter.as_raw())))
}

fn text_of(lines: &[&str]) -> String {
    let page: String = (0..).zip(lines).map(|(n, line)| typeset(10, 50, 700 - 12 * n, line)).collect();
    read_as(Kind::Pdf, "a.pdf", pdf(&[page], None)).text
}

#[test]
fn a_scan_is_turned_upright() {
    for turned in [imageops::rotate90(&letter()), imageops::rotate180(&letter()), imageops::rotate270(&letter())] {
        let reading = read_as(Kind::Image, "a.png", encoded(turned, ImageFormat::Png));
        assert!(reading.text.contains("the snow has gone") && reading.text.contains("Copper nails\t"), "{reading:?}");
    }
}

#[test]
fn neither_a_cover_nor_a_stamp_hides_a_scan() {
    let stamp = typeset(8, 20, 20, &"Scanned with a pocket scanner, free edition. ".repeat(3));
    for pages in [&[typeset(12, 50, 700, "Enclosed is the letter").as_str(), SCAN][..], &[&format!("{SCAN}{stamp}")]] {
        let reading = read_as(Kind::Pdf, "a.pdf", with_scan(pages));
        assert!(reading.scanned && reading.text.contains("fifty tiles are paid"), "{reading:?}");
    }
}

#[test]
fn a_garbled_text_layer_gives_way_to_the_page() {
    let hidden = typeset(10, 50, 300, "Uif!tmbuft!xjmm!cf!mbje!xifo!uif!topx!ibt!hpof-!boe!opu!cfgpsf!Bqsjm");
    let garbled = with_scan(&[&format!("{SCAN}3 Tr {}", hidden.repeat(2))]);
    let reading = read_as(Kind::Pdf, "a.pdf", &garbled);
    assert!(reading.text.contains("fifty tiles are paid") && !reading.text.contains("Uif"), "{reading:?}");
    let unread = read_with("a.pdf", &garbled, &without_ocr());
    assert!(unread.text.is_empty() && matches!(unread.trouble, Some(Trouble::NoOcr(_))), "{unread:?}");
}

#[test]
fn a_word_broken_at_the_end_of_a_line_is_joined() {
    assert_eq!(text_of(&["sugar by photo-", "synthesis, and more"]), "sugar by photosynthesis,\nand more");
    assert_eq!(text_of(&["a well-known, well-", "known barn"]), "a well-known, well-known\nbarn");
    assert_eq!(text_of(&["Ein-", "und Ausgang", "Nord-", "Norge"]), "Ein-\nund Ausgang\nNord-\nNorge");
}

#[test]
fn a_script_without_its_language_names_the_package() {
    let reading = read("a.png", fixture("greek.png"));
    let cause = "it is in Greek script; install the package tesseract-ocr-ell";
    assert_eq!((reading.text.as_str(), reading.trouble), ("", Some(Trouble::NoOcr(cause.into()))));
}

#[test]
fn a_whole_reading_says_which_pages_wait_and_each_can_be_recognised() {
    let bytes = with_scan(&[&typeset(10, 50, 700, "Enclosed is the letter"), SCAN]);
    let pages = read_whole("a.pdf", &bytes).by_page;
    let pages: Vec<_> = pages.iter().map(|page| (page.text.as_str(), page.state)).collect();
    assert_eq!(pages, [("Enclosed is the letter", PageState::Read), ("", PageState::Scanned)]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let page = |number| nisse_read::recognise_page(file.path(), number, &Options::default()).unwrap();
    assert!(page(2).text.contains("fifty tiles are paid") && page(3).trouble.is_some());
}
