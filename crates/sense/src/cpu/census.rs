//! Remembers who descends from whom, so that a sample reads only new processes and the few that it counts.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::DirEntryExt;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::account::Reading;
use super::process::{self, Id, Usage};
use crate::sysfs;

/// A process gets its real name some time after it appears, so a young one's is read at every sample.
const YOUNG: Duration = Duration::from_secs(1);
/// Older processes take turns, this many a sample, in case a launcher has since become the program.
const RENAMES_PER_SAMPLE: usize = 4;
/// Up to this many new pids are cheaper to try one by one than to find by listing `/proc`.
const FEW_PIDS: u32 = 128;
/// A listing clears out the dead, and catches pids that have come full circle.
const RELIST: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Census {
    processes: HashMap<u32, Entry>,
    /// The last pid handed out, as of the two latest samples.
    last_pids: [Option<u32>; 2],
    listed_at: Option<Instant>,
    exempt_names: Vec<String>,
    /// Counts the samples.
    round: u64,
}

struct Entry {
    id: Id,
    /// The nearest ancestor that still lives: an orphan stays in the tree it was born in.
    parent: u32,
    /// Of its folder in `/proc`. While this stays the same, the pid has not been reused.
    inode: Option<u64>,
    found_in_round: u64,
    found_at: Instant,
    named_in_round: u64,
    exempt: bool,
    /// As last read, unless a descendant has died since.
    usage: Option<Usage>,
}

impl Entry {
    /// `None` when the process is gone. One that has not run has reaped nothing, and its clock is cheap to read.
    fn usage(&mut self) -> Option<Usage> {
        if self.usage.is_none_or(|usage| process::cpu_clock(self.id.pid) != Some(usage.own)) {
            self.usage = process::stat(self.id.pid).filter(|stat| stat.id == self.id).map(|stat| stat.usage);
        }
        self.usage
    }
}

impl Census {
    pub fn refresh(&mut self, exempt: &[String]) -> io::Result<()> {
        self.round += 1;
        let last_pid = sysfs::value("/proc/sys/kernel/ns_last_pid").and_then(|pid| pid.parse::<u32>().ok());
        let recent = self.listed_at.is_some_and(|at| at.elapsed() < RELIST);
        // A pid is handed out just before its process can be seen, so each gets a second look.
        match self.last_pids[0].zip(last_pid) {
            Some((seen, last)) if recent && last.checked_sub(seen).is_some_and(|new| new <= FEW_PIDS) => {
                self.look_at((seen + 1..=last).map(|pid| (pid, None)));
            }
            _ => self.list()?,
        }
        self.last_pids = [self.last_pids[1], last_pid];
        self.read_names(exempt);
        Ok(())
    }

    fn list(&mut self) -> io::Result<()> {
        let mut listed: HashMap<u32, Option<u64>> = fs::read_dir("/proc")?
            .flatten()
            .filter_map(|folder| Some((folder.file_name().to_str()?.parse().ok()?, Some(folder.ino()))))
            .collect();
        let gone: Vec<_> = self.processes.keys().copied().filter(|pid| !listed.contains_key(pid)).collect();
        gone.into_iter().for_each(|pid| self.forget(pid));
        listed.retain(|pid, inode| self.processes.get(pid).is_none_or(|known| known.inode != *inode));
        self.look_at(listed);
        self.listed_at = Some(Instant::now());
        Ok(())
    }

    fn look_at(&mut self, pids_and_inodes: impl IntoIterator<Item = (u32, Option<u64>)>) {
        let mut found = Vec::new();
        for (pid, inode) in pids_and_inodes {
            let stat = process::stat(pid);
            match (self.processes.get_mut(&pid), &stat) {
                (Some(known), Some(stat)) if known.id == stat.id => known.inode = inode,
                _ => {
                    self.forget(pid);
                    found.extend(stat.map(|stat| (stat, inode)));
                }
            }
        }
        for (stat, inode) in &found {
            let (id, parent, inode, found_at) = (stat.id, stat.parent, *inode, Instant::now());
            let entry = Entry {
                id,
                parent,
                inode,
                found_in_round: self.round,
                found_at,
                named_in_round: 0,
                exempt: false,
                usage: None,
            };
            self.processes.insert(id.pid, entry);
        }
        // A parent that died while we were looking has passed its children on.
        for (stat, _) in found {
            if !self.processes.contains_key(&stat.parent)
                && let Some((entry, stat)) = self.processes.get_mut(&stat.id.pid).zip(process::stat(stat.id.pid))
            {
                entry.parent = stat.parent;
            }
        }
    }

