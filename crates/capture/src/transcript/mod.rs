//! Writes what was said in the segments into the journal.
//!
//! A worker reads a segment through once, and cuts each side's speech into clips at its pauses. The same sound
//! always gives the same clips, each with its own mark, so a segment's progress is the mark of its next clip.

mod block_reader;
mod clips;
mod voice;
mod words;
mod worker;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use jiff::civil::Date;
use nisse_store::{Entry, LocalTime, Origin, Passage, Segment, Side, Source, Store};
use nisse_work::{Complaint, Crew, Failure, Pool};

use self::words::Said;
pub use self::worker::serve_transcription;
use self::worker::{Answer, Job};
use crate::Shelf;

/// The time that one clip may take, not counting time spent frozen.
const CLIP_TIME: Duration = Duration::from_secs(900);
/// How often a clip may bring a worker down before its segment is set aside.
const ATTEMPTS: usize = 2;

/// Why no segment can be transcribed just now.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The work was put aside.
    #[error(transparent)]
    Interrupted(#[from] nisse_work::Interrupted),
    /// The worker cannot do its job.
    #[error("the worker for speech failed: {0}")]
    Worker(String),
}

/// What came of one clip.
#[derive(Debug, Default)]
pub struct Step {
    /// The day of each passage that was written.
    pub days: Vec<Date>,
    /// The segment is now transcribed to its end.
    pub finished: bool,
    /// Why the segment was set aside.
    pub damage: Option<String>,
}

/// Has segments transcribed by one worker, which stays until this is dropped.
pub struct Transcriber {
    pool: Pool,
    shelf: Shelf,
    /// The job that gives a worker its model.
    load: Job,
}

impl Transcriber {
    /// `worker` ends up in [`serve_transcription`]. `model` is Whisper's folder, and `language` may be empty.
    pub fn new(crew: Crew, worker: fn() -> Command, shelf: Shelf, model: &Path, language: &str) -> Self {
        Self { pool: Pool::new(crew, 1, CLIP_TIME, worker), shelf, load: Job::Load(model.into(), language.to_owned()) }
    }

    /// Transcribes a segment's next clip. Its passages and the progress are stored together, or not at all.
    pub fn step(&mut self, store: &Store, segment: &Segment) -> Result<Step, Error> {
        let heard = self.hear(segment)?;
        Ok(store.atomically(|| {
            let mut step = Step::default();
            // It may have been forgotten meanwhile, lost its media, or been taken further by another run.
            if store.segment(segment.id)?.is_none_or(|now| now.unheard_from != segment.unheard_from) {
                return Ok(step);
            }
            match heard {
                Ok((passages, next)) => {
                    for said in passages {
                        step.days.extend(write(store, segment, said)?);
                    }
                    store.set_unheard(segment.id, next)?;
                    step.finished = next.is_none();
                }
                // Whoever removes a folder notes that next, if it was nisse.
                Err(_) if self.shelf.folder(segment).try_exists().is_ok_and(|there| !there) => {
                    store.set_media_away(segment.id)?;
                }
                Err(Complaint(why)) => {
                    store.set_unreadable(segment.id)?;
                    step.damage = Some(why);
                }
            }
            Ok(step)
        })?)
    }

    /// The next clip's passages and the mark of the clip after it, or what is wrong with the segment.
    fn hear(&mut self, segment: &Segment) -> Result<Result<worker::Heard, Complaint>, Error> {
        let job = Job::Hear(self.shelf.folder(segment).into(), segment.unheard_from.unwrap_or_default());
        let mut trouble = String::new();
        for _ in 0..ATTEMPTS {
            // Loading is a job of its own, so that a bad model is never taken for a damaged segment.
            match self.pool.ask(&self.load)? {
                Ok(Answer::Failed(why)) => return Err(Error::Worker(why)),
                Err(failure) => return Err(Error::Worker(failure.to_string())),
                Ok(_) => {}
            }
            trouble = match self.pool.ask(&job)? {
                Ok(Answer::Heard(heard)) => return Ok(Ok(heard)),
                Ok(Answer::Damaged(why)) => return Ok(Err(Complaint(why))),
                Ok(Answer::Failed(why)) => return Err(Error::Worker(why)),
                Ok(Answer::Ready) => return Err(Error::Worker("its answer made no sense".to_owned())),
                Err(unfit @ (Failure::Unfit | Failure::NotStarted(_))) => return Err(Error::Worker(unfit.to_string())),
                Err(failure) => failure.to_string(),
            };
        }
        Ok(Err(Complaint(trouble)))
    }
}

/// Stores a passage and gives its day, unless it only repeats the speakers.
fn write(store: &Store, segment: &Segment, said: Said) -> nisse_store::Result<Option<Date>> {
    let at = LocalTime { instant: segment.at.instant + said.time.start, ..segment.at };
    let side = if said.speakers { Side::Speakers } else { Side::Microphone };
    let passage = Passage { id: 0, segment: segment.id, at, ended: segment.at.instant + said.time.end, side };
    if side == Side::Microphone && words::echoes(&said.text, &played_during(store, &passage)?) {
        return Ok(None);
    }
    let (subject, nothing) = (Source::Passages.record(store.add_passage(&passage)?), String::new());
    let entry = Entry {
        subject,
        origin: Origin::Speech,
        at: at.instant,
        app: nothing.clone(),
        title: nothing,
        text: said.text,
    };
    nisse_recall::index(store, &entry, "").map(|()| Some(at.day()))
}

/// What the speakers said during a passage, if they spoke for half of it: an answer may repeat them, and is no echo.
fn played_during(store: &Store, passage: &Passage) -> nisse_store::Result<String> {
    let (start, end) = (passage.at.instant, passage.ended);
    let mut played = store.passages_in(passage.segment)?;
    played.retain(|other| other.side == Side::Speakers && other.at.instant < end && other.ended > start);
    let shared = played.iter().map(|other| other.ended.min(end).duration_since(other.at.instant.max(start)));
    if shared.sum::<jiff::SignedDuration>() < end.duration_since(start) / 2 {
        return Ok(String::new());
    }
    let texts = played.iter().map(|other| store.text_of(Source::Passages.record(other.id)));
    Ok(texts.collect::<nisse_store::Result<Vec<_>>>()?.join(" "))
}
