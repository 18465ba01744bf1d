//! Puts entries into the index, and keeps the documents in it true to their files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use jiff::Timestamp;
use nisse_models::{Extract, Pick, Usage};
use nisse_read::Options;
use nisse_store::{Entry, Filing, FilingId, ModelKind, Origin, Source, Stamp, Standing, Store};
use nisse_work::{Crew, Failure, Pool};

use crate::meaning::Meaning;
use crate::words::spaced;
use crate::worker::{Answer, Job};
use crate::{Error, compounds, heads, pages, passages};

/// The time that one document may take, not counting time spent frozen.
const READING_TIME: Duration = Duration::from_secs(120);

/// Makes an entry's words searchable. `app_id` is what the desktop calls its app.
pub fn index(store: &Store, entry: &Entry, app_id: &str) -> nisse_store::Result<()> {
    store.put_entry(entry, app_id, [&spaced(&entry.title), &spaced(&entry.text)])
}

/// Makes a filed file searchable by its title, its names, its facts and its redacted text.
pub fn index_document(
    store: &Store,
    filing: FilingId,
    file: &nisse_store::Draft,
    at: Timestamp,
    text: &str,
) -> nisse_store::Result<()> {
    let (title, head) = (file.verdict.title.clone(), nisse_privacy::redact(&heads::words(file)));
    let entry = Entry {
        subject: filing.record(),
        origin: Origin::Document,
        at,
        app: String::new(),
        title,
        text: text.to_owned(),
    };
    store.put_entry(&entry, "", [&spaced(&head), &compounds::with_tails(&spaced(text))])
}

/// Replaces the title and the text of one of the journal's entries.
pub fn reindex(store: &Store, id: i64, title: &str, text: &str) -> nisse_store::Result<()> {
    store.rewrite_entry(id, [title, text], [&spaced(title), &spaced(text)])
}

/// Whether an [`Indexer`] would find anything to do.
pub fn has_work(store: &Store, with_model: bool) -> nisse_store::Result<bool> {
    let has_reading = store.unread_document()?.is_some() || store.scanned_document()?.is_some();
    Ok(has_reading || with_model && store.entry_wanting_meaning()?.is_some())
}

/// None if the file is gone. It is an error if that cannot be told, as behind a folder that is closed for now.
fn stamp(file: &Path) -> io::Result<Option<Stamp>> {
    match file.metadata() {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        found => found.map(|found| Some(Stamp::of(&found))),
    }
}

/// Takes documents whose files are gone out of the index, and has those that are back, edited or outdated read again.
/// Says how many left. Those on `unplugged` disks stay as they are.
pub fn survey_documents(store: &Store, unplugged: &[PathBuf]) -> nisse_store::Result<usize> {
    let (mut after, mut left) = (FilingId(0), 0);
    while let documents @ [.., last] = &*store.documents(after, 500)? {
        after = last.filing;
        for document in documents.iter().filter(|it| !unplugged.iter().any(|disk| it.place.starts_with(disk))) {
            let Ok(found) = stamp(&document.place) else { continue };
            let is_current = matches!(document.standing, Standing::Read | Standing::Scanned) && !document.outdated;
            let standing = match found.map(|found| (found.size, found.modified)) {
                None => Standing::Absent,
                Some(now) if now == document.as_read && is_current => continue,
                Some(_) => Standing::Unread,
            };
            if standing != document.standing {
                store.set_standing(document.filing, standing, Stamp::default())?;
                left += usize::from(found.is_none());
            }
        }
    }
    if left > 0 {
        store.owe_compaction()?;
    }
    Ok(left)
}

fn keep(store: &Store, filing: &Filing, stamp: Stamp, text: &str) -> nisse_store::Result<()> {
    let standing = if pages::first_waiting(text).is_some() { Standing::Scanned } else { Standing::Read };
    store.atomically(|| match store.set_standing(filing.id, standing, stamp)? {
        true => index_document(store, filing.id, &filing.file, filing.at, text),
        false => Ok(()),
    })
}

/// What OCR gave when a scan was filed stays searchable while its pages wait.
fn with_lines_of(whole: String, opening: Option<&str>) -> String {
    let lines = opening.unwrap_or_default().lines().map(str::trim);
    let lacking: Vec<&str> = lines.filter(|line| !whole.contains(line)).collect();
    [whole.as_str(), &lacking.join("\n")].join("\n")
}

/// The folders of the models that pick answers out of passages.
#[derive(Clone)]
pub struct AnswerModels {
    /// The one that says how well a passage fits a question.
    pub reranker: PathBuf,
    /// The one that points at the answer in it.
    pub reader: PathBuf,
}

/// Does the heavy part of indexing, in one worker, which stays until this is dropped.
pub struct Indexer {
    pool: Pool,
    model: Option<PathBuf>,
    answering: Option<AnswerModels>,
    ocr: Options,
    /// What the model has done that is not yet written down.
    usage: Usage,
}

