//! The files that are in place, filed or in the owner's folders, selected and added up by their facts.

use std::path::PathBuf;

use jiff::civil::Date;
use rusqlite::types::Value;
use rusqlite::{Row, params, params_from_iter};

use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId};

/// Whether the paper `p` is a second download of another. Only what has a total is compared by more than its outcome.
const IS_COPY: &str = "(twinned AND (cents IS NOT NULL OR duplicate) AND (
    EXISTS (SELECT 1 FROM papers o WHERE o.digest = p.digest AND (o.duplicate, o.filing) < (p.duplicate, p.filing))
    OR EXISTS (SELECT 1 FROM papers o WHERE o.sameness = p.sameness AND (o.duplicate, o.filing) < (p.duplicate, p.filing))
))";

/// Which papers are wanted. The default is all.
#[derive(Clone, Debug, Default)]
pub struct PaperFilter {
    /// Those of these kinds; empty is any.
    pub kinds: Vec<String>,
    /// Those of these parties, as they are spelled.
    pub parties: Option<Vec<String>>,
    /// Those whose own date is this or later,
    pub since: Option<Date>,
    /// and this or earlier.
    pub until: Option<Date>,
    /// Those that have no date of their own.
    pub undated: bool,
    /// Those in this folder or below it.
    pub folder: Option<PathBuf>,
    /// Unpaid bills that are due on this day or later. They are given by their due dates.
    pub owed_since: Option<Date>,
    /// Those that want a look. They are given by when they were filed.
    pub look: bool,
    /// Those with these numbers.
    pub among: Option<Vec<FilingId>>,
}

/// A file in a list.
#[derive(Clone, Debug)]
pub struct Paper {
    /// Its line of the ledger.
    pub filing: Filing,
    /// Another file is the same paper, and counts in its place.
    pub is_copy: bool,
    /// It is a bill that the owner has yet to pay.
    pub is_owed: bool,
}

/// Some papers in one currency, added up. Copies are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    /// By ISO 4217, if it is known.
    pub currency: Option<String>,
    /// They are those that the owner issued.
    pub outgoing: bool,
    /// How many have a total.
    pub papers: u32,
    /// In hundredths.
    pub cents: i64,
}

/// What the papers can be grouped by.
#[derive(Clone, Copy, Debug)]
pub enum Facet {
    /// Their kinds.
    Kind,
    /// Their parties.
    Party,
    /// The years of their own dates.
    Year,
    /// The folders that they lie in, each with its last slash.
    Folder,
}

/// The condition that a paper has one of some numbers, and its value. A few are looked up. For many, it is quicker to
/// go through all the papers with a byte for each.
fn is_among(ids: &[FilingId]) -> (&'static str, Value) {
    let numbers: Vec<usize> = ids.iter().filter_map(|id| usize::try_from(id.0).ok()).collect();
    let highest = numbers.iter().copied().max().unwrap_or(0);
    if numbers.len() < 100 || numbers.len() < highest / 20 {
        return ("filing IN (SELECT value FROM json_each(?))", Value::Text(serde_json::json!(numbers).to_string()));
    }
    let mut marks = vec![0; highest + 1];
    for number in numbers {
        marks[number] = 1;
    }
    ("substr(?, filing + 1, 1) = x'01'", Value::Blob(marks))
}

