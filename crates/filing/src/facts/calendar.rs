//! Finds the dates in a text, however they are spelled. One that could be two different days is not read.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use super::locales::{Country, Order, month_called, year_of_era};
use super::origin::Origin;
use super::page::{Page, Spot};

const ORDERS: [Order; 3] = [Order::Dmy, Order::Mdy, Order::Ymd];
const BUDDHIST: &str = "พ.ศ.";

/// In an era; year first; three numbers; the day before a month's name; the day after it; the year before it.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let (year, small) = ("(?:19|20|25)[0-9]{2}", "[0-9]{1,2}");
    let word = r"[^\x00-@\[-`{-\x7f]+(?:\.[ก-ฮ][^\x00-\x7f]?)?";
    let pattern = format!(
        r"(?x)
        (?<era>令和|平成|昭和|民國) \ ?(?<y0>[0-9]{{1,3}}|元) \ ?年\ ? (?<m0>{small}) \ ?月\ ? (?<d0>{small}) \ ?日?
        | (?<y8>{year}) \  (?<m8>[01][0-9]) \  (?<d8>[0-3][0-9]) [\t\ ] 年
        | (?<y1>{year}) \ ?[-/.年년]\ ? (?<m1>{small}) \ ?[-/.月월]\ ? (?<d1>{small}) [日일]?
        | (?<first>{small}) (?: (?<mark>[-/.]) (?<second>{small}) (?<next_mark>[-/.]) (?<y2>{year}|[0-9]{{2}})
            | \ ?(?<wide_mark>[./])\  (?<wide_second>{small}) \ ?[./]\ ? (?<wide_y2>{year})
            | \ tháng\  (?<m6>{small}) \ năm\  (?<y6>{year}) )
        | [«]? (?<d3>{small}) (?:st|nd|rd|th|er|º|°|\.|»)? [\ /-]? (?:de\ |(?:day\ )?of\ )? (?<m3>{word}) \.?\ ?,? [\ /-]?
            (?:del?\ |พ\.ศ\.\ ?)? (?<y3>{year})
        | (?<d7>{small}) (?<gap>[\ -]?) (?<m7>[A-Za-z]{{3}}) [\ -]? '? (?<y7>[0-9]{{2}})
        | (?<m4>{word}) \.?[\ -]? (?<d4>{small}) (?:st|nd|rd|th)? (?:\ ?,\ ?|\ |-) (?<y4>{year})
        | (?<y5>{year}) \.?[\ -] (?:m\.\ )? (?<m5>{word}) [\ -] (?<d5>{small})"
    );
    Regex::new(&pattern).expect("the pattern is tested")
});

static DAY: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"[^\x00-@\[-`{-\x7f]{3,}";
    let pattern = format!(
        r"(?-u:\b)(?<d1>[0-9]{{1,2}})(?:st|nd|rd|th|\.)? (?:de )?(?<m1>{word})|(?<m2>{word})\.? (?<d2>[0-9]{{1,2}})(?:st|nd|rd|th)?(?:[\t ,]|\.?$)"
    );
    Regex::new(&pattern).expect("the pattern is tested")
});

/// A date as it is written.
struct Spelling {
    range: Range<usize>,
    /// The day that it is in each of [`ORDERS`].
    readings: [Option<Date>; 3],
    /// The separator, where the order is open.
    mark: Option<char>,
}

/// A date on a page.
pub(super) struct Mention {
    pub(super) spot: Spot,
    /// None where it could be two days.
    pub(super) day: Option<Date>,
    /// Each day that it could be.
    pub(super) readings: [Option<Date>; 3],
}

/// A year of two digits is at most five years ahead.
fn full_year(year: i16, this_year: i16) -> Option<i16> {
    match year {
        0..100 => [2000 + year, 1900 + year].into_iter().find(|year| (1970..=this_year + 5).contains(year)),
        2500.. => year_of_era(BUDDHIST, year),
        _ => Some(year),
    }
}

fn spelling(found: &Captures, text: &str, countries: &[&Country], this_year: i16) -> Option<Spelling> {
    let range = found.get(0)?.range();
    let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
    let field = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|field| field.as_str());
    let number = |names: &[&str]| field(names)?.parse::<i16>().ok();
    let mark = field(&["mark", "wide_mark"]).and_then(|mark| mark.chars().next());
    let has_full_year = field(&["y2"]).is_some_and(|year| year.len() == 4);
    let is_among_slashes =
        matches!(before, [.., b'0'..=b'9' | b'A'..=b'Z', b'/']) || matches!(after, [b'/', b'0'..=b'9', ..]);
    let is_part_of_more = matches!(before, [.., b'0'..=b'9'])
        || matches!(after, [b'0'..=b'9', ..])
        || is_among_slashes && !(mark == Some('.') && has_full_year)
        || !has_full_year && field(&["next_mark"]).is_some_and(|next| mark.is_none_or(|mark| !next.starts_with(mark)))
        || mark == Some('.') && (matches!(before, [.., b'0'..=b'9', b'.'] | [.., b'v']) || matches!(after, [b'.', b'0'..=b'9', ..]))
        // "3 Feb 18:25" has no year, and "2 Mar 12.50" neither.
        || found.name("y7").is_some() && matches!(after, [b':' | b'.' | b',', b'0'..=b'9', ..]);
    if is_part_of_more {
        return None;
    }
    let date = |year: Option<i16>, month: Option<i16>, day: Option<i16>| {
        Date::new(full_year(year?, this_year)?, month?.try_into().ok()?, day?.try_into().ok()?).ok()
    };
    if mark.is_some() {
        let [first, second, last] = [&["first"][..], &["second", "wide_second"], &["y2", "wide_y2"]].map(number);
        let readings = [date(last, second, first), date(last, first, second), date(first, second, last)];
        return readings.iter().any(Option::is_some).then_some(Spelling { range, readings, mark });
    }
    let year = match field(&["era"]) {
        Some(era) => year_of_era(era, number(&["y0"]).unwrap_or(1)),
        None => number(&["y1", "y3", "y4", "y5", "y6", "y7", "y8"]),
    };
    let named_month = || month_called(field(&["m3", "m4", "m5", "m7"])?, countries).map(i16::from);
    let day = number(&["d0", "d1", "d3", "d4", "d5", "d7", "d8", "first"]);
    let date = date(year, number(&["m0", "m1", "m6", "m8"]).or_else(named_month), day)?;
    Some(Spelling { range, readings: [Some(date); 3], mark: None })
}

