//! One pass over an inbox: workers read ahead while this thread moves the files, in order.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::{Outcome, RunId, RunKind};
use nisse_work::{Crew, Failure, Pool};

use crate::error::{Doing, Error, Result};
use crate::inbox::{Bundle, Entry, Inbox, Skip, Survey};
use crate::inspect::{Answer, Inspection, Job};
use crate::moves::Ledger;
use crate::placing::Placer;
use crate::report::Report;

/// The time that one file may take to read, not counting time spent frozen.
const READING_TIME: Duration = Duration::from_secs(120);
/// How far reading may run ahead of one slow file.
const LOOKAHEAD: usize = 64;
/// How often a file that keeps changing is read in one pass.
const READINGS: u32 = 3;

/// How files are to be judged.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The owner's settings.
    pub settings: Settings,
    /// The embedded model's folder. Without it, keywords decide.
    pub model: Option<PathBuf>,
    /// Say what would happen, and move nothing.
    pub dry_run: bool,
}

/// Hears how a pass goes.
pub trait Observer {
    /// This file is the next to be settled.
    fn in_hand(&mut self, _file: &Path) {}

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

/// Files inboxes, with a pool of workers.
pub struct Filer {
    ledger: Ledger,
    crew: Crew,
    pool: Pool,
    kind: RunKind,
    /// The current run, and the absence that it belongs to.
    run: Option<(RunId, u64)>,
}

/// A bundle on its way through a pass.
struct Task {
    bundle: Bundle,
    readings: u32,
    answer: Option<Answer>,
}

impl Filer {
    /// A filer whose workers are started by `worker`, a command that ends up in [`crate::serve_inspections`].
    pub fn new(ledger: Ledger, crew: Crew, kind: RunKind, worker: impl Fn() -> Command + Send + 'static) -> Self {
        let most = if kind == RunKind::Tidy { 4 } else { 2 };
        let size = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(most));
        Self { pool: Pool::new(crew.clone(), size, READING_TIME, worker), ledger, crew, kind, run: None }
    }

    /// Its ledger.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Ends the workers, so that their memory returns.
    pub fn rest(&mut self) {
        self.pool.clear();
        let _ = self.ledger.store().rest();
    }

    /// Looks an inbox over.
    pub fn survey(&self, inbox: &Inbox, settings: &Settings) -> Result<Survey> {
        inbox.survey(&settings.filing, self.ledger.store(), self.kind)
    }

    /// Files what a survey found ready. One file's failure is reported, and the pass goes on.
    pub fn file(&mut self, inbox: &Inbox, survey: Survey, setup: &Setup, observer: &mut dyn Observer) -> Result<()> {
        // Spares reading every file when none could move.
        if let (false, Err(error)) = (setup.dry_run, inbox.check_writable()) {
            survey.ready.iter().for_each(|bundle| report_all(bundle, Outcome::Failed, &error, observer));
            return Ok(());
        }
        let result = self.pass(inbox, survey.ready, setup, observer);
        self.pool.cancel();
        result
    }

    fn pass(&mut self, inbox: &Inbox, ready: Vec<Bundle>, setup: &Setup, observer: &mut dyn Observer) -> Result<()> {
        let Self { ledger, crew, pool, kind, run } = self;
        let mut placer = Placer::new(ledger, crew, inbox, *kind);
        let mut tasks: VecDeque<Task> =
            ready.into_iter().map(|bundle| Task { bundle, readings: 1, answer: None }).collect();
        // Tickets count from the start of the pass: `settled` is that of the first task left.
        let (mut settled, mut submitted) = (0, 0);
        while observer.carry_on() {
            crew.pace().inspect_err(|_| pool.clear())?;
            while pool.has_room() && submitted - settled < tasks.len().min(LOOKAHEAD) {
                let job = Job::new(&tasks[submitted - settled].bundle, setup);
                pool.submit(submitted, &job).doing("start a worker for", &inbox.folder)?;
                submitted += 1;
            }
            let Some(first) = tasks.front_mut() else { break };
            observer.in_hand(&first.bundle.0[0].path);
            let Some(answer) = first.answer.take() else {
                let (ticket, answer) = pool.next_answer()?.ok_or(nisse_work::Interrupted)?;
                tasks[ticket - settled].answer =
                    Some(answer.unwrap_or_else(|failure: Failure| Err(failure.to_string())));
                continue;
            };
            let Some(Task { bundle, readings, .. }) = tasks.pop_front() else { break };
            settled += 1;

            let unchanged = bundle.0.iter().all(|file| file.afresh().is_some_and(|now| now.stamp == file.stamp));
            let mut place = |inspection: Inspection| {
                let decision = inspection.decide(&bundle, inbox)?;
                if setup.dry_run {
                    return placer.rehearse(&bundle, &decision);
                }
                let absence = observer.absence();
                let current = match run.filter(|(_, began_in)| *began_in == absence) {
                    Some(current) => current,
                    None => *run.insert((ledger.store().start_run(*kind, Timestamp::now())?, absence)),
                };
                placer.place(&bundle, &decision, current.0)
            };
            match if unchanged { answer.map_err(Error::Unreadable).and_then(&mut place) } else { Err(Error::Changed) } {
                Ok(drafts) => drafts.into_iter().for_each(|draft| observer.report(draft.into())),
                Err(error @ Error::Interrupted(_)) => return Err(error),
                Err(Error::LeftAlone(skip)) => report_all(&bundle, Outcome::Skipped, &skip, observer),
                Err(Error::Changed) => match read_again(&bundle, readings, &setup.settings) {
                    Ok(bundle) => tasks.push_back(Task { bundle, readings: readings + 1, answer: None }),
                    Err(skip) => report_all(&bundle, Outcome::Skipped, &skip, observer),
                },
                Err(error) => {
                    if is_the_files_own(&error) && !setup.dry_run {
                        let Entry { path, stamp, changed } = &bundle.0[0];
                        // Uncounted, it is only tried once more than it should be.
                        let _ = ledger.store().count_failure(path, *stamp, *changed, &error.to_string());
                    }
                    report_all(&bundle, Outcome::Failed, &error, observer);
                }
            }
        }
        Ok(())
    }
}

/// A full or read-only disk is not held against the files that met it: they should go once it is mended.
fn is_the_files_own(error: &Error) -> bool {
    let own = [ErrorKind::InvalidFilename, ErrorKind::InvalidInput, ErrorKind::FileTooLarge];
    matches!(error, Error::Unreadable(_)) || own.into_iter().any(|kind| error.is(kind))
}

/// The bundle as it is now, or why it must wait.
fn read_again(bundle: &Bundle, readings: u32, settings: &Settings) -> Result<Bundle, Skip> {
    let files: Vec<Entry> = bundle.0.iter().map(Entry::afresh).collect::<Option<_>>().ok_or(Skip::Gone)?;
    let young = files.iter().find_map(|file| file.too_young(&settings.filing, SystemTime::now()));
    young.or((readings >= READINGS).then_some(Skip::Changing)).map_or(Ok(Bundle(files)), Err)
}

fn report_all(bundle: &Bundle, outcome: Outcome, reason: &dyn ToString, observer: &mut dyn Observer) {
    bundle.0.iter().for_each(|file| observer.report(Report::unmoved(&file.path, outcome, reason.to_string())));
}
