//! The shapes of postal addresses, by which the name above one is known.

use super::WORDS;
use super::calendar::dates_in;
use super::page::word_count;

/// A street with its number, or a town with its postcode.
pub(super) fn is_address(text: &str) -> bool {
    let is_postcode = |word: &str| (4..=6).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_digit());
    let is_cents = |four: &[u8]| matches!(four, [b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9']);
    let is_plain = || {
        (text.len() < 30 || text.split([' ', ',', '-']).any(is_postcode))
            && (1..=6).contains(&word_count(text))
            && !text.contains([':', '#', '@', '€', '$'])
            && !text.as_bytes().windows(4).any(is_cents)
            && dates_in(text).next().is_none()
            && !WORDS.has("label", text)
    };
    text.contains(|letter: char| letter.is_ascii_digit()) && (WORDS.has("street", text) || is_plain())
}

/// A cell's pieces between its separators, each with what stands before it. A comma before a legal form is none.
pub(super) fn parts(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_separator = |(at, mark): &(usize, char)| match mark {
        ',' => {
            let rest = &cell[at + 1..];
            !rest.starts_with('-') && !WORDS.is("legal form", rest.split(',').next().unwrap_or_default())
        }
        '-' | '/' => cell[..*at].ends_with(' ') && cell[at + 1..].starts_with(' '),
        _ => "|•·:–—∙⋅●".contains(*mark),
    };
    let mut next = 0;
    let parts = cell.char_indices().filter(is_separator).chain([(cell.len(), ' ')]).map(move |(end, mark)| {
        let start = next;
        next = end + mark.len_utf8();
        (&cell[..start], &cell[start..end])
    });
    parts.filter(|(_, part)| !part.trim().is_empty())
}

/// The small line above the address in a window envelope: the sender's name, street and town.
pub(super) fn is_return_address(cell: &str) -> bool {
    let parts: Vec<&str> = parts(cell).map(|(_, part)| part).take(3).collect();
    matches!(parts[..], [name, street, town] if !is_address(name) && is_address(street) && is_address(town))
}
