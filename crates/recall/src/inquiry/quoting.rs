//! Narrows some entries down to passages, and those to the one statement that answers a question, if that is sure.
//!
//! The reranker knows what a passage is about, but takes the gate for the seat when there is no seat. So a statement
//! must also speak of what is asked: by its label, its words or its meaning.

use nisse_store::{Origin, Store};
use regex::Regex;

use super::statements::{Statement, sentences, statements};
use super::{Depth, Inquiry, Lead, Quote, Shape};
use crate::function_words::is_function_word;
use crate::indexer::Indexer;
use crate::meaning::Meaning;
use crate::ranking::Ranked;
use crate::sightings::{either, strengths};
use crate::terms::Term;
use crate::words::spaced;
use crate::{Error, heads, pages, passages};

/// How many are looked at, at each step. They bound an answer's time.
const ENTRIES: usize = 4;
const PASSAGES_RERANKED: usize = 10;
const PASSAGES_READ: usize = 3;
const STATEMENTS: usize = 36;
/// A word of the question stands for a label at this cosine, as "leave" does for "Departure".
const SAME_LABEL: f32 = 0.54;
/// The reranker's score from which a sentence answers.
const SURE: f32 = 2.0;
/// The same with its nearness in meaning added, for one that has none of the question's words.
const SURE_WITHOUT_WORDS: f32 = 5.8;
/// The words of a label or a question that do not say what it is of.
const GENERIC: [&str; 20] = [
    "number", "no", "nr", "nummer", "numero", "time", "zeit", "uhr", "heure", "date", "datum", "fecha", "id", "code",
    "high", "long", "lange", "far", "often", "period",
];
const REDACTED: &str = "[redacted]";

fn is_generic(term: &Term) -> bool {
    GENERIC.contains(&term.words[0].as_str())
}

pub(super) struct Context<'a> {
    pub store: &'a Store,
    pub inquiry: &'a Inquiry,
    pub terms: &'a [Term],
    pub meaning: Option<&'a Meaning>,
    pub shape: Option<&'a Regex>,
}

/// What is asked of one entry. A term that names the entry, or is all over it, does not say where the answer is.
struct Focus(Vec<f32>);

impl Focus {
    fn new(terms: &[Term], entry: &Ranked, by_passage: &[Vec<f32>]) -> Self {
        let weight = |(number, term): (usize, &Term)| {
            let having = by_passage.iter().filter(|strengths| strengths[number] > 0.0).count();
            let rarity = ((by_passage.len() + 1) as f32 / (having + 1) as f32).ln_1p();
            let telling = if is_generic(term) { 0.15 } else { 1.0 };
            term.weight * (1.0 - entry.in_head[number]) * rarity * telling
        };
        let weights: Vec<f32> = terms.iter().enumerate().map(weight).collect();
        let whole = weights.iter().sum::<f32>().max(1e-6);
        Self(weights.iter().map(|weight| weight / whole).collect())
    }

    fn share(&self, strengths: &[f32]) -> f32 {
        self.0.iter().zip(strengths).map(|(weight, strength)| weight * strength).sum()
    }
}

struct Source<'a> {
    entry: &'a Ranked,
    /// What the reranker is told that it is.
    description: String,
    focus: Focus,
}

struct Passage {
    source: usize,
    lead: Lead,
    score: f32,
}

struct Candidate<'a> {
    passage: &'a Passage,
    statement: Statement,
    /// For each term, its strength in the statement; and in it or the lines around it.
    own: Vec<f32>,
    near: Vec<f32>,
    /// The first term that its label stands for, if the label is all asked for.
    labelled: Option<usize>,
    /// The share of the focus that the entry has anywhere, or that one of its labels stands for.
    explained: f32,
    reranked: Option<f32>,
}

