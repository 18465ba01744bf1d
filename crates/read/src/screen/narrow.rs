//! Redraws a line black on white, no wider than its type needs.
//!
//! Tesseract's time goes by the width of what it is given, and it reads narrowed letters well.

use super::ink::{Ink, TRACE};

/// The size that type is drawn at.
const DRAWN_SIZE: f32 = 19.0;
/// The width given to a column of pixels without ink, and to one far into a gap, against 1 for ink.
const BLANK: f32 = 1.3;
const FAR_BLANK: f32 = 0.2;

pub struct Narrowed<'a> {
    ink: &'a Ink,
    /// How much width each column needs, in units of about a letter and a half.
    needs: Vec<f32>,
}

impl<'a> Narrowed<'a> {
    pub fn new(ink: &'a Ink) -> Self {
        Self { ink, needs: needs(ink).unwrap_or_default() }
    }

    /// The width that it needs, in the units of [`Self::draw`].
    pub fn need(&self) -> f32 {
        self.needs.iter().sum()
    }

    /// The line in the middle of a strip of this height, with `pace` pixels for each unit of its need.
    pub fn draw(&self, pace: f32, height: usize) -> Vec<Vec<u8>> {
        let width = (self.need() * pace).ceil() as usize;
        let across = shares(self.needs.iter().map(|need| need * pace), width);
        let narrowed: Vec<Vec<f32>> = self.ink.rows.iter().map(|row| spread(row, &across, width)).collect();
        let stretch = (DRAWN_SIZE / self.ink.size).min(height as f32 / self.ink.rows.len() as f32);
        let blank = vec![0.0; width];
        let drawn = |y: usize| {
            // Between the two nearest rows. Large type skips rows, but its strokes are thicker than that.
            let at = (y as f32 + 0.5 - height as f32 / 2.0) / stretch + self.ink.rows.len() as f32 / 2.0 - 0.5;
            let row = |at: f32| narrowed.get(at as usize).filter(|_| at >= 0.0).unwrap_or(&blank);
            let (above, below, share) = (row(at.floor()), row(at.floor() + 1.0), at - at.floor());
            above.iter().zip(below).map(|(a, b)| (255.0 * (1.0 - a - (b - a) * share)) as u8).collect()
        };
        (0..height).map(drawn).collect()
    }
}

/// Spaces keep more of their width than letters, or words run together. Type with crowded strokes keeps more, too.
fn needs(ink: &Ink) -> Option<Vec<f32>> {
    let (rows, darkest, size) = (&ink.rows, &ink.darkest, ink.size);
    let inked = |ink: &f32| *ink >= TRACE;
    let kept = darkest.iter().position(inked)?.saturating_sub(1)..darkest.iter().rposition(inked)? + 2;
    let mut gap = 0.0;
    let need = |(x, ink): (usize, &f32)| {
        gap = if inked(ink) { 0.0 } else { gap + 1.0 };
        match () {
            () if !kept.contains(&x) => 0.0,
            () if gap > 0.45 * size => FAR_BLANK,
            () => BLANK + (1.0 - BLANK) * (2.0 * ink).min(1.0),
        }
    };
    let needs: Vec<f32> = darkest.iter().enumerate().map(need).collect();
    let crossed = |row: &Vec<f32>| row.windows(2).filter(|pair| pair[0] <= 0.4 && pair[1] > 0.4).count();
    let mut strokes: Vec<usize> = rows.iter().map(crossed).collect();
    strokes.sort_unstable();
    let strokes = strokes[strokes.len() - 1 - strokes.len() / 10].max(1) as f32;
    let crowding = (strokes * size / needs.iter().sum::<f32>()).powf(0.25);
    Some(needs.iter().map(|need| need * crowding / size).collect())
}

/// For columns of these widths laid side by side: each one, a whole pixel that it covers, and how much of it.
fn shares(widths: impl Iterator<Item = f32>, pixels: usize) -> Vec<(usize, usize, f32)> {
    let (mut shares, mut left) = (Vec::new(), 0.0_f32);
    for (column, width) in widths.enumerate() {
        let right = left + width;
        let covered = left as usize..(right.ceil() as usize).min(pixels);
        shares.extend(covered.map(|x| (column, x, right.min(x as f32 + 1.0) - left.max(x as f32))));
        left = right;
    }
    shares
}

fn spread(row: &[f32], shares: &[(usize, usize, f32)], pixels: usize) -> Vec<f32> {
    let mut spread = vec![0.0; pixels];
    for &(column, x, share) in shares {
        spread[x] += row[column] * share;
    }
    spread
}
