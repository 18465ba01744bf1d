//! What the owner has corrected for a party, which holds for its later papers.

use jiff::Timestamp;
use rusqlite::params;

use crate::database::{Result, Store};
use crate::export::Form::{Plain, Time};
use crate::export::Sheet;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "corrections",
    index: Index::No,
    texts: &[Text::Plain("party"), Text::Plain("was"), Text::Plain("value")],
    retention: Retention::Own,
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "corrections",
        about: "A fact that you corrected for a party",
        rows: "corrections ORDER BY id",
        fields: &[
            ("id", "corrections.id", Plain),
            ("at", "corrections.at", Time),
            ("party", "corrections.party", Plain),
            ("kind", "corrections.kind", Plain),
            ("fact", "corrections.fact", Plain),
            ("was", "corrections.was", Plain),
            ("value", "corrections.value", Plain),
        ],
    },
};

/// On a party's papers, a fact that is read as one value has another. An empty value is none.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// Its number.
    pub id: i64,
    /// The party, as it is read.
    pub party: String,
    /// Only on papers of this kind; empty is all.
    pub kind: String,
    /// The fact's public name.
    pub fact: String,
    /// What is read.
    pub was: String,
    /// What is right.
    pub value: String,
}

impl Store {
    /// Adds a correction, in place of any other of the same thing.
    pub fn add_correction(
        &self,
        Correction { party, kind, fact, was, value, .. }: &Correction,
        now: Timestamp,
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO corrections (at, party, kind, fact, was, value) VALUES (?, ?, ?, ?, ?, ?)";
        self.run(sql, params![now.as_millisecond(), party, kind, fact, was, value]).map(drop)
    }

    /// Every correction, oldest first.
    pub fn corrections(&self) -> Result<Vec<Correction>> {
        self.all("SELECT id, party, kind, fact, was, value FROM corrections ORDER BY id", [], |row| {
            let [party, kind, fact, was, value] = [1, 2, 3, 4, 5].map(|column| row.get(column));
            Ok(Correction { id: row.get(0)?, party: party?, kind: kind?, fact: fact?, was: was?, value: value? })
        })
    }
}