fn read<'a>(context: &Context, leads: &[(&'a Ranked, Lead)]) -> Result<(Vec<Source<'a>>, Vec<Passage>), Error> {
    let (mut sources, mut all) = (Vec::new(), Vec::new());
    for (source, (entry, lead)) in leads.iter().take(ENTRIES).enumerate() {
        let (text, vectors) = (&entry.entry.text, context.store.meaning_of(entry.id)?);
        let parts = passages::all_of(text);
        let by_passage: Vec<Vec<f32>> =
            parts.iter().map(|part| strengths(&text[part.clone()], context.terms)).collect();
        let focus = Focus::new(context.terms, entry, &by_passage);
        let comparer = context.meaning.filter(|_| entry.entry.origin == Origin::Document).map(Meaning::comparer);
        let cosines: Vec<f32> = comparer.iter().flat_map(|comparer| comparer.cosines(&vectors).skip(1)).collect();
        for (number, part) in parts.iter().enumerate() {
            let cosine = cosines.get(number).copied().or(entry.nearness.map(|near| near.mean)).unwrap_or(0.0);
            let score = 25.0 * cosine + 10.0 * focus.share(&by_passage[number]) - 0.5 * lead.behind;
            let mut lead = Lead { passage: text[widened(text, part)].to_owned(), ..lead.clone() };
            lead.hit.page = pages::number_at(text, widened(text, part).start);
            all.push(Passage { source, lead, score });
        }
        let description =
            entry.filing.as_ref().map_or_else(|| entry.entry.title.clone(), |it| heads::description(&it.file));
        sources.push(Source { entry, description, focus });
    }
    Ok((sources, all))
}

/// A passage with the rest of its last sentence, or the line after it, which may be a label's value.
fn widened(text: &str, part: &std::ops::Range<usize>) -> std::ops::Range<usize> {
    let after = &text[part.end..text.floor_char_boundary(part.end + 200)];
    let is_whole = text[..part.end].ends_with(['.', '。']);
    let end = after.find(". ").or(after.find(".\n")).map(|stop| stop + 1).or(after.rfind('\n')).unwrap_or(0);
    part.start..part.end + if is_whole { 0 } else { end }
}

fn keep_best<T>(items: &mut Vec<T>, most: usize, score: impl Fn(&T) -> f32) {
    items.sort_by(|one, other| score(other).total_cmp(&score(one)));
    items.truncate(most);
}

/// The words of a label that say what it is of. A remark in brackets does not.
fn telling_words(label: &str) -> String {
    let words = spaced(label.split('(').find(|part| !part.is_empty()).unwrap_or_default());
    let telling = words.split(' ').filter(|word| word.len() > 1 && !is_function_word(word) && !GENERIC.contains(word));
    telling.collect::<Vec<_>>().join(" ")
}

fn candidates<'a>(context: &Context, sources: &[Source], passages: &'a [Passage]) -> Vec<Candidate<'a>> {
    let Context { terms, shape, .. } = context;
    let mut all: Vec<Candidate> = Vec::new();
    for passage in passages {
        let (Source { entry, focus, .. }, lines) = (&sources[passage.source], sentences(&passage.lead.passage));
        let by_line: Vec<Vec<f32>> = lines.iter().map(|line| strengths(line, terms)).collect();
        for statement in statements(&lines) {
            let value = &statement.text[statement.label.as_ref().map_or(0, String::len)..];
            let is_repeated =
                all.iter().any(|it| it.passage.source == passage.source && it.statement.text == statement.text);
            let has_the_shape = shape.is_none_or(|shape| shape.is_match(value));
            let own = strengths(&statement.text, terms);
            let around = &by_line[statement.line.saturating_sub(2)..by_line.len().min(statement.line + 2)];
            let near = around.iter().fold(own.clone(), |near, line| either(&near, line));
            let labelled = statement.label.as_ref().and_then(|label| {
                let is_asked = |word: &str| strengths(word, terms).iter().any(|strength| *strength > 0.5);
                let (words, in_label) = (telling_words(label), strengths(label, terms));
                let first = (0..terms.len()).find(|term| in_label[*term] * focus.0[*term] > 0.05);
                // "Claim number" is asked for in so many words, though the paper is called a claim.
                let said: Vec<usize> = (0..terms.len()).filter(|term| in_label[*term] > 0.5).collect();
                let in_a_row =
                    said.first().copied().filter(|first| said.len() > 1 && said[said.len() - 1] - first < said.len());
                in_a_row
                    .filter(|_| said.iter().any(|term| is_generic(&terms[*term])))
                    .or(first)
                    .filter(|_| words.split(' ').all(is_asked))
            });
            // A gate may be called "D".
            if is_repeated || !has_the_shape && (labelled.is_none() || context.inquiry.shape != Some(Shape::Code)) {
                continue;
            }
            let explained = focus.share(&entry.anywhere);
            all.push(Candidate { passage, statement, own, near, labelled, explained, reranked: None });
        }
    }
    all
}

