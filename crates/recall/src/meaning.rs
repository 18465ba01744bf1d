//! An entry's meaning: vectors for a few of its passages, in 8 bits.

use std::ops::Range;

use nisse_models::Embedding;
use serde::{Deserialize, Serialize};

/// Passages of an entry that get a vector, after its title's, and the bytes and tokens in each.
const PASSAGES: usize = 4;
const PASSAGE_BYTES: usize = 700;
pub(crate) const PASSAGE_TOKENS: usize = 160;
const WIDTH: usize = 384;
/// A vector of length 1 is multiplied by this, so a part may be up to 0.5. Stored vectors depend on it.
const SCALE: f32 = 254.0;

/// The meaning of one text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meaning(Vec<i8>);

impl Meaning {
    pub(crate) fn of(embedding: &Embedding) -> Self {
        Self(embedding.0.iter().map(|part| (part * SCALE).round() as i8).collect())
    }

    pub(crate) fn stored(all: &[Self]) -> Vec<u8> {
        all.iter().flat_map(|meaning| &meaning.0).map(|part| part.cast_unsigned()).collect()
    }

    /// Which of the stored vectors is nearest, and the cosine of the angle to it.
    pub(crate) fn nearest(&self, stored: &[u8]) -> Option<(usize, f32)> {
        let product = |vector: &[u8]| -> i32 {
            vector.iter().zip(&self.0).map(|(theirs, ours)| i32::from(theirs.cast_signed()) * i32::from(*ours)).sum()
        };
        let (index, product) =
            stored.chunks_exact(WIDTH).map(product).enumerate().max_by_key(|(_, product)| *product)?;
        Some((index, product as f32 / (SCALE * SCALE)))
    }
}

/// The parts of a text that get a vector: all of a short one, and an even spread over a long one. A stored vector
/// is tied to its passage by its number, so a change here needs a migration that drops the vectors.
pub(crate) fn passages(text: &str) -> Vec<Range<usize>> {
    let count = text.len().div_ceil(PASSAGE_BYTES).min(PASSAGES);
    let passage = |number: usize| {
        let even = text.floor_char_boundary(text.len() * number / count);
        let line = text[..even].rfind('\n').map(|gap| gap + 1).filter(|line| even - line < PASSAGE_BYTES / 4);
        let start = line.unwrap_or(even);
        start..text.floor_char_boundary(even + PASSAGE_BYTES)
    };
    (0..count).map(passage).collect()
}
