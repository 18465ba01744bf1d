//! The segments over which the server has broken down. They wait, ever longer, while the others go first.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);
/// Past this many, the fault is plainly the server's, and only the breaker holds the rest back.
const MOST_SEGMENTS: usize = 1000;

/// By the segments' numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Strikes(BTreeMap<i64, Struck>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Struck {
    count: u32,
    at: Timestamp,
}

impl Strikes {
    /// Counts one, and says how many the segment has. None if it cannot be counted.
    pub fn add(&mut self, segment: i64, at: Timestamp) -> Option<u32> {
        let count = self.0.get(&segment).map_or(1, |struck| struck.count + 1);
        if count == 1 && self.0.len() >= MOST_SEGMENTS {
            return None;
        }
        self.0.insert(segment, Struck { count, at });
        Some(count)
    }

    pub fn keep_only(&mut self, mut is_waiting: impl FnMut(i64) -> bool) {
        self.0.retain(|segment, _| is_waiting(*segment));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How long until a segment may be sent again. A clock that was set back ends the wait.
    pub fn wait(&self, segment: i64, now: Timestamp) -> Duration {
        let Some(Struck { count, at }) = self.0.get(&segment) else { return Duration::ZERO };
        let waited = Duration::try_from(now.duration_since(*at)).unwrap_or(Duration::MAX);
        FIRST_WAIT.saturating_mul(4u32.saturating_pow(count.saturating_sub(1))).min(LONGEST_WAIT).saturating_sub(waited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_strikes_take_days_so_that_a_full_server_can_be_mended_in_time() {
        let (mut strikes, mut now) = (Strikes::default(), Timestamp::UNIX_EPOCH);
        while strikes.add(7, now) < Some(10) {
            now += strikes.wait(7, now);
            assert_eq!([strikes.wait(7, now), strikes.wait(8, now)], [Duration::ZERO; 2]);
        }
        assert_eq!(now.as_second() / 3600, 54);
    }
}
