//! Gives one score to each entry that a query may be about, from its words, its facts and its meaning together.
//!
//! The weights were fitted to half-remembered queries over the corpus. A point is about a factor of e in the odds.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use nisse_store::{Entry, Filing, FilingId, Origin, Result, Source, Store, Within};

use crate::heads;
use crate::meaning::{Meaning, Nearness};
use crate::sightings::{Sightings, either, strengths};
use crate::terms::{COMMON, Term, joined};

/// Entries that the index is asked for, for each that is read. The same screen is often seen many times.
const SPARE: usize = 20;
/// Entries of one window on one day that are read.
const PER_WINDOW: usize = 3;
/// A window's bare title says less than a text with the same words.
const BARE_TITLE: f32 = 0.85;
/// What words that stand together are worth in place of a meaning.
const TOGETHER: f32 = 8.0;

/// An entry that has been read and scored.
pub(crate) struct Ranked {
    pub id: i64,
    pub entry: Entry,
    pub filing: Option<Filing>,
    pub sightings: Sightings,
    /// For each term, its strength in the title, the names and the facts; and its strength there or in the text.
    pub in_head: Vec<f32>,
    pub anywhere: Vec<f32>,
    /// The greatest share of the query that stands in one place.
    pub together: f32,
    pub nearness: Option<Nearness>,
    pub score: f32,
}

/// An entry may be about the query as a whole, or in one passage. The best of many passages is near by chance.
fn score_of_meaning(Nearness { best, mean, passages, .. }: Nearness) -> f32 {
    (23.0 * best + 18.0 * mean).max(36.0 * best - f32::from(passages).ln_1p())
}

impl Ranked {
    fn new(id: i64, entry: Entry, filing: Option<Filing>, terms: &[Term], nearness: Option<Nearness>) -> Self {
        let head = filing.as_ref().map_or_else(|| entry.title.clone(), |filing| heads::words(&filing.file));
        let (in_head, sightings) = (strengths(&head, terms), Sightings::new(&entry.text, terms));
        let together = sightings.together(terms, &in_head);
        // Words that stand together are enough by themselves, in an entry that is mostly about something else.
        let meaning = nearness.map_or(0.0, score_of_meaning).max(TOGETHER * together.powi(2));
        let score =
            meaning + 3.0 * together.powi(2) + 4.0 * together.powi(4) + 6.5 * sightings.density(terms, &in_head);
        let score = if entry.origin == Origin::Window { score * BARE_TITLE } else { score };
        let anywhere = either(&in_head, &sightings.strengths);
        Self { id, entry, filing, sightings, in_head, anywhere, together, nearness, score }
    }

    /// How many of the terms it has.
    pub fn terms_found(&self) -> usize {
        self.anywhere.iter().filter(|strength| **strength > 0.0).count()
    }
}

/// Reads the entries that some lists propose.
struct Reader<'a> {
    store: &'a Store,
    terms: &'a [Term],
    /// In the order of the entries' numbers.
    nearnesses: &'a [(i64, Nearness)],
    zone: TimeZone,
    seen: HashSet<i64>,
    windows: HashMap<(Date, String, String), usize>,
    ranked: Vec<Ranked>,
}

impl Reader<'_> {
    /// Reads the first `most` that are no mere repeats of a window.
    fn read(&mut self, ids: impl IntoIterator<Item = i64>, most: usize) -> Result<()> {
        let mut taken = 0;
        for id in ids {
            if taken == most {
                break;
            }
            let is_new = self.seen.insert(id);
            let Some((entry, _)) = is_new.then(|| self.store.entry(id)).transpose()?.flatten() else {
                taken += usize::from(id < 0);
                continue;
            };
            if !matches!(entry.origin, Origin::Document | Origin::Speech) {
                let window = (self.zone.to_datetime(entry.at).date(), entry.app.clone(), entry.title.clone());
                let read = self.windows.entry(window).or_default();
                *read += usize::from(entry.origin != Origin::Window);
                if *read > PER_WINDOW {
                    continue;
                }
            }
            let filing =
                entry.subject.id_in(Source::Documents).map(|id| self.store.filing(FilingId(id))).transpose()?;
            let nearness =
                self.nearnesses.binary_search_by_key(&id, |(id, _)| *id).ok().map(|at| self.nearnesses[at].1);
            self.ranked.push(Ranked::new(id, entry, filing.flatten(), self.terms, nearness));
            taken += 1;
        }
        Ok(())
    }
}

