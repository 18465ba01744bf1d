//! Lifts a line's ink off its ground, whatever their colours, and leaves frames, underlines and icons behind.

use std::ops::Range;

use image::GrayImage;

use super::blots::Area;
use super::lines::Line;

/// Text lies on a plain ground. Where under half of the pixels are this near to one grey, it is a photo.
const PLAIN: u8 = 8;
/// Fainter marks than this are not made black.
const LEAST_CONTRAST: u8 = 48;
/// A column with less ink than this is blank.
pub const TRACE: f32 = 0.2;

pub struct Ink {
    pub area: Area,
    /// Rows of values from 0 for the ground to 1 for full ink.
    pub rows: Vec<Vec<f32>>,
    /// The most ink in each column.
    pub darkest: Vec<f32>,
    /// The size of its type in pixels, from the top of `h` to the tail of `p`.
    pub size: f32,
}

impl Ink {
    /// `None` for a piece of a photo.
    pub fn lift(grey: &GrayImage, line: &Line) -> Option<Self> {
        let area = line.area;
        let margin = (area.height() / 6).max(1);
        let (top, bottom) = (area.top.saturating_sub(margin), (area.bottom + margin).min(grey.height() as usize));
        let pixels: Vec<&[u8]> = grey.chunks_exact(grey.width() as usize).take(bottom).skip(top).collect();
        let mut rows = vec![Vec::new(); pixels.len()];
        // Each word has its own colours: it may be a keyword, a link or a selection.
        let edges = word_edges(line, &pixels[area.top - top..][..area.height().div_ceil(3)]);
        let plain: usize = edges.windows(2).map(|word| lift_word(&pixels, word[0]..word[1], &mut rows)).sum();
        if plain * 20 < rows.len() * rows[0].len() * 9 {
            return None;
        }
        // What runs through the margins too is the edge of a window or a cell.
        for x in 0..rows[0].len() {
            if rows.iter().all(|row| row[x] >= TRACE) {
                rows.iter_mut().for_each(|row| row[x] = 0.0);
            }
        }
        let mut darkest = vec![0.0_f32; rows[0].len()];
        for row in &rows {
            darkest.iter_mut().zip(row).for_each(|(darkest, ink)| *darkest = darkest.max(*ink));
        }
        let mut ink = Self { area, rows, darkest, size: 0.0 };
        while let Some(end) = ink.icon_end() {
            ink.rows.iter_mut().chain([&mut ink.darkest]).for_each(|row| row[..end].fill(0.0));
        }
        ink.size = type_size(&ink.rows[area.top - top..area.bottom - top])?;
        Some(ink)
    }

    /// Where a mark that opens the line ends, if it is square, about as high as the line, and set off by a space.
    fn icon_end(&self) -> Option<usize> {
        let start = self.darkest.iter().position(|&ink| ink >= TRACE)?;
        let end = start + self.darkest[start..].iter().position(|&ink| ink < TRACE)?;
        let height = self.rows.iter().filter(|row| row[start..end].iter().any(|&ink| ink >= TRACE)).count();
        let square = (85 * height..=125 * height).contains(&(100 * (end - start)));
        let set_off = self.darkest[end..].iter().take(height / 3).all(|&ink| ink < TRACE);
        (square && set_off && height * 5 >= self.area.height() * 4).then_some(end)
    }
}

/// The line's ends, the middle of each gap between its blots, and where the ground changes along its top.
fn word_edges(line: &Line, top_rows: &[&[u8]]) -> Vec<usize> {
    let (area, side) = (line.area, line.area.height() / 5 + 1);
    let (left, right) = (area.left.saturating_sub(side), (area.right + side).min(top_rows[0].len()));
    let (mut edges, mut end) = (vec![left, right], area.left);
    for blot in &line.blots {
        if blot.left > end + side {
            edges.push((end + blot.left) / 2);
        }
        end = end.max(blot.right);
    }
    for row in top_rows {
        let (mut x, mut before) = (left, &row[..0]);
        for run in row[left..right].chunk_by(|a, b| a == b) {
            if run.len().min(before.len()) > area.height() && run[0].abs_diff(before[0]) > PLAIN {
                edges.push(x);
            }
            (x, before) = (x + run.len(), run);
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Adds the ink in these columns to `rows`, and returns how many of the pixels are ground.
fn lift_word(pixels: &[&[u8]], columns: Range<usize>, rows: &mut [Vec<f32>]) -> usize {
    let mut counts = [0_usize; 256];
    for row in pixels {
        row[columns.clone()].iter().for_each(|&grey| counts[usize::from(grey)] += 1);
    }
    let present: Vec<(u8, usize)> = (0..=255).zip(counts).filter(|&(_, count)| count > 0).collect();
    let ground = present.iter().max_by_key(|(_, count)| count).map_or(0, |&(grey, _)| grey);
    let contrast = present.iter().map(|(grey, _)| grey.abs_diff(ground)).fold(LEAST_CONTRAST, u8::max);
    for (greys, row) in pixels.iter().map(|row| &row[columns.clone()]).zip(rows) {
        let is_rule = |run: &[u8]| run.len() > pixels.len() * 3 / 2;
        for run in greys.chunk_by(|a, b| a == b) {
            let ink = if is_rule(run) { 0.0 } else { f32::from(run[0].abs_diff(ground)) / f32::from(contrast) };
            row.resize(row.len() + run.len(), ink);
        }
    }
    present.iter().filter(|(grey, _)| grey.abs_diff(ground) <= PLAIN).map(|(_, count)| count).sum()
}

/// A line is higher if it happens to have tails or brackets, so the height of its small letters counts as much.
fn type_size(rows: &[Vec<f32>]) -> Option<f32> {
    let inks: Vec<f32> = rows.iter().map(|row| row.iter().sum()).collect();
    let most = inks.iter().copied().fold(0.0, f32::max);
    let full = |ink: &f32| *ink >= 0.45 * most;
    let small = inks.iter().rposition(full)? + 1 - inks.iter().position(full)?;
    // A row of dashes can outweigh the letters.
    Some((1.6 * (small.max(rows.len() / 2) * rows.len()) as f32).sqrt())
}
