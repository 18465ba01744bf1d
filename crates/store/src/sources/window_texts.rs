//! What programs have told of their windows.

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Row, params};

use crate::columns::to_time;
use crate::database::{Result, Store};
use crate::export::Form::{Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{Activity, AfterRestore, Declaration, Doing, Index, Record, Retention, Source};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "window_texts",
    index: Index::WordsAndMeaning("window_text"),
    texts: &[],
    retention: Retention::WithDay { bytes: 1200, percent: 170 },
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "window_texts",
        about: "What was new in a page or a window, as its program told it",
        rows: "window_texts LEFT JOIN entries ON entries.window_text = window_texts.id
               LEFT JOIN entry_texts ON entry_texts.id = entries.id ORDER BY window_texts.id",
        fields: &[
            ("id", "window_texts.id", Plain),
            ("day", "window_texts.day", Plain),
            ("time", "window_texts.at", Local),
            ("until", "window_texts.ended", Local),
            ("app", "entries.app", Plain),
            ("app_id", "window_texts.app_id", Plain),
            ("title", "entries.title", Plain),
            ("url", "window_texts.url", Plain),
            ("text", "entry_texts.text", Plain),
        ],
    },
};

const WITH_TITLES: &str =
    "SELECT window_texts.*, app, title FROM window_texts JOIN entries ON window_text = window_texts.id";

/// The lines that were new in one window. They are its entry in the index.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowText {
    /// Its number, which is never used twice.
    pub id: i64,
    /// When the first of them were read.
    pub at: LocalTime,
    /// When the last were.
    pub ended: Timestamp,
    /// The window, without its folder.
    pub activity: Activity,
}

impl WindowText {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (app, app_id, title, url) = (row.get("app")?, row.get("app_id")?, row.get("title")?, row.get("url")?);
        let activity = Activity { app, app_id, title, url, ..Doing::Window.into() };
        Ok(Self { id: row.get("id")?, at: LocalTime::read(row)?, ended: to_time(row.get("ended")?), activity })
    }
}

impl Store {
    /// Adds one, and gives its number. It is not listed until it has its entry.
    pub fn add_window_text(&self, at: LocalTime, activity: &Activity) -> Result<i64> {
        let (day, at, offset) = at.columns();
        let sql = "INSERT INTO window_texts VALUES (NULL, ?1, ?2, ?3, ?2, ?4, ?5)";
        self.insert(sql, params![day, at, offset, activity.app_id, activity.url])
    }

    /// Notes that lines have been added to one.
    pub fn extend_window_text(&self, id: i64, ended: Timestamp) -> Result<()> {
        self.run("UPDATE window_texts SET ended = ? WHERE id = ?", [ended.as_millisecond(), id]).map(drop)
    }

    /// The one that was added last.
    pub fn last_window_text(&self) -> Result<Option<WindowText>> {
        self.one(
            &format!("{WITH_TITLES} WHERE window_texts.id = (SELECT max(id) FROM window_texts)"),
            [],
            WindowText::read,
        )
    }

    /// A day's, in order.
    pub fn window_texts(&self, day: Date) -> Result<Vec<WindowText>> {
        self.all(&format!("{WITH_TITLES} WHERE day = ? ORDER BY window_texts.at"), [day.to_string()], WindowText::read)
    }

    /// When something was seen, by the clock of that time, and the address of its page or nothing.
    pub fn sighting(&self, Record { source, id }: Record) -> Result<Option<(LocalTime, String)>> {
        if !matches!(source, Source::WindowTexts | Source::Spans | Source::Moments) {
            return Ok(None);
        }
        let sql = format!("SELECT at, utc_offset, url FROM {} WHERE id = ?", source.declared().table);
        self.one(&sql, [id], |row| Ok((LocalTime::read(row)?, row.get("url")?)))
    }
}
