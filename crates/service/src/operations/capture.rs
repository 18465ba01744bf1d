//! The segments of capture, and their media.

use std::fs::File;

use nisse_capture::{Medium, Shelf};
use nisse_journal::Said;
use nisse_settings::When;
use nisse_store::{LocalTime, Segment, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListSegments>();
    registry.add::<GetSegment>();
}

/// A whole segment.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Segment")]
pub struct Recorded {
    /// Its number.
    id: i64,
    /// When it began.
    time: LocalTime,
    /// Its length.
    seconds: u32,
    /// The size of its media; 0 once that has been removed.
    bytes: i64,
    /// Some of its sound has yet to be transcribed.
    unheard: bool,
}

/// A segment, and all that it holds.
#[derive(Serialize, JsonSchema)]
pub struct Playable {
    /// The segment.
    segment: Recorded,
    /// The names of its sound files.
    audio: Vec<String>,
    /// The names of its video files, one for each monitor.
    video: Vec<String>,
    /// What was said in it.
    speech: Vec<Said>,
}

impl From<Segment> for Recorded {
    fn from(Segment { id, at, seconds, bytes, unheard_from, .. }: Segment) -> Self {
        Self { id, time: at, seconds, bytes, unheard: unheard_from.is_some() }
    }
}

/// Lists a day's segments.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListSegments {
    /// Such as yesterday or 2026-03-14. Today unless given.
    #[schemars(with = "Option<String>")]
    pub day: Option<When>,
}

impl Request for ListSegments {
    type Answer = Vec<Recorded>;
    const ROUTE: Route = Route::get("/api/segments", "A day's segments of capture");
}

impl Operation for ListSegments {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let segments = service.store()?.segments(self.day.unwrap_or(When::TODAY).day())?;
        Ok(segments.into_iter().map(Recorded::from).collect())
    }
}

/// Tells of one segment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSegment {
    /// The segment's number.
    pub segment: i64,
}

impl Request for GetSegment {
    type Answer = Playable;
    const ROUTE: Route = Route::get("/api/segment", "A segment's files, and what was said in it");
}

impl Operation for GetSegment {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let (segment, media) = find(service, &store, self.segment)?;
        let names = |is: fn(&Medium) -> bool| media.iter().filter(|one| is(one)).map(|one| one.name.clone()).collect();
        let speech = Said::of(&store, &store.passages_in(segment.id)?)?;
        Ok(Playable { segment: segment.into(), audio: names(Medium::is_audio), video: names(Medium::is_video), speech })
    }
}

fn find(service: &Service, store: &Store, id: i64) -> Result<(Segment, Vec<Medium>), Error> {
    let unknown = || Error::NotFound(format!("there is no segment {id}; it may have been forgotten"));
    let segment = store.segment(id)?.ok_or_else(unknown)?;
    let media = Shelf::new(service.paths()).media(&segment).map_err(Error::failed)?;
    Ok((segment, media))
}

/// One file of a segment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MediaFile {
    /// The segment's number.
    pub segment: i64,
    /// One of the names that `/api/segment` gives.
    pub name: String,
}

impl MediaFile {
    /// The name only ever picks among the files that are there, and never becomes a path.
    pub fn open(&self, service: &Service) -> Result<(Medium, File), Error> {
        let Self { segment, name } = self;
        let mut media = find(service, &service.store()?, *segment)?.1.into_iter();
        let medium = media.find(|medium| medium.name == *name && (medium.is_audio() || medium.is_video()));
        let medium = medium
            .ok_or_else(|| Error::NotFound(format!("segment {segment} has no such file; it may have been removed")))?;
        let file = File::open(&medium.path)
            .map_err(|error| Error::Failed(format!("cannot read {}: {error}", medium.path.display())))?;
        Ok((medium, file))
    }
}
