//! Tells a paper's own date and its due date from the other dates on it.

use std::collections::HashSet;

use jiff::civil::Date;
use nisse_store::Fact;

use super::WORDS;
use super::calendar::{Mention, day_without_year};
use super::kind::FileKind;
use super::page::{Page, Spot, word_count};

/// Lines at the top, where a letterhead's date stands with no label.
const HEAD: usize = 30;

/// What a label says of a date.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Own,
    /// "Date" and no more.
    Plain,
    Due,
    /// The day of a journey or a stay.
    Travel,
    /// Near the paper's own, and good where it has none: of an order, a visit, a payment.
    Related,
    /// A birth, an expiry, a penalty.
    Other,
    Unlabelled,
}

const ROLES: [(&str, Role); 6] = [
    ("other date", Role::Other),
    ("due date", Role::Due),
    ("own date", Role::Own),
    ("travel date", Role::Travel),
    ("related date", Role::Related),
    ("date", Role::Plain),
];

/// The longest phrase decides, so that "date of birth" is no "date"; and of two apart, the one listed first.
fn role_of(label: &str) -> Option<Role> {
    let groups = WORDS.outermost(&ROLES.map(|(group, _)| group), label);
    ROLES.into_iter().find(|(group, _)| groups.contains(group)).map(|(_, role)| role)
}

struct Dated<'a> {
    mention: &'a Mention,
    label: &'a str,
    role: Role,
    in_sentence: bool,
    /// It begins a period, or ends one.
    opens: bool,
    closes: bool,
    /// It is one of a column of dates.
    listed: bool,
    /// It stands in a table.
    in_row: bool,
}

fn label<'a>(page: &'a Page, all: &[Mention], index: usize) -> &'a str {
    let spot = &all[index].spot;
    let earlier: Vec<&Mention> = all[..index].iter().rev().take_while(|other| other.spot.line == spot.line).collect();
    let beside = page.label_beside(spot, earlier.first().map_or(0, |other| other.spot.range.end));
    let above = page.line_above(spot.line);
    // Where empty cells have put the columns out of step, the labels of dates are still in their order.
    let in_order = || {
        let mut labels = above.split('\t').filter(|cell| word_count(cell) <= 4 && role_of(cell).is_some());
        labels.nth(earlier.len()).filter(|_| !above.contains(|letter: char| letter.is_ascii_digit()))
    };
    let left_open = || {
        above.rsplit('\t').next().filter(|cell| {
            beside.is_empty()
                && word_count(cell) <= 3
                && !cell.contains(char::is_numeric)
                && !page.line(spot.line).contains('\t')
        })
    };
    // A sentence may have broken just before the date, and a form may have its labels below.
    let wrapped = || {
        Some(&above[above.ceil_char_boundary(above.len().saturating_sub(30))..]).filter(|_| {
            spot.range.start == 0 && word_count(above) > 5 && !above.ends_with('.') && !above.contains('\t')
        })
    };
    let below = || {
        let next = page.line(spot.line + 1);
        next.split('\t')
            .next()
            .filter(|cell| WORDS.has("birth", cell) && !next.contains(|it: char| it.is_ascii_digit()))
    };
    // A narrow column's heading may take two lines.
    let two_lines = || {
        let lower = page
            .neighbour(&page.cell(spot)?, true)
            .filter(|lower| lower.place.is_some() && word_count(lower.text) == 1)?;
        page.neighbour(&lower, true)
            .map(|upper| upper.text)
            .filter(|upper| word_count(upper) <= 2 && !upper.contains(char::is_numeric))
    };
    let others = || {
        page.label_nearly_level(spot)
            .into_iter()
            .chain(page.label_above(spot))
            .chain(two_lines())
            .chain(in_order())
            .chain(left_open())
            .chain(wrapped())
            .chain(below())
    };
    [beside].into_iter().chain(others()).find(|label| role_of(label).is_some()).unwrap_or(beside)
}

