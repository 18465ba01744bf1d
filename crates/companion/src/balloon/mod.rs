//! The speech balloon.

mod fonts;
mod pages;
mod picture;
#[cfg(test)]
mod tests;

use std::time::Instant;

use cosmic_text::FontSystem;
use tiny_skia::Pixmap;

use fonts::Catalogue;
use pages::Page;

const WIDTH: u32 = 280;
/// From the balloon's side to its text.
const MARGIN: f32 = 15.0;
/// From the top and the bottom of its body to the text.
const PADDING: u32 = 11;
const LINE_HEIGHT: u32 = 20;
/// The extra height that a page mark takes.
const FOOTER: u32 = 10;
const TAIL_HEIGHT: u32 = 13;

/// Where the balloon's tail is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// Whether it is on the lower edge, rather than the upper.
    pub below: bool,
    /// How far its tip is from the balloon's left, in logical pixels.
    pub x: f32,
}

/// Text in a balloon of a fixed width, shown a page at a time.
#[derive(Default)]
pub struct Balloon {
    catalogue: Option<Catalogue>,
    /// Only the faces that this text needs, so that the last text's leave memory with it.
    fonts: Option<FontSystem>,
    pages: Vec<Page>,
    page: usize,
    /// When the page that is showing will have been read.
    read_at: Option<Instant>,
}

impl Balloon {
    /// An empty balloon. No font is touched until there is text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the first page of `text`, or an empty balloon if there is nothing to read.
    pub fn set_text(&mut self, text: &str, now: Instant) {
        let text = pages::printable(text);
        self.fonts = None;
        if !text.is_empty() {
            self.fonts = self.catalogue.get_or_insert_with(Catalogue::ask_fontconfig).fonts_for(&text);
        }
        self.pages = self.fonts.as_mut().map(|fonts| pages::paginate(fonts, &text)).unwrap_or_default();
        self.turn_to(0, now);
    }

    /// Moves on to `now`, and says when the page next turns or the last one will have been read; none after that.
    /// However late the call, it turns only one page, so that none goes unseen.
    pub fn advance(&mut self, now: Instant) -> Option<Instant> {
        if self.read_at? <= now {
            self.skip(now);
        }
        self.read_at
    }

    /// Whether all of the text has been shown for long enough to read.
    pub fn is_finished(&self, now: Instant) -> bool {
        self.is_on_last_page() && self.read_at.is_none_or(|read_at| read_at <= now)
    }

    /// Turns the page. The last one stays, and counts as read.
    pub fn skip(&mut self, now: Instant) {
        if self.is_on_last_page() {
            self.read_at = None;
        } else {
            self.turn_to(self.page + 1, now);
        }
    }

    /// Its width and height in logical pixels, with the tail. Only [`Self::set_text`] changes it.
    pub fn size(&self) -> (u32, u32) {
        let lines = self.pages.iter().map(|page| page.lines).max().unwrap_or(1);
        let footer = if self.pages.len() > 1 { FOOTER } else { 0 };
        (WIDTH, lines * LINE_HEIGHT + 2 * PADDING + footer + TAIL_HEIGHT)
    }

    /// The line that lies so many logical pixels below its top, counted from 0.
    pub fn line_at(y: f32, tail: Tail) -> Option<usize> {
        let within = y - (if tail.below { PADDING } else { PADDING + TAIL_HEIGHT }) as f32;
        (within >= 0.0).then_some((within / LINE_HEIGHT as f32) as usize)
    }

    /// Its present picture, at `scale` pixels for each logical one.
    pub fn draw(&mut self, scale: f32, tail: Tail) -> Pixmap {
        let size = self.size();
        let mut pixmap = picture::blank(size, scale, tail);
        let (Some(fonts), Some(page)) = (&mut self.fonts, self.pages.get(self.page)) else { return pixmap };
        let top = if tail.below { 0 } else { TAIL_HEIGHT };
        let bottom = (top + size.1 - TAIL_HEIGHT) as f32;
        let mut press = picture::Press::new(&mut pixmap, fonts, scale, top as f32..bottom);
        press.print(&page.glyphs, (top + PADDING) as f32, picture::INK);
        if self.pages.len() > 1 {
            let mark = pages::mark(press.fonts, self.page + 1, self.pages.len());
            press.print(&mark, bottom - 7.0, picture::FAINT_INK);
        }
        pixmap
    }

    fn is_on_last_page(&self) -> bool {
        self.page + 1 >= self.pages.len()
    }

    fn turn_to(&mut self, page: usize, now: Instant) {
        self.page = page;
        self.read_at = self.pages.get(page).map(|page| now + page.reading_time);
    }
}
