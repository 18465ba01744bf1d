//! GNOME with nisse's extension, which takes a picture with no flash, no sound and no file.

use std::io::Cursor;

use zbus::Connection;

use super::{Screenshot, portal};
use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::extension::WINDOWS;

/// The monitor in use, or the focused window as it is drawn by itself. None where the extension does not run.
pub(super) async fn take(bus: &Connection, window_alone: bool) -> Result<Option<Screenshot>, Error> {
    if !crate::bus::has(bus, WINDOWS.service).await {
        return Ok(None);
    }
    if portal::is_denied(bus).await {
        return Err(Error::Refused);
    }
    match within(TIMEOUT * 3, WINDOWS.call::<_, (Vec<u8>, f64)>(bus, "Picture", &window_alone)).await {
        Ok((png, scale)) => {
            let picture = portal::decode(Cursor::new(png), &[], None)?;
            Ok(picture.map(|picture| Screenshot { scale: scale.clamp(1.0, 8.0) as f32, ..picture }))
        }
        // The Shell keeps the extension that it loaded until the next login.
        Err(error @ Error::Bus(zbus::Error::MethodError(..))) => {
            tracing::debug!(%error, "the extension gave no picture");
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
