//! A day's time as it counts: the spans, refined by outside watchers, each with its project.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use nisse_privacy::App;
use nisse_store::{Activity, Assignment, Doing, LocalTime, Result, Span, Store};

use super::Matcher;
use crate::timeline::spans;

/// A stretch with one activity and one project.
#[derive(Clone, Debug, PartialEq)]
pub struct Stay {
    /// When it began.
    pub from: LocalTime,
    /// When it ended.
    pub to: Timestamp,
    /// What was in front.
    pub activity: Activity,
    /// The project that it belongs to.
    pub project: Option<String>,
}

impl From<Span> for Stay {
    fn from(span: Span) -> Self {
        Self { from: span.began, to: span.ended, activity: span.activity, project: None }
    }
}

impl Stay {
    pub(crate) fn length(&self) -> SignedDuration {
        self.to.duration_since(self.from.instant)
    }

    /// Its app's name, or what it is instead of a window.
    pub fn app(&self) -> &str {
        if self.activity.doing == Doing::Window { &self.activity.app } else { self.activity.doing.word() }
    }

    /// Its title, without its app's name.
    pub fn subject(&self) -> String {
        super::subjects::subject(&self.activity)
    }

    /// The part of it within a time, if there is any.
    pub fn within(&self, time: &Range<Timestamp>) -> Option<Self> {
        let (from, to) = (self.from.instant.max(time.start), self.to.min(time.end));
        (from < to).then(|| Self { from: LocalTime { instant: from, ..self.from }, to, ..self.clone() })
    }
}

/// A time in pieces that cross no midnight. An instant is one piece.
pub(crate) fn by_days(time: Range<Timestamp>, zone: &TimeZone) -> Vec<(LocalTime, Timestamp)> {
    let (mut pieces, mut from) = (Vec::new(), LocalTime::new(time.start, zone));
    loop {
        let midnight = from.day().tomorrow().and_then(|day| zone.to_timestamp(day.into())).unwrap_or(time.end);
        if midnight >= time.end || midnight <= from.instant {
            pieces.push((from, time.end));
            return pieces;
        }
        pieces.push((from, midnight));
        from = LocalTime::new(midnight, zone);
    }
}

/// In order, and each ending where the next begins at the latest.
pub(crate) fn one_at_a_time(mut stays: Vec<Stay>) -> Vec<Stay> {
    stays.retain(|stay| stay.length().is_positive());
    stays.sort_by_key(|stay| stay.from.instant);
    for next in 1..stays.len() {
        stays[next - 1].to = stays[next - 1].to.min(stays[next].from.instant);
    }
    stays
}

/// Lays one sequence over another. `combine` is given each piece of the upper with what lies under it, if anything
/// does, and says what is there instead; with none, what was there stays. The upper's are one at a time.
pub(crate) fn lay(
    lower: Vec<Stay>,
    upper: &[Stay],
    combine: impl Fn(Option<&Stay>, Stay) -> Option<Stay>,
) -> Vec<Stay> {
    if upper.is_empty() {
        return lower;
    }
    let pieces = |time: Range<Timestamp>| {
        let first = upper.partition_point(|stay| stay.to <= time.start);
        upper[first..]
            .iter()
            .take_while(move |stay| stay.from.instant < time.end)
            .filter_map(move |stay| stay.within(&time))
    };
    let (mut laid, mut reached) = (Vec::new(), Timestamp::MIN);
    for under in &lower {
        laid.extend(pieces(reached..under.from.instant).filter_map(|piece| combine(None, piece)));
        let mut rest = under.from.instant;
        for piece in pieces(under.from.instant..under.to).filter_map(|piece| combine(Some(under), piece)) {
            laid.extend(under.within(&(rest..piece.from.instant)));
            rest = piece.to;
            laid.push(piece);
        }
        laid.extend(under.within(&(rest..under.to)));
        reached = reached.max(under.to);
    }
    laid.extend(pieces(reached..Timestamp::MAX).filter_map(|piece| combine(None, piece)));
    laid
}

