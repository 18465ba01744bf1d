//! The files that nisse has put in the desktop's trash at the owner's word.

use std::path::{Path, PathBuf};

use rusqlite::params;

use crate::columns::{Stamp, bytes, to_path};
use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId, RunId};

/// A file that is in the trash, or on its way there or back.
#[derive(Clone, Debug)]
pub struct Trashed {
    /// Its number.
    pub id: i64,
    /// Its run.
    pub run: RunId,
    /// Its line of the ledger, if it was filed.
    pub filing: Option<FilingId>,
    /// Where it was, or where it is going back to.
    pub path: PathBuf,
    /// Its place in the trash.
    pub in_trash: PathBuf,
    /// How it looked.
    pub stamp: Stamp,
}

impl Store {
    /// The files that may be clutter, or make another so: the filed ones that are in a category, came with one of some
    /// endings or have a twin; those twins; and any of some sizes.
    pub fn clutter_candidates(&self, category: &str, endings: &[&str], sizes: &[i64]) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE id IN (
                       SELECT id FROM filings WHERE state = 'filed' AND (category = ?1 OR lower(
                           substr(CAST(origin AS TEXT), length(rtrim(CAST(origin AS TEXT), ?4)) + 1)
                       ) IN (SELECT value FROM json_each(?2)))
                       UNION SELECT twin.filing FROM filings CROSS JOIN papers twin USING (digest) WHERE state = 'filed'
                           AND EXISTS (SELECT 1 FROM papers other WHERE other.digest = twin.digest AND other.filing != twin.filing)
                       UNION SELECT id FROM filings NOT INDEXED WHERE ?3 != '[]' AND size IN (SELECT value FROM json_each(?3))
                   ) AND state IN ('filed', 'put_away', 'found')";
        let letters: String = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
        let [endings, sizes] = [serde_json::json!(endings), serde_json::json!(sizes)].map(|list| list.to_string());
        self.all(sql, [category, &endings, &sizes, &letters], Filing::read)
    }

    /// Writes down that a file is about to go to the trash, and gives its number.
    pub fn add_trashed(&self, Trashed { run, filing, path, in_trash, stamp, .. }: &Trashed) -> Result<i64> {
        let sql =
            "INSERT INTO trashed (run, filing, path, in_trash, inode, size, modified) VALUES (?, ?, ?, ?, ?, ?, ?)";
        let filing = filing.map(|id| id.0);
        let values = params![run.0, filing, bytes(path), bytes(in_trash), stamp.inode, stamp.size, stamp.modified];
        self.durably(|| self.insert(sql, values))
    }

    /// All of them, newest first.
    pub fn trashed(&self) -> Result<Vec<Trashed>> {
        self.all("SELECT * FROM trashed ORDER BY id DESC", [], |row| {
            Ok(Trashed {
                id: row.get("id")?,
                run: RunId(row.get("run")?),
                filing: row.get::<_, Option<i64>>("filing")?.map(FilingId),
                path: to_path(row.get("path")?),
                in_trash: to_path(row.get("in_trash")?),
                stamp: Stamp::read(row)?,
            })
        })
    }

    /// Notes that a filed file has arrived in the trash.
    pub fn mark_trashed(&self, filing: FilingId) -> Result<()> {
        self.run("UPDATE filings SET state = 'trashed' WHERE id = ? AND state IN ('filed', 'missing')", [filing.0])
            .map(drop)
    }

    /// Writes down where a file is about to go back to.
    pub fn set_way_back(&self, trashed: i64, path: &Path) -> Result<()> {
        self.durably(|| self.run("UPDATE trashed SET path = ? WHERE id = ?", params![bytes(path), trashed]).map(drop))
    }

    /// Notes that a file is not in the trash: it is at its path, looking like `back`, or the trash was emptied.
    pub fn drop_trashed(&self, trashed: &Trashed, back: Option<Stamp>) -> Result<()> {
        self.atomically(|| {
            self.run("DELETE FROM trashed WHERE id = ?", [trashed.id])?;
            let was_trashed = self.one(
                "SELECT id FROM filings WHERE id = ? AND state = 'trashed'",
                [trashed.filing.map(|id| id.0)],
                |row| row.get(0).map(FilingId),
            )?;
            match (was_trashed, back) {
                (Some(filing), Some(stamp)) => self.settle_at(filing, &trashed.path, stamp),
                (Some(filing), None) => {
                    self.run("UPDATE filings SET state = 'gone' WHERE id = ?", [filing.0]).map(drop)
                }
                (None, _) => Ok(()),
            }
        })
    }
}
