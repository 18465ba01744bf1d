//! Works out where today's rules, lessons and patterns put the files that are filed. It moves nothing.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use nisse_settings::{Rule, Settings};
use nisse_store::{DecidedBy, Filing, FilingId, Outcome, Sorting, State, Store, Verdict};
use nisse_work::{Failure, Pool};

use super::{Move, Plan, is_owners, is_owners_name};
use crate::backfill::Backfill;
use crate::destination::{Addressee, Destination};
use crate::error::{Doing, Result};
use crate::filer::{Filer, Observer, Setup};
use crate::inbox::{Name, Need};
use crate::inspect::{Answer, Inspection, Job};
use crate::learning::{Candidate, Ruling, Teaching, known_categories, rule_ground};
use crate::moves::exists;
use crate::naming::{self, FileName, FreeNames};
use crate::sets::Sets;

impl Filer {
    /// With `owners_too`, what the owner placed or named moves too, and keeps their category and their name.
    pub fn plan_refiling(&mut self, setup: &Setup, owners_too: bool, observer: &mut dyn Observer) -> Result<Plan> {
        self.ledger.follow_owner(&self.crew)?;
        self.study(setup, observer)?;
        let store = self.ledger.store();
        // A pattern would take a file with no facts yet for one that has none.
        let mut backfill = Backfill::new(self.crew.clone(), self.workers.reader, store, setup)?;
        for filing in store.filings_without_facts()?.iter().filter(|filing| exists(&filing.file.place)) {
            observer.in_hand(&filing.file.place);
            backfill.give_facts(filing)?;
        }
        drop(backfill);

        let (mut plan, mut sets) = (Plan::default(), Vec::new());
        let (mut finder, mut seen) = (Sets::new(&self.ledger), HashSet::new());
        let is_here = |filing: &Filing| filing.state == State::Filed && exists(&filing.file.place);
        for filing in store.undoable()?.iter().rev().filter(|it| it.file.outcome == Outcome::Filed && is_here(it)) {
            if !seen.contains(&filing.id) {
                let mut set = finder.of(filing)?;
                set.retain(|member| is_here(member) && seen.insert(member.id));
                match set.iter().any(is_owners) && !owners_too {
                    true => plan.left_alone += set.len(),
                    false => sets.extend((!set.is_empty()).then_some(set)),
                }
            }
        }
        let (settings, teaching) = (&setup.settings, Teaching::load(&setup.settings, store)?);
        let taught = known_categories(settings, store)?.into_iter().filter(|known| known.lessons > 0);
        let mut sorter = Sorter {
            settings,
            teaching,
            taught: taught.map(|known| known.name).collect(),
            names: FreeNames::default(),
        };
        let unread: Vec<&Filing> =
            sets.iter().map(|set| &set[0]).filter(|leader| sorter.needs_reading(leader)).collect();
        let found = read_again(&mut self.pool, store, &unread, (setup, &sorter.teaching), observer)?;
        plan.moves = sets.into_iter().filter_map(|set| sorter.plan(found.get(&set[0].id), set)).collect();
        Ok(plan)
    }
}

/// What OCR gave is taken from the index, and no picture is looked at, so this is quick.
fn read_again(
    pool: &mut Pool,
    store: &Store,
    filings: &[&Filing],
    (setup, teaching): (&Setup, &Teaching),
    observer: &mut dyn Observer,
) -> Result<HashMap<FilingId, Inspection>> {
    let setup = Setup { picture_model: None, ..setup.clone() };
    let (mut waiting, mut found) = (filings.iter().enumerate(), HashMap::new());
    loop {
        while let Some((ticket, filing)) = pool.has_room().then(|| waiting.next()).flatten() {
            let place = filing.file.place.as_path();
            if !store.is_forgotten(filing.id)? {
                let job =
                    Job::new([place], &setup, teaching.questions()).recognised_as(&store.text_of(filing.id.record())?);
                pool.submit(ticket, &job).doing("start a worker for", place)?;
            }
        }
        let Some((ticket, answer)) = pool.next_answer::<Answer>()? else { return Ok(found) };
        let filing = filings[ticket];
        observer.in_hand(&filing.file.place);
        match answer {
            Err(unfit @ Failure::Unfit) => return Err(std::io::Error::other(unfit)).doing("read", &filing.file.place),
            answer => found.extend(answer.ok().and_then(Result::ok).map(|inspection| (filing.id, inspection))),
        }
    }
}

struct Sorter<'a> {
    settings: &'a Settings,
    teaching: Teaching<'a>,
    /// The categories that have lessons.
    taught: HashSet<String>,
    names: FreeNames,
}

