//! Lists the names on a page, each with the signs that speak for or against its being the issuer's.

use std::collections::HashMap;

use nisse_read::Reading;

use super::WORDS;
use super::addresses::{is_address, is_return_address, parts};
use super::calendar::dates_in;
use super::hosts::Host;
use super::kind::FileKind;
use super::names::{bare, could_be_a_name, is_everyday, key, opening_name, with_capitals};
use super::page::{Cell, Page, word_count};
use super::signs::Sign::{self, *};
use crate::naming::calm;

/// Names are looked for in so many lines from the top, and in the last few.
const LINES: [usize; 2] = [150, 15];

/// A name at one place.
pub(super) struct Candidate<'a> {
    pub(super) name: String,
    pub(super) words: &'a str,
    pub(super) signs: Vec<Sign>,
}

impl<'a> Candidate<'a> {
    fn new<const N: usize>(name: String, words: &'a str, signs: [(Sign, bool); N]) -> Self {
        Self { name, words, signs: signs.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| sign).collect() }
    }
}

/// Where a name stands.
struct Place<'a> {
    page: &'a Page,
    cell: Cell<'a>,
    /// Its cell, in three pieces.
    before: &'a str,
    part: &'a str,
    after: &'a str,
    /// The cells of its column, the nearest first.
    above: [&'a str; 3],
    below: [&'a str; 3],
}

fn column<'a>(page: &'a Page, cell: Cell<'a>, is_up: bool) -> [&'a str; 3] {
    let mut cells = std::iter::successors(Some(cell), |cell| page.neighbour(cell, is_up)).skip(1);
    std::array::from_fn(|_| cells.next().map_or("", |cell| cell.text))
}

impl<'a> Place<'a> {
    fn opens_cell(&self) -> bool {
        self.before.trim().is_empty()
    }

