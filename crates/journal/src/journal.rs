//! What one of the journal's jobs works with.

use std::fs::File;
use std::process::Command;

use jiff::Timestamp;
use nisse_settings::{Paths, Settings, open_lock};
use nisse_store::{Note, Store};
use nisse_work::Crew;

use crate::memory::Memory;
use crate::{Error, Result};

/// The commands that start worker processes.
#[derive(Clone, Copy)]
pub struct Workers {
    /// Ends up in [`crate::serve_camera`].
    pub camera: fn() -> Command,
    /// Ends up in [`nisse_work::serve_chat`].
    pub messenger: fn() -> Command,
}

/// The journal, opened for one job.
pub struct Journal<'a> {
    /// The database.
    pub store: &'a Store,
    /// Where the files go.
    pub paths: &'a Paths,
    /// The owner's settings.
    pub settings: &'a Settings,
    /// What is kept from job to job, and never on a disk.
    pub memory: &'a Memory,
    /// The job's processes.
    pub crew: &'a Crew,
    /// How they are started.
    pub workers: Workers,
    /// The owner is waiting for the job.
    pub asked: bool,
    /// How many jobs keep failing.
    pub fires: usize,
}

impl Journal<'_> {
    /// Held while the files are written from the database, so that none is written from rows that are forgotten.
    pub(crate) fn lock(&self) -> Result<File> {
        let path = self.paths.journal_lock();
        open_lock(&path).and_then(|lock| lock.lock().map(|()| lock)).map_err(Error::at(&path))
    }

    /// Whether the owner has paused, forgotten anything, turned the journal off or changed what is excluded, since
    /// something was seen. It must then not be stored.
    pub(crate) fn is_withdrawn(&self, seen: Timestamp) -> Result<bool> {
        let (now, _) = Settings::in_force(&self.paths.config_file(), self.settings);
        let is_forbidden =
            self.settings.journal.enabled && !now.journal.enabled || now.privacy != self.settings.privacy;
        Ok(is_forbidden
            || self.forgot_since(seen)?
            || self.store.note(Note::PausedUntil)?.is_some_and(|until| until > Timestamp::now()))
    }

    pub(crate) fn forgot_since(&self, time: Timestamp) -> Result<bool> {
        let since = time.as_millisecond()..=Timestamp::now().as_millisecond();
        Ok(self.store.note(Note::LastForgot)?.is_some_and(|at| since.contains(&at.as_millisecond())))
    }

    pub(crate) fn ocr(&self) -> nisse_read::Options {
        nisse_read::Options { ocr: true, ocr_languages: self.settings.filing.ocr_languages.clone() }
    }
}
