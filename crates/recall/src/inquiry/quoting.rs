//! Chooses the one statement that answers a question, and says whether that is sure.
//!
//! The weights were fitted to some 400 questions over 226 files, as a choice between the statements and "I don't know".
//! A point is a factor of e in the odds against that.

use nisse_privacy::REDACTED;
use nisse_store::Scope;

use super::candidates::{Candidate, candidates};
use super::narrowing::{Source, keep_best, narrow};
use super::{Context, Lead, Quote, Shape};
use crate::indexer::Indexer;
use crate::sightings::strengths;
use crate::terms::Term;
use crate::{Error, pages};

/// Statements that the reader is asked about one by one.
const JUDGED: usize = 4;
/// What a point of the reader's verdict weighs.
const VERDICT: f32 = 0.48;
/// The chances from which a statement is given as the answer, and is mentioned.
const SURE: f32 = 0.6;
const POSSIBLE: f32 = 0.3;

/// What speaks for and against a statement, before the reader's verdict.
fn points(context: &Context, candidate: &Candidate) -> f32 {
    let (source, pick) = (candidate.passage.source, &candidate.passage.pick);
    let (near, picked) = (source.focus.share(&candidate.near), f32::from(candidate.is_picked));
    let is_misshapen = !candidate.is_the_field() && context.shape.is_some_and(|shape| !shape.is_match(&pick.words));
    // The reader takes one number for another, as the invoice's for the meter's.
    let wants_a_number =
        matches!(context.inquiry.shape, Some(Shape::Code | Shape::Phone)) && !candidate.is_asked_first();
    let is_given = matches!(context.inquiry.within.scope, Scope::Document(_));
    let weighed = [
        (-1.95, 1.0),
        (-0.18, if is_given { 0.0 } else { (14.0 - source.entry.score).max(0.0) }),
        (-0.68, source.lead.behind),
        (-2.1, f32::from(!source.has_names)),
        (1.05, near),
        (1.4, f32::from(candidate.is_the_field())),
        (2.55, picked),
        (0.57, picked * pick.opening.max(-8.0)),
        (-0.29, pick.refusal.max(-5.0)),
        (-1.0, picked * f32::from(is_misshapen)),
        (-2.8, f32::from(wants_a_number) * (1.0 - near)),
        // The reader is less sure in other languages than it has reason to be.
        (0.9, f32::from(!context.inquiry.query.is_english())),
    ];
    weighed.into_iter().map(|(weight, value)| weight * value).sum()
}

/// One that says the same is none, and neither is one that lacks the names or the shape which the first has.
fn is_rival(one: &Candidate, other: &Candidate) -> bool {
    let has_the_pick = |one: &Candidate, other: &Candidate| {
        let words = one.passage.pick.words.trim_end_matches(['.', ',']);
        one.is_picked && words.len() > 2 && other.statement.text.contains(words)
    };
    let agree = one.statement.text == other.statement.text || has_the_pick(one, other) || has_the_pick(other, one);
    let is_as_fit = other.passage.source.has_names >= one.passage.source.has_names && other.has_shape >= one.has_shape;
    is_as_fit && !agree
}

fn by_the_reader<'a>(
    context: &Context,
    indexer: &mut Indexer,
    mut all: Vec<Candidate<'a>>,
) -> Result<Option<Quote>, Error> {
    keep_best(&mut all, JUDGED, |candidate| {
        points(context, candidate) + candidate.passage.source.focus.share(&candidate.own)
    });
    let verdicts =
        indexer.judge(context.inquiry.query.text(), all.iter().map(|it| it.statement.text.clone()).collect())?;
    let odds = |(candidate, verdict): (Candidate<'a>, f32)| {
        ((points(context, &candidate) + VERDICT * verdict).exp(), candidate)
    };
    let mut judged: Vec<(f32, Candidate)> = all.into_iter().zip(verdicts).map(odds).collect();
    keep_best(&mut judged, JUDGED, |(odds, _)| *odds);
    let Some((best_odds, best)) = judged.first() else { return Ok(None) };
    let rivals: f32 = judged.iter().filter(|(_, other)| is_rival(best, other)).map(|(odds, _)| odds).sum();
    let chance = best_odds / (best_odds + rivals + 1.0);
    Ok((chance >= POSSIBLE).then(|| best.quoted(context.terms, chance >= SURE)))
}

/// Without the reader, a statement must have all that is asked: as its label, or in a passage that the reranker trusts.
fn by_the_words(context: &Context, mut all: Vec<Candidate>) -> Option<Quote> {
    all.retain(|candidate| {
        let (passage, source) = (candidate.passage, candidate.passage.source);
        let says_it_all = passage.reranked >= 2.0 && source.focus.share(&candidate.own) > 0.7;
        let is_the_paper = source.has_names && source.lead.behind < 1.0;
        is_the_paper && (says_it_all || candidate.is_asked_first() && candidate.explained > 0.85)
    });
    keep_best(&mut all, 1, |it| {
        it.passage.source.focus.share(&it.own) + f32::from(it.is_asked_first()) - it.passage.source.lead.behind
    });
    all.pop().map(|best| best.quoted(context.terms, true))
}

/// The likeliest passages, best first, and the likeliest answer.
pub(super) fn quote(
    context: &Context,
    indexer: &mut Indexer,
    sources: &[Source],
) -> Result<(Vec<Lead>, Option<Quote>), Error> {
    // The reader knows the Latin alphabet alone.
    let letters = || context.inquiry.query.text().chars().filter(|letter| letter.is_alphabetic());
    let can_read =
        indexer.can_answer() && 4 * letters().filter(|letter| *letter > '\u{24f}').count() < letters().count();
    let passages = narrow(context, indexer, sources, can_read)?;
    let all = candidates(context, indexer, &passages)?;
    let best = if can_read { by_the_reader(context, indexer, all)? } else { by_the_words(context, all) };
    Ok((passages.iter().map(|passage| passage.lead.clone()).collect(), best))
}

impl Candidate<'_> {
    fn quoted(&self, terms: &[Term], is_sure: bool) -> Quote {
        let (text, mut lead) = (&self.statement.text, self.passage.lead.clone());
        // A passage may run over the end of a page.
        let value = self.statement.value();
        let place = lead.passage.find(&value[..value.floor_char_boundary(24)]).unwrap_or(0);
        lead.hit.page = lead.hit.page.map(|page| page + pages::ends_in(&lead.passage[..place]));
        let is_asked_for = |before: &str| {
            let last_words: Vec<&str> = before.split_whitespace().rev().take(2).collect();
            strengths(&last_words.join(" "), terms).iter().any(|strength| *strength > 0.0)
        };
        let is_redacted =
            value == REDACTED || text.split_once(REDACTED).is_some_and(|(before, _)| is_asked_for(before));
        Quote { lead, text: text.replace('\t', " · "), is_redacted, is_sure }
    }
}
