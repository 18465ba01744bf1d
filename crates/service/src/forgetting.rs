//! Makes one forgetting reach all that holds it: the journal, capture's folders, and filing's names and lessons.

use std::ops::Range;

use crate::Error;
use jiff::Timestamp;
use nisse_capture::{Footage, Shelf};
use nisse_filing::{Ledger, unplugged_disks};
use nisse_journal::{Forgetting, Forgotten, Journal, Media, MediaError};
use nisse_recall::Phrase;
use nisse_settings::Paths;
use nisse_store::{Filing, State};

pub fn forget(journal: &Journal, what: &Forgetting, folders: &Folders) -> Result<Forgotten, Error> {
    // Documents belong to no app, and are forgotten only by their words.
    let typed = what.phrase.as_deref().filter(|_| what.app.is_none() && !what.time().is_empty());
    let Some((typed, phrase)) = typed.and_then(|typed| Some((typed, Phrase::new(typed)?))) else {
        return Ok(journal.forget(what, folders)?);
    };
    // Whatever would refuse the forgetting must do so before any file is renamed.
    folders.folders(&what.time()).map_err(nisse_journal::Error::Media)?;
    let ledger = Ledger::open(journal.paths)?;
    let unread_kept = read_documents(&ledger, journal)?;
    let named = ledger.named_after(&phrase, &what.time())?;
    let is_timeless = what.since.is_none() && what.until.is_none();
    let lessons = if is_timeless { ledger.lessons_holding(typed, &phrase)? } else { Vec::new() };

    let mut renamed = Vec::new();
    for filing in &named {
        let old_name = filing.file.origin.file_name().unwrap_or_default();
        let planned = (filing.state == State::Filed).then(|| filing.file.place.with_file_name(old_name));
        // A name that cannot be taken back now is among those that the journal reports as kept.
        let place = if what.dry_run { planned } else { ledger.take_back_name(filing).ok().flatten() };
        renamed.extend(place.map(|place| place.display().to_string()));
    }
    let put_back = put_back_holding(journal, &phrase, &what.time())?;
    if !what.dry_run {
        ledger.forget_lessons(&lessons)?;
        journal.store.keep_forgotten(&put_back.iter().map(|filing| filing.file.digest).collect::<Vec<_>>())?;
        put_back.iter().try_for_each(|filing| journal.store.erase_document(filing.id))?;
    }
    let mut gone = journal.forget(what, folders)?;
    if what.dry_run {
        gone.names_kept.retain(|kept| named.iter().all(|filing| filing.file.place.display().to_string() != *kept));
    }
    Ok(Forgotten { renamed, lessons: lessons.len(), unread_kept, documents: gone.documents + put_back.len(), ..gone })
}

/// The files that were put back, whose text holds the phrase although the ledger's description does not. Filing them
/// again would index it.
fn put_back_holding(journal: &Journal, phrase: &Phrase, time: &Range<Timestamp>) -> nisse_store::Result<Vec<Filing>> {
    let mut reader = crate::searcher::reader(journal.settings, journal.crew.clone());
    let mut filings = journal.store.put_back()?;
    filings.retain(|Filing { at, file, .. }| {
        let is_described = file.verdict.facts.texts().any(|text| phrase.is_in(text))
            || phrase.overlaps(&file.verdict.title)
            || phrase.overlaps(&file.verdict.summary);
        time.contains(at) && !is_described && reader.text_of(&file.origin).is_ok_and(|text| phrase.is_in(&text))
    });
    Ok(filings)
}

/// Reads the documents that wait for the gate, or the index would learn the phrase after it was forgotten. Gives the
/// number that could not be read.
fn read_documents(ledger: &Ledger, journal: &Journal) -> Result<usize, Error> {
    let store = ledger.store();
    let read_all = || {
        ledger.scan_folders(journal.crew, &mut |_| {})?;
        nisse_recall::survey_documents(store, &unplugged_disks(store)?)?;
        let mut reader = crate::searcher::reader(journal.settings, journal.crew.clone());
        while reader.read_one(store)? || reader.recognise_one(store)? {}
        anyhow::Ok(())
    };
    // What a full disk leaves unread is counted, and must not keep the rest from being forgotten.
    if read_all().is_err() {
        tracing::warn!("some documents could not be read before forgetting");
    }
    Ok((store.documents_unread()? + store.count_stale()?) as usize)
}

pub struct Folders {
    shelf: Shelf,
    /// A folder that was opened from this second on is the recorder's, and is younger than the wish to forget.
    spared_from: Option<i64>,
}

impl Folders {
    pub fn new(paths: &Paths) -> Self {
        Self { shelf: Shelf::new(paths), spared_from: None }
    }

    /// The same while the recorder may be running. `cut` ends its open segment, and is called if that may go.
    pub fn beside_recorder(paths: &Paths, what: &Forgetting, cut: impl FnOnce()) -> Self {
        let (shelf, now) = (Shelf::new(paths), Timestamp::now());
        if what.dry_run {
            return Self { shelf, spared_from: None };
        }
        // An open segment reaches to the present, however long ago its files were last written.
        let before = shelf.footage(&(Timestamp::MIN..what.until.unwrap_or(Timestamp::MAX)));
        if what.since.is_none_or(|since| since <= now) && before.map_or(true, |all| all.iter().any(Footage::is_open)) {
            cut();
        }
        Self { shelf, spared_from: Some(now.as_second()) }
    }
}

impl Media for Folders {
    fn folders(&self, time: &Range<Timestamp>) -> Result<Vec<(String, Range<Timestamp>)>, MediaError> {
        let is_spared =
            |one: &Footage| one.is_open() && self.spared_from.is_some_and(|from| one.time.start.as_second() >= from);
        let footage = self.shelf.footage(time)?;
        Ok(footage.into_iter().filter(|one| !is_spared(one)).map(|one| (one.place, one.time)).collect())
    }

    fn has_video(&self, place: &str) -> Result<bool, MediaError> {
        Ok(self.shelf.has_video(place)?)
    }

    fn set_aside(&self, places: &[&str]) -> Result<(), MediaError> {
        Ok(self.shelf.set_aside(places)?)
    }

    fn destroy(&self) -> Result<(), MediaError> {
        Ok(self.shelf.destroy_set_aside()?)
    }
}
