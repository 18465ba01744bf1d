//! Picks the first desktop backend that works.

use std::time::Duration;

use super::Source;
use super::gnome::Gnome;
use super::wayland::Wayland;
use super::x11::X11;
use crate::error::{TIMEOUT, within};
use crate::session::{self, Session};
use crate::{Error, bus};

/// Compositors keep a timeout in a signed 32-bit number. This is 24 days.
const LONGEST_MS: u32 = i32::MAX as u32;

pub(super) enum Desktop {
    Gnome(Gnome),
    Wayland(Box<Wayland>),
    X11(X11),
}

impl Desktop {
    /// The error says, for the owner, what was tried and why it failed.
    pub async fn find() -> Result<Self, Error> {
        let mut reasons = Vec::new();
        let bus = within(TIMEOUT, bus::session()).await;
        let bus = bus.inspect_err(|error| tracing::debug!(%error, "no session bus")).ok();
        if let Some(bus) = &bus {
            match within(TIMEOUT, Gnome::connect(bus)).await {
                Ok(Some(gnome)) => return Ok(Self::Gnome(gnome)),
                Ok(None) => {}
                Err(error) => reasons.push(format!("GNOME: {error}")),
            }
        }
        for session in session::candidates(bus.as_ref()).await {
            if let Some(desktop) = Self::connect(&session, &mut reasons).await {
                tracing::debug!(source = %desktop.source(), passed_over = ?reasons, "input can be sensed");
                return Ok(desktop);
            }
        }
        tracing::debug!(?reasons, "no desktop tells of input");
        Err(Error::NoDesktop(session::explain(reasons)))
    }

    async fn connect(session: &Session, reasons: &mut Vec<String>) -> Option<Self> {
        if let Some(socket) = &session.wayland {
            let error = match within(TIMEOUT, Wayland::connect(socket)).await {
                Ok(wayland) => return Some(Self::Wayland(Box::new(wayland))),
                Err(error) => error,
            };
            reasons.push(format!("Wayland display {}: {error}", socket.display()));
            // Beside a running compositor, DISPLAY is its Xwayland. A dead socket may be left from an earlier login.
            if !matches!(error, Error::Unreachable(_)) {
                return None;
            }
        }
        let name = session.display.as_ref()?;
        let x11 = within(TIMEOUT, X11::connect(session)).await;
        x11.map(Self::X11).map_err(|error| reasons.push(format!("X11 display {name}: {error}"))).ok()
    }

    pub fn source(&self) -> Source {
        match self {
            Self::Gnome(_) => Source::Gnome,
            Self::Wayland(wayland) => wayland.source(),
            Self::X11(_) => Source::X11,
        }
    }

    /// Wayland's protocols tell only when a threshold is passed.
    pub async fn idle_time(self) -> Option<Duration> {
        let ms = match self {
            Self::Gnome(gnome) => gnome.idle_ms().await,
            Self::Wayland(_) => return None,
            Self::X11(mut x11) => within(TIMEOUT, x11.idle_ms()).await,
        };
        ms.ok().map(Duration::from_millis)
    }

    /// Reports whether the owner is idle, and whether a window inhibits that, at each change, until the desktop is lost.
    pub async fn follow(self, threshold: Duration, report: impl Fn(bool, bool)) -> Error {
        // With input ignored, the connection is kept only to know which desktop there is.
        let ms =
            if threshold.is_zero() { LONGEST_MS } else { threshold.as_millis().clamp(1, LONGEST_MS.into()) as u32 };
        let Err(error) = match self {
            Self::Gnome(gnome) => gnome.follow(ms, |idle| report(idle, false)).await,
            Self::Wayland(wayland) => wayland.follow(ms, report).await,
            Self::X11(x11) => x11.follow(ms, |idle| report(idle, false)).await,
        };
        error
    }
}
