//! What filing has drawn from a file's words outside the index: the name that it made up, and lessons.

use std::ops::Range;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_recall::Phrase;
use nisse_store::{Filing, FilingId, Lesson, State};

use crate::content::digest;
use crate::error::Result;
use crate::facts::name_key;
use crate::learning::Likeness;
use crate::moves::Ledger;
use crate::naming::{FileName, FreeNames};
use crate::refile::intents;
use crate::sets::Sets;

/// Whether nisse made up the name that a filing has. Before that was noted, the sign is that it holds the title.
pub fn has_made_up_name(Filing { file, owners_name, .. }: &Filing) -> bool {
    let [new, old] = [&file.place, &file.origin].map(|path| path.file_name().unwrap_or_default());
    let is_nisses = owners_name.map_or_else(|| new.to_string_lossy().contains(&file.verdict.title), |owners| !owners);
    is_nisses && !FileName::of(old).is_spelled(new)
}

/// The folder above the first that a pattern has named after the file's own words, if there is one.
fn above_named_folders(Filing { file, owners_place, .. }: &Filing) -> Option<&Path> {
    let facts = &file.verdict.facts;
    let words =
        [&facts.party, &facts.number].into_iter().flatten().map(|fact| &fact.value).chain([&file.verdict.title]);
    let keys: Vec<String> = words.map(|words| name_key(words)).filter(|key| key.len() > 2).collect();
    let is_named = |folder: &&Path| {
        let name = name_key(&folder.file_name().unwrap_or_default().to_string_lossy());
        !file.origin.starts_with(folder)
            && !file.target.starts_with(folder)
            && keys.iter().any(|key| name.contains(key))
    };
    file.place.ancestors().skip(1).filter(is_named).last().filter(|_| *owners_place == Some(false))?.parent()
}

impl Ledger {
    /// The filings of a time that nisse has named after a phrase, or after a part of it.
    pub fn named_after(&self, phrase: &Phrase, time: &Range<Timestamp>) -> Result<Vec<Filing>> {
        let (mut after, mut found) = (FilingId(0), Vec::new());
        while let filings @ [.., last] = &*self.store().filings_after(after, 500)? {
            after = last.id;
            let holds = |filing: &&Filing| {
                let [new, old] = [&filing.file.place, &filing.file.origin]
                    .map(|path| path.file_name().unwrap_or_default().to_string_lossy());
                let in_name =
                    (phrase.is_in(&new) || phrase.overlaps(&filing.file.verdict.title)) && !phrase.is_in(&old);
                let below =
                    above_named_folders(filing).and_then(|above| filing.file.place.parent()?.strip_prefix(above).ok());
                in_name && has_made_up_name(filing) || below.is_some_and(|below| phrase.is_in(&below.to_string_lossy()))
            };
            // nisse renames nothing in the trash or in the owner's folders.
            let is_within_reach =
                |filing: &&Filing| !matches!(filing.state, State::Trashed | State::PutAway | State::Found);
            found.extend(
                filings.iter().filter(|it| time.contains(&it.at)).filter(is_within_reach).filter(holds).cloned(),
            );
        }
        Ok(found)
    }

    /// Gives a filed file the name that it came with, takes it out of any folder that is named after its words, and says
    /// where it is. Of a file that is no longer filed, only the ledger's note of the name goes.
    pub fn take_back_name(&self, filing: &Filing) -> Result<Option<PathBuf>> {
        if filing.state != State::Filed {
            self.store().drop_name(filing.id)?;
            return Ok(None);
        }
        let folder = above_named_folders(filing).filter(|above| filing.file.origin.parent() != Some(above));
        // A sidecar that has come since has the made-up name too.
        let (set, mut names) = (Sets::new(self).of(filing)?, FreeNames::default());
        let place_of = |Filing { file, owners_name, .. }: &Filing| {
            let name = if *owners_name == Some(true) { file.place.file_name() } else { file.origin.file_name() };
            match folder.or(file.place.parent()).zip(name) {
                Some((folder, name)) if folder.join(name) != file.place => {
                    names.for_bundle(folder, &[name], None).remove(0)
                }
                _ => file.place.clone(),
            }
        };
        let intents = intents(&set, &set.iter().map(place_of).collect::<Vec<_>>())?;
        self.move_filed(&intents)?;
        set.iter().try_for_each(|member| self.store().drop_refilings_of(member.id))?;
        self.prune_folders()?;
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
