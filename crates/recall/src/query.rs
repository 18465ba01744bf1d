//! What the owner typed, as terms for the index. Nothing that they type is syntax, but for a pair of quotes.

use crate::Error;
use crate::words::{spaced, stands_alone};

/// Characters in a query.
pub const LONGEST_QUERY: usize = 500;

/// The words of a question that are not what it is about.
const FRAMING: &str = "a about an and any are at can did do does for find from go had have how i in is it me my of on or \
    please put read saw see seen show tell that the there this to was went were what when where which who with you";

/// Something to search for.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    /// Each is folded words that must stand in a row.
    terms: Vec<String>,
    quoted: bool,
}

impl Query {
    /// Reads a query, which must have a letter or a digit.
    pub fn new(text: &str) -> Result<Self, Error> {
        if text.chars().count() > LONGEST_QUERY {
            return Err(Error::Query(format!("a query may be {LONGEST_QUERY} characters at most")));
        }
        let pieces: Vec<&str> = text.split(['"', '“', '”', '„']).collect();
        let is_quoted = |index: usize| index % 2 == 1 && index + 1 < pieces.len();
        let mut terms: Vec<(String, bool)> = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            match is_quoted(index) {
                true => terms.push((spaced(piece), true)),
                false => terms.extend(piece.split_whitespace().map(|chunk| (spaced(chunk), false))),
            }
        }
        terms.retain(|(term, _)| !term.is_empty());
        let tells = |(term, quoted): &(String, bool)| *quoted || !FRAMING.split(' ').any(|word| word == term);
        if terms.iter().any(tells) {
            terms.retain(tells);
        }
        if terms.is_empty() {
            return Err(Error::Query("there is no letter or digit to search for".to_owned()));
        }
        let quoted = terms.iter().any(|(_, quoted)| *quoted);
        Ok(Self { text: text.to_owned(), terms: terms.into_iter().map(|(term, _)| term).collect(), quoted })
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it asks for exact words, so that nothing merely like it will do.
    pub fn is_exact(&self) -> bool {
        self.quoted
    }

    /// What it is about, folded.
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// The terms for a search that need not find them all. A sentence without spaces becomes pairs of characters,
    /// less those with hiragana, which is mostly grammar.
    pub(crate) fn loose_terms(&self) -> Vec<String> {
        let split = |term: &String| -> Vec<String> {
            let words: Vec<&str> = term.split(' ').collect();
            if words.len() < 3 || !term.contains(stands_alone) {
                return vec![term.clone()];
            }
            let runs = words.split(|word| word.starts_with(|letter| ('\u{3041}'..='\u{309f}').contains(&letter)));
            runs.flat_map(|run| run.windows(run.len().clamp(1, 2))).map(|pair| pair.join(" ")).collect()
        };
        self.terms.iter().flat_map(split).collect()
    }
}

/// An FTS5 expression. A term holds only letters, digits and spaces, so quotes keep it text.
pub(crate) fn expression(terms: &[String], operator: &str) -> String {
    terms.iter().map(|term| format!("\"{term}\"")).collect::<Vec<_>>().join(&format!(" {operator} "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_reduced_to_what_it_is_about() {
        for (text, terms) in [
            ("Where did I see that E0382 error?", &["e0382", "error"][..]),
            ("\"to be or not\" src/main.rs", &["to be or not", "src main rs"]),
            ("5\" disk NEAR(x) col:*", &["5", "disk", "near x", "col"]),
            ("the who", &["the", "who"]),
        ] {
            assert_eq!(Query::new(text).unwrap().terms, terms);
        }
        assert_eq!(Query::new("請求書はどこですか").unwrap().loose_terms(), ["請 求", "求 書"]);
        assert!(Query::new(" \"\" * ").is_err() && Query::new(&"x".repeat(501)).is_err());
    }
}
