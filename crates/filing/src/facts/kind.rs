//! What sort of paper a text is, by what it calls itself and by the words that such papers have.

use std::collections::HashSet;

use nisse_read::{Kind, Reading};
use serde::{Deserialize, Serialize};

use super::WORDS;
use super::amounts::Amount;
use super::calendar::Mention;
use super::page::{Page, word_count};
use super::spelling::closed_up;
use crate::phrases::Found;

/// A kind needs this score. A title gives up to 8, and each typical word 1, up to [`MOST_CUES`].
const ENOUGH: usize = 5;
const MOST_CUES: usize = 5;
/// From this score, the kind outweighs the classifier.
const SURE: usize = 7;
/// Bytes in which typical words count.
const OPENING: usize = 4000;

/// What a file is. The words are public names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FileKind {
    Invoice,
    Receipt,
    Quote,
    Statement,
    Payslip,
    Tax,
    Ticket,
    Contract,
    Medical,
    Form,
    Cv,
    Manual,
    Paper,
    Letter,
}

use FileKind::{
    Contract, Cv, Form, Invoice, Letter, Manual, Medical, Paper, Payslip, Quote, Receipt, Statement, Tax, Ticket,
};

impl FileKind {
    /// Of two with one score, the earlier wins.
    pub(super) const ALL: [Self; 14] =
        [Payslip, Tax, Cv, Ticket, Invoice, Receipt, Quote, Statement, Medical, Contract, Form, Manual, Paper, Letter];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Invoice => "invoice",
            Receipt => "receipt",
            Quote => "quote",
            Statement => "statement",
            Payslip => "payslip",
            Tax => "tax",
            Ticket => "ticket",
            Contract => "contract",
            Medical => "medical",
            Form => "form",
            Cv => "cv",
            Manual => "manual",
            Paper => "paper",
            Letter => "letter",
        }
    }

    pub(crate) fn is_about_money(self) -> bool {
        matches!(self, Invoice | Receipt | Quote | Statement | Payslip | Tax)
    }

    pub(crate) fn has_a_total(self) -> bool {
        self.is_about_money() || matches!(self, Ticket | Letter)
    }

    pub(super) fn may_be_due(self) -> bool {
        matches!(self, Invoice | Statement | Tax | Letter | Quote)
    }

    /// Whether it passes between two sides on one day.
    pub(crate) fn has_sides(self) -> bool {
        !matches!(self, Cv | Manual | Paper)
    }
}

/// A kind, and what shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recognised {
    pub(crate) kind: FileKind,
    /// The paper's own word for itself: "Rechnung", "boarding pass".
    pub(crate) called: Option<String>,
    /// The line that has that word, or else the typical words that were found.
    pub(crate) words: String,
    pub(crate) is_sure: bool,
}

struct Title<'a> {
    score: usize,
    word: &'a str,
    cell: &'a str,
    group: &'static str,
}

