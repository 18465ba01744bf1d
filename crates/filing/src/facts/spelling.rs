//! One spelling for digits, signs and spaced-out words, so that the readers of facts need know no other.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// OCR takes a full stop for a comma, and sees a space beside either.
static MISREAD: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
    [
        (r"(?-u)\b([0-3][0-9])[.,] ?([01][0-9])[.,] ?(20[0-9]{2})\b", "$1.$2.$3"),
        (r"([0-9]) ?([.,]) ([0-9]{2})([\t\n]| [^0-9]|$)", "$1$2$3$4"),
    ]
    .map(|(pattern, mended)| (Regex::new(pattern).expect("the patterns are tested"), mended))
});

/// Lines and cells stay as they are.
pub(super) fn plain(text: &str, scanned: bool) -> String {
    let letter = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' | '\u{ffe5}' => letter.nfkc().next().unwrap_or(letter),
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' | '\u{e50}'..='\u{e59}' => char::from(b'0' + letter as u8 % 16),
        '’' | '´' => '\'',
        '−' => '-',
        _ => letter,
    };
    let mut text = closed_up(&text.chars().map(letter).collect::<String>());
    for (pattern, mended) in MISREAD.iter().filter(|_| scanned) {
        text = pattern.replace_all(&text, *mended).into_owned();
    }
    text
}

/// Titles are often spaced out: `I N V O I C E`, `請 求 書`.
pub(super) fn closed_up(text: &str) -> String {
    let is_spaced_out = |cell: &str| {
        let least = if cell.starts_with(nisse_recall::stands_alone) { 2 } else { 4 };
        let is_a_letter = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
        cell.split(' ').all(is_a_letter) && cell.split(' ').count() >= least
    };
    let cell = |cell: &str| if is_spaced_out(cell.trim_end()) { cell.replace(' ', "") } else { cell.to_owned() };
    text.split_inclusive(['\t', '\n']).map(cell).collect()
}