impl Sorter<'_> {
    fn needs_reading(&self, filing: &Filing) -> bool {
        self.teaching.needs_text() || matches!(filing.file.verdict.source, DecidedBy::Rule | DecidedBy::Learned)
    }

    /// The set's move, unless it is where it belongs.
    fn plan(&mut self, found: Option<&Inspection>, set: Vec<Filing>) -> Option<Move> {
        let (leader, file) = (&set[0], &set[0].file);
        let phrases = found.map_or(&[][..], |found| &found.phrases);
        let candidate = Candidate {
            path: &file.place,
            origin: &file.origin,
            stamp: file.stamp,
            facts: &file.verdict.facts,
            phrases,
        };
        // A file that cannot be read now may well pass a rule on its text.
        if found.is_none() && self.needs_reading(leader) && !file.verdict.title.is_empty() {
            return None;
        }
        let is_owners_category = file.verdict.source == DecidedBy::Owner;
        let agrees = |rule: &&Rule| rule.category.as_ref().is_none_or(|it| it.as_str() == file.verdict.category);
        let rule = self.teaching.rule_for(&candidate).filter(|rule| !is_owners_category || agrees(rule));
        let sorting =
            if is_owners_category { Sorting::from(&file.verdict) } else { self.sorting(&file.verdict, rule, found) };
        let verdict = Verdict { category: sorting.category.clone(), ..file.verdict.clone() };
        let addressee = Addressee { settings: self.settings, rule, verdict: &verdict, name: name_of(&file.origin) };
        let destination = addressee.destination(&file.target);
        let may_rename =
            set.len() == 1 && !is_owners_name(leader) && Name::of(name_of(&file.place)).need() != Need::Unknown;
        let is_renamed = name_of(&file.place) != name_of(&file.origin);
        let is_well_named =
            !is_renamed && FileName::of(name_of(&file.origin)).telling_words(nisse_read::Kind::Pdf).is_some();
        let stem = addressee.stem(is_well_named).or_else(|| corrected_stem(leader).filter(|_| is_renamed));
        let places = self.places(&set, &destination, stem.as_deref().filter(|_| may_rename));
        let is_moved = set.iter().zip(&places).any(|(member, place)| member.file.place != *place);
        (is_moved || sorting.category != file.verdict.category).then_some(Move {
            set,
            places,
            sorting,
            base: destination.base,
        })
    }

    fn sorting(&self, was: &Verdict, rule: Option<&Rule>, found: Option<&Inspection>) -> Sorting {
        let is_described = self.settings.category(&was.category).is_some_and(|own| !own.description.is_empty());
        let is_untaught = was.source == DecidedBy::Learned && !self.taught.contains(&was.category) && !is_described;
        let mut sorting = match (self.teaching.ruling(rule, found), found) {
            (Some(Ruling { category, confidence, source, ground }), _) => {
                return Sorting {
                    category,
                    confidence: (confidence * 100.0).floor() / 100.0,
                    source,
                    grounds: vec![ground],
                };
            }
            (None, Some(Inspection { guess, source, .. })) if was.source == DecidedBy::Rule || is_untaught => {
                let (category, confidence) =
                    (guess.category.name().to_owned(), (guess.confidence * 100.0).floor() / 100.0);
                Sorting { category, confidence, source: *source, grounds: guess.grounds.clone() }
            }
            _ => Sorting::from(was),
        };
        sorting.category = self.settings.category_now(&sorting.category).to_owned();
        sorting.grounds.extend(rule.map(rule_ground).filter(|ground| !was.grounds.contains(ground)));
        sorting
    }

    fn places(&mut self, set: &[Filing], Destination { folder, .. }: &Destination, stem: Option<&str>) -> Vec<PathBuf> {
        let now: Vec<PathBuf> = set.iter().map(|member| member.file.place.clone()).collect();
        let names: Vec<&OsStr> = now.iter().map(|place| name_of(place)).collect();
        let is_in = |levels: usize| now.iter().all(|place| place.ancestors().nth(levels) == Some(folder));
        // A set whose names were taken has a folder of its own.
        let has_own_folder = set.len() > 1
            && is_in(2)
            && now[0].parent().is_some_and(|own| FileName::of(names[0]).is_stem_of(name_of(own)));
        let is_named = stem.is_none_or(|stem| FileName::of(names[0]).with_stem(stem).is_spelled(names[0]));
        // Its inbox would file it again.
        if (is_in(1) || has_own_folder) && is_named || set[0].file.origin.parent() == Some(folder) {
            return now;
        }
        let places = self.names.for_bundle(folder, &names, stem);
        self.names.promised.extend(places.iter().cloned());
        places
    }
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// A paper's usual name, if the one that it has no longer fits its party or its date.
fn corrected_stem(Filing { file, .. }: &Filing) -> Option<String> {
    let (Verdict { facts, title, .. }, name) = (&file.verdict, name_of(&file.place).to_string_lossy());
    let date = facts.date.as_ref().map(|date| date.value.as_str());
    let has_old_date =
        facts.corrected.iter().any(|fact| fact == "date") && date.is_none_or(|date| !name.starts_with(date));
    let has_old_title = (facts.party.is_some() || !facts.corrected.is_empty()) && !name.contains(title);
    (has_old_date || has_old_title).then(|| naming::stem(date.and_then(|date| date.parse().ok()), title))
}
