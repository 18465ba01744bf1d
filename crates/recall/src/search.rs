//! Answers a query: first what has all its words, then what has most of them, then what means much the same.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use nisse_store::{Entry, FilingId, LocalTime, Origin, Side, Source, Store, Within};
use serde::Serialize;

use crate::meaning::{Meaning, passages};
use crate::query::{Query, expression};
use crate::snippet::{Sightings, opening};
use crate::{compounds, pages};

/// Below this cosine, a text has nothing to do with a query. A single word that is nowhere is more often a name
/// than a description, and must come nearer.
const RELATED: f32 = 0.19;
const RELATED_TO_A_WORD: f32 = 0.25;
/// Nor is one worth showing that is this much further away than the nearest.
const SPREAD: f32 = 0.08;
/// Candidates for each hit wanted. The same screen is often seen many times, and is shown once.
const SPARE: u32 = 60;
/// Entries of one window on one day that are looked at.
const PER_WINDOW: usize = 3;

/// Why something was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    /// It has all the query's words.
    Words,
    /// It has most of them.
    SomeWords,
    /// It is near in meaning.
    Meaning,
}

/// Something found. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Hit {
    /// When it was seen, said or filed.
    pub time: LocalTime,
    /// Where it comes from.
    pub source: Origin,
    /// The app that had the focus.
    pub app: Option<String>,
    /// The window's or the document's title, or the screenshot's name.
    pub title: String,
    /// Where the document is.
    pub path: Option<String>,
    /// The address of the page that it was seen on.
    pub url: Option<String>,
    /// The page of a PDF that the snippet is on, counted from 1.
    pub page: Option<usize>,
    /// How many of its pages were not searched: scans that wait or cannot be read, and those past a limit.
    pub unread_pages: usize,
    /// The part of it that was found.
    pub snippet: String,
    /// Why.
    pub matched: Matched,
    /// The segment of capture that it was said in, or whose media covers it.
    pub segment: Option<i64>,
    /// How far into that segment it is.
    pub offset_seconds: Option<f64>,
    /// Which side spoke.
    pub side: Option<Side>,
    /// The document's line of the ledger.
    pub id: Option<i64>,
    /// The document's path, byte for byte. It may have been moved or deleted since nisse last looked.
    #[serde(skip)]
    pub place: Option<PathBuf>,
}

/// The part of an entry that was found.
struct Excerpt {
    snippet: String,
    page: Option<usize>,
}

impl From<Sightings> for Excerpt {
    fn from(sightings: Sightings) -> Self {
        Self { snippet: sightings.snippet(), page: sightings.page() }
    }
}

struct Gatherer<'a> {
    store: &'a Store,
    limit: usize,
    zone: TimeZone,
    seen: HashSet<i64>,
    windows: HashMap<(Date, String, String), usize>,
    hits: Vec<Hit>,
}

/// Up to `limit` hits, best first. `meaning` gives the query's, and is not called if words find enough.
pub fn search<E: From<nisse_store::Error>>(
    store: &Store,
    query: &Query,
    within: &Within,
    limit: u32,
    meaning: impl FnOnce() -> Result<Option<Meaning>, E>,
) -> Result<Vec<Hit>, E> {
    let mut found = Gatherer {
        store,
        limit: limit as usize,
        zone: TimeZone::system(),
        seen: HashSet::new(),
        windows: HashMap::new(),
        hits: Vec::new(),
    };
    let candidates = limit * SPARE;
    for id in store.entries_matching(&expression(query.terms(), "AND"), within, candidates)? {
        found.add(id, Matched::Words, |entry| Some(Sightings::new(&entry.text, query.terms()).into()))?;
    }
    if query.is_exact() {
        return Ok(found.hits);
    }
    if let Some(parts) = compounds::expression(query.terms()).filter(|_| found.hits.len() < found.limit) {
        for id in store.entries_matching(&parts, &Within { documents: true, ..within.clone() }, limit * 4)? {
            found.add(id, Matched::Words, |entry| Some(Sightings::new(&entry.text, query.terms()).into()))?;
        }
    }
    let loose = query.loose_terms();
    // Of two words, one is too few; of a Chinese sentence's pairs, half straddle two words.
    let needed = if loose == query.terms() { (loose.len() * 2).div_ceil(3) } else { loose.len().div_ceil(2) };
    if found.hits.is_empty() && !loose.is_empty() && (needed < loose.len() || loose != query.terms()) {
        for id in store.entries_matching(&expression(&loose, "OR"), within, limit * 4)? {
            found.add(id, Matched::SomeWords, |entry| {
                let sightings = Sightings::new(&format!("{}\n{}", entry.text, entry.title), &loose);
                (sightings.distinct() >= needed).then(|| sightings.into())
            })?;
        }
    }
    if let Some(meaning) = (found.hits.len() < found.limit).then(meaning).transpose()?.flatten() {
        let least = if query.terms().len() > 1 { RELATED } else { RELATED_TO_A_WORD };
        for (id, vector) in nearest(store, &meaning, least, within, candidates)? {
            found.add(id, Matched::Meaning, |Entry { text, .. }| {
                let passage = vector.checked_sub(1).and_then(|number| passages(text).get(number).cloned());
                let page = passage
                    .as_ref()
                    .and_then(|part| pages::number_at(text, part.end - text[part.clone()].trim_start().len()));
                Some(Excerpt { snippet: opening(&text[passage.unwrap_or(0..text.len())]), page })
            })?;
        }
    }
    Ok(found.hits)
}

