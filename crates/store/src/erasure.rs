//! Removing things, and then every trace of them in the database's files.

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;

use crate::columns::bytes;
use crate::database::{Error, Result, Store};
use crate::filings::{Filing, FilingId, State};
use crate::notes::Note;

/// A row to delete, by its number. Its entry in the index goes with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Record {
    /// A moment.
    Moment(i64),
    /// A span.
    Span(i64),
    /// A digest.
    Digest(i64),
    /// A mission.
    Mission(i64),
    /// A question or an answer.
    Message(i64),
    /// A command for the character.
    Command(i64),
    /// A segment, with its passages.
    Segment(i64),
}

impl Store {
    /// Deletes a row. Its words stay in the files until [`Store::scrub`].
    pub fn erase(&self, record: Record) -> Result<()> {
        let (table, id) = match record {
            Record::Moment(id) => ("moments", id),
            Record::Span(id) => ("spans", id),
            Record::Digest(id) => ("digests", id),
            Record::Mission(id) => ("missions", id),
            Record::Message(id) => ("messages", id),
            Record::Command(id) => ("commands", id),
            Record::Segment(id) => ("segments", id),
        };
        self.run(&format!("DELETE FROM {table} WHERE id = ?"), [id]).map(drop)
    }

    /// Deletes all that the journal holds of a day. A segment stays while it has media, or a passage on another day.
    pub fn erase_day(&self, day: Date) -> Result<()> {
        let erase = |table| self.run(&format!("DELETE FROM {table} WHERE day = ?"), [day.to_string()]).map(drop);
        let emptied = "DELETE FROM segments WHERE day <= ? AND bytes = 0
                       AND NOT EXISTS (SELECT 1 FROM passages WHERE segment = segments.id)";
        self.atomically(|| {
            ["moments", "spans", "digests", "passages"].into_iter().try_for_each(erase)?;
            self.run(emptied, [day.to_string()]).map(drop)
        })
    }

    /// Takes a filed file out of the index for good, and what was drawn from its text out of the ledger. Its
    /// paths stay, so that it can still be put back.
    pub fn erase_document(&self, filing: FilingId) -> Result<()> {
        let steps = [
            "INSERT INTO documents (filing, standing) VALUES (?, 'forgotten') ON CONFLICT DO UPDATE SET standing = 'forgotten'",
            "UPDATE filings SET title = '', summary = '', grounds = '[]', facts = '{}', reason = NULL WHERE id = ?",
            "DELETE FROM sights WHERE filing = ?",
            "DELETE FROM lessons WHERE filing = ?",
        ];
        self.atomically(|| steps.iter().try_for_each(|sql| self.run(sql, [filing.0]).map(drop)))
    }

    /// Drops the name that a file had while it was filed, if it no longer is.
    pub fn drop_name(&self, filing: FilingId) -> Result<()> {
        let gone = self.filing(filing)?.filter(|filing| !matches!(filing.state, State::Filed | State::Moving));
        let Some(Filing { file, .. }) = gone else { return Ok(()) };
        let place = file.place.with_file_name(file.origin.file_name().unwrap_or_default());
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

    /// About how many bytes each day of the journal takes, oldest first.
    pub fn journal_weights(&self) -> Result<Vec<(Date, i64)>> {
        // The index of a text's words is about half its size, and a row, its vectors and its log entry add the rest.
        let sql = "SELECT day, sum(bytes) FROM (
                       SELECT day, 3000 + coalesce(octet_length(text), 0) * 3 / 2 AS bytes FROM moments
                       LEFT JOIN entries ON moment = moments.id LEFT JOIN entry_texts ON entry_texts.id = entries.id
                       UNION ALL SELECT day, 200 * count(*) FROM spans GROUP BY day
                       UNION ALL SELECT day, 1000 + coalesce(octet_length(text), 0) * 5 / 2 FROM passages
                       LEFT JOIN entries ON passage = passages.id LEFT JOIN entry_texts ON entry_texts.id = entries.id
                       UNION ALL SELECT day, 1000 FROM digests
                   ) GROUP BY day ORDER BY day";
        let weights = self.all(sql, [], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?;
        Ok(weights.into_iter().filter_map(|(day, bytes)| Some((day.parse().ok()?, bytes))).collect())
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
