//! The owner's own categories.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::pattern::{FolderPattern, NamePattern};
use crate::values::Invalid;

/// The categories that every nisse has.
pub const BUILT_IN: [&str; 6] = ["money", "work", "code", "personal", "reference", "junk"];

/// The folder for second copies, which no category may be called.
pub const DUPLICATES: &str = "duplicates";

/// A name that is safe as one folder's name. The built-in ones may be written in any letter case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct CategoryName(String);

impl TryFrom<String> for CategoryName {
    type Error = Invalid;

    fn try_from(name: String) -> Result<Self, Invalid> {
        let plain = !name.starts_with('.')
            && name.trim() == name
            && !name.contains(|letter: char| letter == '/' || letter.is_control());
        if !plain || !(1..=100).contains(&name.len()) || name.eq_ignore_ascii_case(DUPLICATES) {
            return Err(Invalid(format!(
                "{name:?} cannot be a category: it must do as a folder's name, and not be {DUPLICATES:?}"
            )));
        }
        Ok(Self(BUILT_IN.into_iter().find(|built_in| name.eq_ignore_ascii_case(built_in)).map_or(name, str::to_owned)))
    }
}

impl std::str::FromStr for CategoryName {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        name.to_owned().try_into()
    }
}

impl CategoryName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether every nisse has it.
    pub fn is_built_in(&self) -> bool {
        BUILT_IN.contains(&self.as_str())
    }
}

impl fmt::Display for CategoryName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A category of the owner's, or their changes to a built-in one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Category {
    /// What belongs in it, in a few words of any language.
    pub description: String,
    /// Where its files go, in place of a folder of its name beside the others.
    pub folder: FolderPattern,
    /// What they are called there.
    pub name: NamePattern,
    /// For a built-in category, the one that takes its files.
    pub renamed: Option<CategoryName>,
}
