//! The operations, by subject. Each module lists its own in `register`, which gives them their routes.
//!
//! A request that implements `Serialize` concerns a running daemon, and a command sends it by [`crate::call`].

mod bridge;
mod capture;
mod chat;
mod clutter;
mod filings;
mod folders;
mod hours;
mod jobs;
mod journal;
mod links;
mod paper;
mod papers;
mod projects;
mod recall;
mod refiling;
mod remarks;
mod settings;
mod status;

pub use self::bridge::*;
pub use self::capture::*;
pub use self::chat::*;
pub use self::clutter::*;
pub use self::filings::*;
pub use self::folders::*;
pub use self::hours::*;
pub use self::jobs::*;
pub use self::journal::*;
pub use self::links::*;
pub use self::paper::*;
pub use self::papers::*;
pub use self::projects::*;
pub use self::recall::*;
pub use self::refiling::*;
pub use self::remarks::*;
pub use self::settings::*;
pub use self::status::*;
use crate::Registry;

/// Adds every operation.
pub fn register_all(registry: &mut impl Registry) {
    status::register(registry);
    filings::register(registry);
    clutter::register(registry);
    folders::register(registry);
    paper::register(registry);
    papers::register(registry);
    refiling::register(registry);
    journal::register(registry);
    hours::register(registry);
    projects::register(registry);
    recall::register(registry);
    capture::register(registry);
    settings::register(registry);
    jobs::register(registry);
    bridge::register(registry);
    chat::register(registry);
    remarks::register(registry);
}
