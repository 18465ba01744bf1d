//! Gives facts to the files that were filed before there were any. They keep their names and places.

use std::process::Command;

use nisse_store::{Facts, Store};
use nisse_work::{Crew, Failure, Pool};

use crate::error::{Doing, Result};
use crate::facts::Parties;
use crate::filer::{READING_TIME, Setup};
use crate::inspect::{Answer, Job, Questions};

/// Reads them one at a time, in one worker, which stays until this is dropped.
pub struct Backfill {
    pool: Pool,
    parties: Option<Parties>,
}

impl Backfill {
    /// `reader` ends up in [`crate::serve_inspections`].
    pub fn new(crew: Crew, reader: fn() -> Command) -> Self {
        Self { pool: Pool::new(crew, 1, READING_TIME, reader), parties: None }
    }

    /// Reads one file, and says whether there was one. One that cannot be read gets no facts, and is not tried again.
    pub fn read_one(&mut self, store: &Store, setup: &Setup) -> Result<bool> {
        let Some(filing) = store.filing_without_facts()? else { return Ok(false) };
        let place = &filing.file.place;
        let found = match self.pool.ask::<Answer>(&Job::new([place.as_path()], setup, Questions::default()))? {
            Err(unfit @ (Failure::Unfit | Failure::NotStarted(_))) => {
                return Err(std::io::Error::other(unfit)).doing("start a worker for", place);
            }
            answer => answer.ok().and_then(Result::ok),
        };
        let mut facts = found.as_ref().map_or_else(Facts::default, |found| found.facts.clone());
        let parties = match &mut self.parties {
            Some(parties) => parties,
            None => self.parties.insert(Parties::load(store, &setup.settings.filing.owner)?),
        };
        parties.settle(&mut facts);
        if let Some(sight) = found.and_then(|found| found.sight) {
            store.set_sight(filing.id, &sight.model, &sight.vector)?;
        }
        store.set_facts(filing.id, &facts)?;
        Ok(true)
    }
}
