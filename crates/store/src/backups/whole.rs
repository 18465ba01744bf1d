//! The whole backup, and keeping what is forgotten out of it.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::types::ValueRef;

use super::{BackupKind, at, open, remove_database, sync};
use crate::damage::{examine, insist};
use crate::database::{Error, Result, Store};
use crate::notes::Note;

const PAGES_A_STEP: i32 = 256;
const GLANCE: Duration = Duration::from_millis(5);

/// The tables whose changes are worth a new backup. The jobs' own runs are not, and the word indexes follow the rest.
const TABLES: &str = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
    AND name NOT LIKE 'sqlite%' AND name NOT IN ('job_runs', 'unsaved') ORDER BY name";

/// What came of asking for a whole backup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Made {
    /// There is a new one.
    New,
    /// The last one is sound, and nothing has changed since.
    Unchanged,
    /// None is made until a forgetting is finished.
    Forgetting,
    /// It was told to stop.
    Stopped,
}

impl Store {
    /// Checks the database and backs it up. It gives up within milliseconds of `stop` saying so: to wait would
    /// hold a snapshot open, and with it the log.
    pub fn back_up(&self, stop: &(dyn Fn() -> bool + Sync)) -> Result<Made> {
        let _lock = self.backups().lock(BackupKind::Whole)?;
        if self.note(Note::ScrubOwed)?.is_some() {
            return Ok(Made::Forgetting);
        }
        match self.copy_whole(stop) {
            Err(Error::Sql(_) | Error::Held) if stop() => Ok(Made::Stopped),
            made => made,
        }
    }

    fn copy_whole(&self, stop: &(dyn Fn() -> bool + Sync)) -> Result<Made> {
        let (backups, live) = (self.backups(), self.connection()?);
        let file = backups.file(BackupKind::Whole);
        let examined = |connection: &Connection| stoppably(connection, stop, examine);
        let fingerprint = |connection: &Connection| stoppably(connection, stop, fingerprint);

        insist(examined(live)?)?;
        self.rewrite_ledger()?;
        let present = fingerprint(live)?;
        let is_good = |last: Connection| fingerprint(&last) == Ok(present) && matches!(examined(&last), Ok(None));
        if open(&file).is_ok_and(is_good) {
            File::open(&file).and_then(|file| file.set_modified(SystemTime::now())).map_err(at(&file))?;
            return Ok(Made::Unchanged);
        }
        backups.replace(BackupKind::Whole, |draft| {
            let copy = self.at_one_instant(|| copy_pages(live, draft, stop))?;
            examined(&copy)?.map_or(Ok(()), |finding| Err(Error::BadCopy(finding)))?;
            // Restoring lays the ledger's backup over this one, so it must not be the older.
            self.save_ledger()
        })?;
        Ok(Made::New)
    }

    /// Removes the whole backup before something is forgotten, and says whether there was one. [`Note::ScrubOwed`]
    /// must be set, which keeps a new one from being made too soon.
    pub fn discard_backup(&self) -> Result<bool> {
        let backups = self.backups();
        let (_lock, file) = (backups.lock(BackupKind::Whole)?, backups.file(BackupKind::Whole));
        let existed = file.exists();
        if existed {
            // It may be the only good copy.
            insist(self.damage()?)?;
            remove_database(&file)?;
            sync(&backups.folder())?;
        }
        Ok(existed)
    }

    /// Leaves no trace of deleted rows in the backups.
    pub fn scrub_backups(&self) -> Result<()> {
        self.discard_backup()?;
        if self.backups().exist() { self.rewrite_ledger() } else { Ok(()) }
    }
}

/// A hash of every value in those tables.
fn fingerprint(connection: &Connection) -> rusqlite::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&super::ledger::version(connection, "main")?.to_le_bytes());
    let tables: Vec<String> =
        connection.prepare(TABLES)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    for table in tables {
        hasher.update(table.as_bytes());
        let mut statement = connection.prepare(&format!("SELECT * FROM {table}"))?;
        let (columns, mut rows) = (statement.column_count(), statement.query([])?);
        while let Some(row) = rows.next()? {
            for column in 0..columns {
                match row.get_ref(column)? {
                    ValueRef::Null => hasher.update(b"n"),
                    ValueRef::Integer(number) => hasher.update(b"i").update(&number.to_le_bytes()),
                    ValueRef::Real(number) => hasher.update(b"r").update(&number.to_le_bytes()),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                        hasher.update(&bytes.len().to_le_bytes()).update(bytes)
                    }
                };
            }
        }
    }
    Ok(hasher.finalize())
}

/// The caller holds a transaction, without which every write by another would start the copy over.
fn copy_pages(live: &Connection, draft: &Path, stop: &dyn Fn() -> bool) -> Result<Connection> {
    live.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
    let mut copy = open(draft)?;
    copy.execute_batch("PRAGMA synchronous = OFF")?;
    let backup = Backup::new(live, &mut copy)?;
    loop {
        match backup.step(PAGES_A_STEP)? {
            StepResult::Done => break,
            StepResult::More if !stop() => {}
            _ => return Err(Error::Held),
        }
    }
    drop(backup);
    drop(copy);
    // The pages say that the file has a write-ahead log. A backup is one file.
    let copy = open(draft)?;
    copy.execute_batch("PRAGMA journal_mode = DELETE")?;
    Ok(copy)
}

/// Runs one long statement, and interrupts it when `stop` says so.
fn stoppably<T>(connection: &Connection, stop: &(dyn Fn() -> bool + Sync), work: fn(&Connection) -> T) -> T {
    let (handle, (working, ended)) = (connection.get_interrupt_handle(), channel::<()>());
    std::thread::scope(|threads| {
        threads.spawn(move || {
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                if stop() {
                    handle.interrupt();
                }
            }
        });
        let _working = working;
        work(connection)
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn a_change_in_place_gets_a_new_backup() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("nisse.db")).unwrap();
        store.add_mission("mend the fence", 1).unwrap();
        assert_eq!([(); 2].map(|()| store.back_up(&|| false).unwrap()), [Made::New, Made::Unchanged]);
        store.run("UPDATE missions SET text = 'mend the hedge'", []).unwrap();
        assert_eq!(store.back_up(&|| false).unwrap(), Made::New);
    }

    #[test]
    fn a_backup_that_stops_midway_leaves_the_last_one_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("nisse.db")).unwrap();
        assert_eq!(store.back_up(&|| false).unwrap(), Made::New);
        let file = store.backups().file(BackupKind::Whole);
        let (last, draft) = (fs::read(&file).unwrap(), file.with_extension("draft"));
        store.run("INSERT INTO uploads VALUES (NULL, 0, ?, 'file', 0, 0, NULL, 0)", ["a".repeat(3 << 20)]).unwrap();

        let begun = AtomicBool::new(false);
        let stop = || begun.fetch_or(draft.exists(), Ordering::Relaxed);
        assert_eq!(store.back_up(&stop).unwrap(), Made::Stopped);
        assert!(fs::read(&file).unwrap() == last && !draft.exists());
        assert_eq!(store.back_up(&|| false).unwrap(), Made::New);
    }
}
