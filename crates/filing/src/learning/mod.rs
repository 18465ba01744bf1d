//! What the owner has said outranks what nisse thinks: rules first, then lessons, then described categories.

mod adopt;
mod categories;
mod correct;
mod descriptions;
mod follow;
mod likeness;
mod memory;
mod renaming;
mod teaching;

pub use self::adopt::Adopted;
pub use self::categories::{Known, known_categories};
pub(crate) use self::descriptions::Descriptions;
pub(crate) use self::follow::is_at_its_place;
pub(crate) use self::likeness::Likeness;
use self::memory::Memory;
pub(crate) use self::teaching::{Candidate, Teaching, rule_ground};

/// A category that the owner's word settles.
pub(crate) struct Ruling {
    pub(crate) category: String,
    pub(crate) confidence: f64,
    pub(crate) source: nisse_store::DecidedBy,
    pub(crate) ground: String,
}
