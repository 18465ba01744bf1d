//! The worker's jobs: read a document to its end, or say what some texts mean.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use nisse_models::Embedder;
use nisse_privacy::{redact, redact_recognised};
use nisse_read::{Options, Reading, Trouble};
use serde::{Deserialize, Serialize};

use crate::meaning::{Meaning, PASSAGE_TOKENS};

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    /// A file; and with options, OCR may be used if it has no other text.
    Read(OsString, Option<Options>),
    /// The model's folder, and the texts.
    Embed(OsString, Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Text(String),
    Meanings(Vec<Meaning>),
    Failed(String),
}

/// Answers an indexer's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_indexing() -> io::Result<()> {
    nisse_work::confine()?;
    let mut model = None;
    nisse_work::serve(|job| {
        let answer = match job {
            Job::Read(file, ocr) => read(file.as_ref(), ocr.as_ref()).map(Answer::Text),
            Job::Embed(folder, texts) => embed(&mut model, folder.as_ref(), &texts).map(Answer::Meanings),
        };
        answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    })
}

fn read(file: &Path, ocr: Option<&Options>) -> io::Result<String> {
    let reading = nisse_read::read_whole(file)?;
    Ok(searchable(&match (&reading.trouble, ocr) {
        (Some(Trouble::NoOcr(_)), Some(options)) => nisse_read::read(file, options)?,
        _ => reading,
    }))
}

/// What the index holds of a file, redacted.
pub fn searchable(reading: &Reading) -> String {
    let parts = [&reading.text].into_iter().chain(&reading.title).chain(&reading.author).chain(&reading.entries);
    let text = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
    if reading.scanned { redact_recognised(text.trim()) } else { redact(text.trim()) }
}

fn embed(model: &mut Option<Embedder>, folder: &Path, texts: &[String]) -> io::Result<Vec<Meaning>> {
    let model = match model {
        Some(model) => model,
        None => model.insert(Embedder::load(folder).map_err(io::Error::other)?),
    };
    texts.iter().map(|text| Ok(Meaning::of(&model.embed(text, PASSAGE_TOKENS)?))).collect()
}
