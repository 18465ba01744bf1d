//! Remembers who descends from whom, so that a sample reads only new processes and the few that it counts.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::DirEntryExt;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::account::Reading;
use super::process::{self, Id};
use crate::sysfs;

/// A process gets its real name some time after it appears, so a young one's is read at every sample.
const YOUNG: Duration = Duration::from_secs(1);
/// Older processes take turns, this many a sample, in case a launcher has since become the program.
const RENAMES_PER_SAMPLE: usize = 4;

#[derive(Default)]
pub(super) struct Census {
    processes: HashMap<u32, Entry>,
    /// The last pid handed out, as of the two latest samples.
    last_pids: [Option<String>; 2],
    exempt_names: Vec<String>,
    /// Counts the samples.
    round: u64,
}

struct Entry {
    id: Id,
    /// The nearest ancestor that still lives: an orphan stays in the tree it was born in.
    parent: u32,
    /// Of its folder in `/proc`. While this stays the same, the pid has not been reused.
    inode: u64,
    found_in_round: u64,
    found_at: Instant,
    named_in_round: u64,
    exempt: bool,
}

impl Census {
    pub fn refresh(&mut self, exempt: &[String]) -> io::Result<()> {
        self.round += 1;
        // A pid is handed out just before its process is listed, so each change is worth two looks.
        let last_pid = sysfs::value("/proc/sys/kernel/ns_last_pid");
        if last_pid.is_none() || self.last_pids.iter().any(|earlier| *earlier != last_pid) {
            self.list()?;
        }
        self.last_pids = [self.last_pids[1].take(), last_pid];
        self.read_names(exempt);
        Ok(())
    }

    fn list(&mut self) -> io::Result<()> {
        let listed: HashMap<u32, u64> = fs::read_dir("/proc")?
            .flatten()
            .filter_map(|folder| Some((folder.file_name().to_str()?.parse().ok()?, folder.ino())))
            .collect();
        let gone: Vec<_> = self.processes.keys().copied().filter(|pid| !listed.contains_key(pid)).collect();
        gone.into_iter().for_each(|pid| self.forget(pid));

        let mut found = Vec::new();
        for (&pid, &inode) in &listed {
            if self.processes.get(&pid).is_some_and(|known| known.inode == inode) {
                continue;
            }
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
            let entry =
                Entry { id, parent, inode, found_in_round: self.round, found_at, named_in_round: 0, exempt: false };
            self.processes.insert(id.pid, entry);
        }
        // A parent that died while we were listing has passed its children on.
        for (stat, _) in found {
            if !self.processes.contains_key(&stat.parent)
                && let Some((entry, stat)) = self.processes.get_mut(&stat.id.pid).zip(process::stat(stat.id.pid))
            {
                entry.parent = stat.parent;
            }
        }
        Ok(())
    }

    fn forget(&mut self, pid: u32) {
        if let Some(dead) = self.processes.remove(&pid) {
            self.processes
                .values_mut()
                .filter(|child| child.parent == pid)
                .for_each(|child| child.parent = dead.parent);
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
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            let children = self.processes.values().filter(|entry| entry.parent == parent).map(|entry| entry.id.pid);
            members.extend(children.filter(|&pid| claimed.insert(pid)));
            next += 1;
        }
        // One root may descend from another.
        members.sort_by_cached_key(|&pid| self.depth(pid));
        members
    }

    fn depth(&self, pid: u32) -> usize {
        let ancestors = std::iter::successors(Some(pid), |pid| Some(self.processes.get(pid)?.parent));
        ancestors.take(self.processes.len()).count()
    }

    /// Reads `members` so that time passing from a child to its parent is seen in exactly one of them.
    ///
    /// Parents come first, so a child that is still there had not been reaped when its parent was read. A child that
    /// is gone may have been reaped since, and then everything is read again.
    pub fn read(&mut self, members: &[u32]) -> Vec<Reading> {
        loop {
            let (mut readings, mut gone) = (Vec::new(), Vec::new());
            for entry in members.iter().filter_map(|pid| self.processes.get(pid)) {
                match process::stat(entry.id.pid).filter(|stat| stat.id == entry.id) {
                    Some(stat) => readings.push(Reading {
                        id: entry.id,
                        usage: stat.usage,
                        newborn: entry.found_in_round == self.round,
                    }),
                    None => gone.push(entry.id.pid),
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
