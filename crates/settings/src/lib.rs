//! Typed settings, the file that holds them, and where nisse keeps everything else.

mod capture;
mod character;
mod file;
mod journal;
mod model;
mod owned;
mod owned_edits;
mod paths;
mod pattern;
mod pictures;
mod remarks;
mod rule;
mod salvage;
mod schema;
mod search;
mod values;
mod vm;
mod when;

pub use capture::{Capture, Solstone, is_stream_name};
pub use character::Character;
pub use file::{Error, TEMPLATE, get, read_text, set, unset};
pub use journal::{ClockTime, Journal, Privacy};
pub use model::{Files, Model, Prose, Server};
pub use owned::{BUILT_IN, Category, CategoryName, DUPLICATES};
pub use owned_edits::{add_rule, remove_category, remove_rule, rename_category, set_category};
pub use paths::{Paths, downloads_folder, open_lock, write_atomically, write_view};
pub use pattern::{Field, FolderPattern, NamePattern, Subfolders, Values};
pub use pictures::Pictures;
pub use remarks::Remarks;
pub use rule::{KINDS, Kinds, Rule};
pub use schema::{Embedding, Filing, Folders, Gate, Settings, Web};
pub use search::Search;
pub use values::{Folder, Invalid, Patterns, Period};
pub use vm::Vm;
pub use when::When;
