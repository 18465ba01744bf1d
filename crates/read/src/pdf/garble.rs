//! Tells a text layer that is not the page's words, as a font with a wrong character map gives.

use std::collections::HashSet;

/// Fewer characters than this say nothing either way.
const ENOUGH_CHARS: usize = 40;

/// Whether most of a text is unlike the words of any language.
pub fn is_suspect(text: &str) -> bool {
    let length = |word: &str| word.chars().count();
    let all: usize = text.split_whitespace().map(length).sum();
    let odd: usize = text.split_whitespace().filter(|word| is_odd(word)).map(length).sum();
    all >= ENOUGH_CHARS && odd * 2 > all
}

fn is_odd(word: &str) -> bool {
    let inner: Vec<char> = word.trim_matches(|c: char| !c.is_alphanumeric()).chars().collect();
    let count = |wanted: fn(&char) -> bool| inner.iter().filter(|c| wanted(c)).count();
    let has_symbol = count(|c| "!\"#$%&*;<=>?[\\]^`{|}~".contains(*c)) > 0 && !word.contains("://");
    let is_unspeakable =
        count(char::is_ascii_alphabetic) >= 5 && count(|c| "aeiouyAEIOUY".contains(*c) || !c.is_ascii()) == 0;
    let is_all_accents = inner.len() >= 4 && count(|c| ('\u{a1}'..='\u{24f}').contains(c)) * 4 > inner.len() * 3;
    let capitals_within = inner.windows(2).filter(|pair| pair[0].is_lowercase() && pair[1].is_uppercase()).count();
    has_symbol || is_unspeakable || is_all_accents || capitals_within >= 3
}

/// Whether OCR saw much that the layer lacks. Where both say the same, the layer is the more exact.
pub fn adds_to(layer: &str, recognised: &str) -> bool {
    let known: HashSet<&str> = words(layer).collect();
    let (old, new): (Vec<&str>, Vec<&str>) = words(recognised).partition(|word| known.contains(word));
    layer.is_empty() || new.len() > old.len().max(2)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() >= 3)
}
