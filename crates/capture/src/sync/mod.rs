//! Sends segments to the owner's solstone server, and removes old ones that it is known to hold.
//!
//! A [`SyncSchedule`] makes one pass at a time and never sleeps: it says when to come back. What it must remember between
//! passes is in the segments' rows and the [`SyncReport`], so the daemon and a command can take turns.

mod account;
mod breaker;
mod event;
pub mod import;
mod pass;
mod report;
mod round;
mod schedule;
mod strikes;

use std::path::PathBuf;

pub use account::{device, disconnect, has_server, load_account, nudge, save_account};
pub use breaker::{Breaker, Fault};
pub use event::status_event;
pub use pass::Tally;
pub use report::{Amount, Failure, Refusal, Standing, SyncReport};
pub use schedule::SyncSchedule;

/// Why sync could not do something on this machine. What goes wrong with the server is in the [`SyncReport`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The shelf, the database or another file failed.
    #[error(transparent)]
    Local(#[from] crate::Error),
    /// There is no account.
    #[error("no solstone server is set up; `nisse solstone setup` names one")]
    NoServer,
    /// The account's file is damaged.
    #[error("cannot read {}: {}; run `nisse solstone setup` again", .0.display(), .1)]
    Account(PathBuf, serde_json::Error),
    /// solstone-linux's config is not as it writes it.
    #[error("cannot read {}: {}; mend it and import again", .0.display(), .1)]
    Config(PathBuf, serde_json::Error),
}

impl From<nisse_store::Error> for Error {
    fn from(error: nisse_store::Error) -> Self {
        Self::Local(error.into())
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
