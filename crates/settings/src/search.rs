//! Searching, and answering questions.

use serde::{Deserialize, Serialize};

use crate::values::Folder;

/// Searching, and answering questions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// Whether GNOME's overview and KRunner find the journal too.
    pub journal_on_desktop: bool,
    /// A folder that holds the reranking model, in place of the Hugging Face cache.
    pub reranker_folder: Folder,
    /// The same for the reading model.
    pub reader_folder: Folder,
}
