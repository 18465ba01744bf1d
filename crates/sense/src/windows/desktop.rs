//! Picks the backend that can tell this desktop's windows.

use super::x11::X11;
use super::{Seen, WindowSource};
use crate::error::{TIMEOUT, within};
use crate::server::Server;
use crate::{Error, bus};

pub(super) enum Desktop {
    X11(X11),
}

impl Desktop {
    /// The error is worded for the owner.
    pub async fn find() -> Result<Self, Error> {
        let bus = within(TIMEOUT, bus::session()).await.ok();
        match Server::find(bus.as_ref()).await? {
            Server::X11(display) => within(TIMEOUT, X11::new(display)).await.map(Self::X11),
            Server::Wayland(_) => Err(Error::Unsupported("this compositor does not tell which windows are open")),
        }
    }

    pub fn source(&self) -> WindowSource {
        match self {
            Self::X11(_) => WindowSource::X11,
        }
    }

    pub async fn look(self) -> Result<Vec<Seen>, Error> {
        match self {
            Self::X11(x11) => within(TIMEOUT, x11.look()).await,
        }
    }

    /// Reports the windows now and at each change, until the desktop is lost.
    pub async fn follow(self, report: impl FnMut(Vec<Seen>)) -> Error {
        let Err(error) = match self {
            Self::X11(x11) => x11.follow(report).await,
        };
        error
    }
}
