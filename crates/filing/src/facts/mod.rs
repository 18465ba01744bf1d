//! Understands a paper into facts: its kind, its two sides, its dates, its total and its number.
//!
//! Each keeps the words that it was read from. A wrong fact is far worse than a missing one, so doubt gives none.

mod addresses;
mod amounts;
mod calendar;
mod candidates;
mod dates;
mod hosts;
mod kind;
mod locales;
mod names;
mod number;
mod origin;
mod owner;
mod page;
mod payment;
pub(crate) mod proposals;
mod sides;
mod signs;
mod spelling;
mod sums;
#[cfg(test)]
mod tests;
mod total;

use std::sync::LazyLock;

use jiff::civil::Date;
use nisse_read::{Kind, Reading, Stated};
use nisse_store::Facts;

pub(crate) use self::calendar::dates_in;
pub(crate) use self::kind::{FileKind, Recognised};
pub(crate) use self::locales::is_month;
pub(crate) use self::names::{could_be_a_name, is_everyday, key as name_key};
use self::origin::Origin;
pub(crate) use self::owner::{Parties, YOUR_CORRECTION};
use self::page::{Page, fact};
use crate::phrases::Phrases;

static WORDS: LazyLock<Phrases> = LazyLock::new(|| Phrases::parse(include_str!("words.txt")));

/// Bytes of a paper that are searched for its facts.
const TEXT: usize = 20_000;
/// A longer paper is understood from its opening alone.
pub(crate) const MOST_PAGES: u32 = 12;

/// What a file has been understood to be. The party is its issuer, until [`Parties::settle`] has seen it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Understanding {
    pub(crate) paper: Option<Recognised>,
    pub(crate) facts: Facts,
}

/// `looks_like` is the kind that a picture has if its words do not say.
pub(crate) fn understand(reading: &Reading, looks_like: Option<FileKind>, today: Date) -> Understanding {
    match (reading.kind, &reading.stated) {
        // A bundle of papers is none of them.
        (Kind::Archive, _) if reading.entries.iter().filter(|entry| !entry.ends_with('/')).count() > 3 => {
            Understanding::default()
        }
        (_, Some(stated)) => {
            let mut understood = with_printed_total(from_fields(stated), reading);
            let printed = || payment::find(&Page::new(&both_ends(&reading.text), &[], false));
            understood.facts.settled = understood.facts.due.as_ref().and_then(|_| printed());
            understood
        }
        (
            Kind::Pdf
            | Kind::Document
            | Kind::Page
            | Kind::Mail
            | Kind::Text
            | Kind::Image
            | Kind::Spreadsheet
            | Kind::Archive,
            _,
        ) => from_text(
            &Page::new(&both_ends(&reading.text), &reading.layout, reading.scanned),
            reading,
            looks_like,
            today,
        ),
        (Kind::Secret, _) => Understanding { paper: None, facts: of_kind("secret", "its content") },
        _ => Understanding::default(),
    }
}

/// A total, and the last of a list of transactions, stand at the end.
fn both_ends(text: &str) -> String {
    let (head, rest) = text.split_at(text.floor_char_boundary(TEXT));
    let tail = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(TEXT / 4))..];
    match tail.len() < rest.len() {
        true => [
            head.rsplit_once('\n').map_or(head, |(whole, _)| whole),
            tail.split_once('\n').map_or("", |(_, whole)| whole),
        ]
        .join("\n"),
        false => text.to_owned(),
    }
}

/// Whether a line opens a letter.
pub(crate) fn is_greeting(line: &str) -> bool {
    WORDS.find_in("greeting", line).any(|greeting| greeting.start == 0)
}

/// Facts that say only what a file is.
pub(crate) fn of_kind(kind: &str, shown_by: &str) -> Facts {
    Facts { kind: Some(fact(kind, shown_by)), ..Facts::default() }
}

/// The day that a text which is no paper gives as its own, as minutes do: in its title, or else in its head.
pub(crate) fn date_of(text: &str, title: Option<&str>, today: Date) -> Option<Date> {
    let page =
        Page::new(&format!("{}\n{}", title.unwrap_or_default(), &text[..text.floor_char_boundary(TEXT)]), &[], false);
    let mentions = calendar::mentions(&page, &Origin::of(&page.text), today.year());
    match mentions.first().filter(|first| first.spot.line == 0) {
        Some(in_title) => in_title.day,
        None => dates::find(&page, &mentions, None, today)[0].as_ref()?.value.parse().ok(),
    }
}

/// The day in the first lines of a log.
pub(crate) fn first_date(text: &str, today: Date) -> Option<Date> {
    let page = Page::new(&text[..text.floor_char_boundary(300)], &[], false);
    let first = calendar::mentions(&page, &Origin::default(), today.year()).into_iter().next()?;
    // Programs write a short year in any place.
    first.day.filter(|day| page.line(first.spot.line).contains(&day.year().to_string()))
}

