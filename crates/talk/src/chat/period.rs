//! The days and hours that a question is about.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

pub(super) const DAY: i32 = 24 * 60;

/// Some days, or some hours of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub(super) first: Date,
    pub(super) last: Date,
    /// From and to, in minutes after the first day's midnight. A night goes past the next.
    pub(super) minutes: Option<[i32; 2]>,
}

impl Period {
    pub(super) fn days(first: Date, last: Date) -> Self {
        Self { first, last, minutes: None }
    }

    /// So many days, up to and with one.
    pub(super) fn days_until(count: i32, last: Date) -> Self {
        Self::days(last.saturating_sub((count - 1).days()), last)
    }

    /// Whether it would have a day, if that were in its year.
    pub(super) fn has_in_some_year(self, day: Date) -> bool {
        let of_the_year = |day: Date| (day.month(), day.day());
        (of_the_year(self.first)..=of_the_year(self.last)).contains(&of_the_year(day))
    }

    /// Its instants, in the system's zone.
    pub fn time(self) -> Range<Timestamp> {
        let ([from, to], zone) = (self.minutes.unwrap_or([0, DAY]), TimeZone::system());
        let instant = |day: Date, minutes: i32| zone.to_timestamp(day.at(0, 0, 0, 0).saturating_add(minutes.minutes()));
        instant(self.first, from).unwrap_or(Timestamp::MIN)..instant(self.last, to).unwrap_or(Timestamp::MAX)
    }

    /// "in 2025", "yesterday from 18:00 to 24:00": exactly how it was understood.
    pub fn said(self, today: Date) -> String {
        let Self { first, last, minutes } = self;
        let clock = |minutes: i32| match minutes {
            DAY => "24:00".to_owned(),
            _ => format!("{:02}:{:02}", minutes.rem_euclid(DAY) / 60, minutes.rem_euclid(60)),
        };
        let hours = minutes.map_or_else(String::new, |[from, to]| match (from, to) {
            (0, _) => format!(" before {}", clock(to)),
            (_, DAY) => format!(" after {}", clock(from)),
            _ => format!(" from {} to {}", clock(from), clock(to)),
        });
        if first == last {
            day_said(first, today) + &hours
        } else if (first, last) == (first.first_of_year(), first.last_of_year()) {
            first.strftime("in %Y").to_string()
        } else if (first, last) == (first.first_of_month(), first.last_of_month()) {
            first.strftime("in %B %Y").to_string()
        } else {
            format!("from {} to {}", day_name(first, today), day_name(last, today))
        }
    }
}

/// With its weekday if it is recent, and with its year if not.
fn day_name(day: Date, today: Date) -> String {
    let is_recent = day.duration_until(today).abs().as_hours() < 24 * 180;
    day.strftime(if is_recent { "%A %-d %B" } else { "%-d %B %Y" }).to_string()
}

/// "today", "yesterday", "on Monday 28 December".
pub(super) fn day_said(day: Date, today: Date) -> String {
    match day.duration_until(today).as_hours() {
        0 => "today".to_owned(),
        24 => "yesterday".to_owned(),
        _ => format!("on {}", day_name(day, today)),
    }
}
