//! `nisse download`: fetches the models that filing needs.

use std::path::PathBuf;

use nisse_settings::{Paths, Settings};

use nisse_service::{Download, answer_models};

use crate::terminal::{note, progress_bar, say};

/// Only the embedded model's folder goes to standard output, where scripts read it.
pub fn run() -> anyhow::Result<()> {
    say(embedded_model()?.display());
    // Reading the settings would write them, and this may run in a home that nisse is not to live in.
    let file = Paths::discover().map(|paths| paths.config_file()).ok().filter(|file| file.exists());
    let wanted = file.map(|file| Settings::in_force(&file, &Settings::default()).0.pictures).unwrap_or_default();
    if wanted.enabled && wanted.folder.path().is_none() {
        note(format_args!("The picture model is in {}.", picture_model()?.display()));
    }
    Ok(())
}

pub fn embedded_model() -> anyhow::Result<PathBuf> {
    with_progress(&Download::Embedding)
}

pub fn picture_model() -> anyhow::Result<PathBuf> {
    with_progress(&Download::Pictures)
}

pub fn for_answers() -> anyhow::Result<Vec<PathBuf>> {
    answer_models::DOWNLOADS.iter().map(with_progress).collect()
}

/// Gives the model's folder, with a progress bar if it is not there yet.
pub fn with_progress(wanted: &Download) -> anyhow::Result<PathBuf> {
    let mut bar = None;
    let folder = wanted.now(|name, held, size| {
        let announce = || {
            note(format_args!("Downloading {name} ({} MB). This happens once.", size / 1_000_000));
            progress_bar(size, "[{bar:30}] {decimal_bytes} of {decimal_total_bytes}, {eta} left")
        };
        bar.get_or_insert_with(announce).set_position(held);
    });
    bar.inspect(|bar| bar.finish_and_clear());
    folder
}
