//! `nisse download`: fetches the models that filing needs.

use nisse_settings::{Paths, Settings};

use crate::terminal::{note, say};
use crate::{embedding, pictures};

/// Only the embedded model's folder goes to standard output, where scripts read it.
pub fn run() -> anyhow::Result<()> {
    say(embedding::download()?.display());
    // Reading the settings would write them, and this may run in a home that nisse is not to live in.
    let file = Paths::discover().map(|paths| paths.config_file()).ok().filter(|file| file.exists());
    let wanted = file.map(|file| Settings::in_force(&file, &Settings::default()).0.pictures).unwrap_or_default();
    if wanted.enabled && wanted.folder.path().is_none() {
        note(format_args!("The picture model is in {}.", pictures::download()?.display()));
    }
    Ok(())
}
