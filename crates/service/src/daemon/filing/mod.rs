//! The filing thread: looks the inboxes over, says whether there is work, and files while the gate is open.

mod pass_observer;
mod retry;
mod state;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use crate::InboxStatus;
use nisse_filing::{Error, Filer, Inbox, Setup, Skip, Survey, count};
use nisse_settings::{Embedding, Pictures, Settings};
use nisse_store::RunKind;

use self::pass_observer::PassObserver;
use self::retry::Retry;
pub use self::state::FilingState;
use super::Options;
use super::changes::Subscriber;
use super::shared::{Part, Shared};
use crate::notices::note;
use crate::threads::contained;
use crate::{embedding, pictures};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// The longest time between two looks. Network filesystems announce no changes, and a suspend stops our clock.
const SLOW_ROUND: Duration = Duration::from_secs(600);

pub struct FilingLoop {
    shared: Arc<Shared>,
    filer: Filer,
    options: Options,
    wakes: Receiver<()>,
    subscriber: Subscriber,
    model: Model<Embedding>,
    picture_model: Model<Pictures>,
    retry: Retry,
    /// How long until we ask again about an open file or a missing inbox, of which no event will tell.
    recheck: Duration,
    last_pass: Option<Instant>,
}

/// A model, and when and with which settings a download was last tried.
#[derive(Default)]
struct Model<S> {
    folder: Option<PathBuf>,
    tried: Option<(S, Instant)>,
}

impl<S: PartialEq> Model<S> {
    /// A download is tried at the start, when its settings change, and then at most hourly while files wait.
    fn is_due(&self, settings: &S, needed: bool) -> bool {
        self.tried.as_ref().is_none_or(|(with, at)| with != settings || needed && at.elapsed() >= HOUR)
    }
}

/// The result of looking the inboxes over.
#[derive(Default)]
struct Round {
    surveys: Vec<(Inbox, Survey)>,
    ready: usize,
    /// When to look again.
    wait: Duration,
}

impl FilingLoop {
    pub fn new(
        shared: Arc<Shared>,
        options: Options,
        wakes: Receiver<()>,
        subscriber: Subscriber,
    ) -> Result<Self, Error> {
        Ok(Self {
            filer: shared.home.filer(shared.crew.clone(), RunKind::Absence)?,
            shared,
            options,
            wakes,
            subscriber,
            model: Model::default(),
            picture_model: Model::default(),
            retry: Retry::default(),
            recheck: SECOND,
            last_pass: None,
        })
    }

    /// Files until the daemon ends. A move that a bug cut short is finished by the next, as after a crash.
    pub fn run(mut self) {
        while let Err(bug) = contained(|| {
            self.work();
            Ok(())
        }) {
            self.shared.set_problem(Part::FilingThread, Some(format!("filing was interrupted, as {bug}")));
            self.shared.filing.work.send_replace(Some(false));
            self.rest();
            let until = Instant::now() + SLOW_ROUND;
            while !self.shared.crew.is_dismissed() && Instant::now() < until {
                let _ = self.wakes.recv_timeout(until.saturating_duration_since(Instant::now()));
            }
        }
    }

    fn work(&mut self) {
        let mut settings = self.shared.settings.borrow().clone();
        while !self.shared.crew.is_dismissed() {
            let latest = self.shared.settings.borrow().clone();
            if !Arc::ptr_eq(&latest, &settings) {
                settings = latest;
                // The change may be the cure for whatever failed.
                self.retry = Retry::default();
                self.shared.set_problem(Part::Chat, None);
            }
            let began = Instant::now();
            let round = self.look(&settings);
            self.save_ledger();
            // While the owner is here, looking takes at most a fiftieth of our time, however large the inbox.
            let earliest = began + (began.elapsed() * 50).min(MINUTE);
            if !round.surveys.is_empty() {
                self.find_model(&settings.embedding, round.ready > 0);
                self.find_picture_model(&settings.pictures, round.ready > 0);
            }
            super::publish(&self.shared.filing.work, Some(round.ready > 0));
            if round.ready > 0 && !self.shared.crew.is_frozen() {
                self.pass(round, settings.clone());
                continue;
            }
            if self.last_pass.is_some_and(|at| at.elapsed() >= MINUTE) {
                self.last_pass = None;
                self.rest();
            }
            let workers_linger = self.last_pass.map_or(SLOW_ROUND, |at| MINUTE.saturating_sub(at.elapsed()));
            let _ = self.wakes.recv_timeout(round.wait.min(workers_linger));
            while self.shared.crew.is_frozen() && !self.shared.crew.is_dismissed() && Instant::now() < earliest {
                let _ = self.wakes.recv_timeout(earliest.saturating_duration_since(Instant::now()));
            }
        }
    }

    fn save_ledger(&self) {
        let saved = self.filer.ledger().store().save_ledger();
        self.shared.checked(Part::Backup, saved.map_err(|error| format!("the ledger's backup is behind, as {error}")));
    }

    fn rest(&mut self) {
        self.filer.rest();
        super::return_memory();
    }

