//! What the kernel says about one process.

use std::fs::{self, File};
use std::io::Read;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use procfs::FromRead;

use crate::sysfs;

/// The kernel keeps this much of a process's name.
const COMM_BYTES: usize = 15;

/// Pids are reused; with the start time, one names a process for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id {
    pub pid: u32,
    pub started: u64,
}

/// CPU time used by a process itself, and by the descendants that it has waited for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Usage {
    pub own: Duration,
    pub reaped: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stat {
    pub id: Id,
    pub parent: u32,
    pub usage: Usage,
}

/// `None` once the process has been reaped, and its time has passed to its parent; also for a mere thread's id.
pub(super) fn stat(pid: u32) -> Option<Stat> {
    // `/proc` rounds down to hundredths of a second, so finer clocks are used where there are any.
    let own = cpu_clock(pid);
    let mut stat = parse(File::open(format!("/proc/{pid}/stat")).ok()?)?;
    stat.usage.own = own.unwrap_or(stat.usage.own);
    if pid == std::process::id() {
        stat.usage.reaped = reaped_by_us().unwrap_or(stat.usage.reaped);
    }
    Some(stat)
}

fn parse(line: impl Read) -> Option<Stat> {
    let stat = procfs::process::Stat::from_read(line).ok()?;
    // Only a thread has no exit signal.
    if stat.state == 'X' || stat.exit_signal? < 0 {
        return None;
    }
    Some(Stat {
        id: Id { pid: stat.pid.try_into().ok()?, started: stat.starttime },
        parent: stat.ppid.try_into().ok()?,
        usage: Usage {
            own: ticks(stat.utime + stat.stime),
            reaped: ticks((stat.cutime + stat.cstime).try_into().ok()?),
        },
    })
}

pub(super) fn ticks(count: u64) -> Duration {
    Duration::from_millis(count.saturating_mul(1000) / rustix::param::clock_ticks_per_second().max(1))
}

pub(super) fn cpu_clock(pid: u32) -> Option<Duration> {
    let (pid, mut clock, mut time) = (pid.try_into().ok()?, 0, MaybeUninit::uninit());
    // SAFETY: both calls write only through the pointers given, and `time` is read only after it was filled.
    let time = unsafe {
        if libc::clock_getcpuclockid(pid, &mut clock) != 0 || libc::clock_gettime(clock, time.as_mut_ptr()) != 0 {
            return None;
        }
        time.assume_init()
    };
    Some(Duration::new(time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?))
}

fn reaped_by_us() -> Option<Duration> {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: the call writes only through the pointer given, and `usage` is read only after it was filled.
    let usage = unsafe {
        if libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) != 0 {
            return None;
        }
        usage.assume_init()
    };
    let (user, system) = (usage.ru_utime, usage.ru_stime);
    let seconds = Duration::from_secs((user.tv_sec + system.tv_sec).try_into().ok()?);
    Some(seconds + Duration::from_micros((user.tv_usec + system.tv_usec).try_into().ok()?))
}

/// The kernel's name for the process, on one line. It is never taken from the command line.
pub(super) fn name(pid: u32) -> Option<String> {
    Some(sysfs::value(format!("/proc/{pid}/comm"))?.replace(char::is_control, " "))
}

pub(super) fn resident_bytes(pid: u32) -> Option<u64> {
    let pages = procfs::process::StatM::from_file(format!("/proc/{pid}/statm")).ok()?.resident;
    Some(pages.saturating_mul(rustix::param::page_size() as u64))
}

/// Whether the process runs the same executable as this one, as the figure and the command line do.
pub(super) fn is_this_program(pid: u32) -> bool {
    let executable = |pid: u32| fs::metadata(format!("/proc/{pid}/exe")).map(|file| (file.dev(), file.ino())).ok();
    executable(pid).is_some_and(|theirs| executable(std::process::id()) == Some(theirs))
}

/// Further descendants are left out: a browser in which we opened a link is the owner's.
pub(crate) fn is_ours_or_our_child(pid: u32) -> bool {
    is_this_program(pid) || stat(pid).is_some_and(|stat| is_this_program(stat.parent))
}

/// Whether the process goes by one of these names. Another user's executable cannot be seen, but its name can.
pub(super) fn is_named(pid: u32, names: &[String]) -> bool {
    let comm = fs::read(format!("/proc/{pid}/comm")).unwrap_or_default();
    let path = fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default();
    let executable = path.file_name().unwrap_or_default().as_bytes();
    names.iter().any(|name| name_fits(name, comm.trim_ascii_end(), executable))
}

fn name_fits(name: &str, comm: &[u8], executable: &[u8]) -> bool {
    let same =
        |a: &[u8], b: &[u8]| String::from_utf8_lossy(a).to_lowercase() == String::from_utf8_lossy(b).to_lowercase();
    let name = name.as_bytes();
    // An upgrade replaces the executable under a running program.
    let executable = executable.strip_suffix(b" (deleted)").unwrap_or(executable);
    !name.is_empty() && (same(name, executable) || same(&name[..name.len().min(COMM_BYTES)], comm))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pass_for_fields() {
        let line = b"7 (a) R 1 (\xff) S 42 7 7 0 -1 0 0 0 0 0 100 20 3 4 20 0 1 0 555 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17";
        let usage = Usage { own: ticks(120), reaped: ticks(7) };
        assert_eq!(parse(&line[..]), Some(Stat { id: Id { pid: 7, started: 555 }, parent: 42, usage }));
        assert_eq!(parse(&line[..30]), None);
    }

    #[test]
    fn a_thread_is_not_a_process() {
        let of_thread = || stat(rustix::thread::gettid().as_raw_pid().cast_unsigned());
        assert_eq!(std::thread::spawn(of_thread).join().unwrap(), None);
        assert!(stat(std::process::id()).is_some());
    }

    #[test]
    fn names_match_in_any_case_and_past_fifteen_bytes() {
        assert!(name_fits("QEMU-system-x86_64", b"qemu-system-x86", b""));
        assert!(name_fits("virtualboxvm", b"EMT-0", b"VirtualBoxVM (deleted)"));
        assert!(!name_fits("qemu", b"qemu-system-x86", b"qemu-system-x86_64"));
        assert!(!name_fits("", b"kworker/0:1", b""));
    }
}
