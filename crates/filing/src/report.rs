//! What became of one file, as the owner and their scripts see it.

use std::path::{Path, PathBuf};

use nisse_store::{DecidedBy, Draft, Facts, Outcome};
use serde::{Serialize, Serializer};

/// One file's result. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Report {
    /// Where it was.
    #[serde(serialize_with = "lossy")]
    pub from: PathBuf,
    /// Where it went, if it moved.
    #[serde(serialize_with = "lossy_if_any")]
    pub to: Option<PathBuf>,
    /// What became of it.
    pub outcome: Outcome,
    /// Why it was skipped, failed or could not be read, or what it duplicates.
    pub reason: Option<String>,
    /// Its category.
    pub category: Option<String>,
    /// At most six words.
    pub title: Option<String>,
    /// At most twelve words.
    pub summary: Option<String>,
    /// The estimated chance that the category is right.
    pub confidence: Option<f64>,
    /// It is doubtful, unreadable, or about money and recent or due.
    pub needs_look: bool,
    /// Who decided.
    pub source: Option<DecidedBy>,
    /// What it is: `invoice`, `letter`, `photo` and so on.
    pub kind: Option<String>,
    /// The other side.
    pub party: Option<String>,
    /// Its own date, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// The day by which it is to be paid.
    pub due: Option<String>,
    /// What is payable or paid, as a decimal.
    pub total: Option<String>,
    /// By ISO 4217.
    pub currency: Option<String>,
    /// Its own number.
    pub number: Option<String>,
    /// The same facts, each with the words that it was read from. Only `nisse why` shows those.
    #[serde(skip)]
    pub facts: Facts,
    /// Why, a sentence each. Only `nisse why` shows it.
    #[serde(skip)]
    pub grounds: Vec<String>,
}

impl Report {
    /// The report on a file that stays where it is.
    pub(crate) fn unmoved(from: &Path, outcome: Outcome, reason: String) -> Self {
        Self {
            from: from.to_owned(),
            to: None,
            outcome,
            reason: Some(reason),
            category: None,
            title: None,
            summary: None,
            confidence: None,
            needs_look: false,
            source: None,
            kind: None,
            party: None,
            date: None,
            due: None,
            total: None,
            currency: None,
            number: None,
            facts: Facts::default(),
            grounds: Vec::new(),
        }
    }
}

impl From<Draft> for Report {
    fn from(Draft { origin, place, outcome, reason, verdict, .. }: Draft) -> Self {
        let [kind, party, date, due, total, currency, number] =
            verdict.facts.named().map(|(_, fact)| fact.map(|fact| fact.value.clone()));
        Self {
            from: origin,
            to: Some(place),
            outcome,
            reason,
            category: Some(verdict.category),
            title: Some(verdict.title),
            summary: Some(verdict.summary),
            confidence: Some(verdict.confidence),
            needs_look: verdict.needs_look,
            source: Some(verdict.source),
            kind,
            party,
            date,
            due,
            total,
            currency,
            number,
            facts: verdict.facts,
            grounds: verdict.grounds,
        }
    }
}

/// JSON cannot hold a name that is not UTF-8; the ledger keeps the real bytes.
pub(crate) fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn lossy_if_any<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}
