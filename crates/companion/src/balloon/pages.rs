//! Turns text into pages of placed glyphs, each with its time to read.

use std::time::Duration;

use cosmic_text::{Align, Attrs, Buffer, FontSystem, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap};

use super::{LINE_HEIGHT, MARGIN, WIDTH};

const MOST_LINES: usize = 7;
/// Twice what the bridge accepts.
const MOST_CHARACTERS: usize = 4000;
const FONT_SIZE: f32 = 14.0;
/// The same on every line, whichever faces it mixes.
const BASELINE: f32 = 15.0;

/// What the balloon shows at one time.
pub struct Page {
    /// Placed from the top left of the text.
    pub glyphs: Vec<LayoutGlyph>,
    pub lines: u32,
    pub reading_time: Duration,
}

/// The text without control characters, overrides of its direction, or blank lines.
pub fn printable(text: &str) -> String {
    let keep = |letter: char| match letter {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => None,
        _ => (!letter.is_control()).then_some(letter),
    };
    let kept: String = text.chars().take(MOST_CHARACTERS).filter_map(keep).collect();
    kept.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Wraps printable text and shares its lines evenly between as few pages as will hold them.
pub fn paginate(fonts: &mut FontSystem, text: &str) -> Vec<Page> {
    let buffer = lay_out(fonts, text, FONT_SIZE, None);
    let lines: Vec<LayoutRun> = buffer.layout_runs().collect();
    let pages = lines.len().div_ceil(MOST_LINES);
    (0..pages).map(|index| page(&lines[index * lines.len() / pages..(index + 1) * lines.len() / pages])).collect()
}

/// "2 / 5" at the right margin, placed from its baseline.
pub fn mark(fonts: &mut FontSystem, page: usize, pages: usize) -> Vec<LayoutGlyph> {
    let buffer = lay_out(fonts, &format!("{page} / {pages}"), 10.0, Some(Align::Right));
    buffer.layout_runs().flat_map(|line| line.glyphs).cloned().collect()
}

fn lay_out(fonts: &mut FontSystem, text: &str, size: f32, align: Option<Align>) -> Buffer {
    let mut buffer = Buffer::new_empty(Metrics::new(size, LINE_HEIGHT as f32));
    buffer.set_wrap(Wrap::WordOrGlyph);
    buffer.set_size(Some(WIDTH as f32 - 2.0 * MARGIN), None);
    buffer.set_text(text, &Attrs::new(), Shaping::Advanced, align);
    buffer.shape_until_scroll(fonts, false);
    buffer
}

fn page(lines: &[LayoutRun]) -> Page {
    let mut glyphs = Vec::new();
    for (row, line) in (0..).zip(lines) {
        let baseline = (row * LINE_HEIGHT) as f32 + BASELINE;
        glyphs.extend(line.glyphs.iter().map(|glyph| LayoutGlyph { y: glyph.y + baseline, ..glyph.clone() }));
    }
    // By width and not by count, since a wide character says more: about 180 English words a minute, after a glance.
    let ems = lines.iter().map(|line| line.line_w).sum::<f32>() / FONT_SIZE;
    Page { glyphs, lines: lines.len() as u32, reading_time: Duration::from_millis(2000 + (ems * 110.0) as u64) }
}
