//! Looks things up in the journal and the index, for the command line and for MCP clients.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use nisse_journal::Day;
use nisse_recall::{Hit, Indexer, Query, search};
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_web::{DayRequest, Library, RecallRequest, Refusal, Status};
use nisse_work::{Crew, Priority};

use crate::embedding;
use crate::home::{Home, worker};

/// How long a search first spends on what is not yet indexed, newest first.
const CATCHING_UP: Duration = Duration::from_secs(3);

pub fn indexer(settings: &Settings, crew: Crew) -> Indexer {
    let ocr = nisse_read::Options { ocr: settings.filing.ocr, ocr_languages: settings.filing.ocr_languages.clone() };
    Indexer::new(crew, || worker(&["index"]), embedding::find(&settings.embedding).ok().flatten(), ocr)
}

/// A connection, and a worker that keeps the model loaded from one search to the next.
pub struct Reader {
    home: Home,
    open: Mutex<(Store, Indexer)>,
}

impl Reader {
    pub fn open(home: Home) -> anyhow::Result<Self> {
        let open = (home.store()?, indexer(&home.settings()?, Crew::new(Priority::Normal)));
        Ok(Self { home, open: Mutex::new(open) })
    }
}

impl Library for Reader {
    fn status(&self) -> Result<Status, Refusal> {
        crate::commands::status::current(&self.home).map_err(|error| Refusal::Failed(format!("{error:#}")))
    }

    fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Refusal> {
        let (query, within, limit) = (Query::new(&request.query)?, request.within()?, request.limit()?);
        let (store, indexer) = &mut *self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = Instant::now() + CATCHING_UP;
        // What cannot be indexed now, as on a full disk, must not keep the rest from being found.
        while Instant::now() < deadline && indexer.read_one(store).unwrap_or(false) {}
        Ok(search(store, &query, &within, limit, || {
            if request.words_only {
                return Ok(None);
            }
            while Instant::now() < deadline && indexer.embed_one(store).unwrap_or(false) {}
            indexer.meaning(&query)
        })?)
    }

    fn day(&self, request: &DayRequest) -> Result<Day, Refusal> {
        let ((day, time), open) = (request.extent(), self.open.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(nisse_journal::day(&open.0, day, &time)?)
    }
}
