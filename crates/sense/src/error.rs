//! What can go wrong while talking to a desktop.

use std::io;
use std::time::Duration;

/// How long a desktop may take to answer.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(5);

/// Why a desktop or one of its services could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The environment names no session bus.
    #[error("there is no session bus: neither DBUS_SESSION_BUS_ADDRESS nor XDG_RUNTIME_DIR is set")]
    NoSessionBus,
    /// Nothing accepts connections on the socket.
    #[error("cannot connect ({0})")]
    Unreachable(io::Error),
    /// The other side did not answer.
    #[error("no answer in time")]
    Timeout,
    /// The other side went away.
    #[error("the connection was closed")]
    Closed,
    /// The desktop works, but cannot tell what was asked.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The owner, or the desktop on their behalf, said no.
    #[error("screenshots were not allowed; allow them in the desktop's privacy settings")]
    Refused,
    /// The portal gave up a request, or its question was closed without an answer.
    #[error("the desktop's portal failed")]
    PortalFailed,
    /// The portal does not take this restore token.
    #[error("the desktop's portal refused the saved consent")]
    BadToken,
    /// No desktop could be reached. The text says what was tried.
    #[error("{0}")]
    NoDesktop(String),
    /// The other side refused a request, or sent something unexpected.
    #[error("{0}")]
    Protocol(String),
    /// A D-Bus call failed.
    #[error(transparent)]
    Bus(#[from] zbus::Error),
    /// Reading from or writing to a socket failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn protocol(cause: impl ToString) -> Self {
        Self::Protocol(cause.to_string())
    }
}

/// Bounds an exchange, so that a frozen desktop cannot hold its caller.
pub(crate) async fn within<T>(limit: Duration, exchange: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(limit, exchange).await.unwrap_or(Err(Error::Timeout))
}
