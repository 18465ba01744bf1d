//! Takes ActivityWatch's export as spans, and its categories as projects.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use nisse_sense::Window;
use nisse_settings::Privacy;
use nisse_store::{Activity, Doing, LocalTime, ProjectRules};
use serde::{Deserialize, Serialize};

use super::{Event, watcher_of};
use crate::journal::Journal;
use crate::recorder::index_span;
use crate::scene::activity_of;
use crate::timeline::spans;
use crate::work::add_project;
use crate::work::stays::{Stay, by_days, lay, one_at_a_time, refined};
use crate::{Error, Result};

/// A watcher looks every second or so, and ActivityWatch closes holes up to this long when it counts.
const HOLE: SignedDuration = SignedDuration::from_secs(5);

/// An export of buckets, of categories, or of both.
#[derive(Deserialize)]
pub struct Export {
    buckets: Option<BTreeMap<String, Bucket>>,
    #[serde(alias = "classes")]
    categories: Option<Vec<Category>>,
}

#[derive(Deserialize)]
struct Bucket {
    #[serde(rename = "type")]
    kind: String,
    hostname: Option<String>,
    events: Option<Vec<Event>>,
}

#[derive(Deserialize)]
struct Category {
    name: Vec<String>,
    rule: Option<CategoryRule>,
}

#[derive(Deserialize)]
struct CategoryRule {
    regex: Option<String>,
    ignore_case: Option<bool>,
}

/// What an import took. The fields are public names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Imported {
    /// The time at the machine that the journal did not have.
    pub seconds: i64,
    /// The days on which that lies.
    pub days: usize,
    /// The categories that are projects now.
    pub projects: Vec<String>,
    /// The categories and the buckets that were left out, each with why.
    pub left_out: Vec<String>,
}

impl Export {
    /// Reads its JSON.
    pub fn parse(text: &str) -> Result<Self> {
        match serde_json::from_str::<Self>(text) {
            Ok(Self { buckets: None, categories: None }) => {
                Err(Error::NoExport("it has neither buckets nor categories".to_owned()))
            }
            Ok(export) => Ok(export),
            Err(_) if !text.trim_start().starts_with('{') => {
                Err(Error::NoExport("it is not JSON; export all buckets as JSON, not as CSV".to_owned()))
            }
            Err(error) => Err(Error::NoExport(error.to_string())),
        }
    }

    /// What the buckets of one kind hold, one thing at a time. With a host, only that one's.
    fn stays(&self, kind: &str, host: Option<&str>, activity: impl Fn(&str, &Event) -> Option<Activity>) -> Vec<Stay> {
        let (zone, now, mut stays) = (TimeZone::system(), Timestamp::now(), Vec::new());
        for (name, bucket) in self.buckets.iter().flatten().filter(|(_, bucket)| bucket.kind == kind) {
            if host.is_some() && host != Some(bucket.hostname.as_deref().unwrap_or_default()) {
                continue;
            }
            let watcher = watcher_of(name);
            let mut events: Vec<&Event> =
                bucket.events.iter().flatten().filter(|event| event.is_plausible(now)).collect();
            events.sort_by_key(|event| event.timestamp);
            for (number, event) in events.iter().enumerate() {
                let (next, end) = (events.get(number + 1).map(|next| next.timestamp), event.time().end.min(now));
                let to = next.filter(|next| *next > end && next.duration_since(end) <= HOLE).unwrap_or(end);
                let from = LocalTime::new(event.timestamp, &zone);
                stays.extend(activity(&watcher, event).map(|activity| Stay { from, to, activity, project: None }));
            }
        }
        one_at_a_time(stays)
    }

