//! Microsoft Agent 2 character files.
//!
//! A file is the owner's, and may be anything. Its tables are checked and kept when it is opened; its images stay on
//! the disk until they are drawn. Sounds, voices, mouth shapes and the balloon's style are passed over.

mod animation;
mod bytes;
mod character;
mod description;
mod error;
mod image;
mod limits;
mod player;
mod scale;
mod substitute;
mod timeline;
mod unpack;

pub use character::{Character, Info};
pub use error::Error;
pub use player::Player;
