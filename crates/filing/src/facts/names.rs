//! The names of firms and people: their shape, and when two spellings are one name.

use nisse_privacy::REDACTED;
use unicode_normalization::UnicodeNormalization;

use super::WORDS;
use super::amounts::is_sign;
use super::kind::FileKind;
use super::locales::{COUNTRIES, is_month};
use super::page::word_count;
use crate::naming::{calm, capitalised};
use crate::phrases::Found;

/// Equal for spellings that differ in case, accents, spacing or punctuation.
pub(crate) fn key(name: &str) -> String {
    name.nfd().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether one name is the other, or its first words: "Alder" and "Alder Mill".
pub(super) fn are_kin(one: &str, other: &str) -> bool {
    let mut pairs = one.split(' ').zip(other.split(' '));
    key(one) == key(other) || pairs.all(|(one, other)| key(one) == key(other)) && one.len().min(other.len()) > 3
}

/// Whether it is made of words that any paper may have, as "Customer Service" is.
pub(crate) fn is_everyday(name: &str) -> bool {
    let is_common = |word: &str| {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_whole = |found: &Found| found.range.len() == bare.len();
        bare.chars().count() < 2 || is_month(bare) || is_sign(bare) || WORDS.find(bare).iter().any(is_whole)
    };
    name.split([' ', '-']).all(is_common)
}

/// Whether it looks like a logo or a barcode that was taken for letters.
pub(super) fn is_scrap(name: &str) -> bool {
    let is_odd = |word: &str| {
        let has_vowel = !word.is_ascii() || word.contains(|letter| "aeiouyAEIOUY".contains(letter));
        word.len() > 24 && word.is_ascii() || word.len() > 4 && !has_vowel
    };
    name.split(' ').all(|word| word.len() <= 2)
        || name.split(' ').any(is_odd)
        || name.contains(['!', ';', '*', '~', '\\', '+', '>'])
}

/// A name that is all in small letters, as a logo or an address has it, is written as any other.
pub(super) fn with_capitals(name: &str) -> String {
    match name.contains(char::is_uppercase) {
        true => name.to_owned(),
        false => name.split_inclusive([' ', '-']).map(capitalised).collect(),
    }
}

/// The capitalised words that a text opens with.
pub(super) fn opening_name(text: &str) -> &str {
    let clause = text.split([',', '(', '!']).next().unwrap_or_default();
    let is_of_a_name = |word: &&str| {
        word.starts_with(|it: char| it.is_uppercase() || it.is_numeric()) && !WORDS.is("particle", word)
            || word.trim() == "&"
    };
    let mut length = 0;
    for word in clause.split_inclusive(' ').take_while(is_of_a_name) {
        length += word.len();
        if word.ends_with(". ") && word.len() > 5 {
            break;
        }
    }
    &clause[..length]
}

/// Whether `text` has the shape of a name. One that came with a legal form may have any words in it.
pub(crate) fn could_be_a_name(text: &str, incorporated: bool) -> bool {
    let letters = text.chars().filter(|letter| letter.is_alphabetic()).count();
    let is_form_word = |group: &&str| {
        ["label", "customer", "issuer", "greeting", "closing", "street", "total", "sales tax", "own number"]
            .contains(group)
            || FileKind::ALL.iter().any(|kind| kind.word() == *group)
    };
    // "Main Street Garage" is no street.
    let is_excused = |group: &str| group == "street" && WORDS.has("trade", text);
    let has_form_word = || {
        WORDS
            .find(text)
            .iter()
            .map(|found| WORDS.groups()[found.group])
            .any(|group| is_form_word(&group) && !is_excused(group))
    };
    let is_country = || COUNTRIES.iter().flat_map(|country| &country.names).any(|name| name.eq_ignore_ascii_case(text));
    let is_one_small_word = !text.contains(|letter: char| letter == ' ' || letter.is_uppercase());
    let is_a_domain = text.to_lowercase().starts_with("www.") || is_one_small_word && text.contains('.');
    (1..=5).contains(&text.split_whitespace().count())
        && (if incorporated || !text.is_ascii() { 2 } else { 3 }..=45).contains(&letters)
        && text.chars().filter(char::is_ascii_digit).count() < if incorporated { 4 } else { 2 }
        && !text.contains([':', '@', '/', '#', '[', ']', '{', '=', '?', '_', '%', '$', '€', '<'])
        && !is_a_domain
        && (incorporated || !text.ends_with(char::is_numeric) && text.contains('(') == text.contains(')'))
        && !WORDS.is("placeholder", text)
        && !text.ends_with(" No")
        && !is_sign(text)
        && !text.contains(REDACTED.trim_matches(['[', ']']))
        && text.split(' ').next().is_none_or(|first| first.trim_end_matches('.').parse::<u32>().is_err())
        && (incorporated || !is_month(text) && !is_country() && !has_form_word())
}

/// A name without its legal form, its honorific or a last word for the paper, and whether it had a legal form.
pub(super) fn bare(text: &str) -> (String, bool) {
    // A branch's number follows a chain's name.
    let mut text = text
        .rsplit_once(" #")
        .filter(|(_, number)| number.trim().parse::<u32>().is_ok())
        .map_or(text, |(name, _)| name)
        .trim();
    for title in WORDS.find_in("honorific", text).take(1) {
        text = if title.start == 0 { &text[title.end..] } else { &text[..title.start] };
    }
    // "AB" and "SA" are legal forms only in capitals, and "limited" only at the end or with one.
    let is_form = |form: &std::ops::Range<usize>| {
        let (word, rest) = (&text[form.clone()], text[form.end..].trim_start());
        // Two letters may be anything, unless they end the name.
        let is_inside =
            word.len() == 2 && rest.starts_with(char::is_alphanumeric) && !text.contains(char::is_lowercase);
        !is_inside && (!word.starts_with(char::is_lowercase) || word.contains('.'))
    };
    let form = WORDS.find_in("legal form", text).find(is_form);
    let name = match &form {
        Some(form) if text[..form.start].trim().is_empty() && WORDS.is("leading form", &text[form.clone()]) => {
            &text[form.end..]
        }
        // "Alder Corp Innovations" goes on.
        Some(form)
            if text[form.end..].starts_with(' ')
                && WORDS.is("inner form", &text[form.clone()])
                && word_count(text) <= 4
                && !WORDS.has("legal form", &text[form.end..]) =>
        {
            text
        }
        Some(form) => last_name_in(&text[..form.start]),
        None => text,
    };
    let found = WORDS.find(name);
    let mut papers = found.iter().filter(|word| {
        FileKind::ALL.iter().any(|kind| {
            kind.word() == WORDS.groups()[word.group] && (kind.is_about_money() || *kind == FileKind::Ticket)
        })
    });
    let paper = papers.find(|word| word.range.end == name.trim_end().len());
    let name = paper.map_or(name, |paper| &name[..paper.range.start]);
    let name = name.trim_end().strip_suffix(".com").unwrap_or(name).replace(['®', '™'], "");
    let words: Vec<&str> = name.trim_matches(|letter: char| !letter.is_alphanumeric()).split_whitespace().collect();
    (calm(&words.join(" ").replace(['«', '»', '"', '“', '”'], "")), form.is_some())
}

/// In "Thanks for using Alder Mill", the name is the capitalised words at the end.
fn last_name_in(text: &str) -> &str {
    let is_of_a_name = |word: &&str| !word.starts_with(char::is_lowercase) || WORDS.is("particle", word);
    let words: Vec<&str> = text.split_inclusive(' ').rev().take_while(is_of_a_name).collect();
    let length: usize =
        words.iter().rev().skip_while(|word| word.starts_with(char::is_lowercase)).map(|word| word.len()).sum();
    if length > 0 { &text[text.len() - length..] } else { text }
}
