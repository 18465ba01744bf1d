//! Follows which windows are open, which has the focus, and which may be on the screen.

mod apps;
mod cosmic;
mod desktop;
mod gnome;
mod kde;
mod overview;
mod report;
mod wlroots;
mod x11;

use std::fmt;
use std::path::PathBuf;

use nisse_privacy::{App, Evidence, Excluded, Exclusions};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use crate::Frame;
use crate::follow::{self, Backoff};
use apps::Apps;
use desktop::Desktop;
pub(crate) use report::{Front, Monitor};

/// How often a close follower asks for what is not announced.
const GLANCE: std::time::Duration = std::time::Duration::from_secs(1);
const MAX_TITLE_CHARS: usize = 1000;

/// One window of an app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The name a person knows: that of the app's launcher if there is one, else the id. Never empty.
    pub app: String,
    /// The class in `WM_CLASS`, or the Wayland `app_id`. Empty if the window gives none.
    pub app_id: String,
    /// What its launcher says that the app is: its generic name, comment, keywords, categories and types, a line each.
    #[serde(default)]
    pub description: String,
    /// At most 1,000 characters, none of them control characters. A longer title loses its middle.
    pub title: String,
    /// It has the keyboard.
    pub focused: bool,
    /// It may be on some monitor, even if wholly behind another window. False only when that is ruled out.
    pub visible: bool,
    /// It is in full-screen mode, focused or not. False where the desktop does not tell.
    #[serde(default)]
    pub fullscreen: bool,
    /// Its process, where the desktop tells.
    #[serde(skip)]
    pub pid: Option<u32>,
    /// What its browser says of each window that it may be, if the programs were asked.
    #[serde(skip)]
    pub evidence: Vec<Evidence>,
    /// How to ask for its text, if it has the focus and its program answers.
    #[serde(skip)]
    pub frame: Option<Frame>,
    /// The folder that it works in, if it is a terminal with the focus.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

impl Window {
    /// Its app.
    pub fn described(&self) -> App<'_> {
        App { name: &self.app, id: &self.app_id, description: &self.description }
    }

    /// Whether these rules exclude it.
    pub fn judged_by(&self, rules: &Exclusions) -> Option<Excluded> {
        rules.judge(self.described(), &self.title, &self.evidence)
    }

    /// The address of its page as the browser gives it, if there is no doubt of that.
    pub fn address(&self) -> Option<&str> {
        if let [only] = &self.evidence[..] { only.address.as_deref() } else { None }
    }
}

/// Where knowledge of windows comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WindowSource {
    /// The X server and its window manager.
    X11,
    /// The Wayland protocol `wlr-foreign-toplevel-management`.
    Wlroots,
    /// GNOME Shell.
    Gnome,
    /// A script in KWin.
    Kde,
    /// COSMIC's Wayland protocols.
    Cosmic,
}

impl fmt::Display for WindowSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::X11 => "x11",
            Self::Wlroots => "wlroots",
            Self::Gnome => "gnome",
            Self::Kde => "kde",
            Self::Cosmic => "cosmic",
        })
    }
}

/// The open windows, and how they are known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Desk {
    /// What was asked. With `None` nothing is known, and any window may be on the screen.
    pub source: Option<WindowSource>,
    /// By app id, then title.
    pub windows: Vec<Window>,
    /// Why there is no source, and what to do. `None` with a source, and before the first look for one ends.
    pub note: Option<String>,
}

/// A window as its desktop tells of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Seen {
    app_id: String,
    title: String,
    focused: bool,
    visible: bool,
    fullscreen: bool,
    #[serde(default)]
    pid: i64,
}

/// Follows the windows in a task on the current runtime, until the last receiver is dropped.
///
/// Before a screenshot, ask [`look_at_windows`], which is more thorough.
pub fn follow_windows() -> watch::Receiver<Desk> {
    follow_desk(false)
}

