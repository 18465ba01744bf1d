//! Splits the CPU time used on the machine into ours, exempt programs' and the rest.

mod account;
mod busiest;
mod census;
mod machine;
mod process;

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use account::Account;
pub use busiest::{Process, busiest_processes};
use census::Census;
use machine::Machine;
pub(crate) use process::is_ours_or_our_child;

/// If reading takes longer, we were interrupted, and `all` and `ours` would describe different moments.
const MAX_SKEW: Duration = Duration::from_millis(4);
const MAX_READINGS: usize = 3;

/// CPU time used so far. No figure ever falls, and only the difference between two samples has a meaning.
///
/// Other programs used `all - ours - exempt`. The kernel counts these in different ways, so over a short time the
/// result can be slightly negative: subtract with saturation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CpuTimes {
    /// By the whole machine, or the whole container.
    pub all: Duration,
    /// By this process, its descendants living or exited, and the processes that serve it.
    pub ours: Duration,
    /// By exempt programs and their descendants.
    pub exempt: Duration,
    /// How many cores `all` can draw on. A container's quota may be a fraction.
    pub cores: f64,
}

/// Reads [`CpuTimes`], cheaply enough to be asked ten times a second.
pub struct CpuMeter {
    machine: Machine,
    census: Census,
    all: Duration,
    ours: Account,
    exempt: Account,
}

impl CpuMeter {
    /// Works out whether this is a machine or a container.
    pub fn new() -> Self {
        Self {
            machine: Machine::find(Path::new("/")),
            census: Census::default(),
            all: Duration::ZERO,
            ours: Account::default(),
            exempt: Account::default(),
        }
    }

    /// What [`CpuTimes::all`] covers: "machine" or "container".
    pub fn basis(&self) -> &'static str {
        self.machine.basis()
    }

    /// Reads the times now. `exempt` names programs by their process or executable name, in any case.
    pub fn sample(&mut self, exempt: &[String]) -> io::Result<CpuTimes> {
        self.sample_with(exempt, &[])
    }

    /// As [`sample`](Self::sample); the process trees of `serving` count as ours for as long as they are listed.
    pub fn sample_with(&mut self, exempt: &[String], serving: &[u32]) -> io::Result<CpuTimes> {
        self.census.refresh(exempt)?;
        let mut claimed = HashSet::new();
        let our_roots: Vec<_> = serving.iter().copied().chain([std::process::id()]).collect();
        let our_members = self.census.trees(&our_roots, &mut claimed);
        let exempt_members = self.census.trees(&self.census.exempt(), &mut claimed);

        let mut readings = 0;
        let (all, ours, exempt) = loop {
            let exempt = self.census.read(&exempt_members);
            let started = Instant::now();
            let ours = self.census.read(&our_members);
            let all = self.machine.busy()?;
            readings += 1;
            if started.elapsed() <= MAX_SKEW || readings == MAX_READINGS {
                break (all, ours, exempt);
            }
        };
        self.all = self.all.max(all);
        let alive = |id| self.census.is_alive(id);
        let (ours, exempt) = (self.ours.update(&ours, alive), self.exempt.update(&exempt, alive));
        Ok(CpuTimes { all: self.all, ours, exempt, cores: self.machine.cores() })
    }
}

impl Default for CpuMeter {
    fn default() -> Self {
        Self::new()
    }
}
