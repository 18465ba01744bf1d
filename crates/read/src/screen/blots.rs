//! Finds the blots of ink on a screen: words, mostly, or parts of them.
//!
//! Ink is told by a step in brightness from one pixel to the next in a row. That holds for any colour on any ground,
//! and leaves out underlines, level rules and gradients.

use image::GrayImage;

/// The least step in brightness that is the edge of a stroke.
const STEP: u8 = 22;
/// Sizes are in pixels at scale 1. An upright edge of this length is a rule or the side of a panel.
const RULE: f32 = 48.0;
/// Edges this close in a row belong to one blot.
const REACH: f32 = 4.0;
/// Two lines of the smallest type are this high together.
const TWO_LINES: f32 = 17.0;
const TALLEST: f32 = 72.0;

/// A rectangle of pixels, without its right and bottom edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn width(self) -> usize {
        self.right - self.left
    }

    pub fn height(self) -> usize {
        self.bottom - self.top
    }

    pub fn with(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// How many rows of pixels the two share.
    pub fn level_with(self, other: Self) -> usize {
        self.bottom.min(other.bottom).saturating_sub(self.top.max(other.top))
    }
}

pub fn find(grey: &GrayImage, scale: f32) -> Vec<Area> {
    let pixels = |size: f32| (size * scale) as usize;
    let edges = edges(grey, pixels(RULE), pixels(1.0));
    let runs = runs(&edges, grey.width() as usize, pixels(REACH));
    let mut blots = Vec::new();
    let roots = roots(&runs);
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.sort_by_key(|&run| roots[run]);
    for touching in order.chunk_by(|&a, &b| roots[a] == roots[b]) {
        let runs: Vec<Area> = touching.iter().map(|&run| runs[run]).collect();
        part(&runs, pixels(TWO_LINES), &mut blots);
    }
    blots.retain(|blot| blot.height() <= pixels(TALLEST));
    blots
}

/// For each pixel, whether it differs from the one on its left and is no part of a rule. A rule goes on where another,
/// up to `crossing` thick, crosses it.
fn edges(grey: &GrayImage, rule: usize, crossing: usize) -> Vec<bool> {
    let (width, pixels) = (grey.width() as usize, grey.as_raw().as_slice());
    let mut edges = vec![false; pixels.len()];
    // For each column, the rows that its latest upright edge spans.
    let mut uprights = vec![0..0; width];
    for (y, row) in pixels.chunks_exact(width).enumerate() {
        for x in (1..width).filter(|&x| row[x].abs_diff(row[x - 1]) >= STEP) {
            let before = if y <= uprights[x].end + crossing { uprights[x].clone() } else { y..y };
            uprights[x] = before.start..y + 1;
            if uprights[x].len() < rule {
                edges[y * width + x] = true;
            } else if before.len() < rule {
                before.for_each(|y| edges[y * width + x] = false);
            }
        }
    }
    edges
}

/// Stretches of close edges, one pixel high, in reading order.
fn runs(edges: &[bool], width: usize, reach: usize) -> Vec<Area> {
    let mut runs: Vec<Area> = Vec::new();
    for (top, row) in edges.chunks_exact(width).enumerate() {
        for x in (0..width).filter(|&x| row[x]) {
            match runs.last_mut() {
                Some(run) if run.top == top && x < run.right + reach => run.right = x + 1,
                _ => runs.push(Area { left: x, top, right: x + 1, bottom: top + 1 }),
            }
        }
    }
    runs
}

/// For each run, the first of all the runs that it touches, directly or through others.
fn roots(runs: &[Area]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut run: usize) -> usize {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    }
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].bottom, runs[above].right) < (run.top, run.left) {
            above += 1;
        }
        for other in (above..index).take_while(|&other| runs[other].bottom == run.top && runs[other].left <= run.right)
        {
            let (ours, theirs) = (root(&mut parents, index), root(&mut parents, other));
            parents[ours.max(theirs)] = ours.min(theirs);
        }
    }
    (0..runs.len()).map(|run| root(&mut parents, run)).collect()
}

/// Adds the area of some runs, cut where a letter's tail touches the line below.
fn part(runs: &[Area], two_lines: usize, blots: &mut Vec<Area>) {
    let rows: Vec<&[Area]> = runs.chunk_by(|a, b| a.top == b.top).collect();
    let ink: Vec<usize> = rows.iter().map(|row| row.iter().map(|run| run.width()).sum()).collect();
    let area = |rows: &[&[Area]]| rows.iter().copied().flatten().copied().reduce(Area::with);
    let (half, mut start) = (two_lines / 2, 0);
    for at in half..rows.len().saturating_sub(half) {
        let (above, below) = (&ink[at - half..at], &ink[at + 1..=at + half]);
        let thinnest = ink[at - half / 2..=at + half / 2].iter().all(|&other| ink[at] <= other);
        if at >= start + half && thinnest && [above, below].iter().all(|side| side.iter().any(|&n| n >= 3 * ink[at])) {
            blots.extend(area(&rows[start..at]));
            start = at;
        }
    }
    blots.extend(area(&rows[start..]));
}
