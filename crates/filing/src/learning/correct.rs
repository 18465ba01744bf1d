//! `nisse correct`: moves a filed file to the category that the owner names, and makes it a lesson.

use std::path::{Path, PathBuf};

use nisse_settings::{CategoryName, Settings};
use nisse_store::{DecidedBy, Filing, Intent, Purpose, Verdict};
use nisse_work::{Crew, Priority};

use super::{folder_for, is_at_its_place, known_categories};
use crate::error::{Error, Result};
use crate::moves::{Ledger, check_destination, stamp};
use crate::naming::FreeNames;
use crate::sets::Sets;

/// A verdict as the owner has corrected it.
pub(super) fn owners_verdict(old: &Verdict, category: &str) -> Verdict {
    let mut grounds = vec![format!("You put it in {category}.")];
    grounds.extend((old.category != category).then(|| format!("It had been filed under {}.", old.category)));
    Verdict {
        category: category.to_owned(),
        confidence: 1.0,
        needs_look: false,
        source: DecidedBy::Owner,
        grounds,
        ..old.clone()
    }
}

impl Ledger {
    /// Moves a filed file, with its companions, to `category`, and gives their new places. Naming the category that
    /// it already has confirms it.
    pub fn correct(&self, file: &Path, category: &str, settings: &Settings) -> Result<Vec<PathBuf>> {
        self.follow_owner(&Crew::new(Priority::Normal))?;
        self.correct_filing(self.find(file)?, category, settings)
    }

    /// The same for a line of the ledger.
    pub fn correct_filing(&self, named: Filing, category: &str, settings: &Settings) -> Result<Vec<PathBuf>> {
        let mut members = Sets::new(self).of(&named)?;
        for member in &members {
            stamp(&member.file.place)?;
        }
        members.retain(is_at_its_place);
        let leader = members.first().ok_or_else(|| Error::Missing(named.file.place))?;
        let category = self.category_called(category, settings, &leader.file.target)?;
        let folder = folder_for(&category, settings, &leader.file.target);
        let mut places: Vec<PathBuf> = members.iter().map(|member| member.file.place.clone()).collect();
        if !places.iter().all(|place| place.starts_with(&folder)) {
            let names: Vec<_> = places.iter().map(|place| place.file_name().unwrap_or_default()).collect();
            places = FreeNames::default().for_bundle(&folder, &names, None);
        }
        let mut intents = Vec::new();
        for (member, to) in members.iter().zip(&places).filter(|(member, to)| member.file.place != **to) {
            let from = member.file.place.clone();
            let stamp = stamp(&from)?.ok_or_else(|| Error::Missing(from.clone()))?;
            intents.push(Intent {
                filing: member.id,
                purpose: Purpose::Refile,
                from,
                to: to.clone(),
                staged: None,
                stamp,
            });
        }
        if !intents.is_empty() {
            if !folder.starts_with(&leader.file.target) {
                check_destination(&folder)?;
            }
            self.move_filed(&intents)?;
        }
        for member in &members {
            self.store().correct(member.id, &owners_verdict(&member.file.verdict, &category))?;
        }
        Ok(places)
    }

    /// A slip of the finger must not make a category, so it has to be known, or have a folder already.
    fn category_called(&self, typed: &str, settings: &Settings, target: &Path) -> Result<String> {
        let known: Vec<String> =
            known_categories(settings, self.store())?.into_iter().map(|known| known.name).collect();
        let listed = known
            .iter()
            .find(|name| *name == typed)
            .or_else(|| known.iter().find(|name| name.to_lowercase() == typed.to_lowercase()));
        let has_folder = typed.parse::<CategoryName>().ok().filter(|name| target.join(name.as_str()).is_dir());
        listed
            .cloned()
            .or(has_folder.map(|name| name.to_string()))
            .ok_or_else(|| Error::NoCategory(typed.to_owned(), known.join(", ")))
    }
}
