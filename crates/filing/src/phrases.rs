//! Lists of words and phrases in many languages, and finding them in a text.
//!
//! A list is a file of `[group]` lines, each followed by phrases that are separated by commas. Phrases are in lower
//! case and match whole words; a `*` at either end lets the word go on there. A long one also matches without its
//! accents, which OCR in another language drops.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A compiled list.
pub(crate) struct Phrases {
    groups: Vec<&'static str>,
    /// Each phrase as written, and its group's index.
    phrases: Vec<(&'static str, usize)>,
    finder: AhoCorasick,
}

/// One phrase, found.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub(crate) group: usize,
    pub(crate) phrase: &'static str,
    /// Where it stands in the text, extended to the whole word.
    pub(crate) range: Range<usize>,
}

fn continues_word(letter: char) -> bool {
    letter.is_alphanumeric() && !nisse_recall::stands_alone(letter)
}

/// Lower case and plain spaces, with every letter at its old offset.
fn fold(text: &str) -> String {
    let same_length = |letter: char| match letter {
        '\t' | '\n' | '_' => ' ',
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        _ => letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8()).unwrap_or(letter),
    };
    text.chars().map(same_length).collect()
}

/// None for a phrase that has no accents, or is so short that it would become another word.
fn unaccented(phrase: &str) -> Option<String> {
    let bare = || phrase.nfd().filter(|letter| !is_combining_mark(*letter)).collect::<String>();
    (!phrase.is_ascii()).then(bare).filter(|bare| bare.is_ascii() && bare.len() >= 7)
}

impl Phrases {
    pub(crate) fn parse(list: &'static str) -> Self {
        let (mut groups, mut phrases) = (Vec::new(), Vec::new());
        for line in list.lines().filter(|line| !line.starts_with('#')) {
            match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                Some(group) => {
                    assert!(!groups.contains(&group), "two groups are called {group}");
                    groups.push(group);
                }
                None => phrases.extend(
                    line.split(',')
                        .map(str::trim)
                        .filter(|phrase| !phrase.is_empty())
                        .map(|phrase| (phrase, groups.len() - 1)),
                ),
            }
        }
        let twins: Vec<(String, (&str, usize))> =
            phrases.iter().filter_map(|(phrase, group)| Some((unaccented(phrase)?, (*phrase, *group)))).collect();
        let spellings = phrases.iter().map(|(phrase, _)| *phrase).chain(twins.iter().map(|(twin, _)| twin.as_str()));
        // Full tables for the second letters too would take most of a megabyte of the resting daemon.
        let finder = AhoCorasick::builder().dense_depth(1).build(spellings.map(|spelling| spelling.trim_matches('*')));
        phrases.extend(twins.into_iter().map(|(_, phrase)| phrase));
        Self { groups, phrases, finder: finder.expect("the lists are small, and tested") }
    }

    pub(crate) fn groups(&self) -> &[&'static str] {
        &self.groups
    }

    /// Every phrase in `text`, from the left, the longer first where two start together.
    pub(crate) fn find(&self, text: &str) -> Vec<Found> {
        self.find_where(text, |_| true)
    }

    fn find_where(&self, text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Found> {
        let folded = fold(text);
        let word_length = |letters: &mut dyn Iterator<Item = char>| -> usize {
            letters.take_while(|letter| continues_word(*letter)).take(40).map(char::len_utf8).sum()
        };
        let check = |found: aho_corasick::Match| {
            let (phrase, group) = self.phrases[found.pattern().as_usize()];
            let bare = phrase.trim_matches('*');
            let before = if bare.starts_with(continues_word) {
                word_length(&mut folded[..found.start()].chars().rev())
            } else {
                0
            };
            let after =
                if bare.ends_with(continues_word) { word_length(&mut folded[found.end()..].chars()) } else { 0 };
            let whole = (before == 0 || phrase.starts_with('*')) && (after == 0 || phrase.ends_with('*'));
            whole.then(|| Found { group, phrase: bare, range: found.start() - before..found.end() + after })
        };
        let all = self.finder.find_overlapping_iter(&folded);
        let wanted = all.filter(|found| is_wanted(self.groups[self.phrases[found.pattern().as_usize()].1]));
        let mut found: Vec<Found> = wanted.filter_map(check).collect();
        found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
        found
    }

    /// The phrases of one group in `text`.
    pub(crate) fn find_in(&self, group: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.find_where(text, |other| other == group).into_iter().map(|found| found.range)
    }

    /// Those of some groups that have a phrase in `text` which is not a part of a longer one of theirs.
    pub(crate) fn outermost(&self, groups: &[&str], text: &str) -> Vec<&'static str> {
        let found = self.find_where(text, |group| groups.contains(&group));
        let is_inside = |inner: &Found, outer: &Found| {
            outer.range.start <= inner.range.start
                && inner.range.end <= outer.range.end
                && outer.phrase.len() > inner.phrase.len()
        };
        let outermost = found.iter().filter(|inner| !found.iter().any(|outer| is_inside(inner, outer)));
        outermost.map(|found| self.groups[found.group]).collect()
    }

    /// Whether `text` holds a phrase of the group.
    pub(crate) fn has(&self, group: &str, text: &str) -> bool {
        self.find_in(group, text).next().is_some()
    }

    /// Whether `text`, punctuation apart, is just a phrase of the group.
    pub(crate) fn is(&self, group: &str, text: &str) -> bool {
        let text = text.trim_matches(|letter: char| !letter.is_alphanumeric());
        self.find_in(group, text).any(|range| range.len() == text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_unless_starred_or_written_without_spaces() {
        let list = Phrases::parse("# note\n[a]\nbill, amount due\n[b]\n*rechnung, 請求書, счёт*");
        let text = "İ BILL, billion. Amount\tdue: Stromrechnung, Rechnungen, 4月の請求書です, СЧЁТА";
        let found: Vec<_> = list.find(text).into_iter().map(|found| (found.group, &text[found.range])).collect();
        assert_eq!(found, [(0, "BILL"), (0, "Amount\tdue"), (1, "Stromrechnung"), (1, "請求書"), (1, "СЧЁТА")]);
        assert!(list.is("a", "Bill:") && !list.is("a", "Bill Smith") && !list.has("b", "bill"));
    }
}
