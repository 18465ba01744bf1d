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

/// Which script a letter is of, roughly.
fn script(letter: char) -> u32 {
    match letter {
        ..'\u{250}' | '\u{1e00}'..='\u{1eff}' => 0,
        // Full-width Latin is what a Japanese scanner makes of other scripts.
        '\u{3040}'..'\u{ff00}' => 1,
        _ => u32::from(letter) >> 7,
    }
}

fn is_scrap(word: &str) -> bool {
    let scripts: Vec<u32> = word.chars().filter(|c| c.is_alphabetic()).map(script).collect();
    let is_mixed = scripts.windows(2).any(|pair| pair[0] != pair[1]);
    is_odd(word) || is_mixed || word.chars().count() <= 2 && scripts.first().is_some_and(|script| *script != 1)
}

/// Whether the text that a scanner has laid over its picture has many scraps, or several scripts at once.
pub fn is_poorly_recognised(text: &str) -> bool {
    let scripts: HashSet<u32> = text.chars().filter(|c| c.is_alphabetic()).map(script).collect();
    let words = || text.split_whitespace();
    scripts.len() > 2 || words().filter(|word| is_scrap(word)).count() * 3 > words().count()
}

/// Whether our OCR has about as many sound words in the layer's own script as the scanner's has.
pub fn is_no_worse(layer: &str, recognised: &str) -> bool {
    let sound = |text: &str, wanted: u32| -> usize {
        let is_wanted = |word: &&str| word.chars().find(|c| c.is_alphabetic()).map(script) == Some(wanted);
        text.split_whitespace().filter(|word| !is_scrap(word)).filter(is_wanted).map(str::len).sum()
    };
    let scripts: HashSet<u32> = layer.chars().filter(|c| c.is_alphabetic()).map(script).collect();
    let main = scripts.into_iter().max_by_key(|script| (sound(layer, *script), *script)).unwrap_or(0);
    sound(recognised, main) * 5 >= sound(layer, main) * 4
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scanners_text_gives_way_only_if_it_is_poor_and_ours_is_not() {
        let (poor, sound) = ("Mote! Mühlweg 4 ΤΟΤΑΙΙ 1٥0 тяо Rechnung", "Motel Mühlweg 4 TOTAL 100 Rechnung");
        assert!(is_poorly_recognised(poor) && is_no_worse(poor, sound));
        for text in [sound, "Счёт на оплату услуг, Alder Mill", "請 求 書 合 計 Alder"] {
            assert!(!is_poorly_recognised(text), "{text}");
        }
        assert!(!is_no_worse("Счёт на оплату услуг μ Alder", "Cuet onnary ycnyr Alder"));
    }
}