impl PaperFilter {
    /// The condition, and its values.
    fn sql(&self) -> (String, Vec<Value>) {
        let (mut tests, mut values) = (vec!["true"], Vec::new());
        let mut test = |sql, value: Option<String>| {
            if let Some(value) = value {
                tests.push(sql);
                values.push(Value::Text(value));
            }
        };
        let (list, day) = (|items: &[String]| serde_json::json!(items).to_string(), |day: Date| day.to_string());
        let folder = self.folder.as_ref().map(|folder| folder.to_string_lossy().trim_end_matches('/').to_owned());
        test("kind IN (SELECT value FROM json_each(?))", (!self.kinds.is_empty()).then(|| list(&self.kinds)));
        test("party IN (SELECT value FROM json_each(?))", self.parties.as_deref().map(list));
        test("date >= ?", self.since.map(day));
        test("date <= ?", self.until.map(day));
        test("owed_by >= ?", self.owed_since.map(day));
        // A zero is the character after a slash.
        test("folder >= ? || '/'", folder.clone());
        test("folder < ? || '0'", folder);
        if let Some((sql, value)) = self.among.as_deref().map(is_among) {
            tests.push(sql);
            values.push(value);
        }
        tests.extend(self.undated.then_some("date IS NULL"));
        let wanting_a_look =
            "filing IN (SELECT id FROM filings INDEXED BY filings_wanting_a_look WHERE needs_look AND state = 'filed')";
        tests.extend(self.look.then_some(wanting_a_look));
        let mut sql = tests.join(" AND ");
        sql.extend(self.owed_since.map(|_| format!(" AND NOT {IS_COPY}")));
        (sql, values)
    }

    fn order(&self) -> &'static str {
        match self.owed_since {
            Some(_) => "owed_by, filing",
            None if self.look => "filing DESC",
            None => "day DESC, filing DESC",
        }
    }
}

impl Paper {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { filing: Filing::read(row)?, is_copy: row.get("is_copy")?, is_owed: row.get("is_owed")? })
    }
}

