//! The vocabulary in `words.txt`, and what a single word looks like.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

/// The phrases of one group in `words.txt`, folded.
pub(crate) fn group(name: &str) -> impl Iterator<Item = String> {
    let heading = format!("[{name}]");
    let lines = include_str!("words.txt").lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).flat_map(|line| line.split(", ")).map(fold)
}

/// A group of words to look things up in.
pub(crate) struct Words(HashSet<String>);

pub(crate) static ACCOUNT: LazyLock<Words> = LazyLock::new(|| Words(group("account").collect()));
pub(crate) static ABOUT: LazyLock<Words> = LazyLock::new(|| Words(group("about").collect()));
pub(crate) static ADJECTIVE: LazyLock<Words> = LazyLock::new(|| Words(group("adjective").collect()));
pub(crate) static COMMON: LazyLock<Words> = LazyLock::new(|| Words(group("common").collect()));
pub(crate) static CONJUNCTION: LazyLock<Words> = LazyLock::new(|| Words(group("conjunction").collect()));
pub(crate) static COPULA: LazyLock<Words> = LazyLock::new(|| Words(group("copula").collect()));
pub(crate) static PLACEHOLDER: LazyLock<Words> = LazyLock::new(|| Words(group("placeholder").collect()));

impl Words {
    /// Whether this is one of them, punctuation around it apart.
    pub(crate) fn has(&self, word: &str) -> bool {
        self.0.contains(&fold(word.trim_matches(|letter: char| !letter.is_alphanumeric())))
    }

    /// Whether a text holds one of them as a word.
    pub(crate) fn any_in(&self, text: &str) -> bool {
        text.split(|letter: char| !letter.is_alphanumeric()).any(|word| self.has(word))
    }
}

/// One character for each: in lower case, without a Latin accent, and with a space for what joins words.
pub(crate) fn fold_letter(letter: char) -> char {
    let plain = match letter {
        '_' | '-' | '.' | '\u{a0}' | '\u{202f}' | '\u{2011}' => ' ',
        '’' => '\'',
        'ł' | 'Ł' => 'l',
        'ø' | 'Ø' => 'o',
        'ð' => 'd',
        'ı' => 'i',
        'À'..='ɏ' | 'Ḁ'..='ỿ' | '！'..='～' => letter.nfkd().next().unwrap_or(letter),
        _ => letter,
    };
    plain.to_lowercase().next().unwrap_or(plain)
}

pub(crate) fn fold(text: &str) -> String {
    text.chars().map(fold_letter).collect()
}

/// Whether a letter is of a script that sets no spaces around a label.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// A word without the quotes, brackets and punctuation that a sentence puts around it.
pub(crate) fn bare(word: &str) -> &str {
    word.trim_start_matches(['(', '[', '"', '\'', '“', '‘', '„', '«', '`', '*'])
        .trim_end_matches([')', ']', '"', '\'', '”', '’', '»', '`', '*', '.', ',', ';', ':', '。'])
}

/// Whether a word is a date in figures.
pub(crate) fn is_date(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['-', '.', '/']).collect();
    let lengths: Vec<usize> = parts.iter().map(|part| part.len()).collect();
    parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        && matches!(lengths[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
}

fn is_address(word: &str) -> bool {
    let is_mail = word.split_once('@').is_some_and(|(_, host)| {
        host.rsplit_once('.').is_some_and(|(_, top)| top.len() >= 2 && top.chars().all(char::is_alphabetic))
    });
    is_mail || word.contains("://") || word.starts_with(['/', '~']) || word.starts_with("www.")
}

/// Whether a word beside a label is no word of a language: it has a digit, a symbol or a capital inside.
pub(crate) fn is_unlike_a_word(word: &str) -> bool {
    let word = bare(word);
    let has_inner_capital =
        word.chars().zip(word.chars().skip(1)).any(|(one, next)| one.is_lowercase() && next.is_uppercase());
    let has_symbol = word.trim_end_matches(['!', '?']).contains(['!', '#', '$', '%', '^', '&', '*', '+', '@', '?']);
    word.chars().count() >= 5
        && word.contains(char::is_alphabetic)
        && (word.contains(|letter: char| letter.is_ascii_digit()) || has_symbol || has_inner_capital)
        && !is_address(word)
        && !word.contains(is_unspaced)
}

/// Whether a word looks like a password with no label to say so: it mixes letters with digits more than a product's
/// name does, or has both and a symbol.
pub fn looks_like_a_password(word: &str) -> bool {
    let word = bare(word);
    let has = |class: fn(&u8) -> bool| word.as_bytes().iter().any(class);
    let is_turn = |pair: &[u8]| pair.iter().any(u8::is_ascii_digit) && pair.iter().any(u8::is_ascii_alphabetic);
    let turns = word.as_bytes().windows(2).filter(|pair| is_turn(pair)).count();
    let both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let has_symbol = word.contains(['!', '#', '$', '%', '^', '&', '*', '@', '?']);
    let is_checksum = word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    (8..=128).contains(&word.len())
        && word.is_ascii()
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && (has_symbol || turns >= 4 || both_cases && turns >= 2)
        && !is_checksum
        && !is_address(word)
}

/// Each word of a text, with where it starts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_whitespace().map(move |word| (offset_in(text, word), word))
}

/// Where a slice of `text` starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The stretch of `text` that a slice of it covers.
pub(crate) fn range_in(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = offset_in(text, part);
    start..start + part.len()
}

/// At most `bytes` of the start of a text.
pub(crate) fn opening(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
