//! Screen and audio in segments, in the formats of solstone.
//!
//! [`record`] writes them, and [`recover`] finishes those that a crash left open. The [`Shelf`] is their folder.
//! Recording knows nothing of [`sync`], which alone uses the network, or of [`transcript`].

pub mod audio;

mod draft;
mod forgetting;
mod name;
mod recorder;
mod recording;
mod recovery;
mod retention;

mod shelf;

pub mod sync;

pub mod transcript;

pub mod video;

use std::io;
use std::path::{Path, PathBuf};

pub use forgetting::Footage;
pub use name::{Place, stream_name};
pub use recorder::{Controls, Event, record};
pub use recording::{Mode, Recording, SHARING_SILENCES, Waiting};
pub use recovery::{Recovered, recover};
pub use shelf::{Medium, Shelf};

/// Why capture could not do something.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// A file or a folder could not be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
}

impl Error {
    fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
