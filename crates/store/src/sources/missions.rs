//! What the owner means to get done.

use jiff::Timestamp;
use rusqlite::{Row, params};

use crate::columns::to_time;
use crate::database::{Result, Store};
use crate::export::Form::{Plain, Time};
use crate::export::Sheet;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "missions",
    index: Index::No,
    texts: &[Text::Plain("text")],
    retention: Retention::Own,
    after_restore: AfterRestore::Otherwise,
    sheet: Sheet {
        name: "missions",
        about: "Something that you meant to get done",
        rows: "missions ORDER BY id",
        fields: &[
            ("id", "missions.id", Plain),
            ("text", "missions.text", Plain),
            ("priority", "missions.priority", Plain),
            ("done_at", "missions.done_at", Time),
        ],
    },
};

/// Something that the owner means to get done. The fields are public names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Mission {
    /// Its number.
    pub id: i64,
    /// In the owner's words.
    pub text: String,
    /// 1 comes first.
    pub priority: u8,
    /// When it was done.
    #[schemars(with = "Option<String>")]
    pub done_at: Option<Timestamp>,
}

impl Mission {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let done_at = row.get::<_, Option<i64>>("done_at")?.map(to_time);
        Ok(Self { id: row.get("id")?, text: row.get("text")?, priority: row.get("priority")?, done_at })
    }
}

impl Store {
    /// Adds a mission.
    pub fn add_mission(&self, text: &str, priority: u8) -> Result<Mission> {
        let id = self.insert("INSERT INTO missions (text, priority) VALUES (?, ?)", params![text, priority])?;
        Ok(Mission { id, text: text.to_owned(), priority, done_at: None })
    }

    /// The open missions by priority and then age, followed by those that are done if `with_done`.
    pub fn missions(&self, with_done: bool) -> Result<Vec<Mission>> {
        let sql = "SELECT * FROM missions WHERE ? OR done_at IS NULL ORDER BY done_at, priority, id";
        self.all(sql, [with_done], Mission::read)
    }

    /// Opens a mission again, and gives it; none if no finished one has that number.
    pub fn reopen_mission(&self, id: i64) -> Result<Option<Mission>> {
        let sql = "UPDATE missions SET done_at = NULL WHERE id = ? AND done_at IS NOT NULL RETURNING *";
        Ok(self.all(sql, [id], Mission::read)?.pop())
    }

    /// Marks a mission as done, and gives it; none if no open one has that number.
    pub fn finish_mission(&self, id: i64, now: Timestamp) -> Result<Option<Mission>> {
        let sql = "UPDATE missions SET done_at = ? WHERE id = ? AND done_at IS NULL RETURNING *";
        Ok(self.all(sql, [now.as_millisecond(), id], Mission::read)?.pop())
    }
}