    fn beside(&self) -> &'a str {
        let left = self.cell.column.checked_sub(1).and_then(|column| self.page.cells(self.cell.line).nth(column));
        left.filter(|_| self.opens_cell()).map_or(self.before, |left| left.text)
    }

    /// Whether a label of the group stands beside or above it.
    fn is_called(&self, group: &str) -> bool {
        let above = match self.above[0] {
            // "Seller" may head a block of fields, of which "Name:" is the first.
            _ if WORDS.is("name field", self.beside()) => self.page.line_above(self.cell.line),
            above if self.opens_cell() && (!above.contains(':') || above.ends_with(':')) => above,
            _ => "",
        };
        // Two headings may stand side by side, each over its own block.
        let beside = Some(self.beside())
            .filter(|beside| beside.trim_end().ends_with(':') || self.opens_cell() && word_count(beside) <= 2);
        beside.into_iter().chain([above]).any(|label| {
            word_count(label) <= 4
                && !label.contains(char::is_numeric)
                && WORDS.has(group, label)
                && !WORDS.has("number", label)
        })
    }

    fn is_second_line(&self) -> bool {
        self.opens_cell() && could_be_a_name(&bare(self.above[0]).0, false) && !is_address(self.above[0])
    }

    fn heads_an_address(&self) -> bool {
        let [below, further, _] = self.below;
        self.opens_cell() && (is_address(below) || is_address(further) && word_count(below) <= 4)
    }

    fn opens_a_return_address(&self) -> bool {
        self.opens_cell() && is_return_address(self.cell.text)
    }

    fn is_the_customers(&self, name_key: &str) -> bool {
        let [above, higher, _] = self.above;
        let is_in_window = self.opens_cell() && self.cell.column == 0 && is_return_address(above);
        self.is_called("customer")
            || WORDS.has("honorific", self.part)
            || self.opens_cell() && WORDS.is("honorific", above)
            || self
                .page
                .cells(self.cell.line)
                .nth(self.cell.column + 1)
                .is_some_and(|next| ["御中", "様"].contains(&next.text))
            || self.is_second_line() && (WORDS.has("honorific", above) || WORDS.is("customer", higher))
            || is_in_window && !key(above).starts_with(name_key)
    }

    /// `body` and `largest` are sizes of type on its page. On a ticket, "from" is a place.
    fn candidate(&self, [body, largest]: [f32; 2], is_in_foot: bool, is_a_ticket: bool) -> Option<Candidate<'a>> {
        let (name, is_incorporated) = bare(self.part);
        // "Leeds, 5 May 2026" names nobody.
        let is_dated = || {
            dates_in(&self.cell.text[self.before.len()..]).next().is_some_and(|date| date.start < self.part.len() + 8)
        };
        if !could_be_a_name(&name, is_incorporated) || !is_incorporated && (is_dated() || self.after.starts_with(':')) {
            return None;
        }
        let (line, text, above) = (self.cell.line, self.page.line(self.cell.line), self.above[0]);
        let (is_customer, has_address) = (self.is_the_customers(&key(&name)), self.heads_an_address());
        let is_from = !is_a_ticket && [self.beside(), above].iter().any(|label| WORDS.is("from", label));
        let is_called_issuer = !self.before.contains(',') && (self.is_called("issuer") || is_from);
        let is_field = self.beside().trim_end().ends_with(':');
        let figures = text.split('\t').filter(|cell| cell.contains(char::is_numeric)).count();
        let is_the_payees_bank = WORDS.has("bank", &name) && line >= 10 && WORDS.has("banker", self.below[0]);
        let size = self.cell.place.map_or(0.0, |place| place.size);
        let is_registered = |text: &&str| WORDS.has("register", text);
        let signs = [
            (CalledIssuer, is_called_issuer),
            (CalledCustomer, is_customer),
            (Incorporated, is_incorporated),
            (ReturnAddress, self.opens_a_return_address()),
            (Signs, word_count(above) <= 5 && WORDS.has("closing", above)),
            (HeadsAddress, has_address),
            (
                HeadsContact,
                self.opens_cell() && self.below.iter().any(|cell| WORDS.has("contact", cell) || cell.contains('@')),
            ),
            (Registered, [self.after, self.below[0]].iter().any(is_registered)),
            (FirstLine, line == 0),
            (Letterhead, line < 3),
            (NearTop, line < 8),
            (InFoot, is_in_foot),
            (LargeType, size > 1.15 * body && line < 15),
            (LargestType, size > 1.15 * body && size >= 0.95 * largest),
            (SecondLine, self.is_second_line()),
            (InSentence, word_count(self.cell.text) > 12),
            (Field, is_field && !is_called_issuer),
            (FollowsAddress, is_address(self.before) || is_address(above) && !has_address),
            (
                AmongFigures,
                figures >= 2 && !has_address || self.cell.column == 0 && figures == 1 && !self.opens_a_return_address(),
            ),
            (Banker, is_the_payees_bank || self.is_called("banker")),
            (Software, WORDS.has("made with", text)),
            (OfTitle, !is_incorporated && word_count(&name) < word_count(self.part)),
        ];
        Some(Candidate::new(name, self.cell.text, signs))
    }
}

/// The size of the body's type, and the largest that a name near the top is set in.
fn type_sizes(page: &Page) -> [f32; 2] {
    let sizes = |lines: usize, wanted: fn(&str) -> bool| {
        let cells = (0..lines).flat_map(|line| page.cells(line)).filter(|cell| wanted(cell.text));
        let mut sizes: Vec<f32> = cells.filter_map(|cell| Some(cell.place?.size)).collect();
        sizes.sort_by(f32::total_cmp);
        sizes
    };
    let (all, of_names) = (sizes(60, |_| true), sizes(15, |text| could_be_a_name(&bare(text).0, false)));
    [all.get(all.len() / 2), of_names.last()].map(|size| size.copied().unwrap_or(f32::INFINITY))
}

/// Those that make a cell, or a piece of one.
fn in_cells(page: &Page, kind: FileKind) -> Vec<Candidate<'_>> {
    let (sizes, foot) = (type_sizes(page), page.lines().count().saturating_sub(LINES[1]));
    let mut all = Vec::new();
    for (line, _) in page.lines().filter(|(line, _)| *line < LINES[0] || *line >= foot) {
        for cell in page.cells(line).take(12).filter(|cell| word_count(cell.text) > 0) {
            let (above, below) = (column(page, cell, true), column(page, cell, false));
            for (before, part) in parts(cell.text).take(12) {
                let after = &cell.text[before.len() + part.len()..];
                let place = Place { page, cell, before, part, after, above, below };
                let found = place.candidate(sizes, line >= foot.max(10), kind == FileKind::Ticket);
                all.extend(found.map(|found| with_second_line(found, &place)));
            }
        }
    }
    all
}

