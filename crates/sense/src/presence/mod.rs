//! Follows whether the owner is at the machine: by the desktop while there is one, by terminals otherwise.

mod desktop;
mod gnome;
mod terminal;
mod wayland;
mod x11;

use std::fmt;
use std::future::pending;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::Error;
use crate::follow::{self, Backoff};
use desktop::Desktop;
use terminal::Terminals;

const LONGEST_RETRY_WITH_WORK: Duration = Duration::from_secs(3);

/// Where knowledge of input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Alarms on the X server's `IDLETIME` counter.
    X11,
    /// Mutter's idle monitor.
    Gnome,
    /// The Wayland protocol `ext-idle-notify`.
    ExtIdleNotify,
    /// The Wayland protocol `org_kde_kwin_idle`.
    KdeIdle,
    /// Input on the user's terminals, for want of a desktop.
    Terminal,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::X11 => "x11",
            Self::Gnome => "gnome",
            Self::ExtIdleNotify => "ext-idle-notify",
            Self::KdeIdle => "kde-idle",
            Self::Terminal => "terminal",
        })
    }
}

/// Whether the owner is away, and how that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presence {
    /// There has been no input for the threshold. False whenever that is not known.
    pub idle: bool,
    /// While idle: the compositor says that a window keeps the machine awake. Others are asked through
    /// [`Inhibitors`](crate::Inhibitors).
    pub inhibited: bool,
    /// What was asked.
    pub source: Source,
    /// Why there is no desktop, in plain words. `None` with a desktop, and before the first look for one ends.
    pub note: Option<String>,
}

/// What the caller wants to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listen {
    /// How long without input counts as idle. Zero ignores input: the owner is always idle.
    pub idle_after: Duration,
    /// Work is waiting. Terminals must be polled, so without this they are not read, and count as not idle.
    pub wanted: bool,
}

/// Follows the owner's presence in a task on the current runtime, until the last receiver is dropped.
pub fn follow_presence(listen: watch::Receiver<Listen>) -> watch::Receiver<Presence> {
    let unknown = Presence { idle: false, inhibited: false, source: Source::Terminal, note: None };
    follow::spawn(unknown, |presence| async move { Follower { listen, presence }.run().await })
}

/// Looks once for a desktop that reports input. The error says why there is none, and terminals would be used.
pub async fn probe_presence() -> Result<Source, Error> {
    Desktop::find().await.map(|desktop| desktop.source())
}

/// The time since the last input, on GNOME and X11. `None` on other Wayland desktops, and with no desktop.
pub async fn idle_time() -> Option<Duration> {
    Desktop::find().await.ok()?.idle_time().await
}

struct Follower {
    listen: watch::Receiver<Listen>,
    presence: watch::Sender<Presence>,
}

impl Follower {
    async fn run(&self) {
        let mut terminals = Terminals::new();
        let mut retry = Backoff::new();
        let mut found = Desktop::find().await;
        loop {
            found = match found {
                Ok(desktop) => {
                    let since = Instant::now();
                    let outcome = self.follow_desktop(desktop).await;
                    retry.lasted(since.elapsed());
                    let next = match outcome {
                        Ok(()) => Desktop::find().await,
                        Err(why) => Err(why),
                    };
                    if next.is_err() {
                        terminals.count_as_input();
                    }
                    next
                }
                Err(why) => {
                    self.publish(|presence| *presence = self.unknown(Source::Terminal, Some(why.to_string())));
                    tokio::select! {
                        desktop = self.find_again(&mut retry) => Ok(desktop),
                        never = self.follow_terminals(&mut terminals) => match never {},
                    }
                }
            };
        }
    }

    /// Returns when the threshold changes, or with the reason when the desktop is lost. A new threshold gets a new
    /// connection: closing the old one is the one sure way to be rid of its timers and their events in flight.
    async fn follow_desktop(&self, desktop: Desktop) -> Result<(), Error> {
        let source = desktop.source();
        let threshold = self.listen.borrow().idle_after;
        self.publish(|presence| *presence = self.unknown(source, None));
        let report = |idle, inhibited| {
            self.publish(|presence| (presence.idle, presence.inhibited) = (idle || threshold.is_zero(), inhibited));
        };
        tokio::select! {
                    biased;
                    () = self.until(|listen| listen.idle_after != threshold) => {
                        self.publish(|presence| *presence = self.unknown(source, None));
                        Ok(())
                    }
                    error = desktop.follow(threshold, report) => {
         Err(Error::NoDesktop(format!("the desktop ({source}) was lost: {error}")))
        }
                }
    }

    async fn follow_terminals(&self, terminals: &mut Terminals) -> std::convert::Infallible {
        loop {
            let listen = *self.listen.borrow();
            let report = |idle| self.publish(|presence| presence.idle = idle);
            let changed = self.until(|now| *now != listen);
            if listen.idle_after.is_zero() || !listen.wanted {
                report(listen.idle_after.is_zero());
                changed.await;
            } else {
                tokio::select! {
                    biased;
                    () = changed => {}
                    never = terminals.follow(listen.idle_after, report) => match never {},
                }
            }
        }
    }

    async fn find_again(&self, retry: &mut Backoff) -> Desktop {
        loop {
            let since = Instant::now();
            let sooner_with_work = async {
                sleep_until(since + LONGEST_RETRY_WITH_WORK).await;
                self.until(|listen| listen.wanted).await;
            };
            tokio::select! {
                () = sleep_until(since + retry.next()) => {}
                () = sooner_with_work => {}
            }
            match Desktop::find().await {
                Ok(desktop) => return desktop,
                Err(why) => self.publish(|presence| presence.note = Some(why.to_string())),
            }
        }
    }

    /// What to say before a source has spoken.
    fn unknown(&self, source: Source, note: Option<String>) -> Presence {
        Presence { idle: self.listen.borrow().idle_after.is_zero(), inhibited: false, source, note }
    }

    /// If the caller has dropped its sender, its last wishes stand for good.
    async fn until(&self, condition: impl FnMut(&Listen) -> bool) {
        if self.listen.clone().wait_for(condition).await.is_err() {
            pending().await
        }
    }

    /// Wakes the receivers only for a real change.
    fn publish(&self, change: impl FnOnce(&mut Presence)) {
        self.presence.send_if_modified(|presence| {
            let before = presence.clone();
            change(presence);
            let changed = *presence != before;
            if changed {
                tracing::debug!(source = %presence.source, idle = presence.idle, note = presence.note, "presence");
            }
            changed
        });
    }
}
