//! Answers with one fact of one paper: how much, when due, of when, from whom, or its number.

use nisse_recall::{Depth, Evidence, Lead, Shape};
use nisse_store::{Facts, Filing, PaperFilter, Scope};

use super::{Answer, Looking, Research, details};
use crate::Result;
use crate::chat::citing::{cite_paper, filing_of, is_a_noun, long_date, paper_called, total, value};
use crate::chat::intents::Fact;

/// A paper that has the fact is taken before one that lacks it, unless it is this far behind.
const RIVAL: f32 = 3.0;

impl Fact {
    fn of(self, facts: &Facts) -> Option<String> {
        match self {
            Self::Total => total(facts),
            Self::Due => value(&facts.due).map(long_date),
            Self::Date => value(&facts.date).or(facts.day.as_deref()).map(long_date),
            Self::Party => value(&facts.party).map(str::to_owned),
            Self::Number => value(&facts.number).map(str::to_owned),
        }
    }

    fn shape(self) -> Option<Shape> {
        match self {
            Self::Total => Some(Shape::Money),
            Self::Due | Self::Date => Some(Shape::When),
            Self::Party => None,
            Self::Number => Some(Shape::Code),
        }
    }

    fn told(self, filing: &Filing) -> Option<String> {
        let (fact, paper) = (self.of(&filing.file.verdict.facts)?, paper_called(filing));
        Some(match self {
            Self::Total => format!("{fact}, on {paper}."),
            Self::Due => format!("{fact} is the due date of {paper}."),
            Self::Date => format!("{fact} is the date of {}.", paper.replace(&format!(" of {fact}"), "")),
            Self::Party => {
                let facts = &filing.file.verdict.facts;
                let of_date = value(&facts.date).map(|day| format!(" of {}", long_date(day))).unwrap_or_default();
                let kind = value(&facts.kind).filter(|kind| is_a_noun(kind)).unwrap_or("paper");
                format!("{}{fact}, on the {kind}{of_date}.", if facts.outgoing { "You, to " } else { "" })
            }
            Self::Number => format!("{fact} is the number of {paper}."),
        })
    }
}

/// With nothing said of it but its kind or its time: the one that was just spoken of, or else the newest.
fn unnamed_paper(research: &Research) -> Result<Option<Filing>> {
    let (question, store) = (research.question, research.store);
    let is_of_kind = |filing: &Filing| {
        question.kinds.is_empty()
            || question.kinds.iter().any(|kind| Some(&**kind) == value(&filing.file.verdict.facts.kind))
    };
    let last = question.paper.map(|paper| store.filing(paper)).transpose()?.flatten().filter(is_of_kind);
    if last.is_some() || question.kinds.is_empty() {
        return Ok(last);
    }
    let (since, until) = question.period.map(|period| (period.first, period.last)).unzip();
    let filter = PaperFilter { kinds: question.kinds.clone(), since, until, ..PaperFilter::default() };
    Ok(store.papers(&filter, 0, 1)?.pop().map(|paper| paper.filing))
}

/// The paper that is meant, of those that fit: one of the kind that is named, and one that has the fact.
fn named_paper<'a>(research: &Research, fact: Fact, leads: &'a [Lead]) -> Result<Option<(&'a Lead, Filing)>> {
    let (mut rivals, first) = (Vec::new(), leads.first().filter(|first| first.fits));
    for lead in leads.iter().filter(|lead| lead.fits && first.is_some_and(|first| lead.behind < first.behind + RIVAL)) {
        rivals.extend(filing_of(research.store, &lead.hit)?.map(|filing| (lead, filing)));
    }
    Ok(rivals.into_iter().rev().max_by_key(|(_, filing)| {
        let facts = &filing.file.verdict.facts;
        (research.question.kinds.iter().any(|kind| Some(&**kind) == value(&facts.kind)), fact.of(facts).is_some())
    }))
}

/// A doctor's record has a date too, but a question about it is about something that happened.
fn is_dated_by_its_issue(filing: &Filing) -> bool {
    !matches!(value(&filing.file.verdict.facts.kind), Some("medical" | "form" | "cv" | "manual" | "paper"))
}

pub(super) fn answer(research: &Research, fact: Fact) -> Result<Answer> {
    let question = research.question;
    // "How much was the deposit?" may be about one field, and not about the whole.
    let depth = if fact == Fact::Party { Depth::Entries } else { Depth::Fields };
    let looking = Looking { scope: Scope::Documents, period: question.period, shape: fact.shape(), depth };
    let evidence =
        if question.subject.is_empty() { Evidence::default() } else { research.look(&question.about, looking) };
    let (passage, filing) = match named_paper(research, fact, &evidence.leads)? {
        Some((lead, filing)) => (lead.passage.as_str(), Some(filing)),
        None if question.subject.is_empty() => ("", unnamed_paper(research)?),
        None => ("", None),
    };
    let Some(filing) = filing.filter(|filing| fact != Fact::Date || is_dated_by_its_issue(filing)) else {
        let detail =
            (fact != Fact::Party && !question.subject.is_empty()).then(|| details::answer(research, fact.shape()));
        return detail.unwrap_or_else(|| research.give_up(&evidence));
    };
    if let Some(field) =
        evidence.quote.as_ref().filter(|field| field.lead.hit.id == Some(filing.id.0) && fact != Fact::Due)
    {
        return details::quoted(research, field, &evidence);
    }
    if let Some(text) = fact.told(&filing) {
        return Ok(Answer::known(text, vec![cite_paper(&filing, None, passage)]));
    }
    let in_it = Looking { scope: Scope::Document(filing.id), period: None, depth: Depth::Sentences, ..looking };
    let evidence = research.look(&question.text, in_it);
    if let Some(quote) = evidence.quote.as_ref().filter(|_| fact != Fact::Party) {
        return details::quoted(research, quote, &evidence);
    }
    let text = format!("I don't know. I could not make that out in {}.", paper_called(&filing));
    Ok(Answer { text, sources: vec![cite_paper(&filing, None, passage)], ..details::give_up(research, &evidence)? })
}
