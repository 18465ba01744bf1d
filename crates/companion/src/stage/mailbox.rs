//! How other threads reach the one that draws, and how that one sleeps.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use nisse_settings::Settings;
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::Errno;

use super::link::News;

const CAPACITY: usize = 64;

pub(super) enum Message {
    /// The settings have changed.
    Settings(Box<Settings>),
    /// What the daemon said; none when it cannot be reached.
    News(Option<News>),
    /// Whether the figure should keep off the screen.
    Withdraw(bool),
    /// The figure's menu is wanted, and whether nisse is paused.
    Menu(bool),
    /// The owner chose Quit.
    Quit,
    /// There is no point in going on, and why.
    GiveUp(&'static str),
}

pub(super) struct Mailbox {
    messages: Receiver<Message>,
    sender: Sender,
}

#[derive(Clone)]
pub(super) struct Sender {
    messages: SyncSender<Message>,
    bell: Arc<OwnedFd>,
}

impl Mailbox {
    pub fn new() -> io::Result<Self> {
        let (sender, messages) = sync_channel(CAPACITY);
        let bell = Arc::new(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?);
        Ok(Self { messages, sender: Sender { messages: sender, bell } })
    }

    pub fn sender(&self) -> Sender {
        self.sender.clone()
    }

    /// Everything that has come.
    pub fn take(&self) -> Vec<Message> {
        // It fails only when the bell has not rung.
        let _ = rustix::io::read(&self.sender.bell, &mut [0; 8]);
        self.messages.try_iter().collect()
    }

    /// Sleeps until there is a message, the display has something to say, or `until`.
    pub fn wait(&self, display: Option<BorrowedFd<'_>>, until: Option<Instant>) -> io::Result<()> {
        let mut sources = vec![PollFd::new(&self.sender.bell, PollFlags::IN)];
        sources.extend(display.map(|socket| PollFd::from_borrowed_fd(socket, PollFlags::IN)));
        let left = until.and_then(|until| Timespec::try_from(until.saturating_duration_since(Instant::now())).ok());
        match poll(&mut sources, left.as_ref()) {
            Ok(_) | Err(Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Sender {
    /// Does nothing once the mailbox has gone, as the process is then ending.
    pub fn send(&self, message: Message) {
        if self.messages.send(message).is_ok() {
            let _ = rustix::io::write(&self.bell, &1u64.to_ne_bytes());
        }
    }
}
