//! A folder as a person types it.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use nisse_filing::Inbox;
use nisse_settings::Settings;

use crate::commands::service::plain_text;
use crate::terminal::short;

/// The folder that an answer means. No shell has read it, so quotes, `\ `, `~` and `$HOME` are still in it.
pub fn typed(answer: &str) -> PathBuf {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| answer.strip_prefix(quote)?.strip_suffix(quote));
    let path = PathBuf::from(unquoted.map_or_else(|| answer.replace("\\ ", " "), str::to_owned));
    let Some(home) = dirs::home_dir() else { return path };
    match ["~", "$HOME"].into_iter().find_map(|name| path.strip_prefix(name).ok()) {
        Some(rest) => home.join(rest),
        // "Downloads" means the one at home, wherever setup was started.
        None if !path.exists() => home.join(path),
        None => path,
    }
}

/// The folder with its links resolved, if it can be an inbox.
pub fn checked(folder: &Path, settings: &Settings) -> anyhow::Result<PathBuf> {
    ensure!(folder.is_dir(), "there is no folder {}", short(folder));
    let inbox = Inbox::new(folder, settings.filing.into.path().as_deref())?;
    inbox.check_suitable(&settings.filing)?;
    inbox.check_writable()?;
    plain_text(&inbox.folder)?;
    Ok(inbox.folder)
}
