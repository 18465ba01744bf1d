//! Typed settings, the file that holds them, and where nisse keeps everything else.

mod file;
mod model;
mod owned;
mod paths;
mod schema;
mod values;

pub use file::{Error, TEMPLATE, add_rule, get, remove_rule, set, set_category};
pub use model::{Files, Model, Server};
pub use owned::{BUILT_IN, Category, CategoryName, DUPLICATES, Rule};
pub use paths::{Paths, write_atomically};
pub use schema::{Embedding, Filing, Gate, Settings, Web};
pub use values::{Folder, Patterns, Period};
