//! The files in the owner's own folders. Each has a line in the ledger, and nisse never moves it.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::{Stamp, bytes, to_path};
use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId, RunId, State};
use crate::verdict::Verdict;

/// A file that the ledger expects at a place.
#[derive(Clone, Debug)]
pub struct Expected {
    /// Its line.
    pub id: FilingId,
    /// Where it stands.
    pub state: State,
    /// Where it should be.
    pub place: PathBuf,
    /// How it looked there.
    pub stamp: Stamp,
}

impl Store {
    /// Every file that is filed, missing or in one of the owner's folders.
    pub fn expected(&self) -> Result<Vec<Expected>> {
        let sql = "SELECT id, state, place, inode, size, modified FROM filings NOT INDEXED
                   WHERE state IN ('filed', 'missing', 'put_away', 'found')";
        self.all(sql, [], |row| {
            let stamp = Stamp { inode: row.get(3)?, size: row.get(4)?, modified: row.get(5)? };
            Ok(Expected { id: FilingId(row.get(0)?), state: row.get(1)?, place: to_path(row.get(2)?), stamp })
        })
    }

    /// Whether any file is known in one of the owner's folders.
    pub fn has_found_files(&self) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM filings WHERE state IN ('put_away', 'found')", [], |_| Ok(()))?.is_some())
    }

    /// The file that is in place here, filed or not.
    pub fn paper_at(&self, place: &Path) -> Result<Option<Filing>> {
        let sql = "SELECT * FROM filings WHERE place = ? AND state IN ('filed', 'put_away', 'found') ORDER BY id DESC";
        self.one(sql, [bytes(place)], Filing::read)
    }

    /// Enters files that have yet to be read, unless they have a line already.
    pub fn add_found(&self, run: RunId, files: &[(PathBuf, Stamp)], now: Timestamp) -> Result<()> {
        let sql =
            "INSERT INTO filings (run, bundle, at, state, outcome, origin, mode, target, place, inode, size, modified,
                       digest, category, title, summary, confidence, needs_look, source, grounds, read_ms, stale)
                   VALUES (?1, 0, ?2, 'found', 'filed', ?3, 0, x'', ?3, ?4, ?5, ?6, zeroblob(32), '', '', '', 1, 0,
                       'fallback', '[]', 0, 1)";
        self.atomically(|| {
            let mut added = Vec::new();
            for (place, stamp) in files {
                if self.paper_at(place)?.is_none() {
                    let at = (stamp.modified / 1_000_000).clamp(0, now.as_millisecond().max(0));
                    let values = params![run.0, at, bytes(place), stamp.inode, stamp.size, stamp.modified];
                    added.push(FilingId(self.insert(sql, values)?));
                }
            }
            self.add_words(&added)
        })
    }

    /// Notes that a known file is now at a place in one of the owner's folders.
    pub fn keep_at(&self, id: FilingId, place: &Path, stamp: Stamp) -> Result<()> {
        let sql =
            "UPDATE filings SET state = iif(state = 'found', state, 'put_away'), outcome = 'filed', needs_look = 0,
                       origin = iif(state = 'found', ?1, origin), stale = stale OR (size, modified) != (?3, ?4),
                       place = ?1, inode = ?2, size = ?3, modified = ?4
                   WHERE id = ?5 AND state IN ('filed', 'missing', 'put_away', 'found')";
        self.atomically(|| {
            self.run(sql, params![bytes(place), stamp.inode, stamp.size, stamp.modified, id.0])?;
            self.run("UPDATE lessons SET path = ? WHERE filing = ?", params![bytes(place), id.0])?;
            let sql = "UPDATE documents SET standing = 'unread' WHERE filing = ? AND standing = 'absent'";
            self.run(sql, [id.0]).map(drop)
        })
    }

    /// Lets go of a file that is no longer in one of the owner's folders.
    pub fn drop_found(&self, id: FilingId) -> Result<()> {
        self.atomically(|| {
            self.run("UPDATE filings SET state = 'gone', stale = 0 WHERE id = ? AND state = 'put_away'", [id.0])?;
            self.run("DELETE FROM filings WHERE id = ? AND state = 'found'", [id.0]).map(drop)
        })
    }

    /// The newest of those that wait to be understood.
    pub fn stale_file(&self) -> Result<Option<Filing>> {
        self.one("SELECT * FROM filings INDEXED BY filings_stale WHERE stale ORDER BY at DESC", [], Filing::read)
    }

    /// How many wait.
    pub fn count_stale(&self) -> Result<u32> {
        Ok(self
            .one("SELECT count(*) FROM filings INDEXED BY filings_stale WHERE stale", [], |row| row.get(0))?
            .unwrap_or(0))
    }

    /// Stops waiting for a file that cannot be reached. The next look at its folder takes it for changed.
    pub fn put_off_file(&self, id: FilingId) -> Result<()> {
        self.run("UPDATE filings SET stale = 0, modified = modified - 1 WHERE id = ?", [id.0]).map(drop)
    }

    /// Notes what such a file has been understood to be, and has the index read it. Says whether it is still known.
    pub fn set_understood(
        &self,
        id: FilingId,
        digest: &[u8; 32],
        verdict: &Verdict,
        reason: Option<&str>,
    ) -> Result<bool> {
        let sql =
            "UPDATE filings SET stale = 0, digest = ?, title = ?, summary = ?, facts = ?, reason = ? WHERE id = ?";
        self.atomically(|| {
            if self.is_forgotten(id)? {
                return self
                    .run("UPDATE filings SET stale = 0, digest = ? WHERE id = ?", params![digest, id.0])
                    .map(|_| false);
            }
            let Verdict { title, summary, facts, .. } = verdict;
            let is_known = self.run(sql, params![digest, title, summary, facts.to_json(), reason, id.0])? > 0;
            if is_known {
                let sql = "INSERT INTO documents (filing, standing) VALUES (?, 'unread')
                           ON CONFLICT DO UPDATE SET standing = 'unread'";
                self.run(sql, [id.0])?;
            }
            Ok(is_known)
        })
    }

    /// The filed files that are missing and had this digest.
    pub fn missing_with(&self, digest: &[u8; 32]) -> Result<Option<Filing>> {
        let sql = "SELECT * FROM filings INDEXED BY filings_by_state WHERE state = 'missing' AND digest = ?";
        self.one(sql, [digest], Filing::read)
    }
}
