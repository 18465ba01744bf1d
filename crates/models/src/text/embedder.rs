//! Turns text into a vector whose direction stands for its meaning, in any of about a hundred languages.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use super::encoder::{self, Encoder, Layout};
use super::tokenizer::Tokenizer;
use crate::hub::Release;
use crate::kernels::{LoadError, one_thread, within};
use crate::usage::Usage;

/// IBM's Granite Embedding 107M Multilingual, under the Apache 2.0 licence.
pub const EMBEDDING_MODEL: Release = Release {
    repository: "ibm-granite/granite-embedding-107m-multilingual",
    revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    files: &[
        ("tokenizer.json", 9_081_382, "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"),
        ("model.safetensors", 214_000_232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"),
    ],
    excerpts: &[],
};

const LAYOUT: Layout = Layout { prefix: "", layers: 6, epsilon: 1e-12 };

/// A text's meaning: a vector of length 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Embedding(pub Vec<f32>);

impl Embedding {
    /// The cosine of the angle between two: 1 for the same meaning.
    pub fn similarity(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(ours, theirs)| ours * theirs).sum()
    }

    /// The direction of a vector.
    pub fn normalised(mut vector: Vec<f32>) -> Self {
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        vector.iter_mut().for_each(|value| *value /= length);
        Self(vector)
    }
}

/// The loaded model.
pub struct Embedder {
    pub(super) tokenizer: Tokenizer,
    encoder: Encoder,
    thread: rayon::ThreadPool,
    usage: Mutex<Usage>,
}

impl Embedder {
    /// Checks, without reading them, that a folder's files are this model's. Another model's vectors would mean
    /// nothing to the classifier.
    pub fn check(folder: &Path) -> Result<(), LoadError> {
        EMBEDDING_MODEL.check_sizes(folder)
    }

    /// Loads the model from a folder that holds its `tokenizer.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        Self::check(folder)?;
        Ok(Self {
            usage: Mutex::default(),
            tokenizer: within(folder, "tokenizer.json", Tokenizer::load)?,
            encoder: within(folder, "model.safetensors", |path| Encoder::load(path, LAYOUT))?,
            thread: one_thread(folder)?,
        })
    }

    /// The model's tokens for the opening of `text`: at most `limit`, with the start and end marks.
    pub fn tokens(&self, text: &str, limit: usize) -> Vec<u32> {
        self.tokenizer.encode(text, limit.clamp(2, encoder::MOST_TOKENS))
    }

    /// The meaning of the first `limit` tokens of `text`. The time taken grows with `limit`.
    pub fn embed(&self, text: &str, limit: usize) -> io::Result<Embedding> {
        let tokens = self.tokens(text, limit);
        // CPU time, as the worker may be frozen in the middle of it.
        let clock = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let (began, vector, ended) = self.thread.install(|| (clock(), self.encoder.encode(&tokens), clock()));
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner) +=
            Usage::new(ended.saturating_sub(began), tokens.len());
        vector.map(Embedding::normalised)
    }

    /// The work that it has done since it was last asked.
    pub fn take_usage(&self) -> Usage {
        std::mem::take(&mut self.usage.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
