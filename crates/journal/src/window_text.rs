//! Keeps what is new in the text that programs tell of their windows.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use nisse_privacy::{REDACTED, redact_recognised};
use nisse_sense::{Shown, Window};
use nisse_settings::Privacy;
use nisse_store::{Activity, Entry, LocalTime, Origin, Source, Store, WindowText};
use serde::Serialize;

use crate::Result;
use crate::journal::Journal;
use crate::scene::{activity_in, exclusions, may_read, without_forgetting};

/// New lines join their window's last text for this long, and up to this many bytes. A log that never stops gets no more.
const JOINING: SignedDuration = SignedDuration::from_mins(5);
const MOST_BYTES: usize = 24_000;
/// Lines that are known at least, and half of those that are known at most.
const KNOWN_LINES: usize = 3500;

/// Hashes of the lines that today has stored.
#[derive(Default)]
pub(crate) struct KnownLines {
    day: Date,
    recent: HashSet<u64>,
    older: HashSet<u64>,
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl KnownLines {
    /// The lines that this page, or else this app, has not shown today. They are known from now on.
    pub fn take_new(&mut self, day: Date, activity: &Activity, text: &str) -> String {
        if day != self.day {
            *self = Self { day, ..Self::default() };
        }
        let place = (&activity.app_id, activity.url.split('#').next());
        let is_known =
            |line: &&str| [&self.recent, &self.older].iter().any(|known| known.contains(&hash((place, line.trim()))));
        let new = text.lines().filter(|line| !is_known(line)).collect::<Vec<_>>().join("\n");
        for line in text.lines() {
            if self.recent.len() >= KNOWN_LINES {
                self.older = std::mem::take(&mut self.recent);
            }
            self.recent.insert(hash((place, line.trim())));
        }
        new
    }
}

/// The window and its redacted text, if both may be kept. The window may have changed since it was allowed.
pub(crate) fn allowed(privacy: &Privacy, window: &Window, shown: &Shown) -> Option<(Activity, String)> {
    let (mut window, rules) = (window.clone(), exclusions(privacy));
    for said in &mut window.evidence {
        (said.name, said.address) = (shown.name.clone(), shown.address.clone());
    }
    if !may_read(privacy, &window) || rules.judge(window.described(), &shown.name, &window.evidence).is_some() {
        return None;
    }
    // A label may stand on another line than its secret, so no line is dropped before this.
    let redacted = redact_recognised(&shown.text);
    let lines = shown.text.lines().enumerate();
    let fleeting: HashSet<&str> =
        lines.filter(|(number, _)| shown.fleeting.contains(number)).map(|(_, line)| line).collect();
    let (mut kept, mut shows_the_token) = (Vec::new(), false);
    for line in redacted.lines() {
        let is_bullets = line.chars().all(|letter| "•●* ".contains(letter));
        if !fleeting.contains(line) && !is_bullets {
            kept.push(if shows_the_token { REDACTED.to_owned() } else { without_forgetting(line) });
        }
        shows_the_token = line.contains("nisse token");
    }
    Some((activity_in(&window), kept.join("\n")))
}

impl Journal<'_> {
    /// Keeps the new lines of what a window showed at a time.
    pub fn note_text(&self, at: LocalTime, window: &Window, shown: &Shown) -> Result<()> {
        let Some((activity, text)) = allowed(&self.settings.privacy, window, shown) else { return Ok(()) };
        self.add_text(at, &activity, &text)
    }

    /// The same, of a text that is redacted already.
    pub fn add_text(&self, at: LocalTime, activity: &Activity, text: &str) -> Result<()> {
        let activity = Activity { folder: String::new(), ..activity.clone() };
        let new = self.memory.kept().lines.take_new(at.day(), &activity, text);
        if !new.contains(char::is_alphanumeric) {
            return Ok(());
        }
        let (_lock, store) = (self.lock()?, self.store);
        if self.is_withdrawn(at.instant)? {
            return Ok(());
        }
        let is_open = |last: &WindowText| {
            last.activity == activity
                && last.at.day() == at.day()
                && (last.ended..last.at.instant + JOINING).contains(&at.instant)
        };
        Ok(store.atomically(|| {
            let (id, began, text) = match store.last_window_text()?.filter(is_open) {
                Some(last) => {
                    let earlier = store.text_of(Source::WindowTexts.record(last.id))?;
                    if earlier.len() + new.len() > MOST_BYTES {
                        return Ok(());
                    }
                    store.extend_window_text(last.id, at.instant)?;
                    (last.id, last.at, joined(&earlier, &new))
                }
                None => (store.add_window_text(at, &activity)?, at, new),
            };
            let origin = if activity.url.is_empty() { Origin::Text } else { Origin::Page };
            let (subject, app, title) = (Source::WindowTexts.record(id), activity.app.clone(), activity.title.clone());
            nisse_recall::index(
                store,
                &Entry { subject, origin, at: began.instant, app, title, text },
                &activity.app_id,
            )
        })?)
    }
}

/// A line that was being typed gives way to what it became.
fn joined(earlier: &str, new: &str) -> String {
    let (before, last) = earlier.rsplit_once('\n').unwrap_or(("", earlier));
    let kept = if new.starts_with(last) { before } else { earlier };
    format!("{kept}\n{new}").trim_start_matches('\n').to_owned()
}

/// A page or a window whose text is saved. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Visit {
    /// When.
    pub time: LocalTime,
    /// The app's name.
    pub app: String,
    /// The window's title.
    pub title: String,
    /// The page's address.
    pub url: Option<String>,
}

impl Visit {
    pub(crate) fn of(time: LocalTime, Activity { app, title, url, .. }: Activity) -> Self {
        Self { time, app, title, url: Some(url).filter(|url| !url.is_empty()) }
    }
}

/// The same, with that text.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct SavedText {
    /// Where it was seen.
    #[serde(flatten)]
    pub visit: Visit,
    /// What that window had shown by then, that day.
    pub text: String,
}

/// The text of the moment or the visit at an instant. Only new lines are stored, so its window's earlier ones count.
pub fn saved_text(store: &Store, at: Timestamp) -> nisse_store::Result<Option<SavedText>> {
    let utc = jiff::tz::Offset::UTC.to_datetime(at).date();
    for day in [Ok(utc), utc.yesterday(), utc.tomorrow()].into_iter().flatten() {
        let texts =
            store.window_texts(day)?.into_iter().map(|it| (it.at, it.activity, Source::WindowTexts.record(it.id)));
        let moments = store.moments(day)?.into_iter().map(|it| (it.at, it.activity, Source::Moments.record(it.id)));
        let all: Vec<_> = texts.chain(moments).collect();
        let Some((time, activity, record)) = all.iter().find(|(time, ..)| time.instant == at) else { continue };
        let mut parts = Vec::new();
        for (earlier, window, other) in &all {
            let is_same = (&window.app, &window.title, &window.url) == (&activity.app, &activity.title, &activity.url);
            if other == record || is_same && other.source == Source::WindowTexts && earlier.instant < at {
                parts.push(store.text_of(*other)?);
            }
        }
        let text = parts.join("\n");
        let text = text[text.ceil_char_boundary(text.len().saturating_sub(4 * MOST_BYTES))..].trim().to_owned();
        return Ok(Some(SavedText { visit: Visit::of(*time, activity.clone()), text }));
    }
    Ok(None)
}
