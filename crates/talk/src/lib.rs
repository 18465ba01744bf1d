//! What nisse says, and to whom: the bridge's queue, the conversation, and remarks.

mod animation;

pub use animation::{ANIMATIONS, Animation};
