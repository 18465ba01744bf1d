//! Strings blots together into lines of text.

use super::blots::Area;

/// Sizes are in pixels at scale 1. Anything lower is punctuation, or a piece of a letter.
const LOWEST: f32 = 5.0;
/// A gap of up to this many times a line's height is a space.
const GAP_HEIGHTS: usize = 2;

/// Text on one level without a wide gap: a line of a paragraph, a label, a cell.
pub struct Line {
    pub area: Area,
    /// From the left.
    pub blots: Vec<Area>,
}

pub fn find(mut blots: Vec<Area>, height: usize, scale: f32) -> Vec<Line> {
    let lowest = (LOWEST * scale) as usize;
    blots.sort_by_key(|blot| blot.left);
    let mut lines: Vec<Line> = Vec::new();
    // For each row of pixels, the latest line to cross it.
    let mut latest: Vec<Option<usize>> = vec![None; height];
    for blot in blots {
        let near = latest[blot.top..blot.bottom].iter().flatten().copied();
        let taking = near.filter(|&at| takes(lines[at].area, blot, lowest));
        let at = match taking.max_by_key(|&at| lines[at].area.level_with(blot)) {
            Some(at) => at,
            None if blot.height() < lowest => continue,
            None => {
                lines.push(Line { area: blot, blots: Vec::new() });
                lines.len() - 1
            }
        };
        let line = &mut lines[at];
        if blot.height() < lowest {
            line.area.right = line.area.right.max(blot.right);
        } else {
            line.area = line.area.with(blot);
            line.blots.push(blot);
        }
        latest[line.area.top..line.area.bottom].fill(Some(at));
    }
    // A lone stroke or square is a border, an icon or a single letter.
    lines.retain(|line| line.area.width() * 10 > line.area.height() * 11);
    lines
}

fn takes(line: Area, blot: Area, lowest: usize) -> bool {
    let (low, high) = (line.height().min(blot.height()), line.height().max(blot.height()));
    let near = blot.left <= line.right + GAP_HEIGHTS * line.height().max(2 * lowest);
    near && (blot.height() < lowest || line.level_with(blot) * 5 >= low * 3 && high * 2 <= low * 5)
}
