//! The models that read text. The embedder and the reranker are small RoBERTas of one width, and share a tokenizer. The
//! reader is a T5.
//!
//! They are laid out here on rten's matrix kernels rather than run by a general runtime. Most of a RoBERTa is its table
//! of words; reading single rows of it from the file keeps a worker small and quick to start.

mod embedder;
mod encoder;
mod reader;
mod reranker;
mod t5;
mod tokenizer;

pub use embedder::{EMBEDDING_MODEL, Embedder, Embedding};
pub use reader::{Extract, Pick, READING_MODEL, Reader};
pub use reranker::{RERANKING_MODEL, Reranker};
