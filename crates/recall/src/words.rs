//! Splits text into words that compare equal whatever their case and accents.
//!
//! Scripts that are written without spaces give a word for each character, so any run of them is a phrase.
//! The index holds these words: a change here needs a migration that fills it again.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// Characters in a phrase that is too long to be a part of another word by chance.
const LONG: usize = 6;

/// A folded word, and where it stands in the text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub folded: String,
    pub place: Range<usize>,
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.folded
    }
}

/// Text with one spelling for each character: ligatures, full-width forms and separate accents are gone.
pub(crate) fn normalised(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfkc().collect() }
}

/// Thai, Lao, Burmese, Khmer, Japanese, Chinese, and Korean, which joins its particles to its nouns.
pub fn stands_alone(letter: char) -> bool {
    matches!(u32::from(letter), 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x3007 | 0x3040..=0x30ff
        | 0x3400..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}

/// Accents, Hebrew and Arabic vowel marks, which writers leave out at will, and the soft hyphen.
fn is_optional(mark: char) -> bool {
    matches!(u32::from(mark), 0xad | 0x300..=0x36f | 0x591..=0x5bd | 0x64b..=0x65f | 0xfe00..=0xfe0f)
}

fn fold(letter: char, into: &mut String) {
    if letter.is_ascii() || stands_alone(letter) {
        return into.push(letter.to_ascii_lowercase());
    }
    for lower in letter.to_lowercase() {
        decompose_canonical(lower, |part| match part {
            'ß' => into.push_str("ss"),
            'æ' => into.push_str("ae"),
            'œ' => into.push_str("oe"),
            'ø' => into.push('o'),
            'ł' => into.push('l'),
            'đ' => into.push('d'),
            'ı' => into.push('i'),
            'ς' => into.push('σ'),
            _ => into.extend(Some(part).filter(|part| !is_optional(*part))),
        });
    }
}

/// Shows `visit` each word of [`normalised`] text, and its place.
fn each_word(text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
    let (mut word, mut start, mut alone) = (String::new(), 0, false);
    for (at, letter) in text.char_indices().chain([(text.len(), ' ')]) {
        let spells =
            letter.is_alphanumeric() || !letter.is_ascii() && (is_combining_mark(letter) || is_optional(letter));
        if !word.is_empty() && (!spells || alone || stands_alone(letter)) {
            visit(&word, start..at);
            word.clear();
        }
        if spells {
            start = if word.is_empty() { at } else { start };
            alone = stands_alone(letter);
            fold(letter, &mut word);
        }
    }
}

/// The words of [`normalised`] text.
pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    each_word(text, |folded, place| words.push(Word { folded: folded.to_owned(), place }));
    words
}

/// The words of any text, without case or accents, and with a space between them.
pub fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    each_word(&normalised(text), |word, _| spaced.extend([" ", word]));
    spaced.trim_start().to_owned()
}

/// Words to look for in a row, whatever their case, accents and punctuation.
#[derive(Clone, Debug)]
pub struct Phrase(String);

impl Phrase {
    /// The phrase, if the text has a letter or a digit.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self(spaced(text))).filter(|phrase| !phrase.0.is_empty())
    }

    /// Whether a text holds it. A long phrase counts even inside longer words; "Ann" is not in "planning".
    pub fn is_in(&self, text: &str) -> bool {
        if self.0.chars().count() >= LONG { spaced(text).contains(&self.0) } else { self.stands_in(text) }
    }

    /// Whether a text holds it, or is four or more of its words in a row, as a title cut from a long phrase is.
    pub fn overlaps(&self, text: &str) -> bool {
        let words = spaced(text);
        self.is_in(text) || words.split(' ').count() >= 4 && words.len() >= 16 && self.0.contains(&words)
    }

    /// Whether a text holds it as whole words.
    pub fn stands_in(&self, text: &str) -> bool {
        format!(" {} ", spaced(text)).contains(&format!(" {} ", self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_width_make_no_difference() {
        for (text, expected) in [
            ("Café CRÈME, cafe\u{301}", "cafe creme cafe"),
            ("Straße Blåbærsyltetøy İstanbul ΟΔΌΣ", "strasse blabaersyltetoy istanbul οδοσ"),
            ("src/main.rs:12 O’Brien's \"ﬁle\" Sil\u{ad}be", "src main rs 12 o brien s file silbe"),
            ("ＰＤＦの請求書ｶﾞ。", "pdf の 請 求 書 ガ"),
            ("हिन्दी 파일을", "हिन्दी 파 일 을"),
            ("-- ❤\u{fe0f} *", ""),
        ] {
            assert_eq!(spaced(text), expected);
        }
    }
}
