//! The worker's job: read one file, and say what it is and what it might be called.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Instant;

use jiff::civil::Date;
use nisse_models::{Embedder, Usage};
use nisse_privacy::{REDACTED, looks_like_a_password, redact, redact_recognised};
use nisse_read::{Kind, Options, Reading, Trouble};
use nisse_store::{DecidedBy, Fact, Facts};
use nisse_work::Complaint;
use serde::{Deserialize, Serialize};

use crate::classify::{self, Evidence, Guess};
use crate::content::digest;
use crate::facts::{self, FileKind, MOST_PAGES, Understanding};
use crate::filer::Setup;
use crate::learning::{Descriptions, Likeness};
use crate::naming::{self, FileName};
use crate::seeing::{Sight, Viewer};

/// Bytes of a file's text that a chat model is shown.
const EXCERPT: usize = 2000;

/// What a worker is asked.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    /// The first is read; all are digested.
    files: Vec<OsString>,
    reading: Options,
    model: Option<OsString>,
    picture_model: Option<OsString>,
    questions: Questions,
    /// What OCR has already made of it.
    recognised: Option<String>,
}

/// What is wanted beyond the built-in verdict.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Questions {
    pub(crate) likeness: bool,
    /// Which of these fits it?
    pub(crate) descriptions: Vec<String>,
    /// Which of these does its text hold?
    pub(crate) phrases: Vec<String>,
    pub(crate) excerpt: bool,
}

/// What it answers: its findings, or why the file cannot be opened.
pub(crate) type Answer = Result<Inspection, Complaint>;

/// A worker's findings. All text in it is redacted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    pub(crate) digests: Vec<[u8; 32]>,
    pub(crate) guess: Guess,
    pub(crate) source: DecidedBy,
    pub(crate) title: Option<String>,
    /// For a paper, what follows the party in its title.
    pub(crate) subject: Option<String>,
    pub(crate) facts: Facts,
    pub(crate) sight: Option<Sight>,
    pub(crate) date: Option<Date>,
    pub(crate) summary: String,
    /// Its opening, for the search index.
    pub(crate) text: String,
    /// The file's own name says enough.
    pub(crate) well_named: bool,
    pub(crate) trouble: Option<String>,
    pub(crate) read_ms: u32,
    pub(crate) usage: Usage,
    pub(crate) likeness: Option<Likeness>,
    pub(crate) description: Option<(usize, f32)>,
    pub(crate) phrases: Vec<bool>,
    pub(crate) excerpt: Option<String>,
}

impl Inspection {
    /// Drops all that is drawn from the file's words, but for its category.
    pub(crate) fn drop_text(&mut self) {
        (self.title, self.subject, self.date, self.excerpt) = (None, None, None, None);
        (self.summary, self.text, self.facts, self.sight) = Default::default();
        self.guess.grounds.clear();
    }
}

