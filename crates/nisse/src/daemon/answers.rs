//! The daemon's answers to the API.

use clap::ValueEnum;
use jiff::Timestamp;
use nisse_filing::{Ledger, Restoration, Scope};
use nisse_journal::{Forgetting, Forgotten};
use nisse_store::JobRun;
use nisse_web::{Daemon, GateState, JobStatus, JournalStatus, Refusal, Status};
use nisse_work::{Crew, Priority};

use super::schedule;
use super::shared::Shared;
use crate::commands::status::recorded;
use crate::jobs::{Job, Manner};

fn job(name: &str) -> Result<Job, Refusal> {
    Job::from_str(name, true).map_err(|_| Refusal::NotFound("there is no such job; `nisse jobs` lists them".to_owned()))
}

impl Daemon for Shared {
    fn status(&self) -> Result<Status, Refusal> {
        let settings = self.settings.borrow().clone();
        let recorded = recorded(&self.store(), &settings)?;
        let view = self.view();
        let mut gate = view.gate.clone();
        if gate.state == GateState::Resting {
            gate.reason = if recorded.paused { "paused".to_owned() } else { view.at_rest.clone() };
        }
        let journal = JournalStatus {
            present: *self.present.borrow(),
            source: view.windows.source.map(|source| source.to_string()),
            note: view.windows.note.clone(),
            pictures_waiting: self.workshop.memory.pictures(),
            ..recorded.journal
        };
        Ok(Status {
            running: true,
            pid: Some(std::process::id()),
            url: view.url.clone(),
            gate,
            inboxes: view.inboxes.clone(),
            waiting: view.waiting,
            in_hand: view.in_hand.clone(),
            classifier: view.classifier.map(str::to_owned),
            journal,
            problems: view.problems.values().cloned().collect(),
            ..recorded
        })
    }

    fn undo(&self, scope: &Scope) -> Result<Vec<Restoration>, Refusal> {
        // Its own connection, so that a long undo does not hold up `status`.
        Ok(Ledger::open(&self.home.paths)?.undo(scope)?)
    }

    fn pause(&self, until: Option<Timestamp>) -> Result<(), Refusal> {
        self.paused_until.send_replace(until);
        Ok(self.store().set_pause(until)?)
    }

    fn run_job(&self, name: &str) -> Result<JobRun, Refusal> {
        let (job, settings) = (job(name)?, self.fresh_settings());
        if let Some(why) = job.refusal(&self.store(), &settings)? {
            return Err(Refusal::NotNow(why.to_owned()));
        }
        let run = schedule::run(self, job, Manner::Asked);
        self.stirred.notify_one();
        run.ok_or_else(|| Refusal::NotNow("the job was put aside".to_owned()))
    }

    fn set_out_of_service(&self, name: &str, out: bool) -> Result<JobStatus, Refusal> {
        let (job, settings, store) = (job(name)?, self.fresh_settings(), self.store());
        store.set_out_of_service(&job.name(), out)?;
        self.stirred.notify_one();
        Ok(job.status(&store, &settings)?)
    }

    fn forget(&self, what: &Forgetting) -> Result<Forgotten, Refusal> {
        let (store, settings, crew) = (self.home.store()?, self.fresh_settings(), Crew::new(Priority::Normal));
        let forgotten = self.workshop.journal(&store, &settings, &crew).forget(what);
        drop(store);
        super::return_memory();
        self.stirred.notify_one();
        Ok(forgotten?)
    }
}
