//! The stretches that the owner has given to a project by hand.

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;

use crate::columns::to_time;
use crate::database::{Result, Store};
use crate::export::Form::{Flag, Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "assignments",
    index: Index::No,
    texts: &[Text::Plain("project"), Text::Plain("note")],
    retention: Retention::WithDay { bytes: 100, percent: 0 },
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "assignments",
        about: "A stretch that you gave to a project, or added",
        rows: "assignments ORDER BY id",
        fields: &[
            ("id", "assignments.id", Plain),
            ("day", "assignments.day", Plain),
            ("from", "assignments.at", Local),
            ("to", "assignments.ended", Local),
            ("project", "assignments.project", Plain),
            ("added", "assignments.added", Flag),
            ("note", "assignments.note", Plain),
        ],
    },
};

/// The owner's word on a stretch within one day. The fields are public names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Assignment {
    /// Its number. Where two overlap, the higher holds.
    pub id: i64,
    /// When it begins.
    pub from: LocalTime,
    /// When it ends.
    #[schemars(with = "String")]
    pub to: Timestamp,
    /// The project's name, or none for no project.
    pub project: Option<String>,
    /// The time away from the machine counts too.
    pub added: bool,
    /// What was done.
    pub note: String,
}

impl Store {
    /// Adds an assignment, and gives its number.
    pub fn add_assignment(&self, Assignment { from, to, project, added, note, .. }: &Assignment) -> Result<i64> {
        let (day, at, offset) = from.columns();
        let values = params![day, at, offset, to.as_millisecond(), project, added, note];
        self.insert("INSERT INTO assignments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
    }

    /// A day's, in the order in which they were made.
    pub fn assignments(&self, day: Date) -> Result<Vec<Assignment>> {
        self.all("SELECT * FROM assignments WHERE day = ? ORDER BY id", [day.to_string()], |row| {
            let (from, to) = (LocalTime::read(row)?, to_time(row.get("ended")?));
            Ok(Assignment {
                id: row.get("id")?,
                from,
                to,
                project: row.get("project")?,
                added: row.get("added")?,
                note: row.get("note")?,
            })
        })
    }

    /// Takes one back, and says whether it was there.
    pub fn remove_assignment(&self, id: i64) -> Result<bool> {
        Ok(self.run("DELETE FROM assignments WHERE id = ?", [id])? > 0)
    }
}
