//! Moves filed files to where today's rules, lessons and patterns put them, as one run that can be undone.

mod plan;

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{DecidedBy, Filing, FilingId, Intent, Purpose, Refiling, RunId, RunKind, Sorting};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::forgetting::has_made_up_name;
use crate::moves::{Ledger, check_destination, exists, stamp};
use crate::naming::{FileName, FreeNames};
use crate::report::lossy;
use crate::sets::Sets;
use crate::undo::Restoration;

/// What refiling would do.
#[derive(Debug, Default)]
pub struct Plan {
    pub(crate) moves: Vec<Move>,
    /// How many files stay because the owner placed or named them.
    pub left_alone: usize,
}

/// A file, or a set, and where it belongs.
#[derive(Debug)]
pub(crate) struct Move {
    pub(crate) set: Vec<Filing>,
    /// One for each of the set.
    pub(crate) places: Vec<PathBuf>,
    pub(crate) sorting: Sorting,
    /// The folder of the settings that they are in.
    pub(crate) base: PathBuf,
}

/// One file's move. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Refiled {
    /// Where it was.
    #[serde(serialize_with = "lossy")]
    pub from: PathBuf,
    /// Where it belongs.
    #[serde(serialize_with = "lossy")]
    pub to: PathBuf,
    /// Its category there.
    pub category: String,
    /// Whether it has been moved.
    pub moved: bool,
    /// Why that failed.
    pub reason: Option<String>,
}

impl Plan {
    /// Each file's move, none of which has been made.
    pub fn files(&self) -> Vec<Refiled> {
        self.moves.iter().flat_map(|one| one.files(None)).collect()
    }
}

impl Move {
    fn files(&self, outcome: Option<&Result<()>>) -> Vec<Refiled> {
        let file = |(member, to): (&Filing, &PathBuf)| Refiled {
            from: member.file.place.clone(),
            to: to.clone(),
            category: self.sorting.category.clone(),
            moved: matches!(outcome, Some(Ok(()))),
            reason: outcome.and_then(|outcome| outcome.as_ref().err()).map(Error::to_string),
        };
        self.set.iter().zip(&self.places).map(file).collect()
    }
}

/// Whether the owner has chosen a file's category, folder or name.
pub(crate) fn is_owners(filing: &Filing) -> bool {
    let file = &filing.file;
    // Before that was noted, nisse made no folder inside a category's but for a set.
    let seems_placed = || {
        let below = file.place.strip_prefix(file.target.join(&file.verdict.category));
        let is_a_sets = || {
            file.place
                .parent()
                .and_then(Path::file_name)
                .is_some_and(|own| FileName::of(file.origin.file_name().unwrap_or_default()).is_stem_of(own))
        };
        below.is_ok_and(|below| below.components().count() > 1) && !is_a_sets()
    };
    file.verdict.source == DecidedBy::Owner
        || filing.owners_place.unwrap_or_else(seems_placed)
        || is_owners_name(filing)
}

fn is_owners_name(filing: &Filing) -> bool {
    let [now, first] = [&filing.file.place, &filing.file.origin].map(|path| path.file_name().unwrap_or_default());
    filing.owners_name.unwrap_or_else(|| !FileName::of(first).is_spelled(now) && !has_made_up_name(filing))
}

/// The moves that take a set's files to their places, where they are not there already.
pub(crate) fn intents(set: &[Filing], places: &[PathBuf]) -> Result<Vec<Intent>> {
    let intent = |(member, to): (&Filing, &PathBuf)| {
        let from = member.file.place.clone();
        let stamp = stamp(&from)?.ok_or_else(|| Error::Missing(from.clone()))?;
        Ok(Intent { filing: member.id, purpose: Purpose::Refile, from, to: to.clone(), staged: None, stamp })
    };
    set.iter().zip(places).filter(|(member, to)| member.file.place != **to).map(intent).collect()
}

