//! Where a judged file belongs and what it is called there, by the owner's patterns.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use nisse_settings::{Field, FolderPattern, Rule, Settings};
use nisse_store::{Fact, Verdict};

use crate::naming::FileName;
use crate::undo::resolve;

/// The fields that tell one file from the others of its day and kind.
const TELLING: [Field; 4] = [Field::Party, Field::Title, Field::Number, Field::Name];

/// A file's folder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Destination {
    /// The part of it that the settings name, whatever the facts.
    pub(crate) base: PathBuf,
    pub(crate) folder: PathBuf,
}

impl Destination {
    pub(crate) fn exactly(folder: PathBuf) -> Self {
        Self { base: folder.clone(), folder }
    }
}

/// A pattern's base with its links resolved, if it is set.
pub(crate) fn real_base(pattern: &FolderPattern) -> Option<PathBuf> {
    pattern.base().map(|base| base.canonicalize().unwrap_or_else(|_| resolve(&base)))
}

/// A judged file, and the owner's wishes for it.
pub(crate) struct Addressee<'a> {
    pub(crate) settings: &'a Settings,
    /// The rule that it matches.
    pub(crate) rule: Option<&'a Rule>,
    pub(crate) verdict: &'a Verdict,
    /// The name that it came with.
    pub(crate) name: &'a OsStr,
}

impl Addressee<'_> {
    /// The rule's folder, the category's own, or else one of its name in `target`.
    pub(crate) fn destination(&self, target: &Path) -> Destination {
        let (category, values) = (&self.verdict.category, |field| self.value(field));
        let patterns = [self.rule.map(|rule| &rule.folder), self.settings.category(category).map(|own| &own.folder)];
        let own = patterns.into_iter().flatten().find_map(|pattern| Some((real_base(pattern)?, pattern.below())));
        let (base, below) = own.unwrap_or_else(|| (target.join(category), &self.settings.filing.layout));
        Destination { folder: base.iter().chain(&below.fill(&values)).collect(), base }
    }

    /// The name that a pattern gives it, without the extension. A name that tells something is not given up for one
    /// that lacks all the telling facts of its pattern.
    pub(crate) fn stem(&self, is_well_named: bool) -> Option<String> {
        let category = self.settings.category(&self.verdict.category);
        let patterns = [self.rule.map(|rule| &rule.rename), category.map(|own| &own.name)];
        let pattern = patterns.into_iter().flatten().find(|pattern| !pattern.as_str().is_empty())?;
        let telling: Vec<Field> = pattern.fields().filter(|field| TELLING.contains(field)).collect();
        let tells_less = !telling.is_empty() && telling.iter().all(|field| self.value(*field).is_none());
        let is_secret = self.value(Field::Kind).as_deref() == Some("secret");
        pattern.fill(&|field| self.value(field)).filter(|_| !(is_secret || is_well_named && tells_less))
    }

    fn value(&self, field: Field) -> Option<String> {
        let Verdict { facts, title, category, .. } = self.verdict;
        let of = |fact: &Option<Fact>| fact.as_ref().map(|fact| fact.value.clone());
        let date = || of(&facts.date).or_else(|| facts.day.clone());
        let value = match field {
            Field::Year => date()?.get(..4).map(str::to_owned),
            Field::Month => date()?.get(5..7).map(str::to_owned),
            Field::Day => date()?.get(8..10).map(str::to_owned),
            Field::Date => date(),
            Field::Due => of(&facts.due),
            Field::Kind => of(&facts.kind),
            Field::Party => of(&facts.party),
            Field::Total => of(&facts.total),
            // A currency says nothing without its amount.
            Field::Currency => of(&facts.currency).filter(|_| facts.total.is_some()),
            Field::Number => of(&facts.number),
            Field::Title => Some(title.clone()),
            Field::Category => Some(category.clone()),
            Field::Name => Some(FileName::of(self.name).stem().to_string_lossy().into_owned()),
        };
        value.filter(|value| !value.is_empty())
    }
}
