//! Finds a word inside a longer one, as German, Dutch and the Nordic languages need.
//!
//! The index can only match the start of a word, so it also holds the tails of a document's long words.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Letters in a word that may be a compound, and in the shortest part that is looked for.
const COMPOUND: RangeInclusive<usize> = 10..=45;
const PART: usize = 5;
/// A compound's first part has at least this many letters.
const FIRST_PART: usize = 3;
/// Sets tails apart from words, which never hold it.
const TAIL: char = '§';

fn is_compound(word: &str) -> bool {
    COMPOUND.contains(&word.chars().count()) && word.chars().all(char::is_alphabetic)
}

fn is_part(term: &str) -> bool {
    term.chars().count() >= PART && term.chars().all(char::is_alphabetic)
}

/// Folded words with spaces between them, followed by their tails.
pub(crate) fn with_tails(words: &str) -> String {
    let mut tails = BTreeSet::new();
    for word in words.split(' ').filter(|word| is_compound(word)) {
        tails.insert(word);
        let later = word.char_indices().skip(FIRST_PART).map(|(at, _)| &word[at..]);
        tails.extend(later.filter(|tail| is_part(tail)));
    }
    tails.into_iter().fold(words.to_owned(), |all, tail| all + &format!(" {TAIL}{tail}"))
}

/// An FTS5 expression for a term as a part of a longer word, if it can be one.
pub(crate) fn expression(term: &str) -> Option<String> {
    is_part(term).then(|| format!("\"{TAIL}{term}\"*"))
}

pub(crate) fn is_inside(term: &str, word: &str) -> bool {
    word.len() > term.len() && word.contains(term) && is_part(term) && is_compound(word)
}
