//! What filing has drawn from a file's words outside the index: the name that it made up, and lessons.

use std::ops::Range;
use std::path::PathBuf;

use jiff::Timestamp;
use nisse_recall::Phrase;
use nisse_store::{Filing, FilingId, Intent, Lesson, Purpose, State};

use crate::content::digest;
use crate::error::{Error, Result};
use crate::learning::Likeness;
use crate::moves::{Ledger, stamp};
use crate::naming::{FileName, FreeNames};
use crate::sets::Sets;

/// Whether nisse made up the name that a filing has. One that the owner gave it is not its title.
pub fn has_made_up_name(Filing { file, .. }: &Filing) -> bool {
    let [new, old] = [&file.place, &file.origin].map(|path| path.file_name().unwrap_or_default());
    let (new_text, old_stem) = (new.to_string_lossy(), FileName::of(old).stem().to_string_lossy().into_owned());
    let is_numbered = new_text.strip_prefix(&old_stem).is_some_and(|rest| rest.starts_with(" ("));
    new != old && !is_numbered && new_text.contains(&file.verdict.title)
}

impl Ledger {
    /// The filings of a time that nisse has named after a phrase, or after a part of it.
    pub fn named_after(&self, phrase: &Phrase, time: &Range<Timestamp>) -> Result<Vec<Filing>> {
        let (mut after, mut found) = (FilingId(0), Vec::new());
        while let filings @ [.., last] = &*self.store().filings_after(after, 500)? {
            after = last.id;
            let holds = |Filing { file, .. }: &&Filing| {
                let [new, old] =
                    [&file.place, &file.origin].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
                (phrase.is_in(&new) || phrase.overlaps(&file.verdict.title)) && !phrase.is_in(&old)
            };
            let made_up = filings.iter().filter(|filing| time.contains(&filing.at) && has_made_up_name(filing));
            found.extend(made_up.filter(holds).cloned());
        }
        Ok(found)
    }

    /// Gives a filed file the name that it came with, in the folder where it is, and says where that is. Of a file
    /// that is no longer filed, only the ledger's note of the name goes.
    pub fn take_back_name(&self, filing: &Filing) -> Result<Option<PathBuf>> {
        if filing.state != State::Filed {
            self.store().drop_name(filing.id)?;
            return Ok(None);
        }
        let (mut names, mut intents) = (FreeNames::default(), Vec::new());
        // A sidecar that has come since has the made-up name too.
        for Filing { id, file, .. } in Sets::new(self).of(filing)? {
            let (Some(folder), Some(old_name)) = (file.place.parent(), file.origin.file_name()) else { continue };
            if file.place.file_name() != Some(old_name) {
                let stamp = stamp(&file.place)?.ok_or_else(|| Error::Missing(file.place.clone()))?;
                let to = names.for_bundle(folder, &[old_name], None).remove(0);
                intents.push(Intent {
                    filing: id,
                    purpose: Purpose::Refile,
                    from: file.place,
                    to,
                    staged: None,
                    stamp,
                });
            }
        }
        self.move_filed(&intents)?;
        Ok(intents.into_iter().find(|intent| intent.filing == filing.id).map(|intent| intent.to))
    }

    /// The lessons whose file's name holds a phrase, or whose opening has all its words.
    pub fn lessons_holding(&self, typed: &str, phrase: &Phrase) -> Result<Vec<Lesson>> {
        let holds = |lesson: &Lesson| {
            let likeness = lesson.likeness.as_deref().and_then(|json| serde_json::from_str::<Likeness>(json).ok());
            let is_named = phrase.is_in(&lesson.path.file_name().unwrap_or_default().to_string_lossy());
            is_named || likeness.is_some_and(|likeness| likeness.has_words_of(typed))
        };
        Ok(self.store().lessons()?.into_iter().filter(holds).collect())
    }

    /// Deletes lessons, and keeps `nisse learn` from taking their files again.
    pub fn forget_lessons(&self, lessons: &[Lesson]) -> Result<()> {
        let adopted = lessons.iter().filter(|lesson| !lesson.corrected);
        self.store().keep_forgotten(&adopted.filter_map(|lesson| digest(&lesson.path).ok()).collect::<Vec<_>>())?;
        Ok(self.store().erase_lessons(lessons)?)
    }
}
