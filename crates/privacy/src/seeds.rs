//! Finds a wallet's seed phrase: by the English word list of BIP 39, or by its shape after a label.

use std::ops::Range;

use bip39::Language;

use crate::words::{COMMON, opening, range_in};

const SHORTEST: usize = 12;
/// After a label, a part of a phrase is enough.
const SHORTEST_LABELLED: usize = 6;
const REACH: usize = 800;

/// The words of a text, without numbering and punctuation.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_listed(word: &str) -> bool {
    (3..=8).contains(&word.len()) && Language::English.find_word(&word.to_ascii_lowercase()).is_some()
}

/// From the first word to the last.
fn span(text: &str, run: &[&str]) -> Option<Range<usize>> {
    Some(range_in(text, run.first()?).start..range_in(text, run.last()?).end)
}

/// Runs of listed words. Where OCR `may_misread`, one word in six need not be listed.
pub(crate) fn find(text: &str, may_misread: bool) -> Vec<Range<usize>> {
    let all: Vec<(&str, bool)> = words(text).map(|word| (word, is_listed(word))).collect();
    let in_a_phrase = |one: &(&str, bool), next: &(&str, bool)| {
        let gap = &text[range_in(text, one.0).end..range_in(text, next.0).start];
        // Code and data join their words with other marks, and sentences end.
        let is_spacing =
            gap.chars().all(|letter| letter.is_whitespace() || letter.is_ascii_digit() || ".,):#|\"".contains(letter));
        let is_slip = |word: &str| may_misread && !COMMON.has(word);
        let goes_on = match (one.1, next.1) {
            (true, true) => true,
            (true, false) => is_slip(next.0),
            (false, true) => is_slip(one.0),
            (false, false) => false,
        };
        is_spacing && goes_on
    };
    let phrase = |run: &[(&str, bool)]| {
        let mut listed: Vec<&str> = run.iter().filter(|(_, listed)| *listed).map(|(word, _)| *word).collect();
        let (place, count) = (span(text, &listed)?, listed.len());
        listed.sort_unstable();
        listed.dedup();
        let enough = if may_misread { SHORTEST - 2 } else { SHORTEST };
        // A table's column repeats its words, and a random phrase hardly does.
        (run.len() >= SHORTEST && count >= enough && count * 6 >= run.len() * 5 - 10 && listed.len() >= SHORTEST - 3)
            .then_some(place)
    };
    all.chunk_by(in_a_phrase).filter(|run| run.len() >= SHORTEST).filter_map(phrase).collect()
}

/// The phrase in the text that follows a label, from any wallet's list of words.
pub(crate) fn after_label(rest: &str) -> Option<&str> {
    let rest = opening(rest, REACH);
    let (qualifier, value) = rest.split_once([':', '：', '=', '\n', '\t'])?;
    let is_word = |word: &&str| {
        word.chars().count() >= 3 && (is_listed(word) || !COMMON.has(word) && !word.contains(char::is_uppercase))
    };
    let run: Vec<&str> = words(value).take_while(is_word).collect();
    let listed = run.iter().take_while(|word| is_listed(word)).count();
    let is_phrase = qualifier.split_whitespace().count() <= 4 && (run.len() >= SHORTEST || listed >= SHORTEST_LABELLED);
    span(rest, &run).filter(|_| is_phrase).map(|place| &rest[place])
}

/// Whether a text is nothing but a phrase of some wallet's length, in words of another list.
pub(crate) fn is_a_phrase(text: &str) -> bool {
    let is_plain = text
        .chars()
        .all(|letter| letter.is_lowercase() || letter.is_whitespace() || letter.is_ascii_digit() || letter == '.');
    let all: Vec<&str> = words(text).collect();
    is_plain
        && [12, 13, 20, 24, 25, 33].contains(&all.len())
        && all.iter().all(|word| word.len() >= 3 && !COMMON.has(word))
}