/// Lets a word of the question that an entry lacks stand for the label that means the same.
fn match_labels_by_meaning(
    terms: &[Term],
    sources: &[Source],
    all: &mut [Candidate],
    indexer: &mut Indexer,
) -> Result<(), Error> {
    let is_lacking = |term: usize, candidate: &Candidate| sources[candidate.passage.source].entry.anywhere[term] == 0.0;
    // A word that the question has itself makes any label seem near.
    let label = |candidate: &Candidate| {
        let words = telling_words(candidate.statement.label.as_deref()?);
        let unasked = words.split(' ').filter(|word| strengths(word, terms).iter().all(|strength| *strength <= 0.5));
        Some(unasked.collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
    };
    let is_open = |term: &usize| !is_generic(&terms[*term]) && all.iter().any(|it| is_lacking(*term, it));
    let lacking: Vec<usize> = (0..terms.len()).filter(is_open).take(6).collect();
    let fields: Vec<(usize, String)> =
        all.iter().enumerate().filter_map(|(at, it)| Some((at, label(it)?))).take(STATEMENTS).collect();
    if lacking.is_empty() || fields.is_empty() {
        return Ok(());
    }
    let words = lacking.iter().map(|term| terms[*term].words.join(" "));
    let meanings = indexer.meanings_of_queries(words.chain(fields.iter().map(|(_, label)| label.clone())).collect())?;
    let Some((of_terms, of_labels)) = meanings.split_at_checked(lacking.len()) else { return Ok(()) };
    for (term, meaning) in lacking.into_iter().zip(of_terms) {
        let cosines: Vec<f32> = of_labels.iter().map(|label| meaning.cosine(label)).collect();
        let nearest = cosines.iter().copied().fold(SAME_LABEL, f32::max);
        let mut explained = Vec::new();
        for ((at, _), _) in fields.iter().zip(&cosines).filter(|(_, cosine)| **cosine >= nearest) {
            let candidate = &mut all[*at];
            if is_lacking(term, candidate) {
                (candidate.own[term], candidate.near[term]) = (1.0, 1.0);
                candidate.labelled = Some(candidate.labelled.map_or(term, |other| other.min(term)));
                explained.push(candidate.passage.source);
            }
        }
        for candidate in all.iter_mut().filter(|candidate| explained.contains(&candidate.passage.source)) {
            candidate.explained += sources[candidate.passage.source].focus.0[term];
        }
    }
    Ok(())
}

impl Candidate<'_> {
    /// Its label is the first thing that the question speaks of, which is mostly what it asks for.
    fn is_asked_first(&self, focus: &Focus) -> bool {
        self.labelled.is_some_and(|term| focus.0[..term].iter().all(|weight| *weight < 0.1))
    }

    /// Its label is asked for, and nothing much else is that the entry lacks.
    fn is_the_field(&self, focus: &Focus) -> bool {
        self.labelled.is_some() && self.explained >= if self.is_asked_first(focus) { 0.5 } else { 0.8 }
    }

    fn score(&self, focus: &Focus) -> f32 {
        let read = self.reranked.unwrap_or(0.2 * self.passage.score);
        // The reranker has learnt from prose, and makes little of a bare field.
        let read = if self.is_the_field(focus) {
            read.max(-2.0 + 0.1 * read) + 6.0 + 2.0 * f32::from(self.is_asked_first(focus))
        } else {
            read
        };
        read + 4.0 * focus.share(&self.near) + 2.0 * focus.share(&self.own) - self.passage.lead.behind
    }
}

fn is_sure(
    context: &Context,
    Source { focus, entry, .. }: &Source,
    best: &Candidate,
    indexer: &mut Indexer,
) -> Result<bool, Error> {
    if best.is_the_field(focus) {
        return Ok(true);
    }
    let (own, near, is_in_full) = (focus.share(&best.own), focus.share(&best.near), best.explained > 0.85);
    let Some(score) = best.reranked else {
        return Ok(context.inquiry.depth == Depth::Sentences && is_in_full && own > 0.9);
    };
    if score < SURE {
        let has_the_shape = context.inquiry.shape.is_some() && near >= 0.65 && own >= 0.3;
        let is_likely = context.inquiry.shape.is_some() && score >= -0.5 && own >= 0.42;
        return Ok(is_likely || is_in_full && (score >= -1.0 && own >= 0.6 || score >= -4.0 && has_the_shape));
    }
    let is_another_field = best.statement.label.is_some() && best.labelled.is_none();
    if is_in_full || own >= 0.15 && !is_another_field {
        return Ok(true);
    }
    // It has none of the words that are asked about, as where the question is in another language.
    let is_open = |term: usize| focus.0[term] > 0.02 && (!is_another_field || entry.anywhere[term] == 0.0);
    let asked = context.terms.iter().enumerate().filter(|(number, term)| is_open(*number) && !is_generic(term));
    let asked: Vec<String> = asked.map(|(_, term)| term.words.join(" ")).collect();
    if asked.is_empty() {
        return Ok(own >= 0.15);
    }
    let meanings = indexer.meaning_of_query(&asked.join(" "))?.zip(indexer.meaning_of(&best.statement.text)?);
    Ok(meanings.is_some_and(|(asked, stated)| score + 15.0 * asked.cosine(&stated) >= SURE_WITHOUT_WORDS))
}

