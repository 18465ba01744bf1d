//! What was said in the segments.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Row, params};

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};
use crate::export::Form::{Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{AfterRestore, Declaration, Index, Retention};
use crate::sources::{Segment, milliseconds};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "passages",
    index: Index::WordsAndMeaning("passage"),
    texts: &[],
    retention: Retention::WithDay { bytes: 1000, percent: 250 },
    after_restore: AfterRestore::Otherwise,
    sheet: Sheet {
        name: "passages",
        about: "A stretch of speech, with its words",
        rows: "passages LEFT JOIN entries ON entries.passage = passages.id
               LEFT JOIN entry_texts ON entry_texts.id = entries.id ORDER BY passages.id",
        fields: &[
            ("id", "passages.id", Plain),
            ("segment", "passages.segment", Plain),
            ("day", "passages.day", Plain),
            ("time", "passages.at", Local),
            ("until", "passages.ended", Local),
            ("side", "passages.side", Plain),
            ("text", "entry_texts.text", Plain),
        ],
    },
};

worded! {
    /// Where a sound came from.
    Side {
        /// The owner, or whoever was in the room.
        Microphone = "microphone",
        /// The computer: the other end of a call, or a film.
        Speakers = "speakers",
    }
}

/// A stretch of one side speaking. Its words are its entry in the index.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// Its number, which is never used twice.
    pub id: i64,
    /// Its segment's.
    pub segment: i64,
    /// When it began.
    pub at: LocalTime,
    /// When it ended.
    pub ended: Timestamp,
    /// Which side spoke.
    pub side: Side,
}

impl Passage {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            segment: row.get("segment")?,
            at: LocalTime::read(row)?,
            ended: to_time(row.get("ended")?),
            side: row.get("side")?,
        })
    }
}

impl Store {
    /// Adds a passage, and gives its number.
    pub fn add_passage(&self, passage: &Passage) -> Result<i64> {
        let (day, at, offset) = passage.at.columns();
        let values = params![passage.segment, day, at, offset, passage.ended.as_millisecond(), passage.side];
        self.insert("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)
    }

    /// A passage, by its number.
    pub fn passage(&self, id: i64) -> Result<Option<Passage>> {
        self.one("SELECT * FROM passages WHERE id = ?", [id], Passage::read)
    }

    /// A day's passages, in order.
    pub fn passages(&self, day: Date) -> Result<Vec<Passage>> {
        self.all("SELECT * FROM passages WHERE day = ? ORDER BY at, id", [day.to_string()], Passage::read)
    }

    /// Sets a segment's transcription aside. It stays unheard, so its media is kept.
    pub fn set_unreadable(&self, segment: i64) -> Result<()> {
        self.run("INSERT OR IGNORE INTO unreadable VALUES (?)", [segment]).map(drop)
    }

    /// Gives the segments that were set aside another turn.
    pub fn retry_unreadable(&self) -> Result<()> {
        self.run("DELETE FROM unreadable", []).map(drop)
    }

    /// The newest segment that is not yet transcribed to its end, and not set aside.
    pub fn segment_unheard(&self) -> Result<Option<Segment>> {
        let sql = "SELECT * FROM segments WHERE unheard_from IS NOT NULL AND bytes > 0 AND id NOT IN unreadable
                   ORDER BY at DESC";
        self.one(sql, [], Segment::read)
    }

    /// Notes where a segment's transcription goes on. Says whether the segment is still there.
    pub fn set_unheard(&self, segment: i64, from: Option<Duration>) -> Result<bool> {
        let values = params![from.map(milliseconds), segment];
        Ok(self.run("UPDATE segments SET unheard_from = ? WHERE id = ?", values)? > 0)
    }
}
