//! Takes on a mission.

use nisse_store::{Mission, Store};

use crate::scene::line;
use crate::{Error, Result};

const LONGEST: usize = 200;

/// Adds a mission, redacted like all other text.
pub fn add_mission(store: &Store, text: &str, priority: u8) -> Result<Mission> {
    if text.trim().is_empty() || text.chars().count() > LONGEST {
        return Err(Error::Refused("a mission is 1 to 200 characters long"));
    }
    if !(1..=9).contains(&priority) {
        return Err(Error::Refused("a priority is from 1 to 9"));
    }
    Ok(store.add_mission(&line(text, LONGEST), priority)?)
}
