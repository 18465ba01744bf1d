//! When each job is next due.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::time;
use jiff::tz::TimeZone;
use nisse_settings::Settings;
use nisse_store::{BackupKind, JobRun, Note, Store};
use nisse_work::{Cadence, Crew, Priority};

use super::{Job, Workshop, backup, transcribe};
use crate::embedding;
use crate::threads::lock;

const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    /// Not until something changes.
    No,
    At(Timestamp),
    /// As soon as the gate opens.
    WhenAway,
    /// The same, but at this time if it has not opened by then.
    WhenAwayOr(Timestamp),
}

impl Due {
    pub fn waits_for_gate(self) -> bool {
        matches!(self, Self::WhenAway | Self::WhenAwayOr(_))
    }
}

/// What the daemon knows.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// When it started.
    pub started: Timestamp,
    pub now: Timestamp,
    pub paused: bool,
    /// The owner is at the machine, and the screen is not locked.
    pub present: bool,
}

impl Workshop {
    pub fn due(&self, job: Job, store: &Store, settings: &Settings, known: Circumstances) -> anyhow::Result<Due> {
        let health = store.job_health(&job.name())?;
        // What the owner wants gone goes during a pause too.
        if job.why_off(settings).is_some()
            || health.out_of_service
            || known.paused && !matches!(job, Job::Upkeep | Job::Backup)
        {
            return Ok(Due::No);
        }
        let (crew, last) = (Crew::new(Priority::Normal), self.last_run(job, store)?);
        let journal = self.journal(store, settings, &crew);
        // A daily job that has never run counts from the journal's start, or a machine that is off at night would
        // never come to it.
        let began = if last.is_none() { store.job_runs(&Job::Moment.name(), u32::MAX)?.pop() } else { None };
        let started = began.map_or(known.started, |run| run.at.min(known.started));
        let by = |cadence: Cadence| {
            let next = cadence.next(last.as_ref().map(|run| run.at), started, known.now, &TimeZone::system());
            next.map_or(Due::No, Due::At)
        };
        let (waits, at_once) = match job {
            Job::Moment if known.present => return Ok(by(Cadence::Every(settings.journal.interval.0))),
            Job::Moment => return Ok(Due::No),
            Job::Remarks => return Ok(self.remarks_due(settings, last.map(|run| run.at), known.now)),
            Job::Digest => {
                return Ok(by(Cadence::Daily(settings.journal.digest_times.iter().map(|at| at.0).collect())));
            }
            Job::Yesterday => return Ok(by(Cadence::Daily(vec![time(0, 5, 0, 0)]))),
            Job::Upkeep if store.note(Note::ScrubOwed)?.is_none() => return Ok(by(Cadence::Every(HOUR))),
            Job::Backup => {
                let made = store.backups().find(BackupKind::Whole).map(|backup| backup.at);
                return Ok(backup::due(made, last.map(|run| run.at), known));
            }
            Job::Upkeep => (true, true),
            Job::Screenshots => (journal.screenshots_may_wait(), true),
            Job::Describe => (self.memory.pictures() > 0, settings.journal.model_at_once),
            Job::Prose => {
                (journal.prose_waits()?, job.model(settings).is_some_and(|model| journal.may_ask_at_once(&model)))
            }
            Job::Transcribe => (transcribe::waits(store, &settings.capture)?, false),
            Job::Index => {
                let with_model = embedding::seems_present(&settings.embedding);
                (
                    nisse_recall::has_work(store, with_model)?
                        || store.filing_without_facts()?.is_some()
                        || store.note(Note::CompactionOwed)?.is_some(),
                    false,
                )
            }
        };
        // A failure is tried again after a pause that doubles, or with the next moment.
        let moment = self.last_run(Job::Moment, store)?.map(|run| run.at).filter(|_| job.model(settings).is_some());
        let failed = last.as_ref().is_some_and(|run| run.failed && Some(run.at) > moment);
        let pause = if failed { (15 * SECOND * (1 << health.failures.min(8))).min(HOUR) } else { SECOND };
        Ok(match by(Cadence::Every(pause)) {
            _ if !waits => Due::No,
            Due::At(next) if next <= known.now && !at_once => Due::WhenAway,
            due => due,
        })
    }

    fn last_run(&self, job: Job, store: &Store) -> nisse_store::Result<Option<JobRun>> {
        let remembered = lock(&self.last_runs).get(&job).cloned();
        if remembered.is_some() { Ok(remembered) } else { Ok(store.job_runs(&job.name(), 1)?.pop()) }
    }
}
