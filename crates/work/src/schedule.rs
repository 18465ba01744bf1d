//! When periodic work is due.

use std::time::Duration;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

/// How often a job runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Cadence {
    /// This long after it last began.
    Every(Duration),
    /// At these times of the local day.
    Daily(Vec<Time>),
}

impl Cadence {
    /// When the job is next due, which may be in the past: however many runs were missed, one makes up for them.
    /// A job that has never run counts from `started`, when the schedule did.
    pub fn next(
        &self,
        last: Option<Timestamp>,
        started: Timestamp,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Option<Timestamp> {
        // A run in the future means that the clock has been set back.
        let last = last.filter(|last| *last <= now);
        match self {
            Self::Every(pause) => Some(last.map_or(now, |last| last + *pause)),
            Self::Daily(times) => {
                let after = last.unwrap_or(started.min(now));
                let days = zone.to_datetime(after).date().series(1.day()).take(3);
                let slots = days.flat_map(|day| times.iter().map(move |time| day.to_datetime(*time)));
                slots.filter_map(|slot| zone.to_timestamp(slot).ok()).filter(|slot| *slot > after).min()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::time;

    use super::*;

    /// The local times at which a job runs, on a machine that is asleep for some of 72 hours.
    fn runs(cadence: &Cadence, start: &str, asleep: std::ops::Range<i64>) -> Vec<String> {
        let (zone, started) = (TimeZone::get("Europe/Oslo").unwrap(), start.parse::<Timestamp>().unwrap());
        let mut last = None;
        let minutes = (0..72 * 60).filter(|minute| !asleep.contains(&(minute / 60)));
        let due = minutes.map(|minute| started + minute.minutes()).filter(|now| {
            let due = cadence.next(last, started, *now, &zone).is_some_and(|next| next <= *now);
            last = if due { Some(*now) } else { last };
            due
        });
        due.map(|now| zone.to_datetime(now).strftime("%d %H:%M").to_string()).collect()
    }

    #[test]
    fn runs_missed_in_sleep_are_made_up_once() {
        let cadence = Cadence::Daily(vec![time(21, 0, 0, 0), time(9, 0, 0, 0), time(12, 0, 0, 0)]);
        let expected = ["01 12:00", "02 14:00", "02 21:00", "03 09:00", "03 12:00", "03 21:00", "04 09:00"];
        assert_eq!(runs(&cadence, "2026-06-01T10:00+02:00", 5..28), expected);
    }

    #[test]
    fn an_hour_that_is_skipped_or_repeated_gives_one_run() {
        let cadence = Cadence::Daily(vec![time(2, 30, 0, 0)]);
        assert_eq!(runs(&cadence, "2026-03-28T00:00+01:00", 0..0), ["28 02:30", "29 03:30", "30 02:30"]);
        assert_eq!(runs(&cadence, "2026-10-24T00:00+02:00", 0..0), ["24 02:30", "25 02:30", "26 02:30"]);
    }

    #[test]
    fn a_clock_set_back_does_not_stop_a_job() {
        let now = Timestamp::UNIX_EPOCH;
        let next = Cadence::Every(Duration::from_secs(300)).next(Some(now + 9.hours()), now, now, &TimeZone::UTC);
        assert_eq!(next, Some(now));
    }
}
