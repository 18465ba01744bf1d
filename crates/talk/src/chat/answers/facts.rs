//! Answers with one fact of one paper: how much, when due, of when, from whom, or its number.

use nisse_recall::{Depth, Evidence, Lead, Shape, spaced};
use nisse_store::{Facts, Filing, PaperFilter, Scope};

use super::{Answer, Looking, Research, details};
use crate::Result;
use crate::chat::citing::{cite_paper, filing_of, is_a_noun, long_date, paper_called, total, value};
use crate::chat::intents::Fact;

/// A paper that has the fact is taken before one that lacks it, unless it is this far behind.
const RIVAL: f32 = 3.0;
/// Bytes in a line that is quoted as an item.
const LONGEST_ITEM: usize = 160;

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

/// The line of a paper that has a price of its own, and half or more of the words for what was bought.
fn item(research: &Research, filing: &Filing) -> Result<Option<String>> {
    let (facts, text) = (&filing.file.verdict.facts, research.store.text_of(filing.id.record())?);
    let party = spaced(value(&facts.party).unwrap_or_default());
    let wanted: Vec<&String> = research.question.subject.iter().filter(|word| !party.contains(*word)).collect();
    let found = |line: &&str| {
        let words = spaced(line);
        wanted.iter().filter(|wanted| words.split(' ').any(|word| word.starts_with(wanted.as_str()))).count()
    };
    let digits = |text: &str| text.replace(|letter: char| !letter.is_ascii_digit(), "");
    let total = digits(value(&facts.total).unwrap_or_default());
    let is_price = |word: &&str| word.rsplit_once(['.', ',']).is_some_and(|(_, cents)| digits(cents).len() == 2);
    let is_priced = |line: &&str| {
        let last = line.split_whitespace().rfind(is_price);
        line.len() <= LONGEST_ITEM && last.is_some_and(|price| digits(price) != total)
    };
    let line = text.lines().rev().filter(is_priced).max_by_key(found);
    // Words that are all over the paper say which paper it is.
    let line = line.filter(|line| text.lines().filter(|other| found(other) >= found(line)).count() <= 3);
    Ok(line.filter(|line| found(line) >= wanted.len().div_ceil(2).max(1)).map(|line| line.trim().replace('\t', " · ")))
}

/// "The invoice of 17 August" may be of any year.
fn leads(research: &Research, looking: Looking) -> Result<Evidence> {
    let question = research.question;
    if question.subject.is_empty() {
        return Ok(Evidence::default());
    }
    let evidence = research.look(&question.about, looking);
    let Some(period) = question.period.filter(|_| question.leaves_the_year_open()) else { return Ok(evidence) };
    if evidence.leads.first().is_some_and(|first| first.fits) {
        return Ok(evidence);
    }
    let mut leads = Vec::new();
    for lead in research.look(&question.about, Looking { period: None, ..looking }).leads {
        let date =
            filing_of(research.store, &lead.hit)?.and_then(|it| value(&it.file.verdict.facts.date)?.parse().ok());
        leads.extend(date.is_some_and(|date| period.has_in_some_year(date)).then_some(lead));
    }
    Ok(Evidence { leads, ..Evidence::default() })
}

pub(super) fn answer(research: &Research, fact: Fact) -> Result<Answer> {
    let question = research.question;
    let looking =
        Looking { scope: Scope::Documents, period: question.period, shape: fact.shape(), depth: Depth::Entries };
    let evidence = leads(research, looking)?;
    let (lead, filing) = match named_paper(research, fact, &evidence.leads)? {
        Some((lead, filing)) => (Some(lead), Some(filing)),
        None if question.subject.is_empty() => (None, unnamed_paper(research)?),
        None => (None, None),
    };
    let says_more = question.kinds.is_empty() && lead.is_some_and(|lead| !lead.is_only_named);
    // Nobody asks for what they have just said.
    let is_said =
        |told: String| spaced(&told).split(' ').any(|word| question.subject.iter().any(|its| word.starts_with(its)));
    let is_another_question = |filing: &Filing| match fact {
        Fact::Date => !is_dated_by_its_issue(filing),
        Fact::Party => question.kinds.is_empty() && fact.of(&filing.file.verdict.facts).is_some_and(is_said),
        // It may be that of the account, or of the firm.
        Fact::Number => says_more,
        _ => false,
    };
    let Some(filing) = filing.filter(|filing| !is_another_question(filing)) else {
        return if question.subject.is_empty() {
            research.give_up(&evidence)
        } else {
            // Every bill has a total, and the reader would take any.
            details::answer_if(research, fact.shape(), |lead| lead.fits)
        };
    };
    let passage = lead.map_or("", |lead| &lead.passage);
    if let Some(text) = fact.told(&filing) {
        // "What did the chair cost?" may be about one line of the paper.
        let item = (fact == Fact::Total && says_more && !question.says("total"))
            .then(|| item(research, &filing))
            .transpose()?
            .flatten();
        let text = item.map(|item| format!("“{item}”, of a total of {text}")).unwrap_or(text);
        return Ok(Answer::known(text, vec![cite_paper(&filing, None, passage)]));
    }
    let in_it = Looking { scope: Scope::Document(filing.id), period: None, depth: Depth::Sentences, ..looking };
    let evidence = research.look(&question.text, in_it);
    if let Some(quote) = &evidence.quote {
        return details::quoted(research, quote, &evidence);
    }
    let text = format!("I don't know. I could not make that out in {}.", paper_called(&filing));
    Ok(Answer { text, sources: vec![cite_paper(&filing, None, passage)], ..details::give_up(research, &evidence)? })
}
