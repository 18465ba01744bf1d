//! The one SQLite database: the ledger of filings and yields, moves in progress, and what the daemon must remember.
//!
//! Each thread or process opens its own [`Store`]. Paths are kept as bytes, so any file name survives.

mod columns;
mod database;
mod filings;
mod holds;
mod intents;
mod lessons;
mod notes;
mod verdict;
mod yields;

pub use columns::Stamp;
pub use database::{Error, Result, Store};
pub use filings::{Draft, Filing, FilingId, Outcome, RunId, RunKind, State, Tally};
pub use holds::{Hold, HoldReason};
pub use intents::{Intent, Purpose};
pub use lessons::Lesson;
pub use notes::Note;
pub use verdict::{Source, Verdict};
pub use yields::Yield;
