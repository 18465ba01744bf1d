//! Files in an inbox that are left alone: those that the owner took back, and those that keep failing.

use std::path::{Path, PathBuf};

use rusqlite::{Row, params};

use crate::columns::{Stamp, bytes, to_path};
use crate::database::{Result, Store};

/// A file that is, or may come to be, left alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    /// The file.
    pub path: PathBuf,
    /// How it looked.
    pub stamp: Stamp,
    /// Why it is held.
    pub reason: HoldReason,
}

/// Why a file is held.
#[derive(Clone, Debug, PartialEq)]
pub enum HoldReason {
    /// The owner undid its filing.
    Undone,
    /// The same, and it has since left this path.
    UndoneAndAway,
    /// Filing it failed.
    Failed {
        /// The last failure.
        problem: String,
        /// Failures since it last changed.
        attempts: u32,
        /// Its `ctime`, so that mended permissions count as a change.
        changed: i64,
    },
}

fn read(row: &Row<'_>) -> rusqlite::Result<Hold> {
    let reason = match row.get("problem")? {
        Some(problem) => HoldReason::Failed { problem, attempts: row.get("attempts")?, changed: row.get("changed")? },
        None if row.get("away")? => HoldReason::UndoneAndAway,
        None => HoldReason::Undone,
    };
    Ok(Hold { path: to_path(row.get("path")?), stamp: Stamp::read(row)?, reason })
}

impl Store {
    /// Every hold.
    pub fn holds(&self) -> Result<Vec<Hold>> {
        self.all("SELECT * FROM holds", [], read)
    }

    /// The hold on one path.
    pub fn hold_on(&self, path: &Path) -> Result<Option<Hold>> {
        self.one("SELECT * FROM holds WHERE path = ?", [bytes(path)], read)
    }

    /// Keeps the daemon from filing a file again.
    pub fn hold_undone(&self, path: &Path, stamp: Stamp) -> Result<()> {
        let values = params![bytes(path), stamp.inode, stamp.size, stamp.modified];
        self.run("INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?, NULL, 0, 0, 0)", values).map(drop)
    }

    /// Counts a failed attempt. A changed file starts again from one, and an undone one stays undone.
    pub fn count_failure(&self, path: &Path, stamp: Stamp, changed: i64, problem: &str) -> Result<()> {
        let sql = "INSERT INTO holds VALUES (?1, ?2, ?3, ?4, ?5, 0, 1, ?6) ON CONFLICT DO UPDATE
                   SET attempts = iif((inode, size, modified, changed) = (?2, ?3, ?4, ?6), attempts + 1, 1),
                       inode = ?2, size = ?3, modified = ?4, problem = ?5, changed = ?6, away = 0
                   WHERE problem IS NOT NULL OR away";
        self.run(sql, params![bytes(path), stamp.inode, stamp.size, stamp.modified, problem, changed]).map(drop)
    }

    /// Frees an undone file's name, and goes on knowing the file should it come back.
    pub fn mark_away(&self, path: &Path) -> Result<()> {
        self.run("UPDATE holds SET away = 1 WHERE path = ?", [bytes(path)]).map(drop)
    }

    /// Ends the hold on a path.
    pub fn release(&self, path: &Path) -> Result<()> {
        self.run("DELETE FROM holds WHERE path = ?", [bytes(path)]).map(drop)
    }
}
