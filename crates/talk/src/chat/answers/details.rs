//! Answers with the sentence or the field that says it.

use nisse_recall::{Depth, Evidence, Lead, Quote, Shape};
use nisse_store::Scope;

use super::{Answer, Looking, Research};
use crate::Result;
use crate::chat::citing::{cite_hit, filing_of, local, paper_called};

pub(super) fn answer(research: &Research, shape: Option<Shape>) -> Result<Answer> {
    answer_if(research, shape, |_| true)
}

/// The same, from an entry that is fit for it.
pub(super) fn answer_if(research: &Research, shape: Option<Shape>, is_fit: fn(&Lead) -> bool) -> Result<Answer> {
    let question = research.question;
    let anywhere = Looking { scope: Scope::Everything, period: None, shape, depth: Depth::Sentences };
    let in_the_last_paper =
        question.paper.map(|paper| (&question.text, Looking { scope: Scope::Document(paper), ..anywhere }));
    // A time may be the paper's own, or one that the paper speaks of.
    let in_the_period =
        question.period.map(|period| (&question.timeless, Looking { period: Some(period), ..anywhere }));
    let mut evidence = Evidence::default();
    for (words, looking) in [in_the_last_paper, in_the_period, Some((&question.text, anywhere))].into_iter().flatten() {
        evidence = research.look(words, looking);
        evidence.quote.take_if(|quote| !is_fit(&quote.lead));
        // Even a doubtful line of the paper that is meant is better than a sure one of another.
        if evidence.quote.is_some() {
            break;
        }
    }
    evidence.quote.as_ref().map_or_else(|| give_up(research, &evidence), |quote| quoted(research, quote, &evidence))
}

/// Says so too, if the models that read passages might have found more.
pub(super) fn give_up(research: &Research, evidence: &Evidence) -> Result<Answer> {
    if research.note.borrow().is_none() && !evidence.passages.is_empty() {
        research.note.replace(research.knowledge.miss_models());
    }
    research.give_up(evidence)
}

pub(super) fn quoted(
    research: &Research,
    Quote { lead, text, is_redacted, is_sure }: &Quote,
    evidence: &Evidence,
) -> Result<Answer> {
    let hit = &lead.hit;
    let place = match (filing_of(research.store, hit)?, hit.page.filter(|page| *page > 1), hit.side) {
        (Some(filing), Some(page), _) => format!("on page {page} of {}", paper_called(&filing)),
        (Some(filing), None, _) => format!("in {}", paper_called(&filing)),
        (None, _, Some(_)) => format!("heard {} on {}", hit.name(), local(hit.time.instant)),
        (None, _, None) => format!("in {}, on {}", hit.name(), local(hit.time.instant)),
    };
    let sources = vec![cite_hit(research.store, hit, &lead.passage)?];
    let told = format!("“{}”, {place}.", text.trim_end_matches(['.', ',', ';']));
    let answer = match (is_redacted, is_sure) {
        (true, _) => Answer::unknown(format!("I keep no such numbers, but you will find it {place}."), sources),
        (false, true) => Answer::known(told, sources),
        (false, false) => Answer::unknown(format!("I don't know. The nearest that I have is {told}"), sources),
    };
    Ok(Answer { background: research.cite_leads(&evidence.passages, |lead| &lead.passage)?, ..answer })
}
