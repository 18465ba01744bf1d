//! The parts of a text that get a vector. A stored vector is tied to its passage by its number, so a change here needs a
//! migration that drops the vectors.

use std::ops::Range;

use nisse_store::Origin;

const PASSAGE_BYTES: usize = 700;
pub(crate) const PASSAGE_TOKENS: usize = 160;
/// Passages of a screen. A year has tens of thousands of screens.
const OF_A_SCREEN: usize = 4;

/// Those whose vectors follow the title's.
pub(crate) fn embedded(origin: Origin, text: &str) -> Vec<Range<usize>> {
    if origin == Origin::Document { all_of(text) } else { spread_over(text) }
}

/// All of a text, cut at the end of a line where one is near.
pub(crate) fn all_of(text: &str) -> Vec<Range<usize>> {
    let (mut passages, mut start) = (Vec::new(), 0);
    while let Some(skipped) = text[start..].find(|letter: char| !letter.is_whitespace()) {
        start += skipped;
        let most = text.floor_char_boundary(start + PASSAGE_BYTES);
        let cut_at = |gap: char| text[start..most].rfind(gap).filter(|length| *length > PASSAGE_BYTES / 2);
        let length = (most < text.len()).then(|| cut_at('\n').or_else(|| cut_at(' '))).flatten();
        let end = length.map_or(most, |length| start + length);
        passages.push(start..end);
        start = end;
    }
    passages
}

/// All of a short text, and an even spread over a long one.
fn spread_over(text: &str) -> Vec<Range<usize>> {
    let count = text.len().div_ceil(PASSAGE_BYTES).min(OF_A_SCREEN);
    let passage = |number: usize| {
        let even = text.floor_char_boundary(text.len() * number / count);
        let line = text[..even].rfind('\n').map(|gap| gap + 1).filter(|line| even - line < PASSAGE_BYTES / 4);
        let start = line.unwrap_or(even);
        start..text.floor_char_boundary(even + PASSAGE_BYTES)
    };
    (0..count).map(passage).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_is_covered_whole() {
        for text in ["", " \n", "hay", &"Milk the cows.\n".repeat(300), &"語".repeat(900), &"oats ".repeat(900)] {
            let parts = all_of(text);
            let covered: String = parts.iter().flat_map(|part| text[part.clone()].split_whitespace()).collect();
            assert_eq!(covered, text.split_whitespace().collect::<String>());
            assert!(parts.iter().all(|part| (1..=PASSAGE_BYTES).contains(&part.len())));
        }
    }
}
