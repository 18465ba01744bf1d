//! A time as the owner's clock showed it, which a later change of time zone does not alter.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use rusqlite::Row;

use crate::columns::to_time;

/// An instant, and the offset from UTC that held at it. It is written like `2026-03-14T09:00:00+01:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(with = "String")]
pub struct LocalTime {
    /// The instant.
    pub instant: Timestamp,
    /// The offset.
    pub offset: Offset,
}

impl LocalTime {
    /// An instant in a zone, to the millisecond.
    pub fn new(instant: Timestamp, zone: &TimeZone) -> Self {
        Self { instant: to_time(instant.as_millisecond()), offset: zone.to_offset(instant) }
    }

    /// The present, in the system's zone.
    pub fn now() -> Self {
        Self::new(Timestamp::now(), &TimeZone::system())
    }

    /// What the clock and the calendar showed.
    pub fn civil(self) -> DateTime {
        self.offset.to_datetime(self.instant)
    }

    /// What the calendar showed.
    pub fn day(self) -> Date {
        self.civil().date()
    }

    /// What the clock showed, as `HH:MM`.
    pub fn clock(self) -> String {
        self.civil().strftime("%H:%M").to_string()
    }

    /// The columns `day`, `at` and `utc_offset`.
    pub(crate) fn columns(self) -> (String, i64, i32) {
        (self.day().to_string(), self.instant.as_millisecond(), self.offset.seconds())
    }

    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let offset = Offset::from_seconds(row.get("utc_offset")?).unwrap_or(Offset::UTC);
        Ok(Self { instant: to_time(row.get("at")?), offset })
    }
}

impl serde::Serialize for LocalTime {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.instant.display_with_offset(self.offset))
    }
}
