//! Finds a document's own date in its text. Where day and month could be either way round, there is none.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use super::WORDS;
use super::wording::without;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Year first; day and month in some order; the day before a month's name; the day after it.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let (year, word) = ("(?:19|20)[0-9]{2}", "[A-Za-zÀ-žА-я]{3,12}");
    let pattern = format!(
        r"(?x)
        (?<y1>{year}) \ ?[-/.年년]\ ? (?<m1>[0-9]{{1,2}}) \ ?[-/.月월]\ ? (?<d1>[0-9]{{1,2}}) [日일]?
        | (?<first>[0-9]{{1,2}}) (?<mark>[-/.]) (?<second>[0-9]{{1,2}}) [-/.] (?<y2>{year}|[0-9]{{2}})
        | (?<d3>[0-9]{{1,2}}) (?:st|nd|rd|th|er|\.)? [\ -]? (?:de\ |of\ )? (?<m3>{word}) [.,]? [\ -]? (?:de\ )? (?<y3>{year})
        | (?<m4>{word}) \.?\ (?<d4>[0-9]{{1,2}}) (?:st|nd|rd|th)? (?:\ ?,\ ?|\ ) (?<y4>{year})"
    );
    Regex::new(&pattern).expect("the pattern is tested")
});

struct Mention {
    range: Range<usize>,
    /// Its readings with the day first and with the month first. They are equal where the spelling leaves no doubt.
    readings: [Option<Date>; 2],
    /// The separator, for a date that is all numbers with the year last.
    mark: Option<char>,
}

fn month_called(name: &str) -> Option<i8> {
    MONTHS.iter().zip(1..).find(|(month, _)| WORDS.is(month, name)).map(|(_, month)| month)
}

pub(super) fn is_month(word: &str) -> bool {
    month_called(word).is_some()
}

fn mention(found: &Captures, text: &str) -> Option<Mention> {
    let range = found.get(0)?.range();
    let part_of_more = |letter: char| letter.is_ascii_digit();
    if text[..range.start].ends_with(part_of_more) || text[range.end..].starts_with(part_of_more) {
        return None;
    }
    let field = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|field| field.as_str());
    let number = |names: &[&str]| field(names)?.parse::<i8>().ok();
    // A year of two digits could be the day as well, as in 21-03-14, so such a date is noticed and never read.
    let year = field(&["y1", "y2", "y3", "y4"])?.parse().ok().filter(|year| *year >= 1900);
    let date = |month: Option<i8>, day: Option<i8>| Date::new(year?, month?, day?).ok();
    if let Some(mark) = field(&["mark"]) {
        let (first, second) = (number(&["first"]), number(&["second"]));
        return Some(Mention {
            range,
            readings: [date(second, first), date(first, second)],
            mark: mark.chars().next(),
        });
    }
    let date = date(number(&["m1"]).or_else(|| month_called(field(&["m3", "m4"])?)), number(&["d1", "d3", "d4"]))?;
    Some(Mention { range, readings: [Some(date); 2], mark: None })
}

fn mentions(text: &str) -> Vec<Mention> {
    DATE.captures_iter(text).filter_map(|found| mention(&found, text)).collect()
}

/// The date that is labelled as the document's, or else the first that is not labelled as something else.
pub(super) fn of_document(text: &str) -> Option<Date> {
    let all = mentions(text);
    let label = |mention: &Mention| {
        let line = text[..mention.range.start].rsplit('\n').next().unwrap_or_default();
        let cell =
            line.trim_end().rsplit(|letter: char| letter == '\t' || letter.is_ascii_digit()).next().unwrap_or_default();
        &cell[cell.floor_char_boundary(cell.len().saturating_sub(40))..]
    };
    let own = || all.iter().filter(|mention| !WORDS.has("other date", label(mention)));
    let chosen = own().find(|mention| WORDS.has("date label", label(mention))).or_else(|| own().next())?;
    match chosen.readings {
        [Some(day_first), Some(month_first)] if day_first != month_first => {
            // Another date in the same style, such as 25/03/2026, shows which way round this document writes them.
            let alike = || all.iter().filter(|other| other.mark == chosen.mark);
            let only = |order: usize| {
                alike().any(|other| other.readings[order].is_some() && other.readings[1 - order].is_none())
            };
            (only(0) != only(1)).then_some(if only(0) { day_first } else { month_first })
        }
        [day_first, month_first] => day_first.or(month_first),
    }
}

pub(super) fn any(text: &str) -> bool {
    !mentions(text).is_empty()
}

/// The text without its dates.
pub(super) fn strip(text: &str) -> String {
    without(text, mentions(text).into_iter().map(|mention| mention.range))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        of_document(text).map(|date| date.to_string())
    }

    #[test]
    fn a_date_is_read_however_it_is_spelled() {
        for text in [
            "2026-03-14",
            "2026/3/14",
            "2026年3月14日",
            "14.03.2026",
            "3/14/2026",
            "14 March 2026",
            "14th of March, 2026",
            "14-MAR-2026",
            "March 14, 2026",
            "Mar. 14th 2026",
            "14. März 2026",
            "14 de marzo de 2026",
            "14 марта 2026 г.",
            "Due date: 2026-04-01\nInvoice date:\t14 maart 2026",
            "Since 1 May 2020. Sent 2026-03-14T10:00",
        ] {
            assert_eq!(read(text).as_deref(), Some("2026-03-14"), "{text}");
        }
    }

    #[test]
    fn day_and_month_are_never_guessed() {
        assert_eq!(read("Date: 03/04/2026"), None);
        assert_eq!(read("Datum: 03.04.2026\nGedruckt 1 May 2026"), None);
        assert_eq!(read("Date: 21-03-14"), None);
        assert_eq!(read("Date: 03/04/2026, 13/04/2026, 04/13/2026"), None);
        assert_eq!(read("Date: 03/04/2026\nDue: 17/04/2026").as_deref(), Some("2026-04-03"));
        assert_eq!(read("Date: 03/04/2026\nDue: 03/18/2026").as_deref(), Some("2026-03-04"));
        assert_eq!(read("Date: 04/04/2026").as_deref(), Some("2026-04-04"));
        assert_eq!(read("Part 12026-03-14, 31 February 2026"), None);
    }
}
