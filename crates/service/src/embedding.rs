//! Finds the embedded model, checks it, and downloads it once.

use std::path::PathBuf;

use anyhow::{Context, bail};
use nisse_models::{EMBEDDING_MODEL, Embedder};
use nisse_settings::{Embedding, Paths};
use nisse_work::{Crew, Priority};

use crate::checksums::Checker;
use crate::download::Download;

static CHECKER: Checker = Checker::new(EMBEDDING_MODEL, Paths::model_check);

fn folder(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    let Some(folder) = settings.folder.path() else { return Ok(EMBEDDING_MODEL.cached()) };
    Embedder::check(&folder).context("embedding.folder does not hold the model")?;
    Ok(Some(folder))
}

/// The model's folder, if it is on this machine. A damaged model is an error: it would give sure and wrong verdicts.
pub fn find(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    folder(settings)?.map(|folder| CHECKER.known_or_fresh(&folder).admit(folder, &settings.folder)).transpose()
}

/// The same, reading every byte whatever is known. A disk may rot without a change to any time.
pub fn examine(settings: &Embedding) -> anyhow::Result<Option<PathBuf>> {
    folder(settings)?.map(|folder| CHECKER.fresh(&folder).admit(folder, &settings.folder)).transpose()
}

/// Whether [`find`] is likely to give a folder. It never reads the model, so the daemon's schedule may ask.
pub fn seems_present(settings: &Embedding) -> bool {
    let is_sound = |folder: PathBuf| CHECKER.known(&folder).is_none_or(|check| check.damaged.is_none());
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

pub(crate) fn download_aside() -> anyhow::Result<PathBuf> {
    Download::Embedding.aside(Crew::new(Priority::Normal))
}

/// How to tell the owner that the model is not in use.
pub fn falling_back(why: &anyhow::Error) -> String {
    format!("filing by keywords alone, as {why:#}")
}
