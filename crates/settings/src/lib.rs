//! Typed settings, the file that holds them, and where nisse keeps everything else.

mod file;
mod paths;
mod schema;
mod values;

pub use file::{Error, TEMPLATE, get, set};
pub use paths::{Paths, downloads_folder, write_atomically};
pub use schema::{Embedding, Filing, Gate, Settings, Web};
pub use values::{Folder, Patterns, Period};
