//! Redacts the whole journal again, when the rules have grown.

use std::collections::BTreeSet;

use nisse_privacy::{redact, redact_recognised};
use nisse_store::{Citation, FilingId, Note, Origin, Source};

use super::{Media, talk};
use crate::Result;
use crate::journal::Journal;

impl Journal<'_> {
    /// Redacts every stored text but the documents', and leaves no trace of the old ones. `documents` are those that
    /// have already lost a secret.
    pub fn redact_again(&self, documents: &BTreeSet<FilingId>, media: &dyn Media) -> Result<()> {
        let (_lock, store) = (self.lock()?, self.store);
        let had_backup = self.begin_erasing()?;
        let mut times = BTreeSet::new();
        for id in store.journal_entries()? {
            let Some((entry, _)) = store.entry(id)? else { continue };
            let is_recognised =
                matches!(entry.origin, Origin::Moment | Origin::Screenshot | Origin::Page | Origin::Text);
            let title = redact(&entry.title);
            let text = if is_recognised { redact_recognised(&entry.text) } else { redact(&entry.text) };
            if title == entry.title && text == entry.text {
                continue;
            }
            times.insert(entry.at);
            // A model that saw the screen may have quoted the secret without its label.
            if let Some(moment) = entry.subject.id_in(Source::Moments) {
                store.amend_moment(moment, |moment| moment.prose = None)?;
            }
            nisse_recall::reindex(store, id, &title, &text)?;
        }
        // So may an answer.
        let held_a_secret = |source: &Citation| {
            source.filing.is_some_and(|id| documents.contains(&FilingId(id)))
                || source.during.is_some_and(|[first, _]| times.contains(&first))
        };
        talk::messages(store, true, |_| false, held_a_secret)?
            .into_iter()
            .try_for_each(|record| store.erase(record))?;
        store.redact_columns(redact)?;
        store.set_note(Note::RedactionOwed, None)?;
        self.finish_erasing(media, had_backup)
    }
}
