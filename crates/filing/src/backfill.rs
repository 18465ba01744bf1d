//! Understands the files that no pass has: those in the owner's folders, and those filed before there were facts.
//! They keep their names and places.

use std::collections::HashSet;
use std::process::Command;

use nisse_store::{Facts, Filing, Stamp, Store, Verdict};
use nisse_work::{Complaint, Crew, Failure, Pool};

use crate::error::{Doing, Result};
use crate::facts::Parties;
use crate::filer::{READING_TIME, Setup};
use crate::inspect::{Answer, Inspection, Job, Questions};
use crate::judge::Described;
use crate::moves::stamp;

/// Reads them one at a time, in one worker, which stays until this is dropped.
pub struct Backfill<'a> {
    pool: Pool,
    store: &'a Store,
    setup: &'a Setup,
    parties: Parties,
    /// The digests of the files that the owner has had nisse forget.
    forgotten: HashSet<[u8; 32]>,
}

impl<'a> Backfill<'a> {
    /// `reader` ends up in [`crate::serve_inspections`].
    pub fn new(crew: Crew, reader: fn() -> Command, store: &'a Store, setup: &'a Setup) -> Result<Self> {
        let (parties, forgotten) = (Parties::load(store, &setup.settings.filing.owner)?, store.forgotten_files()?);
        Ok(Self { pool: Pool::new(crew, 1, READING_TIME, reader), store, setup, parties, forgotten })
    }

    /// Gives facts to one filed file, and says whether there was one.
    pub fn read_filed(&mut self) -> Result<bool> {
        self.store.filing_without_facts()?.map_or(Ok(false), |filing| self.give_facts(&filing).map(|()| true))
    }

    /// A file that cannot be read gets no facts, and is not tried again.
    pub(crate) fn give_facts(&mut self, filing: &Filing) -> Result<()> {
        let mut found = self.inspect(filing)?.ok();
        if let Some(found) = &mut found {
            self.parties.settle(&mut found.facts, &found.text);
            self.keep_sight(filing, found)?;
        }
        Ok(self.store.set_facts(filing.id, &found.map_or_else(Facts::default, |found| found.facts))?)
    }

    /// Understands one file of the owner's folders, and says whether there was one.
    pub fn read_found(&mut self) -> Result<bool> {
        let Some(mut filing) = self.store.stale_file()? else { return Ok(false) };
        let (store, place) = (self.store, filing.file.place.clone());
        let is_as_known = |now: Stamp| (now.size, now.modified) == (filing.file.stamp.size, filing.file.stamp.modified);
        let Some(now) = stamp(&place).ok().flatten().filter(|now| is_as_known(*now)) else {
            return Ok(store.put_off_file(filing.id).map(|()| true)?);
        };
        let mut found = match self.inspect(&filing)? {
            Ok(found) if found.digests.len() == 1 => found,
            unread => {
                let reason = unread.err().map(|why| why.to_string());
                return Ok(store
                    .set_understood(filing.id, &[0; 32], &filing.file.verdict, reason.as_deref())
                    .map(|_| true)?);
            }
        };
        let digest = found.digests[0];
        store.atomically(|| {
            // The owner has copied a filed file here, and deleted the filed one.
            if let Some(filed) = store.missing_with(&digest)?.filter(|_| filing.file.digest == [0; 32]) {
                return store.drop_found(filing.id).and_then(|()| store.keep_at(filed.id, &place, now));
            }
            if self.forgotten.contains(&digest) {
                store.erase_document(filing.id)?;
            }
            let described =
                Described::new(&mut found, place.file_name().unwrap_or_default(), &mut self.parties).verdict;
            let facts = with_corrections(described.facts, filing.file.verdict.facts.clone());
            filing.file.verdict =
                Verdict { title: described.title, summary: described.summary, facts, ..filing.file.verdict.clone() };
            if store.set_understood(filing.id, &digest, &filing.file.verdict, found.trouble.as_deref())? {
                nisse_recall::index_document(store, filing.id, &filing.file, filing.at, &found.text)?;
                self.keep_sight(&filing, &found)?;
            }
            Ok(())
        })?;
        Ok(true)
    }

    fn inspect(&mut self, filing: &Filing) -> Result<Answer> {
        let place = &filing.file.place;
        match self.pool.ask::<Answer>(&Job::new([place.as_path()], self.setup, Questions::default()))? {
            Err(unfit @ (Failure::Unfit | Failure::NotStarted(_))) => {
                Err(std::io::Error::other(unfit)).doing("start a worker for", place)
            }
            answer => Ok(answer.unwrap_or_else(|failure| Err(Complaint(failure.to_string())))),
        }
    }

    fn keep_sight(&self, filing: &Filing, found: &Inspection) -> nisse_store::Result<()> {
        found.sight.iter().try_for_each(|sight| self.store.set_sight(filing.id, &sight.model, &sight.vector))
    }
}

/// A new reading's facts, but for those that the owner has corrected.
pub(crate) fn with_corrections(mut read: Facts, mut before: Facts) -> Facts {
    read.corrected = std::mem::take(&mut before.corrected);
    for name in read.corrected.clone() {
        if let Some((new, old)) = read.called(&name).zip(before.called(&name)) {
            *new = old.take();
        }
    }
    read
}
