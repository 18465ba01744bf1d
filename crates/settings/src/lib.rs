//! Typed settings, the file that holds them, and where nisse keeps everything else.

mod capture;
mod character;
mod file;
mod journal;
mod model;
mod owned;
mod paths;
mod pictures;
mod remarks;
mod salvage;
mod schema;
mod values;
mod vm;
mod when;

pub use capture::{Capture, Solstone, is_stream_name};
pub use character::Character;
pub use file::{Error, TEMPLATE, add_rule, get, read_text, remove_rule, set, set_category};
pub use journal::{ClockTime, Journal, Privacy};
pub use model::{Files, Model, Prose, Server};
pub use owned::{BUILT_IN, Category, CategoryName, DUPLICATES, Rule};
pub use paths::{Paths, downloads_folder, open_lock, write_atomically, write_view};
pub use pictures::Pictures;
pub use remarks::Remarks;
pub use schema::{Embedding, Filing, Gate, Settings, Web};
pub use values::{Folder, Invalid, Patterns, Period};
pub use vm::Vm;
pub use when::When;