impl Job {
    pub(crate) fn new<'a>(files: impl IntoIterator<Item = &'a Path>, setup: &Setup, questions: Questions) -> Self {
        let filing = &setup.settings.filing;
        Self {
            files: files.into_iter().map(Into::into).collect(),
            reading: Options { ocr: filing.ocr, ocr_languages: filing.ocr_languages.clone() },
            model: setup.model.clone().map(Into::into),
            picture_model: setup.picture_model.clone().map(Into::into),
            questions,
            recognised: None,
        }
    }

    /// Has this text stand in for OCR.
    pub(crate) fn recognised_as(mut self, text: &str) -> Self {
        (self.reading.ocr, self.recognised) =
            (false, Some(text.chars().take(nisse_read::limits::TEXT_CHARS).collect()));
        self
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
struct Inspector {
    /// The folder that was last tried, and the model if it loaded.
    model: Option<(OsString, Option<Embedder>)>,
    descriptions: Descriptions,
    viewer: Viewer,
}

impl Inspector {
    fn inspect(&mut self, job: &Job) -> Answer {
        let began = Instant::now();
        let unreadable = |error: io::Error| Complaint(format!("cannot read it: {error}"));
        let path = Path::new(job.files.first().ok_or_else(|| Complaint("no file was named".to_owned()))?);
        let digests =
            job.files.iter().map(|file| digest(file.as_ref())).collect::<Result<_, _>>().map_err(unreadable)?;
        let mut reading = nisse_read::read(path, &job.reading).map_err(unreadable)?;
        if let (Some(Trouble::NoOcr(_)), Some(text)) = (&reading.trouble, &job.recognised) {
            (reading.text, reading.scanned) = (text.clone(), !text.is_empty());
        }
        // Before redaction, so that a rule may name an account number. Only yes or no leaves this process.
        let phrases = holds_phrases(&reading, &job.questions.phrases);
        redact_all(&mut reading);
        // With OCR turned off, an unread picture is what the owner asked for.
        reading.trouble.take_if(|trouble| matches!(trouble, Trouble::NoOcr(_)) && !job.reading.ocr);

        let name = FileName::of(path.file_name().unwrap_or_default());
        let telling_name = name.telling_words(reading.kind);
        let evidence = Evidence::gather(&reading, telling_name.as_deref());
        let today = nisse_store::LocalTime::now().day();
        let picture_model = job.picture_model.as_ref().filter(|_| matches!(reading.kind, Kind::Image | Kind::Video));
        let sight = picture_model.and_then(|folder| self.viewer.look(folder.as_ref(), path));
        let mut understood = understand(path, &reading, sight.as_ref().and_then(Sight::paper), today);
        if sight.as_ref().is_some_and(|sight| sight.rules_out(&understood)) {
            understood = Understanding::default();
        }
        // Outer none: nothing has needed it yet.
        let mut meaning = None;
        let mut embed = || meaning.get_or_insert_with(|| evidence.meaning(self.embedder(job.model.as_ref()?)?)).clone();
        let mut guess =
            classify::guess(&reading, &evidence, understood.paper.as_ref(), telling_name.is_some(), &mut embed);
        let Questions { likeness, descriptions, excerpt, .. } = &job.questions;
        let compared = (*likeness || !descriptions.is_empty()).then(|| {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            Likeness::new(&reading, &extension, &evidence.prose, embed(), guess.category).between(&understood.facts)
        });
        let fitting = || {
            let model = self.model.as_ref()?.1.as_ref()?;
            self.descriptions.fitting(descriptions, compared.as_ref()?, model)
        };

        let mut description = naming::describe(&reading, guess.category, &understood, today);
        match &sight {
            _ if understood.paper.is_some() => {}
            Some(sight) => sight.amend(&reading, &mut understood.facts, &mut guess, &mut description),
            None if reading.camera && reading.text.is_empty() => {
                understood.facts = facts::of_kind("photo", "its camera's data")
            }
            None => {}
        }
        if matches!(reading.kind, Kind::Image | Kind::Video) && understood.paper.is_none() {
            let taken =
                reading.date.map(|date| (date, "its camera's data")).or(name.date().map(|date| (date, "its name")));
            description.date = taken.map(|(date, _)| date).or(description.date);
            understood.facts.date =
                taken.map(|(date, words)| Fact { value: date.to_string(), words: words.to_owned() });
        }
        let facts = &mut understood.facts;
        facts.day = description.date.filter(|_| facts.date.is_none()).map(|day| day.to_string());
        facts.wording =
            facts.total.as_ref().map(|_| hex::encode(&blake3::hash(reading.text.as_bytes()).as_bytes()[..8]));
        Ok(Inspection {
            digests,
            description: { fitting }(),
            guess,
            source: if job.model.is_none() || meaning == Some(None) {
                DecidedBy::Fallback
            } else {
                DecidedBy::Embedded
            },
            title: description.title.filter(|title| !may_hold_a_secret(title)),
            subject: description.subject.filter(|subject| !may_hold_a_secret(subject)),
            facts: understood.facts,
            text: sight.iter().fold(nisse_recall::searchable(&reading), |text, sight| sight.added_to(&text)),
            sight,
            date: description.date,
            summary: Some(description.summary)
                .filter(|summary| !summary.split(' ').any(looks_like_a_password))
                .unwrap_or_default(),
            well_named: telling_name.is_some(),
            trouble: reading.trouble.as_ref().map(explain),
            likeness: compared,
            phrases,
            excerpt: excerpt.then(|| opening(&reading, telling_name.as_deref())).flatten(),
            usage: self.model.iter().flat_map(|(_, model)| model).next().map(Embedder::take_usage).unwrap_or_default(),
            read_ms: began.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        })
    }

    /// Loads the model when a file first needs it.
    fn embedder(&mut self, folder: &OsString) -> Option<&Embedder> {
        self.model.take_if(|(tried, _)| tried != folder);
        self.model.get_or_insert_with(|| (folder.clone(), Embedder::load(folder.as_ref()).ok())).1.as_ref()
    }
}

/// The facts of a paper about money may lie beyond its opening, so such a paper is read on if that needs no OCR.
fn understand(path: &Path, opening: &Reading, looks_like: Option<FileKind>, today: Date) -> Understanding {
    let understood = facts::understand(opening, looks_like, today);
    let has_a_total = understood.paper.as_ref().is_some_and(|paper| paper.kind.has_a_total());
    let goes_on = match opening.pages {
        Some(pages) => (2..=MOST_PAGES).contains(&pages),
        None => opening.kind != Kind::Archive && opening.text.chars().count() + 100 >= nisse_read::limits::TEXT_CHARS,
    };
    let whole = (has_a_total && goes_on && !opening.scanned && opening.stated.is_none())
        .then(|| nisse_read::read_whole(path).ok());
    let Some(whole) = whole.flatten().filter(|whole| whole.text.len() > opening.text.len()) else { return understood };
    let further =
        facts::understand(&Reading { text: redact(&whole.text), layout: whole.layout, ..opening.clone() }, None, today);
    if further.facts.kind == understood.facts.kind { further } else { understood }
}

/// Letter case and spacing do not matter.
fn holds_phrases(reading: &Reading, phrases: &[String]) -> Vec<bool> {
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let sender = reading.mail.iter().flat_map(|mail| &mail.from_address);
    let texts = || {
        [&reading.text]
            .into_iter()
            .chain(&reading.title)
            .chain(&reading.author)
            .chain(sender.clone())
            .chain(&reading.entries)
    };
    phrases
        .iter()
        .map(|phrase| fold(phrase))
        .map(|phrase| phrase.is_empty() || texts().any(|text| fold(text).contains(&phrase)))
        .collect()
}

fn redact_all(reading: &mut Reading) {
    let Reading { text, title, author, headings, entries, scanned, stated, .. } = reading;
    let redact = if *scanned { redact_recognised } else { redact };
    let whole = redact(text);
    // A heading is out of its context here. If the text no longer has it, a label before it made it a secret.
    headings.retain(|heading| !text.contains(heading.as_str()) || whole.contains(heading.as_str()));
    *text = whole;
    let stated = stated.iter_mut().flat_map(|it| [&mut it.issuer, &mut it.recipient, &mut it.number]).flatten();
    title.iter_mut().chain(stated).chain(author).chain(headings).chain(entries).for_each(|text| *text = redact(text));
}

/// A name is seen by anyone who sees the folder, so it takes nothing from a line that has, or may have, a secret.
fn may_hold_a_secret(title: &str) -> bool {
    title.contains(REDACTED.trim_matches(['[', ']'])) || title.split(' ').any(looks_like_a_password)
}

/// What a chat model is shown, if there is anything to read.
fn opening(reading: &Reading, name: Option<&str>) -> Option<String> {
    let body = if reading.text.is_empty() { reading.entries.join("\n") } else { reading.text.clone() };
    let facts = [
        ("Type", Some(naming::noun(reading.kind))),
        ("Name", name),
        ("Title", reading.title.as_deref()),
        ("From", reading.author.as_deref()),
    ];
    let head: String = facts.into_iter().filter_map(|(label, fact)| Some(format!("{label}: {}\n", fact?))).collect();
    let whole = format!("{head}\n{body}");
    (!body.is_empty()).then(|| whole[..whole.floor_char_boundary(EXCERPT)].to_owned())
}

fn explain(trouble: &Trouble) -> String {
    match trouble {
        Trouble::Encrypted => "it is encrypted".to_owned(),
        Trouble::Damaged(cause) => format!("it is damaged: {}", redact(cause)),
        Trouble::TooLarge(limit) => format!("it is too large to read: {limit}"),
        Trouble::NoOcr(cause) => format!("it needs OCR: {cause}"),
    }
}