/// The same, as thoroughly as [`look_at_windows`], for as long as the screen is filmed. What the desktop does not
/// announce is asked for every second.
pub fn follow_windows_closely() -> watch::Receiver<Desk> {
    follow_desk(true)
}

fn follow_desk(closely: bool) -> watch::Receiver<Desk> {
    follow::spawn(Desk::default(), move |desk| async move {
        let (mut apps, mut retry) = (Apps::default(), Backoff::new());
        loop {
            let found = Desktop::find().await;
            let was_absent = found.is_err();
            let note = match found {
                Ok(desktop) => {
                    let (source, since) = (desktop.source(), Instant::now());
                    let report = |seen| follow::publish(&desk, Desk::of(source, seen, &mut apps));
                    let error = desktop.follow(closely, report).await;
                    retry.lasted(since.elapsed());
                    format!("the desktop ({source}) stopped telling its windows: {error}")
                }
                Err(error) => error.to_string(),
            };
            follow::publish(&desk, Desk::unknown(note));
            tokio::select! {
                () = sleep(retry.next()) => {}
                Ok(()) = gnome::extension_runs(), if was_absent => {}
            }
        }
    })
}

/// Asks once, on a connection of its own.
pub async fn look_at_windows() -> Desk {
    let look = async {
        let desktop = Desktop::find().await?;
        Ok(Desk::of(desktop.source(), desktop.look().await?.windows, &mut Apps::default()))
    };
    look.await.unwrap_or_else(|error: crate::Error| Desk::unknown(error.to_string()))
}

/// The monitors, on the desktops whose screenshots come from the portal. Empty if they are not known.
/// With them comes the focused window's place, if that is known.
pub(crate) async fn layout() -> (Vec<Monitor>, Option<Front>) {
    let report = async { Desktop::find().await?.look().await };
    report.await.map(|report| (report.monitors, report.front)).unwrap_or_default()
}

impl Desk {
    /// The window that has the keyboard.
    pub fn focused(&self) -> Option<&Window> {
        self.windows.iter().find(|window| window.focused)
    }

    fn of(source: WindowSource, mut seen: Vec<Seen>, apps: &mut Apps) -> Self {
        tracing::debug!(%source, windows = seen.len(), focused = seen.iter().any(|seen| seen.focused), "windows");
        seen.sort();
        let window = |seen: Seen| {
            let app_id = one_line(&seen.app_id);
            let launcher = apps.launcher(&app_id);
            Window {
                app: one_line(&launcher.name),
                description: launcher.description.clone(),
                app_id,
                title: one_line(&seen.title),
                focused: seen.focused,
                visible: seen.visible || seen.focused,
                fullscreen: seen.fullscreen,
                pid: u32::try_from(seen.pid).ok().filter(|pid| *pid > 0),
                ..Window::default()
            }
        };
        Self { source: Some(source), windows: seen.into_iter().map(window).collect(), note: None }
    }

    fn unknown(note: String) -> Self {
        tracing::debug!(note, "the windows are not known");
        Self { note: Some(note), ..Self::default() }
    }
}

/// The end of a long title is kept, because that is where a browser marks a private window.
fn one_line(text: &str) -> String {
    const TAIL_CHARS: usize = 200;
    let text = text.trim().replace(char::is_control, " ");
    let length = text.chars().count();
    if length <= MAX_TITLE_CHARS {
        return text;
    }
    let head = text.chars().take(MAX_TITLE_CHARS - TAIL_CHARS - 1);
    head.chain(['…']).chain(text.chars().skip(length - TAIL_CHARS)).collect()
}

#[cfg(test)]
mod tests {
    use super::one_line;

    #[test]
    fn a_title_is_one_line_that_keeps_its_end() {
        assert_eq!(one_line(" a\nb\x1b]c "), "a b ]c");
        let cut = one_line(&format!("{} (Private Browsing)", "é".repeat(3000)));
        assert!(cut.chars().count() == 1000 && cut.ends_with("é (Private Browsing)"));
    }
}
