//! Every row as a JSON object with public field names, one at a time.

mod sheets;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use rusqlite::Row;
use serde_json::{Map, Value, json};

use crate::columns::to_time;
use crate::database::{Result, Store};
use crate::local_time::LocalTime;
use crate::sources::Source;

/// One kind of thing, as it is exported.
pub struct Sheet {
    /// Its file's name, without `.jsonl`.
    pub name: &'static str,
    /// What a line of it is.
    pub about: &'static str,
    /// The query, from after `FROM`.
    pub(crate) rows: &'static str,
    /// Each field's public name, its `table.column`, and how it is written.
    pub(crate) fields: &'static [(&'static str, &'static str, Form)],
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Plain,
    Flag,
    /// Text that is JSON already.
    Json,
    Hex,
    /// With a second field, `NAME_hex`, if it is not UTF-8.
    Path,
    /// In UTC.
    Time,
    /// With the row's `utc_offset`.
    Local,
    /// In UTC, from nanoseconds.
    FileTime,
}

impl Sheet {
    /// Every kind of thing that is exported.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let sources = Source::ALL.iter().map(|source| &source.declared().sheet);
        sheets::BEFORE_SOURCES.iter().chain(sources).chain(sheets::AFTER_SOURCES)
    }

    /// The fields of each line.
    pub fn field_names(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().map(|(name, ..)| *name)
    }

    /// The column of offsets that goes with its local times.
    fn offsets(&self) -> Option<String> {
        let (_, column, _) = self.fields.iter().find(|(.., form)| matches!(form, Form::Local))?;
        Some(format!("{}.utc_offset", column.split_once('.')?.0))
    }

    fn columns(&self) -> Vec<String> {
        self.fields.iter().map(|(_, column, _)| (*column).to_owned()).chain(self.offsets()).collect()
    }

    fn line(&self, row: &Row<'_>) -> rusqlite::Result<Value> {
        use rusqlite::types::ValueRef::{Blob, Integer, Null, Real, Text};
        let mut line = Map::new();
        for (index, &(name, _, form)) in self.fields.iter().enumerate() {
            let value = match (form, row.get_ref(index)?) {
                (_, Null) => Value::Null,
                (Form::Flag, Integer(number)) => json!(number != 0),
                (Form::Time, Integer(time)) => json!(to_time(time)),
                (Form::FileTime, Integer(time)) => json!(Timestamp::from_nanosecond(time.into()).ok()),
                (Form::Local, Integer(time)) => {
                    let offset = Offset::from_seconds(row.get(self.fields.len())?).unwrap_or(Offset::UTC);
                    json!(LocalTime { instant: to_time(time), offset })
                }
                (_, Integer(number)) => json!(number),
                (_, Real(number)) => json!(number),
                (Form::Hex, Blob(bytes)) => json!(hex::encode(bytes)),
                (Form::Json, Text(bytes)) => {
                    serde_json::from_slice(bytes).unwrap_or_else(|_| json!(String::from_utf8_lossy(bytes)))
                }
                (_, Text(bytes) | Blob(bytes)) => {
                    line.extend(text_fields(name, bytes));
                    continue;
                }
            };
            line.insert(name.to_owned(), value);
        }
        Ok(Value::Object(line))
    }
}

/// A field for a path or a text; and if that is not UTF-8, `NAME_hex` with its true bytes.
pub fn text_fields(name: &str, bytes: &[u8]) -> impl Iterator<Item = (String, Value)> {
    let exact = str::from_utf8(bytes).is_err().then(|| (format!("{name}_hex"), json!(hex::encode(bytes))));
    [(name.to_owned(), json!(String::from_utf8_lossy(bytes)))].into_iter().chain(exact)
}

impl Store {
    /// Hands over each line of a sheet, and stops at the first that is not taken.
    pub fn export<E: From<crate::Error>>(
        &self,
        sheet: &Sheet,
        mut take: impl FnMut(Value) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut flow = ControlFlow::Continue(());
        let read = self.each(&format!("SELECT {} FROM {}", sheet.columns().join(", "), sheet.rows), [], |row| {
            flow = take(sheet.line(row)?).map_or_else(ControlFlow::Break, ControlFlow::Continue);
            // Any error ends the query; the caller gets its own.
            if flow.is_break() { Err(rusqlite::Error::QueryReturnedNoRows) } else { Ok(()) }
        });
        flow.break_value().map_or(read.map_err(E::from), Err)
    }

    /// Each day of the journal, and each that has a segment, in order.
    pub fn days_with_anything(&self) -> Result<Vec<Date>> {
        let recorded = self.all("SELECT DISTINCT day FROM segments", [], |row| row.get::<_, String>(0))?;
        let recorded = recorded.iter().filter_map(|day| day.parse().ok());
        let days: BTreeSet<Date> = self.journal_days()?.into_iter().chain(recorded).collect();
        Ok(days.into_iter().collect())
    }

    /// Each `table.column` that is neither exported nor known to be derived or internal. There should be none.
    pub fn unexported_columns(&self) -> Result<Vec<String>> {
        let sql = "SELECT t.name, t.name || '.' || c.name FROM pragma_table_list t, pragma_table_xinfo(t.name) c
                   WHERE t.schema = 'main' AND t.type IN ('table', 'virtual') AND t.name NOT GLOB 'sqlite_*'";
        let references = Source::ALL.iter().filter_map(|source| source.declared().index.column());
        let references = references.map(|column| format!("entries.{column}"));
        let exported: Vec<String> = Sheet::all().flat_map(Sheet::columns).chain(references).collect();
        let is_known = |name: &String| {
            exported.contains(name) || sheets::DERIVED.iter().chain(sheets::INTERNAL).any(|known| known == name)
        };
        let all: Vec<(String, String)> = self.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(all.into_iter().filter(|(table, column)| !is_known(table) && !is_known(column)).map(|it| it.1).collect())
    }
}
