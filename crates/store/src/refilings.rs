//! Where refiling took each file from, so that a run of it can be undone.

use std::path::PathBuf;

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::columns::{bytes, to_path};
use crate::database::{Result, Store};
use crate::filings::{FilingId, RunId};
use crate::verdict::{DecidedBy, Verdict};

/// The part of a verdict that refiling changes. It is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sorting {
    /// The category's name.
    pub category: String,
    /// The estimated chance that it is right.
    pub confidence: f64,
    /// Who decided.
    pub source: DecidedBy,
    /// Why, a sentence each.
    pub grounds: Vec<String>,
}

impl From<&Verdict> for Sorting {
    fn from(Verdict { category, confidence, source, grounds, .. }: &Verdict) -> Self {
        Self { category: category.clone(), confidence: *confidence, source: *source, grounds: grounds.clone() }
    }
}

/// One file's move from one place to another. It has been made if the file's line says that it is at `to`.
#[derive(Clone, Debug)]
pub struct Refiling {
    /// The file.
    pub filing: FilingId,
    /// Where it was.
    pub from: PathBuf,
    /// Where it went.
    pub to: PathBuf,
    /// How it was sorted before.
    pub before: Option<Sorting>,
}

impl Refiling {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            filing: FilingId(row.get("filing")?),
            from: to_path(row.get("from_path")?),
            to: to_path(row.get("to_path")?),
            before: serde_json::from_str(&row.get::<_, String>("before")?).ok(),
        })
    }
}

impl Store {
    /// Writes down moves before they are made.
    pub fn add_refilings(&self, run: RunId, moves: &[Refiling]) -> Result<()> {
        let add = |Refiling { filing, from, to, before }: &Refiling| {
            let sql = "INSERT INTO refilings (run, filing, from_path, to_path, before) VALUES (?, ?, ?, ?, ?)";
            self.run(sql, params![run.0, filing.0, bytes(from), bytes(to), serde_json::json!(before).to_string()])
        };
        self.atomically(|| moves.iter().try_for_each(|one| add(one).map(drop)))
    }

    /// The moves of a run whose files are still where it put them, in order.
    pub fn refilings(&self, run: RunId) -> Result<Vec<Refiling>> {
        let sql = "SELECT refilings.* FROM refilings JOIN filings ON filings.id = filing
                   WHERE refilings.run = ? AND state = 'filed' AND place = to_path ORDER BY refilings.id";
        self.all(sql, [run.0], Refiling::read)
    }

    /// Forgets a move that has been taken back.
    pub fn drop_refiling(&self, run: RunId, filing: FilingId) -> Result<()> {
        self.run("DELETE FROM refilings WHERE run = ? AND filing = ?", [run.0, filing.0]).map(drop)
    }

    /// Forgets where a file was before, as those names may be made of its words.
    pub fn drop_refilings_of(&self, filing: FilingId) -> Result<()> {
        self.run("DELETE FROM refilings WHERE filing = ?", [filing.0]).map(drop)
    }

    /// Changes how a file is sorted. The grounds of one that has been forgotten stay empty.
    pub fn set_sorting(&self, filing: FilingId, sorting: &Sorting) -> Result<()> {
        let Sorting { category, confidence, source, grounds } = sorting;
        let grounds = serde_json::json!(if self.is_forgotten(filing)? { &[] } else { &grounds[..] }).to_string();
        let sql = "UPDATE filings SET category = ?, confidence = ?, source = ?, grounds = ? WHERE id = ?";
        self.run(sql, params![category, confidence, source, grounds, filing.0]).map(drop)
    }

    /// Gives a category's files and lessons to another.
    pub fn rename_category(&self, old: &str, new: &str) -> Result<()> {
        self.atomically(|| {
            self.run("UPDATE lessons SET category = ?2 WHERE category = ?1", [old, new])?;
            self.run("UPDATE filings SET category = ?2 WHERE category = ?1", [old, new]).map(drop)
        })
    }

    /// Drops a category's lessons, and leaves its files for refiling to sort anew. Says how many those are.
    pub fn remove_category(&self, name: &str) -> Result<usize> {
        self.forget_lessons(name)?;
        self.run(
            "UPDATE filings SET source = 'learned', owners_place = 0 WHERE category = ? AND state = 'filed'",
            [name],
        )
    }
}
