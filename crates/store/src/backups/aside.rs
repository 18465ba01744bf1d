//! Sets a damaged database aside and puts a restored one in its place.
//!
//! The new database is built in `damaged/pending`. Writing the report there commits to the exchange: from then on
//! nobody opens the database, and whoever comes next finishes the renames. Before then, nothing has been touched.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use rusqlite::config::DbConfig;
use serde::{Deserialize, Serialize};

use super::ledger::{examine_ledger, version};
use super::{
    BackupKind, Backups, SUFFIXES, at, beside, create, keep, make_folder, open, remove, remove_database, rename, sync,
    unless_missing,
};
use crate::damage::{drop_suspicion, examine};
use crate::database::{Error, Result, Store, VERSION};

const PENDING: &str = "pending";
const REPORT: &str = "report.json";
const RESTORED: &str = "restored.db";
const UNSEEN: &str = "unseen";
const UNANNOUNCED: &str = "unannounced";

/// What happened to a database. The fields are a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incident {
    /// When it was set aside.
    pub at: Timestamp,
    /// What was wrong with it.
    pub damage: String,
    /// The time of the whole backup that was restored, if one was.
    pub whole_from: Option<Timestamp>,
    /// The same for the ledger.
    pub ledger_from: Option<Timestamp>,
}

/// The folder of a damaged database.
#[derive(Clone, Debug)]
pub struct SetAside {
    /// Where it is.
    pub folder: PathBuf,
    /// Why.
    pub incident: Incident,
}

impl SetAside {
    fn read(folder: PathBuf) -> Option<Self> {
        Some(Self { incident: serde_json::from_slice(&fs::read(folder.join(REPORT)).ok()?).ok()?, folder })
    }

    /// Whether the owner has yet to take note of it.
    pub fn is_unseen(&self) -> bool {
        self.folder.join(UNSEEN).exists()
    }

    /// Whether a notification is owed.
    pub fn is_unannounced(&self) -> bool {
        self.is_unseen() && self.folder.join(UNANNOUNCED).exists()
    }

    /// The owner has taken note.
    pub fn mark_seen(&self) -> Result<()> {
        remove(&self.folder.join(UNSEEN))
    }

    /// Deletes it, with the only copy of whatever the journal had noted since the backup.
    pub fn delete(&self) -> Result<()> {
        unless_missing(fs::remove_dir_all(&self.folder)).map_err(at(&self.folder))
    }

    /// The notification has been shown.
    pub fn mark_announced(&self) -> Result<()> {
        remove(&self.folder.join(UNANNOUNCED))
    }
}

impl Backups {
    pub(super) fn damaged(&self) -> PathBuf {
        self.database.with_file_name("damaged")
    }

    pub(crate) fn is_mending(&self) -> bool {
        self.damaged().join(PENDING).join(REPORT).exists()
    }

    /// The databases that have been set aside, oldest first.
    pub fn set_aside(&self) -> Vec<SetAside> {
        let folders = fs::read_dir(self.damaged()).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<_> = folders.filter(|folder| !folder.ends_with(PENDING)).filter_map(SetAside::read).collect();
        all.sort_by_key(|aside| aside.incident.at);
        all
    }

    /// Checks the database, and if it is damaged sets it aside and restores the backups. Files in `views` are
    /// written from the database; those newer than the backup are kept too. The caller holds the locks on moves and
    /// on those files. Connections to the old database fail from then on.
    pub fn mend(&self, views: &Path, now: Timestamp) -> Result<Option<SetAside>> {
        let _locks = (self.lock(BackupKind::Whole)?, self.lock(BackupKind::Ledger)?);
        let pending = self.damaged().join(PENDING);
        if !self.is_mending() {
            let discard = || unless_missing(fs::remove_dir_all(&pending)).map_err(at(&pending));
            discard()?;
            let Some(damage) = self.diagnose()? else {
                drop_suspicion();
                return Ok(None);
            };
            self.salvage_ledger();
            self.get_ready(&pending, views, damage, now).inspect_err(|_| drop(discard()))?;
        }
        let folder = self.exchange(&pending, now)?;
        drop_suspicion();
        Ok(SetAside::read(folder))
    }

    fn diagnose(&self) -> Result<Option<String>> {
        match Store::open(&self.database).and_then(|store| examine(store.connection()?)) {
            Err(Error::Damaged(damage)) => Ok(Some(damage)),
            other => other,
        }
    }

    /// Damage elsewhere need not cost the moves made since the last backup.
    fn salvage_ledger(&self) {
        // SQLite would delete the log of an empty file.
        let has_pages = self.database.metadata().is_ok_and(|file| file.len() > 0);
        let Some(Ok(old)) = has_pages.then(|| open(&self.database)) else { return };
        let _ = old.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        if version(&old, "main") == Ok(VERSION)
            && matches!(examine_ledger(&old, "main"), Ok(None))
            && let Err(error) = self.update_ledger()
        {
            tracing::warn!(%error, "cannot update the ledger's backup");
        }
    }

    fn get_ready(&self, pending: &Path, views: &Path, damage: String, now: Timestamp) -> Result<()> {
        make_folder(pending)?;
        let [whole_from, ledger_from] = self.rebuild(&pending.join(RESTORED), now)?;
        // A backup holds the database as it was when the copy began.
        let since = whole_from.and_then(|at| at.checked_sub(SignedDuration::from_hours(1)).ok());
        keep_views(views, &pending.join("journal"), since)?;
        let draft = pending.join("report.draft");
        [&pending.join(UNSEEN), &pending.join(UNANNOUNCED), &draft].into_iter().try_for_each(|file| create(file))?;
        let report = serde_json::json!(Incident { at: now, damage, whole_from, ledger_from });
        fs::write(&draft, report.to_string()).map_err(at(&draft))?;
        sync(&draft)?;
        rename(&draft, &pending.join(REPORT))?;
        sync(&self.damaged())
    }

    /// Renames only: opening and closing the old file would drop this process's locks on it. SQLite notices that a
    /// file has moved, and a connection that is still open to it leaves the new one's log alone.
    fn exchange(&self, pending: &Path, now: Timestamp) -> Result<PathBuf> {
        let data = self.database.parent().unwrap_or(Path::new("."));
        let _openers = File::open(data).and_then(|folder| folder.lock().map(|()| folder)).map_err(at(data))?;
        if pending.join(RESTORED).exists() {
            for old in SUFFIXES.iter().map(|suffix| beside(&self.database, suffix)).filter(|old| old.exists()) {
                rename(&old, &pending.join(old.file_name().unwrap_or_default()))?;
            }
            for passed_over in BackupKind::ALL.into_iter().filter(|kind| pending.join(kind.file_name()).exists()) {
                remove_database(&self.file(passed_over))?;
            }
            rename(&pending.join(RESTORED), &self.database)?;
        }
        let folder = self.damaged().join(now.strftime("%Y%m%dT%H%M%S%.3fZ").to_string());
        rename(pending, &folder).map(|()| folder)
    }
}

/// A view is replaced and never rewritten, so a hard link keeps it at no cost.
fn keep_views(from: &Path, to: &Path, since: Option<Timestamp>) -> Result<()> {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        let (view, kept, found) = (entry.path(), to.join(entry.file_name()), entry.metadata().map_err(at(from))?);
        let written = found.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        if found.is_dir() {
            keep_views(&view, &kept, since)?;
        } else if found.is_file() && written >= since {
            make_folder(to)?;
            keep(&view, &kept)?;
        }
    }
    Ok(())
}