impl Indexer {
    /// `worker` ends up in [`crate::serve_indexing`]. `model` is the embedded model's folder, if it is at hand.
    pub fn new(crew: Crew, worker: fn() -> Command, model: Option<PathBuf>, ocr: Options) -> Self {
        Self { pool: Pool::new(crew, 1, READING_TIME, worker), model, answering: None, ocr, usage: Usage::default() }
    }

    /// Gives it the models for answers, or takes them away.
    pub fn set_answer_models(&mut self, models: Option<AnswerModels>) {
        self.answering = models;
    }

    pub(crate) fn can_answer(&self) -> bool {
        self.model.is_some() && self.answering.is_some()
    }

    /// Reads one document to its end, but for its scanned pages, and says whether there was one.
    pub fn read_one(&mut self, store: &Store) -> Result<bool, Error> {
        store.unread_document()?.map_or(Ok(false), |filing| self.read(store, &filing).map(|()| true))
    }

    /// Reads one scanned page, and says whether there was one.
    pub fn recognise_one(&mut self, store: &Store) -> Result<bool, Error> {
        let Some((filing, as_read)) = store.scanned_document()? else { return Ok(false) };
        let found = stamp(&filing.file.place).ok().flatten();
        match found.filter(|found| (found.size, found.modified) == as_read) {
            Some(stamp) => {
                let text = self.with_next_page(&filing.file.place, &store.text_of(filing.id.record())?)?;
                keep(store, &filing, stamp, &text)?;
            }
            None => drop(store.set_standing(filing.id, Standing::Unread, Stamp::default())?),
        }
        Ok(true)
    }

    /// Whether a file is a secret as a whole, going by its opening and without OCR.
    pub fn is_secret(&mut self, file: &Path) -> Result<bool, Error> {
        Ok(matches!(self.ask(&Job::IsSecret(file.into()))?, Answer::Secret))
    }

    /// All that the index would hold of a file's text.
    pub fn text_of(&mut self, file: &Path) -> Result<String, Error> {
        let answer = self.ask(&Job::Read(file.into(), Some(self.ocr.clone())))?;
        let Answer::Text(mut text) = answer else { return Ok(String::new()) };
        while pages::first_waiting(&text).is_some() {
            text = self.with_next_page(file, &text)?;
        }
        Ok(text)
    }

    /// Gives one entry its vectors, and says whether there was one.
    pub fn embed_one(&mut self, store: &Store) -> Result<bool, Error> {
        let Some(id) = store.entry_wanting_meaning()?.filter(|_| self.model.is_some()) else { return Ok(false) };
        if let Some((Entry { title, text, origin, subject, .. }, _)) = store.entry(id)? {
            let filing = subject.id_in(Source::Documents).map(|id| store.filing(FilingId(id))).transpose()?.flatten();
            let title = filing.map_or(title, |filing| heads::description(&filing.file));
            let parts = passages::embedded(origin, &text).into_iter().map(|part| text[part].to_owned());
            let texts = match origin {
                // A day has hundreds of these, and each opens with what is new in it.
                Origin::Page | Origin::Text => parts.take(1).map(|opening| format!("{title}\n{opening}")).collect(),
                _ => [title].into_iter().chain(parts).collect(),
            };
            store.set_meaning(id, &Meaning::stored(&self.embed(|folder| Job::Embed(folder, texts))?))?;
            self.count_usage(store)?;
        }
        Ok(true)
    }

    /// What a query means beyond being a query, if the model is at hand.
    pub fn meaning_of_query(&mut self, query: &str) -> Result<Option<Meaning>, Error> {
        Ok(self.meanings_of_queries(vec![query.to_owned()])?.pop())
    }

    /// The same for several. Empty without the model.
    pub(crate) fn meanings_of_queries(&mut self, queries: Vec<String>) -> Result<Vec<Meaning>, Error> {
        self.embed(|folder| Job::Ask(folder, queries))
    }

    /// What a text means, if the model is at hand.
    pub fn meaning_of(&mut self, text: &str) -> Result<Option<Meaning>, Error> {
        Ok(self.embed(|folder| Job::Embed(folder, vec![text.to_owned()]))?.pop())
    }

    /// For each passage, the log of the odds that it answers a question. Empty without the models.
    pub(crate) fn rerank(&mut self, question: &str, passages: Vec<String>) -> Result<Vec<f32>, Error> {
        let folders = self.model.clone().zip(self.answering.clone()).filter(|_| !passages.is_empty());
        let Some((model, AnswerModels { reranker, .. })) = folders else { return Ok(Vec::new()) };
        self.scores(&Job::Rerank([model.into(), reranker.into()], question.to_owned(), passages))
    }

