//! The open windows as the journal may know them: without the excluded ones, and without secrets.

use nisse_privacy::{App, Excluded, Exclusions, REDACTED, redact};
use nisse_sense::{Desk, Window};
use nisse_settings::Privacy;
use nisse_store::{Activity, Doing, OpenApp};
use serde::{Deserialize, Serialize};

/// Characters kept of a title and of an app's name, and other apps kept.
const TITLE: usize = 300;
const NAME: usize = 80;
const OTHERS: usize = 30;

/// What may be said of the desktop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// What has the focus.
    pub activity: Activity,
    pub(crate) others: Vec<OpenApp>,
    /// An excluded window may be visible.
    pub(crate) withheld: bool,
    /// Why the windows are not known.
    pub(crate) unknown: Option<String>,
}

pub(crate) fn exclusions(privacy: &Privacy) -> Exclusions<'_> {
    let Privacy { excluded_apps, excluded_titles, trust_unmarked_browsers } = privacy;
    Exclusions { apps: excluded_apps, titles: excluded_titles, trust_unmarked_browsers: *trust_unmarked_browsers }
}

pub(crate) fn judge(privacy: &Privacy, window: &Window) -> Option<Excluded> {
    exclusions(privacy)
        .judge(App { name: &window.app, id: &window.app_id, description: &window.description }, &window.title)
}

/// A line without what follows `nisse forget`, or the terminal that shows the command would bring it back.
pub(crate) fn without_forgetting(line: &str) -> String {
    const COMMAND: &str = "nisse forget";
    line.find(COMMAND).map_or_else(|| line.to_owned(), |at| format!("{}{COMMAND} {REDACTED}", &line[..at]))
}

/// One redacted line of at most `length` characters.
pub(crate) fn line(text: &str, length: usize) -> String {
    let words: Vec<&str> = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    without_forgetting(&redact(&words.join(" "))).chars().take(length).collect()
}

impl Scene {
    /// What may be said of a desk.
    pub fn of(desk: &Desk, privacy: &Privacy) -> Self {
        let unknown = desk.source.is_none().then(|| desk.note.clone().unwrap_or("there is no desktop".to_owned()));
        let mut scene = Self { activity: Doing::Desktop.into(), others: Vec::new(), withheld: false, unknown };
        for window in &desk.windows {
            let excluded = judge(privacy, window);
            scene.withheld |= excluded.is_some() && window.visible;
            let (app, app_id) = (line(&window.app, NAME), line(&window.app_id, NAME));
            match excluded {
                Some(Excluded::Private) if window.focused => scene.activity = Doing::Private.into(),
                Some(Excluded::Private) => {}
                // That the browser was in use gives away nothing of a page.
                _ if window.focused => {
                    let title = if excluded.is_some() { String::new() } else { line(&window.title, TITLE) };
                    scene.activity = Activity { doing: Doing::Window, app, app_id, title };
                }
                _ => match scene.others.iter_mut().find(|other| other.app == app) {
                    Some(other) => other.visible |= window.visible,
                    None => scene.others.push(OpenApp { app, app_id, visible: window.visible }),
                },
            }
        }
        scene.others.retain(|other| other.app != scene.activity.app);
        scene.others.sort_by_key(|other| !other.visible);
        scene.others.truncate(OTHERS);
        scene
    }
}
