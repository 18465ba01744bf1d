//! Finds the secrets in a table, in the column that a label heads.

use std::ops::Range;

use crate::labels::{self, Announces, Label};
use crate::words::{ABOUT, ACCOUNT, COMMON, is_unlike_a_word, range_in};

/// In order of preference. OCR leaves single spaces between columns.
const SEPARATORS: [&str; 6] = ["\t", "|", ";", ",", "  ", " "];
const LONGEST_HEADER: usize = 1000;

/// A row of column names, of which some are labels.
pub(crate) struct Header {
    separator: &'static str,
    width: usize,
    /// Each with the fewest digits that its values have.
    secret_columns: Vec<(usize, usize)>,
    /// It has passwords or keys, and the accounts that they open.
    pub(crate) lists_logins: bool,
}

/// The cells of a row. A separator between quotes is part of its cell.
fn cells<'a>(row: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut cells, mut start, mut quotes, mut counted) = (Vec::new(), 0, 0, 0);
    for (at, _) in row.match_indices(separator) {
        quotes += row[counted..at].matches('"').count();
        counted = at;
        if quotes % 2 == 0 || separator == "\t" {
            cells.push(row[start..at].trim());
            start = at + separator.len();
        }
    }
    cells.push(row[start..].trim());
    cells.retain(|cell| !cell.is_empty() || !separator.starts_with(' '));
    cells
}

impl Header {
    pub(crate) fn of(row: &str) -> Option<Self> {
        let separator = SEPARATORS.into_iter().find(|separator| row.trim().contains(separator))?;
        if row.len() > LONGEST_HEADER || row.contains(['=', ':']) || row.trim_end().ends_with('.') {
            return None;
        }
        let names = cells(row, separator);
        let is_name = |cell: &&str| {
            let is_data_or_code = cell.starts_with(char::is_numeric) && !cell.contains(char::is_alphabetic)
                || cell.contains('(') != cell.contains(')');
            cell.split_whitespace().count() <= 4 && !is_data_or_code && !(separator == " " && COMMON.has(cell))
        };
        let announced = |cell: &str| {
            let label = labels::find(cell)
                .into_iter()
                .rfind(|label| !matches!(label.announces, Announces::ShortKey | Announces::Login))?;
            let is_about =
                ABOUT.any_in(&cell[label.place.end..]) || cell[label.place.end..].starts_with(char::is_uppercase);
            (!is_about).then_some(label.announces)
        };
        let secrets: Vec<(usize, Announces)> =
            names.iter().enumerate().filter_map(|(index, cell)| Some((index, announced(cell)?))).collect();
        let has_account = names.iter().any(|cell| announced(cell).is_none() && ACCOUNT.any_in(cell));
        let has_password = secrets.iter().any(|(_, kind)| matches!(kind, Announces::Password | Announces::Key));
        let is_header =
            !secrets.is_empty() && names.iter().all(is_name) && (has_account || separator == "\t" && secrets[0].0 > 0);
        is_header.then(|| Self {
            separator,
            width: names.len(),
            secret_columns: secrets
                .iter()
                .map(|(index, kind)| (*index, if let Announces::Digits(fewest) = kind { *fewest } else { 0 }))
                .collect(),
            lists_logins: has_account && has_password && separator != " ",
        })
    }

    /// The secrets in a row below; none if the table has ended.
    pub(crate) fn secrets_in<'a>(&self, row: &'a str) -> Option<Vec<&'a str>> {
        let cells = cells(row, self.separator);
        let is_loose = self.separator == " ";
        let is_prose = is_loose && (cells.len() > self.width + 3 || cells.iter().any(|cell| COMMON.has(cell)));
        if cells.len() < 2 || is_prose {
            return None;
        }
        let is_odd =
            |cell: &str| is_unlike_a_word(cell) || cell.len() >= 4 && cell.bytes().all(|byte| byte.is_ascii_digit());
        let digits = |cell: &str| cell.bytes().filter(u8::is_ascii_digit).count();
        let is_secret = |(index, cell): &(usize, &str)| match cells.len() == self.width {
            true => {
                self.secret_columns.iter().any(|(column, fewest)| column == index && digits(cell) >= *fewest)
                    && (!is_loose || is_odd(cell))
            }
            false if is_loose => is_odd(cell),
            // With empty cells left out, any cell up to its column may be the secret.
            false => {
                *index > 0
                    && self.secret_columns.iter().any(|(column, fewest)| index <= column && digits(cell) >= *fewest)
                    && !cell.contains("://")
                    || is_odd(cell)
            }
        };
        let secrets = cells.iter().copied().enumerate().filter(is_secret).map(|(_, cell)| cell);
        Some(secrets.filter(|cell| cell.contains(char::is_alphanumeric)).collect())
    }
}

pub(crate) fn find(text: &str, labels: &[Label]) -> Vec<Range<usize>> {
    let (mut found, mut header) = (Vec::new(), None::<Header>);
    for row in text.lines().filter(|row| !row.trim().is_empty()) {
        if let Some(secrets) = header.as_ref().and_then(|header| header.secrets_in(row)) {
            found.extend(secrets.into_iter().map(|secret| range_in(text, secret)));
            continue;
        }
        let place = range_in(text, row);
        let next_label = labels.get(labels.partition_point(|label| label.place.start < place.start));
        header = next_label.filter(|label| label.place.start < place.end).and_then(|_| Header::of(row));
    }
    found
}
