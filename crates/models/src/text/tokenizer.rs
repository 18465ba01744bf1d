//! The unigram tokenizer of XLM-RoBERTa and of T5: the likeliest way to cut each word into known pieces.
//!
//! A general tokenizer builds a trie of the 250,000 pieces, which costs each new worker more time and memory than
//! the model itself. A flat table of hashes needs neither.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use base64::Engine;
use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde::Deserialize;
use spm_precompiled::Precompiled;

/// XLM-RoBERTa's marks.
const START: u32 = 0;
const END: u32 = 2;
/// Worse than any known piece.
const UNKNOWN_SCORE: f64 = -100.0;
const LONGEST_PIECE: usize = 16;
const WORD_START: char = '▁';

pub(super) struct Tokenizer {
    normaliser: Precompiled,
    /// Each piece's id and log probability, by the piece's hash.
    pieces: HashMap<u64, (u32, f32)>,
    unknown: u32,
}

#[derive(Deserialize)]
struct Description<'a> {
    normalizer: Normalisers,
    #[serde(borrow)]
    model: Vocabulary<'a>,
}

#[derive(Deserialize)]
struct Normalisers {
    normalizers: Vec<Normaliser>,
}

#[derive(Deserialize)]
struct Normaliser {
    precompiled_charsmap: Option<String>,
}

#[derive(Deserialize)]
struct Vocabulary<'a> {
    #[serde(borrow)]
    vocab: Vec<Piece<'a>>,
    unk_id: u32,
}

#[derive(Deserialize)]
struct Piece<'a>(#[serde(borrow)] Cow<'a, str>, f32);

fn hash(piece: &str) -> u64 {
    FixedState::default().hash_one(piece)
}

impl Tokenizer {
    pub(super) fn load(path: &Path) -> io::Result<Self> {
        let json = std::fs::read_to_string(path)?;
        let description: Description = serde_json::from_str(&json)?;
        let table = description.normalizer.normalizers.into_iter().find_map(|step| step.precompiled_charsmap);
        let table =
            base64::engine::general_purpose::STANDARD.decode(table.unwrap_or_default()).map_err(io::Error::other)?;
        // The marks, which have no probability, are left out, so that "<s>" in a document stays text.
        let pieces = description.model.vocab.iter().zip(0..).filter(|(piece, _)| piece.1 != 0.0);
        let normaliser = Precompiled::from(&table).map_err(io::Error::other)?;
        let mut tokenizer = Self { normaliser, pieces: HashMap::default(), unknown: description.model.unk_id };
        tokenizer.pieces.reserve(description.model.vocab.len());
        tokenizer.pieces.extend(pieces.map(|(Piece(piece, score), id)| (hash(piece), (id, *score))));
        Ok(tokenizer)
    }

    /// The first `limit` tokens of a text, without marks.
    pub(super) fn pieces(&self, text: &str, limit: usize) -> Vec<u32> {
        let mut tokens = Vec::new();
        for word in text.split_ascii_whitespace() {
            if tokens.len() >= limit {
                break;
            }
            // Chinese has no spaces, so one "word" may be a whole document.
            let end = word.char_indices().nth(limit * LONGEST_PIECE).map_or(word.len(), |(end, _)| end);
            for word in self.normaliser.normalize_string(&word[..end]).split_ascii_whitespace() {
                tokens.extend(self.cut(&format!("{WORD_START}{word}")));
            }
        }
        tokens.truncate(limit);
        tokens
    }

    pub(super) fn encode(&self, text: &str, limit: usize) -> Vec<u32> {
        [&[START][..], &self.pieces(text, limit - 2), &[END]].concat()
    }

    /// Two texts as one input, of which the second is cut to fit.
    pub(super) fn encode_pair(&self, [first, second]: [&str; 2], limit: usize) -> Vec<u32> {
        let mut tokens = self.encode(first, limit / 2);
        let mut rest = self.encode(second, limit - tokens.len());
        rest[0] = END;
        tokens.append(&mut rest);
        tokens
    }

    /// Viterbi's search over the word's characters.
    fn cut(&self, word: &str) -> Vec<u32> {
        let edges: Vec<usize> = word.char_indices().map(|(edge, _)| edge).chain([word.len()]).collect();
        // For each edge: the best score up to it, and that path's last piece with the edge where it starts.
        let mut best = vec![(0.0, self.unknown, 0)];
        for end in 1..edges.len() {
            let mut choice = (best[end - 1].0 + UNKNOWN_SCORE, self.unknown, end - 1);
            for start in end.saturating_sub(LONGEST_PIECE)..end {
                let Some((id, score)) = self.pieces.get(&hash(&word[edges[start]..edges[end]])) else { continue };
                let total = best[start].0 + f64::from(*score);
                if total > choice.0 {
                    choice = (total, *id, start);
                }
            }
            best.push(choice);
        }
        let mut ids = Vec::new();
        let mut edge = best.len() - 1;
        while edge > 0 {
            ids.push(best[edge].1);
            edge = best[edge].2;
        }
        ids.dedup_by(|one, other| *one == self.unknown && *other == self.unknown);
        ids.reverse();
        ids
    }
}
