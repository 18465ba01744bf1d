//! Scores a classifier's reports against a table of labels.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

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
}

/// The labels, by file name.
pub type Labels = BTreeMap<String, Label>;

/// Reads a table with the columns `name`, `categories` and, if it likes, `keywords`.
pub fn read_labels(path: &Path) -> Result<Labels> {
    std::fs::read_to_string(path)
        .and_then(|table| parse(&table).map_err(io::Error::other))
        .doing("read the labels in", path)
}

fn parse(table: &str) -> Result<Labels, String> {
    let table = table.trim_start_matches('\u{feff}');
    let with_header = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = reader.from_reader(table.as_bytes()).into_records().flatten();
        let columns = rows.by_ref().find_map(|row| {
            let column = |wanted: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(wanted));
            Some((column("name")?, column("categories")?, column("keywords")))
        });
        Some((columns?, rows))
    };
    let ((name, categories, keywords), rows) =
        b"\t;,|".iter().copied().find_map(with_header).ok_or("no row has the headings name and categories")?;

    let mut labels = Labels::new();
    for row in rows.filter(|row| row.iter().any(|cell| !cell.is_empty())) {
        let list = |column: Option<usize>, separators: &[char]| -> Vec<String> {
            let cell = column.and_then(|column| row.get(column)).unwrap_or_default();
            cell.split(separators).map(|item| item.trim().to_lowercase()).filter(|item| !item.is_empty()).collect()
        };
        let label = Label { categories: list(Some(categories), &[',', ';', '|']), keywords: list(keywords, &['|']) };
        let (file, line) = (row.get(name).unwrap_or_default(), row.position().map_or(0, csv::Position::line));
        if file.is_empty() || label.categories.is_empty() {
            return Err(format!("line {line} lacks a name or a category"));
        }
        if labels.insert(file.to_owned(), label.clone()).is_some_and(|earlier| earlier != label) {
            return Err(format!("line {line} labels {file} again, and differently"));
        }
    }
    if labels.is_empty() { Err("there are no rows below its headings".to_owned()) } else { Ok(labels) }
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
        assert!(parse("file\tkind\na\tb").unwrap_err().contains("headings name and categories"));
        assert_eq!(parse("name\tcategories\na.pdf\n").unwrap_err(), "line 2 lacks a name or a category");
        assert!(parse("name\tcategories\na\tcode\na\twork").unwrap_err().contains("line 3 labels a again"));
    }
}