    /// For each extract, the words in it that best answer a question. Empty without the models.
    pub(crate) fn pick(&mut self, question: &str, extracts: Vec<Extract>) -> Result<Vec<Pick>, Error> {
        let models = self.answering.clone().filter(|_| !extracts.is_empty());
        let Some(AnswerModels { reader, .. }) = models else { return Ok(Vec::new()) };
        match self.ask(&Job::Pick(reader.into(), question.to_owned(), extracts))? {
            Answer::Picks(picks) => Ok(picks),
            other => Err(other.into_error()),
        }
    }

    /// For each sentence, the log of the odds that it answers a question. Empty without the models.
    pub(crate) fn judge(&mut self, question: &str, sentences: Vec<String>) -> Result<Vec<f32>, Error> {
        let models = self.answering.clone().filter(|_| !sentences.is_empty());
        let Some(AnswerModels { reader, .. }) = models else { return Ok(Vec::new()) };
        self.scores(&Job::Judge(reader.into(), question.to_owned(), sentences))
    }

    /// The cosine between a short text and the nearest of some others, if the model is at hand and there are any.
    pub fn likeness(&mut self, text: &str, others: &[String]) -> Result<Option<f32>, Error> {
        let mut meanings = self.embed(|folder| Job::Embed(folder, [others, &[text.to_owned()]].concat()))?;
        Ok(meanings.pop().and_then(|meaning| meanings.iter().map(|other| meaning.cosine(other)).reduce(f32::max)))
    }

    /// Adds what the model has done to the counters.
    pub fn count_usage(&mut self, store: &Store) -> nisse_store::Result<()> {
        let Usage { milliseconds, tokens } = std::mem::take(&mut self.usage);
        store.count_model_use(ModelKind::Embedded, milliseconds, tokens)
    }

    fn scores(&mut self, job: &Job) -> Result<Vec<f32>, Error> {
        match self.ask(job)? {
            Answer::Scores(scores) => Ok(scores),
            other => Err(other.into_error()),
        }
    }

    fn embed(&mut self, job: impl FnOnce(OsString) -> Job) -> Result<Vec<Meaning>, Error> {
        let Some(folder) = self.model.clone() else { return Ok(Vec::new()) };
        match self.ask(&job(folder.into()))? {
            Answer::Meanings(meanings) => Ok(meanings),
            other => Err(other.into_error()),
        }
    }

    fn read(&mut self, store: &Store, filing: &Filing) -> Result<(), Error> {
        // What cannot be seen now keeps its opening. With no stamp, the next survey that sees it has it read.
        let Ok(found) = stamp(&filing.file.place) else {
            return Ok(store.set_standing(filing.id, Standing::Read, Stamp::default()).map(drop)?);
        };
        let Some(stamp) = found else {
            store.set_standing(filing.id, Standing::Absent, Stamp::default())?;
            return Ok(store.owe_compaction()?);
        };
        // What was read when it was filed still holds if it is unchanged, and spares a scan a second OCR.
        let opening = Some(store.text_of(filing.id.record())?);
        let opening = opening.filter(|text| !text.is_empty() && stamp == filing.file.stamp);
        let job = Job::Read(filing.file.place.clone().into(), opening.is_none().then(|| self.ocr.clone()));
        let text = match self.ask(&job)? {
            Answer::Text(whole) if pages::first_waiting(&whole).is_some() => with_lines_of(whole, opening.as_deref()),
            Answer::Text(whole) => opening.filter(|opening| opening.len() > whole.len()).unwrap_or(whole),
            // A file that was no secret when it was filed, and is unchanged, can only seem one by its new name.
            _ => opening.unwrap_or_default(),
        };
        Ok(keep(store, filing, stamp, &text)?)
    }

    /// A file's text, with the first of its pages that wait read or given up.
    fn with_next_page(&mut self, file: &Path, text: &str) -> Result<String, Error> {
        let Some(page) = pages::first_waiting(text).filter(|_| self.ocr.ocr) else {
            return Ok(pages::without_waiting(text));
        };
        Ok(match self.ask(&Job::Recognise(file.into(), page, self.ocr.clone()))? {
            Answer::Text(words) => pages::filled_in(text, &words),
            // The pages after a secret may be the rest of it.
            Answer::Secret => pages::without_waiting(text),
            _ => pages::without_first_waiting(text),
        })
    }

    fn ask(&mut self, job: &Job) -> Result<Answer, Error> {
        match self.pool.ask(job)? {
            Err(unfit @ (Failure::Unfit | Failure::NotStarted(_))) => Err(Error::Worker(unfit.to_string())),
            Err(failure) => Ok(Answer::Failed(failure.to_string())),
            Ok((answer, usage)) => {
                self.usage += usage;
                Ok(answer)
            }
        }
    }
}
