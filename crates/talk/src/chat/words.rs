//! What a word of a question means, in several languages.

const WORDS: &str = include_str!("words.txt");

/// The meanings of a folded phrase, as `words.txt` names them.
pub(super) fn meanings(phrase: &str) -> impl Iterator<Item = &'static str> {
    let lines = WORDS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    lines.filter(move |(_, phrases)| phrases.split(", ").any(|listed| listed == phrase)).map(|(meaning, _)| meaning)
}

pub(super) fn means(phrase: &str, meaning: &str) -> bool {
    meanings(phrase).any(|its| its == meaning)
}

/// Of a meaning such as "kind invoice", what follows the group.
pub(super) fn in_group(phrase: &str, group: &str) -> Option<&'static str> {
    meanings(phrase).find_map(|meaning| meaning.strip_prefix(group)?.strip_prefix(' '))
}
