//! What comes from ActivityWatch: an export, or a watcher's heartbeat.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
pub use nisse_journal::Event;
use nisse_journal::{Export, Imported};
use nisse_work::{Crew, Priority};

use crate::{Error, Service};

/// A year's export is about a tenth of this.
const LARGEST_EXPORT: u64 = 1_000_000_000;

fn read(file: &Path) -> anyhow::Result<Export> {
    let (file, mut bytes) = (std::fs::File::open(file)?, Vec::new());
    ensure!(file.metadata()?.len() <= LARGEST_EXPORT, "it is over 1 GB; export one bucket at a time");
    file.take(LARGEST_EXPORT).read_to_end(&mut bytes)?;
    Ok(Export::parse(&encoding_rs::UTF_8.decode(&bytes).0)?)
}

impl Service {
    /// Takes an export of buckets or of categories into the journal.
    pub fn import_activitywatch(&self, file: &Path) -> anyhow::Result<Imported> {
        let export = read(file).with_context(|| format!("cannot import {}", file.display()))?;
        // With a mistake in the settings, it might take what they exclude.
        let (store, settings, crew) = (self.store()?, self.home.settings()?, Crew::new(Priority::Normal));
        Ok(self.jobs.journal(&store, &settings, &crew).import(&export)?)
    }

    /// Notes a watcher's heartbeat.
    pub fn note_heartbeat(&self, bucket: &str, event: &Event, pulsetime: f64) -> Result<(), Error> {
        let (store, settings, crew) = (self.store()?, self.settings(), Crew::new(Priority::Normal));
        if !settings.journal.enabled {
            return Err(Error::NotNow("the journal is off".to_owned()));
        }
        Ok(self.jobs.journal(&store, &settings, &crew).note_heartbeat(bucket, event, pulsetime)?)
    }
}
