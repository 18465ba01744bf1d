//! A day or a time, as people name one on the command line.

use std::ops::Range;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Deserializer, de};

use crate::journal::ClockTime;
use crate::values::{Invalid, Period};

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// `3d` (ago), `2026-03-14`, `today`, `yesterday`, `tuesday`, `14:00`, a day and a time, `2026-03` or `2026`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct When(Named);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Named {
    Ago(Period),
    Exact(Timestamp),
    Local(Day, Option<Time>),
    /// So many months from a day.
    Months(Date, i8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    /// Today, unless something else says otherwise.
    Unnamed,
    Back(i8),
    /// The last such day, which may be today.
    Last(Weekday),
    On(Date),
}

impl When {
    /// The present day.
    pub const TODAY: Self = Self(Named::Local(Day::Back(0), None));

    /// The length of time, if it was written as one.
    pub fn period(self) -> Option<Period> {
        if let Named::Ago(period) = self.0 { Some(period) } else { None }
    }

    /// A time that names no day, moved to the day of another. Anything else stays.
    pub fn on_day_of(self, other: Self) -> Self {
        match self.0 {
            Named::Local(Day::Unnamed, time) => Self(Named::Local(Day::On(other.day()), time)),
            _ => self,
        }
    }

    /// Its first instant.
    pub fn start(self) -> Timestamp {
        self.extent(Timestamp::now(), &TimeZone::system()).start
    }

    /// The end of a day, or else the same as the start.
    pub fn end(self) -> Timestamp {
        self.extent(Timestamp::now(), &TimeZone::system()).end
    }

    /// The day on which it falls.
    pub fn day(self) -> Date {
        TimeZone::system().to_datetime(self.start()).date()
    }

    fn extent(self, now: Timestamp, zone: &TimeZone) -> Range<Timestamp> {
        let instant = |local: DateTime| {
            zone.to_timestamp(local).unwrap_or(if local.year() > 0 { Timestamp::MAX } else { Timestamp::MIN })
        };
        let today = zone.to_datetime(now).date();
        let date = |day| match day {
            Day::Unnamed => today,
            Day::Back(days) => today.saturating_sub(days.days()),
            Day::Last(weekday) => today.saturating_sub(today.weekday().since(weekday).days()),
            Day::On(date) => date,
        };
        let start = match self.0 {
            Named::Ago(period) => now - period.0,
            Named::Exact(time) => time,
            Named::Local(day, time) => instant(date(day).to_datetime(time.unwrap_or_default())),
            Named::Months(first, _) => instant(first.into()),
        };
        match self.0 {
            Named::Local(day, None) => start..instant(date(day).saturating_add(1.day()).into()).max(start),
            Named::Months(first, count) => start..instant(first.saturating_add(count.months()).into()),
            _ => start..start,
        }
    }
}

fn day(word: &str) -> Option<Day> {
    let weekday = WEEKDAYS.iter().position(|name| word.len() >= 3 && name.starts_with(word));
    match word {
        "today" => Some(Day::Back(0)),
        "yesterday" => Some(Day::Back(1)),
        _ if weekday.is_some() => Weekday::from_monday_zero_offset(weekday? as i8).ok().map(Day::Last),
        _ => Date::strptime("%Y-%m-%d", word.replace('/', "-")).ok().map(Day::On),
    }
}

impl FromStr for When {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let lower = text.trim().to_lowercase();
        let time = |word: &str| word.parse::<ClockTime>().ok().filter(|_| word.contains(':')).map(|at| at.0);
        let local = || match *lower.split_whitespace().collect::<Vec<_>>() {
            [one] if day(one).is_some() => Some(Named::Local(day(one)?, None)),
            [one] if one.contains('-') => {
                one.parse().ok().map(|at: DateTime| Named::Local(Day::On(at.date()), Some(at.time())))
            }
            [one] => Some(Named::Local(Day::Unnamed, Some(time(one)?))),
            [first, second] => Some(Named::Local(day(first)?, Some(time(second)?))),
            _ => None,
        };
        let ago = || lower.trim_end_matches(" ago").parse().ok().map(Named::Ago);
        let first_of = |rest| {
            Date::strptime("%Y-%m-%d", lower.replace('/', "-") + rest)
                .ok()
                .filter(|day| (1990..2100).contains(&day.year()))
        };
        let months = || {
            first_of("-01-01").map(|day| Named::Months(day, 12)).or(first_of("-01").map(|day| Named::Months(day, 1)))
        };
        text.trim().parse().ok().map(Named::Exact).or_else(local).or_else(months).or_else(ago).map(Self).ok_or_else(
            || {
                let forms = "a length of time like 3d, a day like 2026-03-14, today or tuesday, or a time like 14:00";
                Invalid(format!("write {forms} or 2026-03-14T09:00"))
            },
        )
    }
}

impl<'de> Deserialize<'de> for When {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_and_times_are_read_as_people_write_them() {
        // A Monday, the day after the clocks went forward.
        let (now, zone) = ("2026-03-30T10:00Z".parse().unwrap(), TimeZone::get("Europe/Oslo").unwrap());
        for (text, start, hours) in [
            ("today", "2026-03-29T22:00Z", 24),
            ("Yesterday", "2026-03-28T23:00Z", 23),
            ("monday", "2026-03-29T22:00Z", 24),
            ("Tue", "2026-03-23T23:00Z", 24),
            ("tuesday 14:00", "2026-03-24T13:00Z", 0),
            ("9:30", "2026-03-30T07:30Z", 0),
            ("2026-3-4", "2026-03-03T23:00Z", 24),
            ("2026/03/14", "2026-03-13T23:00Z", 24),
            ("2026-03-14T09:00", "2026-03-14T08:00Z", 0),
            ("2026-03-14 09:00", "2026-03-14T08:00Z", 0),
            ("2026-03-14T09:00Z", "2026-03-14T09:00Z", 0),
            ("2025", "2024-12-31T23:00Z", 8760),
            ("2026-02", "2026-01-31T23:00Z", 672),
            ("2h", "2026-03-30T08:00Z", 0),
            ("3 days ago", "2026-03-27T10:00Z", 0),
        ] {
            let start: Timestamp = start.parse().unwrap();
            assert_eq!(text.parse::<When>().unwrap().extent(now, &zone), start..start + hours.hours(), "{text}");
        }
        for text in ["", "soon", "2026-02-30", "14/03/2026", "t"] {
            assert!(text.parse::<When>().is_err(), "{text}");
        }
    }
}
