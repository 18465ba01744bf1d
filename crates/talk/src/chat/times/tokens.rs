//! Turns the words of a question into the parts that times are made of.

use std::ops::Range;

use jiff::civil::Date;
use nisse_models::spelled;
use nisse_recall::spaced;

use crate::chat::words::{in_group, meanings};

/// Words in the longest phrase of `words.txt`.
const LONGEST_PHRASE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// A meaning of `words.txt`.
    Word(&'static str),
    /// From 0, which is Monday.
    Weekday(i8),
    Month(i8),
    Number(i16),
    Year(i16),
    Date(Date),
    /// Minutes after midnight.
    Clock(i32),
    Other,
}

/// "14:30", "3pm", "3:30pm", "14h30".
fn clock(word: &str) -> Option<i32> {
    let (digits, half) = [("am", 0), ("pm", 12)]
        .into_iter()
        .find_map(|(ending, hours)| Some((word.strip_suffix(ending)?, Some(hours))))
        .unwrap_or((word, None));
    let (hour, minute) = digits.split_once([':', 'h']).or(half.map(|_| (digits, "")))?;
    let (hour, minute): (u8, u8) = (hour.parse().ok()?, if minute.is_empty() { 0 } else { minute.parse().ok()? });
    let hour = half.map_or(hour, |half| hour % 12 + half);
    (hour < 24 && minute < 60).then(|| i32::from(hour) * 60 + i32::from(minute))
}

fn figure(word: &str) -> Option<Token> {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    let date = ["%Y-%m-%d", "%d.%m.%Y"].into_iter().find_map(|form| Date::strptime(form, &word).ok());
    let digits =
        ["st", "nd", "rd", "th", "er"].into_iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(&word);
    let in_words = || (1..=31).find(|number| spelled(*number) == word).and_then(|number| number.try_into().ok());
    let number = digits.parse().ok().or_else(in_words).and_then(|number| match number {
        0..=366 => Some(Token::Number(number)),
        1990..2100 => Some(Token::Year(number)),
        _ => None,
    });
    date.filter(|date| (1900..2200).contains(&date.year()))
        .map(Token::Date)
        .or(clock(&word).map(Token::Clock))
        .or(number)
}

fn named(phrase: &str) -> Option<Token> {
    let number = |group| in_group(phrase, group)?.parse().ok();
    let known = number("weekday").map(Token::Weekday).or(number("month").map(Token::Month));
    known.or(meanings(phrase).next().map(Token::Word))
}

/// Each token, and the numbers of the words that it stands for.
pub(super) fn tokens(words: &[&str]) -> Vec<(Token, Range<usize>)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let mut ends = (at + 1..=words.len().min(at + LONGEST_PHRASE)).rev();
        let phrase = ends.find_map(|end| Some((named(&spaced(&words[at..end].join(" ")))?, end)));
        let (token, end) = figure(words[at]).map(|token| (token, at + 1)).or(phrase).unwrap_or((Token::Other, at + 1));
        found.push((token, at..end));
        at = end;
    }
    found
}
