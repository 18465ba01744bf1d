//! Finds a query's terms in a text, and cuts out the part that shows most of them.

use crate::words::{Word, normalised, words};
use crate::{compounds, pages};

/// Characters in a snippet, and how many of them come before the first term.
const LENGTH: usize = 160;
const LEAD: usize = 40;

/// A text, and where the terms stand in it.
pub(crate) struct Sightings {
    text: String,
    /// Each is a term's place in the text and its number, in the text's order.
    found: Vec<(usize, usize)>,
}

/// The index stems English words. This is near enough to it: the same but for a short ending.
fn is_form_of(word: &str, wanted: &str) -> bool {
    let shared = word.bytes().zip(wanted.bytes()).take_while(|(one, other)| one == other).count();
    let spelled = wanted.bytes().all(|letter| letter.is_ascii_lowercase());
    word == wanted
        || compounds::is_inside(wanted, word)
        || spelled && shared >= 3 && shared + 3 >= wanted.len().max(word.len() - 1) && shared * 2 >= wanted.len()
}

impl Sightings {
    pub fn new(text: &str, terms: &[String]) -> Self {
        let text = normalised(text);
        let words = words(&text);
        let mut found = Vec::new();
        for (number, term) in terms.iter().enumerate() {
            let term: Vec<&str> = term.split(' ').collect();
            let fits = |row: &&[Word]| row.iter().zip(&term).all(|(word, wanted)| is_form_of(&word.folded, wanted));
            found.extend(words.windows(term.len()).filter(fits).map(|row| (row[0].place.start, number)));
        }
        found.sort_unstable();
        Self { text, found }
    }

    /// How many different terms there are.
    pub fn distinct(&self) -> usize {
        distinct(&self.found)
    }

    /// The page that the snippet is on, if the text has pages.
    pub fn page(&self) -> Option<usize> {
        pages::number_at(&self.text, self.best_place()?)
    }

    fn best_place(&self) -> Option<usize> {
        let reach = |first: usize| {
            let rest = &self.found[first..];
            distinct(&rest[..rest.partition_point(|(place, _)| *place < rest[0].0 + LENGTH - LEAD)])
        };
        (0..self.found.len()).rev().max_by_key(|first| reach(*first)).map(|first| self.found[first].0)
    }

    /// The stretch with the most different terms; the opening if there are none.
    pub fn snippet(&self) -> String {
        let place = self.best_place().unwrap_or(0);
        // It starts with the term's line if that is short, and otherwise with a whole word.
        let early = self.text.floor_char_boundary(place.saturating_sub(LEAD));
        let lead = &self.text[early..place];
        let start = early + lead.rfind('\n').or(lead.find(' ').filter(|_| early > 0)).map_or(0, |gap| gap + 1);
        let opens_line = start == 0 || self.text[..start].ends_with('\n');
        format!("{}{}", if opens_line { "" } else { "…" }, opening(&self.text[start..]))
    }
}

fn distinct(found: &[(usize, usize)]) -> usize {
    found.iter().map(|(_, term)| term).collect::<std::collections::BTreeSet<_>>().len()
}

/// The start of a text, on one line.
pub(crate) fn opening(text: &str) -> String {
    let text = text.trim_start();
    let end = text.char_indices().nth(LENGTH).map(|(at, _)| at);
    let whole_words = |end: usize| text[..end].rfind(char::is_whitespace).filter(|gap| gap + 30 > end).unwrap_or(end);
    let line = text[..end.map_or(text.len(), whole_words)].split_whitespace().collect::<Vec<_>>().join(" ");
    if end.is_some() { line + "…" } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snippet_shows_where_the_terms_meet() {
        let text =
            format!("An error here.\n{}\nerror[E0382]: use of moved values\n{}", "x ".repeat(200), "y ".repeat(200));
        let sightings = Sightings::new(&text, &["error", "value", "absent"].map(String::from));
        assert_eq!(sightings.distinct(), 2);
        let snippet = sightings.snippet();
        assert!(snippet.starts_with("error[E0382]: use of moved values y") && snippet.ends_with("y…"), "{snippet}");
    }
}
