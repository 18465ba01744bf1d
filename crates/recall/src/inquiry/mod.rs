//! Finds what a question is about, and in that the sentence or the field that answers it.

mod leads;
mod quoting;
mod shapes;
mod statements;

use jiff::civil::Date;
use nisse_store::{Store, Within};

pub use self::shapes::Shape;
pub use self::statements::statements_of;
use crate::hits::Hit;
use crate::indexer::Indexer;
use crate::query::Query;
use crate::ranking::rank;
use crate::search::{is_related, matched};
use crate::terms::{self, Splitting};
use crate::{Error, passages};

/// Entries that are offered as the nearest things.
const LEADS: usize = 8;

/// How far to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// For the entries that it is about.
    Entries,
    /// Also for a field in them whose label is asked for, such as "Seat: 5A".
    Fields,
    /// Also for a sentence, with the reranker if it is at hand.
    Sentences,
}

/// A question, and how to look for its answer.
pub struct Inquiry {
    /// The question, or the part of it that says what it is about.
    pub query: Query,
    /// Where to look.
    pub within: Within,
    /// What the answer must have in it.
    pub shape: Option<Shape>,
    /// How far to look.
    pub depth: Depth,
    /// Of several tickets, the next from this day is meant.
    pub today: Date,
}

/// An entry that a question may be about.
#[derive(Clone, Debug)]
pub struct Lead {
    /// The entry.
    pub hit: Hit,
    /// Its passage that has most to do with the question.
    pub passage: String,
    /// How far its score is behind the best.
    pub behind: f32,
    /// It has every name that the question has, and enough of its words or its meaning.
    pub fits: bool,
}

/// The words that answer a question.
#[derive(Clone, Debug)]
pub struct Quote {
    /// Where they stand.
    pub lead: Lead,
    /// A sentence, or a field with its label.
    pub text: String,
    /// What was asked for is a secret, which the index does not hold.
    pub is_redacted: bool,
}

/// What was found for a question.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The likeliest first. Of papers that fit equally, that is the newest, or the next journey's.
    pub leads: Vec<Lead>,
    /// The passages that are likeliest to hold the answer, best first.
    pub passages: Vec<Lead>,
    /// The answer, if it is sure.
    pub quote: Option<Quote>,
}

/// Looks for a question's answer.
pub fn inquire(store: &Store, indexer: &mut Indexer, inquiry: &Inquiry) -> Result<Evidence, Error> {
    let Inquiry { query, within, depth, today, .. } = inquiry;
    let meaning = indexer.meaning_of_query(query.text())?;
    let terms = terms::look_up(store, query, within.scope, Splitting::Always)?;
    let mut ranked = rank(store, &terms, within, LEADS, meaning.as_ref())?;
    let (best, is_given) =
        (ranked.first().map_or(0.0, |best| best.score), matches!(within.scope, nisse_store::Scope::Document(_)));
    ranked.retain(|entry| is_given || is_related(entry, &terms, best));
    let judged = leads::judge(ranked, &terms, &query.names(), *today);

    let mut evidence = Evidence::default();
    for leads::Judged { ranked, fits, .. } in judged.iter().take(LEADS) {
        let (hit, text) = (Hit::new(store, ranked, matched(ranked, &terms))?, &ranked.entry.text);
        let passage = passages::all_of(text).first().map(|part| text[part.clone()].to_owned()).unwrap_or_default();
        evidence.leads.push(Lead { hit, passage, behind: best - ranked.score, fits: *fits || is_given });
    }
    if *depth != Depth::Entries {
        let context = quoting::Context { store, inquiry, terms: &terms, meaning: meaning.as_ref() };
        let readable: Vec<_> = judged.iter().zip(&evidence.leads).filter(|(it, _)| it.is_worth_reading).collect();
        let readable: Vec<_> = readable.into_iter().map(|(judged, lead)| (&judged.ranked, lead)).collect();
        (evidence.passages, evidence.quote) = quoting::quote(&context, indexer, &readable)?;
    }
    Ok(evidence)
}
