//! The job `remarks`. It runs every few seconds, so a run that says nothing is neither dear nor written down.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::{JobRun, Store};
use nisse_talk::remarks::{Error, Round};
use nisse_work::{Crew, Priority};

use super::run::Ended;
use super::{Due, InPause, Job, JobRunner, Manner, Work};
use crate::threads::lock;

impl Job {
    pub(crate) const REMARKS: Self = Self {
        name: "remarks",
        purpose: "Takes a sample of the vitals, and makes a remark if one is due",
        timeout: None,
        in_pause: InPause::Never,
        why_off: |settings| {
            (!settings.remarks.enabled).then_some("remarks are off; `nisse enable remarks` turns them on")
        },
        model: Settings::remarks_model,
        due: |plan| Ok(plan.runner.remarks_due(plan.journal.settings, plan.last_run, plan.known.now)),
        work: Work::SelfRecorded(JobRunner::run_remarks),
    };
}

impl JobRunner {
    /// `last` is when it last began.
    fn remarks_due(&self, settings: &Settings, last: Option<Timestamp>, now: Timestamp) -> Due {
        let poll = Duration::from_secs(settings.remarks.poll_seconds.into());
        let next = last.filter(|last| *last <= now).map_or(now, |last| last + poll);
        match self.remarks.remarker.waiting_until() {
            // A wait that is far longer means that the clock has been set back.
            Some(until) if now < until && until < now + Duration::from_secs(60) => Due::WhenAwayOr(until),
            _ => Due::At(next),
        }
    }

    fn run_remarks(&self, settings: &Settings, manner: Manner) -> Option<Ended> {
        let (at, began, asked) = (Timestamp::now(), Instant::now(), matches!(manner, Manner::Asked));
        let crew = match manner {
            Manner::Asked => Some(Crew::new(Priority::Normal)),
            Manner::Away(crew) => Some(crew),
            Manner::Due => settings.remarks.model_at_once.then(|| Crew::new(Priority::Background)),
        };
        let (failed, news, outcome) = match self.remarks.round(settings, crew.as_ref()) {
            Ok(Round::Quiet) => (false, false, "had nothing to say".to_owned()),
            Ok(Round::Held(what)) => (false, false, format!("held back {what}")),
            Ok(Round::Spoke(remark)) => {
                let (words, drafts) = (if remark.by_model { "the model's" } else { "its own" }, remark.rejected.len());
                let drafts = if drafts > 0 { format!("; drafts not used: {drafts}") } else { String::new() };
                (false, true, format!("told of {} in {words} words{drafts}", remark.occasion.words()))
            }
            Err(Error::Interrupted(_)) => return None,
            Err(error) => (true, true, nisse_privacy::redact(&error.to_string())),
        };
        let milliseconds = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        let run = JobRun { at, milliseconds, failed, outcome };
        let last = lock(&self.last_runs).insert(Job::REMARKS.name, run.clone());
        let record = || Store::open(&self.paths.database())?.add_job_run(Job::REMARKS.name, &run);
        let caught_fire = (asked || news || last.is_none_or(|last| last.failed)) && record().unwrap_or(false);
        Some(Ended { run, caught_fire })
    }
}
