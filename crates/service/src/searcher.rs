//! Searches the index, after catching up on what is not yet in it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use nisse_recall::{Depth, Evidence, Hit, Indexer, Inquiry, Query, inquire, search};
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_work::{Crew, Priority};

use crate::home::{Home, worker};
use crate::lingering::Lingering;
use crate::operations::RecallRequest;
use crate::{Error, Service, answer_models, embedding};

/// How long a search first spends on what is not yet indexed, newest first.
const CATCHING_UP: Duration = Duration::from_secs(3);
/// Where that time was not enough, the searches that follow do without it for so long.
const BACKLOG_PAUSE: Duration = Duration::from_secs(60);
/// More files than can be read in that time.
const MOST_READ: u32 = 2000;

pub fn indexer(settings: &Settings, crew: Crew) -> Indexer {
    Indexer::new(crew, || worker(&["index"]), embedding::find(&settings.embedding).ok().flatten(), ocr(settings))
}

/// An indexer that only reads documents.
pub fn reader(settings: &Settings, crew: Crew) -> Indexer {
    Indexer::new(crew, || worker(&["index"]), None, ocr(settings))
}

fn ocr(settings: &Settings) -> nisse_read::Options {
    nisse_read::Options { ocr: settings.filing.ocr, ocr_languages: settings.filing.ocr_languages.clone() }
}

/// A connection, and a worker with the model loaded, which are kept from one search to the next.
pub struct Searcher {
    store: Store,
    settings: Settings,
    indexer: Indexer,
    /// None where nothing may be written.
    catch_up_from: Option<Instant>,
}

impl Drop for Searcher {
    /// Not after each search, which would then wait for whoever is writing.
    fn drop(&mut self) {
        if self.catch_up_from.is_some()
            && let Err(error) = self.indexer.count_usage(&self.store)
        {
            tracing::warn!(%error, "cannot count the model's use");
        }
    }
}

impl Searcher {
    pub fn lingering() -> Lingering<Option<Self>> {
        Lingering::new(|| None)
    }

    fn open(home: &Home) -> Result<Self, Error> {
        let settings = home.settings().map_err(|error| Error::Failed(error.to_string()))?;
        let (indexer, catch_up_from) =
            (indexer(&settings, Crew::new(Priority::Normal)), (!home.is_read_only).then(Instant::now));
        Ok(Self { store: home.store()?, indexer, settings, catch_up_from })
    }

    /// What cannot be indexed now, as on a full disk, must not keep the rest from being found.
    fn catch_up(&mut self, with_meaning: bool) {
        if self.catch_up_from.is_none_or(|from| Instant::now() < from) {
            return;
        }
        let deadline = Instant::now() + CATCHING_UP;
        let mut hurried = indexer(&self.settings, Crew::with_limit(Priority::Normal, CATCHING_UP));
        while Instant::now() < deadline && hurried.read_one(&self.store).unwrap_or(false) {}
        while with_meaning && Instant::now() < deadline && self.indexer.embed_one(&self.store).unwrap_or(false) {}
        if Instant::now() >= deadline {
            self.catch_up_from = Some(Instant::now() + BACKLOG_PAUSE);
        }
    }

    fn search(&mut self, request: &RecallRequest) -> Result<Vec<Hit>, Error> {
        let (query, within, limit) = (Query::new(&request.query)?, request.within()?, request.limit()?);
        let by_meaning = !request.words_only && !query.is_exact();
        self.catch_up(by_meaning);
        let meaning = if by_meaning { self.indexer.meaning_of_query(query.text())? } else { None };
        Ok(search(&self.store, &query, &within, limit, meaning.as_ref())?)
    }
}

impl Service {
    fn with_searcher<A>(&self, work: impl FnOnce(&mut Searcher) -> Result<A, Error>) -> Result<A, Error> {
        self.searcher.with(|kept| {
            let searcher = match kept {
                Some(searcher) => searcher,
                none => none.insert(Searcher::open(&self.home)?),
            };
            let found = work(searcher);
            searcher.store.rest();
            found
        })
    }

    /// Searches; and again if a file that was found has been moved or deleted. `places` gives the files.
    fn search_in_place<A>(
        &self,
        searcher: &mut Searcher,
        search: impl Fn(&mut Searcher) -> Result<A, Error>,
        places: fn(&A) -> Vec<PathBuf>,
    ) -> Result<A, Error> {
        // A search reads these first, and would take one that the owner has put away for deleted.
        let unread = searcher.store.unread_places(MOST_READ)?;
        self.catch_up_on(&searcher.store, unread.iter().map(AsRef::as_ref))?;
        let found = search(searcher)?;
        let has_strays = self.catch_up_on(&searcher.store, places(&found).iter().map(AsRef::as_ref))?;
        if has_strays && !self.home.is_read_only { search(searcher) } else { Ok(found) }
    }

    pub(crate) fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Error> {
        self.with_searcher(|searcher| {
            let places = |hits: &Vec<Hit>| hits.iter().filter_map(|hit| hit.place.clone()).collect();
            let mut hits = self.search_in_place(searcher, |searcher| searcher.search(request), places)?;
            let is_gone = |hit: &Hit| hit.place.as_ref().is_some_and(|place| matches!(place.try_exists(), Ok(false)));
            if hits.iter().any(is_gone) {
                let absent = self.absent_folders(&searcher.store)?;
                hits.retain(|hit| {
                    !is_gone(hit) || hit.place.iter().any(|it| absent.iter().any(|top| it.starts_with(top)))
                });
            }
            Ok(hits)
        })
    }

    pub(crate) fn inquire(&self, inquiry: &Inquiry) -> Result<Evidence, Error> {
        let models = (inquiry.depth == Depth::Sentences).then(|| answer_models::find(&self.settings().search));
        let models = models.and_then(Result::ok).flatten();
        let look = |searcher: &mut Searcher| {
            searcher.catch_up(true);
            searcher.indexer.set_answer_models(models.clone());
            Ok(inquire(&searcher.store, &mut searcher.indexer, inquiry)?)
        };
        let places = |found: &Evidence| found.leads.iter().filter_map(|lead| lead.hit.place.clone()).collect();
        self.with_searcher(|searcher| self.search_in_place(searcher, look, places))
    }

    pub(crate) fn meaning_of(&self, text: &str) -> Result<Option<Vec<f32>>, Error> {
        self.with_searcher(|searcher| Ok(searcher.indexer.meaning_of(text)?.map(|meaning| meaning.vector())))
    }
}
