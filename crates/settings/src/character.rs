//! The desktop figure.

use serde::{Deserialize, Serialize};

use crate::values::Folder;

/// The desktop figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// Whether it is on the screen.
    pub enabled: bool,
    /// A Microsoft Agent file to play in place of the nisse.
    pub file: Folder,
    /// How large it is drawn, where 1 is its own size.
    pub size: f64,
    /// The conversation that the figure, the dashboard and `nisse ask` share.
    pub conversation: String,
    /// Let a holder of the bridge token see answers drawn from the journal and the documents.
    pub share_with_bridge: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            enabled: false,
            file: Folder::default(),
            size: 1.0,
            conversation: "main".to_owned(),
            share_with_bridge: false,
        }
    }
}
