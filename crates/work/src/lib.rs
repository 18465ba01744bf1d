//! Heavy work, kept out of the owner's way.
//!
//! The [`Gate`] decides when work may run. The work itself runs in child processes, which a [`Crew`] freezes and
//! thaws together. A [`Pool`] hands jobs to such children, and [`serve`] is their side of the conversation.

mod child;
mod crew;
mod gate;
mod load;
mod pool;
mod worker;

pub use child::Child;
pub use crew::{Crew, Interrupted, Priority};
pub use gate::{Conditions, Gate, Obstacle};
pub use load::{Load, LoadWindow};
pub use pool::{Failure, Pool};
pub use worker::{MEMORY_LIMIT, confine, serve};
