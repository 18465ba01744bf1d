//! One picture of the monitor in use, in memory.

mod balloon;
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
    let bus = within(TIMEOUT, bus::session()).await;
    let (way, taken) = match Server::find(bus.as_ref().ok()).await? {
        Server::X11(display) => ("X11", x11::take(display).await),
        Server::Wayland(socket) => match screencopy::take(&socket).await.transpose() {
            Some(taken) => ("screencopy", taken),
            None => ("portal", portal::take().await),
        },
    };
    tracing::debug!(way, ?taken, "screenshot");
    let mut picture = taken?;
    balloon::blank(&mut picture);
    Ok(picture)
}
