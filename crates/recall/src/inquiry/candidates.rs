//! The statements that may answer a question, and which of its words each has or is labelled with.

use super::focus::{GENERIC, is_generic};
use super::narrowing::Passage;
use super::statements::{Statement, statements};
use super::{Context, Shape};
use crate::Error;
use crate::function_words::is_function_word;
use crate::indexer::Indexer;
use crate::sightings::{either, strengths};
use crate::terms::Term;
use crate::words::spaced;

/// A word of the question stands for a label at this cosine, as "leave" does for "Departure".
const SAME_LABEL: f32 = 0.54;
/// So many words of the question are compared with so many labels.
const WORDS_COMPARED: usize = 6;
const LABELS_COMPARED: usize = 36;

pub(super) struct Candidate<'a> {
    pub passage: &'a Passage<'a>,
    pub statement: Statement,
    /// The reader's answer stands in it.
    pub is_picked: bool,
    pub has_shape: bool,
    /// For each term, its strength in the statement; and in it or the lines around it.
    pub own: Vec<f32>,
    pub near: Vec<f32>,
    /// The first term that its label stands for, if the label is all asked for.
    pub labelled: Option<usize>,
    /// The share of the focus that the entry has anywhere, or that one of its labels stands for.
    pub explained: f32,
}

impl Candidate<'_> {
    /// Its label is the first thing that the question speaks of, which is mostly what it asks for.
    pub fn is_asked_first(&self) -> bool {
        self.labelled.is_some_and(|term| self.passage.source.focus.0[..term].iter().all(|weight| *weight < 0.1))
    }

    /// Its label is asked for, and nothing much else is that the entry lacks.
    pub fn is_the_field(&self) -> bool {
        self.labelled.is_some() && self.explained >= if self.is_asked_first() { 0.5 } else { 0.8 }
    }
}

/// The words of a label that say what it is of. A remark in brackets does not.
fn telling_words(label: &str) -> String {
    let words = spaced(label.split('(').find(|part| !part.is_empty()).unwrap_or_default());
    let telling = words.split(' ').filter(|word| word.len() > 1 && !is_function_word(word) && !GENERIC.contains(word));
    telling.collect::<Vec<_>>().join(" ")
}

/// The first term that a label stands for, if it is all asked for.
fn asked_for(label: &str, terms: &[Term], passage: &Passage) -> Option<usize> {
    let is_asked = |word: &str| strengths(word, terms).iter().any(|strength| *strength > 0.5);
    let in_label = strengths(label, terms);
    let first = (0..terms.len()).find(|term| in_label[*term] * passage.source.focus.0[*term] > 0.05);
    // "Claim number" is asked for in so many words, though the paper is called a claim.
    let said: Vec<usize> = (0..terms.len()).filter(|term| in_label[*term] > 0.5).collect();
    let in_a_row = said.first().copied().filter(|first| said.len() > 1 && said[said.len() - 1] - first < said.len());
    let in_a_row = in_a_row.filter(|_| said.iter().any(|term| is_generic(&terms[*term])));
    in_a_row.or(first).filter(|_| telling_words(label).split(' ').all(is_asked))
}

/// The one of a passage's statements that has most of the reader's answer, and of equals the most of the question.
fn picked(passage: &Passage, stated: &[Statement], terms: &[Term]) -> Option<usize> {
    let (pick, focus) = (&passage.pick, &passage.source.focus);
    let fit = |statement: &Statement| {
        let has = |word: &&str| statement.value().contains(word.trim_matches(|letter: char| !letter.is_alphanumeric()));
        let words = pick.words.split(' ').filter(|word| word.contains(char::is_alphanumeric)).filter(has).count();
        let is_field = statement.label.is_some();
        (words, (100.0 * focus.share(&strengths(&statement.text, terms))) as u32, is_field)
    };
    // A label may stand in the line before its value.
    let is_there =
        |it: &Statement| pick.lines.contains(&it.line) || it.has_next_line && pick.lines.contains(&(it.line + 1));
    let there = stated.iter().enumerate().rev().filter(|(_, statement)| is_there(statement));
    there
        .map(|(at, it)| (at, fit(it)))
        .filter(|(_, (words, ..))| *words > 0)
        .max_by_key(|(_, fit)| *fit)
        .map(|(at, _)| at)
}

fn of_passage<'a>(context: &Context, passage: &'a Passage) -> Vec<Candidate<'a>> {
    let (Context { terms, shape, inquiry, .. }, stated) = (context, statements(&passage.lines));
    let by_line: Vec<Vec<f32>> = passage.lines.iter().map(|line| strengths(line, terms)).collect();
    let (picked, explained) =
        (picked(passage, &stated, terms), passage.source.focus.share(&passage.source.entry.anywhere));
    let candidate = |(number, statement): (usize, Statement)| {
        let own = strengths(&statement.text, terms);
        let around = &by_line[statement.line.saturating_sub(2)..by_line.len().min(statement.line + 2)];
        let near = around.iter().fold(own.clone(), |near, line| either(&near, line));
        let labelled = statement.label.as_ref().and_then(|label| asked_for(label, terms, passage));
        // A gate may be called "D".
        let is_a_code = labelled.is_some() && inquiry.shape == Some(Shape::Code) && !statement.value().contains(' ');
        let has_shape = is_a_code || shape.is_none_or(|shape| shape.is_match(statement.value()));
        let is_picked = picked == Some(number);
        Candidate { passage, statement, is_picked, has_shape, own, near, labelled, explained }
    };
    stated.into_iter().enumerate().map(candidate).filter(|it| it.has_shape || it.is_picked).collect()
}

/// Lets a word of the question that an entry lacks stand for the label that means the same.
fn match_labels_by_meaning(terms: &[Term], all: &mut [Candidate], indexer: &mut Indexer) -> Result<(), Error> {
    let is_lacking = |term: usize, candidate: &Candidate| candidate.passage.source.entry.anywhere[term] == 0.0;
    // A word that the question has itself makes any label seem near.
    let label = |candidate: &Candidate| {
        let words = telling_words(candidate.statement.label.as_deref()?);
        let unasked = words.split(' ').filter(|word| strengths(word, terms).iter().all(|strength| *strength <= 0.5));
        Some(unasked.collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
    };
    let is_open = |term: &usize| !is_generic(&terms[*term]) && all.iter().any(|it| is_lacking(*term, it));
    let lacking: Vec<usize> = (0..terms.len()).filter(is_open).take(WORDS_COMPARED).collect();
    let fields: Vec<(usize, String)> =
        all.iter().enumerate().filter_map(|(at, it)| Some((at, label(it)?))).take(LABELS_COMPARED).collect();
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
                explained.push(candidate.passage.source.entry.id);
            }
        }
        for candidate in all.iter_mut().filter(|candidate| explained.contains(&candidate.passage.source.entry.id)) {
            candidate.explained += candidate.passage.source.focus.0[term];
        }
    }
    Ok(())
}

/// All that some passages have.
pub(super) fn candidates<'a>(
    context: &Context,
    indexer: &mut Indexer,
    passages: &'a [Passage],
) -> Result<Vec<Candidate<'a>>, Error> {
    let mut all: Vec<Candidate> = passages.iter().flat_map(|passage| of_passage(context, passage)).collect();
    match_labels_by_meaning(context.terms, &mut all, indexer)?;
    let is_the_setting = |term: &mut usize| context.inquiry.query.follows_preposition(&context.terms[*term].words[0]);
    for candidate in all.iter_mut().filter(|candidate| !candidate.is_asked_first()) {
        candidate.labelled.take_if(is_the_setting);
    }
    Ok(all)
}
