//! One picture of the monitor in use or of the focused window, in memory.

mod balloon;
mod gnome;
mod pixels;
mod portal;
mod screencopy;
mod x11;

use std::fmt;

use crate::error::{TIMEOUT, within};
use crate::server::Server;
use crate::{Error, bus};
pub use balloon::BALLOON_PAPER;

/// A picture of one monitor, the right way up.
#[derive(Clone, PartialEq)]
pub struct Screenshot {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Three bytes for each pixel, row by row from the top, with no padding.
    pub rgb: Vec<u8>,
    /// Pixels per logical pixel; 1.0 if that is not known.
    pub scale: f32,
}

/// Leaves the pixels out, so that no log can hold them.
impl fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Screenshot({}x{} at scale {})", self.width, self.height, self.scale)
    }
}

/// Takes a picture of the focused window's monitor, or else of the pointer's or the primary one. nisse's own
/// balloon is blank in it.
///
/// Where the desktop asks the owner for consent, this waits for their answer without limit, and a no is
/// [`Error::Refused`]. It blocks while it converts the pixels, so it belongs in a worker.
pub async fn screenshot() -> Result<Screenshot, Error> {
    take(false).await?.ok_or(Error::Closed)
}

/// The same, of the focused window alone, with nothing of what lies over it. None where the desktop cannot give that.
pub async fn window_screenshot() -> Result<Option<Screenshot>, Error> {
    take(true).await
}

async fn take(window_alone: bool) -> Result<Option<Screenshot>, Error> {
    let bus = within(TIMEOUT, bus::session()).await.ok();
    let (way, taken) = match Server::find(bus.as_ref()).await? {
        Server::X11(display) if window_alone => ("X11", x11::take_window(display).await),
        Server::X11(display) => ("X11", x11::take(display).await.map(Some)),
        Server::Wayland(socket) => {
            if let Some(bus) = &bus
                && let Some(taken) = gnome::take(bus, window_alone).await.transpose()
            {
                ("extension", taken.map(Some))
            } else if window_alone {
                ("portal", portal::take_window().await)
            } else if let Some(taken) = screencopy::take(&socket).await.transpose() {
                ("screencopy", taken.map(Some))
            } else {
                ("portal", portal::take().await)
            }
        }
    };
    tracing::debug!(way, window_alone, ?taken, "screenshot");
    let Some(mut picture) = taken? else { return Ok(None) };
    balloon::blank(&mut picture);
    Ok(Some(picture))
}

impl Screenshot {
    /// Paints over a left, top, right and bottom, which may reach past its edges.
    fn cover(&mut self, [left, top, right, bottom]: [i64; 4]) {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let (left, right) = (left.clamp(0, width), right.clamp(0, width));
        for row in (top.max(0)..bottom.min(height)).filter(|_| left < right) {
            self.rgb[((row * width + left) * 3) as usize..((row * width + right) * 3) as usize].fill(128);
        }
    }
}
