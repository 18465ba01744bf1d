//! Chooses the likeliest token at each step, within Whisper's grammar: a time, some words, a time, and so on.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::Deserialize;

use super::network::Decoder;
use super::{RATE, WINDOW};

/// Samples from one time token to the next.
const TICK: usize = RATE / 50;
/// Half of what the decoder has positions for, as in training.
const MOST_TOKENS: usize = 224;
/// Sound holds no speech if the model says so with this chance, and is also unsure of the words.
const NO_SPEECH: f32 = 0.6;
/// Mean log-probabilities of a token: below the first the model is unsure, and below the second it is guessing.
const UNSURE: f32 = -1.0;
const GUESSING: f32 = -1.6;
/// Music is in no language with this chance, and gives a loop, or fewer tokens in a second than any speech.
const SOME_LANGUAGE: f32 = 0.6;
const SLOWEST_SPEECH: f32 = 1.5;
/// A loop is at least this many tokens, which is more than a card number of one repeated digit has.
const SHORTEST_LOOP: usize = 40;

/// What `generation_config.json` says of the special tokens. Words come before the end mark, and times last.
#[derive(Deserialize)]
pub(super) struct Rules {
    decoder_start_token_id: usize,
    eos_token_id: usize,
    no_timestamps_token_id: usize,
    suppress_tokens: Vec<usize>,
    begin_suppress_tokens: Vec<usize>,
    /// Both are empty in a model that knows English alone.
    #[serde(default)]
    lang_to_id: BTreeMap<String, usize>,
    #[serde(default)]
    task_to_id: BTreeMap<String, usize>,
}

/// What one pass over a sound gave.
#[derive(Default)]
pub(super) struct Pass {
    /// Each phrase's samples and tokens.
    pub phrases: Vec<(Range<usize>, Vec<usize>)>,
    /// The sample from which the sound needs another pass.
    pub resume: Option<usize>,
}

impl Rules {
    /// Makes sure that every token named has a score.
    pub(super) fn checked(self, tokens: usize) -> io::Result<Self> {
        let marks = self.eos_token_id..self.no_timestamps_token_id;
        let sound = self.lang_to_id.values().chain([&self.decoder_start_token_id]).all(|token| marks.contains(token))
            && self.suppress_tokens.iter().chain(&self.begin_suppress_tokens).all(|token| *token < tokens)
            && tokens < 1 << 20
            && tokens.saturating_sub(marks.end) > WINDOW / TICK + 1;
        sound.then_some(self).ok_or_else(|| io::Error::other("its tokens are not those of a Whisper model"))
    }

    pub(super) fn language(&self, code: &str) -> io::Result<Option<usize>> {
        match self.lang_to_id.get(&format!("<|{code}|>")) {
            None if code.is_empty() || code == "en" => Ok(None),
            None => Err(io::Error::other(format!("the model knows no language {code:?}; see capture.language"))),
            token => Ok(token.copied()),
        }
    }

    /// Writes down a sound of `length` samples.
    pub(super) fn decode(&self, mut decoder: Decoder, language: Option<usize>, length: usize) -> io::Result<Pass> {
        let mut scores = decoder.after(self.decoder_start_token_id)?;
        let no_speech = (scores[self.no_timestamps_token_id - 1] - log_sum(&scores)).exp();
        let languages: Vec<f32> = self.lang_to_id.values().map(|token| scores[*token]).collect();
        let has_no_language =
            !languages.is_empty() && (highest(&languages) - log_sum(&languages)).exp() < SOME_LANGUAGE;
        let language = language.or_else(|| likeliest(&scores, self.lang_to_id.values().copied()));
        for token in language.iter().chain(self.task_to_id.get("transcribe")) {
            scores = decoder.after(*token)?;
        }

        let (mut tokens, mut words, mut certainty) = (Vec::new(), Vec::new(), 0.0);
        let (mut pass, mut open, mut looped) = (Pass::default(), None, false);
        while tokens.len() < MOST_TOKENS && !looped {
            self.forbid(&mut scores, &tokens);
            let token = likeliest(&scores, 0..scores.len()).unwrap_or(self.eos_token_id);
            certainty += scores[token] - log_sum(&scores);
            tokens.push(token);
            match (token.checked_sub(self.first_time()).map(|ticks| length.min(ticks * TICK)), open) {
                _ if token == self.eos_token_id => break,
                (Some(time), None) => {
                    pass.phrases.push((time..length, Vec::new()));
                    open = Some(time);
                }
                (Some(time), Some(_)) => {
                    pass.phrases.last_mut().into_iter().for_each(|(samples, _)| samples.end = time);
                    open = None;
                }
                (None, _) => {
                    pass.phrases.last_mut().into_iter().for_each(|(_, phrase)| phrase.push(token));
                    words.push(token);
                    looped = pass.cut_loop(&words);
                }
            }
            scores = decoder.after(token)?;
        }

        let certainty = certainty / tokens.len() as f32;
        let is_sparse = (words.len() as f32) < SLOWEST_SPEECH * length as f32 / RATE as f32;
        let is_music = has_no_language && (looped || is_sparse);
        if is_music || certainty < GUESSING || certainty < UNSURE && no_speech > NO_SPEECH {
            return Ok(Pass::default());
        }
        // A phrase that was begun and not ended is heard again from its start, unless that is where this pass began.
        let unfinished = open.filter(|start| !looped && *start >= RATE && length - start > RATE / 2);
        pass.phrases.retain(|(samples, phrase)| {
            !phrase.is_empty() && Some(samples.start) != unfinished && samples.start < length
        });
        let end = pass.phrases.last().map(|(samples, _)| samples.end);
        pass.resume = unfinished.or(end.filter(|end| *end > 0 && length - end > 2 * RATE));
        Ok(pass)
    }

