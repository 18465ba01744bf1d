//! What the owner has taught, by correcting a filing or by showing their folders.

use std::path::{Path, PathBuf};

use rusqlite::params;

use crate::columns::{Stamp, bytes, to_path};
use crate::database::{Result, Store};
use crate::filings::FilingId;
use crate::verdict::Verdict;

/// Corrections beyond this many are forgotten, oldest first.
const MOST_CORRECTIONS: u32 = 1000;

/// A file whose category the owner has shown.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// Its number. Later lessons have higher ones.
    pub id: i64,
    /// The category.
    pub category: String,
    /// It is a correction, not a file of an adopted folder.
    pub corrected: bool,
    /// Where the file was.
    pub path: PathBuf,
    /// What the file is like, once it has been read.
    pub likeness: Option<String>,
    /// The embedded model was at hand for that reading.
    pub with_model: bool,
}

impl Store {
    /// Every lesson, newest first.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        self.all("SELECT * FROM lessons ORDER BY id DESC", [], |row| {
            Ok(Lesson {
                id: row.get("id")?,
                category: row.get("category")?,
                corrected: row.get::<_, Option<i64>>("filing")?.is_some(),
                path: to_path(row.get("path")?),
                likeness: row.get("likeness")?,
                with_model: row.get("with_model")?,
            })
        })
    }

    /// Each category that has lessons, with how many.
    pub fn lesson_counts(&self) -> Result<Vec<(String, u32)>> {
        self.all("SELECT category, count(*) FROM lessons GROUP BY category", [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Gives a filing the owner's verdict, and makes it a lesson in place of any that it was.
    pub fn correct(&self, filing: FilingId, verdict: &Verdict) -> Result<()> {
        let Verdict { category, confidence, needs_look, source, .. } = verdict;
        let grounds = serde_json::json!(verdict.grounds).to_string();
        self.atomically(|| {
            self.run(
                "UPDATE filings SET outcome = 'filed', category = ?, confidence = ?, needs_look = ?, source = ?, grounds = ?
                 WHERE id = ?",
                params![category, confidence, needs_look, source, grounds, filing.0],
            )?;
            let sql = "INSERT OR REPLACE INTO lessons (category, filing, path) SELECT category, id, place FROM filings WHERE id = ?";
            // A lesson is drawn from the file's words.
            if !self.is_forgotten(filing)? {
                self.run(sql, [filing.0])?;
            }
            let sql = "DELETE FROM lessons WHERE id IN
                       (SELECT id FROM lessons WHERE filing IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)";
            self.run(sql, [MOST_CORRECTIONS]).map(drop)
        })
    }

    /// Notes where the owner has put a filed file.
    pub fn follow(&self, filing: FilingId, place: &Path, stamp: Stamp) -> Result<()> {
        self.atomically(|| {
            let was = self.filing(filing)?.map_or_else(|| place.to_owned(), |filing| filing.file.place);
            let sql = "UPDATE filings SET owners_place = iif(?, 1, owners_place), owners_name = iif(?, 1, owners_name) WHERE id = ?";
            self.run(sql, params![was.parent() != place.parent(), was.file_name() != place.file_name(), filing.0])?;
            self.settle_at(filing, place, stamp)
        })
    }

    /// Makes these files the examples of an adopted folder, in place of the ones that it had.
    pub fn adopt(&self, category: &str, files: &[PathBuf]) -> Result<()> {
        self.atomically(|| {
            self.run("DELETE FROM lessons WHERE category = ? AND filing IS NULL", [category])?;
            let add = |file: &PathBuf| {
                self.run("INSERT INTO lessons (category, path) VALUES (?, ?)", params![category, bytes(file)])
            };
            files.iter().try_for_each(|file| add(file).map(drop))
        })
    }

    /// Records what a lesson's file is like.
    pub fn set_likeness(&self, lesson: i64, likeness: &str, with_model: bool) -> Result<()> {
        self.run("UPDATE lessons SET likeness = ?, with_model = ? WHERE id = ?", params![likeness, with_model, lesson])
            .map(drop)
    }

    /// Forgets a category's lessons, and says how many there were.
    pub fn forget_lessons(&self, category: &str) -> Result<usize> {
        self.run("DELETE FROM lessons WHERE category = ?", [category])
    }
}
