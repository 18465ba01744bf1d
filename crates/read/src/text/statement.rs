//! Banks' exports, rendered as a heading and a row for each transaction.

use jiff::civil::Date;
use quick_xml::escape::unescape;

use crate::draft::Draft;
use crate::input::year_first_date;
use crate::{Kind, Stated, limits};

#[derive(Clone, Copy)]
pub enum Format {
    Ofx,
    Camt,
    Qif,
    Mt940,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Ofx => "OFX",
            Self::Camt => "CAMT",
            Self::Qif => "QIF",
            Self::Mt940 => "MT940",
        }
    }

    /// `opening` is in lower case.
    pub fn of(opening: &str, root: Option<&str>) -> Option<Self> {
        let has_line = |start: &str| opening.split(['\n', '\r']).any(|line| line.starts_with(start));
        if opening.starts_with("ofxheader") || root == Some("ofx") {
            Some(Self::Ofx)
        } else if root == Some("document") && opening.contains("xsd:camt.05") {
            Some(Self::Camt)
        } else if ["!type:", "!account", "!option:"].iter().any(|start| opening.starts_with(start)) {
            Some(Self::Qif)
        } else {
            (has_line(":20:") && has_line(":25:") && has_line(":60")).then_some(Self::Mt940)
        }
    }
}

#[derive(Default)]
struct Statement {
    name: Option<&'static str>,
    bank: Option<String>,
    currency: Option<String>,
    end: Option<Date>,
    /// The day of the closing balance, for a statement that gives no period.
    balanced: Option<Date>,
    /// Date, amount and description.
    row: [String; 3],
    rows: Vec<String>,
    most_rows: usize,
}

impl Statement {
    fn describe(&mut self, words: &str) {
        // A memo often repeats the name and goes on.
        if words.starts_with(self.row[2].trim()) {
            self.row[2].clear();
        }
        if !self.row[2].contains(words) && self.row[2].len() < limits::FIELD_CHARS {
            self.row[2].push(' ');
            self.row[2].push_str(words);
        }
    }

    fn end_row(&mut self) {
        let row = std::mem::take(&mut self.row);
        if !row[1].is_empty() && self.rows.len() < self.most_rows {
            self.rows.push(row.join("\t"));
        }
    }
}

pub fn read(text: &str, format: Format, draft: &mut Draft) {
    let mut statement = Statement { most_rows: draft.reach.transactions, ..Statement::default() };
    match format {
        Format::Ofx => ofx(text, &mut statement),
        Format::Camt => camt(text, &mut statement),
        Format::Qif => qif(text, &mut statement),
        Format::Mt940 => mt940(text, &mut statement),
    }
    statement.end_row();
    let heading = [statement.name.or(Some("Bank statement")), statement.bank.as_deref(), statement.currency.as_deref()];
    draft.line(&heading.into_iter().flatten().collect::<Vec<_>>().join("\t"));
    statement.rows.iter().for_each(|row| draft.line(row));
    draft.facts.kind = Kind::Statement;
    (draft.facts.author, draft.facts.date) = (statement.bank, statement.end.or(statement.balanced));
    let is_code = |code: &String| code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase());
    draft.facts.stated = Some(Stated {
        format: format.name().to_owned(),
        kind: Some("statement".to_owned()),
        issuer: draft.facts.author.as_ref().map(|bank| bank.chars().take(limits::FIELD_CHARS).collect()),
        date: draft.facts.date,
        currency: statement.currency.filter(is_code),
        ..Stated::default()
    });
}

/// Each tag in upper case, with the text after it. OFX 1 is SGML and closes few of its tags, so no XML parser takes it.
fn tags(text: &str) -> impl Iterator<Item = (String, String)> {
    let pieces = text.split('<').filter_map(|piece| match piece.strip_prefix("![CDATA[") {
        Some(data) => Some(("", data.trim_end().trim_end_matches("]]>"))),
        None => piece.split_once('>'),
    });
    let mut last = String::new();
    pieces.map(move |(tag, value)| {
        if let Some(name) = tag.split_whitespace().next() {
            let slash = if name.starts_with('/') && name.contains(':') { "/" } else { "" };
            last = format!("{slash}{}", name.rsplit(':').next().unwrap_or(name)).to_ascii_uppercase();
        }
        let value = value.trim();
        (last.clone(), unescape(value).map_or_else(|_| value.to_owned(), String::from))
    })
}

