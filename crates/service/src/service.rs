//! What operations work with, in the daemon or in a command that runs without one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use nisse_filing::{Ledger, Previewer, real_folder, unplugged_disks};
use nisse_settings::{Paths, Settings};
use nisse_store::Store;
use nisse_talk::Bridge;
use nisse_work::{Crew, Priority};
use tokio::sync::Semaphore;

use crate::daemon::Shared;
use crate::home::worker;
use crate::jobs::JobRunner;
use crate::lingering::Lingering;
use crate::operations::MOST_QUESTIONS;
use crate::searcher::Searcher;
use crate::{Error, Home, Operation};

/// Carries out operations in this process.
pub struct Service {
    pub(crate) home: Home,
    pub(crate) jobs: Arc<JobRunner>,
    pub(crate) searcher: Lingering<Option<Searcher>>,
    pub(crate) previewer: Lingering<Previewer>,
    /// The loops' state, if this process is the daemon.
    pub(crate) daemon: Option<Arc<Shared>>,
    /// Held while a question is answered, so that the stage is that question's.
    pub(crate) answering: Mutex<()>,
    pub(crate) owners_questions: Semaphore,
    pub(crate) visitors_questions: Semaphore,
}

impl Service {
    /// For a command. What a running daemon must know of goes through [`crate::call`] instead.
    pub fn new(home: &Home) -> Self {
        Self::with(home, Arc::new(JobRunner::new(home.paths.clone())), None)
    }

    pub(crate) fn in_daemon(shared: &Arc<Shared>) -> Self {
        Self::with(&shared.home, shared.jobs.clone(), Some(shared.clone()))
    }

    fn with(home: &Home, jobs: Arc<JobRunner>, daemon: Option<Arc<Shared>>) -> Self {
        Self {
            home: home.clone(),
            jobs,
            searcher: Searcher::lingering(),
            previewer: Lingering::new(|| Previewer::new(|| worker(&["preview"]))),
            daemon,
            answering: Mutex::default(),
            owners_questions: Semaphore::new(MOST_QUESTIONS),
            visitors_questions: Semaphore::new(MOST_QUESTIONS),
        }
    }

    /// Carries out an operation.
    pub fn run<O: Operation>(&self, operation: O) -> Result<O::Answer, Error> {
        let began = Instant::now();
        let answer = operation.run(self);
        tracing::debug!(operation = O::ROUTE.path, took = ?began.elapsed(), ok = answer.is_ok());
        answer
    }

    /// Where its files are.
    pub fn paths(&self) -> &Paths {
        &self.home.paths
    }

    /// The settings as the file has them now. A mistake in one does not keep the others from applying.
    pub(crate) fn settings(&self) -> Arc<Settings> {
        match &self.daemon {
            Some(daemon) => daemon.fresh_settings(),
            None => Arc::new(self.home.settings_in_force()),
        }
    }

    /// A connection for one operation, so that none waits for another.
    pub(crate) fn store(&self) -> Result<Store, Error> {
        Ok(self.home.store()?)
    }

    /// The daemon finished any half-made move when it started. A command does so now.
    pub(crate) fn ledger(&self) -> Result<Ledger, Error> {
        Ok(if self.daemon.is_some() { Ledger::open(self.paths())? } else { self.home.ledger()? })
    }

    /// The disks and the owner's folders that are away for now. Their files are not gone.
    pub(crate) fn absent_folders(&self, store: &Store) -> Result<Vec<PathBuf>, Error> {
        let mut absent = unplugged_disks(store)?;
        absent.extend(self.settings().folders.paths.iter().filter_map(real_folder).filter(|top| !top.exists()));
        Ok(absent)
    }

    /// If any of some files is not at its place, finds out what the owner has moved or deleted, unless nothing may
    /// be written. Says whether any was not.
    pub(crate) fn catch_up_on<'a>(&self, store: &Store, places: impl Iterator<Item = &'a Path>) -> Result<bool, Error> {
        let mut strays = places.filter(|place| matches!(place.try_exists(), Ok(false))).peekable();
        if strays.peek().is_none() {
            return Ok(false);
        }
        let absent = self.absent_folders(store)?;
        if strays.all(|place| absent.iter().any(|folder| place.starts_with(folder))) {
            return Ok(false);
        }
        if self.home.is_read_only {
            return Ok(true);
        }
        // What cannot be written down now, as on a full disk, must not keep the rest from being shown.
        if self.ledger()?.scan_folders(&Crew::new(Priority::Normal), &mut |_| {}).is_err() {
            tracing::warn!("cannot follow the files that were moved by hand");
        }
        self.wake_schedule();
        Ok(true)
    }

    pub(crate) fn bridge(&self) -> &Bridge {
        &self.jobs.remarks.bridge
    }

    /// Has the daemon's schedule look again.
    pub(crate) fn wake_schedule(&self) {
        if let Some(daemon) = &self.daemon {
            daemon.schedule.wake();
        }
    }

    pub(crate) fn running_daemon(&self) -> Result<&Arc<Shared>, Error> {
        self.daemon.as_ref().ok_or(Error::NoDaemon)
    }
}
