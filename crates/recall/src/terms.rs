//! A query's terms as the index knows them: how rare each is, and which other words may stand for it.

use nisse_store::{Result, Scope, Store};

use crate::compounds;
use crate::query::Query;
use crate::words::stands_alone;

/// Letters in the shortest word that is taken for the start of a longer one, and for a misspelling.
const SHORTEST_START: usize = 4;
const SHORTEST_TYPO: usize = 5;
/// No word is longer. Each letter adds fifty spellings to try.
const LONGEST_TYPO: usize = 24;
/// So many of a query's words are taken for misspellings at most. With more, it is in another language.
const MOST_TYPOS: usize = 3;
/// A term that is in more entries than this tells next to nothing, so counting stops.
pub(crate) const COMMON: u32 = 3000;
/// What the index's stemmer takes off English words, as far as it matters.
const ENDINGS: [&str; 32] = [
    "", "s", "e", "es", "ed", "ing", "ings", "y", "ies", "ied", "er", "ers", "ly", "al", "als", "ion", "ions", "ation",
    "ations", "ate", "ated", "ates", "ment", "ments", "ity", "ance", "ence", "ant", "ent", "ive", "able", "ness",
];

/// One thing that is searched for.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// Folded words that stand in a row.
    pub words: Vec<String>,
    /// Its share of the query. A rare term has more.
    pub weight: f32,
    /// How many entries have it in any form, up to [`COMMON`].
    pub entries: u32,
    /// An FTS5 expression for all its forms.
    pub expression: String,
    /// No longer word and no other spelling stands for it.
    is_strict: bool,
    /// The index has it as it was typed, so other forms count for less.
    is_known: bool,
    /// The words of the index that it may be a misspelling of.
    corrections: Vec<String>,
}

/// A term holds only letters, digits and spaces, so quotes keep it text.
fn quoted(words: &str) -> String {
    format!("\"{words}\"")
}

fn shared_bytes(one: &str, other: &str) -> usize {
    one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count()
}

/// Whether two words are the same but for an English ending.
pub(crate) fn has_same_stem(one: &str, other: &str) -> bool {
    let shared = shared_bytes(one, other);
    let ends_at = |word: &str, cut: usize| {
        // As in "planning".
        let undoubled = word.get(cut..).and_then(|rest| rest.strip_prefix(word.get(cut - 1..cut)?));
        word.get(cut..).into_iter().chain(undoubled.filter(|rest| rest.len() > 1)).any(|rest| ENDINGS.contains(&rest))
    };
    one == other || (shared.saturating_sub(3).max(3)..=shared).any(|cut| ends_at(one, cut) && ends_at(other, cut))
}

/// The word without its last two letters, where other languages have their endings.
fn root(word: &str) -> Option<&str> {
    let (end, _) = word.char_indices().nth_back(1)?;
    (word[..end].chars().count() >= 5).then_some(&word[..end])
}

/// Each word that is one slip away. The first letter is seldom wrong.
fn respellings(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let mut alphabet: Vec<char> = if word.is_ascii() { ('a'..='z').collect() } else { letters.clone() };
    alphabet.sort_unstable();
    alphabet.dedup();
    let mut all = Vec::new();
    for at in 1..=letters.len() {
        let (before, after) = letters.split_at(at);
        let with =
            |middle: &[char], skipped: usize| Some([before, middle, after.get(skipped..)?].concat().iter().collect());
        all.extend(with(&[], 1));
        all.extend(after.first_chunk().and_then(|[first, second]| with(&[*second, *first], 2)));
        all.extend(alphabet.iter().flat_map(|letter| [with(&[*letter], 0), with(&[*letter], 1)]).flatten());
    }
    all.sort_unstable();
    all.dedup();
    all
}

impl Term {
    /// One that the index has not been asked about.
    pub fn plain(text: &str, is_strict: bool) -> Self {
        let words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        let is_word = text.chars().all(|letter| letter.is_alphabetic() && !stands_alone(letter));
        let is_strict = is_strict || !is_word || text.chars().count() < SHORTEST_START;
        Self {
            words,
            weight: 1.0,
            entries: 0,
            expression: quoted(text),
            is_strict,
            is_known: true,
            corrections: Vec::new(),
        }
    }

