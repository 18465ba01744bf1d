//! Files an inbox: the workers, the chat model and the ledger, brought together.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use nisse_settings::Settings;
use nisse_store::{Outcome, RunKind};
use nisse_work::{Chat, Crew, Pool};

use crate::consult::Consultant;
use crate::error::{Doing, Result};
use crate::inbox::{Inbox, References, Survey};
use crate::inspect::{Answer, Job, Questions};
use crate::judge::Judge;
use crate::moves::Ledger;
use crate::pass::{Pass, Runs, report_all};
use crate::report::Report;

/// The time that one file may take to read, not counting time spent frozen.
pub(crate) const READING_TIME: Duration = Duration::from_secs(120);

/// With more files than this, the ledger is worth some memory.
const BACKLOG: usize = 200;

/// How files are to be judged.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The owner's settings.
    pub settings: Settings,
    /// The embedded model's folder. Without it, keywords decide.
    pub model: Option<PathBuf>,
    /// The picture model's folder. Without it, nisse does not see what pictures show.
    pub picture_model: Option<PathBuf>,
    /// Say what would happen, and move nothing.
    pub dry_run: bool,
}

/// The commands that start worker processes.
#[derive(Clone, Copy)]
pub struct Workers {
    /// Ends up in [`crate::serve_inspections`].
    pub reader: fn() -> Command,
    /// Ends up in [`nisse_work::serve_chat`].
    pub messenger: fn() -> Command,
}

/// Hears how a pass goes.
pub trait Observer {
    /// This file is the next to be settled.
    fn in_hand(&mut self, _file: &Path) {}

    /// The chat model is about to be asked.
    fn consulting(&mut self) {}

    /// It has been, and this is why its answer was of no use.
    fn consulted(&mut self, _problem: Option<&str>) {}

    /// A file is settled.
    fn report(&mut self, report: Report);

    /// Counts the owner's absences. When the number changes, a new run begins.
    fn absence(&self) -> u64 {
        0
    }

    /// Whether to go on to the next file.
    fn carry_on(&self) -> bool {
        true
    }
}

/// Keeps the reports.
impl Observer for Vec<Report> {
    fn report(&mut self, report: Report) {
        self.push(report);
    }
}

/// Files inboxes, with a pool of workers.
pub struct Filer {
    pub(crate) ledger: Ledger,
    pub(crate) crew: Crew,
    pub(crate) workers: Workers,
    pub(crate) pool: Pool,
    consultant: Option<Consultant>,
    runs: Runs,
    references: References,
}

impl Filer {
    /// No process is started until there is a file to read.
    pub fn new(ledger: Ledger, crew: Crew, kind: RunKind, workers: Workers) -> Self {
        let most = if kind == RunKind::Tidy { 4 } else { 2 };
        let size = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(most));
        let pool = Pool::new(crew.clone(), size, READING_TIME, workers.reader);
        Self { ledger, crew, workers, pool, consultant: None, runs: Runs::new(kind), references: References::default() }
    }

    /// Its ledger.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Ends the workers and any managed model server, so that their memory returns.
    pub fn rest(&mut self) {
        self.pool.clear();
        self.consultant.iter_mut().for_each(|consultant| consultant.chat.rest());
        self.ledger.store().rest();
    }

    /// Looks an inbox over. It reads no file, so it knows only of the references that an earlier pass found.
    pub fn survey(&self, inbox: &Inbox, settings: &Settings) -> Result<Survey> {
        let mut survey = inbox.survey(&settings.filing, self.ledger.store(), self.runs.kind)?;
        let kept = self.references.apply(&mut survey);
        survey.skipped.extend(kept);
        Ok(survey)
    }

    /// Files what a survey found ready. One file's failure is reported, and the pass goes on.
    pub fn file(
        &mut self,
        inbox: &Inbox,
        mut survey: Survey,
        setup: &Setup,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        if survey.ready.is_empty() {
            return Ok(());
        }
        // Spares reading every file when none could move.
        if let (false, Err(error)) = (setup.dry_run, inbox.check_writable()) {
            survey.ready.iter().for_each(|bundle| report_all(bundle, Outcome::Failed, &error, observer));
            return Ok(());
        }
        self.references.search(&inbox.folder, &survey, self.ledger.store(), &self.crew)?;
        for (path, skip) in self.references.apply(&mut survey) {
            observer.report(Report::unmoved(&path, Outcome::Skipped, skip.to_string()));
        }
        self.ledger.store().set_cache_wide(survey.ready.len() > BACKLOG)?;
        let model = &setup.settings.model;
        self.consultant.take_if(|consultant| consultant.chat.model() != model);
        if self.consultant.is_none() && !model.name.is_empty() {
            self.consultant =
                Some(Consultant::new(Chat::new(model.clone(), self.crew.clone(), self.workers.messenger)));
        }
        let result = self.ledger.follow_owner(&self.crew).and_then(|()| self.study(setup, observer)).and_then(|()| {
            let Self { ledger, crew, pool, consultant, runs, .. } = self;
            let judge = Judge::new(&setup.settings, ledger.store(), consultant.as_mut())?;
            Pass { ledger, crew, pool, runs, judge, inbox, setup, observer }.run(survey.ready)
        });
        if result.is_err() {
            self.rest();
        }
        self.pool.cancel();
        result.and(self.ledger.store().set_cache_wide(false).map_err(Into::into))
    }

    /// Reads the files of new lessons, and again those that were read while the embedded model was missing.
    pub fn study(&mut self, setup: &Setup, observer: &mut dyn Observer) -> Result<()> {
        let with_model = setup.model.is_some();
        let mut lessons = self.ledger.store().lessons()?;
        lessons.retain(|lesson| lesson.likeness.is_none() || with_model && !lesson.with_model);
        let mut waiting = lessons.iter().enumerate();
        loop {
            self.crew.pace()?;
            while let Some((ticket, lesson)) = self.pool.has_room().then(|| waiting.next()).flatten() {
                let job =
                    Job::new([lesson.path.as_path()], setup, Questions { likeness: true, ..Questions::default() });
                self.pool.submit(ticket, &job).doing("start a worker for", &lesson.path)?;
            }
            let Some((ticket, answer)) = self.pool.next_answer::<Answer>()? else { return Ok(()) };
            let lesson = &lessons[ticket];
            observer.in_hand(&lesson.path);
            // A file that cannot be read teaches nothing new, and is not tried for ever.
            let likeness = answer.ok().and_then(|answer| serde_json::to_string(&answer.ok()?.likeness?).ok());
            let likeness = likeness.or(lesson.likeness.clone()).unwrap_or_default();
            self.ledger.store().set_likeness(lesson.id, &likeness, with_model)?;
        }
    }
}
