//! What the daemon's parts share.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::{GateStatus, InboxStatus};
use jiff::Timestamp;
use nisse_capture::{Recording, Waiting};
use nisse_filing::Inbox;
use nisse_sense::Desk;
use nisse_settings::Settings;
use nisse_store::{Note, Store};
use nisse_talk::Bridge;
use nisse_work::{Crew, Priority};
use tokio::sync::{Notify, mpsc, watch};

use crate::home::Home;
use crate::jobs::JobRunner;
use crate::notices::note;
use crate::threads::lock;

pub struct Shared {
    pub home: Home,
    pub crew: Crew,
    /// The settings in force.
    pub settings: watch::Sender<Arc<Settings>>,
    /// Whether there is anything to file; unknown until the inboxes have been looked over once.
    pub work: watch::Sender<Option<bool>>,
    /// Whether a job waits for the gate, or runs behind it.
    pub chores: watch::Sender<bool>,
    /// Whether one waits for its turn behind another.
    pub job_kept_waiting: AtomicBool,
    pub gate_open: watch::Sender<bool>,
    /// Whether the journal finds the owner at the machine.
    pub present: watch::Sender<bool>,
    pub recording: watch::Sender<Recording>,
    /// Goes up with each segment that becomes whole.
    pub shelved: watch::Sender<u64>,
    /// How many forgettings are under way. Nothing is uploaded meanwhile.
    pub forgetting: watch::Sender<u32>,
    /// The way to the recorder, while there is one.
    pub cutter: Mutex<Option<mpsc::Sender<Waiting>>>,
    /// Tells the schedule to look again.
    pub stirred: Notify,
    pub jobs: Arc<JobRunner>,
    pub bridge: Arc<Bridge>,
    pub demo: bool,
    pub paused_until: watch::Sender<Option<Timestamp>>,
    /// Goes up each time that the owner is seen.
    pub absence: AtomicU64,
    poke: SyncSender<()>,
    view: Mutex<View>,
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
}

/// What the parts tell `status`.
#[derive(Default)]
pub struct View {
    pub url: Option<String>,
    pub gate: GateStatus,
    /// Why there is nothing to do.
    pub at_rest: String,
    pub inboxes: Vec<InboxStatus>,
    /// The same, for a dry run.
    pub surveyed: Vec<Inbox>,
    pub waiting: usize,
    pub in_hand: Option<String>,
    /// The processes of a shared model server, while it works for us.
    pub serving: Vec<u32>,
    /// The same for a job.
    pub serving_jobs: Vec<u32>,
    /// How windows are sensed, without the windows.
    pub windows: Desk,
    pub classifier: Option<&'static str>,
    pub problems: BTreeMap<Part, String>,
}

impl Shared {
    /// The shared state, and where the filing thread hears that it should look again.
    pub fn new(home: Home, settings: Settings, demo: bool) -> anyhow::Result<(Arc<Self>, Receiver<()>)> {
        let store = home.store()?;
        let crew = Crew::new(Priority::Background);
        crew.freeze();
        let (poke, pokes) = sync_channel(1);
        let jobs = Arc::new(JobRunner::new(home.paths.clone()));
        let shared = Self {
            bridge: jobs.remarks.bridge.clone(),
            jobs,
            demo,
            home,
            chores: watch::Sender::new(false),
            job_kept_waiting: AtomicBool::new(false),
            gate_open: watch::Sender::new(false),
            present: watch::Sender::new(false),
            recording: watch::Sender::default(),
            shelved: watch::Sender::default(),
            forgetting: watch::Sender::default(),
            cutter: Mutex::default(),
            stirred: Notify::new(),
            crew,
            settings: watch::Sender::new(Arc::new(settings)),
            work: watch::Sender::new(None),
            paused_until: watch::Sender::new(store.note(Note::PausedUntil)?),
            absence: AtomicU64::new(0),
            poke,
            view: Mutex::new(View { at_rest: "starting".to_owned(), ..View::default() }),
            store: Mutex::new(store),
        };
        Ok((Arc::new(shared), pokes))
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
        self.forgetting.send_modify(|count| *count += 1);
        let forgotten = forget();
        self.forgetting.send_modify(|count| *count -= 1);
        super::return_memory();
        self.bridge.stir();
        self.stirred.notify_one();
        forgotten
    }

    /// Ends the open segment, if there is one, and waits until it is on the shelf.
    pub fn cut_segment(&self) {
        let (waiting, shelved) = std::sync::mpsc::channel();
        let cutter = lock(&self.cutter).clone();
        if cutter.is_some_and(|cutter| cutter.blocking_send(waiting).is_ok()) {
            let _ = shelved.recv_timeout(std::time::Duration::from_secs(30));
        }
    }

    /// Wakes the filing thread.
    pub fn poke(&self) {
        let _ = self.poke.try_send(());
    }

    /// Tells the filing thread to end.
    pub fn dismiss(&self) {
        self.crew.dismiss();
        self.poke();
    }

    pub fn view(&self) -> MutexGuard<'_, View> {
        lock(&self.view)
    }

    /// The processes of shared model servers that are working for us.
    pub fn serving(&self) -> Vec<u32> {
        let view = self.view();
        [&view.serving[..], &view.serving_jobs].concat()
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
        match problem {
            Some(problem) if self.view().problems.insert(part, problem.clone()).as_ref() != Some(&problem) => {
                note(format_args!("nisse: {problem}"));
            }
            Some(_) => {}
            None => drop(self.view().problems.remove(&part)),
        }
    }

    /// The value, with the part's problem set or cleared accordingly.
    pub fn checked<T>(&self, part: Part, result: Result<T, impl Display>) -> Option<T> {
        self.set_problem(part, result.as_ref().err().map(|error| format!("{error:#}")));
        result.ok()
    }
}
