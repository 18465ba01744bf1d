//! Joins glyphs into words. A PDF has no words, only letters that are near each other.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::glyphs::Glyph;
use crate::printed::{Cell, is_right_to_left, median};

/// In parts of the type size: kerning stays below the first, and a justified space below the second.
const WORD_GAP: f32 = 0.14;
const CELL_GAP: f32 = 1.3;

/// The page's cells in the order drawn. Text that runs across the main direction, as in a margin, is left out.
pub fn cells(mut glyphs: Vec<Glyph>) -> Vec<Cell> {
    let turn = (0..4).rev().max_by_key(|&turn| glyphs.iter().filter(|glyph| glyph.turn == turn).count());
    glyphs.retain(|glyph| Some(glyph.turn) == turn);
    without_overprint(glyphs).chunk_by_mut(continues).map(cell).collect()
}

fn continues(last: &Glyph, next: &Glyph) -> bool {
    let size = last.size.max(next.size);
    let gap = (next.left - last.right).max(last.left - next.right);
    let backwards = next.left < last.left - 0.5 * size && !next.text.starts_with(is_right_to_left);
    (next.baseline - last.baseline).abs() < 0.5 * size
        && gap < CELL_GAP * last.size.min(next.size)
        && (!backwards || last.text.starts_with(is_right_to_left))
}

/// Bold, shadows and outlines are often made by drawing the same text twice.
fn without_overprint(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut kept: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs {
        let near = |a: f32, b: f32| (a - b).abs() < 0.08 * glyph.size;
        let same =
            |old: &Glyph| near(old.left, glyph.left) && near(old.baseline, glyph.baseline) && old.text == glyph.text;
        let went_back = kept.last().is_some_and(|last| glyph.left < last.right - 0.1 * glyph.size);
        if !(went_back && kept.iter().rev().take(200).any(same)) {
            kept.push(glyph);
        }
    }
    kept
}

fn cell(glyphs: &mut [Glyph]) -> Cell {
    let right_to_left =
        glyphs.iter().filter(|glyph| glyph.text.starts_with(is_right_to_left)).count() * 3 > glyphs.len();
    if right_to_left {
        glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    let gap = |pair: &[Glyph]| (pair[1].left - pair[0].right) / pair[0].size.max(pair[1].size);
    // A heading may be set with space between all its letters.
    let lettered = glyphs.iter().filter(|glyph| glyph.text.starts_with(char::is_alphabetic)).count() > 3;
    let tracking = if lettered { median(glyphs.windows(2).map(gap)).clamp(0.0, 0.6) } else { 0.0 };

    let mut pieces: Vec<&str> = vec![&glyphs[0].text];
    let mut accents = Vec::new();
    for pair in glyphs.windows(2) {
        if gap(pair) > tracking + WORD_GAP || pair[1].spaced && !right_to_left && gap(pair) > tracking + 0.02 {
            pieces.push(" ");
        } else if gap(pair) < -0.2 && accent(&pair[0].text).is_some() {
            accents.push(pieces.len() - 1);
        }
        pieces.push(&pair[1].text);
    }
    let mut pieces: Vec<String> = pieces.into_iter().map(String::from).collect();
    // TeX draws an accent as a glyph of its own, and then the letter under it.
    for at in accents {
        let mark = accent(&std::mem::take(&mut pieces[at]));
        pieces[at + 1] = pieces[at + 1].replace('ı', "i").chars().chain(mark).collect();
    }
    if right_to_left {
        // Glyphs stand as seen. Reading starts at the right, but numbers and Latin words still run to the right.
        pieces.reverse();
        let forwards = |piece: &String| piece != " " && !piece.starts_with(is_right_to_left);
        pieces.chunk_by_mut(|a, b| forwards(a) && forwards(b)).for_each(<[String]>::reverse);
    }
    Cell {
        text: pieces.concat(),
        left: glyphs[0].left,
        right: glyphs[glyphs.len() - 1].right,
        baseline: median(glyphs.iter().map(|glyph| glyph.baseline)),
        size: median(glyphs.iter().map(|glyph| glyph.size)),
        bold: glyphs.iter().all(|glyph| glyph.bold),
    }
}

/// The combining form of an accent that stands alone.
fn accent(text: &str) -> Option<char> {
    match text {
        "`" => Some('\u{300}'),
        "ˆ" => Some('\u{302}'),
        "ˇ" => Some('\u{30c}'),
        _ => text.nfkd().collect::<String>().strip_prefix(' ')?.chars().next().filter(|&c| is_combining_mark(c)),
    }
}
