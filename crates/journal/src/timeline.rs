//! The spans, summed up: a day in order, and time by app. The fields are public names.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp};
use nisse_store::{Doing, LocalTime, Result, Span, Store};
use serde::Serialize;

use crate::describe::Told;
use crate::recorder::LAPSE;
use crate::speech::Said;

/// Titles named for an app or a block.
const TITLES: usize = 5;
/// A hole between two spans that is shorter than this is not shown.
const HOLE: SignedDuration = SignedDuration::from_secs(5);

/// How long one title was in front.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct TitleTime {
    /// The title.
    pub title: String,
    /// How long.
    pub seconds: i64,
}

/// How long one app was in front.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct AppTime {
    /// Its name; `private` for the excluded windows, and `desktop` for none.
    pub app: String,
    /// How long.
    pub seconds: i64,
    /// The titles that were longest in front.
    pub titles: Vec<TitleTime>,
}

/// Where the time went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct TimeReport {
    /// The time at the machine.
    pub seconds: i64,
    /// The same by app, longest first.
    pub apps: Vec<AppTime>,
    /// The same by day.
    #[schemars(with = "BTreeMap<String, i64>")]
    pub days: BTreeMap<Date, i64>,
    /// The seconds of each kind of gap: `away`, `locked`, `asleep` and `paused`.
    pub gaps: BTreeMap<&'static str, i64>,
}

/// An unbroken stay in one app, or a gap.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Block {
    /// When it began.
    pub from: LocalTime,
    /// When it ended.
    pub to: LocalTime,
    /// `window`, `private`, `desktop`, a kind of gap, or `unknown` where nothing was recorded.
    pub doing: &'static str,
    /// The app's name.
    pub app: Option<String>,
    /// The titles that were longest in front.
    pub titles: Vec<TitleTime>,
}

/// All that the journal tells of a day.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Day {
    /// Which.
    #[schemars(with = "String")]
    pub day: Date,
    /// What was in front, in order.
    pub blocks: Vec<Block>,
    /// The entries.
    pub moments: Vec<Told>,
    /// The digests.
    pub digests: Vec<Told>,
    /// What was said, while capture was on.
    pub speech: Vec<Said>,
}

/// The spans of some days, with the present one carried on to now.
pub(crate) fn spans(store: &Store, first: Date, last: Date) -> Result<Vec<Span>> {
    let (mut spans, now) = (store.spans(first, last)?, Timestamp::now());
    for span in spans.iter_mut().filter(|span| span.ongoing && (span.ended..span.ended + LAPSE).contains(&now)) {
        span.ended = now;
    }
    Ok(spans)
}

/// What there is of the spans within a stretch of time that ends at `until`.
pub(crate) fn spans_within(store: &Store, since: LocalTime, until: LocalTime) -> Result<Vec<Span>> {
    let mut spans = spans(store, since.day().min(until.day()), until.day().max(since.day()))?;
    for span in &mut spans {
        (span.began.instant, span.ended) = (span.began.instant.max(since.instant), span.ended.min(until.instant));
    }
    spans.retain(|span| span.length().is_positive());
    Ok(spans)
}

/// The total length for each key, longest first.
fn totals<'a, K: Ord>(spans: impl IntoIterator<Item = &'a Span>, key: impl Fn(&'a Span) -> K) -> Vec<(K, i64)> {
    let mut totals: BTreeMap<K, SignedDuration> = BTreeMap::new();
    spans.into_iter().for_each(|span| *totals.entry(key(span)).or_default() += span.length());
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|(_, total)| -*total);
    totals.into_iter().map(|(key, total)| (key, total.as_secs_f64().round() as i64)).collect()
}

fn titles<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Vec<TitleTime> {
    let titled = spans.into_iter().filter(|span| !span.activity.title.is_empty());
    let longest = totals(titled, |span| &span.activity.title).into_iter().take(TITLES);
    longest.map(|(title, seconds)| TitleTime { title: title.clone(), seconds }).collect()
}

