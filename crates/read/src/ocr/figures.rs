//! Reads a page of figures a second time, and keeps the surer reading of each word.
//!
//! Looking for columns, Tesseract often drops the amounts at a page's edge. It keeps them when it is told that the page
//! is one block, and reads more of a photograph whose paper has been made white.

use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, Luma};

use super::{DOUBTFUL, SURE, Word, letters};
use crate::printed::{is_right_to_left, median};

/// The height of a word, in pixels, at which Tesseract reads best.
const WORD_HEIGHT: u32 = 24;
const MOST_PIXELS: f32 = 6e6;
/// A till slip has no more words than the first, and a page with a table of amounts no more than the second.
const MOST_WORDS: [usize; 2] = [150, 700];

/// Whether it ends as `12.50` does.
pub fn is_amount(word: &Word<'_>) -> bool {
    matches!(word.text.as_bytes(), [.., b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9'])
}

/// Whether a page with these words may be a slip, a bill or a statement.
pub fn are_likely(words: &[Word<'_>]) -> bool {
    let numbers = words.iter().filter(|word| word.text.contains(|c: char| c.is_ascii_digit())).count();
    let is_mostly_figures = numbers >= 3 && (words.len() <= MOST_WORDS[0] || numbers * 5 >= words.len());
    let has_figures = words.len() <= MOST_WORDS[1] && (is_mostly_figures || words.iter().any(is_amount));
    has_figures && !words.iter().any(|word| word.text.contains(is_right_to_left))
}

/// The picture with white paper and its words at the best size, and the factor by which it has grown.
pub fn prepared(picture: &GrayImage, words: &[Word<'_>]) -> (GrayImage, f32) {
    let legible = words.iter().filter(|word| word.confidence >= 60.0 && letters(word) > 2);
    let wanted = match median(legible.map(|word| word.height)) {
        0.0 => 1.0,
        height => WORD_HEIGHT as f32 / height,
    };
    let factor = wanted.min((MOST_PIXELS / picture.len() as f32).sqrt());
    let [width, height] = [picture.width(), picture.height()].map(|side| ((side as f32 * factor) as u32).max(1));
    // The blur joins the dots of a till's printer.
    let scaled = DynamicImage::from(picture.clone()).resize_exact(width, height, FilterType::CatmullRom).blur(0.9);
    (whitened(scaled.into_luma8()), factor)
}

/// Each pixel as a share of the brightest near it, which takes away shadows and the paper's tint.
fn whitened(mut picture: GrayImage) -> GrayImage {
    let (width, height) = picture.dimensions();
    let mut brightest = GrayImage::new(width.div_ceil(WORD_HEIGHT), height.div_ceil(WORD_HEIGHT));
    for (x, y, Luma([grey])) in picture.enumerate_pixels() {
        let Luma([most]) = brightest.get_pixel_mut(x / WORD_HEIGHT, y / WORD_HEIGHT);
        *most = (*most).max(*grey);
    }
    let paper = DynamicImage::from(brightest).resize_exact(width, height, FilterType::Triangle).into_luma8();
    for (grey, paper) in picture.iter_mut().zip(paper.iter()) {
        *grey = (u16::from(*grey) * 255 / u16::from(*paper).max(1)).min(255) as u8;
    }
    picture
}

impl Word<'_> {
    fn middle(&self) -> f32 {
        self.top + self.height / 2.0
    }

    /// `usual` is the usual height of a word. A box that takes in a rule or a crease is far taller than its letters.
    fn is_level_with(&self, other: &Self, usual: f32) -> bool {
        (self.middle() - other.middle()).abs() < 0.6 * self.height.min(other.height).max(usual)
    }

    fn overlaps(&self, other: &Self, usual: f32) -> bool {
        let shared = self.right.min(other.right) - self.left.max(other.left);
        shared > 0.3 * (self.right - self.left).min(other.right - other.left) && self.is_level_with(other, usual)
    }

    /// A piece of a word is often read more surely than the whole.
    fn worth(&self) -> f32 {
        self.confidence + 2.0 * letters(self).min(6) as f32 + if is_amount(self) { 10.0 } else { 0.0 }
    }

    /// Read as one block, the table under a slip gives scraps.
    fn is_a_scrap(&self) -> bool {
        self.confidence < if letters(self) < 4 && !is_amount(self) { SURE } else { DOUBTFUL }
    }
}

/// How far the lines fall for each pixel to the right.
fn slope(words: &[Word<'_>]) -> f32 {
    let sure: Vec<&Word<'_>> = words.iter().filter(|word| word.confidence >= SURE && letters(word) >= 3).collect();
    let of_line = |line: &[&Word<'_>]| {
        let (first, last) = (line.first()?, line.last()?);
        let run = (last.left + last.right - first.left - first.right) / 2.0;
        (run > 5.0 * first.height).then(|| (last.middle() - first.middle()) / run)
    };
    median(sure.chunk_by(|one, other| one.line == other.line).filter_map(of_line))
}

/// The lines of two readings, of which the second is of a picture `factor` times as large.
pub fn merged<'a>(mut first: Vec<Word<'a>>, mut second: Vec<Word<'a>>, factor: f32) -> Vec<Vec<Word<'a>>> {
    for word in &mut second {
        [word.left, word.right, word.top, word.height] =
            [word.left, word.right, word.top, word.height].map(|length| length / factor);
    }
    let slope = slope(&first);
    first.iter_mut().chain(&mut second).for_each(|word| word.top -= slope * (word.left + word.right) / 2.0);
    let usual = median(first.iter().filter(|word| word.confidence >= SURE).map(|word| word.height));

    let mut all = first;
    for word in second {
        match all.iter_mut().find(|other| other.text == word.text && other.overlaps(&word, usual)) {
            // Two readings seldom make the same mistake in a word of some length.
            Some(twin) if letters(twin) >= 3 => twin.confidence = twin.confidence.max(word.confidence).max(SURE),
            Some(twin) => twin.confidence = twin.confidence.max(word.confidence),
            None if word.is_a_scrap() => {}
            None => all.push(word),
        }
    }
    all.sort_by(|one, other| other.worth().total_cmp(&one.worth()));
    let mut kept: Vec<Word<'a>> = Vec::new();
    for word in all.into_iter().filter(|word| word.confidence >= DOUBTFUL) {
        if !kept.iter().any(|other| other.overlaps(&word, usual)) {
            kept.push(word);
        }
    }
    in_lines(kept, usual)
}

/// From the left, each word joins the line whose end is most level with it, which follows a slip's curl.
fn in_lines(mut words: Vec<Word<'_>>, usual: f32) -> Vec<Vec<Word<'_>>> {
    words.sort_by(|one, other| one.left.total_cmp(&other.left));
    let mut lines: Vec<Vec<Word<'_>>> = Vec::new();
    for word in words {
        let drop = |line: &[Word<'_>]| {
            let end = line.last().filter(|end| end.is_level_with(&word, usual) && end.right < word.left + usual)?;
            Some((end.middle() - word.middle()).abs() as u32)
        };
        let level = lines.iter_mut().filter_map(|line| Some((drop(line)?, line)));
        match level.min_by_key(|(drop, _)| *drop) {
            Some((_, line)) => line.push(word),
            None => lines.push(vec![word]),
        }
    }
    lines.sort_by(|one, other| one[0].middle().total_cmp(&other[0].middle()));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ocr::word;

    #[test]
    fn each_word_is_taken_from_the_reading_that_has_it_best() {
        let table = |rows: &[(&str, [u32; 2], u32, &str)], size: u32| -> String {
            let row = |(line, [left, top], sure, text): &(&str, [u32; 2], u32, &str)| {
                format!(
                    "5\t1\t1\t1\t{line}\t1\t{}\t{}\t{}\t{}\t{sure}\t{text}\n",
                    left * size,
                    top * size,
                    50 * size,
                    10 * size
                )
            };
            rows.iter().map(row).collect()
        };
        let first = table(&[("1", [0, 0], 95, "Total"), ("2", [0, 20], 30, "Cash"), ("3", [200, 20], 92, "20")], 1);
        let second = table(
            &[
                ("1", [0, 0], 60, "Tota1"),
                ("1", [200, 0], 90, "12.50"),
                ("2", [0, 20], 40, "Cash"),
                ("2", [200, 20], 85, "20.00"),
            ],
            2,
        );
        let [first, second] = [&first, &second].map(|table| table.lines().filter_map(word).collect());
        let lines = merged(first, second, 2.0);
        let texts: Vec<Vec<&str>> = lines.iter().map(|line| line.iter().map(|word| word.text).collect()).collect();
        assert_eq!(texts, [["Total", "12.50"], ["Cash", "20.00"]]);
    }
}
