//! When a job is next due.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_journal::Journal;
use nisse_settings::Settings;
use nisse_store::{JobRun, Store};
use nisse_work::{Cadence, Crew, Priority};

use super::{InPause, Job, JobRunner};
use crate::threads::lock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    /// Not until something changes.
    No,
    At(Timestamp),
    /// Not before this time, when it will know more.
    AskAgain(Timestamp),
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

/// What a job's queue holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Queue {
    Empty,
    ForAbsence,
    /// Work that may be done while the owner works.
    ForNow,
}

impl Queue {
    pub(super) fn of(has_work: bool, at_once: bool) -> Self {
        match (has_work, at_once) {
            (false, _) => Self::Empty,
            (true, false) => Self::ForAbsence,
            (true, true) => Self::ForNow,
        }
    }
}

/// What a job is told when it is asked when it is due.
pub(super) struct Planning<'a> {
    pub runner: &'a JobRunner,
    pub journal: Journal<'a>,
    pub known: Circumstances,
    pub last_run: Option<Timestamp>,
    /// What a job that has never run counts from.
    start: Timestamp,
    /// How often in a row it has failed, unless it deserves a fresh try.
    failures: Option<u32>,
}

impl Planning<'_> {
    pub(super) fn by(&self, cadence: Cadence) -> Due {
        cadence.next(self.last_run, self.start, self.known.now, &TimeZone::system()).map_or(Due::No, Due::At)
    }

    pub(super) fn by_queue(&self, queue: Queue) -> Due {
        match (queue, self.by(Cadence::Every(pause_after(self.failures)))) {
            (Queue::Empty, _) => Due::No,
            (Queue::ForAbsence, Due::At(next)) if next <= self.known.now => Due::WhenAway,
            (_, due) => due,
        }
    }
}

/// The time between two runs of a job with a queue. It doubles with each failure, up to an hour.
fn pause_after(failures: Option<u32>) -> Duration {
    let seconds = failures.map_or(1, |failures| 15 * 2_u64.pow(failures.min(8)));
    Duration::from_secs(seconds.min(3600))
}

impl JobRunner {
    pub(crate) fn due(
        &self,
        job: Job,
        store: &Store,
        settings: &Settings,
        known: Circumstances,
    ) -> anyhow::Result<Due> {
        let health = store.job_health(job.name)?;
        let held_back = known.paused && job.in_pause != InPause::GoesOn;
        if job.why_off(settings).is_some() || health.out_of_service || held_back {
            return Ok(Due::No);
        }
        let last = self.last_run(job, store)?;
        // A daily job that has never run counts from the journal's start, or a machine that is off at night would
        // never come to it.
        let first_moment = if last.is_none() { store.job_runs(Job::MOMENT.name, u32::MAX)?.pop() } else { None };
        // A chat model that failed is asked again with the next moment.
        let moment = if job.model(settings).is_some() { self.last_run(Job::MOMENT, store)? } else { None };
        let failed = last.as_ref().is_some_and(|run| run.failed && moment.is_none_or(|moment| run.at > moment.at));
        (job.due)(&Planning {
            runner: self,
            journal: self.journal(store, settings, &Crew::new(Priority::Normal)),
            known,
            last_run: last.map(|run| run.at),
            start: first_moment.map_or(known.started, |run| run.at.min(known.started)),
            failures: failed.then_some(health.failures),
        })
    }

    fn last_run(&self, job: Job, store: &Store) -> nisse_store::Result<Option<JobRun>> {
        let remembered = lock(&self.last_runs).get(job.name).cloned();
        if remembered.is_some() { Ok(remembered) } else { Ok(store.job_runs(job.name, 1)?.pop()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_after_a_failure_doubles_up_to_an_hour() {
        let failures = [None, Some(1), Some(2), Some(7), Some(8), Some(u32::MAX)];
        assert_eq!(failures.map(|count| pause_after(count).as_secs()), [1, 30, 60, 1920, 3600, 3600]);
    }
}
