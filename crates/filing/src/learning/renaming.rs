//! Renames and removes categories.

use std::path::PathBuf;

use nisse_settings::{CategoryName, Settings};
use nisse_store::{Outcome, Sorting, State, Verdict};
use nisse_work::{Crew, Priority};

use super::known_categories;
use crate::destination::Addressee;
use crate::error::{Error, Result};
use crate::moves::{Ledger, exists};
use crate::naming::FreeNames;
use crate::refile::{Move, Plan};
use crate::sets::Sets;

impl Ledger {
    /// Gives a category's files, lessons, rules and settings to another, which may be new. The plan that it gives moves
    /// those of its files that are in a folder of its name.
    pub fn rename_category(&self, old: &str, new: &CategoryName, settings: &Settings) -> Result<Plan> {
        let old = self.known_category(old, settings)?;
        let new = self.known_category(new.as_str(), settings).ok().filter(|known| *known != old).unwrap_or(new.clone());
        if old == new {
            return Err(Error::Refused("that is its name already"));
        }
        self.follow_owner(&Crew::new(Priority::Normal))?;
        let mut filings = self.store().undoable()?;
        filings.retain(|it| {
            it.state == State::Filed && it.file.outcome == Outcome::Filed && it.file.verdict.category == old.as_str()
        });
        nisse_settings::rename_category(&self.paths().config_file(), &old, &new).map_err(Error::Settings)?;
        self.store().rename_category(old.as_str(), new.as_str())?;

        let (settings, mut sets, mut names, mut plan) =
            (self.settings(), Sets::new(self), FreeNames::default(), Plan::default());
        let mut seen = std::collections::HashSet::new();
        for filing in filings.iter().rev().filter(|filing| exists(&filing.file.place)) {
            let (file, mut set) = (&filing.file, sets.of(filing)?);
            set.retain(|member| exists(&member.file.place) && seen.insert(member.id));
            let below = file.place.parent().and_then(|folder| folder.strip_prefix(file.target.join(old.as_str())).ok());
            let Some(below) = below.filter(|_| !set.is_empty()) else { continue };
            let verdict = Verdict { category: new.to_string(), ..file.verdict.clone() };
            let name = file.origin.file_name().unwrap_or_default();
            let to = Addressee { settings: &settings, rule: None, verdict: &verdict, name }.destination(&file.target);
            // The folders inside stay as they are, unless the new category has a place of its own.
            let folder: PathBuf = if to.base == file.target.join(new.as_str()) {
                to.base.iter().chain(below).collect()
            } else {
                to.folder
            };
            let places = names.for_bundle(
                &folder,
                &set.iter().filter_map(|it| it.file.place.file_name()).collect::<Vec<_>>(),
                None,
            );
            names.promised.extend(places.iter().cloned());
            plan.moves.push(Move { set, places, sorting: Sorting::from(&verdict), base: to.base });
        }
        Ok(plan)
    }

    /// Removes one of the owner's categories, with its rules and lessons. Its files stay where they are, until refiling
    /// sorts them anew. Says how many they are.
    pub fn remove_category(&self, name: &str, settings: &Settings) -> Result<usize> {
        let name = self.known_category(name, settings)?;
        if name.is_built_in() {
            return Err(Error::Refused(
                "some files will always be of that sort; `nisse categories rename` it to the category that should take them",
            ));
        }
        nisse_settings::remove_category(&self.paths().config_file(), &name).map_err(Error::Settings)?;
        Ok(self.store().remove_category(name.as_str())?)
    }

    /// A category that is known, in any letter case.
    pub(super) fn known_category(&self, typed: &str, settings: &Settings) -> Result<CategoryName> {
        let known: Vec<String> =
            known_categories(settings, self.store())?.into_iter().map(|known| known.name).collect();
        let listed = known.iter().find(|name| *name == typed);
        let listed = listed.or_else(|| known.iter().find(|name| name.to_lowercase() == typed.to_lowercase()));
        listed.and_then(|name| name.parse().ok()).ok_or_else(|| Error::NoCategory(typed.to_owned(), known.join(", ")))
    }
}
