//! Tells a paper's own date and its due date from the other dates on it.

use jiff::civil::Date;
use nisse_store::Fact;

use super::WORDS;
use super::calendar::Mention;
use super::kind::FileKind;
use super::page::{Page, word_count};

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
    let others =
        || page.label_above(spot).into_iter().chain(in_order()).chain(left_open()).chain(wrapped()).chain(below());
    [beside].into_iter().chain(others()).find(|label| role_of(label).is_some()).unwrap_or(beside)
}

fn dated<'a>(page: &'a Page, all: &'a [Mention]) -> Vec<Dated<'a>> {
    let is_period = |first: &Mention, last: &Mention| {
        first.spot.line == last.spot.line && {
            let between = page.line(first.spot.line)[first.spot.range.end..last.spot.range.start].trim_matches(' ');
            ["-", "–", "—", "~", "〜"].contains(&between) || WORDS.is("until", between)
        }
    };
    let describe = |(index, mention): (usize, &'a Mention)| {
        let (label, [before, after]) = (label(page, all, index), page.in_cell(&mention.spot));
        let role = role_of(label).unwrap_or(Role::Unlabelled);
        let (previous, next) = (index.checked_sub(1).map(|index| &all[index]), all.get(index + 1));
        let is_row = |line: usize| page.line(line).matches('\t').count() >= 2;
        let is_neighbour =
            |other: &Mention| (1..=2).contains(&other.spot.line.abs_diff(mention.spot.line)) && is_row(other.spot.line);
        let has_own_label = role_of(page.label_beside(&mention.spot, 0)).is_some();
        Dated {
            mention,
            label,
            role,
            in_sentence: word_count(before) > 4 || word_count(before) + word_count(after) > 6,
            opens: next.is_some_and(|next| is_period(mention, next)),
            closes: previous.is_some_and(|previous| is_period(previous, mention)),
            in_row: is_row(mention.spot.line) || word_count(before) + word_count(after) > 3,
            listed: is_row(mention.spot.line) && !has_own_label && previous.into_iter().chain(next).any(is_neighbour),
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
        _ if date.opens || date.closes => u8::from(date.opens && is(&[FileKind::Ticket])) * 6,
        Role::Other | Role::Due => 0,
        Role::Own if date.in_sentence => 5,
        Role::Own => 10,
        _ if date.listed => u8::from(is(&[FileKind::Ticket])),
        Role::Plain if !date.in_sentence => 8,
        Role::Plain if date.mention.spot.line < HEAD && is(&[FileKind::Contract]) => 4,
        Role::Related if is(&[FileKind::Contract]) => 4,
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
    let mut dates = dated(page, all);
    for date in dates.iter_mut().filter(|date| kind == Some(FileKind::Statement) && date.role == Role::Unlabelled) {
        date.listed |= page.line(date.mention.spot.line).matches('\t').count() >= 2;
    }
    let may_lie_ahead = matches!(kind, Some(FileKind::Ticket | FileKind::Contract) | None);
    // A bill may be dated a little ahead. Years ahead, it is misread.
    let is_possible = |day: &Date| may_lie_ahead || day.year() <= today.year() + 1;
    let best = dates.iter().rev().max_by_key(|date| score(date, kind)).filter(|date| score(date, kind) > 0);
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
    [(own, own_day), (due, due_day)].map(|(date, day)| Some(page.fact(day?, date?.label, &date?.mention.spot)))
}

/// The last day in a table of transactions. What stands above its header, such as the day of the export, is not of it.
pub(super) fn last_below(page: &Page, all: &[Mention], header: usize) -> Option<Fact> {
    let rows = || all.iter().filter(|mention| mention.spot.line > header);
    let last = rows().max_by_key(|mention| mention.day).filter(|_| rows().all(|mention| mention.day.is_some()))?;
    Some(page.fact(last.day?, "", &last.spot))
}
