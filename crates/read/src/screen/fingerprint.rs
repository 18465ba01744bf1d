//! Tells a screen that has changed from one where only a clock, a caret or a tray icon has.
//!
//! The screen is cut into a few bands, and each band into narrow upright strips. A strip keeps four bits of its
//! checksum: enough to see how wide a change is, and far too little to tell the letters in it.

use flate2::Crc;
use serde::{Deserialize, Serialize};

/// Sizes are in pixels at scale 1.
const STRIP_WIDTH: f32 = 12.0;
/// The first and the last band, where desktops keep their bars.
const BAR_HEIGHT: f32 = 44.0;
const INNER_BANDS: usize = 6;
/// Strips are widened to keep to this many in a band.
const MOST_STRIPS: usize = 400;

/// The strips that a caret, an icon or a clock's minutes may touch.
const SPECK_STRIPS: usize = 3;
/// The strips that a whole clock may touch, in the middle or on the right of a bar.
const CLOCK_STRIPS: usize = 7;
/// More small changes than this are a table whose figures have changed.
const MOST_SPECKS: usize = 5;

/// A summary of a screen's pixels, of one to three kilobytes, from which its text cannot be recovered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    size: (usize, usize),
    /// From the top, with a hexadecimal digit for each strip.
    bands: Vec<String>,
}

impl Fingerprint {
    pub(super) fn of(rgb: &[u8], width: usize, scale: f32) -> Self {
        let height = rgb.len() / (3 * width);
        let strip = ((STRIP_WIDTH * scale) as usize).max(width.div_ceil(MOST_STRIPS));
        let bar = ((BAR_HEIGHT * scale) as usize).min(height / 4);
        let inner = (0..=INNER_BANDS).map(|band| bar + (height - 2 * bar) * band / INNER_BANDS);
        let edges: Vec<usize> = [0].into_iter().chain(inner).chain([height]).collect();
        let band = |edges: &[usize]| {
            let rows = &rgb[3 * width * edges[0]..3 * width * edges[1]];
            (0..width).step_by(strip).map(|left| digit(rows, width, left, width.min(left + strip))).collect()
        };
        Self { size: (width, height), bands: edges.windows(2).map(band).collect() }
    }

    /// Whether the two screens differ by no more than a clock, a caret and a few icons. A new line of text is a
    /// difference from about eight letters on.
    pub fn is_like(&self, other: &Self) -> bool {
        let shape = |print: &Self| (print.size, print.bands.iter().map(String::len).collect::<Vec<_>>());
        if shape(self) != shape(other) {
            return false;
        }
        let mut specks = 0;
        for (band, (ours, theirs)) in self.bands.iter().zip(&other.bands).enumerate() {
            let changed: Vec<usize> =
                (0..ours.len()).filter(|&at| ours.as_bytes()[at] != theirs.as_bytes()[at]).collect();
            // One changed strip in sixteen keeps its digit, so a change may have holes.
            for change in changed.chunk_by(|a, b| b - a <= 3) {
                let (first, last) = (change[0], change[change.len() - 1]);
                let in_bar = (band == 0 || band == self.bands.len() - 1) && first > ours.len() / 3;
                specks += 1;
                if last - first >= if in_bar { CLOCK_STRIPS } else { SPECK_STRIPS } {
                    return false;
                }
            }
        }
        specks <= MOST_SPECKS
    }
}

fn digit(rows: &[u8], width: usize, left: usize, right: usize) -> char {
    let mut pixels = Vec::with_capacity(rows.len() / width * (right - left));
    rows.chunks_exact(3 * width).for_each(|row| pixels.extend_from_slice(&row[3 * left..3 * right]));
    let mut checksum = Crc::new();
    checksum.update(&pixels);
    char::from(b"0123456789abcdef"[checksum.sum() as usize % 16])
}
