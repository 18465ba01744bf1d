//! Compares a pinned model with its checksums, and remembers the result until one of its files changes.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::bail;
use nisse_models::Release;
use nisse_settings::{Folder, Paths, write_atomically};
use serde::{Deserialize, Serialize};

use crate::threads::lock;

pub struct Checker {
    release: Release<'static>,
    saved_at: fn(&Paths) -> PathBuf,
    /// For a disk on which it cannot be saved.
    last: Mutex<Option<Check>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    /// Each file's inode, size and time of change.
    files: Vec<(u64, u64, i64, i64)>,
    pub damaged: Option<String>,
}

impl Checker {
    pub const fn new(release: Release<'static>, saved_at: fn(&Paths) -> PathBuf) -> Self {
        Self { release, saved_at, last: Mutex::new(None) }
    }

    /// An earlier check that still holds.
    pub fn known(&self, folder: &Path) -> Option<Check> {
        let saved = || serde_json::from_slice(&std::fs::read((self.saved_at)(&Paths::discover().ok()?)).ok()?).ok();
        let (files, last) = (self.looks(folder), lock(&self.last).clone());
        saved().into_iter().chain(last).find(|check: &Check| check.files == files)
    }

    /// It reads the whole model.
    pub fn fresh(&self, folder: &Path) -> Check {
        let check = Check { files: self.looks(folder), damaged: self.release.damaged_file(folder).map(str::to_owned) };
        *lock(&self.last) = Some(check.clone());
        // Unsaved, it is only made again by the next command.
        let _ = Paths::discover()
            .and_then(|paths| write_atomically(&(self.saved_at)(&paths), &serde_json::to_vec(&check)?));
        check
    }

    pub fn known_or_fresh(&self, folder: &Path) -> Check {
        self.known(folder).unwrap_or_else(|| self.fresh(folder))
    }

    fn looks(&self, folder: &Path) -> Vec<(u64, u64, i64, i64)> {
        let files = self.release.files.iter().filter_map(|(name, ..)| folder.join(name).metadata().ok());
        files.map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec())).collect()
    }
}

impl Check {
    /// The folder, unless a file in it is damaged. `chosen` is the setting that may have named it.
    pub fn admit(self, folder: PathBuf, chosen: &Folder) -> anyhow::Result<PathBuf> {
        let mend = if chosen.path().is_some() { "replace it" } else { "`nisse download` fetches it again" };
        match self.damaged {
            Some(name) => bail!("{} does not match its checksum; {mend}", folder.join(name).display()),
            None => Ok(folder),
        }
    }
}
