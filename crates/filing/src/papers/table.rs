//! CSV for a spreadsheet, and papers as that.

use pure_rust_locales::{Locale, locale_match};

use super::Listed;

const COLUMNS: [&str; 12] =
    ["file", "date", "kind", "party", "number", "total", "currency", "due", "paid", "issued_by_you", "title", "path"];
/// Without it, Excel takes the file for the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet keeps no more digits of a number.
const EXACT_DIGITS: usize = 11;

/// How a spreadsheet expects a decimal. With a comma, it also expects semicolons between the cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimals {
    /// `152.40`
    Point,
    /// `152,40`
    Comma,
}

impl Decimals {
    /// A number that is written with a point, written this way.
    pub fn written(self, number: &str) -> String {
        if self == Self::Comma { number.replace('.', ",") } else { number.to_owned() }
    }

    /// As the owner's locale has them.
    pub fn of_environment() -> Self {
        let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let name = ["LC_ALL", "LC_NUMERIC", "LANG"].into_iter().find_map(set).unwrap_or_default();
        match Locale::try_from(name.split(['.', '@']).next().unwrap_or_default()) {
            Ok(locale) if locale_match!(locale => LC_NUMERIC::DECIMAL_POINT) == "," => Self::Comma,
            _ => Self::Point,
        }
    }
}

/// A cell that a spreadsheet shows as it is. An apostrophe goes before what it would run as a formula, or turn into
/// another number or a date.
pub fn text_cell(cell: &str) -> String {
    let cell = cell.replace(char::is_control, " ");
    let is_figures = cell.contains(|letter: char| letter.is_ascii_digit())
        && cell.chars().all(|letter| letter.is_ascii_digit() || " .,:/-+%()$€£eE".contains(letter));
    let is_plain_number =
        cell.len() <= EXACT_DIGITS && !cell.starts_with('0') && cell.bytes().all(|digit| digit.is_ascii_digit());
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || is_figures && !is_plain_number { format!("'{cell}") } else { cell }
}

/// Rows under a heading. A cell that holds anybody's words must come from [`text_cell`].
pub fn spreadsheet<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    decimals: Decimals,
) -> csv::Result<Vec<u8>> {
    let separator = if decimals == Decimals::Comma { b';' } else { b',' };
    let mut sheet = csv::WriterBuilder::new();
    // LibreOffice splits at commas, semicolons and tabs alike, unless they are in quotes.
    sheet.delimiter(separator).quote_style(csv::QuoteStyle::NonNumeric).terminator(csv::Terminator::CRLF);
    let heading = format!("{BYTE_ORDER_MARK}{}\r\n", columns.join(&char::from(separator).to_string()));
    let mut sheet = sheet.from_writer(heading.into_bytes());
    for row in rows {
        sheet.write_record(row)?;
    }
    sheet.into_inner().map_err(|error| error.into_error().into())
}

/// A row for each paper, under the names of its facts.
pub fn table(papers: &[Listed], decimals: Decimals) -> csv::Result<Vec<u8>> {
    let row = |paper: &Listed| {
        let of = |fact: &Option<String>| text_cell(fact.as_deref().unwrap_or_default());
        let day = |fact: &Option<String>| fact.clone().filter(|day| day.parse::<jiff::civil::Date>().is_ok());
        let total = paper.total.as_ref().filter(|total| total.parse::<f64>().is_ok());
        let yes_or_no = |holds: bool| if holds { "yes" } else { "no" }.to_owned();
        [
            text_cell(&paper.path.file_name().unwrap_or_default().to_string_lossy()),
            day(&paper.date).unwrap_or_default(),
            of(&paper.kind),
            of(&paper.party),
            of(&paper.number),
            total.map(|total| decimals.written(total)).unwrap_or_default(),
            of(&paper.currency),
            day(&paper.due).unwrap_or_default(),
            paper.paid.map(yes_or_no).unwrap_or_default(),
            yes_or_no(paper.issued_by_you),
            text_cell(&paper.title),
            text_cell(&paper.path.to_string_lossy()),
        ]
    };
    spreadsheet(COLUMNS, papers.iter().map(row), decimals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_a_spreadsheet_would_change_is_marked_as_text() {
        for cell in
            ["=1+1", " @SUM(A1)", "-2+3", "+49 30", "00123", "4/12", "2025-03", "1E5", "123456789012345678", "1.10"]
        {
            assert_eq!(text_cell(cell), format!("'{cell}"));
        }
        for cell in ["", "4711", "INV-0012", "Müller & Söhne", "1&1", "E"] {
            assert_eq!(text_cell(cell), cell);
        }
        assert_eq!(text_cell("a\r\n=b"), "a  =b");
    }
}
