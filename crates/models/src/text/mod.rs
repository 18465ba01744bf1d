//! The two models that read text. Both are small RoBERTas of one width, and share a tokenizer.
//!
//! The encoder is laid out here on rten's matrix kernels rather than run by a general runtime. Most of each model is its
//! table of words; reading single rows of it from the file keeps a worker small and quick to start.

mod embedder;
mod encoder;
mod reranker;
mod tokenizer;

pub use embedder::{EMBEDDING_MODEL, Embedder, Embedding};
pub use reranker::{RERANKING_MODEL, Reranker};
