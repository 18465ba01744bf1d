use std::ops::Range;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use nisse_read::{Fingerprint, Options, Screen, Trouble, limits};

use crate::{fixture, make, without_ocr};

const BLACK: &str = "0 0 0";
const WHITE: &str = "1 1 1";
const TERMINAL: [&str; 4] = [
    "cargo build finished with two warnings and one error",
    "error E0432 unresolved import in the ledger module",
    "check the spelling of the name and try building again",
    "could not compile the program because of that error",
];
const PAGE: [&str; 4] = [
    "The ferry to the island leaves at seven every morning",
    "Tickets are sold on board and bicycles travel for free",
    "Dogs must stay on the upper deck during the crossing",
    "In winter the timetable depends on the state of the ice",
];

fn text(colour: &str, size: u32, x: u32, y: u32, text: &str) -> String {
    format!("{colour} rg {}", make::typeset(size, x, 842 - y, text))
}

fn panel(colour: &str, across: Range<u32>, down: Range<u32>) -> String {
    format!("{colour} rg {} {} {} {} re f\n", across.start, 842 - down.end, across.len(), down.len())
}

/// A screen of 595 by 842 pixels at scale 1, drawn from PDF operators.
fn screen(drawing: &str, scale: f32) -> Screen {
    let pdf = Pdf::new(std::sync::Arc::new(make::pdf(&[drawing], None))).unwrap();
    let size =
        PixmapSettings { x_scale: scale, y_scale: scale, bg_color: hayro::vello_cpu::color::palette::css::WHITE };
    let (cache, settings) = (RenderCache::new(), InterpreterSettings::default());
    let pixmap = hayro::render(&pdf.pages()[0], &cache, &settings, &RenderSettings::default(), &size);
    let rgb = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    Screen::from_rgb(pixmap.width().into(), pixmap.height().into(), rgb, scale).unwrap()
}

fn read(screen: &Screen) -> String {
    screen.text(&Options { ocr: true, ocr_languages: vec!["eng".into()] }).unwrap()
}

/// A dark terminal with coloured lines, beside a white page.
fn split() -> String {
    let mut drawing = panel(".1 .1 .1", 0..300, 0..842);
    for (n, colour) in [".8 .8 .8", ".95 .3 .3", ".3 .5 1", ".4 .6 .3"].into_iter().enumerate() {
        drawing += &text(colour, 12, 6, 100 + 16 * n as u32, TERMINAL[n]);
        drawing += &text(BLACK, 11, 315, 100 + 16 * n as u32, PAGE[n]);
    }
    drawing
}

#[test]
fn dark_and_light_panels_are_read_one_after_the_other() {
    for scale in [1.0, 2.0] {
        let found = read(&screen(&split(), scale));
        let lines: Vec<&str> = found.lines().collect();
        assert_eq!(lines.len(), 8, "{found}");
        for (line, shown) in lines.iter().zip(TERMINAL.iter().chain(&PAGE)) {
            assert!(shown.split(' ').filter(|word| !line.contains(word)).count() <= 1, "{found}");
        }
    }
}

#[test]
fn a_table_keeps_its_rows_and_loses_its_rules() {
    let rows = [["Goods", "Price"], ["Barley", "18.50"], ["Timber", "240.75"], ["Lantern", "36.25"]];
    let mut drawing = [18, 148, 260].map(|x| panel(BLACK, x..x + 1, 85..165)).concat();
    for (y, [item, price]) in (100..).step_by(20).zip(rows) {
        drawing += &(text(BLACK, 14, 21, y, item) + &text(BLACK, 14, 151, y, price));
        drawing += &panel(BLACK, 18..260, y + 5..y + 6);
    }
    assert_eq!(read(&screen(&drawing, 1.0)), rows.map(|row| row.join("\t")).join("\n"));
}

