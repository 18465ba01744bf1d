//! Fits the classifier of questions to `questions.txt`, and rewrites its weights.

use nisse_models::{EMBEDDING_MODEL, Embedder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let weights = nisse_talk::training::train(&Embedder::load(&EMBEDDING_MODEL.download(drop)?)?)?;
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/chat/intents/weights.tsv"), weights)?)
}
