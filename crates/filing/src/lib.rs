//! Decides what each download is, names it, files it and takes it back.
//!
//! A [`Filer`] surveys an [`Inbox`], has worker processes read and judge the files that are ready, and moves them
//! through the [`Ledger`], which can undo every move.

mod backfill;
mod classify;
mod clutter;
mod consult;
mod content;
mod destination;
mod digest;
mod error;
mod evaluation;
mod facts;
mod filer;
mod folders;
mod forgetting;
mod grouping;
mod inbox;
mod inspect;
mod judge;
mod learning;
mod moves;
mod naming;
#[cfg(test)]
mod nothing_lost;
mod papers;
mod pass;
mod phrases;
mod placing;
mod preview;
mod refile;
mod report;
mod review;
mod seeing;
mod sets;
mod skip;
mod undo;

pub use backfill::Backfill;
pub use classify::{Category, training};
pub use clutter::{Clutter, Discarded, Reason};
pub use digest::{SECONDS_SAVED_PER_FILE, count, digest, digest_of_filing};
pub use error::Error;
pub use evaluation::{FactScore, Label, Labels, Score, read_facts, read_labels};
pub use filer::{Filer, Observer, Setup, Workers};
pub use folders::{MOST_FILES, Scan, real_folder};
pub use forgetting::has_made_up_name;
pub use inbox::{Inbox, Survey};
pub use inspect::serve_inspections;
pub use learning::{Adopted, Known, known_categories};
pub use moves::{Ledger, unplugged_disks};
#[doc(hidden)]
pub use naming::names_for;
pub use papers::{
    Amendment, Decimals, Listed, OLDEST_BILL_DAYS, Total, bill_sentence, calendar, hand_over, money, owed_since,
    parties_called, spreadsheet, table, text_cell,
};
pub use preview::{Previewer, serve_previews};
pub use refile::{Plan, Refiled};
pub use report::Report;
pub use skip::Skip;
pub use undo::{Restoration, Scope};
