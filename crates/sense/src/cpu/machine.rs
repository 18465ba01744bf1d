//! The CPU time used by everything: on the machine, or in our container.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::process::ticks;
use crate::sysfs::value;

pub(super) struct Machine {
    counter: Counter,
    online_cores: usize,
}

enum Counter {
    /// The folder of the container's cgroup.
    Container(PathBuf),
    /// The root cgroup's `cpu.stat`: the same counts as `/proc/stat`, in microseconds instead of hundredths.
    RootCgroup(PathBuf),
    ProcStat(PathBuf),
}

impl Machine {
    /// `root` holds `proc` and `sys`.
    pub fn find(root: &Path) -> Self {
        let proc_stat = root.join("proc/stat");
        let is_core = |line: &&str| line.starts_with("cpu") && !line.starts_with("cpu ");
        let online_cores = value(&proc_stat).unwrap_or_default().lines().filter(is_core).count().max(1);
        let mounts = ["sys/fs/cgroup", "sys/fs/cgroup/unified"].map(|mount| root.join(mount));
        let cgroup =
            mounts.iter().filter_map(|mount| cgroup_counter(root, mount)).find(|counter| counter.read().is_ok());
        Self { counter: cgroup.unwrap_or(Counter::ProcStat(proc_stat)), online_cores }
    }

    pub fn basis(&self) -> &'static str {
        if matches!(self.counter, Counter::Container(_)) { "container" } else { "machine" }
    }

    pub fn busy(&self) -> io::Result<Duration> {
        self.counter.read()
    }

    /// A container's limits can change while it runs.
    pub fn cores(&self) -> f64 {
        let online = self.online_cores as f64;
        let Counter::Container(cgroup) = &self.counter else { return online };
        [quota(cgroup), cpuset_size(cgroup)].into_iter().flatten().filter(|&cores| cores > 0.0).fold(online, f64::min)
    }
}

fn cgroup_counter(root: &Path, mount: &Path) -> Option<Counter> {
    let first_process = value(root.join("proc/1/cgroup")).unwrap_or_default();
    let first_process = first_process.lines().find_map(|line| line.strip_prefix("0::/"));
    // Every cgroup has this file but the machine's root.
    if mount.join("cgroup.type").exists() {
        // A sandboxed service also sees its own cgroup as the root, but process 1 lies outside it.
        return (!first_process?.starts_with("..")).then(|| Counter::Container(mount.to_owned()));
    }
    // A container without a cgroup namespace sees the machine's whole tree.
    let contained = [".dockerenv", "run/.containerenv"].iter().any(|sign| root.join(sign).exists());
    match first_process.map(|path| path.trim_end_matches("init.scope")) {
        Some(path) if contained && !path.is_empty() && !path.starts_with("..") => {
            Some(Counter::Container(mount.join(path)))
        }
        _ => Some(Counter::RootCgroup(mount.join("cpu.stat"))),
    }
}

impl Counter {
    fn read(&self) -> io::Result<Duration> {
        match self {
            Self::Container(cgroup) => parse(&cgroup.join("cpu.stat"), |text| microseconds(text, "usage_usec ")),
            // Some kernels add stolen time to the root's `usage_usec`.
            Self::RootCgroup(file) => {
                parse(file, |text| Some(microseconds(text, "user_usec ")? + microseconds(text, "system_usec ")?))
            }
            Self::ProcStat(file) => parse(file, busy_ticks),
        }
    }
}

fn parse(file: &Path, parser: impl Fn(&str) -> Option<Duration>) -> io::Result<Duration> {
    let time = fs::read_to_string(file).and_then(|text| parser(&text).ok_or(io::ErrorKind::InvalidData.into()));
    time.map_err(|error| io::Error::new(error.kind(), format!("cannot read CPU time from {}: {error}", file.display())))
}

fn microseconds(text: &str, key: &str) -> Option<Duration> {
    text.lines().find_map(|line| line.strip_prefix(key))?.parse().ok().map(Duration::from_micros)
}

