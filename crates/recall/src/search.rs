//! Answers a query with the entries that score best, and with nothing if none has to do with it.

use nisse_store::{FilingId, Origin, Result, Scope, Store, Within};

use crate::hits::{Hit, Matched};
use crate::meaning::Meaning;
use crate::query::Query;
use crate::ranking::{Ranked, rank};
use crate::sightings::Sightings;
use crate::terms::{self, Splitting, Term};
use crate::words::stands_alone;

/// Below this score, an entry has nothing to do with a query of one, two, three or more terms. No entry comes as near
/// to a long description as to a short one, and of two terms one may be there by chance.
const RELATED: [f32; 4] = [9.8, 12.3, 9.0, 8.2];
/// Nor is one worth showing that is this far behind the best.
const SPREAD: f32 = 8.0;
/// Bytes. A longer text may have every word somewhere by chance.
const SHORT_TEXT: usize = 12_000;

/// Why an entry is found, going by how many of the terms it has.
pub(crate) fn matched(ranked: &Ranked, terms: &[Term]) -> Matched {
    // Of two words, one is too few; of a Chinese sentence's pairs, half straddle two words.
    let is_in_pairs = terms.iter().any(|term| term.words.len() == 2 && term.words[0].starts_with(stands_alone));
    let needed = if is_in_pairs { terms.len().div_ceil(2) } else { (terms.len() * 2).div_ceil(3) };
    match ranked.terms_found() {
        found if found == terms.len() => Matched::Words,
        found if found >= needed => Matched::SomeWords,
        _ => Matched::Meaning,
    }
}

/// Whether an entry has enough to do with a query whose meaning was compared.
pub(crate) fn is_related(ranked: &Ranked, terms: &[Term], best_score: f32) -> bool {
    let has_the_words = ranked.terms_found() == terms.len();
    let least = RELATED[terms.len().clamp(1, RELATED.len()) - 1];
    has_the_words && (ranked.together > 0.6 || ranked.entry.text.len() < SHORT_TEXT)
        || ranked.score >= least.max(best_score - SPREAD)
}

/// Up to `limit` hits, best first. Without the query's `meaning`, it goes by words alone.
pub fn search(
    store: &Store,
    query: &Query,
    within: &Within,
    limit: u32,
    meaning: Option<&Meaning>,
) -> Result<Vec<Hit>> {
    let (limit, meaning) = (limit as usize, meaning.filter(|_| !query.is_exact()));
    let splitting = if meaning.is_some() { Splitting::Unknown } else { Splitting::Unspaced };
    let terms = terms::look_up(store, query, within.scope, splitting)?;
    let ranked = rank(store, &terms, within, limit, meaning)?;
    let best_score = ranked.first().map_or(0.0, |best| best.score);
    let any_has_all = ranked.iter().any(|entry| entry.terms_found() == terms.len());
    let mut hits: Vec<Hit> = Vec::new();
    for entry in &ranked {
        let how = matched(entry, &terms);
        let is_shown = match meaning {
            Some(_) => is_related(entry, &terms, best_score),
            None => how == Matched::Words || how == Matched::SomeWords && !any_has_all && !query.is_exact(),
        };
        let may_improve = how == Matched::Words && hits.iter().any(|hit| hit.source == Origin::Window);
        if is_shown && (hits.len() < limit || may_improve) {
            add(&mut hits, Hit::new(store, entry, how)?);
        }
    }
    hits.truncate(limit);
    Ok(hits)
}

/// The same screen is shown once, and a title alone gives way to a text from the same window, which says more.
fn add(hits: &mut Vec<Hit>, hit: Hit) {
    let repeats =
        |other: &Hit| other.shares_window(&hit) && (hit.source == Origin::Window || other.snippet == hit.snippet);
    if hits.iter().any(repeats) {
        return;
    }
    match hits.iter_mut().find(|other| other.source == Origin::Window && other.shares_window(&hit)) {
        Some(bare) => *bare = Hit { matched: bare.matched, ..hit },
        None => hits.push(hit),
    }
}

/// The documents that have all of a query's words. The last may be only the start of one, as it is while being typed.
pub fn documents_saying(store: &Store, query: &Query) -> Result<Vec<FilingId>> {
    let mut terms = terms::look_up(store, query, Scope::Documents, Splitting::Unspaced)?;
    let is_open = |last: &&mut Term| !query.is_exact() && last.words.concat().chars().count() >= 3;
    if let Some(last) = terms.last_mut().filter(is_open) {
        last.expression = format!("({} OR \"{}\"*)", last.expression, last.words.join(" "));
    }
    store.papers_saying(&terms::joined(&terms, "AND"))
}

/// The stretch of a text that shows most of a query, and its page. None if the text has none of its words.
pub fn passage_for(text: &str, query: &Query) -> Option<(String, Option<usize>)> {
    let terms: Vec<Term> = query.terms().iter().map(|term| Term::plain(term, query.is_exact())).collect();
    let sightings = Sightings::new(text, &terms);
    (!sightings.is_empty()).then(|| (sightings.snippet(), sightings.page()))
}
