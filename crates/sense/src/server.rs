//! Finds the program that draws the owner's screen.

use tokio::net::UnixStream;
use zbus::Connection;

use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::session::{self, Session};
use crate::x11::Display;

pub(crate) enum Server {
    /// A compositor, by its socket.
    Wayland(std::path::PathBuf),
    X11(Display),
}

impl Server {
    /// The first that is alive. Beside a running compositor, DISPLAY is its Xwayland, and is never tried.
    pub async fn find(bus: Option<&Connection>) -> Result<Self, Error> {
        Ok(Self::among(&session::candidates(bus).await).await?.0)
    }

    /// The same, with the session that led to it.
    pub async fn among(sessions: &[Session]) -> Result<(Self, &Session), Error> {
        let mut reasons = Vec::new();
        for session in sessions {
            if let Some(server) = Self::connect(session, &mut reasons).await {
                return Ok((server, session));
            }
        }
        Err(Error::NoDesktop(session::explain(reasons)))
    }

    async fn connect(session: &Session, reasons: &mut Vec<String>) -> Option<Self> {
        if let Some(socket) = &session.wayland {
            match UnixStream::connect(socket).await.map_err(Error::Unreachable) {
                Ok(_) => return Some(Self::Wayland(socket.clone())),
                Err(error) => reasons.push(format!("Wayland display {}: {error}", socket.display())),
            }
        }
        let name = session.display.as_ref()?;
        let display = within(TIMEOUT, Display::connect(session)).await;
        display.map(Self::X11).map_err(|error| reasons.push(format!("X11 display {name}: {error}"))).ok()
    }
}
