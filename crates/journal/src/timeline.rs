//! A day in order. The fields are public names.

use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp};
use nisse_privacy::site_of;
use nisse_store::{Assignment, Doing, LocalTime, Result, Span, Store};
use serde::Serialize;

use crate::describe::Told;
use crate::recorder::LAPSE;
use crate::speech::Said;
use crate::window_text::Visit;
use crate::work::stays::{Stay, stays};
use crate::work::subjects::subject;
use crate::work::{Matcher, TitleTime, titles, totals};

/// A hole between two spans that is shorter than this is not shown.
const HOLE: SignedDuration = SignedDuration::from_secs(5);
/// Several stays in a row that are each shorter than this, in one app, are one block.
const BRIEF: SignedDuration = SignedDuration::from_secs(30);
const LOADING: SignedDuration = SignedDuration::from_secs(2);

/// An unbroken stretch on one project or one subject, or a gap.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Block {
    /// When it began.
    pub from: LocalTime,
    /// When it ended.
    pub to: LocalTime,
    /// `window`, `private`, `desktop`, `elsewhere` for added time, a kind of gap, or `unknown` where nothing was recorded.
    pub doing: &'static str,
    /// The project that all of it belongs to.
    pub project: Option<String>,
    /// What all of it was about: the window's subject, or else its site.
    pub about: Option<String>,
    /// The app's name. A project's block may have several, and this had the most time.
    pub app: Option<String>,
    /// The address of its page, if it has only one.
    pub url: Option<String>,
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
    /// The pages and windows whose text is saved.
    pub visits: Vec<Visit>,
    /// The stretches that the owner has given to a project, or added.
    pub assignments: Vec<Assignment>,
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

fn follows(one: &Stay, next: &Stay) -> bool {
    next.from.instant.duration_since(one.to) <= HOLE
        && one.activity.doing == next.activity.doing
        && one.project == next.project
}

/// What all of some stays have in common, but for the instants in which a page was loading.
fn shared(stays: &[&Stay], value: impl Fn(&Stay) -> Option<String>) -> Option<String> {
    let mut stays = stays.to_vec();
    if stays.iter().any(|stay| stay.length() >= LOADING) {
        stays.retain(|stay| stay.length() >= LOADING);
    }
    let first = value(stays.first()?).filter(|first| !first.is_empty());
    stays.iter().all(|stay| value(stay) == first).then_some(first)?
}

fn block(stays: &[&Stay]) -> Block {
    let (first, last) = (stays[0], stays[stays.len() - 1]);
    let longest_app = totals(stays.iter().copied(), |stay| &stay.activity.app).into_iter().next();
    Block {
        from: first.from,
        to: LocalTime { instant: last.to, ..last.from },
        doing: first.activity.doing.word(),
        project: first.project.clone(),
        about: shared(stays, |stay| Some(subject(&stay.activity)))
            .or_else(|| shared(stays, |stay| site_of(&stay.activity.url))),
        app: Some(longest_app.map_or(&first.activity.app, |(app, _)| app).clone()).filter(|app| !app.is_empty()),
        url: shared(stays, |stay| Some(stay.activity.url.clone())),
        titles: titles(stays.iter().copied()),
    }
}

fn blocks(stays: &[Stay]) -> Vec<Block> {
    // Between two windows, none has the focus for an instant.
    let stays: Vec<&Stay> =
        stays.iter().filter(|stay| stay.activity.doing != Doing::Desktop || stay.length() >= HOLE).collect();
    let is_same_work = |one: &&Stay, next: &&Stay| {
        let is_same_window = one.app() == next.app() && subject(&one.activity) == subject(&next.activity);
        follows(one, next) && (one.project.is_some() || is_same_window)
    };
    let stretches: Vec<&[&Stay]> = stays.chunk_by(is_same_work).collect();
    let is_brief = |stretch: &[&Stay]| stretch.iter().map(|stay| stay.length()).sum::<SignedDuration>() < BRIEF;
    let are_glances = |one: &&[&Stay], next: &&[&Stay]| {
        is_brief(one) && is_brief(next) && follows(one[one.len() - 1], next[0]) && one[0].app() == next[0].app()
    };
    let mut blocks: Vec<Block> = Vec::new();
    for next in stretches.chunk_by(are_glances).map(|stretches| block(&stretches.concat())) {
        if let Some(from) =
            blocks.last().map(|last| last.to).filter(|to| next.from.instant.duration_since(to.instant) > HOLE)
        {
            let (project, about, app, url, titles) = Default::default();
            blocks.push(Block { from, to: next.from, doing: "unknown", project, about, app, url, titles });
        }
        blocks.push(next);
    }
    blocks
}

/// All that the journal tells of a day, or of the part of it within `time`.
pub fn day(store: &Store, day: Date, time: &Range<Time>) -> Result<Day> {
    let mut blocks = blocks(&stays(store, day, &Matcher::load(store)?)?);
    blocks.retain(|block| block.from.civil().time() < time.end && block.to.civil() > day.to_datetime(time.start));
    let within = |at: LocalTime| time.contains(&at.civil().time());
    let moments = store.moments(day)?.iter().map(Told::of).filter(|told| within(told.time)).collect();
    let visits = store.window_texts(day)?.into_iter().filter(|text| within(text.at));
    let visits = visits.map(|text| Visit::of(text.at, text.activity)).collect();
    let digests = store.digests(day)?.into_iter().map(Told::from).filter(|told| within(told.time)).collect();
    let mut passages = store.passages(day)?;
    passages.retain(|passage| within(passage.at));
    Ok(Day {
        day,
        blocks,
        moments,
        visits,
        assignments: store.assignments(day)?,
        digests,
        speech: Said::of(store, &passages)?,
    })
}
