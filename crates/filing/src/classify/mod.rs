//! The built-in classifier. Cheap evidence comes first, and each stage may settle the matter:
//! the format, then keywords and structure, and only then the meaning of the text.

mod evidence;
mod format;
mod head;
mod kinds;
pub mod training;

use std::sync::LazyLock;

use nisse_models::Embedding;
use nisse_read::{Kind, Reading};
use serde::{Deserialize, Serialize};

pub(crate) use self::evidence::Evidence;
use self::head::{Heads, sharpened};
use crate::facts::Recognised;

/// Below this confidence, a file wants a look.
pub(crate) const DOUBT: f64 = 0.5;
/// From this confidence up, the model has nothing to add to the keywords.
const SETTLED: f32 = 0.85;
const CLUES_TO_SETTLE: usize = 3;
/// Below this uncalibrated chance a verdict is a close call; and below the second, if the keywords say otherwise.
const CLOSE: [f32; 2] = [0.5, 0.7];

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
        nisse_settings::BUILT_IN[self as usize]
    }

    /// What belongs in it.
    pub fn description(self) -> &'static str {
        match self {
            Self::Money => "invoices, receipts, bank statements, pay, tax and budgets",
            Self::Work => "minutes, plans, business reports, contracts and job descriptions",
            Self::Code => "source code, logs, configuration and software",
            Self::Personal => "CVs, tickets, health, recipes, contacts, private mail, photos and media",
            Self::Reference => "papers, articles, books, manuals and cheat sheets",
            Self::Junk => "spam, adverts, and empty, test or placeholder files",
        }
    }
}

/// The classifier's answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guess {
    pub(crate) category: Category,
    pub(crate) confidence: f64,
    pub(crate) grounds: Vec<String>,
}

/// Gives the file's meaning, if there is a model.
type Embed<'a> = &'a mut dyn FnMut() -> Option<Embedding>;

/// Decides a file's category. `named` says that its own name tells something.
pub(crate) fn guess(
    reading: &Reading,
    evidence: &Evidence,
    paper: Option<&Recognised>,
    named: bool,
    embed: Embed,
) -> Guess {
    let mut guess = paper
        .and_then(kinds::decide)
        .or_else(|| format::decide(reading, named))
        .or_else(|| format::by_contents(reading))
        .or_else(|| data_set(reading, evidence))
        .or_else(|| by_name(reading, evidence))
        .unwrap_or_else(|| weigh(reading, evidence, paper, embed));
    // Reports, articles and data sets speak of money too. What belongs there is nearly always a paper of some kind.
    let is_a_page = matches!(reading.kind, Kind::Pdf | Kind::Page | Kind::Image);
    let is_a_list = reading.kind == Kind::Spreadsheet && has_records(reading);
    if guess.category == Category::Money && (is_a_page || is_a_list) && paper.is_none() {
        guess.confidence = guess.confidence.min(DOUBT - 0.05);
    }
    if let Some(ground) = format::unread(reading) {
        guess.confidence = guess.confidence.min(DOUBT - 0.1);
        guess.grounds.push(ground.to_owned());
    }
    guess
}

/// Whether it is many records of one shape.
fn has_records(reading: &Reading) -> bool {
    const RECORDS: usize = 8;
    let rows: Vec<&str> = reading.text.lines().collect();
    let Some(middle) = rows.get(rows.len() / 2) else { return false };
    let key = |row: &'_ str| row.split_once(": ").map(|(key, _)| key.to_owned());
    // Empty cells are not written.
    let is_alike = |row: &&&str| match reading.kind {
        Kind::Spreadsheet => row.matches('\t').count().abs_diff(middle.matches('\t').count()) <= 2,
        _ => key(row).is_some() && key(row) == key(middle),
    };
    let alike = rows.iter().filter(is_alike).count();
    match reading.kind {
        Kind::Spreadsheet => reading.headings.is_empty() && alike >= 2 * RECORDS && alike * 2 > rows.len(),
        Kind::Data => alike >= RECORDS / 2,
        _ => false,
    }
}

/// Such records, with few words of money, work or programs among them.
fn data_set(reading: &Reading, evidence: &Evidence) -> Option<Guess> {
    let is_of_a_trade = [Category::Money, Category::Work, Category::Code, Category::Personal]
        .into_iter()
        .filter(|category| *category != Category::Code || reading.kind == Kind::Data)
        .any(|category| evidence.clues(category).len() >= 2);
    let grounds = vec!["It is a data set.".to_owned()];
    (has_records(reading) && !is_of_a_trade).then_some(Guess {
        category: Category::Reference,
        confidence: 0.7,
        grounds,
    })
}

/// The regressions were fitted to documents. Where a few words of a name are all there is, a cue in them says more.
fn by_name(reading: &Reading, evidence: &Evidence) -> Option<Guess> {
    let clues = Category::ALL.into_iter().rev().map(|category| (category, evidence.clues(category)));
    let (category, clues) = clues.filter(|(_, clues)| !clues.is_empty()).max_by_key(|(_, clues)| clues.len())?;
    let grounds = vec![format!("Its name points to {}: {}.", category.name(), clues.join(", "))];
    (reading.text.is_empty() && reading.entries.is_empty()).then_some(Guess { category, confidence: 0.45, grounds })
}

fn weigh(reading: &Reading, evidence: &Evidence, paper: Option<&Recognised>, embed: Embed) -> Guess {
    let by_keywords = HEADS.keywords.chances(&evidence.features);
    let (keywords_say, how_surely) = ranked(&by_keywords)[0];
    let settled = how_surely >= SETTLED && evidence.clues(keywords_say).len() >= CLUES_TO_SETTLE;
    let meaning = if settled { None } else { embed() };
    let (head, chances) = match &meaning {
        Some(meaning) => (&HEADS.full, HEADS.full.chances(&evidence.with(meaning))),
        None => (&HEADS.keywords, by_keywords),
    };
    let chances = kinds::tilt(chances, paper, !evidence.clues(Category::Junk).is_empty());
    let chances = format::tilt(chances, reading, paper.is_some());
    // A close call is kept below one half, so that it wants a look: a look costs less than a silent mistake.
    let (leader, lead) = ranked(&chances)[0];
    let bar = CLOSE[usize::from(leader != keywords_say && paper.is_none())];
    let mut chances =
        if lead < bar { chances.map(|chance| chance * DOUBT as f32 / bar) } else { sharpened(chances, head.sharpness) };
    // Junk is a folder that its owner may empty unread, so doubt never chooses it.
    if chances[Category::Junk as usize] < DOUBT as f32 {
        chances[Category::Junk as usize] = 0.0;
    }

    let [(category, confidence), (second, its_chance), ..] = ranked(&chances);
    let mut grounds: Vec<String> = paper.map(kinds::ground).into_iter().collect();
    let clues = evidence.clues(category);
    if !clues.is_empty() {
        grounds.push(format!("It has words that point to {}: {}.", category.name(), clues.join(", ")));
    }
    grounds.push(match meaning {
        Some(_) => format!("The embedded model read its opening, which is most like {}.", category.name()),
        None => "Its keywords, format and layout decided, without the embedded model.".to_owned(),
    });
    grounds.push(format!("The next likeliest category is {} ({:.0}%).", second.name(), its_chance * 100.0));
    Guess { category, confidence: f64::from(confidence).min(0.99), grounds }
}

fn ranked(chances: &[f32; 6]) -> [(Category, f32); 6] {
    let mut ranked = Category::ALL.map(|category| (category, chances[category as usize]));
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked
}
