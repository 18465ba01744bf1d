//! The open windows as the journal may know them: without the excluded ones, and without secrets.

use nisse_privacy::{Excluded, Exclusions, REDACTED, redact, safe_address, site_of, title_with_safe_address};
use nisse_sense::{Desk, Wanted, Window};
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
    pub(crate) picture: Picture,
    /// Why the windows are not known.
    pub(crate) unknown: Option<String>,
}

/// What a screenshot may show. Each allows less than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Picture {
    Screen,
    /// A browser in view shows the titles of its other tabs.
    WindowIfPossible,
    Window,
    Nothing,
}

pub(crate) fn exclusions(privacy: &Privacy) -> Exclusions<'_> {
    Exclusions {
        apps: &privacy.excluded_apps,
        titles: &privacy.excluded_titles,
        sites: &privacy.excluded_sites,
        trust_unmarked_browsers: privacy.trust_unmarked_browsers,
    }
}

/// The dashboard shows the journal itself, and what has just been forgotten.
pub(crate) fn is_dashboard(title: &str, address: Option<&str>) -> bool {
    let is_local = |site: String| ["127.", "localhost", "[::1]"].iter().any(|host| site.starts_with(host));
    let page = title.split(['-', '—', '–']).next().unwrap_or_default().trim();
    (page == "nisse" || page.ends_with(" · nisse")) && address.is_none_or(|it| site_of(it).is_some_and(is_local))
}

fn shows_dashboard(window: &Window) -> bool {
    window.described().is_browser() && is_dashboard(&window.title, window.address())
}

pub(crate) fn may_read(privacy: &Privacy, window: &Window) -> bool {
    window.judged_by(&exclusions(privacy)).is_none() && !shows_dashboard(window)
}

/// The focused window, if its program may be asked for its text.
pub fn wanted(desk: &Desk, privacy: &Privacy) -> Option<Wanted> {
    let window = desk.focused().filter(|window| may_read(privacy, window))?;
    Some(Wanted {
        frame: window.frame.clone()?,
        title: window.title.clone(),
        excluded_sites: privacy.excluded_sites.clone(),
    })
}

/// An open browser that does not say what its windows show.
#[derive(Clone, Debug, PartialEq)]
pub struct SilentBrowser {
    /// Its name.
    pub app: String,
    /// Its titles and its text are not kept either.
    pub is_left_out: bool,
}

/// One such browser, if there is any. One that answers may still have a dialog open, or a page that is loading.
pub fn silent_browser(desk: &Desk, privacy: &Privacy) -> Option<SilentBrowser> {
    let judge = |window: &Window| window.judged_by(&exclusions(privacy));
    let answers = |window: &Window| window.evidence.iter().any(|said| said.would_be_marked || judge(window).is_none());
    let is_silent = |window: &&Window| {
        let has_answered = desk.windows.iter().any(|other| other.app == window.app && answers(other));
        window.described().is_browser() && judge(window) != Some(Excluded::Private) && !has_answered
    };
    let window = desk.windows.iter().filter(is_silent).max_by_key(|window| judge(window).is_some())?;
    Some(SilentBrowser { app: window.app.clone(), is_left_out: judge(window).is_some() })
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

/// A window that is not excluded, without its secrets.
pub(crate) fn activity_in(window: &Window) -> Activity {
    let title =
        if window.described().is_browser() { title_with_safe_address(&window.title) } else { window.title.clone() };
    Activity {
        title: line(&title, TITLE),
        url: window.address().and_then(safe_address).unwrap_or_default(),
        folder: window.folder.as_ref().map(|folder| line(&folder.to_string_lossy(), TITLE)).unwrap_or_default(),
        ..app_alone(window)
    }
}

fn app_alone(window: &Window) -> Activity {
    Activity { app: line(&window.app, NAME), app_id: line(&window.app_id, NAME), ..Doing::Window.into() }
}

/// What may be said of a window that has the focus.
pub(crate) fn activity_of(privacy: &Privacy, window: &Window) -> Activity {
    match window.judged_by(&exclusions(privacy)) {
        Some(Excluded::Private) => Doing::Private.into(),
        // That the browser was in use gives away nothing of a page.
        Some(Excluded::Unmarked) => app_alone(window),
        None if shows_dashboard(window) => app_alone(window),
        None => activity_in(window),
    }
}

impl Scene {
    /// What may be said of a desk.
    pub fn of(desk: &Desk, privacy: &Privacy) -> Self {
        let unknown = desk.source.is_none().then(|| desk.note.clone().unwrap_or("there is no desktop".to_owned()));
        let activity = desk.focused().map_or(Doing::Desktop.into(), |window| activity_of(privacy, window));
        let mut scene = Self { activity, others: Vec::new(), withheld: false, picture: Picture::Screen, unknown };
        for window in &desk.windows {
            let excluded = window.judged_by(&exclusions(privacy));
            let may_show_excluded_tabs = !window.evidence.is_empty() && !privacy.excluded_sites.is_empty();
            let picture = match excluded.is_some() || shows_dashboard(window) || may_show_excluded_tabs {
                _ if !window.visible => Picture::Screen,
                true if window.focused => Picture::Nothing,
                true => Picture::Window,
                false if window.evidence.is_empty() => Picture::Screen,
                false => Picture::WindowIfPossible,
            };
            scene.picture = scene.picture.max(picture);
            scene.withheld |= excluded.is_some() && window.visible;
            if window.focused || excluded == Some(Excluded::Private) {
                continue;
            }
            let Activity { app, app_id, .. } = app_alone(window);
            match scene.others.iter_mut().find(|other| other.app == app) {
                Some(other) => other.visible |= window.visible,
                None => scene.others.push(OpenApp { app, app_id, visible: window.visible }),
            }
        }
        scene.others.retain(|other| other.app != scene.activity.app);
        scene.others.sort_by_key(|other| !other.visible);
        scene.others.truncate(OTHERS);
        scene
    }
}
