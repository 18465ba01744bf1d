//! The job that reads filed documents to their end, and the files in the owner's folders.

use nisse_filing::{Backfill, Setup, count};
use nisse_journal::Journal;
use nisse_store::Note;
use nisse_work::Interrupted;

use super::due::{Planning, Queue};
use super::{CarryOn, Due, InPause, Job, JobRunner, Work};
use crate::embedding;
use crate::home::{WORKERS, setup};
use crate::searcher::indexer;

/// While a tree is being read, one entry gets its vectors for so many files: words and facts are of use sooner.
const FILES_PER_MEANING: usize = 20;

impl Job {
    pub(crate) const INDEX: Self = Self {
        name: "index",
        purpose: "Reads filed documents and those in your folders, and indexes by meaning",
        timeout: None,
        in_pause: InPause::OnlyOnRequest,
        why_off: |_| None,
        model: |_| None,
        due,
        work: Work::Shared(run),
    };
}

fn due(plan: &Planning) -> anyhow::Result<Due> {
    let Journal { store, settings, .. } = plan.journal;
    let has_work = nisse_recall::has_work(store, embedding::seems_present(&settings.embedding))?
        || store.filing_without_facts()?.is_some()
        || store.stale_file()?.is_some()
        || store.note(Note::CompactionOwed)?.is_some();
    Ok(match plan.runner.folders.due_in(settings).filter(|_| !has_work) {
        // The schedule then asks again, and by then it is a chore.
        Some(wait) if !wait.is_zero() => Due::AskAgain(plan.known.now + wait),
        look => plan.by_queue(Queue::of(has_work || look.is_some(), false)),
    })
}

fn run(runner: &JobRunner, journal: &Journal, carry_on: CarryOn) -> anyhow::Result<String> {
    let Journal { store, settings, crew, paths, asked, .. } = journal;
    let may_go_on = || -> Result<bool, Interrupted> {
        if !carry_on() {
            return Ok(false);
        }
        crew.pace()?;
        Ok(true)
    };
    let is_due = *asked || runner.folders.due_in(settings).is_some_and(|wait| wait.is_zero());
    // A tree that cannot be looked over must not keep the rest from being read.
    let scan = is_due.then(|| runner.folders.look(paths, settings, crew)).transpose();
    while let Some(owed) = store.note(Note::CompactionOwed)?
        && may_go_on()?
    {
        let more_to_do = store.compact_a_little()?;
        if !more_to_do && store.note(Note::CompactionOwed)? == Some(owed) {
            store.set_note(Note::CompactionOwed, None)?;
        }
    }

    let mut indexer = indexer(settings, (*crew).clone());
    let setup = Setup { model: None, ..setup((*settings).clone(), true) };
    let mut backfill = Backfill::new((*crew).clone(), WORKERS.reader, store, &setup)?;
    let (mut documents, mut meanings, mut pages, mut found) = (0, 0, 0, 0);
    while may_go_on()? {
        if indexer.read_one(store)? {
            documents += 1;
        } else if found <= meanings * FILES_PER_MEANING && backfill.read_found()? {
            found += 1;
        } else if indexer.embed_one(store)? {
            meanings += 1;
        } else if backfill.read_found()? {
            found += 1;
        } else if indexer.recognise_one(store)? {
            pages += 1;
        } else {
            break;
        }
    }
    drop(indexer);
    while may_go_on()? && backfill.read_filed()? {}
    scan?;

    let scans = if pages > 0 { format!(" and {}", count(pages, "scanned page")) } else { String::new() };
    Ok(format!("read {}{scans}, and indexed {meanings} by meaning", count(documents, "document")))
}
