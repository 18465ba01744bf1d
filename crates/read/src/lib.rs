//! Turns a file into the opening of its text and a few facts about it.

mod reading;

pub use reading::{Kind, Mail, Reading, Trouble};
