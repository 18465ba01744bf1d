//! Single facts that must outlive a restart.

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};

worded! {
    /// The name of a remembered time.
    Note {
        /// When the owner's pause ends; the end of time for one without a length.
        PausedUntil = "paused_until",
        /// Since when files have waited without the gate opening.
        BlockedSince = "blocked_since",
        /// When the owner was told of that.
        BlockedNotified = "blocked_notified",
    }
}

impl Store {
    /// A remembered time.
    pub fn note(&self, note: Note) -> Result<Option<Timestamp>> {
        self.one("SELECT value FROM notes WHERE name = ?", [note], |row| row.get(0).map(to_time))
    }

    /// Remembers a time, or forgets it.
    pub fn set_note(&self, note: Note, time: Option<Timestamp>) -> Result<()> {
        match time {
            Some(time) => self.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", params![note, time.as_millisecond()]),
            None => self.run("DELETE FROM notes WHERE name = ?", [note]),
        }
        .map(drop)
    }

    /// Adds to the bytes that nisse has sent off this machine. Whatever sends any must call this.
    pub fn count_upload(&self, bytes: u32) -> Result<()> {
        let sql = "INSERT INTO notes VALUES ('bytes_uploaded', ?1) ON CONFLICT DO UPDATE SET value = value + ?1";
        self.run(sql, [bytes]).map(drop)
    }

    /// The bytes that nisse has sent off this machine.
    pub fn bytes_uploaded(&self) -> Result<i64> {
        Ok(self.one("SELECT value FROM notes WHERE name = 'bytes_uploaded'", [], |row| row.get(0))?.unwrap_or(0))
    }
}
