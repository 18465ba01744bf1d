//! Strings blots together into lines of text.

use super::blots::Area;

/// Sizes are in pixels at scale 1. Anything lower is punctuation, or a piece of a letter.
const LOWEST: f32 = 5.0;
/// A gap of up to a line's height, and this many times the lowest, is a space.
const GAP: usize = 2;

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
    lines.iter_mut().for_each(|line| unframe(line, lowest));
    // A lone stroke or square is a border, an icon or a single letter.
    lines.retain(|line| line.area.width() * 10 > line.area.height() * 11);
    lines
}

/// Takes the sides of buttons and fields out of a line. Unlike the stem of a large letter, a side is much higher than
/// what stands beside it.
fn unframe(line: &mut Line, lowest: usize) {
    let is_upright = |blot: &Area| blot.width() * 2 <= blot.height() && blot.height() > 3 * lowest;
    let inner = line.blots.iter().copied().filter(|blot| !is_upright(blot)).reduce(Area::with);
    if let Some(inner) = inner.filter(|inner| inner.height() * 3 < line.area.height() * 2) {
        line.area = inner;
        line.blots.retain(|blot| !is_upright(blot));
    }
}

fn takes(line: Area, blot: Area, lowest: usize) -> bool {
    let (low, high) = (line.height().min(blot.height()), line.height().max(blot.height()));
    let near = blot.left <= line.right + line.height() + GAP * lowest;
    near && (blot.height() < lowest || line.level_with(blot) * 5 >= low * 3 && high * 2 <= low * 5)
}
