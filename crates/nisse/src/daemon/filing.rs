//! The filing thread: looks the inboxes over, says whether there is work, and files while the gate is open.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use nisse_filing::{Error, Filer, Inbox, Observer, Report, Setup, Skip, Survey, count};
use nisse_settings::{Embedding, Settings};
use nisse_store::{Outcome, RunKind};
use nisse_web::InboxStatus;

use super::changes::Subscriber;
use super::configured_inboxes;
use super::shared::Shared;
use crate::commands::tidy::line;
use crate::embedding;
use crate::terminal::note;

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// The longest time between two looks. Network filesystems announce no changes, and a suspend stops our clock.
const SLOW_ROUND: Duration = Duration::from_secs(600);

pub struct Clerk {
    shared: Arc<Shared>,
    filer: Filer,
    /// From the command line.
    inboxes: Vec<PathBuf>,
    pokes: Receiver<()>,
    subscriber: Subscriber,
    model: Model,
    /// After a pass with failures: the files that failed, how long they wait, and until when.
    failed: Vec<PathBuf>,
    back_off: Duration,
    retry_at: Instant,
    /// How long until we ask again about an open file or a missing inbox, of which no event will tell.
    recheck: Duration,
    last_pass: Option<Instant>,
}

/// The embedded model, and when and with which settings a download was last tried.
#[derive(Default)]
struct Model {
    folder: Option<PathBuf>,
    tried: Option<(Embedding, Instant)>,
}

/// The result of looking the inboxes over.
#[derive(Default)]
struct Round {
    surveys: Vec<(Inbox, Survey)>,
    ready: usize,
    /// When to look again.
    wait: Duration,
}

impl Clerk {
    pub fn new(
        shared: Arc<Shared>,
        inboxes: Vec<PathBuf>,
        pokes: Receiver<()>,
        subscriber: Subscriber,
    ) -> Result<Self, Error> {
        Ok(Self {
            filer: shared.home.filer(shared.crew.clone(), RunKind::Absence)?,
            shared,
            inboxes,
            pokes,
            subscriber,
            model: Model::default(),
            failed: Vec::new(),
            back_off: SECOND,
            retry_at: Instant::now(),
            recheck: SECOND,
            last_pass: None,
        })
    }

    pub fn run(mut self) {
        while !self.shared.crew.is_dismissed() {
            let settings = self.shared.settings.borrow().clone();
            let began = Instant::now();
            let round = self.look(&settings);
            // While the owner is here, looking takes at most a hundredth of our time, however large the inbox.
            let earliest = began + (began.elapsed() * 100).min(MINUTE);
            if !round.surveys.is_empty() {
                self.find_model(&settings.embedding, round.ready > 0);
            }
            self.shared.work.send_if_modified(|work| work.replace(round.ready > 0) != *work);
            if round.ready > 0 && !self.shared.crew.is_frozen() {
                self.pass(round, &settings);
                continue;
            }
            self.last_pass.take_if(|at| at.elapsed() >= MINUTE).inspect(|_| self.filer.rest());
            let workers_linger = self.last_pass.map_or(SLOW_ROUND, |at| MINUTE.saturating_sub(at.elapsed()));
            let _ = self.pokes.recv_timeout(round.wait.min(workers_linger));
            while round.ready > 0
                && self.shared.crew.is_frozen()
                && !self.shared.crew.is_dismissed()
                && Instant::now() < earliest
            {
                let _ = self.pokes.recv_timeout(earliest.saturating_duration_since(Instant::now()));
            }
        }
    }

    fn look(&mut self, settings: &Settings) -> Round {
        let folders = if self.inboxes.is_empty() { configured_inboxes(settings) } else { self.inboxes.clone() };
        let mut round = Round { wait: SLOW_ROUND, ..Round::default() };
        let mut problem = None;
        for folder in &folders {
            self.subscriber.subscribe(folder);
            let inbox = Inbox::new(folder, settings.filing.into.path().as_deref());
            match inbox.and_then(|inbox| Ok((self.filer.survey(&inbox, settings)?, inbox))) {
                Ok((_, inbox)) if round.surveys.iter().any(|(listed, _)| *listed == inbox) => {}
                Ok((survey, inbox)) => round.surveys.push((inbox, survey)),
                Err(error) => problem = Some(error.to_string()),
            }
        }
        if let Some(wait) = self.retry_at.checked_duration_since(Instant::now()) {
            round.surveys.iter_mut().for_each(|(_, survey)| survey.put_off(&self.failed));
            round.wait = round.wait.min(wait);
        }
        round.ready = round.surveys.iter().map(|(_, survey)| survey.ready_files()).sum();

        let skips = || round.surveys.iter().flat_map(|(_, survey)| &survey.skipped).map(|(_, skip)| skip);
        let young = skips().filter_map(Skip::until);
        let soonest = young.clone().min().map(|at| at.duration_since(SystemTime::now()).unwrap_or_default());
        let unannounced = problem.is_some() || skips().any(|skip| matches!(skip, Skip::Open(_)));
        self.recheck = if unannounced { (self.recheck * 2).min(5 * MINUTE) } else { SECOND };
        let at_rest = match young.count() {
            _ if folders.is_empty() => "there is no inbox; name one with --inbox or filing.inboxes".to_owned(),
            0 => "nothing to file".to_owned(),
            young => format!("{} too new to file yet", count(young, "file")),
        };
        round.wait = soonest.into_iter().chain(unannounced.then_some(self.recheck)).fold(round.wait, Duration::min);

        if round.ready == 0 && self.retry_at <= Instant::now() {
            self.shared.set_problem("filing", None);
        }
        self.shared.set_problem("inbox", problem);
        let describe = |(inbox, survey): &(Inbox, Survey)| InboxStatus {
            folder: inbox.folder.display().to_string(),
            into: inbox.target.display().to_string(),
            left_alone: survey.skipped.len(),
        };
        let mut view = self.shared.view();
        (view.inboxes, view.waiting, view.at_rest) =
            (round.surveys.iter().map(describe).collect(), round.ready, at_rest);
        round
    }

