//! What can keep a file from moving.

use std::io;
use std::path::{Path, PathBuf};

use crate::skip::Skip;

/// Why a file was not filed, or not put back.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused something.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// On which file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The work was put aside.
    #[error(transparent)]
    Interrupted(#[from] nisse_work::Interrupted),
    /// A worker could not read the file.
    #[error("{0}")]
    Unreadable(nisse_work::Complaint),
    /// The file is not as it was when it was read.
    #[error("it changed while it was being handled")]
    Changed,
    /// Something else has the name that the file was to get.
    #[error("{} already exists, and nisse never overwrites; move that file away and try again", .0.display())]
    Taken(PathBuf),
    /// A filed file is not where the ledger says.
    #[error("{} is no longer there; it was moved or deleted, or its disk is not mounted", .0.display())]
    Missing(PathBuf),
    /// A disk is not at its mount point, and this is what to do.
    #[error("cannot write in {}: its disk is not mounted; {}", .0.display(), .1)]
    NotMounted(PathBuf, &'static str),
    /// An empty folder may be waiting for a disk.
    #[error("cannot write in {}: it is empty, as it would be if its disk is not mounted; mount the disk, or if none belongs there, make any folder in it", .0.display())]
    MayBeMountPoint(PathBuf),
    /// Filing would take this folder apart, for this reason.
    #[error("{} {}, and filing would take it apart; to insist, use `nisse tidy --force`, or list it in filing.forced", .0.display(), .1)]
    NoInbox(PathBuf, String),
    /// At the last moment, there was a reason to leave the file alone.
    #[error("{0}")]
    LeftAlone(Skip),
    /// The settings could not be changed.
    #[error(transparent)]
    Settings(nisse_settings::Error),
    /// There is no such category.
    #[error("there is no category {0:?}, only {1}; add it with `nisse config set categories.NAME.description TEXT`")]
    NoCategory(String, String),
    /// The ledger knows no such file.
    #[error("the ledger has no filed file {}; `nisse log` lists them, and one that you have put away is no longer filed", .0.display())]
    NotFiled(PathBuf),
    /// The ledger has no such line.
    #[error("the ledger has no line {0}")]
    NoFiling(i64),
    /// No paper has this party.
    #[error("no paper is from {0:?}; `nisse parties` lists the parties")]
    NoParty(String),
    /// A value will not do for its fact.
    #[error("{0}")]
    BadFact(String),
    /// One of the owner's folders is past the limit.
    #[error("{} has over {} files; add folders inside it, or leave some out with folders.ignore", .0.display(), crate::MOST_FILES)]
    TooManyFiles(PathBuf),
    /// What was asked makes no sense.
    #[error("{0}")]
    Refused(&'static str),
}

impl Error {
    pub(crate) fn is(&self, kind: io::ErrorKind) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == kind)
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Says what was being done, and to which file.
pub(crate) trait Doing<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Doing<T> for Result<T, E> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.to_owned(), cause: cause.into() })
    }
}
