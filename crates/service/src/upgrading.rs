//! Holds what an earlier nisse stored to today's rules on secrets, once, before anything is read from it.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use nisse_filing::{Ledger, has_made_up_name};
use nisse_privacy::{is_secret, looks_like_a_password, redact};
use nisse_recall::{Indexer, Phrase, index_document};
use nisse_store::{Filing, FilingId, NAMED_AFTER_A_SECRET, Note, STILL_NAMED_AFTER_A_SECRET, State, Store};
use nisse_work::{Crew, Priority};

use crate::forgetting::Folders;
use crate::home::Home;
use crate::jobs::JobRunner;
use crate::notices::note;

/// Exports in these formats are known by their markup, which the stored text lacks.
const MARKED_UP: [&str; 4] = ["json", "xml", "1pif", "txt"];

/// Redacts the store again, if that is owed. After a failure or a crash, the next command starts it over.
pub fn redact_if_owed(home: &Home) -> anyhow::Result<()> {
    let Some(store) = home.paths.database().exists().then(|| home.store().ok()).flatten() else { return Ok(()) };
    let is_owed = |note| matches!(store.note(note), Ok(Some(_)));
    let is_first = is_owed(Note::RedactionOwed);
    if !is_first && !is_owed(Note::RenamingOwed) {
        return Ok(());
    }
    let (ledger, crew) = (Ledger::open(&home.paths)?, Crew::new(Priority::Normal));
    let (store, settings) = (ledger.store(), home.settings_in_force());
    let mut changed = BTreeSet::new();
    if is_first {
        note("nisse: looking for secrets in what an earlier version stored. This happens once.");
        changed = clean_all(&ledger, crate::searcher::reader(&settings, crew.clone()))?;
    }
    changed.extend(take_back_owed_names(&ledger, is_first)?);
    if is_first || !changed.is_empty() {
        JobRunner::new(home.paths.clone())
            .journal(store, &settings, &crew)
            .redact_again(&changed, &Folders::new(&home.paths))?;
        notices(store)?.iter().for_each(|notice| note(format_args!("nisse: {notice}")));
    }
    Ok(())
}

/// Gives the filings that held a secret. No file is looked for until all have been seen, as one that turns out to be
/// missing loses the text that shows what in its title is secret.
fn clean_all(ledger: &Ledger, indexer: Indexer) -> anyhow::Result<BTreeSet<FilingId>> {
    let store = ledger.store();
    let mut cleaner = Cleaner { store, indexer, secret_files: HashSet::new(), to_rename: Vec::new() };
    let (mut after, mut changed) = (FilingId(0), BTreeSet::new());
    while let filings @ [.., last] = &*store.filings_after(after, 500)? {
        after = last.id;
        for filing in filings {
            if cleaner.clean(filing)? {
                changed.insert(filing.id);
            }
        }
    }
    for filing in &cleaner.to_rename {
        // The name shows no secret, so one that is out of reach may stay.
        if take_back_name(ledger, filing.id).is_err() {
            tracing::warn!("cannot take back a file's name");
        }
        drop_title(store, filing)?;
    }
    store.reread_lessons()?;
    Ok(changed)
}

/// A name that is out of reach, as on a disk that is not plugged in, stays owed. Only the `first` try searches for
/// files that are not at their places.
fn take_back_owed_names(ledger: &Ledger, first: bool) -> anyhow::Result<Vec<FilingId>> {
    let (store, mut changed) = (ledger.store(), Vec::new());
    let mut owed = store.named_after_secrets()?;
    owed.retain(|filing| filing.file.reason.as_deref() == Some(STILL_NAMED_AFTER_A_SECRET));
    for filing in owed.iter().filter(|filing| first || filing.file.place.exists()) {
        if take_back_name(ledger, filing.id).is_ok() {
            store.want_look(filing.id, Some(NAMED_AFTER_A_SECRET))?;
            drop_title(store, filing)?;
            changed.push(filing.id);
        }
    }
    if changed.len() == owed.len() {
        store.set_note(Note::RenamingOwed, None)?;
    }
    Ok(changed)
}

fn drop_title(store: &Store, Filing { id, file, .. }: &Filing) -> nisse_store::Result<()> {
    store.drop_description(*id, &file.origin.file_stem().unwrap_or_default().to_string_lossy())?;
    index_again(store, *id, &store.text_of(id.record())?)
}

