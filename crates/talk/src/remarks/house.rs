//! What the remarks ask of whoever runs them.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use nisse_work::Interrupted;

use super::compose::Remark;
use super::sample::{Process, Sample};

/// Why a remark could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The model's work was put aside.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// The bridge did not take it.
    #[error(transparent)]
    Bridge(#[from] crate::Error),
    /// The live state file could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    StateFile(PathBuf, std::io::Error),
}

/// The machine and the bridge. Only `sample` is called every time; the rest only for a remark that is due.
pub trait House {
    /// The vitals now, without the reason for silence.
    fn sample(&self) -> Result<Sample, Error>;
    /// Why the owner is not to be disturbed.
    fn silence(&self) -> Option<String>;
    /// The processes, busiest first.
    fn processes(&self) -> Vec<Process>;
    /// The digest of what was filed since a time, if anything was.
    fn digest(&self, since: Timestamp) -> Result<Option<String>, Error>;
    /// Queues a remark, which expires after `lifetime`.
    fn push(&self, remark: &Remark, lifetime: Duration) -> Result<(), Error>;
}