/// The documents that have all of a query's words. The last may be only the start of one, as it is while being typed.
pub fn documents_saying(store: &Store, query: &Query) -> nisse_store::Result<Vec<FilingId>> {
    let is_open = !query.is_exact() && query.terms().last().is_some_and(|last| last.chars().count() >= 3);
    let words = expression(query.terms(), "AND");
    let mut found = store.papers_saying(&if is_open { format!("({words}) OR ({words} *)") } else { words })?;
    if let Some(parts) = compounds::expression(query.terms()).filter(|_| !query.is_exact()) {
        found.extend(store.papers_saying(&parts)?);
    }
    Ok(found)
}

/// The stretch of a text that shows most of a query, and its page. None if the text has none of its words.
pub fn passage_for(text: &str, query: &Query) -> Option<(String, Option<usize>)> {
    let sightings = Sightings::new(text, query.terms());
    (sightings.distinct() > 0).then(|| (sightings.snippet(), sightings.page()))
}

/// The related entries, nearest first, each with the number of its nearest vector.
fn nearest(
    store: &Store,
    meaning: &Meaning,
    least: f32,
    within: &Within,
    limit: u32,
) -> nisse_store::Result<Vec<(i64, usize)>> {
    let (mut related, nearest) = (Vec::new(), meaning.nearest());
    store.each_meaning(within, |id, vectors| {
        related.extend(
            nearest(vectors).filter(|(_, cosine)| *cosine >= least).map(|(vector, cosine)| (cosine, id, vector)),
        );
    })?;
    related.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
    let least = related.first().map_or(0.0, |(best, ..)| best - SPREAD);
    let near = related.into_iter().take(limit as usize).filter(|(cosine, ..)| *cosine >= least);
    Ok(near.map(|(_, id, vector)| (id, vector)).collect())
}

impl Gatherer<'_> {
    fn add(
        &mut self,
        id: i64,
        matched: Matched,
        excerpt: impl FnOnce(&Entry) -> Option<Excerpt>,
    ) -> nisse_store::Result<()> {
        let may_improve = matched == Matched::Words && self.hits.iter().any(|hit| hit.source == Origin::Window);
        if self.hits.len() >= self.limit && !may_improve || self.seen.contains(&id) {
            return Ok(());
        }
        let Some((entry, place)) = self.store.entry(id)? else { return Ok(()) };
        let passage = if let Some(id) = entry.subject.id_in(Source::Passages) { self.store.passage(id)? } else { None };
        let (seen_at, url) = self.store.sighting(entry.subject)?.unzip();
        let time = seen_at
            .or(passage.as_ref().map(|passage| passage.at))
            .unwrap_or_else(|| LocalTime::new(entry.at, &self.zone));
        let in_window = place.is_none() && passage.is_none();
        let same_window = |hit: &Hit| {
            in_window
                && hit.side.is_none()
                && (hit.time.day(), hit.app.as_deref().unwrap_or(""), &hit.title)
                    == (time.day(), &entry.app, &entry.title)
        };
        // A title alone gives way to a moment in the same window, which says more.
        let bare = self.hits.iter().position(|hit| hit.source == Origin::Window && same_window(hit));
        if bare.is_none() && self.hits.len() >= self.limit
            || entry.origin == Origin::Window && self.hits.iter().any(same_window)
        {
            return Ok(());
        }
        let looked_at = self.windows.entry((time.day(), entry.app.clone(), entry.title.clone())).or_default();
        *looked_at += usize::from(in_window);
        let Some(Excerpt { snippet, page }) =
            (!in_window || *looked_at <= PER_WINDOW).then(|| excerpt(&entry)).flatten()
        else {
            return Ok(());
        };
        let snippet = if snippet.is_empty() { opening(&entry.title) } else { snippet };
        self.seen.insert(id);
        if self.hits.iter().any(|hit| same_window(hit) && hit.snippet == snippet) {
            return Ok(());
        }
        let (app, path) =
            (Some(entry.app).filter(|app| !app.is_empty()), place.as_ref().map(|place| place.display().to_string()));
        let segment = match &passage {
            Some(passage) => self.store.segment(passage.segment)?,
            None if in_window => self.store.segment_covering(entry.at)?,
            None => None,
        };
        let (segment, offset_seconds) = segment.map(|segment| (segment.id, segment.offset_of(time.instant))).unzip();
        let unread_pages = if entry.origin == Origin::Document { pages::unread(&entry.text) } else { 0 };
        let (source, title, side) = (entry.origin, entry.title, passage.map(|passage| passage.side));
        let id = entry.subject.id_in(Source::Documents);
        let hit = Hit {
            time,
            source,
            app,
            title,
            path,
            url: url.filter(|url| !url.is_empty()),
            page,
            unread_pages,
            snippet,
            matched,
            segment,
            offset_seconds,
            side,
            id,
            place,
        };
        match bare {
            Some(bare) => self.hits[bare] = Hit { matched: self.hits[bare].matched, ..hit },
            None => self.hits.push(hit),
        }
        Ok(())
    }
}
