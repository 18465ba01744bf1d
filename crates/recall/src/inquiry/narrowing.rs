//! Narrows some entries down to the few passages that are likeliest to hold an answer, and has those read.

use std::ops::Range;

use nisse_models::{Extract, Pick};
use nisse_store::Origin;

use super::focus::Focus;
use super::statements::sentences;
use super::{Context, Lead};
use crate::indexer::Indexer;
use crate::meaning::Meaning;
use crate::ranking::Ranked;
use crate::sightings::strengths;
use crate::{Error, heads, pages, passages};

/// How many are looked at, at each step. They bound an answer's time.
const ENTRIES: usize = 4;
const RERANKED: usize = 10;
const READ: usize = 3;

/// An entry in which the answer is looked for.
pub(super) struct Source<'a> {
    pub entry: &'a Ranked,
    pub lead: Lead,
    pub has_names: bool,
    /// What the models are told that it is.
    pub description: String,
    pub focus: Focus,
    /// Its passages, each with the share of the focus that it has.
    parts: Vec<(Range<usize>, f32)>,
}

pub(super) struct Passage<'a> {
    pub source: &'a Source<'a>,
    pub lead: Lead,
    pub reranked: f32,
    pub score: f32,
    /// Its sentences, and what the reader picks from them.
    pub lines: Vec<String>,
    pub pick: Pick,
}

impl<'a> Source<'a> {
    pub fn new(context: &Context, entry: &'a Ranked, lead: Lead, has_names: bool) -> Self {
        let (text, terms) = (&entry.entry.text, context.terms);
        let parts = passages::all_of(text);
        let by_passage: Vec<Vec<f32>> = parts.iter().map(|part| strengths(&text[part.clone()], terms)).collect();
        let focus = Focus::new(terms, entry, &by_passage);
        let parts = parts.into_iter().zip(by_passage.iter().map(|strengths| focus.share(strengths))).collect();
        let description =
            entry.filing.as_ref().map_or_else(|| entry.entry.title.clone(), |it| heads::description(&it.file));
        Self { entry, lead, has_names, description, focus, parts }
    }

    /// Its best passages, by their words and their vectors.
    fn passages(&'a self, context: &Context) -> Result<Vec<Passage<'a>>, Error> {
        let (entry, text, vectors) = (self.entry, &self.entry.entry.text, context.store.meaning_of(self.entry.id)?);
        let comparer = context.meaning.filter(|_| entry.entry.origin == Origin::Document).map(Meaning::comparer);
        let cosines: Vec<f32> = comparer.iter().flat_map(|comparer| comparer.cosines(&vectors).skip(1)).collect();
        let scored = self.parts.iter().enumerate().map(|(number, (part, share))| {
            let cosine = cosines.get(number).copied().or(entry.nearness.map(|near| near.mean)).unwrap_or(0.0);
            (part, 25.0 * cosine + 10.0 * share - 0.5 * self.lead.behind)
        });
        let mut scored: Vec<_> = scored.collect();
        keep_best(&mut scored, RERANKED, |(.., score)| *score);
        let passage = |(part, score): (&Range<usize>, f32)| {
            let mut lead = Lead { passage: text[widened(text, part)].to_owned(), ..self.lead.clone() };
            lead.hit.page = pages::number_at(text, part.start);
            let (lines, pick) = (sentences(&lead.passage), Pick::default());
            Passage { source: self, lead, reranked: 0.0, score, lines, pick }
        };
        Ok(scored.into_iter().map(passage).collect())
    }
}

/// A passage with the rest of its last sentence, or the line after it, which may be a label's value.
fn widened(text: &str, part: &Range<usize>) -> Range<usize> {
    let after = &text[part.end..text.floor_char_boundary(part.end + 200)];
    let is_whole = text[..part.end].ends_with(['.', '。']);
    let end = after.find(". ").or(after.find(".\n")).map(|stop| stop + 1).or(after.rfind('\n')).unwrap_or(0);
    part.start..part.end + if is_whole { 0 } else { end }
}

pub(super) fn keep_best<T>(items: &mut Vec<T>, most: usize, score: impl Fn(&T) -> f32) {
    items.sort_by(|one, other| score(other).total_cmp(&score(one)));
    items.truncate(most);
}

/// Best first.
pub(super) fn narrow<'a>(
    context: &Context,
    indexer: &mut Indexer,
    sources: &'a [Source],
    can_read: bool,
) -> Result<Vec<Passage<'a>>, Error> {
    let (question, mut passages) = (context.inquiry.query.text(), Vec::new());
    for source in sources.iter().take(ENTRIES) {
        passages.extend(source.passages(context)?);
    }
    keep_best(&mut passages, RERANKED, |passage| passage.score);
    let introduced = |it: &Passage| format!("{}.\n{}", it.source.description, it.lead.passage);
    let scores = indexer.rerank(question, passages.iter().map(introduced).collect())?;
    for (passage, reranked) in passages.iter_mut().zip(scores) {
        (passage.reranked, passage.score) = (reranked, reranked + 0.5 * passage.score);
    }
    keep_best(&mut passages, READ, |passage| passage.score);
    let extract = |it: &Passage| Extract { source: it.source.description.clone(), lines: it.lines.clone() };
    let picks = indexer.pick(question, passages.iter().filter(|_| can_read).map(extract).collect())?;
    passages.iter_mut().zip(picks).for_each(|(passage, pick)| passage.pick = pick);
    Ok(passages)
}
