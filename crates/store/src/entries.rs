//! The search index: each entry's text, its words, and the vectors for its meaning.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use rusqlite::types::Value;
use rusqlite::{Row, params, params_from_iter};

use crate::columns::{to_path, to_time};
use crate::database::{Result, Store};
use crate::filings::FilingId;
use crate::sources::{Index, Origin, Record, Source};

/// Something that can be found. All its text is redacted.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// What it belongs to.
    pub subject: Record,
    /// Where it comes from.
    pub origin: Origin,
    /// When it was seen or filed.
    pub at: Timestamp,
    /// The app's name, or nothing.
    pub app: String,
    /// A window's or a document's title.
    pub title: String,
    /// What it says.
    pub text: String,
}

/// Which sort of entries a search covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// The documents and the journal.
    Everything,
    /// The documents.
    Documents,
    /// The journal, with what was said.
    Journal,
    /// One document.
    Document(FilingId),
}

impl Scope {
    /// The documents and the journal apart, as far as it has them.
    pub fn parts(self) -> Vec<Self> {
        if self == Self::Everything { vec![Self::Documents, Self::Journal] } else { vec![self] }
    }

    fn ids(self) -> RangeInclusive<i64> {
        match self {
            Self::Everything => i64::MIN..=i64::MAX,
            Self::Documents => i64::MIN..=-1,
            Self::Journal => 0..=i64::MAX,
            Self::Document(filing) => -filing.0..=-filing.0,
        }
    }
}

/// Which entries a search covers.
#[derive(Clone, Debug)]
pub struct Within {
    /// Those from this time. A paper that has a date of its own goes by that.
    pub time: Range<Timestamp>,
    /// Those whose app's name or id holds this. Empty is any, and documents too.
    pub app: String,
    /// Those of this sort.
    pub scope: Scope,
}

impl Default for Within {
    fn default() -> Self {
        Self { time: Timestamp::MIN..Timestamp::MAX, app: String::new(), scope: Scope::Everything }
    }
}

impl Within {
    /// What follows a table whose `id` is an entry's, up to the end of a `WHERE`; and its values.
    fn sql(&self, id: &str) -> (String, Vec<Value>) {
        let (Range { start, end }, ids) = (self.time.clone(), self.scope.ids());
        let mut values = vec![Value::from(*ids.start()), Value::from(*ids.end())];
        if (start, end) == (Timestamp::MIN, Timestamp::MAX) && self.app.is_empty() {
            return (format!("WHERE {id} BETWEEN ? AND ?"), values);
        }
        let day = |at: Timestamp| TimeZone::system().to_datetime(at).date().to_string();
        let last = end.checked_sub(1.millisecond()).unwrap_or(end);
        values.extend([start, end].map(|at| Value::from(at.as_millisecond())));
        values.extend([day(start), day(last), self.app.to_lowercase()].map(Value::from));
        let sql = format!(
            "CROSS JOIN entries ON entries.id = {id} LEFT JOIN papers ON filing = -entries.id
             WHERE {id} BETWEEN ? AND ? AND iif(date IS NULL, at >= ? AND at < ?, date BETWEEN ? AND ?)
                 AND instr(app_key, ?)"
        );
        (sql, values)
    }
}

impl Entry {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let mut subject = FilingId(-row.get::<_, i64>("id")?).record();
        for source in Source::ALL {
            if let Some(column) = source.declared().index.column()
                && let Some(id) = row.get(column)?
            {
                subject = source.record(id);
            }
        }
        let text = row.get::<_, Option<String>>("text")?.unwrap_or_default();
        Ok(Self {
            subject,
            origin: row.get("origin")?,
            at: to_time(row.get("at")?),
            app: row.get("app")?,
            title: row.get("title")?,
            text,
        })
    }
}

impl Record {
    /// The column of `entries` that tells its entry, and the value there.
    fn key(self) -> Result<(&'static str, i64)> {
        match self.source.declared().index {
            Index::Words(column) | Index::WordsAndMeaning(column) => Ok((column, self.id)),
            Index::Document => Ok(("id", -self.id)),
            Index::No => Err(rusqlite::Error::InvalidColumnName(format!("{:?}", self.source)).into()),
        }
    }

    pub(crate) fn has_meaning(self) -> bool {
        matches!(self.source.declared().index, Index::WordsAndMeaning(_) | Index::Document)
    }
}

