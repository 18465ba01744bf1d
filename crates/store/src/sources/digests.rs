//! The journal's digests.

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Row, params};

use crate::columns::to_time;
use crate::database::{Result, Store};
use crate::export::Form::{Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "digests",
    index: Index::No,
    texts: &[Text::Plain("text")],
    retention: Retention::WithDay { bytes: 1000, percent: 0 },
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "digests",
        about: "A digest of some hours",
        rows: "digests ORDER BY id",
        fields: &[
            ("id", "digests.id", Plain),
            ("day", "digests.day", Plain),
            ("time", "digests.at", Local),
            ("since", "digests.since", Local),
            ("description", "digests.text", Plain),
        ],
    },
};

/// A few sentences on the last hours.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    /// Its number, which is never used twice.
    pub id: i64,
    /// When it was written.
    pub at: LocalTime,
    /// It draws on what happened from this time until its own.
    pub since: Timestamp,
    /// The sentences.
    pub text: String,
}

impl Digest {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            at: LocalTime::read(row)?,
            since: to_time(row.get("since")?),
            text: row.get("text")?,
        })
    }
}

impl Store {
    /// Adds a digest. With `wants_prose`, a chat model is to be asked for a better text.
    pub fn add_digest(&self, at: LocalTime, since: Timestamp, text: &str, wants_prose: bool) -> Result<Digest> {
        let (day, instant, offset) = at.columns();
        let values = params![day, instant, offset, since.as_millisecond(), text, wants_prose];
        let id = self.insert("INSERT INTO digests VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)?;
        Ok(Digest { id, at, since, text: text.to_owned() })
    }

    /// Gives a digest a new text, if there is one, and says whether it waits for the chat model.
    pub fn amend_digest(&self, id: i64, text: Option<&str>, wants_prose: bool) -> Result<()> {
        let sql = "UPDATE digests SET text = coalesce(?, text), wants_prose = ? WHERE id = ?";
        self.run(sql, params![text, wants_prose, id]).map(drop)
    }

    /// A day's digests, in order.
    pub fn digests(&self, day: Date) -> Result<Vec<Digest>> {
        self.all("SELECT * FROM digests WHERE day = ? ORDER BY at, id", [day.to_string()], Digest::read)
    }

    /// The digest that was written last.
    pub fn last_digest(&self) -> Result<Option<Digest>> {
        self.one("SELECT * FROM digests ORDER BY id DESC", [], Digest::read)
    }

    /// The newest digest since a time that waits for a chat model.
    pub fn digest_wanting_prose(&self, since: Timestamp) -> Result<Option<Digest>> {
        let sql = "SELECT * FROM digests WHERE wants_prose AND at >= ? ORDER BY id DESC";
        self.one(sql, [since.as_millisecond()], Digest::read)
    }
}
