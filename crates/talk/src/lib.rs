//! What nisse says, and to whom: the bridge's queue, the conversation, and remarks.

mod animation;
mod bridge;
mod chat;
pub mod remarks;

pub use animation::{ANIMATIONS, Animation, UnknownAnimation};
pub use bridge::{Bridge, LONGEST_QUEUE, LONGEST_TEXT, LONGEST_WAIT, News, Push, Stage};
pub use chat::{Asker, Conversation, Knowledge, Stay, VISITORS_CONVERSATION, Visitor, is_open, time_in, training};

/// Why something could not be said.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The work was put aside.
    #[error(transparent)]
    Interrupted(#[from] nisse_work::Interrupted),
    /// What was asked makes no sense.
    #[error("{0}")]
    Refused(&'static str),
    /// The queue is at its bound.
    #[error("{LONGEST_QUEUE} commands are waiting for a character; `nisse enable character` shows them")]
    Full,
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// Text as it may be stored: redacted, and with no control characters but line ends.
fn clean(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace(|letter: char| letter.is_control() && letter != '\n', " ");
    nisse_privacy::redact(text.trim())
}
