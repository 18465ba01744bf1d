//! An entry's meaning: vectors for its title and its passages, in 8 bits.

use nisse_models::Embedding;
use serde::{Deserialize, Serialize};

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

    /// Its vector, of length 1.
    pub fn vector(&self) -> Vec<f32> {
        self.0.iter().map(|part| f32::from(*part) / SCALE).collect()
    }

    pub(crate) fn comparer(&self) -> Comparer {
        Comparer(std::array::from_fn(|part| self.0.get(part).copied().unwrap_or(0).into()))
    }

    /// The cosine of the angle to another.
    pub(crate) fn cosine(&self, other: &Self) -> f32 {
        self.comparer().cosines(&Self::stored(std::slice::from_ref(other))).next().unwrap_or(0.0)
    }
}

/// A meaning, made ready to be compared with many.
pub(crate) struct Comparer([i16; WIDTH]);

/// How near an entry is to a query.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Nearness {
    /// The cosine to its nearest vector, and that one's number.
    pub best: f32,
    pub nearest: u16,
    /// The mean cosine to its passages, and how many they are.
    pub mean: f32,
    pub passages: u16,
}

impl Comparer {
    /// The cosine of the angle to each stored vector.
    pub fn cosines(&self, stored: &[u8]) -> impl Iterator<Item = f32> {
        stored.as_chunks::<WIDTH>().0.iter().map(|theirs| product(&self.0, theirs) as f32 / (SCALE * SCALE))
    }

    /// The first vector is the title's, unless it is the only one.
    pub fn nearness(&self, stored: &[u8]) -> Nearness {
        let (mut near, mut sum) = (Nearness { best: -1.0, ..Nearness::default() }, 0.0);
        for (cosine, number) in self.cosines(stored).zip(0..) {
            if cosine > near.best {
                (near.best, near.nearest) = (cosine, number);
            }
            (sum, near.passages) = if number <= 1 { (cosine, 1) } else { (sum + cosine, number) };
        }
        Nearness { mean: sum / f32::from(near.passages.max(1)), ..near }
    }
}

/// A search does this 400,000 times for a year of moments and 20,000 documents. In 16 bits and at a fixed length, it becomes vector code.
fn product(ours: &[i16; WIDTH], theirs: &[u8; WIDTH]) -> i32 {
    let theirs = theirs.map(|part| i16::from(part.cast_signed()));
    ours.iter().zip(&theirs).map(|(ours, theirs)| i32::from(*ours) * i32::from(*theirs)).sum()
}
