//! The embedded sentence model: fetching it once, and running it on the CPU.

mod embedder;
mod hub;

pub use embedder::{EMBEDDING_MODEL, Embedder, Embedding, LoadError};
pub use hub::{DownloadError, Release};
