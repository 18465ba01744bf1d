//! Finds the embedded model, checks it, and downloads it once.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail};
use nisse_models::{EMBEDDING_MODEL, Embedder};
use nisse_settings::{Embedding, Paths, write_atomically};
use nisse_work::{Crew, Priority};
use serde::{Deserialize, Serialize};

use crate::download::Download;
use crate::threads::lock;

/// The result of comparing the model's checksums, which holds until one of its files changes.
#[derive(Clone, Serialize, Deserialize)]
struct Check {
    /// Each file's inode, size and time of change.
    files: Vec<(u64, u64, i64, i64)>,
    damaged: Option<String>,
}

/// The last check, for a disk on which it cannot be saved.
static LAST_CHECK: Mutex<Option<Check>> = Mutex::new(None);

impl Check {
    fn looks(folder: &Path) -> Vec<(u64, u64, i64, i64)> {
        let files = EMBEDDING_MODEL.files.iter().filter_map(|(name, ..)| folder.join(name).metadata().ok());
        files.map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec())).collect()
    }

    fn known(folder: &Path) -> Option<Self> {
        let saved = || serde_json::from_slice(&std::fs::read(Paths::discover().ok()?.model_check()).ok()?).ok();
        let (files, last) = (Self::looks(folder), lock(&LAST_CHECK).clone());
        saved().into_iter().chain(last).find(|check: &Self| check.files == files)
    }

    /// It reads the whole model.
    fn make(folder: &Path) -> Self {
        let check =
            Self { files: Self::looks(folder), damaged: EMBEDDING_MODEL.damaged_file(folder).map(str::to_owned) };
        *lock(&LAST_CHECK) = Some(check.clone());
        // Unsaved, it is only made again by the next command.
        let _ =
            Paths::discover().and_then(|paths| write_atomically(&paths.model_check(), &serde_json::to_vec(&check)?));
        check
    }
}

fn folder(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    let Some(folder) = settings.folder.path() else { return Ok(EMBEDDING_MODEL.cached()) };
    Embedder::check(&folder).context("embedding.folder does not hold the model")?;
    Ok(Some(folder))
}

fn checked(settings: &Embedding, check: fn(&Path) -> Check) -> anyhow::Result<Option<PathBuf>> {
    let Some(folder) = folder(settings)? else { return Ok(None) };
    let mend = if settings.folder.path().is_some() { "replace it" } else { "`nisse download` fetches it again" };
    match check(&folder).damaged {
        Some(name) => bail!("{} does not match its checksum; {mend}", folder.join(name).display()),
        None => Ok(Some(folder)),
    }
}

/// The model's folder, if it is on this machine. A damaged model is an error: it would give sure and wrong verdicts.
pub fn find(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    checked(settings, |folder| Check::known(folder).unwrap_or_else(|| Check::make(folder)))
}

/// The same, reading every byte whatever is known. A disk may rot without a change to any time.
pub fn examine(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    checked(settings, Check::make)
}

/// Whether [`find`] is likely to give a folder. It never reads the model, so the daemon's schedule may ask.
pub fn seems_present(settings: &Embedding) -> bool {
    let is_sound = |folder: PathBuf| Check::known(&folder).is_none_or(|check| check.damaged.is_none());
    folder(settings).is_ok_and(|folder| folder.is_some_and(is_sound))
}

/// The model's folder, after a download if one is needed and allowed. The error says why keywords must serve.
pub fn obtain(settings: &Embedding, download: fn() -> anyhow::Result<PathBuf>) -> anyhow::Result<PathBuf> {
    match find(settings) {
        Ok(Some(folder)) => Ok(folder),
        Ok(None) if settings.download => download(),
        Ok(None) => bail!("the embedded model is missing and embedding.download is off; `nisse download` fetches it"),
        Err(damage) if settings.download && settings.folder.path().is_none() => download().context(damage),
        Err(damage) => Err(damage),
    }
}

/// The size of the download.
pub fn megabytes() -> u64 {
    EMBEDDING_MODEL.size() / 1_000_000
}

pub fn download() -> anyhow::Result<PathBuf> {
    Download::Embedding.now()
}

pub fn download_aside() -> anyhow::Result<PathBuf> {
    Download::Embedding.aside(Crew::new(Priority::Normal))
}

/// How to tell the owner that the model is not in use.
pub fn falling_back(why: &anyhow::Error) -> String {
    format!("filing by keywords alone, as {why:#}")
}
