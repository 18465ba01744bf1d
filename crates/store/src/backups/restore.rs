//! Builds a new database from the backups: the whole one, with the ledger's laid over it.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use rusqlite::Connection;

use super::ledger::{TABLES, version};
use super::{Backup, BackupKind, Backups, at, attach, create, keep, open, sync};
use crate::damage::examine;
use crate::database::{Error, NEWER, Result, Store, VERSION, prepare};
use crate::forgotten::read_list;
use crate::notes::Note;

/// 2026-01-01. Seconds since then fit the guest's 32-bit ids for the rest of the century.
const ID_EPOCH: i64 = 1_767_225_600;

/// The tables whose ids a page, the figure or the guest may remember, and the serial that the ledger's backup does.
const REMEMBERED: [&str; 6] = ["commands", "messages", "moments", "segments", "filings", "unsaved"];

/// Brings the index into line with a ledger that is newer than it.
const REINDEX: &str = "
    PRAGMA foreign_keys = ON;
    INSERT INTO filing_words (filing_words) VALUES ('delete-all');
    INSERT INTO filing_words (rowid, text) SELECT id, text FROM filing_texts;
    DELETE FROM sights WHERE filing NOT IN (SELECT id FROM main.filings) OR filing IN (SELECT filing FROM source.documents);
    DELETE FROM documents WHERE filing NOT IN (SELECT id FROM main.filings);
    UPDATE documents SET standing = 'absent'
        WHERE standing != 'forgotten' AND filing IN (SELECT id FROM main.filings WHERE state NOT IN ('filed', 'put_away', 'found'));
    INSERT INTO documents (filing, standing)
        SELECT id, 'unread' FROM main.filings WHERE state IN ('filed', 'put_away', 'found') AND outcome = 'filed'
            AND digest != zeroblob(32)
        ON CONFLICT DO UPDATE SET standing = 'unread' WHERE standing = 'absent';
    INSERT INTO documents (filing, standing) SELECT filing, standing FROM source.documents WHERE true
        ON CONFLICT DO UPDATE SET standing = 'forgotten';
    DELETE FROM main.notes WHERE name = 'paused_until';
    INSERT INTO notes SELECT name, value FROM source.notes";

impl Backups {
    /// Writes the new database, and gives the times of the whole backup and of the ledger that went into it.
    pub(super) fn rebuild(&self, draft: &Path, now: Timestamp) -> Result<[Option<Timestamp>; 2]> {
        self.check_room()?;
        let (whole, ledger) = (self.sound(BackupKind::Whole, draft)?, self.sound(BackupKind::Ledger, draft)?);
        create(draft)?;
        if let Some(whole) = &whole {
            std::fs::copy(&whole.path, draft).map_err(at(draft))?;
        }
        let mut new = open(draft)?;
        prepare(&mut new, draft)?;
        new.execute_batch("PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = OFF")?;
        if let Some(ledger) = &ledger {
            lay_over(&new, &ledger.path)?;
        }
        // What was queued then has been shown since.
        new.execute("DELETE FROM commands", [])?;
        for table in REMEMBERED {
            let sql = "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)";
            new.execute(sql, [table])?;
            let sql = "UPDATE sqlite_sequence SET seq = max(seq + 100000, ?) WHERE name = ?";
            new.execute(sql, (now.as_second() - ID_EPOCH, table))?;
        }
        new.execute_batch("PRAGMA main.journal_mode = WAL")?;
        new.close().map_err(|(_, error)| error)?;
        self.forget_again(draft, now)?;
        sync(draft)?;
        let whole = whole.map(|backup| backup.at);
        Ok([whole, ledger.map(|backup| backup.at).or(whole)])
    }

    /// The backups may be older than a forgetting, as when the owner has put a copy of them back.
    fn forget_again(&self, draft: &Path, now: Timestamp) -> Result<()> {
        let (list, store) = (read_list(&self.database)?, Store::open(draft)?);
        if store.forget_again(&list)? {
            // The backups themselves, and the journal's files, have it too.
            store.set_note(Note::ScrubOwed, Some(now))?;
        }
        Ok(())
    }

    /// Copying until the disk is full would make other programs' writes fail, at every try.
    fn check_room(&self) -> Result<()> {
        let needed: u64 = BackupKind::ALL.iter().filter_map(|kind| self.find(*kind)).map(|backup| backup.bytes).sum();
        let data = self.database.parent().unwrap_or(Path::new("."));
        let disk = rustix::fs::statvfs(data).map_err(io::Error::from).map_err(at(data))?;
        if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < needed {
            let why = format!("restoring needs {} MB free", needed.div_ceil(1_000_000));
            return Err(at(data)(io::Error::new(io::ErrorKind::StorageFull, why)));
        }
        Ok(())
    }

    /// A backup, unless it is missing or damaged itself. A damaged one may be the best copy left, so it is kept beside
    /// the draft.
    fn sound(&self, kind: BackupKind, draft: &Path) -> Result<Option<Backup>> {
        let Some(backup) = self.find(kind) else { return Ok(None) };
        let version = {
            let copy = open(&backup.path)?;
            if examine(&copy)?.is_some() { 0 } else { version(&copy, "main")? }
        };
        match version {
            0 => keep(&backup.path, &draft.with_file_name(kind.file_name())).map(|()| None),
            1..=VERSION => Ok(Some(backup)),
            _ => Err(Error::Open { path: backup.path, cause: NEWER.into() }),
        }
    }
}

fn lay_over(new: &Connection, ledger: &Path) -> rusqlite::Result<()> {
    attach(new, ledger)?;
    for (table, ..) in TABLES.iter().filter(|(.., saved)| *saved == "true") {
        // By name, as an older nisse may have written it.
        let sql = "SELECT group_concat('\"' || name || '\"') FROM pragma_table_info(?, 'source')";
        new.execute_batch(&format!("DELETE FROM main.{table}"))?;
        if let Some(columns) = new.query_row(sql, [table], |row| row.get::<_, Option<String>>(0))? {
            new.execute_batch(&format!("INSERT INTO main.{table} ({columns}) SELECT {columns} FROM source.{table}"))?;
        }
    }
    new.execute_batch(REINDEX)?;
    new.execute_batch("DETACH source")
}