    /// Tries a download at the start, when its settings change, and then at most hourly while files wait.
    fn find_model(&mut self, settings: &Embedding, needed: bool) {
        let due = self.model.tried.as_ref().is_none_or(|(with, at)| with != settings || needed && at.elapsed() >= HOUR);
        self.model.folder = embedding::find(settings).ok().flatten();
        if self.model.folder.is_some() {
            self.shared.set_problem("model", None);
        } else if due {
            let mut view = self.shared.view();
            (view.classifier, view.at_rest) = (Some("downloading"), "downloading the embedded model".to_owned());
            drop(view);
            self.model.folder =
                self.shared.checked("model", embedding::obtain(settings).map_err(|why| embedding::falling_back(&why)));
            self.model.tried = Some((settings.clone(), Instant::now()));
            self.shared.poke();
        }
        self.shared.view().classifier = Some(if self.model.folder.is_some() { "embedded" } else { "fallback" });
    }

    fn pass(&mut self, round: Round, settings: &Settings) {
        let setup = Setup { settings: settings.clone(), model: self.model.folder.clone(), dry_run: false };
        let mut witness = Witness { shared: &self.shared, settings, moved: 0, failed: Vec::new(), problem: None };
        for (inbox, survey) in round.surveys {
            let ready = survey.ready_paths();
            match self.filer.file(&inbox, survey, &setup, &mut witness) {
                Ok(()) => {}
                Err(Error::Interrupted(_)) => break,
                Err(error) => {
                    witness.failed.extend(ready);
                    witness.problem = Some(error.to_string());
                }
            }
        }
        if witness.moved > 0 {
            note(format_args!("Filed {}.", count(witness.moved, "file")));
        }
        self.shared.view().in_hand = None;
        self.last_pass = Some(Instant::now());
        if witness.problem.is_some() {
            let still_waiting = self.retry_at > Instant::now();
            self.failed.retain(|_| still_waiting);
            self.failed.append(&mut witness.failed);
            self.back_off = (self.back_off * 2).min(HOUR);
            self.retry_at = Instant::now() + self.back_off;
            self.shared.set_problem("filing", witness.problem);
        } else if self.retry_at <= Instant::now() {
            self.back_off = SECOND;
        }
    }
}

/// Keeps `status` up to date during a pass.
struct Witness<'a> {
    shared: &'a Shared,
    settings: &'a Settings,
    moved: usize,
    failed: Vec<PathBuf>,
    problem: Option<String>,
}

impl Observer for Witness<'_> {
    fn in_hand(&mut self, file: &Path) {
        self.shared.view().in_hand = Some(file.display().to_string());
    }

    fn report(&mut self, report: Report) {
        // A service's log is kept outside nisse's folders, so the names of filed files go only to a terminal.
        if std::io::stderr().is_terminal() {
            note(line(&report, report.from.parent().unwrap_or(&report.from)));
        }
        self.moved += usize::from(report.to.is_some());
        if report.outcome == Outcome::Failed {
            self.problem = report.reason.map(|reason| format!("cannot file {}: {reason}", report.from.display()));
            self.failed.push(report.from);
        }
        let mut view = self.shared.view();
        view.waiting = view.waiting.saturating_sub(1);
    }

    fn absence(&self) -> u64 {
        self.shared.absence.load(Ordering::Relaxed)
    }

    fn carry_on(&self) -> bool {
        // The gate's settings are the keeper's business, and need not cost the files in hand.
        let now = self.shared.settings.borrow();
        Settings { gate: now.gate.clone(), ..self.settings.clone() } == **now
    }
}
