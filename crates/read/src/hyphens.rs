//! Joins the words that a typesetter broke at the end of a line.

use crate::input::listed;
use crate::printed::Cell;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];
/// Before these a hyphen stands for a part that is left out, as in "pre- and post-war".
const CONJUNCTIONS: &str = "and or to und oder bzw bis sowie en of og eller och ja tai";

/// Moves the rest of each broken word up to its start.
pub fn join(rows: &mut [Vec<Cell>]) {
    let page: String = rows.iter().flatten().flat_map(|cell| [cell.text.as_str(), "\n"]).collect();
    for at in 1..rows.len() {
        let (above, below) = rows.split_at_mut(at);
        // In a table, the next row is not the rest of this one.
        let ([line], [next]) = (above[at - 1].as_mut_slice(), below[0].as_mut_slice()) else { continue };
        let Some(stem) = line.text.strip_suffix(HYPHENS) else { continue };
        let start = stem.rsplit(' ').next().unwrap_or_default();
        let (end, rest) = next.text.split_once(' ').unwrap_or((&next.text, ""));
        let letters = end.trim_end_matches(|c: char| !c.is_alphabetic());
        if !start.ends_with(char::is_alphabetic)
            || !end.starts_with(char::is_lowercase)
            || listed(CONJUNCTIONS, letters)
        {
            continue;
        }
        let is_its_own =
            start.contains(['-', '/', '@']) || end.contains('@') || page.contains(&format!("{start}-{letters}"));
        line.text = [stem, if is_its_own { "-" } else { "" }, end].concat();
        next.text = rest.to_owned();
    }
}
