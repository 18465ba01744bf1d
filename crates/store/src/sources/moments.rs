//! The journal's entries.

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::columns::worded;
use crate::database::{Result, Store};
use crate::export::Form::{Json, Local, Plain};
use crate::export::Sheet;
use crate::local_time::LocalTime;
use crate::sources::Activity;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "moments",
    index: Index::WordsAndMeaning("moment"),
    texts: &[
        Text::Plain("title"),
        Text::Plain("url"),
        Text::Plain("folder"),
        Text::Plain("prose"),
        Text::Plain("herald"),
    ],
    retention: Retention::WithDay { bytes: 3000, percent: 150 },
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "moments",
        about: "An entry of the journal, with the screen's text",
        rows: "moments LEFT JOIN entries ON entries.moment = moments.id
               LEFT JOIN entry_texts ON entry_texts.id = entries.id ORDER BY moments.id",
        fields: &[
            ("id", "moments.id", Plain),
            ("day", "moments.day", Plain),
            ("time", "moments.at", Local),
            ("doing", "moments.doing", Plain),
            ("app", "moments.app", Plain),
            ("app_id", "moments.app_id", Plain),
            ("title", "moments.title", Plain),
            ("url", "moments.url", Plain),
            ("folder", "moments.folder", Plain),
            ("others", "moments.others", Json),
            ("sight", "moments.sight", Plain),
            ("prose", "moments.prose", Plain),
            ("note", "moments.note", Plain),
            ("herald", "moments.herald", Plain),
            ("text", "entry_texts.text", Plain),
        ],
    },
};

worded! {
    /// What became of a moment's picture.
    Sight {
        /// It was taken, and its text is yet to come.
        Reading = "reading",
        /// The text is in the index, from the picture or from the window's program.
        Read = "read",
        /// None was taken, as an excluded window may have been visible.
        Withheld = "withheld",
        /// None was wanted, or its text was dropped.
        Untaken = "untaken",
        /// It was taken, and the machine was too busy to read it.
        Crowded = "crowded",
        /// It could not be taken or read.
        Failed = "failed",
        /// It is an image in the owner's screenshots folder, and the title is its name.
        Saved = "saved",
    }
}

/// An app that was open without having the focus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenApp {
    /// Its name.
    pub app: String,
    /// What the desktop calls it.
    pub app_id: String,
    /// One of its windows may have been on the screen.
    pub visible: bool,
}

/// One entry of the journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// Its number, which is never used twice.
    pub id: i64,
    /// When.
    pub at: LocalTime,
    /// What had the focus.
    pub activity: Activity,
    /// What else was open.
    pub others: Vec<OpenApp>,
    /// What became of its picture.
    pub sight: Sight,
    /// A vision model's description.
    pub prose: Option<String>,
    /// Why the vision model gave none.
    pub note: Option<String>,
    /// The herald's sentence.
    pub herald: Option<String>,
    /// A chat model has yet to be asked for a better one.
    pub wants_herald: bool,
}

impl Moment {
    /// A moment with nothing said about it yet, and no number.
    pub fn new(at: LocalTime, activity: Activity, others: Vec<OpenApp>, sight: Sight) -> Self {
        Self { id: 0, at, activity, others, sight, prose: None, note: None, herald: None, wants_herald: false }
    }

    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            at: LocalTime::read(row)?,
            activity: Activity::read(row)?,
            others: serde_json::from_str(&row.get::<_, String>("others")?).unwrap_or_default(),
            sight: row.get("sight")?,
            prose: row.get("prose")?,
            note: row.get("note")?,
            herald: row.get("herald")?,
            wants_herald: row.get("wants_herald")?,
        })
    }
}

impl Store {
    /// Adds a moment, and gives its number.
    pub fn add_moment(&self, moment: &Moment) -> Result<i64> {
        let Moment {
            activity: Activity { doing, app, app_id, title, url, folder }, sight, prose, note, herald, ..
        } = moment;
        let ((day, at, offset), others) = (moment.at.columns(), serde_json::json!(moment.others).to_string());
        self.insert(
            "INSERT INTO moments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                day,
                at,
                offset,
                doing,
                app,
                app_id,
                title,
                others,
                sight,
                prose,
                note,
                herald,
                moment.wants_herald,
                url,
                folder
            ],
        )
    }

    /// Changes what is said about a moment, and gives the result; none if it has been forgotten meanwhile.
    pub fn amend_moment(&self, id: i64, change: impl FnOnce(&mut Moment)) -> Result<Option<Moment>> {
        self.atomically(|| {
            let Some(mut moment) = self.moment(id)? else { return Ok(None) };
            change(&mut moment);
            let Moment { others, sight, prose, note, herald, wants_herald, .. } = &moment;
            self.run(
                "UPDATE moments SET others = ?, sight = ?, prose = ?, note = ?, herald = ?, wants_herald = ? WHERE id = ?",
                params![serde_json::json!(others).to_string(), sight, prose, note, herald, wants_herald, id],
            )?;
            Ok(Some(moment))
        })
    }

    /// A moment, by its number.
    pub fn moment(&self, id: i64) -> Result<Option<Moment>> {
        self.one("SELECT * FROM moments WHERE id = ?", [id], Moment::read)
    }

    /// A day's moments, in order.
    pub fn moments(&self, day: Date) -> Result<Vec<Moment>> {
        self.all("SELECT * FROM moments WHERE day = ? ORDER BY at, id", [day.to_string()], Moment::read)
    }

    /// The last `count` moments written that are not later than `until`, oldest first.
    pub fn last_moments(&self, until: Timestamp, count: u32) -> Result<Vec<Moment>> {
        let sql = "SELECT * FROM (SELECT * FROM moments WHERE at <= ? ORDER BY id DESC LIMIT ?) ORDER BY at, id";
        self.all(sql, params![until.as_millisecond(), count], Moment::read)
    }

    /// Moments before a time stop waiting for a herald line, so that the search for one that does stays short.
    pub fn give_up_heralds(&self, before: Timestamp) -> Result<()> {
        self.run("UPDATE moments SET wants_herald = 0 WHERE wants_herald AND at < ?", [before.as_millisecond()])
            .map(drop)
    }

    /// The newest moment since a time that waits for a chat model's herald line.
    pub fn moment_wanting_herald(&self, since: Timestamp) -> Result<Option<Moment>> {
        let sql = "SELECT * FROM moments WHERE wants_herald AND at >= ? ORDER BY id DESC";
        self.one(sql, [since.as_millisecond()], Moment::read)
    }
}
