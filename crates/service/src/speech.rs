//! Finds the speech model, and downloads it once.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use nisse_models::speech::SpeechModel;
use nisse_settings::Capture;
use nisse_work::Crew;

use crate::download::Download;

pub fn named(name: &str) -> anyhow::Result<SpeechModel<'_>> {
    SpeechModel::named(name).context("capture.speech_model cannot be used")
}

/// The model's folder, if it is on this machine.
pub fn find(settings: &Capture) -> anyhow::Result<Option<PathBuf>> {
    settings.speech_folder.path().map_or_else(|| Ok(named(&settings.speech_model)?.cached()), |folder| Ok(Some(folder)))
}

/// The model's folder, after a download in a worker if one is needed and capture is on.
pub fn obtain(settings: &Capture, crew: Crew) -> anyhow::Result<PathBuf> {
    if let Some(folder) = find(settings)? {
        return Ok(folder);
    }
    ensure!(settings.enabled, "the speech model is missing and capture is off; `nisse download --speech` fetches it");
    Download::Speech(settings.speech_model.clone()).aside(crew)
}
