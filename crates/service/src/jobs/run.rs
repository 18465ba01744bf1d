//! Runs a job, and writes down how it went.

use std::time::Instant;

use jiff::Timestamp;
use nisse_journal::Journal;
use nisse_settings::Settings;
use nisse_store::{JobRun, Store};
use nisse_work::{Crew, Interrupted, Priority};

use super::{CarryOn, Job, JobRunner, Work, fires};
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

impl JobRunner {
    /// Runs a job to its end; none if it was put aside. A job with a queue stops when `carry_on` says so.
    pub(crate) fn run(&self, job: Job, settings: &Settings, manner: Manner, carry_on: CarryOn) -> Option<Ended> {
        let work: &dyn Fn(&Journal) -> anyhow::Result<String> = match job.work {
            Work::Recorded(work) => &move |journal| work(journal, carry_on),
            Work::Shared(work) => &move |journal| work(self, journal, carry_on),
            Work::SelfRecorded(run) => return run(self, settings, manner),
        };
        let (at, began, asked) = (Timestamp::now(), Instant::now(), matches!(manner, Manner::Asked));
        // The camera takes idle priority by itself, once it has its picture.
        let priority = if asked || job == Job::MOMENT { Priority::Normal } else { Priority::Background };
        let crew = match manner {
            Manner::Away(crew) => crew,
            _ => job.timeout.map_or_else(|| Crew::new(priority), |limit| Crew::with_limit(priority, limit)),
        };
        let store = Store::open(&self.paths.database());
        let result = store.as_ref().map_err(|error| anyhow::anyhow!("{error}")).and_then(|store| {
            let journal =
                Journal { asked, fires: fires(store, settings)?.len(), ..self.journal(store, settings, &crew) };
            contained(|| work(&journal))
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
        // A failure's words may name a file.
        tracing::debug!(job = job.name, run.milliseconds, outcome = if failed { "failed" } else { &run.outcome });
        lock(&self.last_runs).insert(job.name, JobRun { outcome: String::new(), ..run });
        let caught_fire = store.is_ok_and(|store| store.add_job_run(job.name, &run).unwrap_or(false));
        Some(Ended { run, caught_fire })
    }
}

fn is_interruption(error: &anyhow::Error) -> bool {
    error.is::<Interrupted>()
        || matches!(error.downcast_ref(), Some(nisse_journal::Error::Interrupted(_)))
        || matches!(error.downcast_ref(), Some(nisse_filing::Error::Interrupted(_)))
        || matches!(error.downcast_ref(), Some(nisse_recall::Error::Interrupted(_)))
        || matches!(error.downcast_ref(), Some(nisse_capture::transcript::Error::Interrupted(_)))
}
