//! What is shown of an entry that was found.

use std::path::PathBuf;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use nisse_store::{LocalTime, Origin, Result, Side, Source, Store};
use serde::Serialize;

use crate::ranking::Ranked;
use crate::sightings::opening;
use crate::{heads, pages, passages};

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
    /// A paper's own date, if it has one.
    #[schemars(with = "Option<String>")]
    pub date: Option<Date>,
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

/// The snippet and its page: where the words are, or else the passage that is nearest in meaning.
fn excerpt(Ranked { entry, sightings, nearness, together, .. }: &Ranked, matched: Matched) -> (String, Option<usize>) {
    if matched != Matched::Meaning || *together >= 0.5 && !sightings.is_empty() {
        return (sightings.snippet(), sightings.page());
    }
    let number = nearness.and_then(|nearness| nearness.nearest.checked_sub(1));
    let passage =
        number.and_then(|number| passages::embedded(entry.origin, &entry.text).get(usize::from(number)).cloned());
    let page = passage.as_ref().and_then(|passage| pages::number_at(&entry.text, passage.start));
    (opening(&entry.text[passage.unwrap_or(0..entry.text.len())]), page)
}

impl Hit {
    pub(crate) fn new(store: &Store, ranked: &Ranked, matched: Matched) -> Result<Self> {
        let Ranked { entry, filing, .. } = ranked;
        let speech = entry.subject.id_in(Source::Passages).map(|id| store.passage(id)).transpose()?.flatten();
        let (seen_at, url) = store.sighting(entry.subject)?.unzip();
        let time = seen_at.or(speech.as_ref().map(|speech| speech.at));
        let time = time.unwrap_or_else(|| LocalTime::new(entry.at, &TimeZone::system()));
        let segment = match &speech {
            Some(speech) => store.segment(speech.segment)?,
            None if filing.is_none() => store.segment_covering(entry.at)?,
            None => None,
        };
        let (segment, offset_seconds) = segment.map(|segment| (segment.id, segment.offset_of(time.instant))).unzip();
        let ((snippet, page), place) = (excerpt(ranked, matched), filing.as_ref().map(|it| it.file.place.clone()));
        Ok(Self {
            time,
            date: filing.as_ref().and_then(|filing| heads::date(&filing.file)),
            source: entry.origin,
            app: Some(entry.app.clone()).filter(|app| !app.is_empty()),
            title: entry.title.clone(),
            path: place.as_ref().map(|place| place.display().to_string()),
            url: url.filter(|url| !url.is_empty()),
            page,
            unread_pages: if filing.is_some() { pages::unread(&entry.text) } else { 0 },
            snippet: if snippet.is_empty() { opening(&entry.title) } else { snippet },
            matched,
            segment,
            offset_seconds,
            side: speech.map(|speech| speech.side),
            id: filing.as_ref().map(|filing| filing.id.0),
            place,
        })
    }

    /// What a person would call it: a file's name, a window's app and title, or the side that spoke.
    pub fn name(&self) -> String {
        match (self.side, self.place.as_ref().and_then(|place| place.file_name()), &self.app) {
            (Some(side), ..) => format!("from the {}", side.word()),
            (_, Some(file), _) => file.to_string_lossy().into_owned(),
            (.., Some(app)) if !self.title.is_empty() => format!("{app}: {}", self.title),
            (.., app) => app.clone().unwrap_or_else(|| self.title.clone()),
        }
    }

    /// Whether both were seen in one window on one day.
    pub(crate) fn shares_window(&self, other: &Self) -> bool {
        let is_window = |hit: &Self| hit.place.is_none() && hit.side.is_none();
        is_window(self)
            && is_window(other)
            && (self.time.day(), &self.app, &self.title) == (other.time.day(), &other.app, &other.title)
    }
}
