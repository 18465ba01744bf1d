//! No desktop: the access times of the user's terminals, which move when a program reads input and not on output.

use std::convert::Infallible;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::sysfs::entries;

/// The kernel moves a terminal's access time only when the clock has entered a new block of this many seconds,
/// so that nobody can time keystrokes.
const BLOCK_SECONDS: u64 = 8;
const POLL: Duration = Duration::from_millis(40);
const RELIST: Duration = Duration::from_secs(1);
/// While the owner is active. Without a look now and then, a terminal that is closed would take its input with it.
const SLOW_POLL: Duration = Duration::from_secs(BLOCK_SECONDS);

pub(super) struct Terminals {
    /// The latest moment at which there may have been input, as time since the epoch.
    last_input: Option<Duration>,
}

impl Terminals {
    pub fn new() -> Self {
        Self { last_input: None }
    }

    pub fn count_as_input(&mut self) {
        self.last_input = self.last_input.max(Some(now()));
    }

    pub async fn follow(&mut self, threshold: Duration, report: impl Fn(bool)) -> Infallible {
        loop {
            let (terminals, listed) = (list(Path::new("/dev"), rustix::process::getuid().as_raw()), Instant::now());
            while listed.elapsed() < RELIST {
                let accessed = terminals.iter().filter_map(|path| u64::try_from(fs::metadata(path).ok()?.atime()).ok());
                let left = self.time_until_idle(accessed.collect(), now(), threshold);
                report(left.is_zero());
                tokio::time::sleep(left.clamp(POLL, SLOW_POLL)).await;
            }
        }
    }

    fn time_until_idle(&mut self, accessed: Vec<u64>, now: Duration, threshold: Duration) -> Duration {
        // An access time hides any later input in its block, so the whole block counts.
        let block_end = |second: u64| Duration::from_secs((second / BLOCK_SECONDS + 1) * BLOCK_SECONDS);
        // Anything later dates from before the clock was set back.
        let latest = block_end(now.as_secs());
        let inputs = accessed.into_iter().map(block_end).filter(|&input| input <= latest);
        self.last_input = inputs.max().max(self.last_input.map(|input| input.min(latest)));
        self.last_input.map_or(Duration::ZERO, |input| input.saturating_add(threshold).saturating_sub(now))
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

fn list(dev: &Path, user: u32) -> Vec<PathBuf> {
    let mut terminals = [entries(&dev.join("pts"), ""), entries(dev, "tty")].concat();
    // Everyone shares these two, and a read from ptmx is a terminal emulator fetching output.
    terminals.retain(|path| !path.ends_with("ptmx") && !path.ends_with("tty"));
    terminals.retain(|path| fs::metadata(path).is_ok_and(|terminal| terminal.uid() == user));
    terminals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sysfs::folder_of;

    fn seconds_left(terminals: &mut Terminals, accessed: &[u64], now: u64) -> u64 {
        terminals.time_until_idle(accessed.to_vec(), Duration::from_secs(now), Duration::from_secs(10)).as_secs()
    }

    #[test]
    fn the_threshold_runs_from_the_end_of_the_kernels_block() {
        assert_eq!(seconds_left(&mut Terminals::new(), &[100, 801], 802), 16);
        assert_eq!(seconds_left(&mut Terminals::new(), &[100, 801], 818), 0);
        assert_eq!(seconds_left(&mut Terminals::new(), &[], 802), 0);
    }

    #[test]
    fn input_is_remembered_after_its_terminal_closes() {
        let mut terminals = Terminals::new();
        seconds_left(&mut terminals, &[801], 802);
        assert_eq!(seconds_left(&mut terminals, &[], 810), 8);
    }

    #[test]
    fn setting_the_clock_back_does_not_hold_work_up() {
        let mut terminals = Terminals::new();
        seconds_left(&mut terminals, &[9000], 9000);
        assert_eq!(seconds_left(&mut terminals, &[9000], 800), 18);
        assert_eq!(seconds_left(&mut terminals, &[9000], 818), 0);
    }

    #[test]
    fn only_the_users_own_terminals_are_listed() {
        let dev = folder_of(&[("pts/3", ""), ("pts/ptmx", ""), ("tty", ""), ("tty2", ""), ("null", "")]);
        let user = rustix::process::geteuid().as_raw();
        assert_eq!(list(dev.path(), user), [dev.path().join("pts/3"), dev.path().join("tty2")]);
        assert!(list(dev.path(), user + 1).is_empty());
    }
}
