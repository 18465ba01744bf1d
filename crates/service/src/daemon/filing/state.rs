//! What the filing thread lets the rest of the daemon know.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard};

use nisse_filing::Inbox;
use tokio::sync::watch;

use crate::InboxStatus;
use crate::threads::lock;

pub struct FilingState {
    pub(super) work: watch::Sender<Option<bool>>,
    progress: Mutex<Progress>,
    waker: SyncSender<()>,
}

/// How far filing has come.
#[derive(Clone, Default)]
pub struct Progress {
    /// Why there is nothing to do.
    pub at_rest: String,
    pub inboxes: Vec<InboxStatus>,
    /// The same, for a dry run.
    pub surveyed: Vec<Inbox>,
    pub waiting: usize,
    pub in_hand: Option<String>,
    /// The processes of a shared model server, while it works for us.
    pub serving: Vec<u32>,
    pub classifier: Option<&'static str>,
}

impl FilingState {
    /// The state, and where the thread hears that it should look again.
    pub fn new() -> (Self, Receiver<()>) {
        let (waker, wakes) = sync_channel(1);
        let progress = Mutex::new(Progress { at_rest: "starting".to_owned(), ..Progress::default() });
        (Self { work: watch::Sender::new(None), progress, waker }, wakes)
    }

    /// Whether there is anything to file; unknown until the inboxes have been looked over once.
    pub fn work(&self) -> watch::Receiver<Option<bool>> {
        self.work.subscribe()
    }

    pub fn progress(&self) -> Progress {
        self.edit().clone()
    }

    /// Has the thread look again.
    pub fn wake(&self) {
        let _ = self.waker.try_send(());
    }

    pub(super) fn edit(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}
