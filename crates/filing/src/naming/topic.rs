//! What a text without a useful heading is about: the proper name that stands out in its opening.

use super::WORDS;

const OPENING: usize = 1500;

/// Runs of two to five capitalised words inside sentences, such as "Web Developer" or "Mutual Non-Disclosure
/// Agreement". A sentence's first word is capitalised anyway, so a small one is left out.
fn capitalised_runs(line: &str) -> Vec<String> {
    let mut runs: Vec<Vec<&str>> = vec![Vec::new()];
    for word in line.split(' ') {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let fits = bare.starts_with(char::is_uppercase) && bare.len() > 1 && !WORDS.is("small", bare);
        // Punctuation on either side of a word ends a run there.
        runs.extend((!fits || !word.starts_with(bare)).then(Vec::new));
        runs.last_mut().into_iter().filter(|_| fits).for_each(|run| run.push(bare));
        runs.extend((!word.ends_with(bare)).then(Vec::new));
    }
    runs.into_iter().filter(|run| (2..=5).contains(&run.len())).map(|run| run.join(" ")).collect()
}

/// The run that comes early, comes back, or names a kind of document.
pub(super) fn of(text: &str) -> Option<String> {
    let opening = &text[..text.floor_char_boundary(OPENING)];
    let sentences = opening.lines().filter(|line| line.split(' ').count() >= 8 && line.contains(char::is_lowercase));
    // What stands before an early colon is a label or a speaker.
    let said = sentences
        .map(|line| line.split_once(": ").filter(|(label, _)| label.len() < 30).map_or(line, |(_, said)| said));
    let runs = said.flat_map(capitalised_runs).filter(|run| !WORDS.is("section", run) && !WORDS.has("label", run));
    let score = |(place, run): &(usize, String)| {
        let returns = text.matches(run.as_str()).count().min(3);
        (returns + if WORDS.has("genre", run) { 2 } else { 0 }) as isize * 2 - *place as isize
    };
    runs.take(8)
        .enumerate()
        .max_by_key(|candidate| (score(candidate), std::cmp::Reverse(candidate.0)))
        .map(|(_, run)| run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_topic_is_a_proper_name_inside_a_sentence() {
        let cases = [
            ("Summary: We are looking for a Harbour Pilot, based in Hull, to join us.", Some("Harbour Pilot")),
            (
                "This Garden Sharing Agreement (“Agreement”) is made by Elm Row and its tenants.",
                Some("Garden Sharing Agreement"),
            ),
            ("Jo Bloggs: there is nothing in this line but small and ordinary words.", None),
        ];
        for (text, expected) in cases {
            assert_eq!(of(text).as_deref(), expected);
        }
    }
}