/// Guests' time is already part of `user` and `nice`.
fn busy_ticks(text: &str) -> Option<Duration> {
    let columns = text.lines().next()?.strip_prefix("cpu ")?.split_ascii_whitespace();
    let columns: Vec<u64> = columns.map(|column| column.parse().ok()).collect::<Option<_>>()?;
    let [user, nice, system, _idle, _iowait, irq, softirq, ..] = columns[..] else { return None };
    Some(ticks(user + nice + system + irq + softirq))
}

/// `cpu.max` holds a quota, or "max", and its period.
fn quota(cgroup: &Path) -> Option<f64> {
    let limit = value(cgroup.join("cpu.max"))?;
    let (quota, period) = limit.split_once(' ')?;
    Some(quota.parse::<f64>().ok()? / period.parse::<f64>().ok()?)
}

/// A cpuset reads like "0-3,8".
fn cpuset_size(cgroup: &Path) -> Option<f64> {
    let size = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(last.parse::<f64>().ok()? - first.parse::<f64>().ok()? + 1.0)
    };
    value(cgroup.join("cpuset.cpus.effective"))?.split(',').map(size).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sysfs::folder_of;

    const PROC_STAT: (&str, &str) =
        ("proc/stat", "cpu  100 20 30 9000 700 4 6 800 50 10\ncpu0 1\ncpu1 1\ncpu2 1\ncpu3 1");
    const CPU_STAT: (&str, &str) =
        ("sys/fs/cgroup/cpu.stat", "usage_usec 9000000\nuser_usec 5000000\nsystem_usec 2000000");
    const NOT_THE_ROOT: (&str, &str) = ("sys/fs/cgroup/cgroup.type", "domain");

    fn reading(files: &[(&str, &str)]) -> (&'static str, Duration, f64) {
        let root = folder_of(&[&[PROC_STAT], files].concat());
        let machine = Machine::find(root.path());
        (machine.basis(), machine.busy().unwrap(), machine.cores())
    }

    #[test]
    fn proc_stat_leaves_out_waiting_steal_and_guests() {
        assert_eq!(reading(&[]), ("machine", ticks(160), 4.0));
        assert_eq!(reading(&[("sys/fs/cgroup/cpu.stat", "nr_periods 0")]), ("machine", ticks(160), 4.0));
    }

    #[test]
    fn a_desktop_reads_the_root_cgroup_without_steal() {
        assert_eq!(reading(&[CPU_STAT, ("proc/1/cgroup", "0::/init.scope")]), ("machine", Duration::from_secs(7), 4.0));
    }

    #[test]
    fn a_sandboxed_service_is_not_a_container() {
        let outside = ("proc/1/cgroup", "0::/../../../init.scope");
        assert_eq!(reading(&[CPU_STAT, NOT_THE_ROOT, outside]), ("machine", ticks(160), 4.0));
    }

    #[test]
    fn a_container_reads_its_own_cgroup_and_limits() {
        for (limit, cores) in [
            (("sys/fs/cgroup/cpu.max", "max 100000"), 4.0),
            (("sys/fs/cgroup/cpu.max", "150000 100000"), 1.5),
            (("sys/fs/cgroup/cpuset.cpus.effective", "0-1,3"), 3.0),
        ] {
            let files = [CPU_STAT, NOT_THE_ROOT, ("proc/1/cgroup", "0::/"), limit];
            assert_eq!(reading(&files), ("container", Duration::from_secs(9), cores));
        }
    }

    #[test]
    fn a_container_without_a_cgroup_namespace_finds_its_own() {
        let own = ("sys/fs/cgroup/docker/abc/cpu.stat", "usage_usec 3000000");
        let files = [CPU_STAT, own, (".dockerenv", ""), ("proc/1/cgroup", "0::/docker/abc")];
        assert_eq!(reading(&files), ("container", Duration::from_secs(3), 4.0));
    }

    #[test]
    fn a_missing_counter_is_named() {
        let error = Machine::find(folder_of(&[]).path()).busy().unwrap_err();
        assert!(error.to_string().contains("proc/stat"), "{error}");
    }
}
