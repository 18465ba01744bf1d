//! Searches the index, after catching up on what is not yet in it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nisse_recall::{Hit, Indexer, Query, search};
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_work::{Crew, Priority};

use crate::home::{Home, worker};
use crate::operations::RecallRequest;
use crate::threads::lock;
use crate::{Error, embedding};

/// How long a search first spends on what is not yet indexed, newest first.
const CATCHING_UP: Duration = Duration::from_secs(3);
/// How long after a search its worker is ended, so that the memory returns.
const LINGER: Duration = Duration::from_secs(60);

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

/// Keeps a connection, and a worker with the model loaded, from one search to the next.
pub struct Searcher {
    home: Home,
    open: Arc<Mutex<Option<Open>>>,
}

struct Open {
    store: Store,
    settings: Settings,
    indexer: Indexer,
    used: Instant,
}

impl Searcher {
    pub fn new(home: Home) -> Self {
        Self { home, open: Arc::default() }
    }

    fn open(&self) -> Result<Open, Error> {
        let settings = self.home.settings().map_err(|error| Error::Failed(error.to_string()))?;
        let (store, indexer, kept) =
            (self.home.store()?, indexer(&settings, Crew::new(Priority::Normal)), Arc::downgrade(&self.open));
        std::thread::spawn(move || {
            let lingers = |open: Arc<Mutex<Option<Open>>>| {
                let mut open = lock(&open);
                if let Some(mut done) = open.take_if(|open| open.used.elapsed() >= LINGER) {
                    // Not after each search, which would then wait for whoever is writing.
                    if let Err(error) = done.indexer.count_usage(&done.store) {
                        tracing::warn!(%error, "cannot count the model's use");
                    }
                }
                open.as_ref().map(|open| LINGER.saturating_sub(open.used.elapsed()))
            };
            while let Some(left) = kept.upgrade().and_then(lingers) {
                std::thread::sleep(left);
            }
        });
        Ok(Open { store, settings, indexer, used: Instant::now() })
    }

    pub fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Error> {
        let (query, within, limit) = (Query::new(&request.query)?, request.within()?, request.limit()?);
        let mut kept = lock(&self.open);
        let Open { store, settings, indexer, used } = match &mut *kept {
            Some(open) => open,
            none => none.insert(self.open()?),
        };
        *used = Instant::now();
        let deadline = *used + CATCHING_UP;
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