    fn first_time(&self) -> usize {
        self.no_timestamps_token_id + 1
    }

    /// Rules out what may not follow `tokens`.
    fn forbid(&self, scores: &mut [f32], tokens: &[usize]) {
        let (times, all) = (self.first_time(), scores.len());
        let mut rule_out = |range: Range<usize>| scores[range].fill(f32::NEG_INFINITY);
        rule_out(self.eos_token_id + 1..times);
        let opening = self.begin_suppress_tokens.iter().filter(|_| tokens.len() == 1);
        self.suppress_tokens.iter().chain(opening).for_each(|token| rule_out(*token..token + 1));
        match *tokens {
            [] => [0..times, times + RATE / TICK + 1..all].into_iter().for_each(rule_out),
            // After a phrase's closing time: the next one's opening time, or the end.
            [.., word, time] if word < times && time >= times => {
                [0..self.eos_token_id, times..time].into_iter().for_each(rule_out)
            }
            [.., time] if time >= times => rule_out(times..all),
            _ => rule_out(times..tokens.iter().max().map_or(times, |latest| latest + 1).max(times)),
        }
        // The chance of a time is spread over many tokens, so they count together.
        if log_sum(&scores[times..]) > highest(&scores[..times]) {
            scores[..times].fill(f32::NEG_INFINITY);
        }
    }
}

impl Pass {
    /// If `words`, which are those of all the phrases, end in a loop, leaves one turn of it and says so.
    fn cut_loop(&mut self, words: &[usize]) -> bool {
        let repeats = |turn: usize| {
            words.iter().rev().zip(words.iter().rev().skip(turn)).take_while(|(one, other)| one == other).count()
        };
        let mut turns = (1..=words.len() / 4).map(|turn| (turn, repeats(turn)));
        let Some((_, mut extra)) = turns.find(|(turn, extra)| *extra >= SHORTEST_LOOP.max(3 * turn)) else {
            return false;
        };
        for (_, phrase) in self.phrases.iter_mut().rev() {
            let cut = extra.min(phrase.len());
            phrase.truncate(phrase.len() - cut);
            extra -= cut;
        }
        true
    }
}

fn likeliest(scores: &[f32], among: impl Iterator<Item = usize>) -> Option<usize> {
    among.max_by(|one, other| scores[*one].total_cmp(&scores[*other]))
}

fn highest(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(f32::MIN, f32::max)
}

/// The logarithm of the sum of the exponentials, leaving out those too small to count.
fn log_sum(scores: &[f32]) -> f32 {
    let top = highest(scores);
    top + scores.iter().filter(|score| **score > top - 16.0).map(|score| (score - top).exp()).sum::<f32>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_leaves_one_turn_and_a_repeated_digit_is_no_loop() {
        let mut pass = Pass { phrases: vec![(0..1, vec![9, 1, 2, 3]), (1..2, [1, 2, 3].repeat(14))], resume: None };
        let words: Vec<usize> = pass.phrases.iter().flat_map(|(_, phrase)| phrase.clone()).collect();
        assert!(!pass.cut_loop(&[7, 8].repeat(16)));
        assert!(pass.cut_loop(&words));
        assert_eq!(pass.phrases, [(0..1, vec![9, 1, 2, 3]), (1..2, vec![])]);
    }
}