fn dated<'a>(page: &'a Page, all: &'a [Mention], kind: Option<FileKind>) -> Vec<Dated<'a>> {
    let is_period = |first: &Mention, last: &Mention| {
        first.spot.line == last.spot.line && {
            let between = page.line(first.spot.line)[first.spot.range.end..last.spot.range.start].trim_matches(' ');
            ["-", "–", "—", "~", "〜"].contains(&between) || WORDS.is("until", between)
        }
    };
    let describe = |(index, mention): (usize, &'a Mention)| {
        let (label, [before, after]) = (label(page, all, index), page.in_cell(&mention.spot));
        // "Invoice for repairs, dated"
        let is_of_the_paper = kind.is_some_and(|kind| WORDS.has(kind.word(), label)) && mention.spot.line < HEAD;
        let role = match role_of(label) {
            Some(Role::Plain) if is_of_the_paper => Role::Own,
            // A browser prints the day at the top of the page.
            None if kind == Some(FileKind::Ticket) && mention.spot.line == 0 && after.starts_with(", ") => Role::Other,
            role => role.unwrap_or(Role::Unlabelled),
        };
        let (previous, next) = (index.checked_sub(1).map(|index| &all[index]), all.get(index + 1));
        let is_row = |line: usize| page.line(line).matches('\t').count() >= 2;
        let is_neighbour =
            |other: &Mention| (1..=2).contains(&other.spot.line.abs_diff(mention.spot.line)) && is_row(other.spot.line);
        let is_stacked = |other: &Mention| {
            other.spot.line.abs_diff(mention.spot.line) <= 2
                && other.spot.line != mention.spot.line
                && other.spot.range.start == 0
        };
        let opens_a_row = mention.spot.range.start == 0 && page.line(mention.spot.line).contains('\t');
        let has_own_label = role_of(page.label_beside(&mention.spot, 0)).is_some();
        Dated {
            mention,
            label,
            role,
            in_sentence: word_count(before) > 4 || word_count(before) + word_count(after) > 6,
            opens: next.is_some_and(|next| is_period(mention, next)),
            closes: previous.is_some_and(|previous| is_period(previous, mention)),
            in_row: is_row(mention.spot.line) || word_count(before) + word_count(after) > 3,
            listed: is_row(mention.spot.line) && !has_own_label && previous.into_iter().chain(next).any(is_neighbour)
                || opens_a_row && role != Role::Own && previous.into_iter().chain(next).any(is_stacked),
        }
    };
    all.iter().enumerate().map(describe).collect()
}

/// How likely it is the paper's own date. Zero rules it out.
fn score(date: &Dated, kind: Option<FileKind>) -> u8 {
    let is = |kinds: &[FileKind]| kind.is_some_and(|kind| kinds.contains(&kind));
    match date.role {
        _ if WORDS.has("birth", date.label) => 0,
        _ if date.closes && is(&[FileKind::Statement, FileKind::Payslip]) => 9,
        Role::Travel if is(&[FileKind::Ticket]) => 11,
        _ if is(&[FileKind::Invoice, FileKind::Receipt]) && WORDS.has("end of stay", date.label) => 7,
        _ if date.opens || date.closes => u8::from(date.opens && is(&[FileKind::Ticket])) * 6,
        Role::Other | Role::Due => 0,
        Role::Own if date.in_sentence => 7 + 2 * u8::from(date.mention.spot.line < HEAD),
        Role::Own => 10,
        _ if date.listed => u8::from(is(&[FileKind::Ticket])),
        Role::Plain if !date.in_sentence && date.mention.spot.line >= 2 * HEAD && !is(&[FileKind::Receipt]) => 5,
        Role::Plain if !date.in_sentence => 8,
        Role::Plain if date.mention.spot.line < HEAD && is(&[FileKind::Contract]) => 4,
        Role::Related if is(&[FileKind::Contract]) => 4,
        Role::Plain | Role::Unlabelled if date.mention.spot.line < 6 && is(&[FileKind::Contract]) => 3,
        Role::Related if is(&[FileKind::Form]) => 0,
        Role::Related | Role::Travel if !date.in_sentence => 3,
        Role::Unlabelled if date.in_sentence => u8::from(is(&[FileKind::Receipt, FileKind::Ticket])),
        Role::Unlabelled if date.in_row && !is(&[FileKind::Receipt, FileKind::Ticket, FileKind::Invoice]) => 0,
        Role::Unlabelled if date.mention.spot.line < HEAD || is(&[FileKind::Receipt]) => 6,
        Role::Unlabelled => 2,
        _ => 0,
    }
}

