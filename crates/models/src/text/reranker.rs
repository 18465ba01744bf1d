//! Reads a question and a passage together, and says how well the one answers the other, in some fifteen languages.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::Embedder;
use super::encoder::{Encoder, Layout, MOST_TOKENS, WIDTH};
use crate::hub::Release;
use crate::kernels::{LoadError, several_threads, within};

/// Sentence Transformers' cross-encoder for multilingual MS MARCO, under the Apache 2.0 licence.
pub const RERANKING_MODEL: Release = Release {
    repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision: "1427fd652930e4ba29e8149678df786c240d8825",
    files: &[("model.safetensors", 470_592_698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4")],
    excerpts: &[],
};

const LAYOUT: Layout = Layout { prefix: "roberta.", layers: 12, epsilon: 1e-5 };

/// The loaded model.
pub struct Reranker {
    encoder: Encoder,
    /// The two layers that make a score of the encoder's state.
    hidden: Vec<f32>,
    hidden_biases: Vec<f32>,
    last: Vec<f32>,
    last_bias: f32,
    threads: rayon::ThreadPool,
}

impl Reranker {
    /// Loads the model from a folder that holds its `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        RERANKING_MODEL.check_sizes(folder)?;
        let threads = several_threads(folder)?;
        within(folder, "model.safetensors", |path| {
            let encoder = Encoder::load(path, LAYOUT)?;
            let read = |name: &str, count| encoder.file.read(&format!("classifier.{name}"), 0..count);
            Ok(Self {
                hidden: read("dense.weight", WIDTH * WIDTH)?,
                hidden_biases: read("dense.bias", WIDTH)?,
                last: read("out_proj.weight", WIDTH)?,
                last_bias: read("out_proj.bias", 1)?[0],
                threads,
                encoder,
            })
        })
    }

    /// For each passage, the log of the odds that it answers. Each is read with the question, to `limit` tokens in all,
    /// by the embedder's tokenizer.
    pub fn scores(
        &self,
        embedder: &Embedder,
        question: &str,
        passages: &[String],
        limit: usize,
    ) -> io::Result<Vec<f32>> {
        let (tokenizer, limit) = (&embedder.tokenizer, limit.clamp(8, MOST_TOKENS));
        let score = |passage: &String| self.score(&tokenizer.encode_pair([question, passage], limit));
        self.threads.install(|| passages.par_iter().with_max_len(1).map(score).collect())
    }

    fn score(&self, tokens: &[u32]) -> io::Result<f32> {
        let state = self.encoder.encode(tokens)?;
        let weighted = |weights: &[f32]| weights.iter().zip(&state).map(|(weight, value)| weight * value).sum::<f32>();
        let hidden =
            self.hidden.chunks_exact(WIDTH).zip(&self.hidden_biases).map(|(row, bias)| (weighted(row) + bias).tanh());
        Ok(hidden.zip(&self.last).map(|(value, weight)| value * weight).sum::<f32>() + self.last_bias)
    }
}
