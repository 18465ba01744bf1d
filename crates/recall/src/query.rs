//! What the owner typed, as terms for the index. Nothing that they type is syntax, but for a pair of quotes.

use crate::Error;
use crate::function_words::{ENGLISH, Language, is_preposition};
use crate::words::{spaced, stands_alone};

/// Characters in a query.
pub const LONGEST_QUERY: usize = 500;

/// These have capitals and are no names: a paper may say the same in other words.
const ABBREVIATIONS: [&str; 9] = ["vat", "nda", "cv", "id", "pdf", "tv", "ttc", "phd", "wi"];

/// Something to search for.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    /// Each is folded words that must stand in a row.
    terms: Vec<String>,
    quoted: bool,
    language: Language,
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
        let language = Language::of(&spaced(text).split(' ').collect::<Vec<_>>());
        let tells = |(term, quoted): &(String, bool)| *quoted || !term.split(' ').all(|word| language.has(word));
        if terms.iter().any(tells) {
            terms.retain(tells);
        }
        if terms.is_empty() {
            return Err(Error::Query("there is no letter or digit to search for".to_owned()));
        }
        let quoted = terms.iter().any(|(_, quoted)| *quoted);
        let terms = terms.iter().map(|(term, _)| term.strip_suffix(" s").unwrap_or(term).to_owned()).collect();
        Ok(Self { text: text.to_owned(), terms, quoted, language })
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it asks for exact words, so that nothing merely like it will do.
    pub fn is_exact(&self) -> bool {
        self.quoted
    }

    /// Whether its small words are of no other language.
    pub(crate) fn is_english(&self) -> bool {
        self.language == ENGLISH
    }

    /// What it is about, folded.
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// Its single words, but for the small ones.
    pub fn words(&self) -> Vec<String> {
        self.terms.iter().flat_map(|term| self.pieces(term)).filter(|piece| !self.language.has(piece)).collect()
    }

    /// The parts of a term, for when nothing has it whole. A sentence without spaces becomes pairs of characters, less
    /// those with hiragana, which is mostly grammar.
    pub(crate) fn pieces(&self, term: &str) -> Vec<String> {
        let words: Vec<&str> = term.split(' ').collect();
        if words.len() == 1 {
            return vec![term.to_owned()];
        }
        if !term.contains(stands_alone) {
            let telling = words.into_iter().filter(|word| !self.language.has(word));
            return telling
                .filter(|word| word.len() > 1 || word.contains(char::is_numeric))
                .map(str::to_owned)
                .collect();
        }
        let runs = words.split(|word| word.starts_with(|letter| ('\u{3041}'..='\u{309f}').contains(&letter)));
        runs.flat_map(|run| run.windows(run.len().clamp(1, 2))).map(|pair| pair.join(" ")).collect()
    }

    /// Whether a folded word follows a preposition, with none but small words between.
    pub(crate) fn follows_preposition(&self, word: &str) -> bool {
        let words = spaced(&self.text);
        let before: Vec<&str> = words.split(' ').take_while(|other| *other != word).collect();
        let is_capitalised = |other: &str| {
            self.text.split(' ').any(|typed| typed.starts_with(char::is_uppercase) && spaced(typed) == other)
        };
        // A name is passed over in "on the Heron flight", but is itself what follows in "to Oslo leave".
        let names = before.iter().rev().take_while(|other| is_capitalised(other)).count();
        let leading = before.into_iter().rev().skip(names).take_while(|other| self.language.has(other));
        leading.skip(usize::from(names > 0)).any(is_preposition)
    }

    /// The words that are written as names are, folded; and years and long numbers.
    /// An answer must come from something that has them.
    pub fn names(&self) -> Vec<String> {
        let words = self.text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| word.len() > 1);
        let is_in_sentence_case = self.text.split_whitespace().any(|word| word.starts_with(char::is_lowercase));
        let is_name = |(number, word): &(usize, &str)| {
            let has_capital = word.contains(char::is_uppercase) && *number > 0;
            let is_year = word.len() == 4 && word.parse().is_ok_and(|year: u16| (1990..2100).contains(&year));
            let is_identifier = word.len() > 4 && word.bytes().all(|digit| digit.is_ascii_digit());
            let has_capital = has_capital && !ABBREVIATIONS.contains(&word.to_lowercase().as_str());
            is_year || is_identifier || has_capital && is_in_sentence_case && !self.language.capitalises_nouns
        };
        words
            .enumerate()
            .filter(is_name)
            .map(|(_, word)| spaced(word))
            .filter(|word| !self.language.has(word))
            .collect()
    }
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
            ("What's on Maystone’s party hat?", &["maystone", "party", "hat"]),
            ("Was hat die Übernachtung gekostet?", &["ubernachtung", "gekostet"]),
        ] {
            assert_eq!(Query::new(text).unwrap().terms, terms);
        }
        assert_eq!(Query::new("請求書はどこですか").unwrap().words(), ["請 求", "求 書"]);
        assert_eq!(Query::new("Quand ai-je payé l'hôtel ?").unwrap().words(), ["paye", "hotel"]);
        assert_eq!(Query::new("Which seat did I have on KLM in 2025?").unwrap().names(), ["klm", "2025"]);
        assert_eq!(Query::new("Wie hoch ist die Miete?").unwrap().names(), [""; 0]);
        assert!(Query::new(" \"\" * ").is_err() && Query::new(&"x".repeat(501)).is_err());
    }
}
