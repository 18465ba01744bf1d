//! The job that reads filed documents to their end.

use nisse_filing::{Backfill, Setup, count};
use nisse_journal::Journal;
use nisse_store::Note;
use nisse_work::Interrupted;

use super::due::{Planning, Queue};
use super::{CarryOn, Due, InPause, Job, Work};
use crate::home::WORKERS;
use crate::searcher::indexer;
use crate::{embedding, pictures};

impl Job {
    pub(crate) const INDEX: Self = Self {
        name: "index",
        purpose: "Reads filed documents to their end, and indexes by meaning",
        timeout: None,
        in_pause: InPause::OnlyOnRequest,
        why_off: |_| None,
        model: |_| None,
        due,
        work: Work::Recorded(run),
    };
}

fn due(plan: &Planning) -> anyhow::Result<Due> {
    let Journal { store, settings, .. } = plan.journal;
    let has_work = nisse_recall::has_work(store, embedding::seems_present(&settings.embedding))?
        || store.filing_without_facts()?.is_some()
        || store.note(Note::CompactionOwed)?.is_some();
    Ok(plan.by_queue(Queue::of(has_work, false)))
}

fn run(Journal { store, settings, crew, .. }: &Journal, carry_on: CarryOn) -> anyhow::Result<String> {
    let may_go_on = || -> Result<bool, Interrupted> {
        if !carry_on() {
            return Ok(false);
        }
        crew.pace()?;
        Ok(true)
    };
    while let Some(owed) = store.note(Note::CompactionOwed)?
        && may_go_on()?
    {
        let more_to_do = store.compact_a_little()?;
        if !more_to_do && store.note(Note::CompactionOwed)? == Some(owed) {
            store.set_note(Note::CompactionOwed, None)?;
        }
    }

    let mut indexer = indexer(settings, (*crew).clone());
    let (mut documents, mut meanings, mut pages) = (0, 0, 0);
    while may_go_on()? {
        if indexer.read_one(store)? {
            documents += 1;
        } else if indexer.embed_one(store)? {
            meanings += 1;
        } else if indexer.recognise_one(store)? {
            pages += 1;
        } else {
            break;
        }
    }
    drop(indexer);

    let picture_model = pictures::find(&settings.pictures).ok().flatten();
    let setup = Setup { settings: (*settings).clone(), model: None, picture_model, dry_run: true };
    let mut backfill = Backfill::new((*crew).clone(), WORKERS.reader);
    while may_go_on()? && backfill.read_one(store, &setup)? {}

    let scans = if pages > 0 { format!(" and {}", count(pages, "scanned page")) } else { String::new() };
    Ok(format!("read {}{scans}, and indexed {meanings} by meaning", count(documents, "document")))
}
