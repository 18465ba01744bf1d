//! ActivityWatch's events: from its export, and live from its watchers.

mod heartbeat;
mod import;

use std::ops::Range;
use std::time::Duration;

use jiff::Timestamp;
use nisse_privacy::{safe_address, title_with_safe_address};
use nisse_settings::Privacy;
use nisse_store::{Activity, Doing};
use serde::Deserialize;

pub use self::import::{Export, Imported};
use crate::scene::{exclusions, is_dashboard, line};

/// An event that claims to be longer is cut to this.
const LONGEST_EVENT: Duration = Duration::from_secs(24 * 3600);

/// What a watcher saw from one time on.
#[derive(Clone, Debug, Deserialize)]
pub struct Event {
    timestamp: Timestamp,
    /// In seconds.
    #[serde(default)]
    duration: f64,
    #[serde(default)]
    data: Data,
}

/// The fields that its watchers of windows, absence, browsers and editors use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Data {
    app: Option<String>,
    title: Option<String>,
    label: Option<String>,
    status: Option<String>,
    url: Option<String>,
    incognito: Option<bool>,
    file: Option<String>,
    project: Option<String>,
    #[serde(rename = "projectPath")]
    project_path: Option<String>,
}

impl Event {
    fn time(&self) -> Range<Timestamp> {
        let length = Duration::try_from_secs_f64(self.duration).unwrap_or_default().min(LONGEST_EVENT);
        self.timestamp..self.timestamp.checked_add(length).unwrap_or(self.timestamp)
    }

    /// Whether it can have happened.
    fn is_plausible(&self, now: Timestamp) -> bool {
        self.timestamp > Timestamp::UNIX_EPOCH && self.timestamp <= now + Duration::from_secs(60)
    }
}

/// A bucket is called after its watcher and its host, as in `aw-watcher-vim_barn`.
fn watcher_of(bucket: &str) -> String {
    line(bucket.split('_').next().unwrap_or_default(), 80)
}

impl Data {
    /// What may be kept of a browser's or an editor's event. None if it is excluded, or says nothing.
    fn activity(&self, watcher: &str, privacy: &Privacy) -> Option<Activity> {
        let known = |text: &Option<String>| text.clone().filter(|text| !text.is_empty() && text != "unknown");
        let program = watcher.trim_start_matches("aw-watcher-").trim_start_matches("web-");
        let (app, rules) = (known(&self.app).unwrap_or_else(|| program.to_owned()), exclusions(privacy));
        let title = [&self.title, &self.file, &self.label].into_iter().find_map(known).unwrap_or_default();
        let address = known(&self.url);
        let is_excluded = self.incognito == Some(true)
            || rules.names_an_app(&app)
            || rules.fits_a_title(&title)
            || address
                .as_ref()
                .is_some_and(|address| rules.fits_a_site(address) || is_dashboard(&title, Some(address)));
        let url = match &address {
            Some(address) => safe_address(address)?,
            None => String::new(),
        };
        let above_the_file = known(&self.file).and_then(|file| Some(file.rsplit_once('/')?.0.to_owned()));
        let folder = known(&self.project_path).or(known(&self.project)).or(above_the_file).unwrap_or_default();
        let activity = Activity {
            doing: Doing::Window,
            app: line(&app, 80),
            app_id: watcher.to_owned(),
            title: line(&if address.is_some() { title_with_safe_address(&title) } else { title }, 300),
            url,
            folder: line(&folder, 300),
        };
        (!is_excluded && [&activity.title, &activity.url, &activity.folder].iter().any(|it| !it.is_empty()))
            .then_some(activity)
    }
}