/// The name of a companion that came after its file was renamed from `before` to `now`.
fn name_before(companion: &OsStr, now: &Path, before: &Path) -> OsString {
    let [now, before] = [now, before].map(|path| FileName::of(path.file_name().unwrap_or_default()));
    let rest = companion.as_bytes().strip_prefix(now.stem().as_bytes());
    rest.map_or_else(|| companion.to_owned(), |rest| OsString::from_vec([before.stem().as_bytes(), rest].concat()))
}

impl Ledger {
    /// Carries a plan out. One file's failure is reported, and the rest go on.
    pub fn refile(&self, plan: &Plan, report: &mut dyn FnMut(Refiled)) -> Result<()> {
        if !plan.moves.is_empty() {
            let run = self.store().start_run(RunKind::Refile, Timestamp::now())?;
            for one in &plan.moves {
                one.files(Some(&self.carry_out(run, one))).into_iter().for_each(&mut *report);
            }
        }
        self.prune_folders()
    }

    fn carry_out(&self, run: RunId, Move { set, places, sorting, base }: &Move) -> Result<()> {
        let (store, intents) = (self.store(), intents(set, places)?);
        if !base.starts_with(&set[0].file.target) {
            check_destination(base)?;
        }
        let refiling = |(member, to): (&Filing, &PathBuf)| Refiling {
            filing: member.id,
            from: member.file.place.clone(),
            to: to.clone(),
            before: Some(Sorting::from(&member.file.verdict)),
        };
        // The move's own sync puts these on the disk too.
        store.add_refilings(run, &set.iter().zip(places).map(refiling).collect::<Vec<_>>())?;
        self.move_filed(&intents)?;
        Ok(store.atomically(|| set.iter().try_for_each(|member| store.set_sorting(member.id, sorting)))?)
    }

    /// Takes a run of refiling back, as far as its files are still where it put them.
    pub(crate) fn undo_refiling(&self, run: RunId) -> Result<Vec<Restoration>> {
        let made = self.store().refilings(run)?;
        let by_filing: HashMap<FilingId, &Refiling> = made.iter().map(|one| (one.filing, one)).collect();
        let (mut sets, mut handled, mut restorations) = (Sets::new(self), HashSet::new(), Vec::new());
        for one in made.iter().rev() {
            let Some(filing) = self.store().filing(one.filing)?.filter(|_| !handled.contains(&one.filing)) else {
                continue;
            };
            let mut set = sets.of(&filing)?;
            set.retain(|member| exists(&member.file.place) && handled.insert(member.id) || member.id == filing.id);
            let old_place = |member: &Filing| match by_filing.get(&member.id) {
                Some(own) => own.from.clone(),
                None => one.from.with_file_name(name_before(
                    member.file.place.file_name().unwrap_or_default(),
                    &one.to,
                    &one.from,
                )),
            };
            let mut places: Vec<PathBuf> = set.iter().map(old_place).collect();
            let is_taken = set.iter().zip(&places).any(|(member, place)| member.file.place != *place && exists(place));
            if let Some(folder) = one.from.parent().filter(|_| is_taken) {
                let names: Vec<&OsStr> = places.iter().filter_map(|place| place.file_name()).collect();
                places = FreeNames::default().for_bundle(folder, &names, None);
            }
            let moved = intents(&set, &places).and_then(|intents| self.move_filed(&intents));
            for (member, to) in set.iter().zip(places) {
                if moved.is_ok() {
                    let before = by_filing.get(&member.id).and_then(|own| own.before.as_ref());
                    before.map(|before| self.store().set_sorting(member.id, before)).transpose()?;
                    self.store().drop_refiling(run, member.id)?;
                }
                let (reason, note) =
                    (moved.as_ref().err().map(Error::to_string), is_taken.then(|| "its old name is taken".to_owned()));
                restorations.push(Restoration {
                    from: member.file.place.clone(),
                    to,
                    restored: moved.is_ok(),
                    reason,
                    note,
                });
            }
        }
        Ok(restorations)
    }
}