fn spellings(text: &str, countries: &[&Country], this_year: i16) -> Vec<Spelling> {
    let (mut all, mut from) = (Vec::new(), 0);
    while let Some(found) = DATE.captures_at(text, from) {
        let start = found.get_match().start();
        let read = spelling(&found, text, countries, this_year);
        // What is no date may overlap one, as "2 items 2026" does in "2 items 2026-03-14". A word is passed whole.
        let word = text[start..].find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len() - start);
        from = read.as_ref().map_or(text.ceil_char_boundary(start + word.max(1)), |read| read.range.end);
        all.extend(read);
    }
    all
}

/// The dates on a page, in order.
pub(super) fn mentions(page: &Page, origin: &Origin, this_year: i16) -> Vec<Mention> {
    let in_line = |(line, text)| spellings(text, &origin.countries, this_year).into_iter().map(move |it| (line, it));
    let all: Vec<(usize, Spelling)> = page.lines().flat_map(in_line).collect();
    // Another date in the same style, such as 25/03/2026, shows which way round this paper writes them.
    let orders_of = |mark: char| -> Vec<usize> {
        let alike = || all.iter().map(|(_, other)| other).filter(|other| other.mark == Some(mark));
        let mut orders: Vec<usize> = (0..3).filter(|order| alike().all(|it| it.readings[*order].is_some())).collect();
        // Only Americans put the month first, and they write no full stops.
        let local = origin.order.or((mark == '.').then_some(Order::Dmy));
        if let Some(order) = orders.iter().copied().find(|order| Some(ORDERS[*order]) == local) {
            return vec![order];
        }
        // Hardly anyone else puts a short year first.
        if orders.len() > 1 && (mark != '-' || origin.order.is_some()) {
            orders.retain(|order| ORDERS[*order] != Order::Ymd);
        }
        if orders.is_empty() { vec![0, 1, 2] } else { orders }
    };
    let orders = ['-', '/', '.'].map(|mark| (mark, orders_of(mark)));
    let settle = |(line, Spelling { range, readings, mark }): &(usize, Spelling)| {
        let possible = orders.iter().find(|(own, _)| Some(*own) == *mark).map_or(&[0][..], |(_, orders)| orders);
        let readings = [0, 1, 2].map(|order| readings[order].filter(|_| possible.contains(&order)));
        let mut days = readings.into_iter().flatten();
        let day = days.next().filter(|first| days.all(|other| other == *first));
        Mention { spot: Spot { line: *line, range: range.clone() }, day, readings }
    };
    all.iter().map(settle).collect()
}

/// Where nothing on a paper says which way round its dates are: the way in which one of them is the day on which its
/// file was `made`, or just before it.
pub(super) fn settle_by(made: Option<Date>, all: &mut [Mention]) {
    let is_close = |day: Date| made.is_some_and(|made| (0..=3).contains(&(made - day).get_days()));
    let fits = |order: &usize| all.iter().any(|it| it.day.is_none() && it.readings[*order].is_some_and(is_close));
    if let [order] = (0..ORDERS.len()).filter(fits).collect::<Vec<_>>()[..] {
        all.iter_mut().filter(|it| it.day.is_none()).for_each(|it| it.day = it.readings[order]);
    }
}

/// The first day and month in a text that have no year, as the next such day from `since`, if that is within months.
pub(super) fn day_without_year(text: &str, since: Date) -> Option<(Range<usize>, Date)> {
    DAY.captures_iter(text).find_map(|found| {
        let (range, field) =
            (found.get_match().range(), |names: [&str; 2]| names.into_iter().find_map(|name| found.name(name)));
        let has_a_year = dates_in(text).any(|date| date.start < range.end && range.start < date.end);
        let name = field(["m1", "m2"])?.as_str();
        // "May" and "mar" are words too.
        let month = month_called(name, &[])
            .filter(|_| !has_a_year && (name.len() > 3 || name.starts_with(char::is_uppercase)))?;
        let day = field(["d1", "d2"])?.as_str().parse().ok()?;
        let mut days = [since.year(), since.year() + 1].into_iter().filter_map(|year| Date::new(year, month, day).ok());
        Some((range, days.find(|day| (0..=240).contains(&(*day - since).get_days()))?))
    })
}

/// Where a short text has dates.
pub(crate) fn dates_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Only their places matter, so any two digits may be a year.
    spellings(text, &[], 2094).into_iter().map(|spelling| spelling.range)
}