/// The likeliest passages, best first, and the answer if it is sure.
pub(super) fn quote(
    context: &Context,
    indexer: &mut Indexer,
    leads: &[(&Ranked, Lead)],
) -> Result<(Vec<Lead>, Option<Quote>), Error> {
    let (sources, mut passages) = read(context, leads)?;
    let rerank = |indexer: &mut Indexer, texts: Vec<(usize, &str)>| {
        let texts: Vec<String> =
            texts.into_iter().map(|(source, text)| format!("{}.\n{text}", sources[source].description)).collect();
        match context.inquiry.depth == Depth::Sentences && !texts.is_empty() {
            true => indexer.rerank(context.inquiry.query.text(), texts).map(Option::unwrap_or_default),
            false => Ok(Vec::new()),
        }
    };
    keep_best(&mut passages, PASSAGES_RERANKED, |passage| passage.score);
    let scores = rerank(indexer, passages.iter().map(|it| (it.source, it.lead.passage.as_str())).collect())?;
    passages.iter_mut().zip(scores).for_each(|(passage, score)| passage.score = score + 0.5 * passage.score);
    keep_best(&mut passages, PASSAGES_READ, |passage| passage.score);

    let mut all = candidates(context, &sources, &passages);
    match_labels_by_meaning(context.terms, &sources, &mut all, indexer)?;
    for candidate in &mut all {
        let is_the_setting =
            |term: &mut usize| context.inquiry.query.follows_preposition(&context.terms[*term].words[0]);
        if !candidate.is_asked_first(&sources[candidate.passage.source].focus) {
            candidate.labelled.take_if(is_the_setting);
        }
    }
    let score = |candidate: &Candidate| candidate.score(&sources[candidate.passage.source].focus);
    keep_best(&mut all, STATEMENTS, score);
    let scores = rerank(indexer, all.iter().map(|it| (it.passage.source, it.statement.text.as_str())).collect())?;
    all.iter_mut().zip(scores).for_each(|(candidate, score)| candidate.reranked = Some(score));
    keep_best(&mut all, STATEMENTS, score);

    // Of two fields with one label, the reranker knows no better than the page: the sender's comes first.
    let is_equal = |other: &&Candidate| {
        let (best, label) = (&all[0], &other.statement.label);
        *label == best.statement.label && std::ptr::eq(other.passage, best.passage) && score(other) > score(best) - 1.0
    };
    let twin = all.iter().filter(|it| it.statement.label.is_some()).filter(is_equal).min_by_key(|it| it.statement.line);
    let mut quote = None;
    if let Some(best) = twin.or(all.first())
        && is_sure(context, &sources[best.passage.source], best, indexer)?
    {
        quote = Some(best.quoted(context.terms));
    }
    Ok((passages.iter().map(|passage| passage.lead.clone()).collect(), quote))
}

impl Candidate<'_> {
    fn quoted(&self, terms: &[Term]) -> Quote {
        let (text, mut lead) = (&self.statement.text, self.passage.lead.clone());
        // A passage may run over the end of a page.
        let value =
            text[self.statement.label.as_ref().map_or(0, |label| label.len())..].trim_start_matches([':', ' ', '\t']);
        let place = lead.passage.find(&value[..value.floor_char_boundary(24)]).unwrap_or(0);
        lead.hit.page = lead.hit.page.map(|page| page + pages::ends_in(&lead.passage[..place]));
        let is_asked_for = |before: &str| {
            let last_words: Vec<&str> = before.split_whitespace().rev().take(2).collect();
            strengths(&last_words.join(" "), terms).iter().any(|strength| *strength > 0.0)
        };
        let is_redacted =
            value == REDACTED || text.split_once(REDACTED).is_some_and(|(before, _)| is_asked_for(before));
        Quote { lead, text: text.replace('\t', " · "), is_redacted }
    }
}
