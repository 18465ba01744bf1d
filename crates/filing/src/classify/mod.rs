//! The built-in classifier. Cheap evidence comes first, and each stage may settle the matter:
//! the format, then keywords and structure, and only then the meaning of the text.

mod evidence;
mod format;
mod head;
pub mod training;

use std::sync::LazyLock;

use nisse_models::Embedding;
use nisse_read::Reading;
use serde::{Deserialize, Serialize};

use self::evidence::Evidence;
use self::head::Heads;

/// Below this confidence, a file wants a look.
pub(crate) const DOUBT: f64 = 0.5;
/// From this confidence up, the model has nothing to add to the keywords.
const SETTLED: f32 = 0.95;
/// How much of a text the model reads.
const TOKENS: usize = 128;

static HEADS: LazyLock<Heads> = LazyLock::new(|| Heads::parse(include_str!("weights.tsv")));

/// The categories that nisse knows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Category {
    /// Invoices, receipts, statements, pay and tax.
    Money,
    /// Minutes, plans, reports, contracts and job descriptions.
    Work,
    /// Source, logs, configuration and software.
    Code,
    /// CVs, tickets, health, recipes, contacts, photos and media.
    Personal,
    /// Papers, articles, books and manuals.
    Reference,
    /// Spam, adverts, and empty or placeholder files.
    Junk,
}

impl Category {
    /// All six.
    pub const ALL: [Self; 6] = [Self::Money, Self::Work, Self::Code, Self::Personal, Self::Reference, Self::Junk];

    /// Its name, which is also its folder's.
    pub fn name(self) -> &'static str {
        ["money", "work", "code", "personal", "reference", "junk"][self as usize]
    }
}

/// The classifier's answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guess {
    pub(crate) category: Category,
    pub(crate) confidence: f64,
    pub(crate) grounds: Vec<String>,
}

/// Embeds the opening tokens of a text, if there is a model.
pub(crate) type Embed<'a> = &'a mut dyn FnMut(&str, usize) -> Option<Embedding>;

/// Decides a file's category. `name` is the words of its own name, where they tell something.
pub(crate) fn guess(reading: &Reading, name: Option<&str>, embed: Embed) -> Guess {
    let mut guess =
        format::decide(reading, name.is_some()).unwrap_or_else(|| weigh(&Evidence::gather(reading, name), embed));
    if let Some(ground) = format::unread(reading) {
        guess.confidence = guess.confidence.min(DOUBT - 0.1);
        guess.grounds.push(ground.to_owned());
    }
    guess
}

fn weigh(evidence: &Evidence, embed: Embed) -> Guess {
    let by_keywords = HEADS.keywords.chances(&evidence.features);
    let meaning = if ranked(&by_keywords)[0].1 < SETTLED { embed(&evidence.prose, TOKENS) } else { None };
    let chances = meaning.as_ref().map_or(by_keywords, |meaning| HEADS.full.chances(&evidence.with(meaning)));

    let [(category, confidence), (second, its_chance), ..] = ranked(&chances);
    let mut grounds = Vec::new();
    let clues = evidence.clues(category);
    if !clues.is_empty() {
        grounds.push(format!("It has words that point to {}: {}.", category.name(), clues.join(", ")));
    }
    grounds.push(match meaning {
        Some(_) => format!("The embedded model read its opening, which is most like {}.", category.name()),
        None => "Its keywords, format and layout decided, without the embedded model.".to_owned(),
    });
    grounds.push(format!("The next likeliest category is {} ({:.0}%).", second.name(), its_chance * 100.0));
    Guess { category, confidence: confidence.into(), grounds }
}

fn ranked(chances: &[f32; 6]) -> [(Category, f32); 6] {
    let mut ranked = Category::ALL.map(|category| (category, chances[category as usize]));
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked
}
