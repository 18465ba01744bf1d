//! Runs of digits that are shaped like a card number or an IBAN, whatever their checksum says.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::patterns::ascii;

/// What OCR makes of digits.
const LIKE_DIGITS: &str = "OoQD@Øe©Il|i!]ZzASs$§GbéT?B&gq";
const IBAN_COUNTRIES: &str = "AD AE AL AT AZ BA BE BG BH BI BR BY CH CR CY CZ DE DJ DK DO EE EG ES FI FK FO FR GB GE \
    GI GL GR GT HN HR HU IE IL IQ IS IT JO KW KZ LB LC LI LT LU LV LY MC MD ME MK MN MR MT MU NI NL NO OM PK PL PS PT \
    QA RO RS RU SA SC SD SE SI SK SM SO ST SV TL TN TR UA VA VG XK YE";
/// No number is broken into more groups than this, which keeps the search linear.
const MOST_GROUPS: usize = 12;

/// A UUID and a decimal or a time are each taken whole, so that their digits join no number.
static GROUPS: LazyLock<Regex> =
    LazyLock::new(|| ascii(r"\w{8}(?:-\w{4}){3}-\w{12}|[0-9]{1,3}(?:[.:][0-9]+)+|(?:[A-Za-z0-9@$?&]|(?u:[Øé©§]))+"));

/// Four groups of four characters of any kind: under the pointer, a digit may be read as anything.
static FOURS: LazyLock<Regex> = LazyLock::new(|| ascii(r"\b[3-6](?u:[^ \t\n]){3}(?:[ -](?u:[^ \t\n]){4}){3}"));

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let places: Vec<Range<usize>> = GROUPS.find_iter(text.as_bytes()).map(|group| group.range()).collect();
    // A tab is the edge of a cell.
    let joined = |a: &Range<usize>, b: &Range<usize>| {
        let gap = &text[a.end..b.start];
        gap.chars().count() <= 3 && gap.chars().all(|c| " -–—~.,_'‘\u{a0}".contains(c)) && !gap.starts_with(", ")
    };
    let fours = FOURS.find_iter(text.as_bytes()).map(|fours| fours.range());
    let mut found: Vec<_> = fours.filter(|fours| (14..16).contains(&digits(&text[fours.clone()]))).collect();
    for places in places.chunk_by(joined) {
        let groups: Vec<&str> = places.iter().map(|place| &text[place.clone()]).collect();
        for first in 0..groups.len() {
            let rest = &groups[first..groups.len().min(first + MOST_GROUPS)];
            let label = label_length(rest[0]);
            let rest = [&[&rest[0][label..]], &rest[1..]].concat();
            let count = iban_groups(&rest).or_else(|| (1..=rest.len()).rfind(|&count| is_card(&rest[..count])));
            found.extend(count.map(|count| places[first].start + label..places[first + count - 1].end));
        }
    }
    found
}

/// The length of a word that has lost the space between it and a number.
fn label_length(group: &str) -> usize {
    let letters = group.bytes().take_while(u8::is_ascii_lowercase).count();
    let is_word = letters >= 2 && group[..letters].contains(|c| c > 'f' && !LIKE_DIGITS.contains(c));
    if is_word && letters < group.len() { letters } else { 0 }
}

fn digits(group: &str) -> usize {
    group.bytes().filter(u8::is_ascii_digit).count()
}

/// Characters that are not digits and do not look like them.
fn strangers(group: &str) -> usize {
    group.chars().filter(|&c| !c.is_ascii_digit() && !LIKE_DIGITS.contains(c)).count()
}

