//! The worker's jobs: read a document to its end, say what some texts mean, or how they answer a question.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use nisse_models::{Embedder, Embedding, Extract, LoadError, Pick, Reader, Reranker};
use nisse_privacy::{redact, redact_recognised};
use nisse_read::{Kind, Options, Reading, Trouble};
use serde::{Deserialize, Serialize};

use crate::meaning::Meaning;
use crate::passages::PASSAGE_TOKENS;
use crate::{Error, pages};

/// Tokens of a question and a passage together.
const PAIR_TOKENS: usize = 256;
/// Queries that have nothing in common but being queries.
const ANY_QUERIES: &str = "table, blue river, old letter, morning walk, something else, broken window, history of art, \
    cheap shoes, birthday party, mountain, rainy weather, a long story, school, music lesson, small boat, kitchen sink, \
    qwrtzp, 18 204, yellow bird, city map, election news, paper clip, wooden chair, moon landing";

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    /// A file; and with options, OCR may be used if it has no other text.
    Read(OsString, Option<Options>),
    /// A PDF, and the number of a scanned page.
    Recognise(OsString, usize, Options),
    /// A file, of which only the opening is read.
    IsSecret(OsString),
    /// The model's folder, and the texts.
    Embed(OsString, Vec<String>),
    /// The model's folder, and some queries.
    Ask(OsString, Vec<String>),
    /// The two models' folders, a question, and passages.
    Rerank([OsString; 2], String, Vec<String>),
    /// The reading model's folder, a question, and passages.
    Pick(OsString, String, Vec<Extract>),
    /// The same, with sentences.
    Judge(OsString, String, Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Text(String),
    /// The file is a secret as a whole.
    Secret,
    Meanings(Vec<Meaning>),
    Scores(Vec<f32>),
    Picks(Vec<Pick>),
    Failed(String),
}

impl Answer {
    /// For one that is not of the sort that was asked for.
    pub fn into_error(self) -> Error {
        Error::Worker(if let Self::Failed(why) = self { why } else { "its answer made no sense".to_owned() })
    }
}

/// Answers an indexer's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_indexing() -> io::Result<()> {
    nisse_work::confine()?;
    let (mut model, mut reranker, mut reader, mut common) = (None, None, None, Vec::new());
    nisse_work::serve(|job| {
        let answer = match job {
            Job::Read(file, ocr) => read(file.as_ref(), ocr.as_ref()),
            Job::Recognise(file, page, ocr) => recognise(file.as_ref(), page, &ocr),
            Job::IsSecret(file) => nisse_read::read(file.as_ref(), &Options { ocr: false, ..Options::default() })
                .map(|reading| answer(&reading)),
            Job::Embed(folder, texts) => load(&mut model, &folder, Embedder::load).and_then(|model| {
                let meanings = texts.iter().map(|text| Ok(Meaning::of(&model.embed(text, PASSAGE_TOKENS)?)));
                meanings.collect::<io::Result<_>>().map(Answer::Meanings)
            }),
            Job::Ask(folder, queries) => load(&mut model, &folder, Embedder::load).and_then(|model| {
                let meanings = queries.iter().map(|query| particular(model, query, &mut common));
                meanings.collect::<io::Result<_>>().map(Answer::Meanings)
            }),
            Job::Rerank([folder, its_folder], question, passages) => load(&mut model, &folder, Embedder::load)
                .and_then(|model| {
                    let reranker = load(&mut reranker, &its_folder, Reranker::load)?;
                    reranker.scores(model, &question, &passages, PAIR_TOKENS).map(Answer::Scores)
                }),
            Job::Pick(folder, question, extracts) => load(&mut reader, &folder, Reader::load)
                .and_then(|reader| reader.picks(&question, &extracts).map(Answer::Picks)),
            Job::Judge(folder, question, sentences) => load(&mut reader, &folder, Reader::load)
                .and_then(|reader| reader.verdicts(&question, &sentences).map(Answer::Scores)),
        };
        (
            answer.unwrap_or_else(|error| Answer::Failed(error.to_string())),
            model.as_ref().map(Embedder::take_usage).unwrap_or_default(),
        )
    })
}

fn read(file: &Path, ocr: Option<&Options>) -> io::Result<Answer> {
    let reading = nisse_read::read_whole(file)?;
    Ok(answer(&match (&reading.trouble, ocr) {
        (Some(Trouble::NoOcr(_)), Some(options)) => nisse_read::read(file, options)?,
        _ => reading,
    }))
}

fn recognise(file: &Path, page: usize, ocr: &Options) -> io::Result<Answer> {
    let reading = nisse_read::recognise_page(file, page, ocr)?;
    Ok(if reading.trouble.is_some() { Answer::Failed("the page cannot be read".to_owned()) } else { answer(&reading) })
}

fn answer(reading: &Reading) -> Answer {
    if reading.kind == Kind::Secret { Answer::Secret } else { Answer::Text(searchable(reading)) }
}

/// What the index holds of a file, redacted.
pub fn searchable(reading: &Reading) -> String {
    let body = if reading.by_page.is_empty() { reading.text.clone() } else { pages::marked(&reading.by_page) };
    let parts = [&body].into_iter().chain(&reading.title).chain(&reading.author).chain(&reading.entries);
    let text = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
    let text = text.trim_matches('\n');
    pages::checked(if reading.scanned { redact_recognised(text) } else { redact(text) }, text)
}

fn load<'a, M>(
    kept: &'a mut Option<M>,
    folder: &OsString,
    load: fn(&Path) -> Result<M, LoadError>,
) -> io::Result<&'a M> {
    match kept {
        Some(model) => Ok(model),
        None => Ok(kept.insert(load(folder.as_ref()).map_err(io::Error::other)?)),
    }
}

/// What a query means beyond being a query. All short texts lie close together, so without this a bare title
/// would be near to anything that is asked.
fn particular(model: &Embedder, query: &str, common: &mut Vec<Embedding>) -> io::Result<Meaning> {
    if common.is_empty() {
        *common = ANY_QUERIES.split(", ").map(|query| model.embed(query, PASSAGE_TOKENS)).collect::<io::Result<_>>()?;
    }
    let mut vector = model.embed(query, PASSAGE_TOKENS)?.0;
    for other in common.iter() {
        vector.iter_mut().zip(&other.0).for_each(|(part, shared)| *part -= shared / common.len() as f32);
    }
    Ok(Meaning::of(&Embedding::normalised(vector)))
}
