//! Answers a question from the facts alone: one sentence, and what it rests on.

mod details;
mod facts;
mod hours;
mod machine;
mod tallies;
mod whereabouts;

use std::cell::RefCell;

use jiff::Timestamp;
use nisse_recall::{Depth, Evidence, Inquiry, Lead, Query, Shape};
use nisse_store::{Citation, Scope, Store, Within};

pub(super) use self::machine::{VITALS, vitals};
use super::citing::{cite, cite_hit};
use super::intents::Intent;
use super::knowledge::Knowledge;
use super::period::Period;
use super::question::Question;
use crate::{Result, clean};

/// Things that are offered where there is no answer.
const NEAREST: usize = 3;
const GREETING: &str = "Hello. Ask me what a paper says, what you spent, what you did, or how the machine is.";

/// An answer, or the word that there is none.
pub(super) struct Answer {
    pub text: String,
    pub is_known: bool,
    pub sources: Vec<Citation>,
    /// More that a chat model is shown.
    pub background: Vec<Citation>,
}

impl Answer {
    pub fn known(text: String, sources: Vec<Citation>) -> Self {
        Self { text, is_known: true, sources, background: Vec::new() }
    }

    pub fn unknown(text: String, nearest: Vec<Citation>) -> Self {
        Self { text, is_known: false, sources: nearest, background: Vec::new() }
    }
}

/// What an answer is worked out with.
pub(super) struct Research<'a> {
    pub store: &'a Store,
    pub knowledge: &'a dyn Knowledge,
    pub question: &'a Question,
    /// Why there may be more than was found.
    pub note: RefCell<Option<String>>,
}

/// Where to look, and for what.
#[derive(Clone, Copy)]
struct Looking {
    scope: Scope,
    period: Option<Period>,
    shape: Option<Shape>,
    depth: Depth,
}

impl Research<'_> {
    pub fn answer(&self) -> Result<Answer> {
        if let Some(answer) = whereabouts::of_bare_words(self)? {
            return Ok(answer);
        }
        match self.question.intent {
            Intent::Fact(fact) => facts::answer(self, fact),
            Intent::Tally(tally) => tallies::answer(self, tally),
            Intent::Hours(hours) => hours::answer(self, hours),
            Intent::Detail(shape) => details::answer(self, shape),
            Intent::File => whereabouts::file(self),
            Intent::Seen => whereabouts::seen(self, Scope::Everything),
            Intent::Filed => {
                let digest = self.knowledge.digest()?;
                Ok(Answer::known(digest.clone(), vec![cite("ledger", "the ledger".to_owned(), digest)]))
            }
            Intent::Machine => Ok(Answer::known(vitals().fact, vec![vitals()])),
            Intent::Thanks => Ok(Answer::known("Any time.".to_owned(), Vec::new())),
            Intent::Greeting => Ok(Answer::known(GREETING.to_owned(), Vec::new())),
        }
    }

    /// A search that fails finds nothing, and the note says why.
    fn look(&self, words: &str, Looking { scope, period, shape, depth }: Looking) -> Evidence {
        let Ok(query) = Query::new(words) else { return Evidence::default() };
        let time = period.map_or(Timestamp::MIN..Timestamp::MAX, Period::time);
        let within = Within { time, scope, ..Within::default() };
        let names = Query::new(&self.question.text).map(|whole| whole.names()).unwrap_or_default();
        let found = self.knowledge.inquire(&Inquiry { query, names, within, shape, depth, today: self.question.today });
        found.unwrap_or_else(|why| {
            self.note.replace(Some(clean(&format!("The search failed: {why}."))));
            Evidence::default()
        })
    }

    fn cite_leads(&self, leads: &[Lead], words: fn(&Lead) -> &str) -> Result<Vec<Citation>> {
        let mut cited: Vec<Citation> = Vec::new();
        for lead in leads {
            let new = cite_hit(self.store, &lead.hit, words(lead))?;
            cited.extend(Some(new).filter(|new| cited.iter().all(|other| other.fact != new.fact)));
        }
        Ok(cited)
    }

    /// Says that it does not know, and offers the nearest things.
    fn give_up(&self, evidence: &Evidence) -> Result<Answer> {
        let nearest =
            self.cite_leads(&evidence.leads[..evidence.leads.len().min(NEAREST)], |lead| &lead.hit.snippet)?;
        let text = match nearest.first() {
            Some(first) => format!("I don't know. The nearest that I have is “{}”.", first.name),
            None => "I don't know. I found nothing on that in your documents or the journal.".to_owned(),
        };
        let passages = if evidence.passages.is_empty() { &evidence.leads[..nearest.len()] } else { &evidence.passages };
        Ok(Answer { background: self.cite_leads(passages, |lead| &lead.passage)?, ..Answer::unknown(text, nearest) })
    }
}
