//! Finds the segments of a time, and the passages of a segment.

use std::ops::Range;

use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use rusqlite::params;

use crate::database::{Result, Store};
use crate::sources::Passage;
use crate::sources::Segment;

impl Segment {
    /// How many seconds into it an instant is.
    pub fn offset_of(&self, instant: Timestamp) -> f64 {
        instant.duration_since(self.at.instant).as_millis().max(0) as f64 / 1000.0
    }
}

impl Store {
    /// The segments that overlap a time, in order, with or without their media.
    pub fn segments_during(&self, time: &Range<Timestamp>) -> Result<Vec<Segment>> {
        // The days are for the index. A segment's is this near to its instants' date in UTC, wherever the owner was.
        let [first, last] = [(time.start, -2), (time.end, 1)]
            .map(|(time, days)| Offset::UTC.to_datetime(time).date().saturating_add(days.days()).to_string());
        let sql = "SELECT * FROM segments WHERE day BETWEEN ? AND ? AND at + (seconds + 1) * 1000 > ? AND at <= ?
                   ORDER BY at";
        let values = params![first, last, time.start.as_millisecond(), time.end.as_millisecond()];
        let mut segments = self.all(sql, values, Segment::read)?;
        segments.retain(|segment| segment.at.instant < time.end);
        Ok(segments)
    }

    /// The segment whose media covers an instant.
    pub fn segment_covering(&self, instant: Timestamp) -> Result<Option<Segment>> {
        let during = self.segments_during(&(instant..instant.saturating_add(1.millisecond()).unwrap_or(instant)))?;
        Ok(during.into_iter().rfind(|segment| segment.bytes > 0))
    }

    /// A segment's passages, in order.
    pub fn passages_in(&self, segment: i64) -> Result<Vec<Passage>> {
        self.all("SELECT * FROM passages WHERE segment = ? ORDER BY at, id", [segment], Passage::read)
    }
}
