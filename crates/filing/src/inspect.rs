//! The worker's job: read one file, and say what it is and what it might be called.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Instant;

use jiff::civil::Date;
use nisse_models::Embedder;
use nisse_privacy::redact;
use nisse_read::{Options, Reading, Trouble};
use nisse_store::{Source, Verdict};
use serde::{Deserialize, Serialize};

use crate::classify::{self, Category, DOUBT, Guess};
use crate::content::digest;
use crate::error::{Error, Result};
use crate::filer::Setup;
use crate::inbox::{Bundle, Inbox};
use crate::naming::{self, FileName};
use crate::placing::Decision;

/// What a worker is asked.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    /// The first is read; all are digested.
    files: Vec<OsString>,
    reading: Options,
    model: Option<OsString>,
}

/// What it answers: its findings, or why the file cannot be opened.
pub(crate) type Answer = Result<Inspection, String>;

/// A worker's findings. All text in it is redacted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    digests: Vec<[u8; 32]>,
    guess: Guess,
    source: Source,
    title: Option<String>,
    date: Option<Date>,
    summary: String,
    /// The file's own name says enough.
    well_named: bool,
    trouble: Option<String>,
    read_ms: u32,
}

impl Job {
    pub(crate) fn new(bundle: &Bundle, setup: &Setup) -> Self {
        let filing = &setup.settings.filing;
        Self {
            files: bundle.0.iter().map(|file| file.path.clone().into()).collect(),
            reading: Options { ocr: filing.ocr, ocr_languages: filing.ocr_languages.clone() },
            model: setup.model.clone().map(Into::into),
        }
    }
}

/// Answers a filer's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_inspections() -> io::Result<()> {
    nisse_work::confine()?;
    let mut inspector = Inspector::default();
    nisse_work::serve(|job: Job| inspector.inspect(&job))
}

/// Keeps the model loaded between jobs.
#[derive(Default)]
pub(crate) struct Inspector {
    /// The folder that was last tried, and the model if it loaded.
    model: Option<(OsString, Option<Embedder>)>,
}

impl Inspector {
    pub(crate) fn inspect(&mut self, job: &Job) -> Answer {
        let began = Instant::now();
        let unreadable = |error: io::Error| format!("cannot read it: {error}");
        let path = Path::new(job.files.first().ok_or("no file was named")?);
        let digests =
            job.files.iter().map(|file| digest(file.as_ref())).collect::<Result<_, _>>().map_err(unreadable)?;
        let mut reading = redacted(nisse_read::read(path, &job.reading).map_err(unreadable)?);
        // With OCR turned off, an unread picture is what the owner asked for.
        reading.trouble.take_if(|trouble| matches!(trouble, Trouble::NoOcr(_)) && !job.reading.ocr);

        let name = FileName::of(path.file_name().unwrap_or_default());
        let telling_name = name.telling_words(reading.kind).map(|words| redact(&words));
        let mut source = if job.model.is_some() { Source::Embedded } else { Source::Fallback };
        let guess = classify::guess(&reading, telling_name.as_deref(), &mut |text, tokens| {
            let embedding = self.embedder(job.model.as_ref()?).and_then(|model| model.embed(text, tokens).ok());
            source = if embedding.is_some() { source } else { Source::Fallback };
            embedding
        });
        let description = naming::describe(&reading, guess.category);
        Ok(Inspection {
            digests,
            guess,
            source,
            title: description.title,
            date: description.date,
            summary: description.summary,
            well_named: telling_name.is_some(),
            trouble: reading.trouble.as_ref().map(explain),
            read_ms: began.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        })
    }

    /// Loads the model when a file first needs it.
    fn embedder(&mut self, folder: &OsString) -> Option<&Embedder> {
        self.model.take_if(|(tried, _)| tried != folder);
        self.model.get_or_insert_with(|| (folder.clone(), Embedder::load(folder.as_ref()).ok())).1.as_ref()
    }
}

fn redacted(mut reading: Reading) -> Reading {
    let Reading { text, title, author, headings, entries, .. } = &mut reading;
    let texts = [text].into_iter().chain(title).chain(author).chain(headings).chain(entries);
    texts.for_each(|text| *text = redact(text));
    reading
}

fn explain(trouble: &Trouble) -> String {
    match trouble {
        Trouble::Encrypted => "it is encrypted".to_owned(),
        Trouble::Damaged(cause) => format!("it is damaged: {}", redact(cause)),
        Trouble::TooLarge(limit) => format!("it is too large to read: {limit}"),
        Trouble::NoOcr(cause) => format!("it needs OCR: {cause}"),
    }
}

impl Inspection {
    /// Turns the findings into a verdict and a name. The worker has parsed a stranger's file, so nothing that it
    /// says becomes a path unchecked.
    pub(crate) fn decide(self, bundle: &Bundle, inbox: &Inbox) -> Result<Decision> {
        if self.digests.len() != bundle.0.len() {
            return Err(Error::Unreadable("the worker's answer made no sense".to_owned()));
        }
        let Guess { category, confidence, grounds } = self.guess;
        let title = self.title.as_deref().map(naming::tidy_title).filter(|title| !title.is_empty());
        let stem = title.as_deref().filter(|_| !self.well_named).map(|title| naming::stem(self.date, title));
        let own_name = || naming::tidy_title(&FileName::of(bundle.0[0].name()).stem().to_string_lossy());
        let confidence = (confidence.clamp(0.0, 1.0) * 100.0).floor() / 100.0;
        let verdict = Verdict {
            category: category.name().to_owned(),
            title: title.unwrap_or_else(own_name),
            summary: naming::tidy_summary(&self.summary),
            confidence,
            needs_look: confidence < DOUBT || category == Category::Money || self.trouble.is_some(),
            source: self.source,
            grounds,
        };
        let folder = inbox.target.join(&verdict.category);
        Ok(Decision { verdict, folder, stem, trouble: self.trouble, digests: self.digests, read_ms: self.read_ms })
    }
}
