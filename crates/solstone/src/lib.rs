//! A blocking client for solstone servers.
//!
//! An [`Account`] is what enrolling gives, and what is kept on disk. A [`Client`] uses it to list a day, upload a
//! segment and send an event, in whichever of the protocol's three generations the server speaks, over plain HTTP(S)
//! or the paired link.

mod account;
mod client;
mod enrol;
mod link;
mod proof;
mod reply;
mod route;
mod upload;

pub use account::Account;
pub use client::Client;
pub use enrol::Device;
pub use link::PairLink;
pub use proof::{Held, HeldFile, Proof};
pub use upload::Receipt;

/// Why a call failed, sorted by what the caller should do about it. The text never holds a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The server no longer accepts this device. Nothing will work until the owner sets it up again.
    #[error("{0}")]
    Credentials(String),
    /// This segment will never be accepted. Others may be.
    #[error("{0}")]
    Refused(String),
    /// The segment was removed from the journal, which does not want it again.
    #[error("the segment was removed from the solstone journal")]
    Removed,
    /// The server broke down over this segment. The fault may be the segment's, or the server's.
    #[error("{0}")]
    Choked(String),
    /// Worth trying again later.
    #[error("{0}")]
    Passing(String),
    /// The address, key or pair link cannot be used.
    #[error("{0}")]
    Setup(String),
}
