//! Blanks nisse's own balloon, whose words the owner did not come across. It is known by its paper, since its place
//! is in other units on each desktop.

use std::ops::Range;

use super::Screenshot;

/// The colour of the balloon's paper.
pub const BALLOON_PAPER: [u8; 3] = [0xff, 0xfa, 0xe8];
/// Its margins are wider than this on both sides of each line, and it is taller and narrower than the other two.
const MARGIN: usize = 4;
const LEAST_ROWS: usize = 6;
const WIDEST: f32 = 500.0;

pub(super) fn blank(picture: &mut Screenshot) {
    let widest = (WIDEST * picture.scale) as usize;
    let mut rows: Vec<&mut [[u8; 3]]> =
        picture.rgb.as_chunks_mut().0.chunks_mut(picture.width.max(1) as usize).collect();
    let papers: Vec<Option<Range<usize>>> = rows.iter().map(|row| paper(row).filter(|it| it.len() <= widest)).collect();
    let mut top = 0;
    // Towards its round corners, each row is a little narrower than the last.
    for run in papers.chunk_by(|one, next| {
        one.as_ref().zip(next.as_ref()).is_some_and(|(one, next)| one.start.abs_diff(next.start) <= MARGIN)
    }) {
        if run.len() >= LEAST_ROWS {
            for (row, paper) in rows[top..].iter_mut().zip(run.iter().flatten()) {
                row[paper.clone()].fill(BALLOON_PAPER);
            }
        }
        top += run.len();
    }
}

fn paper(row: &[[u8; 3]]) -> Option<Range<usize>> {
    let is_margin = |pixels: &[[u8; 3]]| pixels == [BALLOON_PAPER; MARGIN];
    Some(row.windows(MARGIN).position(is_margin)?..row.windows(MARGIN).rposition(is_margin)? + MARGIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_go_from_a_balloon_and_stay_on_a_page_of_its_colour() {
        for (paper, ink_left) in [(100..400, 0), (10..900, 20)] {
            let mut row = vec![[9; 3]; 1000];
            row[paper].fill(BALLOON_PAPER);
            row[200] = [1; 3];
            let mut picture = Screenshot { width: 1000, height: 20, rgb: row.as_flattened().repeat(20), scale: 1.0 };
            blank(&mut picture);
            assert_eq!(picture.rgb.iter().filter(|byte| **byte == 1).count(), 3 * ink_left);
            assert_eq!(picture.rgb[..3], [9; 3]);
        }
    }
}