/// The paper's own date, and the day by which it is to be paid.
pub(super) fn find(page: &Page, all: &[Mention], kind: Option<FileKind>, today: Date) -> [Option<Fact>; 2] {
    let mut dates = dated(page, all, kind);
    for date in dates.iter_mut().filter(|date| kind == Some(FileKind::Statement) && date.role == Role::Unlabelled) {
        date.listed |= page.line(date.mention.spot.line).matches('\t').count() >= 2;
    }
    // A day that is called due in one place is not the paper's own where it stands bare.
    let due_days: Vec<Date> =
        dates.iter().filter(|date| date.role == Role::Due).filter_map(|date| date.mention.day).collect();
    let has_others = dates.iter().any(|date| {
        date.role != Role::Other && date.mention.day.is_some_and(|day| due_days.iter().all(|due| day < *due))
    });
    dates.retain(|date| {
        !has_others || date.role != Role::Unlabelled || date.mention.day.is_none_or(|day| !due_days.contains(&day))
    });
    // Of an order's day and a delivery's, either may be the paper's.
    let related: HashSet<Option<Date>> =
        dates.iter().filter(|date| date.role == Role::Related).map(|date| date.mention.day).collect();
    dates.retain(|date| date.role != Role::Related || related.len() == 1 || kind != Some(FileKind::Invoice));
    let may_lie_ahead = matches!(kind, Some(FileKind::Ticket | FileKind::Contract) | None);
    // A bill may be dated a little ahead. Years ahead, it is misread.
    let is_possible = |day: &Date| may_lie_ahead || day.year() <= today.year() + 1;
    let best = dates.iter().rev().max_by_key(|date| score(date, kind)).filter(|date| score(date, kind) > 0);
    let is_a_ticket = kind == Some(FileKind::Ticket);
    let bought = best
        .filter(|best| is_a_ticket && matches!(best.role, Role::Own | Role::Related))
        .and_then(|best| best.mention.day);
    // The day of a journey seldom has a label, but it comes after that of its ticket.
    let is_later = |date: &&Dated| {
        bought.is_some()
            && date.mention.day > bought
            && !matches!(date.role, Role::Other | Role::Due | Role::Own | Role::Related)
    };
    let best = dates.iter().find(is_later).or(best);
    // A statement's last day is not before its last entry.
    let is_too_early = |best: &&Dated| {
        let is_later = |date: &Dated| date.listed && best.mention.day.is_some() && date.mention.day > best.mention.day;
        kind == Some(FileKind::Statement) && best.role != Role::Own && !best.closes && dates.iter().any(is_later)
    };
    let best = best.filter(|best| !is_too_early(best));
    let last_listed = || dates.iter().filter(|date| date.listed).max_by_key(|date| date.mention.day);
    let is_a_list = kind == Some(FileKind::Statement) && dates.iter().all(|date| date.listed);
    let own = best.filter(|_| !is_a_list).or_else(|| last_listed().filter(|_| kind == Some(FileKind::Statement)));
    let is_due = |date: &&Dated| date.role == Role::Due && !date.opens && !date.closes;
    let due = dates
        .iter()
        .filter(is_due)
        .min_by_key(|date| date.in_sentence)
        .filter(|_| kind.is_some_and(FileKind::may_be_due));

    let [mut own_day, mut due_day] = [own, due].map(|date| date.and_then(|date| date.mention.day));
    // 03/04 and 03/05 are a month apart one way and a day the other, but the due date never comes first.
    if let (Some(own), Some(due), None) = (own, due, own_day) {
        let pairs = own.mention.readings.into_iter().zip(due.mention.readings).filter_map(|(own, due)| own.zip(due));
        if let [(own, due)] = pairs.filter(|(own, due)| own <= due).collect::<Vec<_>>()[..] {
            (own_day, due_day) = (Some(own), Some(due));
        }
    }
    let own_day = own_day.filter(is_possible);
    let due_day = due_day.filter(|due| own_day.is_none_or(|own| own <= *due));
    let [own, due] =
        [(own, own_day), (due, due_day)].map(|(date, day)| Some(page.fact(day?, date?.label, &date?.mention.spot)));
    let journey =
        bought.filter(|bought| own_day == Some(*bought)).and_then(|bought| without_year(page, bought, |_| true));
    let is_due =
        |before: &str| before.rsplit('\t').find(|cell| word_count(cell) > 0).and_then(role_of) == Some(Role::Due);
    let due = due.or_else(|| without_year(page, own_day.filter(|_| kind.is_some_and(FileKind::may_be_due))?, is_due));
    [journey.or(own), due]
}

/// The first day after `since` that is written without its year, and after words that `fit`.
fn without_year(page: &Page, since: Date, fit: impl Fn(&str) -> bool) -> Option<Fact> {
    page.lines().take(2 * HEAD).find_map(|(line, text)| {
        let (range, day) = day_without_year(text, since).filter(|(range, _)| fit(&text[..range.start]))?;
        let spot = Spot { line, range };
        Some(page.fact(day, page.label_beside(&spot, 0), &spot))
    })
}

/// The last day in a table of transactions. What stands above its header, such as the day of the export, is not of it.
pub(super) fn last_below(page: &Page, all: &[Mention], header: usize) -> Option<Fact> {
    let rows = || all.iter().filter(|mention| mention.spot.line > header);
    let last = rows().max_by_key(|mention| mention.day).filter(|_| rows().all(|mention| mention.day.is_some()))?;
    Some(page.fact(last.day?, "", &last.spot))
}

/// One of the dates as the paper's own or as its due date, unless its label says that it is something else.
pub(super) fn unless_ruled_out(page: &Page, all: &[Mention], index: usize, is_due: bool) -> Option<Fact> {
    let label = label(page, all, index);
    let fits = match role_of(label) {
        Some(Role::Other) => false,
        Some(Role::Due) => is_due,
        Some(Role::Own) => !is_due,
        _ => true,
    };
    all[index].day.filter(|_| fits).map(|day| page.fact(day, label, &all[index].spot))
}
