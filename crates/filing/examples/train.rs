//! Fits the built-in classifier to `training/`, and rewrites its weights.

use std::path::Path;

use nisse_models::{EMBEDDING_MODEL, Embedder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let model = Embedder::load(&EMBEDDING_MODEL.download(drop)?)?;
    let trained = nisse_filing::training::train(&package.join("training"), &model)?;
    std::fs::write(package.join("src/classify/weights.tsv"), trained.table)?;
    std::fs::write(package.join("src/classify/centre.txt"), trained.centre)?;
    let [keywords, full] = [trained.keywords_accuracy, trained.full_accuracy].map(|share| share * 100.0);
    println!("{} examples; held out, {keywords:.1}% right by keywords and {full:.1}% with the model", trained.examples);
    Ok(())
}
