//! The ledger's backup. Triggers note which rows change, so keeping it up to date costs only as much as the change.

use std::path::Path;

use rusqlite::Connection;

use super::{BackupKind, Backups, attach, open};
use crate::damage::{damage_is_suspected, examine, finding, insist, is_corruption};
use crate::database::{Error, Result, Store};

/// Each table with its primary key, and the rows of it that are saved. The migrations give each its triggers.
pub(super) const TABLES: [(&str, &str, &str); 12] = [
    ("runs", "id", "true"),
    ("filings", "id", "true"),
    ("intents", "filing", "true"),
    ("staged_copies", "path", "true"),
    ("made_folders", "path", "true"),
    ("mount_points", "path", "true"),
    ("holds", "path", "true"),
    ("lessons", "id", "true"),
    ("refilings", "id", "true"),
    ("trashed", "id", "true"),
    ("documents", "filing", "standing = 'forgotten'"),
    ("notes", "name", "name = 'paused_until'"),
];

const SERIAL: &str = "SELECT coalesce(max(seq), 0) FROM source.sqlite_sequence WHERE name = 'unsaved'";

impl Store {
    /// Brings the ledger's backup up to date, if the ledger has changed.
    pub fn save_ledger(&self) -> Result<()> {
        // Whoever looks into the suspicion saves what is sound.
        if damage_is_suspected() || self.one("SELECT 1 FROM unsaved", [], |_| Ok(()))?.is_none() {
            return Ok(());
        }
        self.save_ledger_by(Backups::update_ledger)
    }

    /// Writes the ledger's backup anew, so that nothing is left of what it held before.
    pub(super) fn rewrite_ledger(&self) -> Result<()> {
        self.save_ledger_by(Backups::write_ledger)
    }

    fn save_ledger_by(&self, save: fn(&Backups) -> Result<i64>) -> Result<()> {
        let backups = self.backups();
        let _lock = backups.lock(BackupKind::Ledger)?;
        self.connection()?;
        self.run("DELETE FROM unsaved WHERE serial <= ?", [save(&backups)?]).map(drop)
    }
}

impl Backups {
    /// Gives the serial of the last change that is saved. The caller holds the lock.
    pub(super) fn update_ledger(&self) -> Result<i64> {
        let file = self.file(BackupKind::Ledger);
        match file.exists().then(|| copy_changes(&file, &self.database)) {
            Some(Ok(Some(serial))) => Ok(serial),
            Some(Err(error)) if !is_corruption(&error) => Err(error.into()),
            // Either file may be the damaged one. Writing anew checks the ledger first.
            _ => self.write_ledger(),
        }
    }

    fn write_ledger(&self) -> Result<i64> {
        let mut serial = 0;
        self.replace(BackupKind::Ledger, |draft| {
            let copy = open(draft)?;
            copy.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
            attach(&copy, &self.database)?;
            let snapshot = copy.unchecked_transaction()?;
            serial = copy.query_row(SERIAL, [], |row| row.get(0))?;
            insist(examine_ledger(&copy, "source")?)?;
            for (table, _, saved) in TABLES {
                let sql = "SELECT sql FROM source.sqlite_schema WHERE name = ?";
                copy.execute_batch(&copy.query_row(sql, [table], |row| row.get::<_, String>(0))?)?;
                copy.execute(&format!("INSERT INTO main.{table} SELECT * FROM source.{table} WHERE {saved}"), [])?;
            }
            copy.execute_batch(&format!(
                "CREATE TABLE saved (serial INTEGER NOT NULL) STRICT; INSERT INTO saved VALUES ({serial});
                 PRAGMA main.user_version = {}",
                version(&copy, "source")?
            ))?;
            snapshot.commit()?;
            examine(&copy)?.map_or(Ok(()), |finding| Err(Error::BadCopy(finding)))
        })?;
        Ok(serial)
    }
}

/// What is wrong with the ledger's own tables, whatever the state of the rest.
pub(super) fn examine_ledger(connection: &Connection, schema: &str) -> Result<Option<String>> {
    let tables = TABLES.iter().map(|(table, ..)| *table).chain(["unsaved"]);
    let findings = tables.map(|table| finding(connection, &format!("PRAGMA {schema}.integrity_check({table})")));
    findings.filter_map(Result::transpose).next().transpose()
}

pub(super) fn version(connection: &Connection, schema: &str) -> rusqlite::Result<u32> {
    connection.query_row(&format!("PRAGMA {schema}.user_version"), [], |row| row.get(0))
}

/// Copies the changed rows in one synced transaction. None if the backup is not an earlier state of this ledger.
fn copy_changes(file: &Path, database: &Path) -> rusqlite::Result<Option<i64>> {
    let copy = open(file)?;
    attach(&copy, database)?;
    let snapshot = copy.unchecked_transaction()?;
    if version(&copy, "main")? != version(&copy, "source")? {
        return Ok(None);
    }
    let serial: i64 = copy.query_row(SERIAL, [], |row| row.get(0))?;
    if copy.execute("UPDATE saved SET serial = ?1 WHERE serial <= ?1", [serial])? == 0 {
        return Ok(None);
    }
    for (table, key, saved) in TABLES {
        let changed = format!("{key} IN (SELECT key FROM source.unsaved WHERE unsaved.name = '{table}')");
        copy.execute_batch(&format!(
            "DELETE FROM main.{table} WHERE {changed};
             INSERT OR REPLACE INTO main.{table} SELECT * FROM source.{table} WHERE {changed} AND {saved}"
        ))?;
    }
    snapshot.commit().map(|()| Some(serial))
}