fn from_fields(stated: &Stated) -> Understanding {
    let source = format!("the {} fields", stated.format);
    let field = |value: Option<String>| value.filter(|value| !value.is_empty()).map(|value| fact(value, &source));
    let name = |name: &Option<String>| field(name.as_deref().map(|name| names::bare(name).0));
    let kind = FileKind::ALL.into_iter().find(|kind| stated.kind.as_deref() == Some(kind.word()));
    let total = stated.total.as_deref().and_then(|total| total.parse::<f64>().ok()).filter(|total| total.is_finite());
    let facts = Facts {
        kind: field(kind.map(|kind| kind.word().to_owned())),
        party: name(&stated.issuer),
        own_side: name(&stated.recipient),
        date: field(stated.date.map(|date| date.to_string())),
        due: field(stated.due.map(|date| date.to_string())),
        total: field(total.map(|total| format!("{total:.2}"))),
        currency: field(stated.currency.clone()),
        number: field(stated.number.clone()),
        ..Facts::default()
    };
    Understanding { paper: kind.map(|kind| Recognised { kind, called: None, words: source, is_sure: true }), facts }
}

/// A wallet pass has no field for its price, but may print it.
fn with_printed_total(mut understood: Understanding, reading: &Reading) -> Understanding {
    if understood.paper.as_ref().is_some_and(|paper| paper.kind == FileKind::Ticket) && understood.facts.total.is_none()
    {
        let page = Page::new(&both_ends(&reading.text), &[], false);
        let amounts = amounts::find(&page, &[]);
        if let Some((total, index)) = total::find(&page, &amounts, FileKind::Ticket, true) {
            understood.facts.currency =
                amounts::currency(&page, &amounts, Some(&amounts[index]), &Origin::of(&page.text));
            understood.facts.total = Some(total);
        }
    }
    understood
}

fn from_text(page: &Page, reading: &Reading, looks_like: Option<FileKind>, today: Date) -> Understanding {
    // To tell the kind, only the places of dates matter. Most texts are no papers, and are spared the rest.
    let mentions = calendar::mentions(page, &Origin::default(), today.year());
    let amounts = amounts::find(page, &mentions);
    let by_its_looks =
        || Some(Recognised { kind: looks_like?, called: None, words: "what it shows".to_owned(), is_sure: true });
    let paper = kind::recognise(page, reading, &amounts, &mentions).or_else(by_its_looks);
    let Some(Recognised { kind, words, .. }) = &paper else { return Understanding::default() };
    let mut facts = of_kind(kind.word(), words);
    if !kind.has_sides() {
        facts.party = match kind {
            FileKind::Cv => crate::naming::papers::person(reading).map(|name| fact(&name, &name)),
            FileKind::Manual => sides::find(page, reading, *kind).into_iter().next().flatten(),
            _ => None,
        };
        return Understanding { paper, facts };
    }
    let origin = Origin::of(&page.text);
    let mut mentions = calendar::mentions(page, &origin, today.year());
    calendar::settle_by(reading.made.or(reading.date), &mut mentions);
    [facts.date, facts.due] = dates::find(page, &mentions, Some(*kind), today);
    let is_a_table = reading.kind == Kind::Spreadsheet && *kind == FileKind::Statement;
    if let Some((header, _)) = page.lines().find(|(_, line)| is_a_table && line == words) {
        facts.date = dates::last_below(page, &mentions, header);
    }
    // The end of a longer list was not read.
    let is_cut_short = reading.text.chars().count() + 100 >= nisse_read::limits::WHOLE_TEXT_CHARS;
    facts.date.take_if(|_| is_cut_short && reading.kind == Kind::Spreadsheet);
    let sent = reading.date.filter(|_| reading.kind == Kind::Mail).map(|date| fact(date, "the mail's date"));
    facts.date = facts.date.or(sent);
    // The names in a list of transactions are those of many parties.
    if !is_a_table {
        [facts.party, facts.own_side] = sides::find(page, reading, *kind);
    }
    facts.settled = facts.due.as_ref().and_then(|_| payment::find(page));
    facts.number = number::find(page, *kind);
    if kind.has_a_total() {
        let is_whole = reading.pages.is_none_or(|pages| pages <= if reading.scanned { 2 } else { MOST_PAGES });
        let (total, index) = total::find(page, &amounts, *kind, is_whole).unzip();
        let has_money = total.is_some() || kind.is_about_money();
        facts.currency =
            amounts::currency(page, &amounts, index.map(|index| &amounts[index]), &origin).filter(|_| has_money);
        facts.total = total;
    }
    Understanding { paper, facts }
}
