//! Holds what an earlier nisse stored to today's rules on secrets, once, before anything is read from it.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use nisse_filing::{Ledger, has_made_up_name};
use nisse_privacy::{is_secret, looks_like_a_password, redact};
use nisse_recall::{Indexer, Phrase, index_document};
use nisse_store::{Filing, FilingId, NAMED_AFTER_A_SECRET, Note, State, Store, Subject};
use nisse_work::{Crew, Priority};

use crate::forgetting::Folders;
use crate::home::Home;
use crate::jobs::Workshop;
use crate::terminal::note;

/// Exports in these formats are known by their markup, which the stored text lacks.
const MARKED_UP: [&str; 4] = ["json", "xml", "1pif", "txt"];

/// Redacts the store again, if that is owed. After a failure or a crash, the next command starts it over.
pub fn redact_if_owed(home: &Home) -> anyhow::Result<()> {
    if !home.paths.database().exists()
        || !matches!(home.store().and_then(|store| store.note(Note::RedactionOwed)), Ok(Some(_)))
    {
        return Ok(());
    }
    note("nisse: looking for secrets in what an earlier version stored. This happens once.");
    let (ledger, crew) = (Ledger::open(&home.paths)?, Crew::new(Priority::Normal));
    let (store, settings) = (ledger.store(), home.settings_in_force());
    let mut cleaner = Cleaner {
        ledger: &ledger,
        indexer: crate::library::reader(&settings, crew.clone()),
        secret_files: HashSet::new(),
    };
    let (mut after, mut changed) = (FilingId(0), BTreeSet::new());
    while let filings @ [.., last] = &*store.filings_after(after, 500)? {
        after = last.id;
        for filing in filings {
            if cleaner.clean(filing)? {
                changed.insert(filing.id);
            }
        }
    }
    store.reread_lessons()?;
    Workshop::new(home.paths.clone())
        .journal(store, &settings, &crew)
        .redact_again(&changed, &Folders::new(&home.paths))?;
    notices(store)?.iter().for_each(|notice| note(format_args!("nisse: {notice}")));
    Ok(())
}

/// A sentence for each file that was named after a secret, until the owner has looked at it.
pub fn notices(store: &Store) -> nisse_store::Result<Vec<String>> {
    let notice = |Filing { file, .. }: Filing| {
        format!(
            "{}: {NAMED_AFTER_A_SECRET}. Whatever saw that folder, such as a backup, has seen the name, so change the \
             secret. `nisse correct FILE personal` clears this notice",
            file.place.display()
        )
    };
    Ok(store.named_after_secrets()?.into_iter().map(notice).collect())
}

struct Cleaner<'a> {
    ledger: &'a Ledger,
    indexer: Indexer,
    /// The digests of the files found so far that are a secret as a whole. Their duplicates have no text to show it.
    secret_files: HashSet<[u8; 32]>,
}

impl Cleaner<'_> {
    /// Says whether the filing held a secret.
    fn clean(&mut self, filing: &Filing) -> anyhow::Result<bool> {
        let (store, Filing { id, file, .. }) = (self.ledger.store(), filing);
        let stored = store.text_of(Subject::Filing(*id))?;
        let is_secret = self.is_secret(filing, &stored)?;
        let text = if is_secret { String::new() } else { redact(&stored) };
        let has_gone = |word: Phrase| text != stored && word.stands_in(&stored) && !word.stands_in(&text);
        let tells = |drawn: &str| match stored.is_empty() {
            _ if redact(drawn) != drawn => true,
            true => drawn.split(' ').any(looks_like_a_password),
            false => drawn.split(' ').filter_map(Phrase::new).any(has_gone),
        };
        let name_tells = has_made_up_name(filing) && (is_secret || tells(&file.verdict.title));
        let description_tells = is_secret || tells(&file.verdict.title) || tells(&file.verdict.summary);
        if !description_tells && text == stored {
            return Ok(false);
        }
        // The name first: once the text has gone, nothing would show that the name is a secret.
        let renamed = name_tells.then(|| self.take_back_name(*id)).transpose().unwrap_or_else(|error| {
            note(format_args!(
                "nisse: {} is named after a secret in it; rename it, as nisse could not: {error}",
                file.place.display()
            ));
            None
        });
        store.atomically(|| {
            if description_tells {
                let own_name = file.origin.file_stem().unwrap_or_default().to_string_lossy();
                store.drop_description(*id, if is_secret || name_tells { &own_name } else { &file.verdict.title })?;
            }
            if is_secret || name_tells {
                store.want_look(*id, renamed.flatten().map(|_| NAMED_AFTER_A_SECRET))?;
            }
            match store.filing(*id)?.zip(store.entry(-id.0)?) {
                Some((now, _)) => index_document(store, *id, &now.file, now.at, &text),
                None => Ok(()),
            }
        })?;
        Ok(true)
    }

    /// The owner may have moved or renamed the file since.
    fn take_back_name(&self, id: FilingId) -> Result<Option<PathBuf>, nisse_filing::Error> {
        self.ledger.follow_owner(&Crew::new(Priority::Normal))?;
        let filing = self.ledger.store().filing(id)?.filter(has_made_up_name);
        filing.map_or(Ok(None), |filing| self.ledger.take_back_name(&filing))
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
