//! `nisse correct`: moves a filed file to the category that the owner names, and makes it a lesson.

use std::path::{Path, PathBuf};

use nisse_settings::{CategoryName, Settings};
use nisse_store::{DecidedBy, Filing, Verdict};
use nisse_work::{Crew, Priority};

use super::{Candidate, Teaching, is_at_its_place};
use crate::destination::{Addressee, Destination};
use crate::error::{Error, Result};
use crate::inbox::{Name, Need};
use crate::moves::{Ledger, check_destination, stamp};
use crate::naming::FreeNames;
use crate::refile::intents;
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
        let leader = members.first().ok_or_else(|| Error::Missing(named.file.place.clone()))?;
        let category = self.category_called(category, settings, &leader.file.target)?;
        let (file, verdict) = (&leader.file, owners_verdict(&leader.file.verdict, &category));
        // A rule for that category, or for none, still says where in it the file goes.
        let candidate = Candidate {
            path: &file.place,
            origin: &file.origin,
            stamp: file.stamp,
            facts: &verdict.facts,
            phrases: &[],
        };
        let rule = Teaching::load(settings, self.store())?.rule_for(&candidate);
        let rule = rule.filter(|rule| rule.category.as_ref().is_none_or(|named| named.as_str() == category));
        let name = file.origin.file_name().unwrap_or_default();
        let addressee = Addressee { settings, rule, verdict: &verdict, name };
        let Destination { base, folder } = addressee.destination(&file.target);
        let may_rename = named.owners_name == Some(false) && Name::of(name).need() != Need::Unknown;
        let stem = addressee.stem(file.place.file_name() == Some(name)).filter(|_| may_rename);
        let mut places: Vec<PathBuf> = members.iter().map(|member| member.file.place.clone()).collect();
        if !places.iter().all(|place| place.starts_with(&folder)) {
            let names: Vec<_> = places.iter().map(|place| place.file_name().unwrap_or_default()).collect();
            places = FreeNames::default().for_bundle(&folder, &names, stem.as_deref());
        }
        let intents = intents(&members, &places)?;
        if !intents.is_empty() {
            if !base.starts_with(&leader.file.target) {
                check_destination(&base)?;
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
        let has_folder = typed.parse::<CategoryName>().ok().filter(|name| target.join(name.as_str()).is_dir());
        let name = self.known_category(typed, settings).or_else(|unknown| has_folder.ok_or(unknown))?;
        Ok(settings.category_now(name.as_str()).to_owned())
    }
}