/// Each place where the text may be naming itself. In the middle of a sentence, such a word names some other paper.
fn titles<'a>(page: &'a Page, reading: &'a Reading, headings: &'a [String]) -> Vec<Title<'a>> {
    let subject = reading.title.iter().filter(|_| matches!(reading.kind, Kind::Mail | Kind::Page));
    let headings = subject.chain(headings).map(|heading| (3, heading.as_str()));
    let lines = page
        .lines()
        .take(80)
        .map(|(number, line)| ([2, 1, 0][usize::from(number >= 4) + usize::from(number >= 25)], line));
    let stated = reading.title.iter().map(|title| (0, title.as_str()));
    let mut titles = Vec::new();
    for (prominence, line) in headings.chain(lines).chain(stated) {
        for cell in line.split('\t').filter(|cell| word_count(cell) <= 9) {
            let found = WORDS.find(cell);
            let is_inside = |inner: &Found| {
                let covers =
                    |outer: &&Found| outer.range.start <= inner.range.start && inner.range.end <= outer.range.end;
                found.iter().filter(covers).any(|outer| match WORDS.groups()[outer.group] {
                    "not a title" => true,
                    group => {
                        outer.phrase.len() > inner.phrase.len() && FileKind::ALL.iter().any(|kind| kind.word() == group)
                    }
                })
            };
            for word in found.iter().filter(|word| !is_inside(word)) {
                let (before, after) = (&cell[..word.range.start], &cell[word.range.end..]);
                let is_numbered = WORDS.find_in("number", after.trim_start()).any(|number| number.start == 0);
                let other_words = word_count(before)
                    + if is_numbered {
                        0
                    } else {
                        after
                            .split_whitespace()
                            .filter(|word| !word.contains(char::is_numeric) && word.contains(char::is_alphabetic))
                            .count()
                    };
                let plainness = match other_words {
                    0 => 4,
                    1..=3 if word_count(after) == 0 => 3,
                    1..=2 => 2,
                    _ => usize::from(prominence > 0 && !cell.ends_with('.')),
                };
                let score = if plainness == 0 { 0 } else { plainness + prominence };
                titles.push(Title { score, word: &cell[word.range.clone()], cell, group: WORDS.groups()[word.group] });
            }
        }
    }
    titles
}

/// A bank's export as a table: dated rows under the headings of an account.
fn transactions(page: &Page, amounts: usize, dates: &[Mention]) -> Option<Recognised> {
    let is_header = |line: &str| {
        WORDS.has("booking column", line) && WORDS.has("money column", line) && line.matches('\t').count() >= 2
    };
    let (at, header) = page.lines().take(15).find(|(_, line)| is_header(line))?;
    let dated: HashSet<usize> = dates.iter().map(|date| date.spot.line).filter(|line| *line > at).collect();
    let rows = page.lines().skip(at + 1).count();
    let called = Some("transactions".to_owned());
    (amounts > 0 && dated.len() * 2 > rows).then(|| Recognised {
        kind: Statement,
        called,
        words: header.to_owned(),
        is_sure: true,
    })
}