fn name(span: &Span) -> &str {
    if span.activity.doing == Doing::Window { &span.activity.app } else { span.activity.doing.word() }
}

impl TimeReport {
    pub(crate) fn of(spans: &[Span]) -> Self {
        let (present, gaps): (Vec<&Span>, Vec<&Span>) = spans.iter().partition(|span| span.activity.doing.is_present());
        let present = || present.iter().copied();
        let app = |(app, seconds): (&str, i64)| AppTime {
            app: app.to_owned(),
            seconds,
            titles: titles(present().filter(|span| name(span) == app)),
        };
        Self {
            seconds: totals(present(), |_| ()).pop().map_or(0, |(_, seconds)| seconds),
            apps: totals(present(), name).into_iter().filter(|(_, seconds)| *seconds > 0).map(app).collect(),
            days: totals(present(), |span| span.began.day()).into_iter().collect(),
            gaps: totals(gaps, |span| span.activity.doing.word()).into_iter().collect(),
        }
    }
}

/// Where the time went on a day, or in the week that ends with it.
pub fn report(store: &Store, last: Date, week: bool) -> Result<TimeReport> {
    let first = if week { last.saturating_sub(jiff::Span::new().days(6)) } else { last };
    Ok(TimeReport::of(&spans(store, first, last)?))
}

/// Where the time went in a part of a day.
pub fn report_within(store: &Store, day: Date, time: &Range<Time>) -> Result<TimeReport> {
    let mut spans = spans(store, day, day)?;
    for span in &mut spans {
        let instant = |at: Time| span.began.offset.to_timestamp(day.to_datetime(at)).unwrap_or(span.began.instant);
        (span.began.instant, span.ended) =
            (span.began.instant.max(instant(time.start)), span.ended.min(instant(time.end)));
    }
    spans.retain(|span| span.length().is_positive());
    Ok(TimeReport::of(&spans))
}

pub(crate) fn blocks(spans: &[Span]) -> Vec<Block> {
    let hole = |one: &Span, next: &Span| next.began.instant.duration_since(one.ended) > HOLE;
    // Between two windows, none has the focus for an instant.
    let spans: Vec<&Span> =
        spans.iter().filter(|span| span.activity.doing != Doing::Desktop || span.length() >= HOLE).collect();
    let mut blocks: Vec<Block> = Vec::new();
    for stay in spans.chunk_by(|one, next| name(one) == name(next) && !hole(one, next)) {
        let (first, last) = (&stay[0], &stay[stay.len() - 1]);
        if let Some(from) =
            blocks.last().map(|block| block.to).filter(|to| first.began.instant.duration_since(to.instant) > HOLE)
        {
            blocks.push(Block { from, to: first.began, doing: "unknown", app: None, titles: Vec::new() });
        }
        blocks.push(Block {
            from: first.began,
            to: LocalTime { instant: last.ended, ..last.began },
            doing: first.activity.doing.word(),
            app: Some(first.activity.app.clone()).filter(|app| !app.is_empty()),
            titles: titles(stay.iter().copied()),
        });
    }
    blocks
}

/// All that the journal tells of a day, or of the part of it within `time`.
pub fn day(store: &Store, day: Date, time: &Range<Time>) -> Result<Day> {
    let mut blocks = blocks(&spans(store, day, day)?);
    blocks.retain(|block| block.from.civil().time() < time.end && block.to.civil() > day.to_datetime(time.start));
    let within = |told: &Told| time.contains(&told.time.civil().time());
    let moments = store.moments(day)?.iter().map(Told::of).filter(within).collect();
    let digests = store.digests(day)?.into_iter().map(Told::from).filter(within).collect();
    let mut passages = store.passages(day)?;
    passages.retain(|passage| time.contains(&passage.at.civil().time()));
    Ok(Day { day, blocks, moments, digests, speech: Said::of(store, &passages)? })
}
