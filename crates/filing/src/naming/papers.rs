//! Names for papers, which are known by whose they are, what they are and when.

use nisse_read::{Kind, Reading};
use nisse_store::Facts;

use super::wording::{NAME_WORDS, calm, capitalised, shorten, without};
use super::{WORDS, has_date, heading, strip_dates};
use crate::facts::{FileKind, Recognised, could_be_a_name, is_everyday};

/// Words of a party's name that a title keeps.
const PARTY_WORDS: usize = 5;

/// What a paper is, in its own words where it has them: "Rechnung", "notice of rent increase".
pub(super) fn subject(reading: &Reading, paper: &Recognised, facts: &Facts) -> String {
    let party = facts.party.as_ref().map_or(String::new(), |party| party.value.to_lowercase());
    let is_not_party = |title: &String| !party.contains(&title.to_lowercase());
    let own_word = || paper.called.as_deref().map(in_lower_case);
    let own_title = || paper.called.is_some().then(|| strip_dates(&paper.words)).filter(|title| !title.contains(':'));
    let found = match paper.kind {
        FileKind::Statement if reading.kind == Kind::Statement => Some("bank statement".to_owned()),
        FileKind::Ticket if reading.stated.is_some() => reading.title.as_deref().map(strip_dates).filter(is_not_party),
        // With no party, the event's name is all that tells one ticket from another.
        FileKind::Ticket if party.is_empty() => {
            let is_fuller = |title: &&String| paper.called.as_ref().is_some_and(|word| title.ends_with(word.as_str()));
            reading.title.iter().chain(&reading.headings).find(is_fuller).cloned().or_else(own_word)
        }
        FileKind::Letter => {
            let is_a_subject = |heading: &&String| {
                !could_be_a_name(heading, false) && heading::is_wording(heading) && !heading.contains(char::is_numeric)
            };
            subject_of_letter(reading)
                .or_else(|| reading.headings.first().filter(is_a_subject).cloned())
                .filter(is_not_party)
        }
        FileKind::Medical | FileKind::Form | FileKind::Contract => {
            let heading = || {
                heading::best(reading)
                    .filter(|title| !title.contains(':'))
                    .filter(|title| !reading.scanned || heading::is_cleanly_read(title, reading))
            };
            own_title().or_else(|| {
                heading().filter(|title| {
                    is_not_party(title) && !title.to_lowercase().starts_with(&party) || party.is_empty()
                })
            })
        }
        FileKind::Tax => paper.called.clone().or(Some("tax paper".to_owned())),
        // After a bank's name, "bank statement" would say it twice.
        FileKind::Statement if party.contains("bank") => own_word().map(|word| word.replace("bank ", "")),
        _ => own_word().filter(|word| word != "folio"),
    };
    let plain = if paper.kind == FileKind::Medical { "medical record" } else { paper.kind.word() };
    found
        .map(|title| shorten(&calm(&title), NAME_WORDS))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| plain.to_owned())
}

/// German nouns keep their capital, and these endings are German.
fn in_lower_case(word: &str) -> String {
    let german = ["ung", "beleg", "auszug", "schrift", "karte", "schein", "bon", "angebot", "anschlag", "zettel"];
    let word = word.to_lowercase();
    if german.iter().any(|ending| word.ends_with(ending)) { capitalised(&word) } else { word }
}

