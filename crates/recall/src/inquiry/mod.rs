//! Finds what a question is about, and in that the sentence or the field that answers it.

mod candidates;
mod focus;
mod leads;
mod narrowing;
mod quoting;
mod shapes;
mod statements;

use jiff::civil::Date;
use nisse_store::{Scope, Store, Within};

use self::narrowing::Source;
pub use self::shapes::Shape;
pub use self::statements::statements_of;
use crate::hits::Hit;
use crate::indexer::Indexer;
use crate::meaning::Meaning;
use crate::query::Query;
use crate::ranking::rank;
use crate::search::{is_related, matched};
use crate::terms::{self, Splitting, Term};
use crate::{Error, passages};
use regex::Regex;

/// Entries that are offered as the nearest things.
const LEADS: usize = 8;
/// An entry that would be no hit may still hold the answer, as a ticket that never says "leave" does.
const WORTH_A_LOOK: f32 = 6.0;

/// How far to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// For the entries that it is about.
    Entries,
    /// Also for the sentence or the field in them that answers.
    Sentences,
}

/// A question, and how to look for its answer.
pub struct Inquiry {
    /// The question, or the part of it that says what it is about.
    pub query: Query,
    /// The folded words of it that are names.
    pub names: Vec<String>,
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
    /// The question says no more than its title, its names and its facts do.
    pub is_only_named: bool,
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
    /// Otherwise it is about as likely to be wrong.
    pub is_sure: bool,
}

/// What was found for a question.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The likeliest first. Of papers that fit equally, that is the newest, or the next journey's.
    pub leads: Vec<Lead>,
    /// The passages that are likeliest to hold the answer, best first.
    pub passages: Vec<Lead>,
    /// The answer, or what may be it.
    pub quote: Option<Quote>,
}

/// What each step goes by.
struct Context<'a> {
    store: &'a Store,
    inquiry: &'a Inquiry,
    terms: &'a [Term],
    meaning: Option<&'a Meaning>,
    shape: Option<&'a Regex>,
}

/// Looks for a question's answer.
pub fn inquire(store: &Store, indexer: &mut Indexer, inquiry: &Inquiry) -> Result<Evidence, Error> {
    let Inquiry { query, within, depth, today, .. } = inquiry;
    let meaning = indexer.meaning_of_query(query.text())?;
    let terms = terms::look_up(store, query, within.scope, Splitting::Always)?;
    let mut ranked = rank(store, &terms, within, LEADS, meaning.as_ref())?;
    let is_given = matches!(within.scope, Scope::Document(_));
    ranked.retain(|entry| is_given || entry.score >= WORTH_A_LOOK);
    let shape = inquiry.shape.map(Shape::pattern);
    // A fact may have been read from words that have another shape, and "when" may be taken for an hour but mean a day.
    let needed = inquiry.shape.filter(|_| *depth == Depth::Sentences);
    let needed = needed.map(|shape| if shape == Shape::Clock { Shape::When } else { shape }).map(Shape::pattern);
    let judged = leads::judge(ranked, &terms, &inquiry.names, needed.as_ref(), *today);

    let context = Context { store, inquiry, terms: &terms, meaning: meaning.as_ref(), shape: shape.as_ref() };
    let (mut evidence, mut sources) = (Evidence::default(), Vec::new());
    let best = judged.iter().find(|it| it.is_worth_reading).or(judged.first()).map_or(0.0, |first| first.ranked.score);
    for leads::Judged { ranked, fits, has_names, is_worth_reading } in judged.iter().take(LEADS) {
        let (hit, text) = (Hit::new(store, ranked, matched(ranked, &terms))?, &ranked.entry.text);
        let passage = passages::all_of(text).first().map(|part| text[part.clone()].to_owned()).unwrap_or_default();
        let is_only_named = ranked.in_head.iter().all(|strength| *strength > 0.0);
        let lead =
            Lead { hit, passage, behind: (best - ranked.score).max(0.0), fits: *fits || is_given, is_only_named };
        if *is_worth_reading && *depth == Depth::Sentences {
            sources.push(Source::new(&context, ranked, lead.clone(), *has_names || is_given));
        }
        evidence.leads.extend((is_given || is_related(ranked, &terms, best)).then_some(lead));
    }
    (evidence.passages, evidence.quote) = quoting::quote(&context, indexer, &sources)?;
    Ok(evidence)
}
