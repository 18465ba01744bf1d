//! Finds who issued a paper, and who it is made out to.

use std::sync::LazyLock;

use nisse_read::{Kind, Reading};
use nisse_store::Fact;
use regex::Regex;

use super::WORDS;
use super::calendar::dates_in;
use super::kind::FileKind;
use super::names::{bare, could_be_a_name, key};
use super::page::{Page, fact, word_count};
use crate::naming::{calm, capitalised};

/// The name in a web or mail address: `acme` in `billing@mail.acme.co.uk`.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i-u)(?:@|www\.|://)(?:[a-z0-9-]+\.)*?([a-z0-9-]{3,})\.(?:example\.com|com?\.[a-z]{2}|[a-z]{2,7})(?:[ \t\n/>),;]|\.?$|\.\s)";
    Regex::new(pattern).expect("the pattern is tested")
});

/// A name on the page, and how much speaks for each side.
struct Candidate<'a> {
    name: String,
    cell: &'a str,
    /// An address on the page has it too.
    is_host: bool,
    issuer: i32,
    recipient: i32,
}

/// A street with its number, or a town with its postcode.
fn is_address(text: &str) -> bool {
    let has_number = text.contains(|letter: char| letter.is_ascii_digit());
    let has_postcode = text
        .split([' ', ',', '-'])
        .any(|word| (4..=6).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_digit()));
    let is_plain =
        !text.contains([':', '#', '@', '€', '$']) && dates_in(text).next().is_none() && !WORDS.has("label", text);
    has_number
        && (WORDS.has("street", text)
            || is_plain && (1..=6).contains(&word_count(text)) && (has_postcode || text.len() < 30))
}

/// The cell of another line that is in a cell's column, as far as can be told.
fn in_column<'a>(other: &'a str, line: &str, column: usize) -> &'a str {
    let is_last = column > 0 && column == line.matches('\t').count();
    let cell = if is_last && other.contains('\t') { other.rsplit('\t').next() } else { other.split('\t').nth(column) };
    cell.unwrap_or_default()
}

/// A cell's pieces between its separators. A comma before a legal form is none.
fn parts(cell: &str) -> impl Iterator<Item = &str> {
    let is_separator = |(at, mark): &(usize, char)| match mark {
        ',' => !WORDS.is("legal form", cell[at + 1..].split(',').next().unwrap_or_default()),
        '-' | '/' => cell[..*at].ends_with(' ') && cell[at + 1..].starts_with(' '),
        _ => "|•·:–—∙⋅●".contains(*mark),
    };
    let mut start = 0;
    let ends = cell.char_indices().filter(is_separator).chain([(cell.len(), ' ')]);
    let parts = ends.map(move |(at, mark)| &cell[std::mem::replace(&mut start, at + mark.len_utf8())..at]);
    parts.filter(|part| !part.trim().is_empty())
}

/// How the text spells the name in an address: "Alder Mill" for `aldermill`.
fn spelling_of<'a>(host: &str, text: &'a str) -> Option<&'a str> {
    let starts = text.char_indices().filter(|(at, letter)| {
        letter.is_uppercase() && text[..*at].chars().next_back().is_none_or(char::is_whitespace)
    });
    starts.filter(|(_, letter)| host.starts_with(letter.to_ascii_lowercase())).find_map(|(at, _)| {
        let cell = text[at..].split(['\t', '\n']).next()?;
        let ends = cell.match_indices([' ', ',', '.', ':', '!']).map(|(end, _)| end).chain([cell.len()]);
        ends.take(4).map(|end| &cell[..end]).find(|words| key(words) == key(host))
    })
}

/// The small line above the address in a window envelope: the sender's name, street and town.
fn is_return_address(line: &str) -> bool {
    let cell = line.split('\t').next().unwrap_or_default();
    matches!(parts(cell).collect::<Vec<_>>()[..], [name, street, town, ..] if !is_address(name) && is_address(street) && is_address(town))
}

