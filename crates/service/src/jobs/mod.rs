//! All periodic work. A job is one constant, which says when it is off, when it is due and what it does, and a line
//! in [`Job::ALL`].

pub mod backup;
mod due;
mod folders;
mod index;
mod journal;
mod remarks;
mod reminders;
mod run;
mod transcribe;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use nisse_journal::{Journal, Memory};
use nisse_settings::{Model, Paths, Settings};
use nisse_store::{JobRun, Note, Store};
use nisse_work::Crew;

use self::due::Planning;
pub(crate) use self::due::{Circumstances, Due};
use self::folders::FolderWatch;
use self::run::Ended;
pub(crate) use self::run::Manner;
use crate::JobStatus;
use crate::home::JOURNAL_WORKERS;
use crate::remarks::Remarks;

/// A periodic job.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// A public name.
    pub name: &'static str,
    /// What it does.
    pub purpose: &'static str,
    /// For a whole run. A job that works through a queue has none, but a limit for each thing in it.
    timeout: Option<Duration>,
    in_pause: InPause,
    why_off: fn(&Settings) -> Option<&'static str>,
    /// The chat model that it asks.
    model: fn(&Settings) -> Option<Model>,
    due: fn(&Planning) -> anyhow::Result<Due>,
    work: Work,
}

/// What a pause means for a job.
#[derive(Clone, Copy, Debug, PartialEq)]
enum InPause {
    /// What the owner wants gone, or kept safe, does not wait.
    GoesOn,
    OnlyOnRequest,
    /// It would look at what the owner is doing.
    Never,
}

/// Whether a job with a queue should take the next thing from it.
type CarryOn<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Copy, Debug)]
enum Work {
    /// Says what it did, in words that hold nothing of the owner's. Every run is written down.
    Recorded(fn(&Journal, CarryOn) -> anyhow::Result<String>),
    /// The same, for work that needs what the runs share.
    Shared(fn(&JobRunner, &Journal, CarryOn) -> anyhow::Result<String>),
    /// Decides for itself which runs are worth writing down.
    SelfRecorded(fn(&JobRunner, &Settings, Manner) -> Option<Ended>),
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Job {
    /// Every job, in the order in which they are listed.
    pub const ALL: [Self; 12] = [
        Self::MOMENT,
        Self::SCREENSHOTS,
        Self::DIGEST,
        Self::YESTERDAY,
        Self::DESCRIBE,
        Self::PROSE,
        Self::INDEX,
        Self::TRANSCRIBE,
        Self::UPKEEP,
        Self::REMARKS,
        Self::BACKUP,
        Self::REMINDERS,
    ];

    /// The job of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|job| job.name.eq_ignore_ascii_case(name))
    }

    /// Why the settings give it nothing to do, if they do not.
    pub fn why_off(self, settings: &Settings) -> Option<&'static str> {
        (self.why_off)(settings)
    }

    pub(crate) fn model(self, settings: &Settings) -> Option<Model> {
        (self.model)(settings)
    }

    /// Why it may not be run on request just now.
    pub(crate) fn refusal(self, store: &Store, settings: &Settings) -> nisse_store::Result<Option<&'static str>> {
        let paused = store.note(Note::PausedUntil)?.is_some_and(|until| until > Timestamp::now());
        let held_back = paused && self.in_pause == InPause::Never;
        Ok(self.why_off(settings).or(held_back.then_some("nisse is paused; `nisse resume` ends the pause")))
    }

    pub(crate) fn status(self, store: &Store, settings: &Settings) -> nisse_store::Result<JobStatus> {
        let (off, health) = (self.why_off(settings), store.job_health(self.name)?);
        Ok(JobStatus {
            name: self.name.to_owned(),
            purpose: self.purpose.to_owned(),
            off: off.map(str::to_owned),
            out_of_service: health.out_of_service,
            failures: health.failures,
            fire: health.is_fire() && off.is_none(),
            last_run: store.job_runs(self.name, 1)?.pop(),
        })
    }
}

/// The jobs that keep failing.
pub fn fires(store: &Store, settings: &Settings) -> nisse_store::Result<Vec<JobStatus>> {
    let statuses = Job::ALL.into_iter().map(|job| job.status(store, settings));
    let mut statuses = statuses.collect::<nisse_store::Result<Vec<_>>>()?;
    statuses.retain(|status| status.fire);
    Ok(statuses)
}

/// Runs jobs, and holds what those of one process share.
pub struct JobRunner {
    paths: Paths,
    pub(crate) memory: Memory,
    pub(crate) remarks: Remarks,
    pub(crate) folders: FolderWatch,
    /// The last run of each job, since a full disk must not make one forget that it has just run.
    last_runs: Mutex<BTreeMap<&'static str, JobRun>>,
}

impl JobRunner {
    /// One that has run nothing yet.
    pub fn new(paths: Paths) -> Self {
        let remarks = Remarks::new(paths.clone(), Arc::default());
        Self { paths, remarks, folders: FolderWatch::default(), memory: Memory::default(), last_runs: Mutex::default() }
    }

    /// The journal, for something that the owner has asked for.
    pub fn journal<'a>(&'a self, store: &'a Store, settings: &'a Settings, crew: &'a Crew) -> Journal<'a> {
        let (paths, memory) = (&self.paths, &self.memory);
        Journal { store, paths, settings, memory, crew, workers: JOURNAL_WORKERS, asked: true, fires: 0 }
    }
}
