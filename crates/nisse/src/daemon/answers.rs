//! The daemon's answers to the API.

use std::sync::Arc;

use clap::ValueEnum;
use jiff::Timestamp;
use nisse_filing::Setup;
use nisse_journal::{Day, Forgetting, Forgotten};
use nisse_recall::Hit;
use nisse_settings::{Paths, Settings};
use nisse_store::{JobRun, Message, RunKind};
use nisse_talk::remarks::{Diagnostics, Remark, Report, Trial};
use nisse_talk::{Bridge, Visitor};
use nisse_web::{
    Daemon, DayRequest, Finding, GateState, JobStatus, JournalStatus, Library, Preview, Pulse, RecallRequest, Refusal,
    Status,
};
use nisse_work::{Crew, Priority};

use super::shared::Shared;
use super::{pulse, schedule};
use crate::aside::examine_aside;
use crate::cli::Feature;
use crate::embedding;
use crate::forgetting::Folders;
use crate::jobs::{Job, Manner};
use crate::knowledge;
use crate::status::recorded;
use crate::threads::lock;

/// Files that a preview reads, and files left alone that it lists.
const PREVIEWED: usize = 50;

fn job(name: &str) -> Result<Job, Refusal> {
    Job::from_str(name, true).map_err(|_| Refusal::NotFound("there is no such job; `nisse jobs` lists them".to_owned()))
}

impl Library for Shared {
    fn status(&self) -> Result<Status, Refusal> {
        let settings = self.settings.borrow().clone();
        let recorded = recorded(&self.store(), &settings)?;
        let damage = crate::mending::notices(&self.home);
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
            demo: self.demo,
            pid: Some(std::process::id()),
            url: view.url.clone(),
            gate,
            inboxes: view.inboxes.clone(),
            waiting: view.waiting,
            in_hand: view.in_hand.clone(),
            classifier: view.classifier.map(str::to_owned),
            journal,
            capture: self.recording.borrow().clone(),
            problems: view.problems.values().cloned().chain(damage).chain(recorded.problems).collect(),
            ..recorded
        })
    }

    fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Refusal> {
        self.reader.recall(request)
    }

    fn day(&self, request: &DayRequest) -> Result<Day, Refusal> {
        self.reader.day(request)
    }
}

impl Daemon for Shared {
    fn paths(&self) -> &Paths {
        &self.home.paths
    }

    fn settings(&self) -> Arc<Settings> {
        self.fresh_settings()
    }

    fn pulse(self: Arc<Self>) -> Result<Pulse, Refusal> {
        pulse::start(self)
    }

    fn preview(&self) -> Result<Preview, Refusal> {
        let (settings, inboxes) = ((*self.fresh_settings()).clone(), self.view().surveyed.clone());
        let model = embedding::find(&settings.embedding).ok().flatten();
        let picture_model = crate::pictures::find(&settings.pictures).ok().flatten();
        let setup = Setup { settings, model, picture_model, dry_run: true };
        let (mut filer, mut files, mut left_alone, mut all) =
            (self.home.filer(Crew::new(Priority::Normal), RunKind::Absence)?, Vec::new(), Vec::new(), 0);
        for inbox in &inboxes {
            let mut survey = filer.survey(inbox, &setup.settings)?;
            all += survey.ready_files() + survey.skipped.len();
            left_alone.extend(survey.skip_reports());
            survey.put_off(survey.ready_paths().get(PREVIEWED.saturating_sub(files.len())..).unwrap_or_default());
            filer.file(inbox, survey, &setup, &mut files)?;
        }
        files.extend(left_alone.into_iter().take(PREVIEWED));
        Ok(Preview { more: all.saturating_sub(files.len()), files })
    }

    fn features(&self) -> Vec<nisse_web::Feature> {
        let settings = self.fresh_settings();
        Feature::value_variants().iter().map(|feature| feature.described(&settings, &self.home.paths)).collect()
    }

    fn examine(&self) -> Result<Vec<Finding>, Refusal> {
        examine_aside().map_err(|error| Refusal::Failed(format!("the doctor could not be run: {error:#}")))
    }

    fn jobs(&self) -> Result<Vec<JobStatus>, Refusal> {
        let (settings, store) = (self.fresh_settings(), self.home.store()?);
        Ok(Job::all().map(|job| job.status(&store, &settings)).collect::<Result<_, _>>()?)
    }

    fn pause(&self, until: Option<Timestamp>) -> Result<(), Refusal> {
        self.paused_until.send_replace(until);
        self.bridge.stir();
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

    fn bridge(&self) -> &Bridge {
        &self.bridge
    }

    fn ask(&self, conversation: Option<String>, question: &str, visitor: Option<Visitor>) -> Result<Message, Refusal> {
        let _turn = lock(&self.answering);
        Ok(knowledge::ask(
            &self.home,
            &self.fresh_settings(),
            &self.reader,
            &self.bridge,
            conversation,
            question,
            visitor,
        )?)
    }

    fn remarks(&self) -> Result<Report, Refusal> {
        let settings = self.fresh_settings();
        Ok(self.workshop.remarks.report(&self.store(), &settings, true)?)
    }

    fn diagnostics(&self) -> Result<Diagnostics, Refusal> {
        Ok(self.workshop.remarks.diagnostics(&self.home.store()?, &self.fresh_settings())?)
    }

    fn test_remark(&self, trial: Trial, dry_run: bool) -> Result<Remark, Refusal> {
        Ok(self.workshop.remarks.test(&self.home.store()?, &self.fresh_settings(), trial, dry_run)?)
    }

    fn forget(&self, what: &Forgetting) -> Result<Forgotten, Refusal> {
        let (store, settings, crew) = (self.home.store()?, self.fresh_settings(), Crew::new(Priority::Normal));
        self.forgetting.send_modify(|count| *count += 1);
        let folders = Folders::beside_recorder(&self.home.paths, what, || self.cut_segment());
        let forgotten = crate::forgetting::forget(&self.workshop.journal(&store, &settings, &crew), what, &folders);
        self.forgetting.send_modify(|count| *count -= 1);
        drop(store);
        super::return_memory();
        self.bridge.stir();
        self.stirred.notify_one();
        forgotten
    }
}