impl Store {
    /// Adds an entry, in place of any that its subject had. `words` are those of its title and of its text.
    pub fn put_entry(&self, entry: &Entry, app_id: &str, words: [&str; 2]) -> Result<()> {
        let Entry { subject, origin, at, app, title, text } = entry;
        let ((column, key), app_key) = (subject.key()?, format!("{app}\n{app_id}").to_lowercase());
        self.atomically(|| {
            if subject.source == Source::Documents && self.is_forgotten(FilingId(subject.id))? {
                return Ok(());
            }
            self.run(&format!("DELETE FROM entries WHERE {column} = ?"), [key])?;
            let sql = format!(
                "INSERT INTO entries ({column}, origin, at, app, app_key, title, wants_meaning) VALUES (?, ?, ?, ?, ?, ?, ?)"
            );
            let id = self.insert(&sql, params![key, origin, at.as_millisecond(), app, app_key, title, subject.has_meaning()])?;
            if !text.is_empty() {
                self.run("INSERT INTO entry_texts VALUES (?, ?)", params![id, text])?;
            }
            self.run("INSERT INTO entry_words (rowid, head, body) VALUES (?, ?, ?)", params![id, words[0], words[1]])
                .map(drop)
        })
    }

    /// An entry by its number, with its file's place if it is a document.
    pub fn entry(&self, id: i64) -> Result<Option<(Entry, Option<PathBuf>)>> {
        let sql = "SELECT entries.*, text, (SELECT place FROM filings WHERE filings.id = -entries.id) AS place
                   FROM entries LEFT JOIN entry_texts USING (id) WHERE id = ?";
        self.one(sql, [id], |row| Ok((Entry::read(row)?, row.get::<_, Option<Vec<u8>>>("place")?.map(to_path))))
    }

    /// The text that the index holds for something; empty if it holds none.
    pub fn text_of(&self, subject: Record) -> Result<String> {
        let (column, key) = subject.key()?;
        let sql = format!("SELECT text FROM entries JOIN entry_texts USING (id) WHERE {column} = ?");
        Ok(self.one(&sql, [key], |row| row.get(0))?.unwrap_or_default())
    }

    /// The numbers of the entries that best match an FTS5 expression, best first, and of equals the newest.
    pub fn entries_matching(&self, expression: &str, within: &Within, limit: u32) -> Result<Vec<i64>> {
        let (covered, mut values) = within.sql("entry_words.rowid");
        values.extend([Value::from(expression.to_owned()), Value::from(limit)]);
        let sql = format!(
            "SELECT entry_words.rowid FROM entry_words {covered} AND entry_words MATCH ?
             ORDER BY bm25(entry_words, 3.0, 1.0), abs(entry_words.rowid) DESC LIMIT ?"
        );
        self.all(&sql, params_from_iter(values), |row| row.get(0))
    }

    /// How many entries match an FTS5 expression, counted no further than `most`.
    pub fn count_matching(&self, expression: &str, scope: Scope, most: u32) -> Result<u32> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM entry_words(?) WHERE rowid BETWEEN ? AND ? LIMIT ?)";
        let ids = scope.ids();
        Ok(self.one(sql, params![expression, ids.start(), ids.end(), most], |row| row.get(0))?.unwrap_or(0))
    }

    /// About how many entries there are: those that have gone are counted too.
    pub fn entries_about(&self, scope: Scope) -> Result<i64> {
        let sql = "SELECT max(0, ifnull((SELECT max(id) FROM entries WHERE id <= ?), 0))
                        - min(0, ifnull((SELECT min(id) FROM entries WHERE id >= ?), 0))";
        Ok(self.one(sql, [scope.ids().end(), scope.ids().start()], |row| row.get(0))?.unwrap_or(0))
    }

    /// Shows `visit` the number and the vectors of each entry that has any, in the order of their numbers.
    pub fn each_meaning(&self, within: &Within, mut visit: impl FnMut(i64, &[u8])) -> Result<()> {
        let (covered, values) = within.sql("entry_meanings.id");
        let sql = format!("SELECT entry_meanings.id, vectors FROM entry_meanings {covered} ORDER BY entry_meanings.id");
        self.each(&sql, params_from_iter(values), |row| {
            visit(row.get(0)?, row.get_ref(1)?.as_blob()?);
            Ok(())
        })
    }

    /// An entry's vectors; empty if it has none.
    pub fn meaning_of(&self, id: i64) -> Result<Vec<u8>> {
        Ok(self.one("SELECT vectors FROM entry_meanings WHERE id = ?", [id], |row| row.get(0))?.unwrap_or_default())
    }

    /// The newest entry that waits for its vectors.
    pub fn entry_wanting_meaning(&self) -> Result<Option<i64>> {
        self.one("SELECT id FROM entries WHERE wants_meaning ORDER BY at DESC", [], |row| row.get(0))
    }

    /// Gives an entry its vectors, if it is still there.
    pub fn set_meaning(&self, id: i64, vectors: &[u8]) -> Result<()> {
        self.atomically(|| {
            if self.run("UPDATE entries SET wants_meaning = 0 WHERE id = ?", [id])? > 0 {
                self.run("INSERT OR REPLACE INTO entry_meanings VALUES (?, ?)", params![id, vectors])?;
            }
            Ok(())
        })
    }
}
