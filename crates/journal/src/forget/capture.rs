//! Works out which segments of capture a forgetting touches. Media cannot be cut, so a segment goes whole.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use nisse_recall::Phrase;
use nisse_store::{Passage, Side, Source, Store};

use crate::{Error, Result};

/// The most passages that one phrase is taken to run across.
const ACROSS: usize = 4;
/// Nor does it run across a longer pause.
const PAUSE: SignedDuration = SignedDuration::from_secs(30);

/// Capture's own error, which the journal cannot name.
pub type MediaError = Box<dyn std::error::Error + Send + Sync>;

/// Capture's folders, each named `DAY/STREAM/NAME`.
pub trait Media {
    /// The folders that overlap a time, in any state, each with the time that it covers.
    fn folders(&self, time: &Range<Timestamp>) -> Result<Vec<(String, Range<Timestamp>)>, MediaError>;
    /// Whether a folder holds video.
    fn has_video(&self, place: &str) -> Result<bool, MediaError>;
    /// Puts folders where nothing but [`Media::destroy`] finds them.
    fn set_aside(&self, places: &[&str]) -> Result<(), MediaError>;
    /// Deletes what has been set aside, by this process or by one that was killed.
    fn destroy(&self) -> Result<(), MediaError>;
}

/// What picks the segments, within a time.
pub(super) enum Clue<'a> {
    Time,
    /// Their numbers, where something was said; and whether a stretch had something on the screen.
    Content(BTreeSet<i64>, &'a dyn Fn([Timestamp; 2]) -> bool),
}

struct Recording {
    id: Option<i64>,
    place: String,
    time: Range<Timestamp>,
    unheard: bool,
}

/// The segments that go, and those that stay although they may hold what is forgotten.
#[derive(Default)]
pub(super) struct Segments {
    going: Vec<Recording>,
    /// When each of their passages began.
    said: Vec<Timestamp>,
    pub videos_kept: usize,
    pub unheard_kept: usize,
}

impl Segments {
    pub fn pick(store: &Store, media: &dyn Media, time: &Range<Timestamp>, clue: &Clue<'_>) -> Result<Self> {
        let mut all = Vec::new();
        // Before the rows, so that one that is shelved meanwhile is among either.
        for (place, time) in media.folders(time).map_err(Error::Media)? {
            if store.segment_at(&place)?.is_none() {
                all.push(Recording { id: None, unheard: !place.ends_with(".incomplete"), place, time });
            }
        }
        for segment in store.segments_during(time)? {
            let (time, unheard) = (segment.time(), segment.unheard_from.is_some());
            all.push(Recording { id: Some(segment.id), place: segment.place, time, unheard });
        }
        let mut picked = Self::default();
        for one in all {
            if let Clue::Content(said_in, was_shown) = clue {
                let (said, video) = (one.id.is_some_and(|id| said_in.contains(&id)), media.has_video(&one.place));
                let video = video.map_err(Error::Media)?;
                let shown = video && was_shown([one.time.start, one.time.end]);
                if !said && !shown {
                    picked.videos_kept += usize::from(video);
                    picked.unheard_kept += usize::from(one.unheard);
                    continue;
                }
            }
            picked.going.push(one);
        }
        picked.look_at_speech(store)?;
        Ok(picked)
    }

    /// Transcription goes on meanwhile, so this is done again just before the rows are deleted.
    pub fn look_at_speech(&mut self, store: &Store) -> nisse_store::Result<()> {
        self.said.clear();
        for id in self.going.iter().filter_map(|one| one.id) {
            self.said.extend(store.passages_in(id)?.iter().map(|passage| passage.at.instant));
        }
        self.said.sort();
        Ok(())
    }

    pub fn places(&self) -> Vec<&str> {
        self.going.iter().map(|one| one.place.as_str()).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.going.iter().filter_map(|one| one.id)
    }

    pub fn passages(&self) -> usize {
        self.said.len()
    }

    /// Whether a passage that goes began at this instant.
    pub fn has_passage_at(&self, at: Timestamp) -> bool {
        self.said.binary_search(&at).is_ok()
    }

    /// Whether a stretch is one of these segments. Neighbours overlap by a second, so its middle tells.
    pub fn include(&self, [first, last]: [Timestamp; 2]) -> bool {
        let middle = first + last.duration_since(first) / 2;
        self.going.iter().any(|one| one.time.contains(&middle))
    }
}

/// The numbers of the segments in which a phrase, or a part of one saying of it, was said on some days.
pub(super) fn said_in(
    store: &Store,
    days: &[Date],
    time: &Range<Timestamp>,
    phrase: &Phrase,
) -> nisse_store::Result<BTreeSet<i64>> {
    let mut found = BTreeSet::new();
    // The other side may put in a word, so each side is also read alone.
    let sides = [None, Some(Side::Microphone), Some(Side::Speakers)];
    let mut recent: BTreeMap<usize, Vec<(Passage, String)>> = BTreeMap::new();
    for day in days {
        for passage in store.passages(*day)? {
            if passage.ended < time.start || passage.at.instant >= time.end {
                continue;
            }
            let text = store.text_of(Source::Passages.record(passage.id))?;
            for (number, _) in sides.iter().enumerate().filter(|(_, side)| side.is_none_or(|side| side == passage.side))
            {
                let run = recent.entry(number).or_default();
                if run.last().is_some_and(|(last, _)| passage.at.instant.duration_since(last.ended) > PAUSE) {
                    run.clear();
                }
                run.drain(..run.len().saturating_sub(ACROSS - 1));
                run.push((passage.clone(), text.clone()));
                found.extend(ending_with(run, phrase).iter().map(|(passage, _)| passage.segment));
            }
        }
    }
    Ok(found)
}

/// The fewest of the last passages that hold a phrase, if it needs the very last.
fn ending_with<'a>(run: &'a [(Passage, String)], phrase: &Phrase) -> &'a [(Passage, String)] {
    let holds = |part: &[(Passage, String)]| {
        phrase.is_in(&part.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" "))
    };
    let shortest = holds(run).then(|| (0..run.len()).rev().map(|first| &run[first..]).find(|part| holds(part)));
    shortest.flatten().filter(|part| !holds(&part[..part.len() - 1])).unwrap_or_default()
}
