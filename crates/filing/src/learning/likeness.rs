//! What a file is like, kept so that later files can be compared with it. It holds none of the file's words.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use nisse_models::Embedding;
use nisse_read::{Kind, Reading};
use nisse_store::Facts;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::classify::Category;
use crate::facts::name_key;

/// The mean of the training examples' embeddings. All documents share this much, so it is taken away to compare them.
static CENTRE: LazyLock<Vec<f32>> =
    LazyLock::new(|| include_str!("../classify/centre.txt").lines().filter_map(|value| value.parse().ok()).collect());

const WORDS: usize = 150;

/// This is stored, so a field may be added, with a default, and none may change its meaning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Likeness {
    pub(crate) meaning: Option<Embedding>,
    /// Hashes of its first distinct words. At 16 bits, each stands for many words.
    words: BTreeSet<u16>,
    /// For a file without text, its type: all that there is to go by.
    pub(crate) format: Option<String>,
    /// What the built-in classifier made of it.
    pub(crate) guess: Category,
    /// Hashes of who issued it and who it is made out to.
    #[serde(default)]
    sides: [Option<u16>; 2],
}

fn hashes(text: &str) -> impl Iterator<Item = u16> {
    let words = text.unicode_words().filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
    words.map(|word| hash(&word.to_lowercase()))
}

fn hash(text: &str) -> u16 {
    let hash = blake3::hash(text.as_bytes());
    u16::from_le_bytes([hash.as_bytes()[0], hash.as_bytes()[1]])
}

impl Likeness {
    /// `prose` and `meaning` are the file's opening, as the classifier reads it.
    pub(crate) fn new(
        reading: &Reading,
        extension: &str,
        prose: &str,
        meaning: Option<Embedding>,
        guess: Category,
    ) -> Self {
        let mut words = BTreeSet::new();
        for hash in hashes(prose) {
            if words.len() < WORDS {
                words.insert(hash);
            }
        }
        let format = match reading.kind {
            _ if reading.trouble.is_some() => None,
            Kind::Image if words.len() < 5 => Some(if reading.camera { "photo" } else { "picture" }),
            Kind::Audio => Some("audio"),
            Kind::Video => Some("video"),
            Kind::Font => Some("typeface"),
            Kind::Installer | Kind::Secret | Kind::Unknown => Some(extension).filter(|extension| !extension.is_empty()),
            _ => None,
        };
        let has_text = format.is_none() && words.len() >= 3;
        let words = if has_text { words } else { BTreeSet::new() };
        Self {
            meaning: meaning.filter(|_| has_text),
            words,
            format: format.map(str::to_lowercase),
            guess,
            sides: [None; 2],
        }
    }

    /// The same, with a paper's two sides.
    pub(crate) fn between(self, facts: &Facts) -> Self {
        let sides = [&facts.party, &facts.own_side].map(|side| Some(hash(&name_key(&side.as_ref()?.value))));
        Self { sides, ..self }
    }

    /// Whether one name issued one of the papers and received the other. They share that name's address, and are
    /// opposites.
    pub(crate) fn runs_against(&self, other: &Self) -> bool {
        let ([issuer, recipient], [other_issuer, other_recipient]) = (self.sides, other.sides);
        issuer.is_some() && issuer == other_recipient || recipient.is_some() && recipient == other_issuer
    }

    /// Whether the file's opening seems to have every word of a text. About one file in 400 seems so by chance.
    pub(crate) fn has_words_of(&self, text: &str) -> bool {
        hashes(text).next().is_some() && hashes(text).all(|hash| self.words.contains(&hash))
    }

    /// Made ready for [`Likeness::resemblance`].
    pub(crate) fn centred(mut self) -> Self {
        let centre =
            |meaning: Embedding| meaning.0.iter().zip(CENTRE.iter()).map(|(value, centre)| value - centre).collect();
        self.meaning = self.meaning.map(|meaning| Embedding::normalised(centre(meaning)));
        self
    }

    /// About 0 for unrelated texts, 0.3 for two of a kind, and above 0.5 for two from one source.
    pub(crate) fn resemblance(&self, other: &Self) -> f32 {
        let shared = self.words.intersection(&other.words).count() as f32;
        let overlap = shared / ((self.words.len() * other.words.len()) as f32).sqrt().max(8.0);
        match (&self.meaning, &other.meaning) {
            (Some(ours), Some(theirs)) => ours.similarity(theirs).max(overlap),
            _ => overlap,
        }
    }
}
