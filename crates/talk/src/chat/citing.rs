//! How an answer names what it drew on.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use nisse_models::money;
use nisse_recall::Hit;
use nisse_store::{Citation, Fact, Facts, Filing, FilingId, Side, Store};

use crate::{Result, clean};

pub(super) fn value(fact: &Option<Fact>) -> Option<&str> {
    fact.as_ref().map(|fact| fact.value.as_str())
}

/// "19 April 2014", from a fact's value.
pub(super) fn long_date(day: &str) -> String {
    day.parse().map_or_else(|_| day.to_owned(), |day: Date| day.strftime("%-d %B %Y").to_string())
}

pub(super) fn total(facts: &Facts) -> Option<String> {
    value(&facts.total).map(|total| money(total, value(&facts.currency)))
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn local(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%A %-d %B %Y at %H:%M").to_string()
}

/// Whether a kind reads well as "the invoice" does.
pub(super) fn is_a_noun(kind: &str) -> bool {
    !["tax", "medical", "cv", "paper"].contains(&kind)
}

/// "Coolblue's invoice of 19 April 2014", as far as the facts go; otherwise the file's name.
pub(super) fn paper_called(Filing { file, .. }: &Filing) -> String {
    let facts = &file.verdict.facts;
    let of_date = value(&facts.date).map(|day| format!(" of {}", long_date(day))).unwrap_or_default();

    match value(&facts.party).zip(value(&facts.kind).filter(|kind| is_a_noun(kind))) {
        Some((party, kind)) if facts.outgoing => format!("your {kind} to {party}{of_date}"),
        Some((party, kind)) => format!("{party}’{} {kind}{of_date}", if party.ends_with('s') { "" } else { "s" }),
        None => format!("“{}”", file_name(&file.place)),
    }
}

pub(super) fn cite(source: &str, name: String, fact: String) -> Citation {
    Citation { source: source.to_owned(), name: clean(&name), fact: clean(&fact), ..Citation::default() }
}

/// A paper with its facts, and some of its words.
pub(super) fn cite_paper(filing: &Filing, page: Option<usize>, words: &str) -> Citation {
    let (facts, place) = (&filing.file.verdict.facts, &filing.file.place);
    let known = [
        ("Kind", value(&facts.kind).map(str::to_owned)),
        (if facts.outgoing { "To" } else { "From" }, value(&facts.party).map(str::to_owned)),
        ("Date", value(&facts.date).map(long_date)),
        ("Total", total(facts)),
        ("Due", value(&facts.due).map(long_date)),
        ("Number", value(&facts.number).map(str::to_owned)),
    ];
    let known: String = known.into_iter().filter_map(|(name, value)| Some(format!(" {name}: {}.", value?))).collect();
    let words = if words.is_empty() { String::new() } else { format!("\nIt says: {words}") };
    let cited = cite("document", file_name(place), format!("{}.{known}{words}", file_name(place)));
    Citation { path: Some(place.display().to_string()), filing: Some(filing.id.0), page, ..cited }
}

/// "On Monday 28 December 2026 at 14:05 you were in Firefox: Trains".
pub(super) fn occasion(hit: &Hit) -> String {
    match hit.side.map(Side::word) {
        // Who spoke is not known, and the words are a model's hearing.
        Some(side) => format!("On {} this was heard from the {side}", local(hit.time.instant)),
        None => format!("On {} you were in {}", local(hit.time.instant), hit.name()),
    }
}

pub(super) fn filing_of(store: &Store, hit: &Hit) -> Result<Option<Filing>> {
    Ok(hit.id.map(|id| store.filing(FilingId(id))).transpose()?.flatten())
}

/// A hit, with some of its words.
pub(super) fn cite_hit(store: &Store, hit: &Hit, words: &str) -> Result<Citation> {
    if let Some(filing) = filing_of(store, hit)? {
        return Ok(cite_paper(&filing, hit.page, words));
    }
    let words = if words.is_empty() || words == hit.title { ".".to_owned() } else { format!(":\n{words}") };
    let cited = cite(hit.source.word(), format!("{}, {}", hit.name(), local(hit.time.instant)), occasion(hit) + &words);
    Ok(Citation { during: Some([hit.time.instant; 2]), url: hit.url.clone(), ..cited })
}