pub(super) fn recognise(page: &Page, reading: &Reading, figures: &[Amount], dates: &[Mention]) -> Option<Recognised> {
    let amounts = figures.iter().filter(|amount| amount.is_money()).count();
    if reading.kind == Kind::Spreadsheet
        && let Some(found) = transactions(page, amounts, dates)
    {
        return Some(found);
    }
    let headings: Vec<String> = reading.headings.iter().take(3).map(|heading| closed_up(heading)).collect();
    let titles = titles(page, reading, &headings);
    let is_printed = matches!(reading.kind, Kind::Pdf | Kind::Image);
    let is_one_sheet = is_printed && reading.pages.is_none_or(|pages| pages <= 2) && page.text.len() < 1500;
    let is_brief = (is_printed || matches!(reading.kind, Kind::Mail | Kind::Page))
        && reading.pages.is_none_or(|pages| pages <= 4)
        && page.text.len() < 6000;
    let has_a_total = is_brief && amounts >= 2 && super::total::is_stated(page, figures);
    let opening = &page.text[..page.text.floor_char_boundary(OPENING)];
    let mut seen = HashSet::new();
    let cues: Vec<Found> = WORDS.find(opening).into_iter().filter(|cue| seen.insert((cue.group, cue.phrase))).collect();
    let weigh = |kind: FileKind| {
        let title = titles.iter().rev().filter(|title| title.group == kind.word()).max_by_key(|title| title.score);
        let title = title.filter(|title| title.score >= 2);
        let of_group = |prefix: &'static str| {
            cues.iter().filter(move |cue| WORDS.groups()[cue.group].strip_prefix(prefix) == Some(kind.word()))
        };
        let typical: Vec<&Found> = of_group("sure of ").chain(of_group("typical of ")).collect();
        let by_cues = (typical.len() + 2 * of_group("sure of ").count()).min(MOST_CUES + usize::from(kind != Letter));
        let by_layout = match kind {
            Receipt if reading.scanned && amounts >= 2 && page.text.len() < 1500 => 3,
            Cv if by_cues > 0 => {
                2 * page
                    .lines()
                    .flat_map(|(_, line)| line.split('\t'))
                    .filter(|cell| cell.len() < 30 && WORDS.is("cv section", cell))
                    .take(2)
                    .count()
            }
            Ticket if page.text.len() < 600 => 1 + usize::from(is_one_sheet && !dates.is_empty()),
            Letter if page.lines().take(40).any(|(_, line)| super::is_greeting(line) && word_count(line) <= 6) => 2,
            _ => 0,
        };
        // A receipt may quote its invoice's number, and an invoice say that it serves as a receipt.
        let is_the_headline = title.is_some_and(|title| headings.first().is_some_and(|heading| heading == title.word));
        let by_layout = by_layout + 3 * usize::from(is_the_headline && kind.is_about_money());
        let lacks_its_substance = match kind {
            Receipt if title.is_none() && !has_a_total && !reading.scanned => true,
            // A study of an illness has a doctor's words too.
            Medical if title.is_none() && reading.pages > Some(4) && of_group("sure of ").count() == 0 => true,
            Invoice | Receipt | Quote | Payslip if reading.kind == Kind::Document && page.text.len() > 3000 => {
                !super::total::is_stated(page, figures) && by_cues < MOST_CUES
            }
            // With no sums, a long text only speaks of such papers.
            Invoice | Receipt | Quote | Statement | Payslip => {
                amounts == 0
                    && (by_cues < 2 && !(is_printed && is_the_headline) || !is_printed && page.text.len() > 2000)
            }
            Cv if WORDS.has("job advert", opening) && title.is_none() => true,
            // In Spain and France, a till slip is a ticket too.
            Ticket if has_a_total => by_cues == 0,
            Ticket | Medical | Form if is_one_sheet => by_cues == 0 && title.is_none_or(|title| title.score < ENOUGH),
            Contract | Manual => by_cues == 0 && page.text.len() > 600,
            _ => by_cues == 0,
        };
        let score = if lacks_its_substance { 0 } else { title.map_or(0, |title| title.score) + by_cues + by_layout };
        // A bill often opens and closes as a letter does.
        let score = if kind == Letter && amounts >= 3 { score.min(ENOUGH) } else { score };
        let typical = typical.iter().take(4).map(|cue| &opening[cue.range.clone()]).collect::<Vec<_>>().join(", ");
        let (called, words) =
            (title.map(|title| title.word.to_owned()), title.map_or(typical, |it| it.cell.to_owned()));
        (score, Recognised { kind, called, words, is_sure: score >= SURE })
    };
    let weighed = FileKind::ALL.into_iter().rev().map(weigh);
    let best = weighed.filter(|(score, _)| *score >= ENOUGH).max_by_key(|(score, _)| *score);
    // What adds up to a total, has a few words of trade and is nothing else, is a bill or a receipt.
    let by_its_total = || {
        let (_, likelier) = [Receipt, Invoice]
            .map(weigh)
            .into_iter()
            .filter(|(score, _)| *score >= 1)
            .max_by_key(|(score, _)| *score)?;
        let kind = if WORDS.has("payable", opening) || WORDS.has("due date", opening) { Invoice } else { Receipt };
        has_a_total.then_some(Recognised { kind, called: None, ..likelier })
    };
    let found = best.map(|(_, found)| found).or_else(by_its_total)?;
    // A utility calls its bill a statement.
    let is_a_bill = found.kind == Statement
        && WORDS.has("metered", opening)
        && WORDS.has("payable", opening)
        && !WORDS.has("minimum payment", opening);
    Some(if is_a_bill { Recognised { kind: Invoice, called: Some("bill".to_owned()), ..found } } else { found })
}
