//! The processes that use the most CPU. No command line is ever read: it may hold paths and passwords.

use std::collections::HashMap;
use std::time::{Duration, Instant};
use std::{fs, io, iter, thread};

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use super::process::{self, Stat};

/// One process, over a short time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Process {
    /// Its id.
    pub pid: u32,
    /// Zero if the kernel started it.
    pub parent_pid: u32,
    /// The kernel's short name for it, with no control characters. A program may choose its own.
    pub name: String,
    /// The same for its parent. Empty if there is none to be seen.
    pub parent_name: String,
    /// How many cores it kept busy, not counting its children.
    pub cores: f64,
    /// Resident memory, shared pages included.
    pub memory_bytes: u64,
    /// The time since it started, suspends included.
    pub age: Duration,
    /// It is this process, descends from it, or runs the same executable.
    pub ours: bool,
}

/// At most `count` processes, busiest first, and among equals the oldest. Blocks for `over`, to measure.
///
/// A process that ends meanwhile is left out.
pub fn busiest_processes(over: Duration, count: usize) -> io::Result<Vec<Process>> {
    let (started, before) = (Instant::now(), all()?);
    thread::sleep(over);
    let (elapsed, after) = (started.elapsed(), all()?);
    let used = |stat: &Stat| {
        let earlier = before.get(&stat.id.pid).filter(|earlier| earlier.id == stat.id);
        stat.usage.own.saturating_sub(earlier.map_or(Duration::ZERO, |earlier| earlier.usage.own))
    };
    let mut ranked: Vec<_> = after.values().map(|stat| (used(stat), stat)).collect();
    ranked.sort_by_key(|&(used, stat)| (std::cmp::Reverse(used), stat.id.started, stat.id.pid));

    let uptime = Duration::try_from(clock_gettime(ClockId::Boottime)).unwrap_or_default();
    let described = ranked.into_iter().filter_map(|(used, stat)| {
        let pid = stat.id.pid;
        // Bounded, since reused pids could form a loop.
        let mut lineage = iter::successors(Some(pid), |pid| Some(after.get(pid)?.parent)).take(after.len());
        Some(Process {
            pid,
            parent_pid: stat.parent,
            name: process::name(pid)?,
            parent_name: process::name(stat.parent).unwrap_or_default(),
            cores: used.div_duration_f64(elapsed),
            memory_bytes: process::resident_bytes(pid)?,
            age: uptime.saturating_sub(process::ticks(stat.id.started)),
            ours: lineage.any(|pid| pid == std::process::id()) || process::is_this_program(pid),
        })
    });
    Ok(described.take(count).collect())
}

fn all() -> io::Result<HashMap<u32, Stat>> {
    let pids = fs::read_dir("/proc")?.flatten().filter_map(|folder| folder.file_name().to_str()?.parse().ok());
    Ok(pids.filter_map(|pid| Some((pid, process::stat(pid)?))).collect())
}
