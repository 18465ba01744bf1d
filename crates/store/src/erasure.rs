//! Removing things, and then every trace of them in the database's files.

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::bytes;
use crate::database::{Error, Result, Store};
use crate::filings::{Filing, FilingId, State};
use crate::notes::Note;
use crate::sources::{Record, Source};

impl Store {
    /// Deletes a row; of a document, what was read from it. Its words stay in the files until [`Store::scrub`].
    pub fn erase(&self, Record { source, id }: Record) -> Result<()> {
        match source {
            Source::Documents => self.erase_document(FilingId(id)),
            _ => self.run(&format!("DELETE FROM {} WHERE id = ?", source.declared().table), [id]).map(drop),
        }
    }

    /// Takes a filed file out of the index for good, and what was drawn from its text out of the ledger. Its
    /// paths stay, so that it can still be put back.
    pub fn erase_document(&self, filing: FilingId) -> Result<()> {
        let steps = [
            "INSERT INTO documents (filing, standing) VALUES (?, 'forgotten') ON CONFLICT DO UPDATE SET standing = 'forgotten'",
            "UPDATE filings SET title = '', summary = '', grounds = '[]', facts = '{}', reason = NULL WHERE id = ?",
            "DELETE FROM sights WHERE filing = ?",
            "DELETE FROM lessons WHERE filing = ?",
            "DELETE FROM refilings WHERE filing = ?",
        ];
        self.atomically(|| steps.iter().try_for_each(|sql| self.run(sql, [filing.0]).map(drop)))
    }

    /// Drops the name and the folder that a file had while it was filed, if it no longer is.
    pub fn drop_name(&self, filing: FilingId) -> Result<()> {
        let gone = self
            .filing(filing)?
            .filter(|filing| !filing.state.is_in_place() && !matches!(filing.state, State::Moving | State::Trashed));
        let Some(Filing { file, .. }) = gone else { return Ok(()) };
        // Its folders may be named after its facts too.
        let place = file.target.join(&file.verdict.category).join(file.origin.file_name().unwrap_or_default());
        // A missing file could not be told from another that is filed under its old name.
        let sql = "UPDATE filings SET place = ?, state = iif(state = 'missing', 'gone', state) WHERE id = ?";
        self.run(sql, params![bytes(&place), filing.0]).map(drop)
    }

    /// Up to `limit` filings after one, in order, whatever their state.
    pub fn filings_after(&self, after: FilingId, limit: u32) -> Result<Vec<Filing>> {
        self.all("SELECT * FROM filings WHERE id > ? ORDER BY id LIMIT ?", params![after.0, limit], Filing::read)
    }

    /// Blanks what the jobs' runs reported, where `holds` says that it should go.
    pub fn erase_outcomes(&self, holds: impl Fn(&str) -> bool) -> Result<()> {
        let outcomes = self.all("SELECT DISTINCT outcome FROM job_runs", [], |row| row.get::<_, String>(0))?;
        let blank = |outcome| self.run("UPDATE job_runs SET outcome = '' WHERE outcome = ?", [outcome]).map(drop);
        outcomes.iter().filter(|outcome| holds(outcome)).try_for_each(blank)
    }

    /// Notes that something has been deleted whose words are still in the index's segments.
    pub fn owe_compaction(&self) -> Result<()> {
        self.set_note(Note::CompactionOwed, Some(Timestamp::now()))
    }

    /// Does a few milliseconds' worth of rewriting the index without deleted words, and of giving free pages back
    /// to the disk. Says whether there is more to do.
    pub fn compact_a_little(&self) -> Result<bool> {
        let before = self.changes();
        self.run("INSERT INTO entry_words (entry_words, rank) VALUES ('merge', -50)", [])?;
        // FTS5's sign that the merge found work.
        if self.changes() - before >= 2 {
            return Ok(true);
        }
        self.all("PRAGMA incremental_vacuum(200)", [], |_| Ok(()))?;
        Ok(self.one("PRAGMA freelist_count", [], |row| row.get::<_, i64>(0))? > Some(0) && self.frees_pages()?)
    }

    fn frees_pages(&self) -> Result<bool> {
        Ok(self.one("PRAGMA auto_vacuum", [], |row| row.get(0))? == Some(2))
    }

    /// Leaves no trace of deleted rows. A deleted word stays in its FTS5 segment until the segments are merged,
    /// a moved row may stay in the slack of a page, and old pages stay in the write-ahead log.
    pub fn scrub(&self) -> Result<()> {
        self.run("INSERT INTO entry_words (entry_words) VALUES ('optimize')", [])?;
        self.run("INSERT INTO filing_words (filing_words) VALUES ('optimize')", [])?;
        self.run("VACUUM", [])?;
        match self.one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            Some(0) => Ok(()),
            _ => Err(Error::Held),
        }
    }
}
