//! The monitors, each as one WebM file for each segment.
//!
//! A [`Cast`] is the right to see the monitors, and lasts for many segments. A [`Film`] is one segment's recording.
//! GStreamer encodes, but only this process writes the files, so that the newest frames can be taken back.

mod cast;
mod consent;
mod ebml;
mod film;
mod mend;
mod names;
mod pipeline;
mod remux;
mod writer;

pub use cast::Cast;
pub use consent::{adopt_token, forget_consent};
pub use film::Film;
pub use mend::mend;
pub use names::{Stream, name_streams};

/// Why the monitors cannot be recorded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The owner cancelled the desktop's question.
    #[error("screen sharing was refused")]
    Refused,
    /// The desktop may have asked, and nothing came of it. Trying again would ask again.
    #[error("the desktop's portal failed to share it, or its question was closed")]
    Unanswered,
    /// Anything else. Trying again later may work.
    #[error("{0}")]
    Failed(String),
}

impl From<nisse_sense::Error> for Error {
    fn from(error: nisse_sense::Error) -> Self {
        match error {
            nisse_sense::Error::Refused => Self::Refused,
            other => Self::Failed(format!(
                "cannot share the screen: {other}; check that PipeWire and the desktop's xdg-desktop-portal are running"
            )),
        }
    }
}
