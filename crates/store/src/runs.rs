//! Runs: the moves that one undo takes back.

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};
use crate::filings::RunId;

worded! {
    /// What a run was.
    RunKind {
        /// One `nisse tidy`.
        Tidy = "tidy",
        /// The daemon's work during one absence.
        Absence = "absence",
        /// Filed files went to other places.
        Refile = "refile",
        /// Clutter went to the trash.
        Trash = "trash",
        /// Files were found in the owner's folders. Nothing moved.
        Folders = "folders",
    }
}

/// A run of which something can still be undone.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Its number.
    pub id: RunId,
    /// What it was.
    pub kind: RunKind,
    /// When it began.
    pub at: Timestamp,
    /// How many of its files are where it put them.
    pub files: u32,
}

impl Store {
    /// Starts a run.
    pub fn start_run(&self, kind: RunKind, now: Timestamp) -> Result<RunId> {
        self.keep_reserve();
        self.insert("INSERT INTO runs (kind, started_at) VALUES (?, ?)", params![kind, now.as_millisecond()]).map(RunId)
    }

    /// What a run was.
    pub fn run_kind(&self, run: RunId) -> Result<Option<RunKind>> {
        self.one("SELECT kind FROM runs WHERE id = ?", [run.0], |row| row.get(0))
    }

    /// The last `limit` runs that can be undone, newest first.
    pub fn runs(&self, limit: u32) -> Result<Vec<Run>> {
        let sql = "SELECT * FROM (SELECT id, kind, started_at, CASE kind
                       WHEN 'trash' THEN (SELECT count(*) FROM trashed WHERE run = runs.id)
                       WHEN 'refile' THEN (SELECT count(*) FROM refilings CROSS JOIN filings ON filings.id = filing
                           WHERE refilings.run = runs.id AND state = 'filed' AND place = to_path)
                       ELSE (SELECT count(*) FROM filings INDEXED BY filings_by_run WHERE run = runs.id AND state = 'filed')
                   END AS files FROM runs WHERE kind != 'folders') WHERE files > 0 ORDER BY id DESC LIMIT ?";
        self.all(sql, [limit], |row| {
            Ok(Run { id: RunId(row.get(0)?), kind: row.get(1)?, at: to_time(row.get(2)?), files: row.get(3)? })
        })
    }

    /// The run that last moved something which is still where it put it.
    pub fn last_run(&self) -> Result<Option<RunId>> {
        // An absence may go on filing after a later run has ended.
        let sql = "SELECT run, at FROM filings WHERE id = (SELECT max(id) FROM filings WHERE state = 'filed')";
        let filed = self.one(sql, [], |row| Ok((RunId(row.get(0)?), to_time(row.get(1)?))))?;
        let newest = self.runs(1)?.pop().filter(|run| matches!(run.kind, RunKind::Refile | RunKind::Trash));
        Ok(match (filed, newest) {
            (Some((run, at)), Some(other)) if at > other.at => Some(run),
            (filed, other) => other.map(|run| run.id).or(filed.map(|(run, _)| run)),
        })
    }
}