    fn look_up(store: &Store, text: &str, is_strict: bool, scope: Scope, typos_left: &mut usize) -> Result<Self> {
        let mut term = Self::plain(text, is_strict);
        let count = |expression: &str, most| store.count_matching(expression, scope, most);
        term.entries = count(&term.expression, COMMON)?;
        term.is_known = term.entries > 0;
        if term.is_strict || term.entries == COMMON {
            return Ok(term);
        }
        let (letters, mut forms) = (text.chars().count(), vec![quoted(text)]);
        forms.extend((!term.is_known || letters > SHORTEST_START).then(|| quoted(text) + "*"));
        forms.extend(root(text).map(|root| quoted(root) + "*"));
        forms.extend(compounds::expression(text));
        // What is typed so far may be longer than the stem that the index has.
        let shorter = text.char_indices().rev().take(4).map(|(end, _)| &text[..end]);
        forms.extend(shorter.filter(|stem| !term.is_known && stem.chars().count() > 5).map(quoted));
        if !term.is_known && (SHORTEST_TYPO..=LONGEST_TYPO).contains(&letters) && *typos_left > 0 {
            *typos_left -= 1;
            for spelling in respellings(text) {
                if count(&quoted(&spelling), 1)? > 0 {
                    forms.push(quoted(&spelling));
                    term.corrections.push(spelling);
                }
            }
        }
        term.expression = format!("({})", forms.join(" OR "));
        term.entries = count(&term.expression, COMMON)?;
        Ok(term)
    }

    /// How surely a row of folded words stands for it, from 0 to 1.
    pub fn strength(&self, row: &[impl AsRef<str>]) -> f32 {
        if row.iter().zip(&self.words).all(|(word, wanted)| has_same_stem(word.as_ref(), wanted)) {
            return 1.0;
        }
        if self.is_strict {
            return 0.0;
        }
        let (word, wanted) = (row[0].as_ref(), self.words[0].as_str());
        let begins_it = word.starts_with(wanted) && (!self.is_known || wanted.chars().count() > SHORTEST_START);
        let is_inflected = || root(wanted).is_some_and(|root| word.starts_with(root) && word.len() <= wanted.len() + 2);
        let form = if begins_it || compounds::is_inside(wanted, word) {
            0.9
        } else if is_inflected() || self.corrections.iter().any(|right| has_same_stem(word, right)) {
            0.8
        } else {
            0.0
        };
        if self.is_known { form * 0.75 } else { form }
    }
}

/// How readily a term of several words is taken apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Splitting {
    /// Only a sentence without spaces that nothing has whole.
    Unspaced,
    /// Any that nothing has whole.
    Unknown,
    Always,
}

/// A query's terms, with weights that add up to 1.
pub(crate) fn look_up(store: &Store, query: &Query, scope: Scope, splitting: Splitting) -> Result<Vec<Term>> {
    // One document cannot say what is rare.
    let scope = if matches!(scope, Scope::Document(_)) { Scope::Documents } else { scope };
    let (mut terms, mut typos_left) = (Vec::<Term>::new(), MOST_TYPOS);
    for text in query.terms() {
        let may_split = !query.is_exact() && (splitting != Splitting::Unspaced || text.contains(stands_alone));
        let mut pieces = if may_split { query.pieces(text) } else { Vec::new() };
        if pieces.is_empty() || splitting != Splitting::Always && store.count_matching(&quoted(text), scope, 1)? > 0 {
            pieces = vec![text.clone()];
        }
        for piece in pieces {
            if terms.iter().all(|term| term.words.join(" ") != piece) {
                terms.push(Term::look_up(store, &piece, query.is_exact(), scope, &mut typos_left)?);
            }
        }
    }
    let all = store.entries_about(scope)? as f32;
    let rarity = |term: &Term| {
        let having = if term.entries == 0 { 1.5 } else { term.entries as f32 };
        (1.0 + ((all - having).max(1.0) + 0.5) / (having + 0.5)).ln()
    };
    let whole: f32 = terms.iter().map(rarity).sum();
    terms.iter_mut().for_each(|term| term.weight = rarity(term) / whole);
    Ok(terms)
}

/// An FTS5 expression that joins some terms with `AND` or `OR`.
pub(crate) fn joined<'a>(terms: impl IntoIterator<Item = &'a Term>, operator: &str) -> String {
    terms.into_iter().map(|term| term.expression.as_str()).collect::<Vec<_>>().join(&format!(" {operator} "))
}

/// The share of a query that some strengths, one for each term, stand for.
pub(crate) fn share(terms: &[Term], strengths: &[f32]) -> f32 {
    terms.iter().zip(strengths).map(|(term, strength)| term.weight * strength).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_makes_no_other_word() {
        for pair in ["invoice invoices", "rejected rejection", "plan planning", "policy policies", "move moving"] {
            let (one, other) = pair.split_once(' ').unwrap();
            assert!(has_same_stem(one, other) && has_same_stem(other, one), "{pair}");
        }
        for pair in ["contract control", "car card", "seat search", "an and", "мир мира"] {
            let (one, other) = pair.split_once(' ').unwrap();
            assert!(!has_same_stem(one, other), "{pair}");
        }
    }
}
