//! Lists the names on a page, each with how much speaks for its being the issuer's or the recipient's.

use nisse_read::Reading;

use super::calendar::dates_in;
use super::kind::FileKind;
use super::names::{bare, could_be_a_name, key};
use super::page::{Page, word_count};
use super::{WORDS, is_greeting};

const LINES: usize = 200;

/// A name, and its score for each side.
pub(super) struct Candidate<'a> {
    pub(super) name: String,
    pub(super) cell: &'a str,
    /// A web or mail address on the page has it too.
    pub(super) is_host: bool,
    /// It has a legal form, or a trade's name in it.
    pub(super) is_a_firm: bool,
    pub(super) issuer: i32,
    pub(super) recipient: i32,
}

/// A street with its number, or a town with its postcode.
fn is_address(text: &str) -> bool {
    let is_postcode = |word: &str| (4..=6).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_digit());
    let is_cents = |four: &[u8]| matches!(four, [b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9']);
    let is_plain = || {
        (text.len() < 30 || text.split([' ', ',', '-']).any(is_postcode))
            && (1..=6).contains(&word_count(text))
            && !text.contains([':', '#', '@', '€', '$'])
            && !text.as_bytes().windows(4).any(is_cents)
            && dates_in(text).next().is_none()
            && !WORDS.has("label", text)
    };
    text.contains(|letter: char| letter.is_ascii_digit()) && (WORDS.has("street", text) || is_plain())
}

/// A cell's pieces between its separators, each with what stands before it. A comma before a legal form is none.
fn parts(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_separator = |(at, mark): &(usize, char)| match mark {
        ',' => !WORDS.is("legal form", cell[at + 1..].split(',').next().unwrap_or_default()),
        '-' | '/' => cell[..*at].ends_with(' ') && cell[at + 1..].starts_with(' '),
        _ => "|•·:–—∙⋅●".contains(*mark),
    };
    let mut next = 0;
    let parts = cell.char_indices().filter(is_separator).chain([(cell.len(), ' ')]).map(move |(end, mark)| {
        let start = next;
        next = end + mark.len_utf8();
        (&cell[..start], &cell[start..end])
    });
    parts.filter(|(_, part)| !part.trim().is_empty())
}

/// The small line above the address in a window envelope: the sender's name, street and town.
fn is_return_address(line: &str) -> bool {
    let parts: Vec<&str> = parts(line.split('\t').next().unwrap_or_default()).map(|(_, part)| part).take(3).collect();
    matches!(parts[..], [name, street, town] if !is_address(name) && is_address(street) && is_address(town))
}

/// Where a name stands.
struct Place<'a> {
    page: &'a Page,
    /// None in a heading, which may have been wrapped over two lines.
    number: Option<usize>,
    line: &'a str,
    column: usize,
    /// Its cell, in three pieces.
    before: &'a str,
    part: &'a str,
    after: &'a str,
}

impl<'a> Place<'a> {
    fn line_at(&self, step: isize) -> &'a str {
        self.number.and_then(|number| number.checked_add_signed(step)).map_or("", |number| self.page.line(number))
    }

    /// The cell of another line that is in its column, as far as can be told.
    fn cell_at(&self, step: isize) -> &'a str {
        let other = self.line_at(step);
        let is_last = self.column > 0 && self.column == self.line.matches('\t').count() && other.contains('\t');
        if is_last { other.rsplit('\t').next() } else { other.split('\t').nth(self.column) }.unwrap_or_default()
    }

    fn opens_cell(&self) -> bool {
        self.before.trim().is_empty()
    }

    fn beside(&self) -> &'a str {
        let left = self.column.checked_sub(1).and_then(|column| self.line.split('\t').nth(column));
        left.filter(|_| self.opens_cell()).unwrap_or(self.before)
    }

    /// Whether a label of the group stands beside or above it.
    fn is_called(&self, group: &str) -> bool {
        let above = match self.cell_at(-1) {
            // "Seller" may head a block of fields, of which "Name:" is the first.
            _ if WORDS.is("name field", self.beside()) => self.line_at(-1),
            above if self.opens_cell() && (!above.contains(':') || above.ends_with(':')) => above,
            _ => "",
        };
        [self.beside(), above].into_iter().any(|label| {
            word_count(label) <= 4
                && !label.contains(char::is_numeric)
                && WORDS.has(group, label)
                && !WORDS.has("number", label)
        })
    }

    fn is_second_line(&self) -> bool {
        self.opens_cell() && could_be_a_name(&bare(self.cell_at(-1)).0, false) && !is_address(self.cell_at(-1))
    }

    fn heads_an_address(&self) -> bool {
        let (below, further) = (self.cell_at(1), self.cell_at(2));
        self.opens_cell()
            && (is_address(below) || is_address(further) && word_count(below) <= 4 || self.opens_a_return_address())
    }

    fn opens_a_return_address(&self) -> bool {
        self.opens_cell() && is_return_address(&[self.part, self.after].concat())
    }

    fn is_the_customers(&self, name_key: &str) -> bool {
        let is_in_window = self.opens_cell() && self.column == 0 && is_return_address(self.line_at(-1));
        self.is_called("customer")
            || WORDS.has("honorific", self.part)
            || self.is_second_line()
                && (WORDS.has("honorific", self.cell_at(-1)) || WORDS.is("customer", self.cell_at(-2)))
            || is_in_window && !key(self.line_at(-1)).starts_with(name_key)
    }

    fn is_above(&self, line: usize) -> bool {
        self.number.is_some_and(|number| number < line)
    }
}