pub(crate) fn is_browser(activity: &Activity) -> bool {
    !activity.url.is_empty() || App { name: &activity.app, id: &activity.app_id, description: "" }.is_browser()
}

/// A watcher goes on reporting while its program is in the background, so it only adds to what was in front.
pub(crate) fn refined(window: &Activity, watched: &Activity) -> Option<Activity> {
    let names_the_file =
        watched.title.rsplit('/').next().is_some_and(|name| !name.is_empty() && window.title.contains(name));
    let (app, editor) = (window.app_id.to_lowercase(), watched.app.to_lowercase());
    let is_the_editor = names_the_file
        || !window.folder.is_empty()
        || app.len() > 2 && (editor.contains(&app) || app.contains(&editor));
    let Activity { title, url, folder, .. } = watched.clone();
    match window.doing {
        Doing::Window if is_browser(window) => {
            (window.url.is_empty() && !url.is_empty()).then(|| Activity { title, url, ..window.clone() })
        }
        Doing::Window if is_the_editor && !folder.is_empty() => Some(Activity { title, folder, ..window.clone() }),
        _ => None,
    }
}

fn with_watchers(mut stays: Vec<Stay>, heartbeats: Vec<Span>) -> Vec<Stay> {
    let kind = |stay: &Stay| (stay.activity.folder.is_empty(), stay.activity.url.is_empty());
    let mut heartbeats: Vec<Stay> = heartbeats.into_iter().map(Stay::from).collect();
    heartbeats.sort_by_key(kind);
    for of_a_kind in heartbeats.chunk_by(|one, next| kind(one) == kind(next)) {
        stays = lay(stays, &one_at_a_time(of_a_kind.to_vec()), |under, piece| {
            match under.filter(|under| under.activity.doing != Doing::Desktop) {
                Some(under) => Some(Stay { activity: refined(&under.activity, &piece.activity)?, ..piece }),
                None => Some(piece),
            }
        });
    }
    stays
}

fn with_assignment(stays: Vec<Stay>, Assignment { from, to, project, added, note, .. }: Assignment) -> Vec<Stay> {
    let assigned = Stay { from, to, activity: Activity { title: note, ..Doing::Elsewhere.into() }, project };
    lay(stays, &[assigned], |under, piece| match under.filter(|under| under.activity.doing.is_present()) {
        Some(under) => Some(Stay { activity: under.activity.clone(), ..piece }),
        None => added.then_some(piece),
    })
}

/// A day's stays, in order.
pub(crate) fn stays(store: &Store, day: Date, projects: &Matcher) -> Result<Vec<Stay>> {
    let recorded = spans(store, day, day)?.into_iter().map(Stay::from).collect();
    let mut stays = with_watchers(recorded, store.heartbeats(day)?);
    for stay in &mut stays {
        stay.project = projects.project_of(&stay.activity).map(str::to_owned);
    }
    Ok(store.assignments(day)?.into_iter().fold(stays, with_assignment))
}

/// The stays between two times, in order.
pub fn stays_within(store: &Store, since: LocalTime, until: LocalTime) -> Result<Vec<Stay>> {
    let (projects, mut found) = (Matcher::load(store)?, Vec::new());
    for day in days(store, since.day().min(until.day()), until.day().max(since.day()))? {
        found.extend(
            stays(store, day, &projects)?.iter().filter_map(|stay| stay.within(&(since.instant..until.instant))),
        );
    }
    Ok(found)
}

/// The days from one to another; of a long range, only those that the journal has.
pub(crate) fn days(store: &Store, first: Date, last: Date) -> Result<Vec<Date>> {
    if last.duration_since(first) > SignedDuration::from_hours(62 * 24) {
        return Ok(store.journal_days()?.into_iter().filter(|day| (first..=last).contains(day)).collect());
    }
    Ok(first.series(jiff::Span::new().days(1)).take_while(|day| *day <= last).collect())
}
