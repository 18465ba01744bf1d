//! What sort of paper a bill or a ticket is, and who issued it.

use std::sync::LazyLock;

use nisse_read::{Kind, Reading};
use regex::Regex;

use super::WORDS;
use super::wording::{calm, capitalised, without};

/// The name in a web or mail address: `acme` in `billing@mail.acme.co.uk`.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)(?:@|www\.|://)(?:[a-z0-9-]+\.)*?([a-z0-9-]{3,})\.(?:com?\.[a-z]{2}|[a-z]{2,7})(?:[^a-z0-9.-]|\.?$|\.\s)";
    Regex::new(pattern).expect("the pattern is tested")
});

/// The document's own word for what it is: "invoice", "Rechnung", "boarding pass".
pub(super) fn kind_of_paper(reading: &Reading, groups: &[&str]) -> Option<String> {
    let subject = reading.title.iter().filter(|_| matches!(reading.kind, Kind::Mail | Kind::Page));
    // A bill may name itself below its addresses, or at its foot. A ticket does so at the top.
    let depth = match reading.kind {
        Kind::Spreadsheet => 0,
        _ if groups.contains(&"bill") => 60,
        _ => 12,
    };
    let mut lines = subject.chain(&reading.headings).map(String::as_str).chain(reading.text.lines().take(depth));
    // In the middle of a sentence, such a word names some other paper.
    lines.find_map(|line| {
        line.split('\t').any(|cell| cell.split_whitespace().count() <= 9).then_some(())?;
        let found = WORDS.find(line);
        let in_group = |found: &crate::phrases::Found, groups: &[&str]| groups.contains(&WORDS.groups()[found.group]);
        let excused =
            |start: usize| found.iter().any(|other| in_group(other, &["not a paper"]) && other.range.contains(&start));
        let word =
            &line[found.iter().find(|found| in_group(found, groups) && !excused(found.range.start))?.range.clone()];
        // German nouns keep their capital, and these endings are German.
        let german = ["ung", "beleg", "auszug", "schrift", "karte", "schein", "bescheid", "bon", "angebot"];
        let word = word.to_lowercase();
        Some(if german.iter().any(|ending| word.ends_with(ending)) { capitalised(&word) } else { word })
    })
}

/// What a money paper is when it does not say: a list of transactions, or a till's slip.
pub(super) fn unnamed_paper(reading: &Reading) -> Option<String> {
    let rows = || reading.text.lines().filter(|line| line.contains('\t'));
    let dated = rows().next().is_some_and(|header| WORDS.has("date label", header))
        || rows().filter(|row| super::dates::any(row)).count() * 2 >= rows().count().max(1);
    match reading.kind {
        Kind::Spreadsheet => (dated && reading.headings.is_empty()).then(|| "transactions".to_owned()),
        _ if reading.scanned && reading.text.to_lowercase().contains("total") => Some("receipt".to_owned()),
        _ => None,
    }
}

/// Whether `text` has the shape of a firm's or a person's name.
pub(super) fn could_be_a_name(text: &str) -> bool {
    let letters = text.chars().filter(|letter| letter.is_alphabetic()).count();
    let form_word = |found: crate::phrases::Found| {
        ["label", "bill", "ticket", "customer", "issuer"].contains(&WORDS.groups()[found.group])
    };
    (1..=4).contains(&text.split_whitespace().count())
        && (3..=40).contains(&letters)
        && text.chars().filter(char::is_ascii_digit).count() < 2
        && !text.contains([':', '@', '/', '#', '[', '=', '：'])
        && !super::dates::is_month(text)
        && !WORDS.find(text).into_iter().any(form_word)
}

fn squashed(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Who issued it: the sender, or the name in the text with the most in its favour.
pub(super) fn find(reading: &Reading) -> Option<String> {
    let stated = reading.author.as_deref().filter(|_| matches!(reading.kind, Kind::Mail | Kind::Statement));
    if let Some(author) = stated.filter(|author| !author.contains('@')) {
        return Some(bare(author).0).filter(|name| !name.is_empty());
    }
    if matches!(reading.kind, Kind::Spreadsheet | Kind::Statement) {
        // The names in a list of transactions are the other parties'.
        return None;
    }
    let sender = reading.mail.as_ref().and_then(|mail| mail.from_address.as_deref()).unwrap_or_default();
    let hosts =
        HOST.captures_iter(sender).chain(HOST.captures_iter(&reading.text)).map(|found| found[1].to_lowercase());
    let hosts: Vec<String> = hosts.filter(|host| !WORDS.is("public host", host)).collect();
    let text = reading.text.to_lowercase();

    // Headings come last, for a name that is wrapped over two lines of the text.
    let lines: Vec<&str> =
        reading.text.lines().chain([""]).chain(reading.headings.iter().map(String::as_str).take(2)).collect();
    let mut best: Option<(i32, String)> = None;
    for (number, line) in lines.iter().enumerate() {
        let before = lines[number.saturating_sub(1)..number].join("\n");
        for (column, cell) in line.split('\t').enumerate() {
            let above = before.split('\t').nth(column).unwrap_or(&before);
            for part in cell.split(['|', '•', '·', ',', ':', '–']).flat_map(|part| part.split(" - ")) {
                let (name, incorporated) = bare(part);
                if !could_be_a_name(&name) {
                    continue;
                }
                let (key, labels) =
                    (squashed(&name), format!("{above} {}", cell.split(part).next().unwrap_or_default()));
                let signs = [
                    (
                        5,
                        hosts
                            .iter()
                            .map(|host| squashed(host))
                            .any(|host| key.starts_with(&host) || key.len() > 3 && host.starts_with(&key)),
                    ),
                    (4, incorporated),
                    (2, WORDS.has("trade", &name)),
                    (3, reading.headings.iter().take(2).any(|heading| heading.contains(part.trim()))),
                    (1, name.contains(' ')),
                    (3, WORDS.has("issuer", &labels)),
                    (-6, WORDS.has("customer", &labels)),
                    (2, number < 2),
                    (1, number < 8),
                    (1, text.matches(&name.to_lowercase()).count() > 1),
                    (-2, name.starts_with(char::is_lowercase)),
                ];
                let score = signs.iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
                if score > best.as_ref().map_or(2, |(best, _)| *best) {
                    best = Some((score, name));
                }
            }
        }
    }
    match (best, hosts.first()) {
        (Some((score, name)), host) if score >= 4 || host.is_none() => Some(name),
        (_, host) => host.map(|host| capitalised(host)),
    }
}

/// A name without its legal form or the word for the paper, and whether it had a legal form.
fn bare(text: &str) -> (String, bool) {
    let form = WORDS.find_in("company", text).next();
    let name = match &form {
        Some(form) if text[..form.start].trim().is_empty() => &text[form.end..],
        Some(form) => &text[..form.start],
        None => text,
    };
    let paper =
        WORDS.find_in("bill", name).chain(WORDS.find_in("ticket", name)).find(|word| word.end == name.trim_end().len());
    let name = without(name, paper);
    let words: Vec<&str> = name.trim_matches(|letter: char| !letter.is_alphanumeric()).split_whitespace().collect();
    (calm(&words[..words.len().min(5)].join(" ")), form.is_some())
}