    fn forget(&mut self, pid: u32) {
        let Some(dead) = self.processes.remove(&pid) else { return };
        self.processes.values_mut().filter(|child| child.parent == pid).for_each(|child| child.parent = dead.parent);
        // Whichever reaped it may still be running, and then its clock lags by up to a tick.
        for ancestor in self.lineage(dead.parent).collect::<Vec<_>>() {
            self.processes.entry(ancestor).and_modify(|entry| entry.usage = None);
        }
    }

    fn read_names(&mut self, exempt: &[String]) {
        let changed = self.exempt_names != exempt;
        if changed {
            self.exempt_names = exempt.to_vec();
        } else if exempt.is_empty() {
            return;
        }
        let (round, now) = (self.round, Instant::now());
        let mut entries: Vec<_> = self.processes.values_mut().collect();
        entries.sort_unstable_by_key(|entry| entry.named_in_round);
        for (turn, entry) in entries.into_iter().enumerate() {
            let young = entry.found_in_round > 1 && now - entry.found_at < YOUNG;
            if changed || young || turn < RENAMES_PER_SAMPLE {
                entry.exempt = !exempt.is_empty() && process::is_named(entry.id.pid, exempt);
                entry.named_in_round = round;
            }
        }
    }

    pub fn exempt(&self) -> Vec<u32> {
        self.processes.values().filter(|entry| entry.exempt).map(|entry| entry.id.pid).collect()
    }

    /// These processes and their descendants, parents first, leaving out and adding to those already `claimed`.
    pub fn trees(&self, roots: &[u32], claimed: &mut HashSet<u32>) -> Vec<u32> {
        let mut members: Vec<_> = roots.iter().copied().filter(|&pid| claimed.insert(pid)).collect();
        let mut links: Vec<_> = self.processes.values().map(|entry| (entry.parent, entry.id.pid)).collect();
        links.sort_unstable();
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            let from = links.partition_point(|link| link.0 < parent);
            let children = links[from..].iter().take_while(|link| link.0 == parent).map(|link| link.1);
            members.extend(children.filter(|&pid| claimed.insert(pid)));
            next += 1;
        }
        // One root may descend from another.
        members.sort_by_cached_key(|&pid| self.lineage(pid).count());
        members
    }

    /// A process and its ancestors. Bounded, since reused pids could form a loop.
    fn lineage(&self, pid: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(pid), |pid| Some(self.processes.get(pid)?.parent)).take(self.processes.len())
    }

    /// Reads `members` so that time passing from a child to its parent is seen in exactly one of them.
    ///
    /// Parents come first, so a child that is still there had not been reaped when its parent was read. A child that
    /// is gone may have been reaped since, and then everything is read again.
    pub fn read(&mut self, members: &[u32]) -> Vec<Reading> {
        loop {
            let (mut readings, mut gone) = (Vec::new(), Vec::new());
            for &pid in members {
                let Some(entry) = self.processes.get_mut(&pid) else { continue };
                let (id, newborn) = (entry.id, entry.found_in_round == self.round);
                match entry.usage() {
                    Some(usage) => readings.push(Reading { id, usage, newborn }),
                    None => gone.push(pid),
                }
            }
            if gone.is_empty() {
                return readings;
            }
            gone.into_iter().for_each(|pid| self.forget(pid));
        }
    }

    pub fn is_alive(&self, id: Id) -> bool {
        self.processes.get(&id.pid).is_some_and(|entry| entry.id == id)
    }
}
