//! A paper's text as rows of cells, and the words that stand beside and above a place in it.

use std::ops::Range;

use nisse_read::Placement;
use nisse_store::Fact;

use super::spelling::plain;

/// Bytes of a label that are looked at, and of a line that are kept to show where a fact was read.
const LABEL: usize = 60;
const SHOWN: usize = 120;
/// Blocks that stand side by side take turns in the text, so a cell's neighbour may be so many lines away.
const NEAR_LINES: usize = 5;

pub(super) struct Page {
    /// With its figures spelled plainly.
    pub(super) text: String,
    lines: Vec<Range<usize>>,
    /// Empty unless the paper is printed.
    layout: Vec<Placement>,
    /// It came from OCR, so any figure may be misread.
    pub(super) scanned: bool,
}

/// A stretch of one line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spot {
    pub(super) line: usize,
    pub(super) range: Range<usize>,
}

/// What stands between two tabs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell<'a> {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) text: &'a str,
    pub(super) place: Option<Placement>,
}

pub(super) fn word_count(text: &str) -> usize {
    let unspaced = text.chars().filter(|letter| nisse_recall::stands_alone(*letter)).count();
    text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count().max(unspaced / 3)
}

fn last_bytes(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

impl Page {
    pub(super) fn new(text: &str, layout: &[Placement], scanned: bool) -> Self {
        let text = plain(text, scanned);
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in text.split('\n') {
            lines.push(start..start + line.len());
            start += line.len() + 1;
        }
        Self { text, lines, layout: layout.to_vec(), scanned }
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

    fn columns(&self, line: usize) -> usize {
        self.line(line).split('\t').count()
    }

    pub(super) fn cells(&self, line: usize) -> impl Iterator<Item = Cell<'_>> {
        let [first, end] = [line, line + 1].map(|line| self.layout.partition_point(|place| place.line < line));
        // Redaction may have joined two cells.
        let places = if end - first == self.columns(line) { &self.layout[first..end] } else { &[] };
        let cells = self.line(line).split('\t').enumerate();
        cells.map(move |(column, text)| Cell { line, column, text, place: places.get(column).copied() })
    }

    /// The cell that a spot is in.
    pub(super) fn cell(&self, spot: &Spot) -> Option<Cell<'_>> {
        self.cells(spot.line).nth(self.line(spot.line)[..spot.range.start].matches('\t').count())
    }

    /// The next cell down its column, or up it.
    pub(super) fn neighbour(&self, cell: &Cell, is_up: bool) -> Option<Cell<'_>> {
        let line_at = |step: usize| if is_up { cell.line.checked_sub(step) } else { Some(cell.line + step) };
        let Some(own) = cell.place else {
            let line = line_at(1).filter(|line| *line < self.lines.len())?;
            let is_last = cell.column > 0 && cell.column + 1 == self.columns(cell.line) && self.columns(line) > 1;
            return if is_last { self.cells(line).last() } else { self.cells(line).nth(cell.column) };
        };
        let shared = |other: &Cell| {
            let place = other.place?;
            let distance = if is_up { own.baseline - place.baseline } else { place.baseline - own.baseline };
            let shared = own.right.min(place.right) - own.left.max(place.left);
            (shared > 0.0 && (0.3..3.5).contains(&(distance / own.size.max(place.size)))).then_some(shared as u32)
        };
        let widest = |line: usize| self.cells(line).filter(|other| shared(other).is_some()).max_by_key(shared);
        (1..=NEAR_LINES).map_while(line_at).find_map(widest)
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

    /// The heading of a spot's column. Where cells have no places, the two rows must have the same columns.
    pub(super) fn label_above(&self, spot: &Spot) -> Option<&str> {
        let above = self.neighbour(&self.cell(spot)?, true)?;
        let is_aligned = above.place.is_some() || self.columns(above.line) == self.columns(spot.line);
        Some(above.text).filter(|label| is_aligned && is_label(label))
    }

    /// The words to the left of a spot, where they are set a little higher or lower than it.
    pub(super) fn label_nearly_level(&self, spot: &Spot) -> Option<&str> {
        let own = self.cell(spot)?.place?;
        let near = (spot.line.saturating_sub(1)..=spot.line + 1).filter(|line| *line != spot.line);
        let mut ends = near.filter_map(|line| self.cells(line).last());
        let is_level = |place: Placement| {
            place.right < own.left && (place.baseline - own.baseline).abs() < 0.9 * own.size.max(place.size)
        };
        ends.find(|cell| cell.place.is_some_and(is_level) && is_label(cell.text)).map(|cell| cell.text)
    }

    /// A value, with its label and its own words.
    pub(super) fn fact(&self, value: impl ToString, label: &str, spot: &Spot) -> Fact {
        let words = format!("{label} {}", &self.line(spot.line)[spot.range.clone()]);
        fact(value, last_bytes(&words, SHOWN))
    }
}

fn is_label(text: &str) -> bool {
    word_count(text) <= 5 && !text.contains(|letter: char| letter.is_ascii_digit())
}

pub(super) fn fact(value: impl ToString, words: &str) -> Fact {
    let words = words[..words.floor_char_boundary(SHOWN)].split_whitespace().collect::<Vec<_>>().join(" ");
    Fact { value: value.to_string(), words }
}
