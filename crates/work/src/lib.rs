//! Heavy work, kept out of the owner's way.
//!
//! The [`Gate`] decides when work may run. The work itself runs in child processes, which a [`Crew`] freezes and
//! thaws together. A [`Pool`] hands jobs to such children, and [`serve`] is their side of the conversation.
//! A [`Chat`] brings a chat model under the same rules. A [`Cadence`] says when a periodic job is due.

mod chat;
mod child;
mod crew;
mod gate;
mod key;
mod load;
mod pool;
mod schedule;
mod worker;

pub use chat::{Chat, NoReply, serve_chat};
pub use child::{Child, step_back};
pub use crew::{Crew, Interrupted, OnYield, Priority};
pub use gate::{Conditions, Gate, Obstacle};
pub use load::{Load, LoadWindow};
pub use pool::{Failure, Pool};
pub use schedule::Cadence;
pub use worker::{Complaint, MEMORY_LIMIT, WORKER_NAME, confine, forbid_core_dumps, serve};
