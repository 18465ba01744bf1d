//! Keeps clicks going through on GNOME.
//!
//! Mutter forgets which part of an X11 window takes clicks at each new picture, and looks again only when the
//! window's outline changes. So once a picture has been still for a moment, one faint pixel is cut from its outline.

use std::time::{Duration, Instant};

use x11rb::protocol::xproto::Rectangle;

/// After the picture. The second is for a machine so busy that the picture arrived after the first.
const DELAYS: [Duration; 2] = [Duration::from_millis(120), Duration::from_millis(900)];

/// The pixels still to be cut from one window, and when.
#[derive(Default)]
pub(super) struct Nicks(Vec<(Instant, Rectangle)>);

impl Nicks {
    /// The outline's first and last corners, which lie on its soft edge.
    pub fn plan(outline: &[Rectangle], now: Instant) -> Self {
        let corners = [outline.first(), outline.last()].into_iter().flatten();
        Self(corners.zip(DELAYS).map(|(at, delay)| (now + delay, Rectangle { width: 1, height: 1, ..*at })).collect())
    }

    pub fn take_due(&mut self, now: Instant) -> Option<Rectangle> {
        (self.next()? <= now).then(|| self.0.remove(0).1)
    }

    pub fn next(&self) -> Option<Instant> {
        self.0.first().map(|(at, _)| *at)
    }
}