#[test]
fn icons_give_no_words_and_a_selection_keeps_its_own() {
    let drawing = [
        panel(".8 .6 .1", 20..34, 88..102) + &text(BLACK, 14, 42, 100, "Holiday photos"),
        panel(BLACK, 400..416, 20..36) + &panel(WHITE, 402..414, 22..34),
        text(BLACK, 14, 20, 130, "Please remember") + &panel(".2 .4 .9", 133..230, 116..135),
        text(WHITE, 14, 135, 130, "the firewood"),
    ];
    assert_eq!(read(&screen(&drawing.concat(), 1.0)), "Holiday photos\nPlease remember the firewood");
}

#[test]
fn blank_noisy_and_tiny_screens_have_no_text() {
    for (width, height) in [(1, 1), (1, 300), (300, 1), (320, 200)] {
        let bytes = (3 * width * height) as usize;
        for rgb in [vec![255; bytes], make::noise(bytes)] {
            let screen = Screen::from_rgb(width, height, rgb, 1.0).unwrap();
            assert_eq!(read(&screen), "");
            assert!(screen.fingerprint().is_like(&screen.fingerprint()) && !screen.thumbnail().is_empty());
        }
    }
}

#[test]
fn a_crowded_screen_is_cut_between_lines() {
    let line = "all is still in this little hill village till it is lit ".repeat(3) + "finally";
    let drawing: String = (1..92).map(|n| text(BLACK, 7, 4, 9 * n, &line)).collect();
    let found = read(&screen(&drawing, 2.0));
    assert!((8000..=limits::SCREEN_CHARS).contains(&found.chars().count()), "{found}");
    assert_eq!(found.lines().last(), found.lines().nth(1));
}

#[test]
fn only_a_clock_a_caret_or_an_icon_leaves_a_screen_alike() {
    for scale in [1.0, 2.0] {
        let print = |more: &str| screen(&(split() + more), scale).fingerprint();
        let clock = text(BLACK, 13, 420, 18, "Tue 09:55");
        let stored = serde_json::to_string(&print(&clock)).unwrap();
        let before: Fingerprint = serde_json::from_str(&stored).unwrap();
        let idle =
            text(BLACK, 13, 420, 18, "Tue 10:00") + &panel(WHITE, 6..14, 156..170) + &panel(BLACK, 560..576, 4..20);
        assert!(before.is_like(&print(&idle)));
        for (y, line) in [(170, "Build failed"), (20, "no such file"), (835, "3 tests pass")] {
            assert!(!before.is_like(&print(&(clock.clone() + &text(WHITE, 12, 6, y, line)))), "{line}");
        }
    }
    assert!(!screen("", 1.0).fingerprint().is_like(&screen("", 2.0).fingerprint()));
}

#[test]
fn a_fingerprint_and_a_thumbnail_are_small() {
    let screen = Screen::from_rgb(1920, 1080, make::noise(3 * 1920 * 1080), 1.0).unwrap();
    assert!(serde_json::to_vec(&screen.fingerprint()).unwrap().len() < 1500);
    let jpeg = screen.thumbnail();
    let thumbnail = image::load_from_memory_with_format(&jpeg, image::ImageFormat::Jpeg).unwrap();
    assert_eq!((thumbnail.width(), thumbnail.height(), jpeg.len() <= 90_000), (896, 504, true));
}

#[test]
fn a_saved_screenshot_is_read_and_bad_input_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let open = |bytes: &[u8]| {
        std::fs::write(folder.path().join("shot.png"), bytes).unwrap();
        Screen::open(&folder.path().join("shot.png"))
    };
    let png = fixture("letter.png");
    assert!(read(&open(&png).unwrap()).contains("the snow has gone"));
    assert!(matches!(open(&png).unwrap().text(&without_ocr()), Err(Trouble::NoOcr(_))));
    assert!(matches!(open(&png[..500]), Err(Trouble::Damaged(_))));
    assert!(matches!(Screen::from_rgb(40_000, 40_000, Vec::new(), 1.0), Err(Trouble::TooLarge(_))));
    for (side, bytes, scale) in [(2, 11, 1.0), (2, 13, 1.0), (0, 0, 1.0), (2, 12, f32::NAN)] {
        assert!(matches!(Screen::from_rgb(side, side, vec![0; bytes], scale), Err(Trouble::Damaged(_))));
    }
}
