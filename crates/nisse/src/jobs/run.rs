//! Runs a job, and writes down how it went.

use std::time::Instant;

use jiff::{Timestamp, ToSpan};
use nisse_capture::Shelf;
use nisse_capture::sync::has_server;
use nisse_filing::{count, unplugged_disks};
use nisse_journal::{Journal, Tally};
use nisse_settings::Settings;
use nisse_store::{JobRun, LocalTime, Note, Store};
use nisse_work::{Crew, Interrupted, Priority};

use super::{Job, Workshop, backup, fires, transcribe};
use crate::forgetting::Folders;
use crate::library::indexer;
use crate::threads::{contained, lock};

/// Why a job runs now.
pub enum Manner {
    /// The owner is waiting for it.
    Asked,
    /// It is due, and may run while the owner works.
    Due,
    /// The gate is open. Its work is frozen with this crew.
    Away(Crew),
}

/// How a run ended.
pub struct Ended {
    pub run: JobRun,
    /// It has just become a fire.
    pub caught_fire: bool,
}

impl Workshop {
    /// Runs a job to its end; none if it was put aside. A job with a queue stops when `carry_on` says so.
    pub fn run(&self, job: Job, settings: &Settings, manner: Manner, carry_on: &dyn Fn() -> bool) -> Option<Ended> {
        if job == Job::Remarks {
            return self.run_remarks(settings, manner);
        }
        let _alone = (job == Job::Screenshots).then(|| lock(&self.screenshots));
        let (at, began, asked) = (Timestamp::now(), Instant::now(), matches!(manner, Manner::Asked));
        // The camera takes idle priority by itself, once it has its picture.
        let priority = if asked || job == Job::Moment { Priority::Normal } else { Priority::Background };
        let crew = match manner {
            Manner::Away(crew) => crew,
            _ => job.timeout().map_or_else(|| Crew::new(priority), |limit| Crew::with_limit(priority, limit)),
        };
        let store = Store::open(&self.paths.database());
        let result = store.as_ref().map_err(|error| anyhow::anyhow!("{error}")).and_then(|store| {
            let journal =
                Journal { asked, fires: fires(store, settings)?.len(), ..self.journal(store, settings, &crew) };
            contained(|| work(job, &journal, carry_on))
        });
        let (failed, outcome) = match (result, crew.overran()) {
            (Ok(outcome), _) => (false, outcome),
            (Err(error), None) if is_interruption(&error) => return None,
            (Err(error), Some(limit)) if is_interruption(&error) => {
                (true, format!("it took more than {} s", limit.as_secs()))
            }
            (Err(error), _) => (true, nisse_privacy::redact(&format!("{error:#}"))),
        };
        let run =
            JobRun { at, milliseconds: began.elapsed().as_millis().try_into().unwrap_or(u32::MAX), failed, outcome };
        lock(&self.last_runs).insert(job, JobRun { outcome: String::new(), ..run });
        let caught_fire = store.is_ok_and(|store| store.add_job_run(&job.name(), &run).unwrap_or(false));
        Some(Ended { run, caught_fire })
    }
}

fn is_interruption(error: &anyhow::Error) -> bool {
    error.is::<Interrupted>()
        || matches!(error.downcast_ref(), Some(nisse_journal::Error::Interrupted(_)))
        || matches!(error.downcast_ref(), Some(nisse_recall::Error::Interrupted(_)))
        || matches!(error.downcast_ref(), Some(nisse_capture::transcript::Error::Interrupted(_)))
}

/// What the job did, in words that hold nothing of the owner's.
fn work(job: Job, journal: &Journal, carry_on: &dyn Fn() -> bool) -> anyhow::Result<String> {
    let replies = |Tally { taken, refused }| format!("took {taken} of the model's replies, and refused {refused}");
    let said = |done: bool, yes: &str, no: &str| if done { yes } else { no }.to_owned();
    Ok(match job {
        Job::Moment => said(journal.note_moment()?.is_some(), "noted a moment", "found nothing to note"),
        Job::Screenshots => format!("added {}", count(journal.add_screenshots()?, "image")),
        Job::Digest => said(journal.write_digest(LocalTime::now())?, "wrote a digest", "had nothing new to tell"),
        Job::Yesterday => journal.sum_up_yesterday().map(|()| "summed up the day before".to_owned())?,
        Job::Describe => replies(journal.describe_pictures(carry_on)?),
        Job::Prose => replies(journal.write_prose(carry_on)?),
        Job::Index => index(journal, carry_on)?,
        Job::Transcribe => transcribe::run(journal, carry_on)?,
        Job::Remarks => anyhow::bail!("remarks are not the journal's work"),
        Job::Upkeep => upkeep(journal)?,
        Job::Backup => backup::run(journal.store, journal.paths, journal.crew)?,
    })
}

fn upkeep(journal @ Journal { store, paths, settings, .. }: &Journal) -> anyhow::Result<String> {
    let (finished, shelf) = (journal.finish_forgetting(&Folders::new(journal.paths)), Shelf::new(paths));
    // A clock that has leapt ahead is believed only by the next run. By then a wrong one has mostly been put right.
    let last = store.job_runs(&Job::Upkeep.name(), 1)?.pop().filter(|_| !journal.asked);
    let now = last.map_or(Timestamp::MAX, |run| run.at + 24.hours()).min(Timestamp::now());
    let (days, recovered) = (journal.expire(now)?, nisse_capture::recover(paths));
    let expire = |_| if has_server(paths) { Ok(0) } else { shelf.expire(store, &settings.capture, now) };
    let segments = shelf.take_stock(store).and_then(expire);
    // Last, since a filed document may be on a mount that does not answer.
    let documents = nisse_recall::survey_documents(store, &unplugged_disks(store)?)?;
    finished?;
    recovered?;
    let segments = segments?;
    let media = if segments > 0 { format!(", and the media of {}", count(segments, "segment")) } else { String::new() };
    Ok(format!("let {} and {} go{media}", count(days, "day"), count(documents, "deleted document")))
}

fn index(Journal { store, settings, crew, .. }: &Journal, carry_on: &dyn Fn() -> bool) -> anyhow::Result<String> {
    let (mut indexer, mut documents, mut meanings) = (indexer(settings, (*crew).clone()), 0, 0);
    let mut pages = 0;
    while let Some(owed) = store.note(Note::CompactionOwed)?.filter(|_| carry_on()) {
        crew.pace()?;
        if !store.compact_a_little()? && store.note(Note::CompactionOwed)? == Some(owed) {
            store.set_note(Note::CompactionOwed, None)?;
        }
    }
    while carry_on() && crew.pace().map(|()| true)? {
        if indexer.read_one(store)? {
            documents += 1;
        } else if indexer.embed_one(store)? {
            meanings += 1;
        } else if indexer.recognise_one(store)? {
            pages += 1;
        } else {
            break;
        }
    }
    drop(indexer);
    let picture_model = crate::pictures::find(&settings.pictures).ok().flatten();
    let setup = nisse_filing::Setup { settings: (*settings).clone(), model: None, picture_model, dry_run: true };
    let mut backfill = nisse_filing::Backfill::new((*crew).clone(), crate::home::WORKERS.reader);
    while carry_on() && crew.pace().map(|()| true)? && backfill.read_one(store, &setup)? {}
    let scans = if pages > 0 { format!(" and {}", count(pages, "scanned page")) } else { String::new() };
    Ok(format!("read {}{scans}, and indexed {meanings} by meaning", count(documents, "document")))
}
