//! The phrases that can be said of a picture, each with the vector that the model's text tower gave it.

use std::sync::LazyLock;

use nisse_models::Embedding;
use nisse_models::pictures::WIDTH;

use super::Genre;

/// `scripts/embed-vocabulary.py` writes it from `vocabulary.txt`.
const RECORDS: &[u8] = include_bytes!("vocabulary.bin");

pub(super) static VOCABULARY: LazyLock<Vec<Entry>> = LazyLock::new(entries);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Genre(Genre),
    /// A subject that may be given a setting.
    Thing,
    /// A subject that stands alone.
    Scene,
    Setting,
    /// A setting too plain to be said.
    NoSetting,
}

pub(super) struct Entry {
    pub role: Role,
    pub phrase: &'static str,
    pub vector: Embedding,
}

fn entries() -> Vec<Entry> {
    let (mut entries, mut rest) = (Vec::new(), RECORDS);
    while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
        let line = str::from_utf8(&rest[..end]).expect("the vocabulary is UTF-8");
        let (name, phrase) = line.split_once(' ').expect("a phrase follows its role");
        let (bytes, after) = rest[end + 1..].split_at(WIDTH);
        let vector = Embedding::normalised(bytes.iter().map(|byte| f32::from(byte.cast_signed())).collect());
        entries.push(Entry { role: role(name), phrase, vector });
        rest = after;
    }
    entries
}

fn role(name: &str) -> Role {
    match name {
        "thing" => Role::Thing,
        "scene" => Role::Scene,
        "setting" => Role::Setting,
        "no_setting" => Role::NoSetting,
        genre => Role::Genre(serde_json::from_value(genre.into()).expect("any other role is a genre")),
    }
}

#[cfg(test)]
mod tests {
    use super::VOCABULARY;

    #[test]
    fn the_vectors_are_of_the_written_vocabulary() {
        let lines = include_str!("vocabulary.txt").lines().filter(|line| line.starts_with(char::is_alphanumeric));
        let written = lines.flat_map(|line| line.split(", ")).filter_map(|item| item.split(": ").next());
        assert!(written.eq(VOCABULARY.iter().map(|entry| entry.phrase)), "run `make vocabulary`");
    }
}