    /// Each host's windows, less its absences, with what the browsers' and editors' watchers add.
    fn timeline(&self, privacy: &Privacy) -> Vec<Stay> {
        let window = |_: &str, event: &Event| {
            let (app, title) = (event.data.app.clone()?, event.data.title.clone().unwrap_or_default());
            Some(activity_of(privacy, &Window { app_id: app.clone(), app, title, ..Window::default() }))
        };
        let absence =
            |_: &str, event: &Event| (event.data.status.as_deref() == Some("afk")).then(|| Doing::Away.into());
        let hosts: BTreeSet<&str> =
            self.buckets.iter().flatten().map(|(_, bucket)| bucket.hostname.as_deref().unwrap_or_default()).collect();
        let mut all = Vec::new();
        for host in hosts {
            let windows = self.stays("currentwindow", Some(host), window);
            let its = lay(windows, &self.stays("afkstatus", Some(host), absence), |under, away| under.map(|_| away));
            all = lay(all, &its, |under, piece| {
                under.is_none_or(|under| !under.activity.doing.is_present()).then_some(piece)
            });
        }
        let has_windows = !all.is_empty();
        for kind in ["app.editor.activity", "web.tab.current"] {
            let watched = self.stays(kind, None, |watcher, event| event.data.activity(watcher, privacy));
            all = lay(all, &watched, |under, piece| match under {
                Some(under) => Some(Stay { activity: refined(&under.activity, &piece.activity)?, ..piece }),
                None => (!has_windows).then_some(piece),
            });
        }
        all
    }
}

impl Journal<'_> {
    /// Takes an export. Time that the journal already has stays as it is, so a second import adds nothing.
    pub fn import(&self, export: &Export) -> Result<Imported> {
        let mut imported = Imported::default();
        let (zone, mut days) = (TimeZone::system(), BTreeMap::<Date, Vec<Stay>>::new());
        for stay in export.timeline(&self.settings.privacy) {
            for (from, to) in by_days(stay.from.instant..stay.to, &zone) {
                days.entry(from.day()).or_default().push(Stay { from, to, ..stay.clone() });
            }
        }
        let mut length = SignedDuration::ZERO;
        for (day, stays) in days {
            let _lock = self.lock()?;
            let added = self.store.atomically(|| self.add_stays(day, &stays))?;
            length += added;
            imported.days += usize::from(added.is_positive());
        }
        imported.seconds = length.as_secs_f64().round() as i64;

        let known = ["currentwindow", "afkstatus", "app.editor.activity", "web.tab.current"];
        for (name, bucket) in export.buckets.iter().flatten().filter(|(_, bucket)| !known.contains(&&*bucket.kind)) {
            imported.left_out.push(format!("the bucket {name}, as nisse has no use for {}", bucket.kind));
        }
        // In ActivityWatch the deepest category wins, and here the first.
        let mut categories: Vec<&Category> = export.categories.iter().flatten().collect();
        categories.sort_by_key(|category| std::cmp::Reverse(category.name.len()));
        for Category { name, rule } in categories {
            let Some(CategoryRule { regex: Some(regex), ignore_case }) = rule else { continue };
            let pattern =
                if *ignore_case == Some(true) && !regex.is_empty() { format!("(?i){regex}") } else { regex.clone() };
            let name = name.join(" > ");
            match add_project(self.store, &name, ProjectRules { patterns: vec![pattern], ..ProjectRules::default() }) {
                Ok(project) => imported.projects.push(project.name),
                Err(Error::Refused(why)) => imported.left_out.push(format!("the category {name}, as {why}")),
                Err(other) => return Err(other),
            }
        }
        Ok(imported)
    }

    /// Gives the time at the machine that was new.
    fn add_stays(&self, day: Date, stays: &[Stay]) -> nisse_store::Result<SignedDuration> {
        // The journal's days may have begun by another zone's clock.
        let ours = spans(self.store, day.yesterday().unwrap_or(day), day.tomorrow().unwrap_or(day))?;
        let ours = one_at_a_time(ours.into_iter().map(Stay::from).collect());
        let mut new = Vec::new();
        for stay in stays {
            let mut rest = stay.from.instant;
            for known in
                ours[ours.partition_point(|known| known.to <= rest)..].iter().take_while(|it| it.from.instant < stay.to)
            {
                new.extend(stay.within(&(rest..known.from.instant)));
                rest = known.to;
            }
            new.extend(stay.within(&(rest..stay.to)));
        }
        new.retain(|stay| stay.length() >= SignedDuration::from_millis(1));
        let mut titles = HashSet::new();
        for stay in &new {
            let id = self.store.begin_span(stay.from, &stay.activity)?;
            self.store.extend_span(id, stay.to, false)?;
            if !stay.activity.title.is_empty() && titles.insert((&stay.activity.app, &stay.activity.title)) {
                index_span(self.store, id, stay.from, stay.activity.clone())?;
            }
        }
        Ok(new.iter().filter(|stay| stay.activity.doing.is_present()).map(Stay::length).sum())
    }
}
