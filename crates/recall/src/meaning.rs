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

    /// Gives, for stored vectors, which of them is nearest and the cosine of the angle to it.
    pub(crate) fn nearest(&self) -> impl Fn(&[u8]) -> Option<(usize, f32)> {
        let ours: [i16; WIDTH] = std::array::from_fn(|part| self.0.get(part).copied().unwrap_or(0).into());
        move |stored| {
            let products = stored.as_chunks::<WIDTH>().0.iter().map(|theirs| product(&ours, theirs));
            products
                .enumerate()
                .max_by_key(|(_, product)| *product)
                .map(|(index, product)| (index, product as f32 / (SCALE * SCALE)))
        }
    }
}

/// A search does this 200,000 times for a year of moments. In 16 bits and at a fixed length, it becomes vector code.
fn product(ours: &[i16; WIDTH], theirs: &[u8; WIDTH]) -> i32 {
    let theirs = theirs.map(|part| i16::from(part.cast_signed()));
    ours.iter().zip(&theirs).map(|(ours, theirs)| i32::from(*ours) * i32::from(*theirs)).sum()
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
