use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TAIL: Tail = Tail { below: true, x: 200.0 };

fn saying(text: &str, now: Instant) -> Balloon {
    let mut balloon = Balloon::new();
    balloon.set_text(text, now);
    balloon
}

fn picture(text: &str) -> Pixmap {
    saying(text, Instant::now()).draw(1.0, TAIL)
}

fn glyphs(balloon: &Balloon) -> impl Iterator<Item = &cosmic_text::LayoutGlyph> {
    balloon.pages.iter().flat_map(|page| &page.glyphs)
}

#[test]
fn an_empty_balloon_is_drawn_with_no_font_and_no_clock() {
    let now = Instant::now();
    let mut balloon = saying(" \n\0", now);
    assert!(balloon.catalogue.is_none());
    assert!(balloon.is_finished(now));
    assert_eq!(balloon.advance(now), None);
    assert_eq!(balloon.draw(2.0, TAIL).pixel(280, 40).unwrap().alpha(), 255);
}

#[test]
fn short_text_shows_at_once_from_one_face_and_stays_when_read() {
    let now = Instant::now();
    let mut balloon = saying("God jul!", now);
    assert_eq!(balloon.fonts.as_ref().unwrap().db().len(), 1);
    let first = balloon.draw(1.0, TAIL);
    assert!(first != picture(""));
    assert!(!balloon.is_finished(now));
    let read_at = balloon.advance(now).unwrap();
    assert!(balloon.is_finished(read_at));
    assert_eq!(balloon.advance(read_at), None);
    assert!(balloon.draw(1.0, TAIL) == first);
}

#[test]
fn long_text_is_paced_at_reading_speed_in_a_balloon_of_one_size() {
    let start = Instant::now();
    let mut balloon = saying(&"Some porridge, please. ".repeat(87), start);
    let (size, mut now, mut seen) = (balloon.size(), start, Vec::new());
    assert!(size.1 < 200);
    while let Some(next) = balloon.advance(now) {
        let page = balloon.draw(1.0, TAIL);
        assert!(!balloon.is_finished(now) && !seen.contains(&page));
        assert_eq!((page.width(), page.height()), size);
        seen.push(page);
        now = next;
    }
    assert_eq!(seen.len(), balloon.pages.len());
    assert!(balloon.is_finished(now));
    let words_a_minute = 3 * 87 * 60 / (now - start).as_secs();
    assert!((100..250).contains(&words_a_minute), "{words_a_minute}");
}

#[test]
fn a_late_clock_or_a_skip_turns_one_page() {
    let start = Instant::now();
    let mut balloon = saying(&"line\n".repeat(21), start);
    let late = start + Duration::from_secs(3600);
    assert!(!balloon.is_finished(late));
    assert!(balloon.advance(late).unwrap() > late);
    assert_eq!(balloon.page, 1);
    balloon.skip(late);
    assert!(!balloon.is_finished(late));
    balloon.skip(late);
    assert!(balloon.is_finished(late) && balloon.page == 2);
}

#[test]
fn every_script_wraps_within_the_margins_and_loses_nothing() {
    for word in ["m", "語", "ש", "ب", "😀"] {
        let balloon = saying(&word.repeat(2000), Instant::now());
        assert_eq!(glyphs(&balloon).count(), 2000, "{word}");
        assert!(glyphs(&balloon).all(|glyph| glyph.x > -0.5 && glyph.x + glyph.w < 250.5), "{word}");
    }
}

#[test]
fn arabic_runs_from_the_right() {
    let balloon = saying("مرحبا abc", Instant::now());
    let x = |byte: usize| glyphs(&balloon).find(|glyph| glyph.start == byte).unwrap().x;
    assert!(x(0) > 230.0 && x(0) > x(2));
    assert!(x(11) < x(12) && x(12) < x(8));
}

#[test]
fn control_characters_leave_no_trace() {
    assert!(picture("a\0\u{7}\u{1b}\u{202e}bc\td\r\n\n\u{2029}e") == picture("abc d\ne"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn no_text_changes_the_shape_of_the_balloon(
        text in "(.|[\\x00-\\x20\u{85}\u{300}-\u{30f}\u{5d0}-\u{5d4}\u{627}-\u{62a}\u{200b}-\u{200f}\u{2028}-\u{202e}]){0,300}",
        below: bool,
        x in -50.0_f32..400.0,
    ) {
        let mut balloon = saying(&text, Instant::now());
        let blank = picture::blank(balloon.size(), 1.0, Tail { below, x });
        let drawn = balloon.draw(1.0, Tail { below, x });
        prop_assert!(drawn.pixels().iter().zip(blank.pixels()).all(|(drawn, blank)| drawn == blank || blank.alpha() == 255));
    }
}