impl Store {
    /// Up to `limit` papers after the first `offset`, the newest first unless the filter says otherwise.
    pub fn papers(&self, filter: &PaperFilter, offset: u32, limit: u32) -> Result<Vec<Paper>> {
        let ((wanted, mut values), order) = (filter.sql(), filter.order());
        values.extend([limit, offset].map(Value::from));
        let sql = format!(
            "SELECT filings.*, is_copy, owed_by IS NOT NULL AS is_owed FROM (
                 SELECT filing, day, owed_by, {IS_COPY} AS is_copy FROM papers p WHERE filing IN
                     (SELECT filing FROM papers p WHERE {wanted} ORDER BY {order} LIMIT ? OFFSET ?)
             ) CROSS JOIN filings ON id = filing ORDER BY {order}"
        );
        self.all(&sql, params_from_iter(values), Paper::read)
    }

    /// One of them, by its number.
    pub fn paper(&self, id: FilingId) -> Result<Option<Paper>> {
        Ok(self.papers(&PaperFilter { among: Some(vec![id]), ..PaperFilter::default() }, 0, 1)?.pop())
    }

    /// How many files a filter selects, copies included.
    pub fn count_papers(&self, filter: &PaperFilter) -> Result<u32> {
        let (wanted, values) = filter.sql();
        let sql = format!("SELECT count(*) FROM papers p WHERE {wanted}");
        Ok(self.one(&sql, params_from_iter(values), |row| row.get(0))?.unwrap_or(0))
    }

    /// Their totals, by currency.
    pub fn sum_papers(&self, filter: &PaperFilter) -> Result<Vec<Sum>> {
        let (wanted, values) = filter.sql();
        // `total` cannot overflow, and is exact up to 90 trillion.
        let sql = format!(
            "SELECT currency, outgoing, count(*), CAST(total(cents) AS INTEGER) FROM papers p
             WHERE cents IS NOT NULL AND {wanted} AND NOT {IS_COPY}
             GROUP BY currency, outgoing ORDER BY currency IS NULL, currency, outgoing"
        );
        self.all(&sql, params_from_iter(values), |row| {
            Ok(Sum { currency: row.get(0)?, outgoing: row.get(1)?, papers: row.get(2)?, cents: row.get(3)? })
        })
    }

    /// Each value that the papers have, with how many have it.
    pub fn facet(&self, facet: Facet) -> Result<Vec<(String, u32)>> {
        let (column, value) = match facet {
            Facet::Kind => ("kind", "kind"),
            Facet::Party => ("party", "party"),
            Facet::Year => ("date", "substr(date, 1, 4)"),
            Facet::Folder => ("folder", "folder"),
        };
        let sql = format!("SELECT {value}, count(*) FROM papers WHERE {column} IS NOT NULL GROUP BY 1 ORDER BY 1");
        self.all(&sql, [], |row| Ok((String::from_utf8_lossy(row.get_ref(0)?.as_bytes()?).into_owned(), row.get(1)?)))
    }

    /// A paper, and the other files that are the same paper.
    pub fn with_copies(&self, id: FilingId) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE id IN (
                       SELECT o.filing FROM papers p JOIN papers o USING (digest) WHERE p.filing = ?1
                       UNION SELECT o.filing FROM papers p JOIN papers o USING (sameness) WHERE p.filing = ?1
                       UNION SELECT ?1)";
        self.all(sql, [id.0], Filing::read)
    }

    /// The files whose text or title matches an FTS5 expression. It may name some that are no longer in place.
    pub fn papers_saying(&self, expression: &str) -> Result<Vec<FilingId>> {
        let sql = "SELECT -rowid FROM entry_words WHERE entry_words MATCH ? AND rowid < 0";
        self.all(sql, [expression], |row| row.get(0).map(FilingId))
    }

    /// Notes the owner's word on whether a bill is paid.
    pub fn set_paid(&self, id: FilingId, paid: bool) -> Result<()> {
        self.run("UPDATE filings SET paid = ? WHERE id = ?", params![paid, id.0]).map(drop)
    }

    /// The latest line of a file with this digest that was undone.
    pub fn undone_with(&self, digest: &[u8; 32]) -> Result<Option<Filing>> {
        self.one("SELECT * FROM filings WHERE digest = ? AND state = 'undone' ORDER BY id DESC", [digest], Filing::read)
    }

    /// Gives a new line what such a line said of paying and reminding.
    pub(crate) fn carry_payment_over(&self, id: FilingId) -> Result<()> {
        let sql = "UPDATE filings SET paid = old.paid, reminded = old.reminded FROM (
                       SELECT paid, reminded FROM filings
                       WHERE digest = (SELECT digest FROM filings WHERE id = ?1) AND state = 'undone'
                       ORDER BY id DESC LIMIT 1
                   ) AS old WHERE id = ?1";
        self.run(sql, [id.0]).map(drop)
    }

    /// The unpaid bills that are due within some days, and of which the owner has not been told.
    pub fn bills_to_tell(&self, first: Date, last: Date) -> Result<Vec<Filing>> {
        let sql = format!(
            "SELECT filings.* FROM papers p CROSS JOIN filings ON id = filing
             WHERE owed_by BETWEEN ? AND ? AND NOT reminded AND NOT {} ORDER BY owed_by, id",
            IS_COPY
        );
        self.all(&sql, [first.to_string(), last.to_string()], Filing::read)
    }

    /// Notes that the owner has been told of a bill.
    pub fn set_reminded(&self, id: FilingId) -> Result<()> {
        self.run("UPDATE filings SET reminded = 1 WHERE id = ?", [id.0]).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_numbers_and_many_select_the_same_way() {
        let database = rusqlite::Connection::open_in_memory().unwrap();
        for wanted in [vec![], vec![1, 7, 500], (1..=300).step_by(2).collect::<Vec<i64>>()] {
            let (test, value) = is_among(&wanted.iter().copied().map(FilingId).collect::<Vec<_>>());
            let sql = format!(
                "WITH RECURSIVE p(filing) AS (SELECT 1 UNION SELECT filing + 1 FROM p LIMIT 600)
                 SELECT filing FROM p WHERE {test}"
            );
            let mut statement = database.prepare(&sql).unwrap();
            let found: Vec<i64> = statement.query_map([value], |row| row.get(0)).unwrap().flatten().collect();
            assert_eq!(found, wanted);
        }
    }
}