fn candidates<'a>(page: &'a Page, reading: &'a Reading, hosts: &[String]) -> Vec<Candidate<'a>> {
    let lower = page.text.to_lowercase();
    let greeted: Vec<String> =
        page.lines().filter(|(_, line)| super::is_greeting(line)).map(|(_, line)| key(line)).collect();
    let headings = reading.headings.iter().take(3).map(|heading| (None, heading.as_str()));
    let mut all = Vec::new();
    for (number, line) in page.lines().take(200).map(|(number, line)| (Some(number), line)).chain(headings) {
        let near =
            |step: isize| number.and_then(|number| number.checked_add_signed(step)).map_or("", |it| page.line(it));
        let cells: Vec<&str> = line.split('\t').collect();
        for (column, cell) in cells.iter().copied().enumerate() {
            let [higher, above, below, further] = [-2, -1, 1, 2].map(|step| in_column(near(step), line, column));
            for (place, part) in parts(cell).enumerate() {
                let (name, incorporated) = bare(part);
                if !could_be_a_name(&name, incorporated) {
                    continue;
                }
                let (name_key, before) = (key(&name), cell.split(part).next().unwrap_or_default());
                let beside = if before.is_empty() && column > 0 { cells[column - 1] } else { before };
                let is_label = |label: &&str| word_count(label) <= 4 && !label.contains(char::is_numeric) && !WORDS.has("number", label);
                let says = |group: &str| {
                    let above =
                        Some(above).filter(|above| place == 0 && (!above.contains(':') || above.ends_with(':')));
                    // "Seller" may head a block of fields, of which "Name:" is the first.
                    let heading = Some(near(-1)).filter(|_| WORDS.is("name field", beside));
                    let above = heading.or(above);
                    [beside].into_iter().chain(above).filter(is_label).any(|label| WORDS.has(group, label))
                };
                let is_second_line = place == 0 && could_be_a_name(&bare(above).0, false) && !is_address(above);
                let is_row =
                    cells.len() >= 3 && cells.iter().filter(|cell| cell.contains(char::is_numeric)).count() >= 2;
                let is_field = beside.trim_end().ends_with(':') || cell[before.len() + part.len()..].starts_with(':');
                let has_address = place == 0
                    && (is_address(below) || is_address(further) && word_count(below) <= 4 || is_return_address(cell));
                let follows_address = place > 0 && is_address(before) || is_address(above) && !has_address;
                let is_customer = says("customer")
                    || WORDS.has("honorific", part)
                    || is_second_line && (WORDS.has("honorific", above) || WORDS.is("customer", higher))
                    || place == 0
                        && column == 0
                        && is_return_address(near(-1))
                        && !key(near(-1)).starts_with(&name_key);
                let surname = name.rsplit(' ').next().map(key).filter(|word| word.len() > 2 && name.contains(' '));
                let is_greeted = surname.is_some_and(|surname| greeted.iter().any(|line| line.ends_with(&surname)));
                let is_host = |host: &String| {
                    name_key.starts_with(host.as_str()) || name_key.len() > 3 && host.starts_with(&name_key)
                };
                let is_host = hosts.iter().any(is_host);
                let signs = [
                    (4, is_host),
                    (3, incorporated),
                    (2, WORDS.has("trade", &name)),
                    (2, has_address),
                    (-1, is_second_line),
                    (1, number == Some(0) && below.contains('@')),
                    (-4, is_row && !has_address),
                    (4, place == 0 && is_return_address(cell) && number < Some(15)),
                    (2, reading.headings.iter().take(2).any(|heading| heading.contains(part.trim()))),
                    (5, says("issuer")),
                    (3, WORDS.has("closing", above) && word_count(above) <= 5),
                    (-7, is_customer),
                    (-4, is_greeted),
                    (-5, says("banker") || WORDS.has("banker", below) && WORDS.has("bank", &name) && number > Some(10)),
                    (-3, is_field && !says("issuer")),
                    (-3, follows_address && !incorporated),
                    (2, number.is_some_and(|number| number < 2)),
                    (1, number.is_some_and(|number| number < 8)),
                    (1, lower.matches(&name.to_lowercase()).nth(1).is_some()),
                    (-2, name.starts_with(char::is_lowercase) && !incorporated),
                    (-2, word_count(cell) > 12),
                ];
                let issuer = signs.iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
                let signs = [
                    (5, is_customer),
                    (3, is_greeted),
                    (2, has_address && number < Some(30)),
                    (1, incorporated),
                    (-5, follows_address && !is_customer),
                ];
                let recipient = signs.iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
                all.push(Candidate { name, cell, is_host, issuer, recipient });
            }
        }
    }
    all
}

