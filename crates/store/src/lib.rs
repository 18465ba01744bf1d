//! The one SQLite database: the ledger, the journal, the search index, and what the daemon must remember.
//!
//! Each thread or process opens its own [`Store`]. Paths are kept as bytes, so any file name survives.

mod backups;
mod browsing;
mod columns;
mod damage;
mod database;
mod deliveries;
mod entries;
mod erasure;
mod export;
mod facts;
mod filings;
mod forgotten;
mod holds;
mod intents;
mod jobs;
mod lessons;
mod local_time;
mod notes;
mod playback;
mod remarks;
mod reserve;
mod retention;
mod rewriting;
mod sources;
mod totals;
mod uploads;
mod vectors;
mod verdict;
mod yields;

pub use backups::{Backup, BackupKind, Backups, Incident, Made, SetAside};
pub use browsing::Page;
pub use columns::Stamp;
pub use damage::{damage_is_suspected, on_suspected_damage};
pub use database::{Error, Result, Store};
pub use entries::{Entry, Within};
pub use export::{Sheet, text_fields};
pub use facts::{Fact, Facts};
pub use filings::{Draft, Filing, FilingId, Outcome, RunId, RunKind, State, Tally};
pub use holds::{Hold, HoldReason};
pub use intents::{Intent, Purpose};
pub use jobs::{JobHealth, JobRun};
pub use lessons::Lesson;
pub use local_time::LocalTime;
pub use notes::Note;
pub use rewriting::{NAMED_AFTER_A_SECRET, STILL_NAMED_AFTER_A_SECRET};
pub use sources::*;
pub use totals::{ModelKind, ModelUse, Totals};
pub use uploads::{Parcel, Upload};
pub use verdict::{DecidedBy, Verdict};
pub use yields::Yield;