/// A sentence for each file that was named after a secret, until the owner has looked at it.
pub fn notices(store: &Store) -> nisse_store::Result<Vec<String>> {
    let notice = |Filing { file, .. }: Filing| {
        let (shown, advice) = match file.reason.as_deref() {
            Some(NAMED_AFTER_A_SECRET) => (file.place, "`nisse correct FILE personal` clears this notice"),
            _ => (file.origin, "nisse tries again whenever it starts"),
        };
        format!(
            "{}: {}. Whatever saw its folder, such as a backup, has seen the name, so change the secret. {advice}",
            shown.display(),
            file.reason.unwrap_or_default()
        )
    };
    Ok(store.named_after_secrets()?.into_iter().map(notice).collect())
}

/// The owner may have moved or renamed the file since, or its whole folder may be away.
fn take_back_name(ledger: &Ledger, id: FilingId) -> anyhow::Result<Option<PathBuf>> {
    ledger.follow_owner(&Crew::new(Priority::Normal))?;
    let Some(filing) = ledger.store().filing(id)?.filter(has_made_up_name) else { return Ok(None) };
    anyhow::ensure!(filing.state != State::Missing || filing.file.target.exists(), "its folder is away");
    Ok(ledger.take_back_name(&filing)?)
}

/// A name that is still a secret stays out of the index.
fn index_again(store: &Store, id: FilingId, text: &str) -> nisse_store::Result<()> {
    let Some((mut now, _)) = store.filing(id)?.zip(store.entry(-id.0)?) else { return Ok(()) };
    if now.file.reason.as_deref() == Some(STILL_NAMED_AFTER_A_SECRET) {
        now.file.place.clone_from(&now.file.origin);
        now.file.verdict.title.clear();
    }
    index_document(store, id, &now.file, now.at, text)
}

struct Cleaner<'a> {
    store: &'a Store,
    indexer: Indexer,
    /// The digests of the files found so far that are a secret as a whole. Their duplicates have no text to show it.
    secret_files: HashSet<[u8; 32]>,
    /// Those of them with a made-up name in which no secret shows.
    to_rename: Vec<Filing>,
}

impl Cleaner<'_> {
    /// Says whether the filing held a secret.
    fn clean(&mut self, filing: &Filing) -> anyhow::Result<bool> {
        let (store, Filing { id, file, .. }) = (self.store, filing);
        let stored = store.text_of(id.record())?;
        let is_secret = self.is_secret(filing, &stored)?;
        let redacted = redact(&stored);
        let text = if is_secret { "" } else { &redacted };
        // What is left of a file of one password, or of a list of them, is no less secret.
        let is_bare = stored.is_empty() || is_secret;
        let has_gone = |word: Phrase| redacted != stored && word.stands_in(&stored) && !word.stands_in(&redacted);
        let tells = |drawn: &str| {
            redact(drawn) != drawn
                || is_bare && drawn.split(' ').any(looks_like_a_password)
                || is_secret && (stored.is_empty() || redacted == stored && stored.split_whitespace().count() <= 7)
                || drawn.split(' ').filter_map(Phrase::new).any(has_gone)
        };
        let title_tells = tells(&file.verdict.title);
        let description_tells = is_secret || title_tells || tells(&file.verdict.summary);
        if !description_tells && text == stored {
            return Ok(false);
        }
        let is_owed = title_tells && has_made_up_name(filing);
        store.atomically(|| {
            if is_owed {
                store.set_note(Note::RenamingOwed, Some(filing.at))?;
            }
            if is_secret || is_owed {
                store.want_look(*id, is_owed.then_some(STILL_NAMED_AFTER_A_SECRET))?;
            }
            if description_tells {
                store.drop_description(*id, &file.verdict.title)?;
            }
            index_again(store, *id, text)?;
            if (is_secret || title_tells) && !has_made_up_name(filing) { drop_title(store, filing) } else { Ok(()) }
        })?;
        if is_secret && !title_tells && has_made_up_name(filing) {
            self.to_rename.push(filing.clone());
        }
        Ok(true)
    }

    fn is_secret(&mut self, Filing { state, file, .. }: &Filing, stored: &str) -> anyhow::Result<bool> {
        let name = file.origin.file_name().unwrap_or_default().to_string_lossy();
        let by_text = match stored {
            "" => is_secret("", &file.verdict.summary),
            _ => file.verdict.category != "code" && is_secret(&name, stored),
        };
        let is_marked_up =
            file.place.extension().is_none_or(|ending| MARKED_UP.iter().any(|it| ending.eq_ignore_ascii_case(it)));
        let is_worth_reading =
            *state == State::Filed && !stored.is_empty() && (is_marked_up || redact(stored) != stored);
        if by_text || is_worth_reading && self.indexer.is_secret(&file.place)? {
            self.secret_files.insert(file.digest);
        }
        Ok(self.secret_files.contains(&file.digest))
    }
}
