//! The models for text, pictures and speech, fetched once and run on the CPU, and the client for an optional chat model.

mod chat;
mod hub;
mod kernels;
mod numbers;
mod pace;
pub mod pictures;
pub mod speech;
mod text;
mod usage;

pub use chat::{ChatError, ChatRequest, Prompt, Reply, Thinking, json_in, said_in};
pub use hub::{DownloadError, Excerpt, Release};
pub use kernels::LoadError;
pub use numbers::{brief, money, numbers_in, spelled};
pub use text::{EMBEDDING_MODEL, Embedder, Embedding, Extract, Pick, READING_MODEL, RERANKING_MODEL, Reader, Reranker};
pub use usage::Usage;
