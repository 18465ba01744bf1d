//! The search index: each entry's text, its words, and the vectors for its meaning.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Row, params};

use crate::columns::{to_path, to_time};
use crate::database::{Result, Store};
use crate::filings::FilingId;
use crate::sources::{Index, Origin, Record, Source};

/// Of a common word's matches, only the newest this many are ranked.
const RANKED: u32 = 1500;
const DOCUMENTS: RangeInclusive<i64> = i64::MIN..=-1;
const JOURNAL: RangeInclusive<i64> = 0..=i64::MAX;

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

/// Which entries a search covers.
#[derive(Clone, Debug)]
pub struct Within {
    /// Those from this time.
    pub time: Range<Timestamp>,
    /// Those whose app's name or id holds this. Empty is any, and documents too.
    pub app: String,
    /// Documents alone.
    pub documents: bool,
}

impl Default for Within {
    fn default() -> Self {
        Self { time: Timestamp::MIN..Timestamp::MAX, app: String::new(), documents: false }
    }
}

impl Within {
    fn columns(&self) -> (i64, i64, String) {
        (self.time.start.as_millisecond(), self.time.end.as_millisecond(), self.app.to_lowercase())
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

    /// The numbers of the entries that best match an FTS5 expression, best first.
    pub fn entries_matching(&self, expression: &str, within: &Within, limit: u32) -> Result<Vec<i64>> {
        let (since, until, app) = within.columns();
        let mut found: Vec<(i64, f64)> = Vec::new();
        for (ids, newest_first) in [(JOURNAL, "DESC"), (DOCUMENTS, "ASC")].into_iter().skip(within.documents.into()) {
            let sql = format!(
                "SELECT * FROM (
                     SELECT entry_words.rowid AS id, bm25(entry_words, 3.0, 1.0) AS score
                     FROM entry_words CROSS JOIN entries ON entries.id = entry_words.rowid
                     WHERE entry_words MATCH ? AND entry_words.rowid BETWEEN ? AND ?
                         AND at >= ? AND at < ? AND instr(app_key, ?)
                     ORDER BY entry_words.rowid {newest_first} LIMIT {RANKED}
                 ) ORDER BY score, abs(id) DESC LIMIT ?"
            );
            let values = params![expression, ids.start(), ids.end(), since, until, app, limit];
            found.extend(self.all(&sql, values, |row| Ok((row.get(0)?, row.get(1)?)))?);
        }
        found.sort_by(|one, other| one.1.total_cmp(&other.1));
        Ok(found.into_iter().map(|(id, _)| id).collect())
    }

    /// Shows `visit` the number and the vectors of each entry that has any.
    pub fn each_meaning(&self, within: &Within, mut visit: impl FnMut(i64, &[u8])) -> Result<()> {
        let row = |row: &Row<'_>| {
            visit(row.get(0)?, row.get_ref(1)?.as_blob()?);
            Ok(())
        };
        let last = if within.documents { DOCUMENTS.end() } else { JOURNAL.end() };
        if within.time == (Timestamp::MIN..Timestamp::MAX) && within.app.is_empty() {
            return self.each("SELECT id, vectors FROM entry_meanings WHERE id <= ?", [last], row);
        }
        let sql = "SELECT id, vectors FROM entries CROSS JOIN entry_meanings USING (id)
                   WHERE at >= ? AND at < ? AND instr(app_key, ?) AND id <= ?";
        let (since, until, app) = within.columns();
        self.each(sql, params![since, until, app, last], row)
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