    fn look(&mut self, settings: &Settings) -> Round {
        let folders =
            if self.options.inbox.is_empty() { settings.filing.inbox_folders() } else { self.options.inbox.clone() };
        let mut round = Round { wait: SLOW_ROUND, ..Round::default() };
        let mut problem = None;
        for folder in &folders {
            self.subscriber.subscribe(folder);
            let inbox = Inbox::new(folder, settings.filing.into.path().as_deref());
            let inbox = inbox.and_then(|inbox| inbox.check_suitable(&settings.filing).map(|()| inbox));
            match inbox.and_then(|inbox| Ok((self.filer.survey(&inbox, settings)?, inbox))) {
                Ok((_, inbox)) if round.surveys.iter().any(|(listed, _)| *listed == inbox) => {}
                Ok((survey, inbox)) => round.surveys.push((inbox, survey)),
                Err(error) => problem = Some(error.to_string()),
            }
        }
        let all_ready = |round: &Round| round.surveys.iter().map(|(_, survey)| survey.ready_files()).sum::<usize>();
        let before = all_ready(&round);
        if let Some(wait) = self.retry.waiting(Instant::now()) {
            round.surveys.iter_mut().for_each(|(_, survey)| survey.put_off(&self.retry.files));
            round.wait = round.wait.min(wait);
        }
        round.ready = all_ready(&round);
        let put_off = before - round.ready;
        tracing::debug!(inboxes = round.surveys.len(), round.ready, put_off, "looked the inboxes over");

        let skips = || round.surveys.iter().flat_map(|(_, survey)| &survey.skipped).map(|(_, skip)| skip);
        let young = skips().filter_map(Skip::until);
        let soonest = young.clone().min().map(|at| at.duration_since(SystemTime::now()).unwrap_or_default());
        let unannounced = problem.is_some() || skips().any(|skip| matches!(skip, Skip::Open(_)));
        self.recheck = if unannounced { (self.recheck * 2).min(5 * MINUTE) } else { SECOND };
        let failing = skips().filter(|skip| matches!(skip, Skip::Failing(_))).count();
        let at_rest = match young.count() {
            _ if folders.is_empty() => "there is no inbox; name one with --inbox or filing.inboxes".to_owned(),
            _ if put_off > 0 => format!("{} could not be filed, and will be tried again", count(put_off, "file")),
            0 if failing > 0 => {
                format!("{} failed twice; `nisse tidy --dry-run` on the inbox says why", count(failing, "file"))
            }
            0 => "nothing to file".to_owned(),
            young => format!("{} too new to file yet", count(young, "file")),
        };
        round.wait = soonest.into_iter().chain(unannounced.then_some(self.recheck)).fold(round.wait, Duration::min);

        if before == 0 {
            self.shared.set_problem(Part::Filing, None);
        }
        self.shared.set_problem(Part::Inbox, problem);
        let describe = |(inbox, survey): &(Inbox, Survey)| InboxStatus {
            folder: inbox.folder.display().to_string(),
            into: inbox.target.display().to_string(),
            left_alone: survey.skipped.len(),
            undone: survey.skipped.iter().filter(|(_, skip)| *skip == Skip::Undone).count(),
        };
        let mut progress = self.shared.filing.edit();
        progress.surveyed = round.surveys.iter().map(|(inbox, _)| inbox.clone()).collect();
        (progress.inboxes, progress.waiting, progress.at_rest) =
            (round.surveys.iter().map(describe).collect(), before, at_rest);
        round
    }

    fn find_model(&mut self, settings: &Embedding, needed: bool) {
        let due = self.model.is_due(settings, needed);
        self.model.folder = embedding::find(settings).ok().flatten();
        if self.model.folder.is_some() {
            self.shared.set_problem(Part::Model, None);
        } else if due {
            let mut progress = self.shared.filing.edit();
            (progress.classifier, progress.at_rest) =
                (Some("downloading"), "downloading the embedded model".to_owned());
            drop(progress);
            self.model.folder = self.shared.checked(
                Part::Model,
                embedding::obtain(settings, embedding::download_aside).map_err(|why| embedding::falling_back(&why)),
            );
            self.model.tried = Some((settings.clone(), Instant::now()));
            self.shared.filing.wake();
        }
        self.shared.filing.edit().classifier = Some(if self.model.folder.is_some() { "embedded" } else { "fallback" });
    }

    fn find_picture_model(&mut self, settings: &Pictures, needed: bool) {
        self.picture_model.folder = pictures::find(settings).ok().flatten();
        if self.picture_model.folder.is_some() || !settings.enabled {
            self.picture_model.tried = None;
            self.shared.set_problem(Part::Pictures, None);
        } else if self.picture_model.is_due(settings, needed) {
            self.shared.filing.edit().at_rest = "downloading the picture model".to_owned();
            let obtained = pictures::obtain(settings, pictures::download_aside);
            let obtained = obtained.map_err(|why| pictures::falling_back(&why));
            self.picture_model.folder = self.shared.checked(Part::Pictures, obtained).flatten();
            self.picture_model.tried = Some((settings.clone(), Instant::now()));
            self.shared.filing.wake();
        }
    }

    fn pass(&mut self, round: Round, settings: Arc<Settings>) {
        let mut setup = Setup {
            settings: (*settings).clone(),
            model: self.model.folder.clone(),
            picture_model: self.picture_model.folder.clone(),
            dry_run: false,
        };
        setup.settings.model.name = self.options.model.clone().unwrap_or(setup.settings.model.name);
        let mut observer = PassObserver::new(&self.shared, settings);
        for (inbox, survey) in round.surveys {
            let ready = survey.ready_paths();
            match self.filer.file(&inbox, survey, &setup, &mut observer) {
                Ok(()) => {}
                Err(Error::Interrupted(_)) => break,
                Err(error) => {
                    observer.stayed.extend(ready);
                    observer.problem = Some(error.to_string());
                }
            }
        }
        self.save_ledger();
        if observer.moved > 0 {
            note(format_args!("Filed {}.", count(observer.moved, "file")));
        }
        self.last_pass = Some(Instant::now());
        self.shared.schedule.wake();
        if observer.problem.is_some() {
            self.shared.set_problem(Part::Filing, observer.problem.take());
        }
        self.retry.after_pass(std::mem::take(&mut observer.stayed), Instant::now());
    }
}
