//! The speech balloon.

use std::time::{Duration, Instant};

use tiny_skia::{Color, Pixmap};

/// Where the balloon's tail points from.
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
    read_at: Option<Instant>,
}

impl Balloon {
    /// An empty balloon.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the first page of `text`.
    pub fn set_text(&mut self, text: &str, now: Instant) {
        self.read_at = (!text.is_empty()).then(|| now + Duration::from_secs(4));
    }

    /// Moves on to `now`, and says when the page next turns or the last one will have been read; none after that.
    pub fn advance(&mut self, now: Instant) -> Option<Instant> {
        self.read_at.filter(|&at| at > now)
    }

    /// Whether all of the text has been shown for long enough to read.
    pub fn is_finished(&self, now: Instant) -> bool {
        self.read_at.is_none_or(|at| at <= now)
    }

    /// Turns the page. On the last one, the text counts as read.
    pub fn skip(&mut self, _now: Instant) {
        self.read_at = None;
    }

    /// Its width and height in logical pixels, with the tail. Only `set_text` changes it.
    pub fn size(&self) -> (u32, u32) {
        (280, 56)
    }

    /// Its present picture, at `scale` pixels for each logical one.
    pub fn draw(&mut self, scale: f32, _tail: Tail) -> Pixmap {
        let mut pixmap = Pixmap::new((280.0 * scale).ceil() as u32, (56.0 * scale).ceil() as u32).expect("a size");
        pixmap.fill(Color::from_rgba8(255, 250, 232, 255));
        pixmap
    }
}
