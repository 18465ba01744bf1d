//! The segments of capture.

use std::ops::Range;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Row, params};

use crate::columns::worded;
use crate::database::{Result, Store};
use crate::export::Form::{Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{AfterRestore, Declaration, Index, Retention};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "segments",
    index: Index::No,
    texts: &[],
    retention: Retention::Own,
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "segments",
        about: "A segment of capture",
        rows: "segments ORDER BY id",
        fields: &[
            ("id", "segments.id", Plain),
            ("folder", "segments.place", Plain),
            ("day", "segments.day", Plain),
            ("time", "segments.at", Local),
            ("seconds", "segments.seconds", Plain),
            ("bytes", "segments.bytes", Plain),
            ("unheard_from_ms", "segments.unheard_from", Plain),
            ("delivery", "segments.delivery", Plain),
            ("refusal", "segments.refusal", Plain),
        ],
    },
};

worded! {
    /// How far a segment is on its way to the solstone server.
    Delivery {
        /// The server is not known to hold it.
        Waiting = "waiting",
        /// The server has confirmed the hash of every file.
        Confirmed = "confirmed",
        /// The server will not take it.
        Refused = "refused",
    }
}

/// A whole segment.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// Its number, which is never used twice.
    pub id: i64,
    /// Its folder under the captures: `YYYYMMDD/STREAM/HHMMSS_LEN`.
    pub place: String,
    /// When it began.
    pub at: LocalTime,
    /// Its length.
    pub seconds: u32,
    /// The size of its media; 0 once that has been removed.
    pub bytes: i64,
    /// Where its transcription goes on; none when there is nothing more to hear.
    pub unheard_from: Option<Duration>,
    /// How far it is on its way to the server.
    pub delivery: Delivery,
    /// Why the server refused it.
    pub refusal: Option<String>,
}

impl Segment {
    /// The time that it covers. Its length is cut to whole seconds, so this is one more.
    pub fn time(&self) -> Range<Timestamp> {
        self.at.instant..self.at.instant + Duration::from_secs(u64::from(self.seconds) + 1)
    }

    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let bytes = row.get("bytes")?;
        let unheard_from = row.get::<_, Option<u32>>("unheard_from")?.filter(|_| bytes > 0);
        Ok(Self {
            id: row.get("id")?,
            place: row.get("place")?,
            at: LocalTime::read(row)?,
            seconds: row.get("seconds")?,
            bytes,
            unheard_from: unheard_from.map(|from| Duration::from_millis(from.into())),
            delivery: row.get("delivery")?,
            refusal: row.get("refusal")?,
        })
    }
}

impl Store {
    /// Adds a segment, in place of any in the same folder, and gives its number.
    pub fn add_segment(&self, segment: &Segment) -> Result<i64> {
        let Segment { place, seconds, bytes, delivery, refusal, .. } = segment;
        let ((day, at, offset), unheard) = (segment.at.columns(), segment.unheard_from.map(milliseconds));
        self.atomically(|| {
            self.run("DELETE FROM segments WHERE place = ?", [place])?;
            self.insert(
                "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![place, day, at, offset, seconds, bytes, unheard, delivery, refusal],
            )
        })
    }

    /// A segment, by its number.
    pub fn segment(&self, id: i64) -> Result<Option<Segment>> {
        self.one("SELECT * FROM segments WHERE id = ?", [id], Segment::read)
    }

    /// A segment, by its folder.
    pub fn segment_at(&self, place: &str) -> Result<Option<Segment>> {
        self.one("SELECT * FROM segments WHERE place = ?", [place], Segment::read)
    }

    /// A day's segments, in order, with or without their media.
    pub fn segments(&self, day: Date) -> Result<Vec<Segment>> {
        self.all("SELECT * FROM segments WHERE day = ? ORDER BY at", [day.to_string()], Segment::read)
    }

    /// The segments that began before a time and still have their media, oldest first.
    pub fn segments_kept(&self, before: Timestamp) -> Result<Vec<Segment>> {
        let sql = "SELECT * FROM segments WHERE bytes > 0 AND at < ? ORDER BY at";
        self.all(sql, [before.as_millisecond()], Segment::read)
    }

    /// The size of all media.
    pub fn captured_bytes(&self) -> Result<i64> {
        let sql = "SELECT coalesce(sum(bytes), 0) FROM segments WHERE bytes > 0";
        Ok(self.one(sql, [], |row| row.get(0))?.unwrap_or(0))
    }

    /// Notes that a segment's media is gone. What was transcribed stays.
    pub fn set_media_removed(&self, id: i64) -> Result<()> {
        self.run("UPDATE segments SET bytes = 0, unheard_from = NULL WHERE id = ?", [id]).map(drop)
    }

    /// Notes that a segment's folder is missing, perhaps with its disk. Its transcription's progress is kept.
    pub fn set_media_away(&self, id: i64) -> Result<()> {
        self.run("UPDATE segments SET bytes = 0 WHERE id = ?", [id]).map(drop)
    }

    /// Notes that media which had gone is back, as this describes it. What has been transcribed is not heard again.
    pub fn set_media_back(&self, Segment { place, bytes, unheard_from, .. }: &Segment) -> Result<()> {
        let sql = "UPDATE segments SET bytes = ?, delivery = 'waiting', refusal = NULL, unheard_from =
                   coalesce(unheard_from, iif(EXISTS (SELECT 1 FROM passages WHERE segment = segments.id), NULL, ?))
                   WHERE place = ?";
        self.run(sql, params![bytes, unheard_from.map(milliseconds), place]).map(drop)
    }
}

pub(crate) fn milliseconds(length: Duration) -> u32 {
    length.as_millis().try_into().unwrap_or(u32::MAX)
}
