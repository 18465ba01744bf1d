//! Puts a screen's lines in reading order: panel by panel, and a table row by row.

use super::blots::Area;

/// How often a panel may be cut again.
const DEPTH: usize = 12;
/// A column whose lines are this many times as wide as high holds prose or code, not a table's cells.
const PROSE: usize = 18;

pub struct Piece {
    pub area: Area,
    pub text: String,
}

/// A string for each row of each panel, with tabs between its pieces.
pub fn rows(pieces: &[Piece]) -> Vec<String> {
    let mut rows = Vec::new();
    write(pieces.iter().collect(), DEPTH, &mut rows);
    rows
}

fn write(mut pieces: Vec<&Piece>, depth: usize, rows: &mut Vec<String>) {
    pieces.sort_by_key(|piece| piece.area.top + piece.area.bottom);
    if let Some(gutter) = (depth > 0).then(|| gutter(&pieces)).flatten() {
        let (left, right) = pieces.into_iter().partition(|piece| piece.area.left < gutter);
        write(left, depth - 1, rows);
        return write(right, depth - 1, rows);
    }
    if let Some(at) = (depth > 0).then(|| break_at(&pieces)).flatten() {
        let below = pieces.split_off(at);
        write(pieces, depth - 1, rows);
        return write(below, depth - 1, rows);
    }
    for row in pieces.chunk_by_mut(|a, b| is_level(a.area, b.area)) {
        row.sort_by_key(|piece| piece.area.left);
        rows.push(row.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join("\t"));
    }
}

fn is_level(a: Area, b: Area) -> bool {
    a.level_with(b) * 4 >= a.height().min(b.height()) * 3
}

/// Where a panel starts: a left edge that hardly a line crosses, with other than a table's rows on its two sides.
fn gutter(pieces: &[&Piece]) -> Option<usize> {
    let areas = || pieces.iter().map(|piece| piece.area);
    let mut edges: Vec<usize> = areas().map(|area| area.left).collect();
    edges.sort_unstable();
    let mut gutters: Vec<(usize, usize)> = (1..edges.len())
        .filter(|&at| edges[at] > edges[at - 1])
        // The lines of a panel start within a few pixels of each other, and the first of those is its edge.
        .filter(|&at| edges.get(at + 2).is_some_and(|&third| third < edges[at] + 40) && at >= 3)
        .map(|at| (areas().filter(|area| area.left < edges[at] && edges[at] < area.right).count(), at))
        .filter(|&(crossing, at)| crossing * 10 <= at.min(edges.len() - at))
        .collect();
    gutters.sort_unstable();
    gutters.into_iter().take(32).map(|(_, at)| edges[at]).find(|&x| {
        let (left, right): (Vec<Area>, Vec<Area>) = areas().partition(|area| area.left < x);
        !is_table(&left, &right)
    })
}

/// Whether the rows on the two sides go together. Two terminals side by side are level too, but both are wide.
fn is_table(left: &[Area], right: &[Area]) -> bool {
    let wide = |side: &[Area]| side.iter().filter(|area| area.width() > PROSE * area.height()).count() * 4 > side.len();
    let matched = |side: &[Area], other: &[Area]| {
        // Both are sorted from the top.
        let has_match = |area: &&Area| {
            let first = other.partition_point(|other| other.top + other.bottom < 2 * area.top);
            other[first..].iter().take(3).any(|other| is_level(**area, *other))
        };
        side.iter().filter(has_match).count() * 20 >= side.len() * 17
    };
    (matched(left, right) || matched(right, left)) && !(wide(left) && wide(right))
}

/// The first piece below the highest blank stretch, if that is more than the space between paragraphs.
fn break_at(pieces: &[&Piece]) -> Option<usize> {
    let gap = |at: usize| pieces[at].area.top.saturating_sub(pieces[at - 1].area.bottom);
    (1..pieces.len()).filter(|&at| gap(at) > 2 * pieces[at].area.height()).max_by_key(|&at| gap(at))
}
