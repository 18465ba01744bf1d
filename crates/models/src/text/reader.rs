//! Reads a passage, and points at the words in it that answer a question. It can write nothing of its own: each token of
//! an answer is chosen from those that go on in the passage.

use std::io;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::t5::Network;
use super::tokenizer::Tokenizer;
use crate::hub::Release;
use crate::kernels::{LoadError, several_threads, within};

/// Google's FLAN-T5 in the base size, under the Apache 2.0 licence.
pub const READING_MODEL: Release = Release {
    repository: "google/flan-t5-base",
    revision: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    files: &[
        ("tokenizer.json", 2_424_064, "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a"),
        ("model.safetensors", 990_345_061, "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8"),
    ],
    excerpts: &[],
};

const START: u32 = 0;
const END: u32 = 1;
/// The word with which the model was taught to decline.
const REFUSAL: &str = "unanswerable";
const TASK: &str = "Read this and answer the question. If the question is unanswerable, say \"unanswerable\".";
/// Tokens of what a passage is from, of the passage, of a sentence, of the question and of the answer.
const SOURCE_TOKENS: usize = 40;
const PASSAGE_TOKENS: usize = 380;
const SENTENCE_TOKENS: usize = 128;
const QUESTION_TOKENS: usize = 64;
const ANSWER_TOKENS: usize = 8;

/// Something to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extract {
    /// What it is from.
    pub source: String,
    /// Its sentences, or its rows with tabs between their cells.
    pub lines: Vec<String>,
}

/// What the model makes of an extract.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pick {
    /// Whole words of one line, with spaces between them. A long answer is only begun.
    pub words: String,
    /// The numbers of the lines in which they stand.
    pub lines: Vec<usize>,
    /// The log of the chance that the answer begins so.
    pub opening: f32,
    /// The log of the chance that the extract has no answer.
    pub refusal: f32,
}

struct Token<'a> {
    id: u32,
    line: usize,
    /// Its word, if it is that word's first.
    opens: Option<&'a str>,
}

/// The loaded model.
pub struct Reader {
    tokenizer: Tokenizer,
    network: Network,
    threads: rayon::ThreadPool,
}

impl Reader {
    /// Loads the model from a folder that holds its `tokenizer.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        READING_MODEL.check_sizes(folder)?;
        let threads = several_threads(folder)?;
        let (tokenizer, network) = threads.join(
            || within(folder, "tokenizer.json", Tokenizer::load),
            || within(folder, "model.safetensors", Network::load),
        );
        Ok(Self { tokenizer: tokenizer?, network: network?, threads })
    }

    /// Reads each extract by itself.
    pub fn picks(&self, question: &str, extracts: &[Extract]) -> io::Result<Vec<Pick>> {
        self.threads.install(|| extracts.par_iter().with_max_len(1).map(|it| self.pick(question, it)).collect())
    }

    /// For each sentence, the log of the odds that it answers a question.
    pub fn verdicts(&self, question: &str, sentences: &[String]) -> io::Result<Vec<f32>> {
        let pieces = |text: &str, most| self.tokenizer.pieces(text, most);
        let verdict = |sentence: &String| {
            let prompt = [
                pieces(&format!("Does the sentence \"{}\"", sentence.replace('\t', ": ")), SENTENCE_TOKENS),
                pieces(&format!("answer the question \"{question}\""), QUESTION_TOKENS),
                pieces("OPTIONS: - yes - no", QUESTION_TOKENS),
                vec![END],
            ];
            let chances = self.network.read(&prompt.concat())?.after(START)?;
            let [yes, no] = ["yes", "no"].map(|word| chances[pieces(word, 1)[0] as usize]);
            Ok(yes - no)
        };
        self.threads.install(|| sentences.par_iter().with_max_len(1).map(verdict).collect())
    }

    /// The model knows no tabs and no ends of lines, so marks stand for them.
    fn tokens<'a>(&self, lines: &'a [String]) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        for (line, text) in lines.iter().enumerate() {
            for piece in text.split_inclusive([' ', '\t']).filter(|piece| !piece.trim().is_empty()) {
                let mark = match piece.chars().last() {
                    _ if piece.trim_end().ends_with([':', '.']) => "",
                    Some(' ') => "",
                    Some('\t') => ":",
                    _ => ";",
                };
                let ids = self.tokenizer.pieces(&[piece.trim(), mark].concat(), PASSAGE_TOKENS).into_iter().enumerate();
                tokens.extend(ids.map(|(at, id)| Token { id, line, opens: (at == 0).then_some(piece.trim()) }));
            }
        }
        tokens.truncate(PASSAGE_TOKENS);
        tokens
    }

    fn pick(&self, question: &str, Extract { source, lines }: &Extract) -> io::Result<Pick> {
        let (tokens, pieces) = (self.tokens(lines), |text: &str, most| self.tokenizer.pieces(text, most));
        let prompt = [
            pieces(TASK, QUESTION_TOKENS),
            pieces(&format!("{source}."), SOURCE_TOKENS),
            tokens.iter().map(|token| token.id).collect(),
            pieces(question, QUESTION_TOKENS),
            vec![END],
        ];
        let (mut decoder, refusing) = (self.network.read(&prompt.concat())?, pieces(REFUSAL, 1)[0]);
        let mut next = decoder.after(START)?;
        let refusal = next[refusing as usize];
        // The places at which the answer so far begins.
        let mut starts: Vec<usize> = (0..tokens.len()).filter(|at| tokens[*at].id != refusing).collect();
        let (mut opening, mut length) = (None, 0);
        loop {
            let following =
                |start: &usize| Some(tokens.get(start + length).filter(|it| it.line == tokens[*start].line)?.id);
            let chance = |id: &u32| next[*id as usize];
            let best = starts.iter().filter_map(following).max_by(|one, other| chance(one).total_cmp(&chance(other)));
            let Some(best) = best.filter(|best| length == 0 || chance(best) > chance(&END)) else { break };
            starts.retain(|start| following(start) == Some(best));
            opening.get_or_insert(chance(&best));
            length += 1;
            if length == ANSWER_TOKENS {
                break;
            }
            next = decoder.after(best)?;
        }
        let Some((start, opening)) = starts.first().zip(opening) else { return Ok(Pick::default()) };
        let first = tokens[..=*start].iter().rposition(|token| token.opens.is_some()).unwrap_or(0);
        let words: Vec<&str> = tokens[first..start + length].iter().filter_map(|token| token.opens).collect();
        Ok(Pick {
            words: words.join(" "),
            lines: starts.iter().map(|start| tokens[*start].line).collect(),
            opening,
            refusal,
        })
    }
}