fn is_card(groups: &[&str]) -> bool {
    let total = |count: fn(&str) -> usize| groups.iter().map(|group| count(group)).sum::<usize>();
    let length = total(|group| group.chars().count());
    if !(14..=19).contains(&length) || total(digits) * 3 < length * 2 || total(strangers) > 1 {
        return false;
    }
    let lengths: Vec<usize> = groups.iter().map(|group| group.chars().count()).collect();
    if groups.iter().zip(&lengths).any(|(group, &length)| digits(group) == 0 && length > 2) {
        return false;
    }
    let near = |shape: &[usize]| {
        lengths.len() == shape.len() && lengths.iter().zip(shape).map(|(a, b)| a.abs_diff(*b)).sum::<usize>() <= 1
    };
    // Spaces that a card does not have, in a number of just the right length.
    let strays = |breaks: &[usize]| {
        let ends = lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)));
        ends.skip(1).filter(|end| !breaks.contains(end)).count()
    };
    let years = groups.iter().filter(|group| group.starts_with("19") || group.starts_with("20")).count() >= 3;
    let issued =
        matches!(groups[0].as_bytes(), [b'3'..=b'6' | b'A' | b'S' | b'G' | b'$', ..] | [b'2', b'2'..=b'7', ..]);
    let amex = groups[0].starts_with('3') && (near(&[4, 6, 5]) || length == 15 && strays(&[4, 10]) <= 1);
    let spaced = match length {
        16 => strays(&[4, 8, 12]) <= if groups.len() > 5 { 2 } else { 1 },
        15 | 17 => groups.len() <= 3 && lengths.iter().all(|length| [3, 4, 5, 7, 8, 9, 12, 15, 17].contains(length)),
        _ => lengths == [4, 4, 4, 4, 3],
    };
    !years
        && (near(&[4, 4, 4, 4]) && (issued || length == 16 && !groups[0].starts_with('0')) || amex || issued && spaced)
}

/// How many of these groups make up an IBAN, if they open with one.
fn iban_groups(groups: &[&str]) -> Option<usize> {
    let mut head = groups.iter().flat_map(|group| group.chars());
    let country: String = head.by_ref().take(2).map(as_letter).collect();
    let in_capitals = groups[0].chars().take(2).any(|c| c.is_ascii_uppercase())
        && groups[0].len() >= 2
        && groups[0].chars().filter(|c| c.is_lowercase()).count() <= digits(groups[0]).max(1);
    let opens = IBAN_COUNTRIES.split(' ').any(|known| known == country)
        && strangers(&head.take(2).collect::<String>()) <= usize::from(groups[0].len() == 4);
    let in_fours = groups.len() > 4 && groups[1..5].iter().all(|group| group.len() == 4);
    let lost_country = in_fours && groups[0].len() <= 4 && digits(groups[0]) == 2;
    if !in_capitals || !opens && !lost_country {
        return None;
    }
    // A bank's code is four capitals, or five with a slip; any other word ends the number.
    let belongs = |group: &&&str| digits(group) > 0 || group.len() <= 5 && !group.contains(char::is_lowercase);
    let (mut count, mut length, mut figures) = (0, 0, 0);
    for group in groups[..1].iter().chain(groups[1..].iter().take_while(belongs)) {
        if length + group.len() > 36 || group.contains(['.', ':', '-']) {
            break;
        }
        (count, length, figures) = (count + 1, length + group.len(), figures + digits(group));
    }
    // Letters alone may be a word, as in `AT 2026 03 14`, so then the groups must be an IBAN's fours.
    let grouped = digits(groups[0]) > 0
        || groups.iter().skip(if groups[0].len() > 2 { 1 } else { 2 }).take(2).all(|group| group.len() == 4);
    (length >= 15 && figures >= 7 && figures * 5 >= length * 2 && grouped).then_some(count)
}

fn as_letter(c: char) -> char {
    match c {
        '0' | '@' => 'O',
        '1' | 'l' => 'I',
        '5' => 'S',
        '6' => 'G',
        '8' => 'B',
        _ => c.to_ascii_uppercase(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_digit_under_the_pointer_does_not_hide_a_card() {
        for text in ["4111 111¢ 1111 1111", "5500 00/0 0000 0%04", "4111-1111-1111-111»"] {
            assert_eq!(crate::redact_recognised(&format!("pay {text} now")), "pay [redacted] now");
        }
        assert_eq!(crate::redact_recognised("45.1 12.3 10.0 99.9"), "45.1 12.3 10.0 99.9");
    }
}
