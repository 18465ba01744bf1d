//! What was in front of the owner, from when to when.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use rusqlite::{Row, params};

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};
use crate::export::Form::{Flag, Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Source, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "spans",
    index: Index::Words("span"),
    texts: &[Text::Plain("title"), Text::Plain("url"), Text::Plain("folder")],
    retention: Retention::WithDay { bytes: 200, percent: 0 },
    after_restore: AfterRestore::Otherwise,
    sheet: Sheet {
        name: "spans",
        about: "A stretch of time with one window in front, or a gap",
        rows: "spans ORDER BY id",
        fields: &[
            ("id", "spans.id", Plain),
            ("day", "spans.day", Plain),
            ("from", "spans.at", Local),
            ("to", "spans.ended", Local),
            ("ongoing", "spans.ongoing", Flag),
            ("doing", "spans.doing", Plain),
            ("app", "spans.app", Plain),
            ("app_id", "spans.app_id", Plain),
            ("title", "spans.title", Plain),
            ("url", "spans.url", Plain),
            ("folder", "spans.folder", Plain),
        ],
    },
};

worded! {
    /// What the owner was doing.
    Doing {
        /// Using a window.
        Window = "window",
        /// Using an excluded window.
        Private = "private",
        /// At the machine, with no window known to have the focus.
        Desktop = "desktop",
        /// Working away from the machine, by the owner's word. No span has this.
        Elsewhere = "elsewhere",
        /// Giving no input.
        Away = "away",
        /// The screen was locked.
        Locked = "locked",
        /// The machine was suspended.
        Asleep = "asleep",
        /// nisse was paused.
        Paused = "paused",
    }
}

impl Doing {
    /// Whether this is time that counts, and not a gap.
    pub fn is_present(self) -> bool {
        matches!(self, Self::Window | Self::Private | Self::Desktop | Self::Elsewhere)
    }
}

/// What was in front of the owner. The texts are empty unless it was a window.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Activity {
    /// A window, or why not.
    pub doing: Doing,
    /// The app's name.
    pub app: String,
    /// What the desktop calls it.
    pub app_id: String,
    /// The window's title.
    pub title: String,
    /// Its page's address.
    pub url: String,
    /// The folder that it works in.
    pub folder: String,
}

impl From<Doing> for Activity {
    fn from(doing: Doing) -> Self {
        let (app, app_id, title, url, folder) = Default::default();
        Self { doing, app, app_id, title, url, folder }
    }
}

impl Activity {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            doing: row.get("doing")?,
            app: row.get("app")?,
            app_id: row.get("app_id")?,
            title: row.get("title")?,
            url: row.get("url")?,
            folder: row.get("folder")?,
        })
    }
}

/// One activity, within one day.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// Its number, which is never used twice.
    pub id: i64,
    /// When it began.
    pub began: LocalTime,
    /// When it ended, or was last known to go on.
    pub ended: Timestamp,
    /// It had not ended when it was last written.
    pub ongoing: bool,
    /// What it was.
    pub activity: Activity,
}

impl Span {
    /// How long it lasted.
    pub fn length(&self) -> SignedDuration {
        self.ended.duration_since(self.began.instant)
    }

    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            began: LocalTime::read(row)?,
            ended: to_time(row.get("ended")?),
            ongoing: row.get("ongoing")?,
            activity: Activity::read(row)?,
        })
    }
}

impl Store {
    /// Begins a span.
    pub fn begin_span(&self, began: LocalTime, activity: &Activity) -> Result<i64> {
        let ((day, at, offset), Activity { doing, app, app_id, title, url, folder }) = (began.columns(), activity);
        let sql = "INSERT INTO spans VALUES (NULL, ?1, ?2, ?3, ?2, 1, ?4, ?5, ?6, ?7, ?8, ?9)";
        self.insert(sql, params![day, at, offset, doing, app, app_id, title, url, folder])
    }

    /// Moves a span's end, and says whether the span is still there.
    pub fn extend_span(&self, id: i64, ended: Timestamp, ongoing: bool) -> Result<bool> {
        let sql = "UPDATE spans SET ended = max(at, ?), ongoing = ? WHERE id = ?";
        Ok(self.run(sql, params![ended.as_millisecond(), ongoing, id])? > 0)
    }

    /// Takes a stretch of time out of a span, keeping what lies on either side.
    pub fn cut_span(&self, span: &Span, time: &Range<Timestamp>) -> Result<()> {
        let (keeps_start, keeps_end) = (span.began.instant < time.start, span.ended > time.end);
        self.atomically(|| {
            if keeps_start && !keeps_end && !span.ongoing {
                return self.extend_span(span.id, time.start, false).map(drop);
            }
            // An ongoing span is extended by its number, so that number must not stay with the part before the cut.
            if keeps_start {
                let start = self.begin_span(span.began, &span.activity)?;
                self.extend_span(start, time.start, false)?;
                self.run("UPDATE entries SET span = ? WHERE span = ?", [start, span.id])?;
            }
            if !keeps_end {
                return self.erase(Source::Spans.record(span.id));
            }
            let values = [time.end.as_millisecond(), span.id];
            self.run("UPDATE entries SET at = ? WHERE span = ?", values)?;
            self.run("UPDATE spans SET at = ?1, ended = max(ended, ?1) WHERE id = ?2", values).map(drop)
        })
    }

    /// A span, by its number.
    pub fn span(&self, id: i64) -> Result<Option<Span>> {
        self.one("SELECT * FROM spans WHERE id = ?", [id], Span::read)
    }

    /// Notes that no span goes on any longer, whatever a daemon that crashed left behind.
    pub fn end_spans(&self) -> Result<()> {
        self.run("UPDATE spans SET ongoing = 0 WHERE ongoing AND id > (SELECT max(id) - 100 FROM spans)", []).map(drop)
    }

    /// The spans numbered `first` and up that go on after a time.
    pub fn spans_after(&self, first: i64, time: Timestamp) -> Result<Vec<Span>> {
        self.all("SELECT * FROM spans WHERE id >= ? AND ended > ?", [first, time.as_millisecond()], Span::read)
    }

    /// The spans of some days, in order.
    pub fn spans(&self, first: Date, last: Date) -> Result<Vec<Span>> {
        let sql = "SELECT * FROM spans WHERE day BETWEEN ? AND ? ORDER BY at, id";
        self.all(sql, [first.to_string(), last.to_string()], Span::read)
    }

    /// Whether this window's title is already in the index for its day, alone or with its text.
    pub fn is_title_indexed(&self, day: Date, activity: &Activity) -> Result<bool> {
        let sql = "SELECT 1 FROM spans JOIN entries ON entries.span = spans.id
                   WHERE day = ?1 AND spans.app = ?2 AND spans.title = ?3
                   UNION ALL SELECT 1 FROM window_texts JOIN entries ON window_text = window_texts.id
                   WHERE day = ?1 AND app = ?2 AND title = ?3";
        Ok(self.one(sql, params![day.to_string(), activity.app, activity.title], |_| Ok(()))?.is_some())
    }

    /// The names of the apps that the last moments have held.
    pub fn known_apps(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT app FROM (SELECT app FROM moments ORDER BY id DESC LIMIT 5000) WHERE app != ''";
        self.all(sql, [], |row| row.get(0))
    }
}
