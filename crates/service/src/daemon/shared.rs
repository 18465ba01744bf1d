//! What the daemon's loops share: what is the whole daemon's, and what each lets the others read.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_talk::Bridge;
use nisse_work::{Crew, Priority};
use tokio::sync::watch;

use super::capture::CaptureState;
use super::filing::FilingState;
use super::gate::GateLoopState;
use super::schedule::ScheduleState;
use super::spans::SpanState;
use super::sync::SyncState;
use crate::home::Home;
use crate::jobs::JobRunner;
use crate::notices::note;
use crate::threads::lock;

pub struct Shared {
    pub home: Home,
    pub crew: Crew,
    /// The settings in force.
    pub settings: watch::Sender<Arc<Settings>>,
    pub paused_until: watch::Sender<Option<Timestamp>>,
    pub jobs: Arc<JobRunner>,
    pub bridge: Arc<Bridge>,
    pub demo: bool,
    pub url: Mutex<Option<String>>,

    // Only its own loop can change each of these.
    pub filing: FilingState,
    pub gate: GateLoopState,
    pub schedule: ScheduleState,
    pub spans: SpanState,
    pub capture: CaptureState,
    pub sync: SyncState,

    problems: Mutex<BTreeMap<Part, String>>,
    /// For the API and the gate. The filing thread has its own connection.
    store: Mutex<Store>,
}

/// A part of the daemon that can have a problem. `status` lists them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Backup,
    Capture,
    Chat,
    Companion,
    Notifications,
    Cpu,
    Damage,
    Filing,
    FilingThread,
    Inbox,
    Inotify,
    Ledger,
    Listening,
    Model,
    Pictures,
    Recovery,
    Remarks,
    Schedule,
    Settings,
    Spans,
    Sync,
    Watchers,
}

impl Shared {
    /// The shared state, and where the filing thread hears that it should look again.
    pub fn new(home: Home, settings: Settings, demo: bool) -> anyhow::Result<(Arc<Self>, Receiver<()>)> {
        let store = home.store()?;
        let crew = Crew::new(Priority::Background);
        crew.freeze();
        let (filing, wakes) = FilingState::new();
        let jobs = Arc::new(JobRunner::new(home.paths.clone()));
        let shared = Self {
            home,
            crew,
            settings: watch::Sender::new(Arc::new(settings)),
            paused_until: watch::Sender::new(store.mend_pause(Timestamp::now())?),
            bridge: jobs.remarks.bridge.clone(),
            jobs,
            demo,
            url: Mutex::default(),
            filing,
            gate: GateLoopState::default(),
            schedule: ScheduleState::default(),
            spans: SpanState::default(),
            capture: CaptureState::default(),
            sync: SyncState::default(),
            problems: Mutex::default(),
            store: Mutex::new(store),
        };
        Ok((Arc::new(shared), wakes))
    }

    /// Reads the settings again: a command may come before the news that they have changed.
    pub fn fresh_settings(&self) -> Arc<Settings> {
        // One at a time, or a reading of the old file could be put in force after one of the new.
        static READING: Mutex<()> = Mutex::new(());
        let (_turn, last) = (lock(&READING), self.settings.borrow().clone());
        let (settings, mistake) = Settings::in_force(&self.home.paths.config_file(), &last);
        let advice = "until that is mended the rest applies, and any recording that it may concern is off";
        self.set_problem(Part::Settings, mistake.map(|mistake| format!("{mistake}; {advice}")));
        if settings != *last {
            self.settings.send_replace(Arc::new(settings));
        }
        self.settings.borrow().clone()
    }

    /// Pauses until a time, or with none, resumes. The loops hear of it even if it cannot be saved.
    pub fn set_pause(&self, until: Option<Timestamp>) -> nisse_store::Result<()> {
        self.paused_until.send_replace(until);
        self.bridge.stir();
        self.store().set_pause(until)
    }

    /// Keeps uploads back during a forgetting, and has the loops look again after it.
    pub fn while_forgetting<T>(&self, forget: impl FnOnce() -> T) -> T {
        let forgotten = self.sync.hold_during(forget);
        self.return_memory();
        self.bridge.stir();
        self.schedule.wake();
        forgotten
    }

    /// After a piece of work.
    pub fn return_memory(&self) {
        // A connection that is in use is left for the next time.
        if let Ok(store) = self.store.try_lock() {
            store.rest();
        }
        super::return_memory();
    }

    /// Tells the filing thread to end.
    pub fn dismiss(&self) {
        self.crew.dismiss();
        self.filing.wake();
    }

    /// The processes of shared model servers that are working for us.
    pub fn serving(&self) -> Vec<u32> {
        [self.filing.progress().serving, self.schedule.serving()].concat()
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.store)
    }

    /// Uses the database from the async thread without holding it up. A failure shows in `status`.
    pub fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&Store) -> nisse_store::Result<T> + Send + 'static,
    ) -> tokio::task::JoinHandle<Option<T>> {
        let shared = self.clone();
        tokio::task::spawn_blocking(move || {
            let result = change(&shared.store());
            shared.checked(Part::Ledger, result)
        })
    }

    /// Shows a problem in `status`, and logs it once, or takes it away.
    pub fn set_problem(&self, part: Part, problem: Option<String>) {
        let Some(problem) = problem else {
            lock(&self.problems).remove(&part);
            return;
        };
        let before = lock(&self.problems).insert(part, problem.clone());
        if before.as_ref() != Some(&problem) {
            note(format_args!("nisse: {problem}"));
        }
    }

    pub fn problems(&self) -> Vec<String> {
        lock(&self.problems).values().cloned().collect()
    }

    /// The value, with the part's problem set or cleared accordingly.
    pub fn checked<T>(&self, part: Part, result: Result<T, impl Display>) -> Option<T> {
        self.set_problem(part, result.as_ref().err().map(|error| format!("{error:#}")));
        result.ok()
    }
}
