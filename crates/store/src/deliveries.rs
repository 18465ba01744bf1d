//! The segments' way to the solstone server.

use jiff::Timestamp;
use rusqlite::params;

use crate::database::{Result, Store};
use crate::sources::{Delivery, Segment};
use crate::uploads::{Parcel, Upload};

impl Store {
    /// The newest segments that have their media and stand thus, newest first.
    pub fn deliveries(&self, delivery: Delivery, limit: u32) -> Result<Vec<Segment>> {
        let sql = "SELECT * FROM segments WHERE bytes > 0 AND delivery = ? ORDER BY at DESC LIMIT ?";
        self.all(sql, params![delivery, limit], Segment::read)
    }

    /// How many segments have their media and stand thus, and their bytes.
    pub fn delivery_totals(&self, delivery: Delivery) -> Result<(i64, i64)> {
        let sql = "SELECT count(*), coalesce(sum(bytes), 0) FROM segments WHERE bytes > 0 AND delivery = ?";
        Ok(self.one(sql, [delivery], |row| Ok((row.get(0)?, row.get(1)?)))?.unwrap_or_default())
    }

    /// The oldest confirmed segments that began before a time and have their media. With `heard`, only those that
    /// await no transcription.
    pub fn confirmed_before(&self, before: Timestamp, heard: bool, limit: u32) -> Result<Vec<Segment>> {
        let sql = "SELECT * FROM segments WHERE bytes > 0 AND delivery = 'confirmed' AND at < ?
                   AND (NOT ? OR unheard_from IS NULL OR id IN unreadable) ORDER BY at LIMIT ?";
        self.all(sql, params![before.as_millisecond(), heard, limit], Segment::read)
    }

    /// Notes how a segment stands, and why if it is refused.
    pub fn set_delivery(&self, id: i64, delivery: Delivery, refusal: Option<&str>) -> Result<()> {
        let sql = "UPDATE segments SET delivery = ?, refusal = ? WHERE id = ?";
        self.run(sql, params![delivery, refusal, id]).map(drop)
    }

    /// Makes the segments that stand thus, and have their media, wait again.
    pub fn redeliver(&self, delivery: Delivery) -> Result<()> {
        let sql = "UPDATE segments SET delivery = 'waiting', refusal = NULL WHERE bytes > 0 AND delivery = ?";
        self.run(sql, [delivery]).map(drop)
    }

    /// Records that a segment goes to a receiver, in one row however often it is tried. Says no, and records
    /// nothing, if the segment has been forgotten: it must then not be sent.
    pub fn add_segment_upload(&self, segment: &Segment, receiver: &str, bytes: u32) -> Result<bool> {
        let drawn_from = [segment.time().start, segment.time().end];
        let [since, until] = drawn_from.map(Timestamp::as_millisecond);
        let again = "UPDATE uploads SET bytes = min(bytes + ?, 4294967295)
                     WHERE parcel = 'segment' AND since = ? AND until = ? AND receiver = ?";
        self.durably(|| {
            let kept = self.segment(segment.id)?.is_some_and(|segment| segment.bytes > 0);
            if kept && self.run(again, params![bytes, since, until, receiver])? == 0 {
                let (at, receiver) = (Timestamp::now(), receiver.to_owned());
                self.add_upload(&Upload { at, receiver, parcel: Parcel::Segment, drawn_from, file: None, bytes })?;
            }
            Ok(kept)
        })
    }

    /// Notes that the segment in a folder is not to be transcribed.
    pub fn leave_unheard(&self, place: &str) -> Result<()> {
        self.run("UPDATE segments SET unheard_from = NULL WHERE place = ?", [place]).map(drop)
    }
}