/// What is known of the whole paper.
struct Paper<'a> {
    reading: &'a Reading,
    kind: FileKind,
    hosts: Vec<String>,
    lower_text: String,
    greetings: Vec<String>,
}

fn sum<const N: usize>(signs: [(i32, bool); N]) -> i32 {
    signs.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum()
}

impl Paper<'_> {
    fn weigh<'a>(&self, place: &Place<'a>, cell: &'a str) -> Option<Candidate<'a>> {
        let (name, incorporated) = bare(place.part);
        // "Leeds, 5 May 2026" names nobody.
        let is_dated =
            || dates_in(&cell[place.before.len()..]).next().is_some_and(|date| date.start < place.part.len() + 8);
        if !could_be_a_name(&name, incorporated) || !incorporated && is_dated() {
            return None;
        }
        let (name_key, above) = (key(&name), place.cell_at(-1));
        let is_host = self
            .hosts
            .iter()
            .any(|host| name_key.starts_with(host) || name_key.len() > 3 && host.starts_with(&name_key));
        let surname = name.rsplit_once(' ').map(|(_, word)| key(word)).filter(|word| word.len() > 2);
        let is_greeted = surname.is_some_and(|surname| self.greetings.iter().any(|line| line.ends_with(&surname)));
        let (is_customer, has_address) = (place.is_the_customers(&name_key), place.heads_an_address());
        // On a ticket, "from" is a place.
        let is_called_issuer =
            self.kind != FileKind::Ticket && !place.before.contains(',') && place.is_called("issuer");
        let is_field = place.beside().trim_end().ends_with(':') || place.after.starts_with(':');
        let follows_address = is_address(place.before) || is_address(above) && !has_address;
        let figures = place.line.split('\t').filter(|cell| cell.contains(char::is_numeric)).count();
        let is_the_payees_bank =
            WORDS.has("bank", &name) && !place.is_above(10) && WORDS.has("banker", place.cell_at(1));
        let has_trade = WORDS.has("trade", &name);
        let issuer = sum([
            (5, is_called_issuer),
            (4, is_host),
            (4, place.is_above(15) && place.opens_a_return_address()),
            (4, word_count(above) <= 5 && WORDS.has("closing", above)),
            (3, incorporated),
            (2, has_trade),
            (2, has_address),
            (2, self.reading.headings.iter().take(2).any(|heading| heading.contains(place.part.trim()))),
            (2, place.is_above(2)),
            (2, place.is_above(1) && place.opens_cell() && self.kind == FileKind::Letter),
            (1, place.is_above(1) && place.cell_at(1).contains('@')),
            (1, place.is_above(8)),
            (1, self.lower_text.matches(&name.to_lowercase()).nth(1).is_some()),
            (-1, place.is_second_line()),
            (-2, word_count(cell) > 12),
            (-3, is_field && !is_called_issuer),
            (-3, follows_address && !incorporated),
            (-3, self.kind == FileKind::Receipt && place.page.scanned && place.number > Some(3) && !incorporated),
            (-4, figures >= 2 && !has_address),
            (-4, is_greeted),
            (-4, name.starts_with(char::is_lowercase) && !incorporated && !is_host),
            (-5, is_the_payees_bank || place.is_called("banker")),
            (-7, is_customer),
        ]);
        let recipient = sum([
            (5, is_customer),
            (3, is_greeted),
            (2, has_address && place.is_above(30)),
            (1, incorporated),
            (-5, (follows_address || is_field) && !is_customer),
        ]);
        Some(Candidate { name, cell, is_host, is_a_firm: incorporated || has_trade, issuer, recipient })
    }
}

/// `hosts` are the names in the paper's web and mail addresses.
pub(super) fn find<'a>(page: &'a Page, reading: &'a Reading, kind: FileKind, hosts: &[String]) -> Vec<Candidate<'a>> {
    let greetings = page.lines().take(LINES).filter(|(_, line)| is_greeting(line)).map(|(_, line)| key(line)).collect();
    let hosts = hosts.iter().map(|host| key(host)).collect();
    let paper = Paper { reading, kind, hosts, lower_text: page.text.to_lowercase(), greetings };
    let headings = reading.headings.iter().take(3).map(|heading| (None, heading.as_str()));
    let mut all = Vec::new();
    for (number, line) in page.lines().take(LINES).map(|(number, line)| (Some(number), line)).chain(headings) {
        for (column, cell) in line.split('\t').enumerate().take(12) {
            for (before, part) in parts(cell).take(12) {
                let after = &cell[before.len() + part.len()..];
                all.extend(paper.weigh(&Place { page, number, line, column, before, part, after }, cell));
            }
        }
    }
    all
}