/// The line that is labelled so, or else the one that stands out just before or after the greeting.
fn subject_of_letter(reading: &Reading) -> Option<String> {
    if reading.kind == Kind::Mail {
        return heading::best(reading);
    }
    let lines: Vec<&str> = reading.text.lines().take(45).collect();
    let labelled =
        lines.iter().find_map(|line| Some(&line[WORDS.find_in("subject", line).find(|it| it.start == 0)?.end..]));
    let greeting = lines.iter().position(|line| crate::facts::is_greeting(line));
    let is_heading = |line: &&str| reading.headings.iter().any(|heading| heading.starts_with(*line));
    let is_subject = |line: &&str| {
        let words = line.split_whitespace().count();
        let has_small_word = line.split(' ').skip(1).any(|word| word.starts_with(char::is_lowercase));
        heading::is_wording(line)
            && words <= 12
            && !line.contains(['\t', '@'])
            && !line.ends_with([',', '.'])
            && !line.starts_with(char::is_numeric)
            && (is_heading(line)
                || WORDS.has("occasion", line)
                || has_small_word && !line.contains(',') && !has_date(line))
    };
    let before = greeting.and_then(|at| lines[at.saturating_sub(2)..at].iter().copied().find(is_subject));
    let after = greeting
        .and_then(|at| lines.get(at + 1).copied())
        .filter(|line| is_subject(line) && (is_heading(line) || WORDS.has("occasion", line) && line.len() < 50));
    labelled.or(before).or(after).map(|line| strip_dates(line.trim()))
}

/// "Fernhill Lettings notice of rent increase". In `most` words, the party gives way to the subject, down to two.
pub(crate) fn title(party: Option<&str>, subject: &str, most: usize) -> String {
    let party: Vec<&str> = party.unwrap_or_default().split_whitespace().take(PARTY_WORDS).collect();
    let is_named = party.first().is_some_and(|word| subject.split(' ').any(|other| other.eq_ignore_ascii_case(word)));
    if party.is_empty() || is_named {
        return shorten(&capitalised(subject), most);
    }
    // A sentence's first capital goes. A title in which each word has one keeps them, and so does German.
    let is_sentence = subject.contains(' ') && subject.chars().skip(1).all(|letter| !letter.is_uppercase());
    let subject = if is_sentence { subject.to_lowercase() } else { subject.to_owned() };
    let mut party = &party[..party.len().min(most - subject.split_whitespace().count().min(most - 2))];
    while let [rest @ .., last] = party
        && !rest.is_empty()
        && (*last == "&" || WORDS.is("small", last))
    {
        party = rest;
    }
    shorten(&format!("{} {subject}", party.join(" ")), most)
}

/// "Invoice from Fernhill Energy, dated 2026-03-14".
pub(crate) fn summary(subject: &str, facts: &Facts) -> String {
    let mut summary = capitalised(subject);
    summary.extend(
        facts.party.as_ref().map(|who| format!(" {} {}", if facts.outgoing { "to" } else { "from" }, who.value)),
    );
    summary.extend(facts.date.as_ref().map(|date| format!(", dated {}", date.value)));
    summary
}

/// Whose CV it is.
pub(crate) fn person(reading: &Reading) -> Option<String> {
    let lines = reading.headings.iter().map(String::as_str).take(2).chain(reading.text.lines().take(5));
    lines.flat_map(|line| line.split(['\t', '|', ':', ',', '–', '—', '·'])).find_map(|part| {
        let name = without(part, WORDS.find_in("cv", part));
        let name = name.trim_matches(|letter: char| !letter.is_alphabetic());
        let worded = name.split_whitespace().count() >= 2 || name.starts_with(nisse_recall::stands_alone);
        (worded
            && could_be_a_name(name, false)
            && !WORDS.has("cv section", name)
            && !is_everyday(name)
            && !name.starts_with(char::is_lowercase))
        .then(|| calm(name))
    })
}

/// "Hedge Trimmer 40 user manual", where the heading alone would say only that it is a manual.
pub(super) fn manual_title(reading: &Reading, paper: &Recognised) -> Option<String> {
    let title = heading::best(reading)?;
    let Some(called) = paper.called.as_ref().filter(|called| title.len() <= called.len() + 2) else {
        return Some(title);
    };
    let mut lines = reading.headings.iter().map(String::as_str).take(3).chain(reading.text.lines().take(3));
    let product =
        lines.find(|line| heading::is_wording(line) && !line.contains(called.as_str()) && line.split(' ').count() <= 4);
    Some(product.map_or(title, |product| format!("{} {}", calm(product), in_lower_case(called))))
}
