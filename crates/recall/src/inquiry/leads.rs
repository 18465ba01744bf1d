//! Decides which of the entries that were found a question is about.

use jiff::civil::Date;
use regex::Regex;

use crate::function_words::is_function_word;
use crate::heads;
use crate::ranking::Ranked;
use crate::terms::{Term, share};

/// An entry fits if it has this share of the question's words, or else a passage at this cosine.
const MOST_WORDS: f32 = 0.55;
const SAME_MEANING: f32 = 0.36;
/// Or at this cosine, if it has the names or is so much nearer than any other, as where the question is in another language.
const NEAR_MEANING: f32 = 0.26;
const CLEARLY_NEARER: f32 = 0.07;
const FEW: u32 = 3;
/// Papers of one kind are equals if their scores and their shares of the words differ by less than this.
const EQUAL_SCORE: f32 = 3.0;
const EQUAL_WORDS: f32 = 0.08;
/// A long text that is no paper has some answer to anything, and is seldom what the owner asks about.
const BOOK_BYTES: usize = 40_000;
const BOOK_HANDICAP: f32 = 4.0;
/// An entry that lacks a name may have it in another language, as Wien for Vienna.
const UNNAMED_HANDICAP: f32 = 3.0;
/// The answer is looked for in the entries that are less than this behind the first.
const READ_WITHIN: f32 = 5.0;

pub(super) struct Judged {
    pub ranked: Ranked,
    pub fits: bool,
    pub has_names: bool,
    /// It is not far behind, and is no older version of the first.
    pub is_worth_reading: bool,
}

fn kind(ranked: &Ranked) -> Option<&str> {
    Some(ranked.filing.as_ref()?.file.verdict.facts.kind.as_ref()?.value.as_str())
}

fn date(ranked: &Ranked) -> Option<Date> {
    heads::date(&ranked.filing.as_ref()?.file)
}

/// The greatest is meant: the next journey, and otherwise the newest paper.
fn timeliness(ranked: &Ranked, today: Date) -> (bool, i64) {
    let ahead = date(ranked).map_or(i64::MIN, |date| date.duration_since(today).as_hours());
    if kind(ranked) == Some("ticket") && ahead >= 0 { (true, -ahead) } else { (false, ahead) }
}

/// Puts first those that have something of the answer's shape, and of the equals among them the one that is meant.
pub(super) fn judge(
    mut ranked: Vec<Ranked>,
    terms: &[Term],
    names: &[String],
    shape: Option<&Regex>,
    today: Date,
) -> Vec<Judged> {
    for book in ranked.iter_mut().filter(|entry| kind(entry).is_none() && entry.entry.text.len() > BOOK_BYTES) {
        book.score -= BOOK_HANDICAP;
    }
    let has_names = |entry: &Ranked| {
        // "Uber" is in every German text.
        let place = |term: &Term| if is_function_word(&term.words[0]) { &entry.in_head } else { &entry.anywhere };
        terms.iter().enumerate().all(|(at, term)| place(term)[at] > 0.0 || !names.contains(&term.words[0]))
    };
    ranked.iter_mut().filter(|entry| !has_names(entry)).for_each(|entry| entry.score -= UNNAMED_HANDICAP);
    ranked.sort_by(|one, other| other.score.total_cmp(&one.score));
    let has_shape = |entry: &Ranked| shape.is_none_or(|shape| shape.is_match(&entry.entry.text));
    let words = |entry: &Ranked| share(terms, &entry.anywhere);
    let (mut named, others): (Vec<Ranked>, Vec<Ranked>) = ranked.into_iter().partition(has_shape);
    let best_score = named.first().map_or(0.0, |first| first.score);
    let is_equal = |entry: &Ranked| {
        let first = &named[0];
        kind(entry).is_some_and(|its| Some(its) == kind(first))
            && has_names(entry) == has_names(first)
            && date(entry).is_some() == date(first).is_some()
            && entry.score > first.score - EQUAL_SCORE
            && words(entry) > words(first) - EQUAL_WORDS
    };
    let equals: Vec<usize> = (0..named.len()).filter(|index| is_equal(&named[*index])).collect();
    let meant = equals.iter().copied().rev().max_by_key(|index| timeliness(&named[*index], today));
    let is_outdated = |index: &&usize| meant.is_some_and(|meant| date(&named[**index]) != date(&named[meant]));
    let outdated: Vec<i64> = equals.iter().filter(is_outdated).map(|index| named[*index].id).collect();
    if let Some(meant) = meant {
        named[..=meant].rotate_right(1);
    }

    let cosine = |entry: &Ranked| entry.nearness.map_or(0.0, |near| near.best);
    let runner_up = named.iter().filter(|entry| has_names(entry)).skip(1).map(cosine).fold(0.0, f32::max);
    let lead = if names.is_empty() { CLEARLY_NEARER } else { 0.0 };
    let needed = (runner_up + lead).clamp(NEAR_MEANING, SAME_MEANING);
    // A name that few entries have says which is meant, whatever else the owner calls it.
    let is_rare_name =
        |term: &Term| names.contains(&term.words[0]) && term.entries <= FEW && term.words[0].parse::<u16>().is_err();
    let is_named = terms.iter().any(is_rare_name);
    let judged = |ranked: Ranked| Judged {
        fits: has_names(&ranked) && (is_named || words(&ranked) >= MOST_WORDS || cosine(&ranked) >= needed),
        has_names: has_names(&ranked),
        is_worth_reading: ranked.score > best_score - READ_WITHIN && !outdated.contains(&ranked.id),
        ranked,
    };
    let unfit = |ranked| Judged { ranked, fits: false, has_names: false, is_worth_reading: false };
    named.into_iter().map(judged).chain(others.into_iter().map(unfit)).collect()
}
