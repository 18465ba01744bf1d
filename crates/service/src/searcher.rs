//! Searches the index, after catching up on what is not yet in it.

use std::time::{Duration, Instant};

use nisse_recall::{Hit, Indexer, Query, search};
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_work::{Crew, Priority};

use crate::home::{Home, worker};
use crate::lingering::Lingering;
use crate::operations::RecallRequest;
use crate::{Error, Service, embedding};

/// How long a search first spends on what is not yet indexed, newest first.
const CATCHING_UP: Duration = Duration::from_secs(3);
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
}

impl Drop for Searcher {
    /// Not after each search, which would then wait for whoever is writing.
    fn drop(&mut self) {
        if let Err(error) = self.indexer.count_usage(&self.store) {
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
        Ok(Self { store: home.store()?, indexer: indexer(&settings, Crew::new(Priority::Normal)), settings })
    }

    fn search(&mut self, request: &RecallRequest) -> Result<Vec<Hit>, Error> {
        let (query, within, limit) = (Query::new(&request.query)?, request.within()?, request.limit()?);
        let (Self { store, settings, indexer }, deadline) = (self, Instant::now() + CATCHING_UP);
        // What cannot be indexed now, as on a full disk, must not keep the rest from being found.
        let mut hurried = self::indexer(settings, Crew::with_limit(Priority::Normal, CATCHING_UP));
        while Instant::now() < deadline && hurried.read_one(store).unwrap_or(false) {}
        Ok(search(store, &query, &within, limit, || {
            if request.words_only {
                return Ok(None);
            }
            while Instant::now() < deadline && indexer.embed_one(store).unwrap_or(false) {}
            indexer.meaning(&query)
        })?)
    }
}

impl Service {
    pub(crate) fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Error> {
        self.searcher.with(|kept| {
            let searcher = match kept {
                Some(searcher) => searcher,
                none => none.insert(Searcher::open(&self.home)?),
            };
            // A search reads these first, and would take one that the owner has put away for deleted.
            let unread = searcher.store.unread_places(MOST_READ)?;
            self.catch_up_on(&searcher.store, unread.iter().map(AsRef::as_ref))?;
            let mut hits = searcher.search(request)?;
            if self.catch_up_on(&searcher.store, hits.iter().filter_map(|hit| hit.place.as_deref()))? {
                hits = searcher.search(request)?;
                let unplugged = nisse_filing::unplugged_disks(&searcher.store)?;
                let is_away = |place: &std::path::Path| unplugged.iter().any(|disk| place.starts_with(disk));
                hits.retain(|hit| {
                    hit.place.as_ref().is_none_or(|place| !matches!(place.try_exists(), Ok(false)) || is_away(place))
                });
            }
            searcher.store.rest();
            Ok(hits)
        })
    }
}
