//! When the files that a pass left in the inbox are tried again.

use std::path::PathBuf;
use std::time::{Duration, Instant};

const SHORTEST: Duration = Duration::from_secs(2);
const LONGEST: Duration = Duration::from_secs(3600);

/// Those files, how long they wait, and until when.
#[derive(Default)]
pub struct Retry {
    pub files: Vec<PathBuf>,
    pause: Duration,
    until: Option<Instant>,
}

impl Retry {
    /// How much longer they wait, if they do.
    pub fn waiting(&self, now: Instant) -> Option<Duration> {
        self.until?.checked_duration_since(now)
    }

    /// Each pass that leaves files behind doubles their wait.
    pub fn after_pass(&mut self, stayed: Vec<PathBuf>, now: Instant) {
        if self.waiting(now).is_none() {
            // The pass has tried the earlier ones too.
            let pause = if stayed.is_empty() { Duration::ZERO } else { self.pause };
            *self = Self { pause, ..Self::default() };
        }
        if !stayed.is_empty() {
            self.files.extend(stayed);
            self.pause = (self.pause * 2).clamp(SHORTEST, LONGEST);
            self.until = Some(now + self.pause);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_an_hour_and_a_clean_pass_ends_it() {
        let (mut retry, mut now) = (Retry::default(), Instant::now());
        let mut waits = Vec::new();
        for _ in 0..13 {
            retry.after_pass(vec!["stuck".into()], now);
            waits.push(retry.waiting(now).unwrap().as_secs());
            now += 2 * LONGEST;
        }
        assert_eq!(waits, [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600, 3600]);
        assert_eq!(retry.files.len(), 1);

        retry.after_pass(Vec::new(), now);
        assert_eq!((retry.waiting(now), retry.files.len()), (None, 0));
        retry.after_pass(vec!["another".into()], now);
        assert_eq!(retry.waiting(now), Some(SHORTEST));
    }

    #[test]
    fn a_pass_for_a_new_download_leaves_the_others_waiting() {
        let (mut retry, now) = (Retry::default(), Instant::now());
        retry.after_pass(vec!["stuck".into()], now);
        retry.after_pass(Vec::new(), now);
        assert_eq!((retry.waiting(now), retry.files), (Some(SHORTEST), vec!["stuck".into()]));
    }
}
