//! The child processes that are frozen and thawed together, and the clock that stops with them.

use std::io;
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::child::{self, Child};

/// How long frozen work is kept. After that its processes are ended, so that their memory returns.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whom the work is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// The owner is waiting for it.
    Normal,
    /// It gets only the CPU and disk time that nothing else wants.
    Background,
}

/// What a freeze does to a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnYield {
    /// It stops, and carries on later.
    Freeze,
    /// It is killed, because stopping it would not give back what it holds.
    End,
}

impl OnYield {
    fn signal(self) -> Signal {
        if self == Self::Freeze { Signal::STOP } else { Signal::KILL }
    }
}

/// The work was put aside, and has not failed: the crew stayed frozen too long, was dismissed, or ran out of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was put aside")]
pub struct Interrupted;

/// A handle on a set of child processes. Clones share the set.
#[derive(Clone)]
pub struct Crew(Arc<Shared>);

struct Shared {
    priority: Priority,
    patience: Duration,
    /// How long it may work in all.
    limit: Duration,
    roster: Mutex<Roster>,
    changed: Condvar,
}

struct Roster {
    /// A leader is listed only until it is reaped, so its number cannot have passed to a stranger.
    groups: Vec<(Pid, OnYield)>,
    freezes: u64,
    frozen: bool,
    dismissed: bool,
    /// When `frozen` last changed, and the time spent thawed before that.
    since: Instant,
    worked: Duration,
}

impl Crew {
    /// An empty crew, not frozen.
    pub fn new(priority: Priority) -> Self {
        Self::with_patience(priority, PATIENCE)
    }

    /// The same, keeping frozen work for another length of time than a minute.
    pub fn with_patience(priority: Priority, patience: Duration) -> Self {
        Self::make(priority, patience, Duration::MAX)
    }

    /// A crew for one job, whose work is interrupted after `limit`.
    pub fn with_limit(priority: Priority, limit: Duration) -> Self {
        Self::make(priority, PATIENCE, limit)
    }

    fn make(priority: Priority, patience: Duration, limit: Duration) -> Self {
        let roster = Roster {
            groups: Vec::new(),
            freezes: 0,
            frozen: false,
            dismissed: false,
            since: Instant::now(),
            worked: Duration::ZERO,
        };
        Self(Arc::new(Shared { priority, patience, limit, roster: Mutex::new(roster), changed: Condvar::new() }))
    }

    /// Starts a program in a process group of its own, which cannot outlive this process.
    pub fn spawn(&self, command: Command, on_yield: OnYield) -> io::Result<Child> {
        // Not under the lock: starting a program can wait for the disk, and a freeze must not.
        let child = child::start(command, self.0.priority, self.clone())?;
        let mut roster = self.roster();
        roster.groups.push((child.group(), on_yield));
        if roster.frozen {
            let _ = kill_process_group(child.group(), on_yield.signal());
        }
        Ok(child)
    }

    /// Stops every process, grandchildren too, without waiting for that to take effect.
    pub fn freeze(&self) {
        self.set_frozen(true);
    }

    /// Lets them carry on where they stopped.
    pub fn thaw(&self) {
        self.set_frozen(false);
    }

    /// Interrupts all work for good.
    pub fn dismiss(&self) {
        self.roster().dismissed = true;
        self.0.changed.notify_all();
    }

    /// Waits while the crew is frozen. Work in this process calls it between small steps, and so yields too.
    pub fn pace(&self) -> Result<(), Interrupted> {
        let mut roster = self.roster();
        while roster.frozen && !roster.dismissed {
            let left = self.0.patience.checked_sub(roster.since.elapsed()).ok_or(Interrupted)?;
            roster = self.0.changed.wait_timeout(roster, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        drop(roster);
        if self.is_dismissed() || self.overran().is_some() { Err(Interrupted) } else { Ok(()) }
    }

    /// Its limit, if it has worked for longer.
    pub fn overran(&self) -> Option<Duration> {
        Some(self.0.limit).filter(|limit| self.clock() > *limit)
    }

    /// Whether it is frozen now.
    pub fn is_frozen(&self) -> bool {
        self.roster().frozen
    }

    /// Whether it has been dismissed.
    pub fn is_dismissed(&self) -> bool {
        self.roster().dismissed
    }

    /// A clock for timeouts, which stands still while the crew is frozen.
    pub fn clock(&self) -> Duration {
        let roster = self.roster();
        roster.worked + if roster.frozen { Duration::ZERO } else { roster.since.elapsed() }
    }

    /// How often it has been frozen.
    pub(crate) fn freezes(&self) -> u64 {
        self.roster().freezes
    }

    pub(crate) fn strike_off(&self, group: Pid) {
        self.roster().groups.retain(|(listed, _)| *listed != group);
    }

    fn set_frozen(&self, frozen: bool) {
        let mut roster = self.roster();
        if roster.frozen == frozen {
            return;
        }
        for (group, on_yield) in &roster.groups {
            // It fails only for a group that has already ended, which its owner will notice.
            let _ = kill_process_group(*group, if frozen { on_yield.signal() } else { Signal::CONT });
        }
        let now = Instant::now();
        if frozen {
            let stretch = now.duration_since(roster.since);
            roster.worked += stretch;
            roster.freezes += 1;
        }
        (roster.frozen, roster.since) = (frozen, now);
        self.0.changed.notify_all();
    }

    fn roster(&self) -> MutexGuard<'_, Roster> {
        self.0.roster.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
