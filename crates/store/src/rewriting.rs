//! Passes stored text through redaction once more.

use rusqlite::params;
use serde_json::Value;

use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId};
use crate::notes::Note;
use crate::sources::{Source, Text};

/// The ledger's reason for a file whose made-up name was taken back.
pub const NAMED_AFTER_A_SECRET: &str = "nisse had named it after a secret in it, and has given it its old name back";

/// The same for a file that could not be reached or renamed. It keeps its title, which tells the name from the owner's.
pub const STILL_NAMED_AFTER_A_SECRET: &str = "nisse named it after a secret in it, and cannot rename it at present";

/// The texts that are no source's, each after its table.
const OTHER_TEXTS: [(&str, Text); 2] = [("job_runs", Text::Plain("outcome")), ("remark_memory", Text::Json("memory"))];
const ROWS_AT_ONCE: u32 = 500;

fn redact_texts(value: &mut Value, redact: fn(&str) -> String) {
    match value {
        Value::String(text) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact_texts(item, redact)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact_texts(field, redact)),
        _ => {}
    }
}

fn redact_json(json: &str, redact: fn(&str) -> String) -> String {
    let Ok(before) = serde_json::from_str::<Value>(json) else { return json.to_owned() };
    let mut after = before.clone();
    redact_texts(&mut after, redact);
    if after == before { json.to_owned() } else { after.to_string() }
}

impl Store {
    /// Redacts every text outside the search index.
    pub fn redact_columns(&self, redact: fn(&str) -> String) -> Result<()> {
        let sources = Source::ALL.iter().map(|source| source.declared());
        let texts = sources.flat_map(|source| source.texts.iter().map(|text| (source.table, *text)));
        for (table, kind @ (Text::Plain(column) | Text::Json(column))) in texts.chain(OTHER_TEXTS) {
            let spared = match (table, column) {
                ("filings", "title") => format!("AND reason IS NOT '{STILL_NAMED_AFTER_A_SECRET}'"),
                _ => String::new(),
            };
            let select = format!(
                "SELECT id, {column} FROM {table} WHERE id > ? AND {column} != '' {spared} ORDER BY id LIMIT ?"
            );
            let mut after = 0;
            while let rows @ [.., (last, _)] = &*self.all(&select, params![after, ROWS_AT_ONCE], |row| {
                Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?))
            })? {
                after = *last;
                for (id, text) in rows {
                    let redacted = match kind {
                        Text::Plain(_) => redact(text),
                        Text::Json(_) => redact_json(text, redact),
                    };
                    if redacted != *text {
                        self.run(&format!("UPDATE {table} SET {column} = ? WHERE id = ?"), params![redacted, id])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The numbers of the journal's entries in the index.
    pub fn journal_entries(&self) -> Result<Vec<i64>> {
        self.all("SELECT id FROM entries WHERE id > 0 ORDER BY id", [], |row| row.get(0))
    }

    /// Gives an entry another title and text, and their `words`. Its vectors go, to be made again.
    pub fn rewrite_entry(&self, id: i64, [title, text]: [&str; 2], words: [&str; 2]) -> Result<()> {
        self.atomically(|| {
            let has_meaning = self.entry(id)?.is_some_and(|(entry, _)| entry.subject.has_meaning());
            self.run("UPDATE entries SET title = ?, wants_meaning = ? WHERE id = ?", params![title, has_meaning, id])?;
            self.run("UPDATE entry_texts SET text = ? WHERE id = ?", params![text, id])?;
            self.run("DELETE FROM entry_meanings WHERE id = ?", [id])?;
            self.run("DELETE FROM entry_words WHERE rowid = ?", [id])?;
            self.run("INSERT INTO entry_words (rowid, head, body) VALUES (?, ?, ?)", params![id, words[0], words[1]])
                .map(drop)
        })
    }

    /// Replaces a filing's title, and drops its summary, its grounds and any lesson that was read from its text.
    pub fn drop_description(&self, filing: FilingId, title: &str) -> Result<()> {
        self.atomically(|| {
            let sql = "UPDATE filings SET title = ?, summary = '', grounds = '[]' WHERE id = ?";
            self.run(sql, params![title, filing.0])?;
            self.run("UPDATE lessons SET likeness = NULL WHERE filing = ?", [filing.0]).map(drop)
        })
    }

    /// Has every lesson's file read again. One that can no longer be read keeps what it had.
    pub fn reread_lessons(&self) -> Result<()> {
        self.run("UPDATE lessons SET with_model = 0 WHERE with_model", []).map(drop)
    }

    /// Marks a filing for a look, with a reason.
    pub fn want_look(&self, filing: FilingId, reason: Option<&str>) -> Result<()> {
        self.run(
            "UPDATE filings SET needs_look = 1, reason = coalesce(?, reason) WHERE id = ?",
            params![reason, filing.0],
        )
        .map(drop)
    }

    /// The files that were [`NAMED_AFTER_A_SECRET`] and that the owner has yet to look at, and those that still are.
    pub fn named_after_secrets(&self) -> Result<Vec<Filing>> {
        self.all(
            "SELECT * FROM filings WHERE needs_look AND state = 'filed' AND reason = ?1
             UNION ALL SELECT * FROM filings WHERE reason = ?2
                 AND EXISTS (SELECT 1 FROM notes WHERE name = ?3)",
            params![NAMED_AFTER_A_SECRET, STILL_NAMED_AFTER_A_SECRET, Note::RenamingOwed],
            Filing::read,
        )
    }
}
