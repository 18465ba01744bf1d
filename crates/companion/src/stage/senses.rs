//! The thread that listens to the desktop, and sends it notifications.

use std::{future, io, thread};

use nisse_sense::{Desk, follow_lock, follow_windows, is_locked, notify};
use tokio::runtime::{Builder, Handle};
use tokio::task::JoinHandle;

use super::mailbox::{Message, Sender};

const SUMMARY: &str = "nisse";

pub(super) struct Senses {
    runtime: Handle,
    mailbox: Sender,
    following: Option<JoinHandle<()>>,
}

impl Senses {
    pub fn start(mailbox: Sender) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        thread::Builder::new().name("senses".to_owned()).spawn(move || runtime.block_on(future::pending::<()>()))?;
        // The tray icon would not come back on the next login's bus.
        let ending = mailbox.clone();
        handle.spawn(async move {
            nisse_sense::session_bus_ends().await;
            ending.send(Message::GiveUp("the session bus has ended"));
        });
        Ok(Self { runtime: handle, mailbox, following: None })
    }

    /// Starts afresh, or stops, saying when the figure should keep off the screen. The first answer is always sent.
    pub fn follow(&mut self, wanted: bool) {
        if let Some(task) = self.following.take() {
            task.abort();
        }
        self.following = wanted.then(|| self.runtime.spawn(report(self.mailbox.clone())));
    }

    /// Whether the desktop took the notification.
    pub fn notify(&self, text: &str) -> bool {
        self.runtime.block_on(notify(SUMMARY, text)).is_ok()
    }

    /// The same, without waiting.
    pub fn notify_soon(&self, text: String) {
        self.runtime.spawn(async move { notify(SUMMARY, &text).await.is_ok() });
    }
}

/// The lock matters because an X11 window that is raised would show its text above the locker's.
async fn report(mailbox: Sender) {
    let (mut desk, mut lock) = (follow_windows(), follow_lock());
    // Both followers begin by knowing nothing.
    let mut locked = is_locked().await;
    let _ = desk.wait_for(|desk| desk.source.is_some() || desk.note.is_some()).await;
    let mut told = None;
    loop {
        let withdraw = locked || is_filled(&desk.borrow());
        if told.replace(withdraw) != Some(withdraw) {
            mailbox.send(Message::Withdraw(withdraw));
        }
        tokio::select! {
            Ok(()) = desk.changed() => {}
            Ok(()) = lock.changed() => locked = *lock.borrow(),
            else => return,
        }
    }
}

fn is_filled(desk: &Desk) -> bool {
    desk.windows.iter().any(|window| window.focused && window.fullscreen)
}
