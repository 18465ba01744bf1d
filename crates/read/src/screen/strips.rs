//! Hands lines to Tesseract end to end on long strips, which spares it all search for a layout, and gives each line
//! its words back.

use super::ink::Ink;
use super::narrow::Narrowed;
use crate::{Trouble, limits, ocr};

/// The height that Tesseract's models work at.
const HEIGHT: usize = 36;
/// Short lines are read better and faster in company. A strip ends at this width, or with a long line, because
/// Tesseract misplaces long words.
const STRIP_WIDTH: usize = 1500;
const LONG_LINE: usize = 200;
/// The blank on either side of a line.
const MARGIN: usize = 6;
/// Pixels for each unit of a line's need. Below the first, words are lost fast; above the second, none are gained.
const PACES: (f32, f32) = (9.2, 15.0);
/// The confidence, out of 100, that a word of one or two characters needs where an icon may stand.
const NO_ICON: f32 = 75.0;
/// The confidence that a line of fewer than [`WORD_LETTERS`] needs.
const NO_NOISE: f32 = 60.0;
const WORD_LETTERS: usize = 4;

/// The text of each line; empty where there is none. Lines past [`limits::SCREEN_MOST_WIDTH`] are left out.
pub fn read(lines: &[Ink], languages: &str) -> Result<Vec<String>, Trouble> {
    let lines: Vec<Narrowed<'_>> = lines.iter().map(Narrowed::new).collect();
    let room = limits::SCREEN_WIDTH.saturating_sub(2 * MARGIN * lines.len()) as f32;
    let pace = (room / lines.iter().map(Narrowed::need).sum::<f32>().max(1.0)).clamp(PACES.0, PACES.1);
    let mut strips: Vec<Vec<Vec<u8>>> = Vec::new();
    // For each line, its strip and where on it the line ends.
    let (mut ends, mut total, mut is_full) = (Vec::new(), 0, true);
    for line in &lines {
        let drawn = line.draw(pace, HEIGHT);
        total += drawn[0].len() + 2 * MARGIN;
        if total > limits::SCREEN_MOST_WIDTH {
            break;
        }
        if is_full {
            strips.push(vec![Vec::new(); HEIGHT]);
        }
        let last = strips.len() - 1;
        for (row, drawn) in strips[last].iter_mut().zip(&drawn) {
            row.extend([&[255; MARGIN][..], drawn, &[255; MARGIN]].concat());
        }
        ends.push((last, strips[last][0].len()));
        is_full = strips[last][0].len() > STRIP_WIDTH || drawn[0].len() > LONG_LINE;
    }
    if strips.is_empty() {
        return Ok(Vec::new());
    }
    let table = ocr::table(&tiff(&strips), languages, &["--psm", "13", "-c", "tessedit_do_invert=0"])?;
    let mut words: Vec<Vec<ocr::Word<'_>>> = ends.iter().map(|_| Vec::new()).collect();
    for word in table.lines().filter_map(ocr::word) {
        let start = (word.page.saturating_sub(1), word.right.min(word.left + 2.0 * MARGIN as f32) as usize);
        if let Some(line) = words.get_mut(ends.partition_point(|&end| end < start)) {
            line.push(word);
        }
    }
    Ok(words.iter().map(|words| text(words)).collect())
}

/// Long words stay however doubtful they are: codes and names always look so, and half a secret is not recognised.
fn text(mut words: &[ocr::Word<'_>]) -> String {
    let is_icon = |word: &ocr::Word<'_>| {
        let sign = word.text.contains(['©', '®', '@', '§', '¢', '«', '»']) || word.text == "O";
        word.text.chars().count() <= 2 && (sign || word.confidence < NO_ICON && !word.text.contains(char::is_numeric))
    };
    if let [first, rest @ ..] = words
        && is_icon(first)
    {
        words = rest;
    }
    // Where two lines meet on a strip, Tesseract is apt to see an opening quote.
    let text = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ").trim_start_matches('‘').to_owned();
    let letters: usize = words.iter().map(ocr::letters).sum();
    let sure = words.iter().any(|word| word.confidence >= NO_NOISE);
    if letters >= WORD_LETTERS || letters >= 2 && sure { text } else { String::new() }
}

/// An uncompressed grey TIFF with a page for each strip: the one format that takes many pictures through a pipe.
fn tiff(strips: &[Vec<Vec<u8>>]) -> Vec<u8> {
    const LONG: u16 = 4;
    let mut file = b"II*\0".to_vec();
    for rows in strips {
        // The height is even, so each directory starts on an even byte as it must.
        let (start, width, height) = (file.len() + 4, rows[0].len(), rows.len());
        file.extend(((start + width * height) as u32).to_le_bytes());
        rows.iter().for_each(|row| file.extend_from_slice(row));
        // Width, height, bits, no compression, zero is black, where the pixels start, and their rows and bytes.
        let tags = [256_u16, 257, 258, 259, 262, 273, 278, 279];
        file.extend((tags.len() as u16).to_le_bytes());
        for (tag, value) in tags.into_iter().zip([width, height, 8, 1, 1, start, height, width * height]) {
            file.extend([tag.to_le_bytes(), LONG.to_le_bytes()].concat());
            file.extend([1_u32.to_le_bytes(), (value as u32).to_le_bytes()].concat());
        }
    }
    file.extend([0; 4]);
    file
}
