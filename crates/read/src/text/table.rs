//! CSV and its relatives, with whichever separator they were saved with.

use crate::Kind;
use crate::draft::Draft;
use crate::office::sheet::Sheet;

/// In order of preference when they fit equally well: a comma is the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
const SAMPLE_ROWS: usize = 40;
/// A title and an account number above the header do not count against a table.
const PREAMBLE_ROWS: usize = 5;

struct Fit {
    separator: u8,
    /// The commonest number of columns above one, and how many of the sampled rows have it.
    columns: usize,
    agreeing: usize,
    rows: usize,
}

pub fn read(text: &str, draft: &mut Draft) {
    draft.facts.kind = Kind::Spreadsheet;
    // Excel's own way to state the separator.
    let stated = text.split_once('\n').and_then(|(first, rest)| {
        let first = first.trim_matches('"').to_ascii_lowercase();
        Some((*first.strip_prefix("sep=")?.as_bytes().first()?, rest))
    });
    let (separator, text) = stated.unwrap_or_else(|| (best_fit(text).map_or(b'\t', |fit| fit.separator), text));
    let mut sheet = Sheet::default();
    for row in rows(text, separator) {
        if draft.is_full() {
            break;
        }
        row.iter().for_each(|cell| sheet.cell(unwrapped(cell), draft));
        sheet.end_row(draft);
    }
}

/// Whether text that is not named as a table is one all the same.
pub fn is_table(text: &str) -> bool {
    best_fit(text).is_some_and(|fit| {
        let header = rows(text, fit.separator).find(|row| row.len() == fit.columns).unwrap_or_default();
        let labelled = header.iter().all(|cell| cell.len() < 40 && !cell.contains([':', '{', '[']));
        labelled && fit.columns >= 3 && fit.agreeing >= 3 && fit.agreeing * 4 >= fit.rows * 3
    })
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
}

fn best_fit(text: &str) -> Option<Fit> {
    let fit = |&separator: &u8| {
        let widths: Vec<usize> = rows(text, separator).take(SAMPLE_ROWS).map(|row| row.len()).collect();
        let counted =
            widths.iter().filter(|&&width| width > 1).map(|w| (widths.iter().filter(|v| *v == w).count(), *w));
        let (agreeing, columns) = counted.max()?;
        let preamble = widths.iter().take(PREAMBLE_ROWS).take_while(|&&width| width < columns).count();
        Some(Fit { separator, columns, agreeing, rows: widths.len() - preamble })
    };
    SEPARATORS.iter().rev().filter_map(fit).max_by_key(|fit| (fit.agreeing, fit.columns > 2))
}

/// A value without the quotes that a space before them, or Excel's `="007"`, keeps the parser from removing.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix("=\"")
        .or(cell.strip_prefix('"'))
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(cell)
}