/// A name may run on into the next line: "Alder Mill and" and then "Sons".
fn with_second_line<'a>(mut found: Candidate<'a>, place: &Place) -> Candidate<'a> {
    let (rest, is_incorporated) = bare(place.below[0]);
    let last = found.name.rsplit(' ').next().unwrap_or_default();
    let runs_on =
        last == "&" || WORDS.is("particle", last) || [&rest, &found.name].iter().any(|name| WORDS.is("trade", name));
    if runs_on && place.after.is_empty() && could_be_a_name(&rest, is_incorporated) {
        found.name = format!("{} {rest}", found.name);
    }
    found
}

/// The names after a group's phrases: "between Alder Ltd and", "thank you for shopping at Alder".
pub(super) fn after_phrase<'a>(group: &str, sign: Sign, page: &'a Page) -> Vec<Candidate<'a>> {
    let candidate = |phrase: std::ops::Range<usize>| {
        let rest = page.text[phrase.end..].trim_start_matches([' ', ':', '\n']).split(['\t', '\n']).next()?;
        // "© 2026 Alder"
        let rest = rest.split_once(' ').filter(|(year, _)| word_count(year) == 0).map_or(rest, |(_, rest)| rest);
        // "CLIENT: Alder Ltd"
        let rest = rest.split_once(": ").filter(|(label, _)| word_count(label) == 1).map_or(rest, |(_, rest)| rest);
        let (name, is_incorporated) = bare(opening_name(rest));
        could_be_a_name(&name, is_incorporated)
            .then(|| Candidate::new(name, rest, [(sign, true), (Incorporated, is_incorporated)]))
    };
    WORDS.find_in(group, &page.text).take(3).filter_map(candidate).collect()
}

/// A logo is a picture, so an issuer may be named only in passing, but again and again.
fn recurring(page: &Page) -> Vec<Candidate<'_>> {
    let mut counts: HashMap<String, (usize, &str, bool)> = HashMap::new();
    for (_, line) in page.lines().take(LINES[0]) {
        let sentences = line.split('\t').filter(|cell| word_count(cell) >= 5 && cell.contains(char::is_lowercase));
        for word in sentences.flat_map(|cell| cell.split(' ').skip(1)) {
            let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
            let (count, _, is_proper) = counts.entry(word.to_lowercase()).or_insert((0, word, true));
            (*count, *is_proper) = (*count + 1, *is_proper && word.contains(char::is_uppercase));
        }
    }
    let mut words: Vec<(usize, &str)> = counts
        .into_values()
        .filter(|(count, _, is_proper)| *count >= 2 && *is_proper)
        .map(|(count, word, _)| (count, word))
        .collect();
    words.retain(|(_, word)| word.len() > 3 && could_be_a_name(word, false) && !is_everyday(word));
    words.sort_by_key(|(count, word)| (std::cmp::Reverse(*count), *word));
    words.into_iter().take(2).map(|(_, word)| Candidate::new(calm(word), word, [(InPassing, true)])).collect()
}

pub(super) fn find<'a>(page: &'a Page, reading: &'a Reading, kind: FileKind, hosts: &'a [Host]) -> Vec<Candidate<'a>> {
    let mut all = in_cells(page, kind);
    all.extend(after_phrase("thanks", Thanked, page));
    all.extend(recurring(page));
    for host in hosts {
        all.push(match host.spelling_in(&page.text) {
            Some(name) => Candidate::new(calm(name), name, [(SpeltHost, true)]),
            None => Candidate::new(with_capitals(&host.name.replace('-', " ")), &host.name, [(BareHost, true)]),
        });
    }
    for heading in reading.headings.iter().take(2).filter(|heading| !page.text.contains(heading.as_str())) {
        let (name, is_incorporated) = bare(heading);
        let signs = [(LargeType, true), (LargestType, true), (NearTop, true), (Incorporated, is_incorporated)];
        all.extend(could_be_a_name(&name, is_incorporated).then(|| Candidate::new(name, heading, signs)));
    }
    all
}
