//! Finds a query's terms in a text: how closely they stand, how often, and the part that shows most of them.

use crate::pages;
use crate::terms::{Term, share};
use crate::words::{normalised, words};

/// Characters in a snippet, and how many of them come before the first term.
const LENGTH: usize = 160;
const LEAD: usize = 40;
/// Terms within so many words stand together.
const TOGETHER: usize = 40;
/// A term in the title counts as so many in the text.
const TITLE_COUNTS: f32 = 3.0;
/// Words in a text of ordinary length, and BM25's constants for how soon repeats and length stop counting.
const ORDINARY_WORDS: f32 = 400.0;
const K1: f32 = 1.2;
const B: f32 = 0.75;

#[derive(Clone, Copy)]
struct Sighting {
    /// In bytes, and in words.
    place: usize,
    word: usize,
    term: usize,
    strength: f32,
}

/// A text, and where the terms stand in it.
pub(crate) struct Sightings {
    text: String,
    words: usize,
    /// In the text's order.
    found: Vec<Sighting>,
    /// For each term, the strength of its best form here.
    pub strengths: Vec<f32>,
}

/// For each term, the strength of its best form in a text.
pub(crate) fn strengths(text: &str, terms: &[Term]) -> Vec<f32> {
    Sightings::new(text, terms).strengths
}

/// The greater of each pair.
pub(crate) fn either(one: &[f32], other: &[f32]) -> Vec<f32> {
    one.iter().zip(other).map(|(one, other)| one.max(*other)).collect()
}

impl Sightings {
    pub fn new(text: &str, terms: &[Term]) -> Self {
        let text = normalised(text);
        let words = words(&text);
        let (mut found, mut strengths) = (Vec::new(), vec![0.0f32; terms.len()]);
        for (term, wanted) in terms.iter().enumerate() {
            for (word, row) in words.windows(wanted.words.len()).enumerate() {
                let strength = wanted.strength(row);
                if strength > 0.0 {
                    found.push(Sighting { place: row[0].place.start, word, term, strength });
                    strengths[term] = strengths[term].max(strength);
                }
            }
        }
        found.sort_by_key(|sighting| sighting.place);
        Self { words: words.len(), text, found, strengths }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The greatest share of the query that stands in one place. What is in the title stands everywhere.
    pub fn together(&self, terms: &[Term], in_title: &[f32]) -> f32 {
        let from = |first: usize| {
            let (mut near, last) = (in_title.to_vec(), self.found[first].word + TOGETHER);
            for sighting in self.found[first..].iter().take_while(|sighting| sighting.word <= last) {
                near[sighting.term] = near[sighting.term].max(sighting.strength);
            }
            share(terms, &near)
        };
        (0..self.found.len()).map(from).fold(share(terms, in_title), f32::max)
    }

    /// How much the text is about the terms, from 0 to 1, by BM25.
    pub fn density(&self, terms: &[Term], in_title: &[f32]) -> f32 {
        let mut counts: Vec<f32> = in_title.iter().map(|strength| strength * TITLE_COUNTS).collect();
        self.found.iter().for_each(|sighting| counts[sighting.term] += sighting.strength);
        let half = K1 * (1.0 - B + B * self.words as f32 / ORDINARY_WORDS);
        share(terms, &counts.iter().map(|count| count / (count + half)).collect::<Vec<_>>())
    }

    /// The page that the snippet is on, if the text has pages.
    pub fn page(&self) -> Option<usize> {
        pages::number_at(&self.text, self.best_place()?)
    }

    fn best_place(&self) -> Option<usize> {
        let reach = |first: &usize| {
            let (rest, mut shown) = (&self.found[*first..], vec![0.0f32; self.strengths.len()]);
            for sighting in rest.iter().take_while(|sighting| sighting.place < rest[0].place + LENGTH - LEAD) {
                shown[sighting.term] = shown[sighting.term].max(sighting.strength);
            }
            (shown.iter().sum::<f32>() * 100.0) as u32
        };
        (0..self.found.len()).rev().max_by_key(reach).map(|first| self.found[first].place)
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
        let sightings = Sightings::new(&text, &["error", "value", "absent"].map(|word| Term::plain(word, false)));
        assert_eq!(sightings.strengths, [1.0, 1.0, 0.0]);
        let snippet = sightings.snippet();
        assert!(snippet.starts_with("error[E0382]: use of moved values y") && snippet.ends_with("y…"), "{snippet}");
    }
}
