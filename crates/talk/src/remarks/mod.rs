//! Remarks: nisse speaks up, rarely and briefly, about the machine.
//!
//! [`Memory::observe`] and [`judge`] are the rules, as plain functions of a [`Sample`], the settings and the time.
//! [`compose`] finds the words. A [`Remarker`] joins them to the database and to a [`House`], which does the sensing.

mod baseline;
mod compose;
mod draft;
mod facts;
mod house;
mod memory;
mod plain;
mod remarker;
mod report;
mod rules;
mod sample;

pub use baseline::{Advice, Baseline};
pub use compose::{Author, ModelAuthor, Remark, compose};
pub use draft::{CLOSE_IN_MEANING, Fault};
pub use facts::{Facts, Focus};
pub use house::{Error, House};
pub use memory::{Memory, Said, Spell};
pub use remarker::{Leave, Remarker, Round, Trial};
pub use report::{Diagnostics, RemarksReport};
pub use rules::{Hold, Occasion, Verdict, judge};
pub use sample::{BridgeHealth, Disk, Process, Sample, Vm};
