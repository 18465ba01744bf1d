//! The job that lets go of what is past keeping.

use std::time::Duration;

use jiff::{Timestamp, ToSpan};
use nisse_capture::Shelf;
use nisse_capture::sync::has_server;
use nisse_filing::{count, unplugged_disks};
use nisse_journal::Journal;
use nisse_store::Note;
use nisse_work::Cadence;

use super::due::Queue;
use super::{InPause, Job, Work};
use crate::forgetting::Folders;

impl Job {
    pub(super) const UPKEEP: Self = Self {
        name: "upkeep",
        purpose: "Lets old days, old media and deleted documents go",
        timeout: Some(Duration::from_secs(120)),
        in_pause: InPause::GoesOn,
        why_off: |_| None,
        model: |_| None,
        due: |plan| {
            Ok(match plan.journal.store.note(Note::ScrubOwed)? {
                Some(_) => plan.by_queue(Queue::ForNow),
                None => plan.by(Cadence::Every(Duration::from_secs(3600))),
            })
        },
        work: Work::Recorded(|journal, _| run(journal)),
    };
}

fn run(journal: &Journal) -> anyhow::Result<String> {
    let Journal { store, paths, settings, .. } = journal;
    let (finished, shelf) = (journal.finish_forgetting(&Folders::new(journal.paths)), Shelf::new(paths));
    // A clock that has leapt ahead is believed only by the next run. By then a wrong one has mostly been put right.
    let last = store.job_runs(Job::UPKEEP.name, 1)?.pop().filter(|_| !journal.asked);
    let now = last.map_or(Timestamp::MAX, |run| run.at + 24.hours()).min(Timestamp::now());
    let (days, recovered) = (journal.expire(now)?, nisse_capture::recover(paths));
    let expire = |_| if has_server(paths) { Ok(0) } else { shelf.expire(store, &settings.capture, now) };
    let segments = shelf.take_stock(store).and_then(expire);
    // Last, since a filed document may be on a mount that does not answer.
    nisse_filing::Ledger::open(paths)?.note_returned(journal.crew)?;
    let documents = nisse_recall::survey_documents(store, &unplugged_disks(store)?)?;
    finished?;
    recovered?;
    let segments = segments?;
    let media = if segments > 0 { format!(", and the media of {}", count(segments, "segment")) } else { String::new() };
    Ok(format!("let {} and {} go{media}", count(days, "day"), count(documents, "deleted document")))
}
