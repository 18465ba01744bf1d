//! What ActivityWatch's watchers have reported.

use jiff::civil::Date;
use rusqlite::params;

use crate::database::{Result, Store};
use crate::export::Form::{Local, Plain};
use crate::export::Sheet;
use crate::sources::{Activity, AfterRestore, Declaration, Index, Retention, Span, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "heartbeats",
    index: Index::No,
    texts: &[Text::Plain("title"), Text::Plain("url"), Text::Plain("folder")],
    retention: Retention::WithDay { bytes: 250, percent: 0 },
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "heartbeats",
        about: "A stretch of time that one of ActivityWatch's watchers reported",
        rows: "heartbeats ORDER BY id",
        fields: &[
            ("id", "heartbeats.id", Plain),
            ("day", "heartbeats.day", Plain),
            ("from", "heartbeats.at", Local),
            ("to", "heartbeats.ended", Local),
            ("app", "heartbeats.app", Plain),
            ("watcher", "heartbeats.app_id", Plain),
            ("title", "heartbeats.title", Plain),
            ("url", "heartbeats.url", Plain),
            ("folder", "heartbeats.folder", Plain),
        ],
    },
};

const AS_SPANS: &str = "SELECT *, 'window' AS doing, false AS ongoing FROM heartbeats";

impl Store {
    /// Adds a stretch that a watcher has reported. Its `app_id` is the watcher's name.
    pub fn add_heartbeat(&self, span: &Span) -> Result<()> {
        let ((day, at, offset), Activity { app, app_id, title, url, folder, .. }) =
            (span.began.columns(), &span.activity);
        let values = params![day, at, offset, span.ended.as_millisecond(), app, app_id, title, url, folder];
        self.run("INSERT INTO heartbeats VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// Makes one last until a later time.
    pub fn extend_heartbeat(&self, id: i64, ended: jiff::Timestamp) -> Result<()> {
        self.run("UPDATE heartbeats SET ended = max(ended, ?) WHERE id = ?", [ended.as_millisecond(), id]).map(drop)
    }

    /// A watcher's last on a day.
    pub fn last_heartbeat(&self, day: Date, watcher: &str) -> Result<Option<Span>> {
        self.one(
            &format!("{AS_SPANS} WHERE day = ? AND app_id = ? ORDER BY id DESC"),
            [&day.to_string(), watcher],
            Span::read,
        )
    }

    /// How many a day has.
    pub fn count_heartbeats(&self, day: Date) -> Result<u32> {
        let sql = "SELECT count(*) FROM heartbeats WHERE day = ?";
        Ok(self.one(sql, [day.to_string()], |row| row.get(0))?.unwrap_or(0))
    }

    /// A day's, in order.
    pub fn heartbeats(&self, day: Date) -> Result<Vec<Span>> {
        self.all(&format!("{AS_SPANS} WHERE day = ? ORDER BY at, id"), [day.to_string()], Span::read)
    }
}
