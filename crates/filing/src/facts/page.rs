//! A paper's text as rows of cells, and the words that stand beside and above a place in it.

use std::ops::Range;

use nisse_store::Fact;
use unicode_normalization::UnicodeNormalization;

/// Bytes of a label that are looked at, and of a line that are kept to show where a fact was read.
const LABEL: usize = 60;
const SHOWN: usize = 120;

pub(super) struct Page {
    /// With full-width digits and signs made plain.
    pub(super) text: String,
    lines: Vec<Range<usize>>,
    /// It came from OCR, so any figure may be misread.
    pub(super) scanned: bool,
}

/// A stretch of one line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spot {
    pub(super) line: usize,
    pub(super) range: Range<usize>,
}

pub(super) fn word_count(text: &str) -> usize {
    let unspaced = text.chars().filter(|letter| nisse_recall::stands_alone(*letter)).count();
    text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count().max(unspaced / 3)
}

fn last_bytes(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

impl Page {
    pub(super) fn new(text: &str, scanned: bool) -> Self {
        let plain = |letter: char| match letter {
            '\u{ff01}'..='\u{ff5e}' | '\u{ffe5}' => letter.nfkc().next().unwrap_or(letter),
            '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' | '\u{e50}'..='\u{e59}' => {
                char::from(b'0' + letter as u8 % 16)
            }
            '’' => '\'',
            '−' => '-',
            _ => letter,
        };
        let text: String = text.chars().map(plain).collect();
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in text.split('\n') {
            lines.push(start..start + line.len());
            start += line.len() + 1;
        }
        Self { text, lines, scanned }
    }

    /// Empty past the end.
    pub(super) fn line(&self, number: usize) -> &str {
        self.lines.get(number).map_or("", |range| &self.text[range.clone()])
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.lines.len()).map(|number| (number, self.line(number)))
    }

    pub(super) fn line_above(&self, number: usize) -> &str {
        number.checked_sub(1).map_or("", |above| self.line(above))
    }

    /// What stands before a spot in its own cell, and after it.
    pub(super) fn in_cell(&self, spot: &Spot) -> [&str; 2] {
        let line = self.line(spot.line);
        [line[..spot.range.start].rsplit('\t').next(), line[spot.range.end..].split('\t').next()]
            .map(Option::unwrap_or_default)
    }

    /// The words to the left of a spot, back to `from`: those in its own cell, or else in the cell before it.
    pub(super) fn label_beside(&self, spot: &Spot, from: usize) -> &str {
        let before = &self.line(spot.line)[from.min(spot.range.start)..spot.range.start];
        let cell = before.rsplit('\t').take(3).find(|cell| cell.contains(char::is_alphabetic));
        last_bytes(cell.unwrap_or_default().trim(), LABEL)
    }

    /// The cell above a spot, if the two rows have the same columns.
    pub(super) fn label_above(&self, spot: &Spot) -> Option<&str> {
        let (line, above) = (self.line(spot.line), self.line_above(spot.line));
        let column = line[..spot.range.start].matches('\t').count();
        let cell = above.split('\t').nth(column).filter(|_| above.matches('\t').count() == line.matches('\t').count());
        cell.filter(|cell| word_count(cell) <= 5 && !cell.contains(|letter: char| letter.is_ascii_digit()))
    }

    /// A value, with its label and its own words.
    pub(super) fn fact(&self, value: impl ToString, label: &str, spot: &Spot) -> Fact {
        let words = format!("{label} {}", &self.line(spot.line)[spot.range.clone()]);
        fact(value, last_bytes(&words, SHOWN))
    }
}

pub(super) fn fact(value: impl ToString, words: &str) -> Fact {
    let words = words[..words.floor_char_boundary(SHOWN)].split_whitespace().collect::<Vec<_>>().join(" ");
    Fact { value: value.to_string(), words }
}
