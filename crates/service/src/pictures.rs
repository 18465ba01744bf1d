//! Finds the picture model, checks it, and downloads it once.

use std::path::PathBuf;

use anyhow::Context;
use nisse_models::pictures::PICTURE_MODEL;
use nisse_settings::{Paths, Pictures};
use nisse_work::{Crew, Priority};

use crate::checksums::Checker;
use crate::download::Download;

static CHECKER: Checker = Checker::new(PICTURE_MODEL, Paths::picture_model_check);

fn folder(settings: &Pictures) -> anyhow::Result<Option<PathBuf>> {
    if !settings.enabled {
        return Ok(None);
    }
    let Some(folder) = settings.folder.path() else { return Ok(PICTURE_MODEL.cached()) };
    PICTURE_MODEL.check_sizes(&folder).context("pictures.folder does not hold the model")?;
    Ok(Some(folder))
}

/// The model's folder, if pictures are on and it is on this machine. A damaged model is an error.
pub fn find(settings: &Pictures) -> anyhow::Result<Option<PathBuf>> {
    folder(settings)?.map(|folder| CHECKER.known_or_fresh(&folder).admit(folder, &settings.folder)).transpose()
}

/// The same, reading every byte whatever is known.
pub fn examine(settings: &Pictures) -> anyhow::Result<Option<PathBuf>> {
    folder(settings)?.map(|folder| CHECKER.fresh(&folder).admit(folder, &settings.folder)).transpose()
}

/// The model's folder if pictures are on, after a download if one is needed.
pub fn obtain(settings: &Pictures, download: fn() -> anyhow::Result<PathBuf>) -> anyhow::Result<Option<PathBuf>> {
    match find(settings) {
        Ok(None) | Err(_) if settings.enabled && settings.folder.path().is_none() => download().map(Some),
        found => found,
    }
}

/// Whether turning pictures on would take a download.
pub fn is_missing(settings: &Pictures) -> bool {
    settings.folder.path().is_none() && PICTURE_MODEL.cached().is_none()
}

/// The size of the download.
pub fn megabytes() -> u64 {
    PICTURE_MODEL.size() / 1_000_000
}

pub(crate) fn download_aside() -> anyhow::Result<PathBuf> {
    Download::Pictures.aside(Crew::new(Priority::Normal))
}

/// How to tell the owner that the model is not in use.
pub fn falling_back(why: &anyhow::Error) -> String {
    format!("pictures are not looked at, as {why:#}")
}
