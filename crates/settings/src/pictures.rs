//! Seeing what pictures show.

use serde::{Deserialize, Serialize};

use crate::values::Folder;

/// Seeing what pictures show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pictures {
    /// Whether the picture model is fetched and used.
    pub enabled: bool,
    /// A folder that holds the model, in place of the Hugging Face cache.
    pub folder: Folder,
}