/// The name after a phrase of the group: "between Alder Ltd and", "thank you for shopping at Alder".
fn name_after(group: &str, page: &Page) -> Option<Fact> {
    WORDS.find_in(group, &page.text).take(3).find_map(|phrase| {
        let words =
            page.text[phrase.end..].trim_start_matches([' ', ':', '\n']).split([',', '(', '\t', '\n', '!']).next()?;
        let is_of_a_name =
            |word: &&str| word.starts_with(char::is_uppercase) && !WORDS.is("particle", word) || *word == "&";
        let (name, incorporated) = bare(&words.split(' ').take_while(is_of_a_name).collect::<Vec<_>>().join(" "));
        could_be_a_name(&name, incorporated).then(|| fact(name, &format!("{} {words}", &page.text[phrase])))
    })
}

/// The issuer and the recipient.
pub(super) fn find(page: &Page, reading: &Reading, kind: FileKind) -> [Option<Fact>; 2] {
    let sender = reading.mail.as_ref().and_then(|mail| mail.from_address.as_deref()).unwrap_or_default();
    let hosts = HOST.captures_iter(sender).chain(HOST.captures_iter(&page.text)).map(|found| found[1].to_lowercase());
    let hosts: Vec<String> = hosts.filter(|host| !WORDS.is("public host", host)).collect();
    let all = candidates(page, reading, &hosts.iter().map(|host| key(host)).collect::<Vec<_>>());
    // A name that is called the customer's in one place is not the issuer's in another.
    let customers: Vec<String> = all.iter().filter(|it| it.recipient >= 5).map(|it| key(&it.name)).collect();
    let as_issuer = |it: &&Candidate| it.issuer - if customers.contains(&key(&it.name)) { 4 } else { 0 };
    // A form is full of words that look like names, and the one name on a ticket or a statement may be its holder's.
    let least = match kind {
        FileKind::Receipt if page.scanned => 3,
        FileKind::Invoice | FileKind::Receipt | FileKind::Quote | FileKind::Payslip | FileKind::Letter => 4,
        _ => 6,
    };
    let is_backed =
        |it: &&Candidate| kind != FileKind::Statement || it.is_host || hosts.is_empty() || WORDS.has("bank", &it.name);
    let best = all.iter().rev().filter(is_backed).max_by_key(as_issuer).filter(|best| as_issuer(best) >= least);
    let spelled =
        hosts.iter().filter(|host| !customers.contains(&key(host))).find_map(|host| spelling_of(host, &page.text));
    let in_sentence = spelled.map(|name| fact(calm(name), name)).or_else(|| name_after("thanks", page));
    let in_text = match best {
        Some(best) if best.is_host || as_issuer(&best) >= 7 || in_sentence.is_none() => {
            Some(fact(&best.name, best.cell))
        }
        _ => in_sentence,
    };
    let stated = reading.author.as_deref().filter(|author| reading.kind == Kind::Mail && !author.contains('@'));
    let stated = stated.map(|author| fact(bare(author).0, author)).filter(|name| !name.value.is_empty());
    // A person's mail address says nothing of who issued a paper.
    let is_a_firms = |host: &&String| {
        let (text, before) = (page.text.to_lowercase(), ["www.", "://", "info@", "billing@", "support@", "contact@", "service@"]);
        sender.contains(host.as_str()) || before.iter().any(|before| text.contains(&format!("{before}{host}.")))
    };
    let issuer = match kind {
        FileKind::Contract => name_after("between", page).or(in_text),
        _ => stated.or(in_text).or_else(|| hosts.iter().find(is_a_firms).map(|host| fact(capitalised(host), host))),
    };
    let issuer_key = issuer.as_ref().map(|issuer| key(&issuer.value)).unwrap_or_default();
    let others = all.iter().rev().filter(|it| it.recipient >= 2 && key(&it.name) != issuer_key);
    let recipient = others.max_by_key(|it| it.recipient).map(|it| fact(&it.name, it.cell));
    [issuer, recipient]
}