/// The numbers of the `most` nearest entries, nearest first.
fn nearest<'a>(nearnesses: impl Iterator<Item = &'a (i64, Nearness)>, most: usize) -> Vec<i64> {
    let mut scored: Vec<(f32, i64)> = nearnesses.map(|(id, nearness)| (score_of_meaning(*nearness), *id)).collect();
    let order = |one: &(f32, i64), other: &(f32, i64)| other.0.total_cmp(&one.0).then(other.1.abs().cmp(&one.1.abs()));
    if scored.len() > most {
        scored.select_nth_unstable_by(most, order);
        scored.truncate(most);
    }
    scored.sort_by(order);
    scored.into_iter().map(|(_, id)| id).collect()
}

/// A document that still waits for its vectors and has every word is taken to be as near as any other that has them.
fn allow_for_missing_vectors(ranked: &mut [Ranked], terms: &[Term]) {
    let has_the_words = |it: &Ranked| it.entry.origin == Origin::Document && it.terms_found() == terms.len();
    let compared = ranked.iter().filter(|it| has_the_words(it)).filter_map(|it| it.nearness);
    let nearest = compared.map(score_of_meaning).fold(0.0, f32::max);
    for waiting in ranked.iter_mut().filter(|it| it.nearness.is_none() && has_the_words(it)) {
        waiting.score += (nearest - TOGETHER).max(0.0) * waiting.together.powi(2);
    }
}

/// The entries from which the best `wanted` can be taken, best first, and of equals the newest.
pub(crate) fn rank(
    store: &Store,
    terms: &[Term],
    within: &Within,
    wanted: usize,
    meaning: Option<&Meaning>,
) -> Result<Vec<Ranked>> {
    let mut nearnesses = Vec::new();
    if let Some(comparer) = meaning.map(Meaning::comparer) {
        store.each_meaning(within, |id, vectors| nearnesses.push((id, comparer.nearness(vectors))))?;
    }
    let (zone, seen, windows, ranked) = (TimeZone::system(), HashSet::new(), HashMap::new(), Vec::new());
    let mut reader = Reader { store, terms, nearnesses: &nearnesses, zone, seen, windows, ranked };
    let most = wanted + wanted / 2 + 10;
    // A common word would bring in most of the index, and tell nothing.
    let telling: Vec<&Term> = terms.iter().filter(|term| (1..COMMON).contains(&term.entries)).collect();
    let all = terms.iter().all(|term| term.entries > 0).then(|| joined(terms, "AND"));
    let any = (terms.len() > 1 && !telling.is_empty()).then(|| joined(telling, "OR"));
    for scope in within.scope.parts() {
        let part = Within { scope, ..within.clone() };
        for expression in all.iter().chain(&any) {
            reader.read(store.entries_matching(expression, &part, (most * SPARE) as u32)?, most)?;
        }
    }
    let (documents, journal) = nearnesses.split_at(nearnesses.partition_point(|(id, _)| *id < 0));
    for part in [documents, journal] {
        reader.read(nearest(part.iter(), most * SPARE), most)?;
    }
    let mut ranked = reader.ranked;
    allow_for_missing_vectors(&mut ranked, terms);
    ranked.sort_by(|one, other| other.score.total_cmp(&one.score).then(other.entry.at.cmp(&one.entry.at)));
    Ok(ranked)
}

#[cfg(test)]
mod tests {
    use nisse_store::Record;

    use super::*;

    #[test]
    fn a_document_without_its_vectors_is_placed_by_its_words() {
        let terms = ["boiler", "invoice"].map(|word| Term::plain(word, false));
        let document = |title: &str, text: &str, nearness| {
            let (subject, at) = (Record { source: Source::Documents, id: 1 }, jiff::Timestamp::UNIX_EPOCH);
            let (app, title, text) = (String::new(), title.to_owned(), text.to_owned());
            Ranked::new(-1, Entry { subject, origin: Origin::Document, at, app, title, text }, None, &terms, nearness)
        };
        let near = Nearness { best: 0.5, nearest: 1, mean: 0.5, passages: 1 };
        let mut ranked = [
            document("Boiler invoice", "This is the invoice for the boiler.", None),
            document("Minutes", "We spoke of the roof, and of an invoice for the boiler.", Some(near)),
            document("Minutes", "We spoke of the boiler.", None),
        ];
        allow_for_missing_vectors(&mut ranked, &terms);
        assert!(ranked.is_sorted_by(|one, other| one.score > other.score));
    }
}
