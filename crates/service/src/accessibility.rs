//! Keeps the desktop's accessibility support on for as long as nisse needs it, and asks earlier owners first.

use nisse_journal::SilentBrowser;
use nisse_settings::{Paths, Settings, write_atomically};
use nisse_store::Note;

use crate::Home;

pub(crate) const SETTING: &str = "privacy.accessibility";
/// For an owner who has had Chrome left out so far.
pub const QUESTION: &str = "nisse can now tell Chrome's ordinary windows from its private ones, and keep pages with their \
    addresses. That turns on the desktop's accessibility support. Include Chrome's ordinary windows?";

fn is_wanted(settings: &Settings) -> bool {
    settings.privacy.accessibility && (settings.journal.enabled || settings.capture.enabled && settings.capture.video)
}

/// Turns it on if it is wanted, and off again if it is not and nisse turned it on. Gives what it has been changed to.
pub async fn settle_accessibility(paths: &Paths, settings: &Settings) -> anyhow::Result<Option<bool>> {
    let mark = paths.accessibility_mark();
    if is_wanted(settings) && !nisse_sense::accessibility_is_on().await? {
        write_atomically(&mark, b"")?;
        nisse_sense::set_accessibility(true).await?;
        return Ok(Some(true));
    }
    if !is_wanted(settings) && mark.exists() {
        nisse_sense::set_accessibility(false).await?;
        // A command and the daemon may both be doing this.
        let _ = std::fs::remove_file(mark);
        return Ok(Some(false));
    }
    Ok(None)
}

/// An owner who turned the journal or capture on was told by nisse 0.1.0 that Chrome is left out. It stays so until
/// they say otherwise.
pub(crate) fn keep_earlier_promise(home: &Home) -> anyhow::Result<()> {
    let Some(store) = home.paths.database().exists().then(|| home.store().ok()).flatten() else { return Ok(()) };
    let (Ok(Some(since)), Ok(settings)) = (store.note(Note::BrowsersUnasked), home.settings()) else { return Ok(()) };
    if settings.journal.enabled || settings.capture.enabled {
        nisse_settings::set(&home.paths.config_file(), SETTING, "false")?;
        store.set_note(Note::BrowsersUntold, Some(since))?;
    }
    Ok(store.set_note(Note::BrowsersUnasked, None)?)
}

/// What the journal misses of browsers, and how to mend that.
pub(crate) fn missed(settings: &Settings, silent: Option<&SilentBrowser>) -> Option<String> {
    if !settings.privacy.accessibility {
        let chrome = if settings.privacy.trust_unmarked_browsers { "" } else { "Chrome's pages and " };
        return Some(format!(
            "{chrome}all addresses are left out; `nisse config set {SETTING} true` includes them, without private windows"
        ));
    }
    let SilentBrowser { app, is_left_out } = silent?;
    let mend = "restart it if it was open before the journal was turned on";
    Some(match is_left_out {
        true => format!(
            "{app} does not say what its windows show or whether they are private, so its pages are left out; {mend}"
        ),
        false => format!("{app} does not tell its pages' addresses, and is read only every few minutes; {mend}"),
    })
}
