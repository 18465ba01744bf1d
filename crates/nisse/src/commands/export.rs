//! `nisse export`: everything that is stored, as JSON lines and Markdown.

use std::path::PathBuf;

use nisse_service::Home;

use crate::terminal::{note, say};

pub fn run(home: &Home, dir: Option<PathBuf>, media: bool) -> anyhow::Result<()> {
    say(nisse_service::export(home, dir, media)?.display());
    note("The export is not encrypted, and `nisse forget` does not reach it.");
    Ok(())
}
