//! What nisse decided about a file.

use rusqlite::Row;

use crate::columns::worded;
use crate::facts::Facts;

worded! {
    /// Who decided.
    #[schemars(rename = "Source")]
    DecidedBy {
        /// The built-in classifier, with the embedded model at hand.
        Embedded = "embedded",
        /// The built-in classifier, by format and keywords alone.
        Fallback = "fallback",
        /// A rule of the owner's.
        Rule = "rule",
        /// Its likeness to what the owner has corrected, shown or described.
        Learned = "learned",
        /// The chat model.
        Chat = "chat",
        /// The owner.
        Owner = "owner",
    }
}

/// What a file is.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The category's name.
    pub category: String,
    /// At most six words.
    pub title: String,
    /// At most twelve words.
    pub summary: String,
    /// The estimated chance that the category is right.
    pub confidence: f64,
    /// The owner should look at it: it is doubtful, unreadable, or about money and recent or due.
    pub needs_look: bool,
    /// Who decided.
    pub source: DecidedBy,
    /// Why, a sentence each.
    pub grounds: Vec<String>,
    /// What it was understood to be and to say.
    pub facts: Facts,
}

impl Verdict {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            category: row.get("category")?,
            title: row.get("title")?,
            summary: row.get("summary")?,
            confidence: row.get("confidence")?,
            needs_look: row.get("needs_look")?,
            source: row.get("source")?,
            grounds: serde_json::from_str(&row.get::<_, String>("grounds")?).unwrap_or_default(),
            facts: serde_json::from_str(&row.get::<_, Option<String>>("facts")?.unwrap_or_default())
                .unwrap_or_default(),
        })
    }
}
