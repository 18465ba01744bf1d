//! Text that has only a place and a size, as in a PDF or from OCR: its reading order and its headings.

use crate::draft::{Draft, Gap};
use crate::hyphens;

/// A heading longer than this is a paragraph in large type.
pub const HEADING_CHARS: usize = 200;
/// So many lines of prose side by side are columns, not a table or two addresses.
const COLUMN_LINES: usize = 8;

/// Words on one line with no wide gap between them. `baseline` grows down the page.
#[derive(Clone, Debug)]
pub struct Cell {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub bold: bool,
}

impl Cell {
    fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < 0.5 * self.size.min(other.size)
    }

    fn is_prose(&self) -> bool {
        self.text.len() >= 28 && self.text.bytes().filter(u8::is_ascii_digit).count() * 8 < self.text.len()
    }

    /// Whether `next` is the wrapped rest of this line.
    fn wraps_into(&self, next: &Self) -> bool {
        let drop = (next.baseline - self.baseline) / self.size;
        (0.5..1.7).contains(&drop)
            && (0.88..1.13).contains(&(next.size / self.size))
            && self.bold == next.bold
            && next.left < self.right
            && self.left < next.right
    }
}

/// Puts cells into rows from the top down. Columns of prose keep the order they were drawn in, which is their author's.
pub fn rows(mut cells: Vec<Cell>) -> Vec<Vec<Cell>> {
    if !has_columns(&cells) {
        cells.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    }
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for cell in cells {
        match rows.last_mut() {
            Some(row) if row[0].is_level_with(&cell) => row.push(cell),
            _ => rows.push(vec![cell]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        let letters = || row.iter().flat_map(|cell| cell.text.chars()).filter(|c| c.is_alphabetic());
        let backwards = letters().filter(|&c| is_right_to_left(c)).count() * 2 > letters().count();
        // A line is not always drawn in one go.
        row.dedup_by(|next, cell| {
            let gap = (next.left - cell.right) / cell.size.min(next.size);
            let joins = (-0.5..0.8).contains(&gap);
            if joins {
                let (first, second) = if backwards { (&next.text, &cell.text) } else { (&cell.text, &next.text) };
                cell.text = [first.as_str(), if gap > 0.15 { " " } else { "" }, second].concat();
                cell.right = next.right;
                if next.text.len() * 2 > cell.text.len() {
                    (cell.size, cell.bold) = (next.size, next.bold);
                }
            }
            joins
        });
    }
    rows
}

fn has_columns(cells: &[Cell]) -> bool {
    let prose: Vec<&Cell> = cells.iter().filter(|cell| cell.is_prose()).collect();
    let (left, right) = prose.iter().fold((f32::MAX, f32::MIN), |(l, r), cell| (l.min(cell.left), r.max(cell.right)));
    let (middle, width) = (left.midpoint(right), right - left);
    // Between figures and formulas few lines have a neighbour, but they still fill their half of the page.
    let full = || prose.iter().filter(|cell| cell.right - cell.left > 0.4 * width);
    if full().filter(|cell| cell.right < middle).count().min(full().filter(|cell| cell.left > middle).count()) >= 3 {
        return true;
    }
    let beside = |a: &Cell, b: &Cell| b.left > a.right && (a.baseline - b.baseline).abs() < a.size;
    prose.iter().filter(|a| prose.iter().any(|b| beside(a, b))).nth(COLUMN_LINES - 1).is_some()
}

/// The words of some rows, with spaces between them.
pub fn words(rows: &[Vec<Cell>]) -> String {
    rows.iter().flatten().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ")
}

pub fn write(mut rows: Vec<Vec<Cell>>, draft: &mut Draft) {
    hyphens::join(&mut rows);
    for row in &rows {
        draft.gap(Gap::Row);
        row.iter().for_each(|cell| draft.cell(cell));
    }
}

/// Notes what in the first `reach` rows is `larger` times the size of the body, or bold on a line of its own.
pub fn note_headings(rows: &[Vec<Cell>], larger: f32, reach: usize, draft: &mut Draft) {
    let each_letter = || rows.iter().flatten().flat_map(|cell| cell.text.chars().map(move |_| cell));
    let body = median(each_letter().map(|cell| cell.size));
    let worded = rows.iter().flatten().filter(|cell| cell.text.chars().filter(|c| c.is_alphabetic()).count() > 1);
    let largest = worded.map(|cell| cell.size).fold(0.0, f32::max);
    let smallest = rows.iter().flatten().map(|cell| cell.size).fold(largest, f32::min);
    let bold_is_rare = each_letter().filter(|cell| cell.bold).count() * 2 < each_letter().count();

    // Each holds its latest line's place, so that a third line can follow a second.
    let mut headings: Vec<(f32, Cell)> = Vec::new();
    for row in rows.iter().take(reach) {
        for cell in row {
            // On a title page the title is most of the text, and so is its own measure.
            let leads = cell.size >= largest * 0.95 && largest >= smallest * 1.3 && rows.len() < 12;
            let large = cell.size >= body * larger || leads;
            if !(large || cell.bold && bold_is_rare && row.len() == 1 && cell.size >= body * 0.98) {
                continue;
            }
            // Lesser lines of one size are more often an address or a column of labels.
            let may_wrap = large && (cell.size >= largest * 0.88 || cell.size >= body * 1.6);
            match headings.iter_mut().rev().take(4).find(|(_, above)| may_wrap && above.wraps_into(cell)) {
                Some((_, above)) => *above = Cell { text: unwrapped(&above.text, &cell.text), ..cell.clone() },
                // Rounded, so that sizes which only differ by measuring keep their order on the page.
                None => headings.push(((cell.size / body * 10.0).round(), cell.clone())),
            }
        }
    }
    for (prominence, cell) in headings.iter().filter(|(_, cell)| cell.text.chars().count() <= HEADING_CHARS) {
        draft.heading(*prominence, &cell.text);
    }
}

fn unwrapped(first: &str, second: &str) -> String {
    match first.strip_suffix('-') {
        Some(stem) if second.starts_with(char::is_lowercase) => format!("{stem}{second}"),
        _ => format!("{first} {second}"),
    }
}

pub fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    if values.is_empty() {
        return 0.0;
    }
    let middle = (values.len() - 1) / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !c.is_numeric()
}