fn day(value: &str) -> String {
    year_first_date(value).map_or_else(|| value.to_owned(), |date| date.to_string())
}

fn ofx(text: &str, statement: &mut Statement) {
    for (tag, value) in tags(text) {
        match tag.as_str() {
            "CCSTMTRS" => statement.name = Some("Credit card statement"),
            "INVSTMTRS" => statement.name = Some("Investment statement"),
            "STMTTRN" | "/STMTTRN" | "INVTRAN" | "/BANKTRANLIST" | "/INVTRANLIST" => statement.end_row(),
            _ if value.is_empty() => {}
            "ORG" | "BROKERID" => drop(statement.bank.get_or_insert(value)),
            "CURDEF" => statement.currency = Some(value),
            "DTEND" => statement.end = statement.end.max(year_first_date(&value)),
            "DTASOF" => statement.balanced = statement.balanced.max(year_first_date(&value)),
            "DTPOSTED" | "DTTRADE" => statement.row[0] = day(&value),
            "TRNAMT" | "TOTAL" => statement.row[1] = value,
            "NAME" | "MEMO" => statement.describe(&value),
            _ => {}
        }
    }
}

fn camt(text: &str, statement: &mut Statement) {
    let (mut in_entry, mut in_bank, mut in_balance) = (false, false, false);
    for (tag, value) in tags(text) {
        match tag.as_str() {
            "NTRY" | "/NTRY" => {
                in_entry = tag == "NTRY";
                statement.end_row();
            }
            "SVCR" | "/SVCR" => in_bank = tag == "SVCR",
            "BAL" | "/BAL" => in_balance = tag == "BAL",
            _ if value.is_empty() => {}
            "NM" if in_bank => statement.bank = Some(value),
            "BIC" | "BICFI" if in_bank => drop(statement.bank.get_or_insert(value)),
            "CCY" if !in_entry => statement.currency = Some(value),
            "TODTTM" => statement.end = statement.end.max(year_first_date(&value)),
            "DT" | "DTTM" if in_balance => statement.balanced = statement.balanced.max(year_first_date(&value)),
            _ if !in_entry => {}
            "DT" | "DTTM" if statement.row[0].is_empty() => statement.row[0] = day(&value),
            "AMT" if statement.row[1].is_empty() => statement.row[1] = value,
            "CDTDBTIND" if value == "DBIT" && statement.row[0].is_empty() => statement.row[1].insert(0, '-'),
            "NM" | "USTRD" | "ADDTLNTRYINF" => statement.describe(&value),
            _ => {}
        }
    }
}

/// QIF does not say whether day or month comes first, so its dates stay as written and the statement gets none.
fn qif(text: &str, statement: &mut Statement) {
    for (code, value) in text.lines().filter_map(|line| line.trim().split_at_checked(1)) {
        match code {
            "D" => statement.row[0] = value.to_owned(),
            "T" => statement.row[1] = value.to_owned(),
            "P" | "M" | "L" => statement.describe(value),
            "^" => statement.end_row(),
            _ => {}
        }
    }
}

fn mt940(text: &str, statement: &mut Statement) {
    let date = |digits: &str| year_first_date(&format!("20{}", digits.get(..6)?));
    for (tag, value) in text.split("\n:").filter_map(|field| field.split_once(':')) {
        match tag {
            "61" => {
                statement.end_row();
                let booking = value.trim_start_matches(|c: char| c.is_ascii_digit());
                let mut runs = booking.split(|c: char| !c.is_ascii_digit() && c != ',');
                let amount = runs.find(|run| !run.is_empty()).unwrap_or_default();
                let sign = if booking.starts_with('D') || booking.starts_with("RC") { "-" } else { "" };
                statement.row[0] = date(value).map(|date| date.to_string()).unwrap_or_default();
                statement.row[1] = format!("{sign}{amount}");
            }
            "86" => statement.describe(&value.replace('\n', " ")),
            "62F" | "62M" => {
                statement.end_row();
                statement.end = statement.end.max(value.get(1..).and_then(date));
                statement.currency = value.get(7..10).map(String::from);
            }
            _ => {}
        }
    }
}
