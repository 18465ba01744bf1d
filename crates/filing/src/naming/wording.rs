//! Trimming titles and summaries to size, and to what is safe in a file name or on a terminal.

use std::ops::Range;

use nisse_privacy::REDACTED;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::WORDS;

/// A verdict's title is shown in lists, and a file's name has room for more.
pub(crate) const TITLE_WORDS: usize = 6;
pub(crate) const NAME_WORDS: usize = 10;
const SUMMARY_WORDS: usize = 12;
/// Letters to a word, at most and on average. A Chinese or Japanese character counts as three.
const LETTERS_PER_WORD: usize = 12;

/// What does not show, and the mark of a letter that could not be decoded.
fn is_invisible(letter: char) -> bool {
    nisse_read::is_invisible(letter) || letter == char::REPLACEMENT_CHARACTER
}

/// The first `most` words, and whether any were cut.
fn first_words(text: &str, most: usize) -> (String, bool) {
    let visible: String =
        text.nfc().take(1000).filter(|letter| letter.is_whitespace() || !is_invisible(*letter)).collect();
    let words: Vec<&str> = visible.split_whitespace().collect();
    let joined = words[..words.len().min(most)].join(" ");
    let mut room = most * LETTERS_PER_WORD;
    let fits = |letter: &&str| {
        let width = if letter.starts_with(nisse_recall::stands_alone) { 3 } else { letter.len().div_ceil(8) };
        room.checked_sub(width).inspect(|left| room = *left).is_some()
    };
    let kept: String = joined.graphemes(true).take_while(fits).collect();
    let cut = words.len() > most || kept.len() < joined.len();
    (kept, cut)
}

/// At most six words, with nothing in them that any filesystem or shell treats specially.
pub(crate) fn tidy_title(title: &str) -> String {
    tidy(title, TITLE_WORDS)
}

fn tidy(title: &str, most: usize) -> String {
    let safe = |letter: char| match letter {
        '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|' | '`' | '$' | '_' | '：' | '｜' => ' ',
        _ => letter,
    };
    let title: String = title.replace(REDACTED, " ").chars().map(safe).collect();
    let words: Vec<&str> =
        title.split_whitespace().filter(|word| *word == "&" || word.contains(char::is_alphanumeric)).collect();
    let title = first_words(&words.join(" "), most).0;
    let balanced = title.matches(['(', '[']).count() == title.matches([')', ']']).count();
    let title = if balanced { title } else { title.replace(['(', '[', ')', ']'], "") };
    let loose = |letter: char| {
        !letter.is_alphanumeric()
            && (letter.is_ascii() && !"()[]+#%".contains(letter) || "–—…。、，！？“”■□●○◆•►▪".contains(letter))
    };
    title.trim_matches(loose).trim_start_matches(['#', '+']).trim().to_owned()
}

/// At most twelve words, on one line.
pub(crate) fn tidy_summary(summary: &str) -> String {
    match first_words(summary, SUMMARY_WORDS) {
        (words, true) => format!("{}…", words.trim_end_matches([',', ';', ':', '.', ' ', '…'])),
        (words, false) => words,
    }
}

/// Brings a long title down to `most` words that still say what it is, and makes it safe.
pub(crate) fn shorten(title: &str, most: usize) -> String {
    let mut words: Vec<&str> =
        title.split_whitespace().filter(|word| *word == "&" || word.contains(char::is_alphanumeric)).collect();
    let small = |word: &str| word == "&" || WORDS.is("small", word);
    // A subtitle goes first, and then a later clause.
    let is_a_break = |word: &&str| word.ends_with([':', ';', ',']);
    if let Some(end) = words.iter().take(most).skip(2).position(is_a_break).filter(|_| words.len() > most) {
        words.truncate(end + 3);
    }
    if words.len() > most {
        if ["a", "an", "the"].contains(&words[0].to_lowercase().as_str()) {
            words.remove(0);
        }
        let genre = words.iter().take(most + 8).skip(most).copied().find(|word| WORDS.is("genre", word));
        let genre = genre.filter(|_| !words.iter().take(most).any(|word| WORDS.is("genre", word)));
        words.truncate(most - usize::from(genre.is_some()));
        // "A Toolkit for Deep Learning Based" has lost its noun, so the whole phrase goes.
        if let Some(last) = words.iter().rposition(|word| small(word)).filter(|last| *last >= 3 && genre.is_none()) {
            words.truncate(last);
        }
        while words.len() > 1 && words.last().is_some_and(|word| small(word)) {
            words.pop();
        }
        words.extend(genre);
    }
    let short = tidy(&words.join(" "), most);
    if title.starts_with(char::is_uppercase) { capitalised(&short) } else { short }
}

/// A heading set in capitals, as it would be written in a name. Short words may be initials, and stay.
pub(crate) fn calm(text: &str) -> String {
    // A typesetter's capitals may leave a `ü` or a `ß` small.
    if text.contains(|letter: char| letter.is_ascii_lowercase())
        || !text.contains(|letter: char| letter.is_ascii_uppercase()) && text.contains(char::is_lowercase)
    {
        return text.to_owned();
    }
    let is_vowel = |letter: u8| b"AEIOU".contains(&letter);
    let is_a_syllable = |word: &str| {
        text.contains(' ')
            && matches!(word.as_bytes(), [_, middle, _] if is_vowel(*middle))
            && !WORDS.is("initials", word)
    };
    let word = |(index, word): (usize, &str)| match word.chars().filter(|letter| letter.is_alphabetic()).count() {
        _ if index > 0 && WORDS.is("small", word) => word.to_lowercase(),
        0..=3 if !WORDS.is("small", word) && !WORDS.is("short word", word) && !is_a_syllable(word) => word.to_owned(),
        _ if word.is_ascii() && !word.contains(['A', 'E', 'I', 'O', 'U', 'Y']) => word.to_owned(),
        _ if word.contains(|letter: char| letter.is_numeric() || letter == '&') => word.to_owned(),
        _ => word.split_inclusive('-').map(|part| capitalised(&part.to_lowercase().replace("i\u{307}", "i"))).collect(),
    };
    text.split_whitespace().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `text` with the ranges, which come in order, cut out.
pub(super) fn without(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for range in ranges {
        kept.push_str(&text[done..range.start.max(done)]);
        done = done.max(range.end);
    }
    kept + &text[done..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn long_titles_keep_what_they_are() {
        let cases = [
            (
                "The Master Services and Data Processing Framework Agreement",
                "Master Services and Data Processing Agreement",
            ),
            ("Notes on the growth of the moss in winter", "Notes on the growth"),
            ("../../etc/passwd: $(reboot)", "etc passwd (reboot)"),
            ("-rf \u{202e}fdp.exe\u{1b}", "rf fdp.exe"),
            ("Card [redacted] statement", "Card statement"),
            ("किराया समझौता", "किराया समझौता"),
        ];
        for (title, expected) in cases {
            assert_eq!(shorten(title, TITLE_WORDS), expected);
        }
        assert_eq!(calm("MUTUAL NON-DISCLOSURE AGREEMENT OF THE BBC"), "Mutual Non-Disclosure Agreement of the BBC");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_becomes_a_safe_short_title(text in "(.{0,12}[ ./\u{0}\n-]){0,12}") {
            let title = tidy_title(&text);
            prop_assert!(title.split_whitespace().count() <= 6 && tidy_summary(&text).split_whitespace().count() <= 12);
            prop_assert!(!title.contains(['/', '\0', '\n']) && !title.starts_with(['.', '-', ' ']), "{title:?}");
        }
    }
}
