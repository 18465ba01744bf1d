//! One child process and its descendants, tied to the life of this process.

use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, waitid, waitpgid};

use crate::crew::{Crew, Priority};

const F_SETSIG: libc::c_int = 10;
const IOPRIO_WHO_PROCESS: libc::c_int = 1;
const IOPRIO_IDLE: libc::c_int = 3 << 13;

/// A running program. Dropping it ends its whole process group.
pub struct Child {
    process: std::process::Child,
    crew: Crew,
    ended: Option<ExitStatus>,
    /// When this closes, however this process ends, the kernel kills the child's group. See [`tether`].
    _tether: PipeWriter,
}

pub(crate) fn start(mut command: Command, priority: Priority, crew: Crew) -> io::Result<Child> {
    // Orphaned grandchildren then come to us, so that they are reaped and their CPU time stays ours.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let (their_end, our_end) = io::pipe()?;
    let descriptor = their_end.as_raw_fd();
    let prepare = move || {
        if priority == Priority::Background {
            step_back();
        }
        tether(descriptor)
    };
    // SAFETY: between fork and exec, `prepare` makes only system calls and allocates nothing.
    let process = unsafe { command.process_group(0).pre_exec(prepare) }.spawn()?;
    Ok(Child { process, crew, ended: None, _tether: our_end })
}

/// Asks the kernel to send SIGKILL to our process group when the pipe's last writer closes.
///
/// Unlike `PR_SET_PDEATHSIG`, this reaches grandchildren and does not care which thread did the spawning. Unlike a
/// watchdog thread, it works on frozen processes and on programs that we did not write.
fn tether(pipe: RawFd) -> io::Result<()> {
    let group = rustix::process::getpid().as_raw_pid();
    let steps =
        [(libc::F_SETOWN, -group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC), (libc::F_SETFD, 0)];
    for (request, value) in steps {
        // SAFETY: each request takes one integer, and the descriptor is open.
        if unsafe { libc::fcntl(pipe, request, value) } == -1 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Takes idle CPU and I/O priority for good, for this thread and whatever it starts. Where a sandbox refuses, the
/// gate still keeps the work out of the way.
pub fn step_back() {
    // SAFETY: both calls change only this process's scheduling, and all zeroes is a valid `sched_param`.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed());
        libc::syscall(libc::SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_IDLE);
    }
}

impl Child {
    /// Its process id, which also names its group.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Whether it has exited. It is not reaped, so its number stays ours.
    pub fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        self.ended.is_some() || !matches!(waitid(WaitId::Pid(self.group()), options), Ok(None))
    }

    /// Kills whatever is left of the group, and says how the program ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.ended {
            return Ok(status);
        }
        let group = self.group();
        self.crew.strike_off(group);
        let _ = kill_process_group(group, Signal::KILL);
        let status = *self.ended.insert(self.process.wait()?);
        while waitpgid(group, WaitOptions::empty()).is_ok() {}
        Ok(status)
    }

    pub(crate) fn group(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub(crate) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.process.stdin.take().zip(self.process.stdout.take())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
