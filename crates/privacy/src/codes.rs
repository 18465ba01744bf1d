//! Finds lists of recovery codes.

use crate::words::{is_date, opening};

/// How far below its label a list may reach, in bytes, and how many lines of advice may come first.
const REACH: usize = 2000;
const LINES_OF_ADVICE: usize = 12;

/// "3.", "10)" or a bullet.
fn is_numbering(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_alphanumeric).count() <= 2 && !word.contains(char::is_alphabetic)
}

fn is_code(word: &str) -> bool {
    let groups: Vec<&str> = word.split('-').collect();
    let is_even = groups.len() > 1 && groups.iter().all(|group| group.len() == groups[0].len());
    word.len() >= 4
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && (word.contains(|letter: char| letter.is_ascii_digit()) || is_even)
        && !is_date(word)
}

/// The codes of a line that has nothing else.
fn in_line(line: &str) -> Option<Vec<&str>> {
    let words = line.split([' ', '\t', ',', ';', '`', '"']).map(|word| word.trim_end_matches(['.', '\r']));
    let codes: Vec<&str> = words.filter(|word| !is_numbering(word)).collect();
    let length: usize = codes.iter().map(|code| code.len()).sum();
    (length >= 6 && codes.iter().all(|code| is_code(code))).then_some(codes)
}

/// The codes in the text that follows a label.
pub(crate) fn after_label(rest: &str) -> Vec<&str> {
    let lines = opening(rest, REACH).lines().filter(|line| !line.trim().is_empty());
    // Codes may follow a sentence's colon, or its "is".
    let lists = lines.map(|line| in_line(line.rsplit([':', '：']).next()?.rsplit(" is ").next()?));
    let lists = lists.enumerate().skip_while(|(number, list)| list.is_none() && *number < LINES_OF_ADVICE);
    lists.map_while(|(_, list)| list).flatten().collect()
}

/// Whether a text is a few random codes of one length, and nothing else.
pub(crate) fn is_a_list(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let Some(lists) = lines.map(in_line).collect::<Option<Vec<_>>>() else { return false };
    let codes = lists.concat();
    // Order numbers and the like share their start.
    let starts_differ = codes.windows(2).filter(|pair| pair[0][..2] != pair[1][..2]).count() * 2 >= codes.len();
    let has_letters = text.contains(char::is_alphabetic);
    let is_grouped = |list: &Vec<&str>| list.len() == 2 || list.iter().all(|code| code.len() >= 8);
    (2..=40).contains(&codes.len())
        && codes.iter().all(|code| code.len() == codes[0].len() && code.len() < 32)
        && starts_differ
        && (has_letters && codes[0].len() >= 8 || codes.len() >= 5 && lists.iter().all(is_grouped))
}
