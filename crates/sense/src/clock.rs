//! Tells when the wall clock jumps.

use std::future::pending;
use std::io;
use std::os::fd::OwnedFd;

use rustix::io::Errno;
use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create, timerfd_settime,
};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// The clock's jumps: a resume from suspend, or the time being set. A new time zone is not one.
///
/// The kernel cancels a `TFD_TIMER_CANCEL_ON_SET` timer whenever the wall clock has moved against the monotonic one,
/// and checks for that on resume too (`timerfd_resume` in `fs/timerfd.c`).
#[derive(Debug)]
pub struct ClockChanges(AsyncFd<OwnedFd>);

impl ClockChanges {
    /// Jumps count from now on. Must be called on a tokio runtime.
    pub fn new() -> io::Result<Self> {
        let timer = timerfd_create(TimerfdClockId::Realtime, TimerfdFlags::NONBLOCK | TimerfdFlags::CLOEXEC)?;
        let never =
            Itimerspec { it_interval: Timespec::default(), it_value: Timespec { tv_sec: i64::MAX, tv_nsec: 0 } };
        timerfd_settime(&timer, TimerfdTimerFlags::ABSTIME | TimerfdTimerFlags::CANCEL_ON_SET, &never)?;
        // SAFETY: an `OwnedFd` stays open and the same until it is dropped, and only the `AsyncFd` holds it.
        Ok(Self(unsafe { AsyncFd::register_with_interest(timer, Interest::READABLE) }?))
    }

    /// Completes at the next jump, or at once if there were any since the last call. Safe to cancel.
    pub async fn next(&mut self) {
        // Reading the cancellation also makes the timer ready for the next one.
        let read = |timer: &OwnedFd| match rustix::io::read(timer, &mut [0; 8]) {
            Ok(_) | Err(Errno::CANCELED) => Ok(()),
            Err(error) => Err(error.into()),
        };
        if self.0.async_io(Interest::READABLE, read).await.is_err() {
            pending().await
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsRawFd;
    use std::time::Duration;

    #[tokio::test]
    async fn a_steady_clock_is_quiet_and_the_kernel_holds_the_request() {
        let mut changes = super::ClockChanges::new().unwrap();
        assert!(tokio::time::timeout(Duration::from_millis(100), changes.next()).await.is_err());
        let timer = std::fs::read_to_string(format!("/proc/self/fdinfo/{}", changes.0.as_raw_fd())).unwrap();
        assert!(timer.contains("clockid: 0\n") && timer.contains("settime flags: 03\n"), "{timer}");
    }
}
