//! Scores a classifier's reports against a table of labels.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use jiff::civil::Date;
use nisse_store::Facts;
use serde::Serialize;

use crate::classify::DOUBT;
use crate::error::{Doing, Result};
use crate::report::Report;

/// What is right for one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Any of these is the right category.
    pub categories: Vec<String>,
    /// A telling name holds any of these. With none, the name is not judged.
    pub keywords: Vec<String>,
    /// For each fact that is judged, its right values in lower case: none if the paper has no such fact.
    pub facts: BTreeMap<&'static str, Vec<String>>,
}

/// The labels, by file name.
pub type Labels = BTreeMap<String, Label>;

/// Reads a table with the columns `name`, `categories` and, if it likes, `keywords`.
pub fn read_labels(path: &Path) -> Result<Labels> {
    std::fs::read_to_string(path)
        .and_then(|table| parse(&table).map_err(io::Error::other))
        .doing("read the labels in", path)
}

/// What is wrong with a table of labels or facts, and on which line.
#[derive(Debug, thiserror::Error)]
enum BadTable {
    #[error("no row has the headings {}", .0.join(" and "))]
    NoHeadings([&'static str; 2]),
    #[error("there are no rows below its headings")]
    NoRows,
    #[error("line {0} lacks a name or a category")]
    Incomplete(u64),
    #[error("line {0} labels {1} again, and differently")]
    Repeated(u64, String),
    #[error("line {0} names no labelled file")]
    Unlabelled(u64),
    #[error("line {0}: write {1} as 2026-03-14 if it is a date, or as 1234.50")]
    Misspelled(u64, String),
}

/// A row of a table: its line, and its cells by their headings in lower case.
type Row = (u64, BTreeMap<String, String>);

/// The rows below the one that has the `required` headings, whatever the separator.
fn rows(table: &str, required: [&'static str; 2]) -> Result<Vec<Row>, BadTable> {
    let table = table.trim_start_matches('\u{feff}');
    let with_header = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = reader.from_reader(table.as_bytes()).into_records().flatten();
        let has_all =
            |row: &csv::StringRecord| required.iter().all(|it| row.iter().any(|cell| cell.eq_ignore_ascii_case(it)));
        let header = rows.by_ref().find(has_all)?;
        let by_heading = |row: csv::StringRecord| {
            let cells = header.iter().map(str::to_lowercase).zip(row.iter().map(str::to_owned));
            (row.position().map_or(0, csv::Position::line), cells.collect())
        };
        Some(rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).map(by_heading).collect::<Vec<Row>>())
    };
    match b"\t;,|".iter().copied().find_map(with_header) {
        None => Err(BadTable::NoHeadings(required)),
        Some(rows) if rows.is_empty() => Err(BadTable::NoRows),
        Some(rows) => Ok(rows),
    }
}

fn list(cell: Option<&String>, separators: &[char]) -> Vec<String> {
    let items = cell.into_iter().flat_map(|cell| cell.split(separators));
    items.map(|item| item.trim().to_lowercase()).filter(|item| !item.is_empty()).collect()
}

fn parse(table: &str) -> Result<Labels, BadTable> {
    let mut labels = Labels::new();
    for (line, row) in rows(table, ["name", "categories"])? {
        let (categories, keywords) = (list(row.get("categories"), &[',', ';', '|']), list(row.get("keywords"), &['|']));
        let (label, file) =
            (Label { categories, keywords, facts: BTreeMap::new() }, row.get("name").map_or("", String::as_str));
        if file.is_empty() || label.categories.is_empty() {
            return Err(BadTable::Incomplete(line));
        }
        if labels.insert(file.to_owned(), label.clone()).is_some_and(|earlier| earlier != label) {
            return Err(BadTable::Repeated(line, file.to_owned()));
        }
    }
    Ok(labels)
}

/// Adds the facts in a table with the columns `name`, `kind` and any other fact.
pub fn read_facts(path: &Path, labels: &mut Labels) -> Result<()> {
    std::fs::read_to_string(path)
        .and_then(|table| add_facts(&table, labels).map_err(io::Error::other))
        .doing("read the facts in", path)
}

fn add_facts(table: &str, labels: &mut Labels) -> Result<(), BadTable> {
    for (line, row) in rows(table, ["name", "kind"])? {
        let label = row.get("name").and_then(|file| labels.get_mut(file)).ok_or(BadTable::Unlabelled(line))?;
        for (fact, _) in Facts::default().named() {
            let mut values = list(row.get(fact), &['|']);
            if !values.is_empty() && values != ["?"] {
                values.retain(|value| value != "-");
                let is_spelled_right = |value: &String| match fact {
                    "date" | "due" => value.len() == 10 && value.parse::<Date>().is_ok(),
                    "total" => value.parse::<f64>().is_ok(),
                    _ => true,
                };
                if let Some(value) = values.iter().find(|value| !is_spelled_right(value)) {
                    return Err(BadTable::Misspelled(line, value.clone()));
                }
                label.facts.insert(fact, values);
            }
        }
    }
    Ok(())
}

/// How one fact was read. The fields are public names.
#[derive(Debug, Default, Serialize)]
pub struct FactScore {
    /// Papers that state it.
    pub stated: u32,
    /// Those of them for which it was read right.
    pub right: u32,
    /// Papers for which something else was given.
    pub wrong: u32,
}

/// How one classifier did. The fields are public names.
#[derive(Debug, Default, Serialize)]
pub struct Score {
    /// Labelled files.
    pub files: u32,
    /// Those given one of their categories.
    pub right_category: u32,
    /// Those that have keywords.
    pub with_keywords: u32,
    /// Those of them whose new name holds one.
    pub telling_name: u32,
    /// Those in a wrong category with a confidence of 0.5 or more.
    pub silent_misfiles: u32,
    /// Those with a confidence below 0.5.
    pub doubtful: u32,
    /// For confidence under 0.5, under 0.9 and from 0.9 up: the files, and how many of them were right.
    pub by_confidence: [(u32, u32); 3],
    /// Files by who decided.
    pub sources: BTreeMap<&'static str, u32>,
    /// Files by their right category, then by the one given; `none` for one that was skipped or failed.
    pub confusion: BTreeMap<String, BTreeMap<String, u32>>,
    /// Each fact that the labels judge.
    pub facts: BTreeMap<&'static str, FactScore>,
}

impl Score {
    /// Counts one file.
    pub fn add(&mut self, label: &Label, report: &Report) {
        let given = report.category.as_deref().unwrap_or("none").to_lowercase();
        let right = label.categories.contains(&given);
        let name =
            report.to.as_ref().and_then(|to| to.file_name()).unwrap_or_default().to_string_lossy().to_lowercase();
        let sure = report.confidence.is_some_and(|confidence| confidence >= DOUBT);
        let band = &mut self.by_confidence[usize::from(sure) + usize::from(report.confidence >= Some(0.9))];
        *band = (band.0 + 1, band.1 + u32::from(right));
        self.files += 1;
        self.right_category += u32::from(right);
        self.with_keywords += u32::from(!label.keywords.is_empty());
        self.telling_name += u32::from(label.keywords.iter().any(|keyword| name.contains(keyword)));
        self.silent_misfiles += u32::from(sure && !right);
        self.doubtful += u32::from(!sure);
        *self.sources.entry(report.source.map_or("none", |source| source.word())).or_default() += 1;
        let expected = if right { &given } else { &label.categories[0] };
        *self.confusion.entry(expected.clone()).or_default().entry(given).or_default() += 1;
        for (fact, given) in report.facts.named() {
            let Some(values) = label.facts.get(fact) else { continue };
            let given = given.map(|given| given.value.to_lowercase());
            let is_right = |given: &String| match fact {
                "party" => values.iter().any(|value| given.contains(value)),
                "total" => values.iter().any(|value| value.parse::<f64>() == given.parse()),
                _ => values.contains(given),
            };
            let score = self.facts.entry(fact).or_default();
            score.stated += u32::from(!values.is_empty());
            score.right += u32::from(given.as_ref().is_some_and(is_right));
            score.wrong += u32::from(given.as_ref().is_some_and(|given| !is_right(given)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let clean = parse("name\tcategories\tkeywords\na b.pdf\tmoney,work\tacme|invoice\n").unwrap();
        assert_eq!(clean["a b.pdf"].categories, ["money", "work"]);
        for table in [
            "\u{feff}Name;Categories;Keywords\r\n\r\na b.pdf;Money, Work;ACME|invoice\r\n;;\r\n",
            "My labels\n\nkeywords,name,note,categories\nacme|invoice, a b.pdf ,x,\"money,work\"",
        ] {
            assert_eq!(parse(table).unwrap(), clean, "{table}");
        }
    }

    #[test]
    fn a_wrong_table_is_refused_with_its_cause() {
        assert!(parse("file\tkind\na\tb").unwrap_err().to_string().contains("headings name and categories"));
        assert_eq!(parse("name\tcategories\na.pdf\n").unwrap_err().to_string(), "line 2 lacks a name or a category");
        assert!(parse("name\tcategories\na\tcode\na\twork").unwrap_err().to_string().contains("line 3 labels a again"));
    }
}
