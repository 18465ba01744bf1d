//! The papers by their facts: lists, sums, bills, and what a spreadsheet and a calendar are given.

mod amending;
mod bills;
mod calendar;
mod handing_over;
mod table;

use std::path::PathBuf;

use jiff::Timestamp;
use nisse_store::{DecidedBy, Facet, Paper, State, Store, Sum};
use serde::Serialize;

pub use self::amending::Amendment;
pub use self::bills::{OLDEST_BILL_DAYS, bill_sentence, money, owed_since};
pub use self::calendar::calendar;
pub use self::handing_over::hand_over;
pub use self::table::{Decimals, spreadsheet, table, text_cell};
use crate::facts::name_key;
use crate::report::lossy;

/// A file with its facts. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[schemars(rename = "Paper")]
pub struct Listed {
    /// Its line of the ledger.
    pub id: i64,
    /// Where it is.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// Where it came from.
    #[serde(serialize_with = "lossy")]
    pub from: PathBuf,
    /// When it was filed; or if it never was, when it was last written.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// `filed`; or `put_away` or `found`, in one of the owner's folders.
    pub state: State,
    /// Its size.
    pub bytes: i64,
    /// At most six words.
    pub title: String,
    /// At most twelve words.
    pub summary: String,
    /// `invoice`, `letter`, `photo` and so on.
    pub kind: Option<String>,
    /// The other side.
    pub party: Option<String>,
    /// Its own date, or the day of a photo, a meeting or a mail, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// The day by which it is to be paid.
    pub due: Option<String>,
    /// What is payable or paid, as a decimal.
    pub total: Option<String>,
    /// By ISO 4217.
    pub currency: Option<String>,
    /// Its own number.
    pub number: Option<String>,
    /// True if the owner or the paper says so, or if it goes by direct debit. False for a bill that is still owed.
    pub paid: Option<bool>,
    /// The paper says that it is collected by direct debit.
    pub direct_debit: bool,
    /// The owner issued it, and the party is who it went to.
    pub issued_by_you: bool,
    /// Another file is the same paper, and counts in its place.
    pub copy: bool,
    /// Its category, if it was filed.
    pub category: Option<String>,
    /// The estimated chance that the category is right.
    pub confidence: f64,
    /// Who decided that.
    pub source: DecidedBy,
    /// It is doubtful, unreadable, or about money and recent or due.
    pub needs_look: bool,
    /// What it duplicates, or why it could not be read.
    pub reason: Option<String>,
    /// Why it went where it did, a sentence each.
    pub grounds: Vec<String>,
    /// Equal for identical files.
    #[serde(skip)]
    pub digest: [u8; 32],
}

impl From<Paper> for Listed {
    fn from(Paper { filing, is_copy, is_owed }: Paper) -> Self {
        let (file, verdict) = (&filing.file, filing.file.verdict.clone());
        let day = verdict.facts.day.clone();
        let [kind, party, date, due, total, currency, number] =
            verdict.facts.named().map(|(_, fact)| fact.map(|fact| fact.value.clone()));
        let settled = verdict.facts.settled.map(|fact| fact.value);
        Self {
            id: filing.id.0,
            path: file.place.clone(),
            from: file.origin.clone(),
            at: filing.at,
            state: filing.state,
            bytes: file.stamp.size,
            title: verdict.title,
            summary: verdict.summary,
            kind,
            party,
            date: date.or(day),
            due,
            total,
            currency,
            number,
            paid: filing.paid.or(settled.as_ref().map(|_| true)).or(is_owed.then_some(false)),
            direct_debit: settled.as_deref() == Some("direct debit"),
            issued_by_you: verdict.facts.outgoing,
            copy: is_copy,
            category: Some(verdict.category).filter(|category| !category.is_empty()),
            confidence: verdict.confidence,
            source: verdict.source,
            needs_look: verdict.needs_look,
            reason: file.reason.clone(),
            grounds: verdict.grounds,
            digest: file.digest,
        }
    }
}

/// The totals of some papers in one currency, added up. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Total {
    /// By ISO 4217. Null for the papers whose currency is not known.
    pub currency: Option<String>,
    /// These are the papers that the owner issued, which are added up apart.
    pub issued_by_you: bool,
    /// How many papers have a total.
    pub papers: u32,
    /// Their sum, as a decimal.
    pub total: String,
}

impl From<Sum> for Total {
    fn from(Sum { currency, outgoing, papers, cents }: Sum) -> Self {
        let (sign, size) = (if cents < 0 { "-" } else { "" }, cents.unsigned_abs());
        Self { currency, issued_by_you: outgoing, papers, total: format!("{sign}{}.{:02}", size / 100, size % 100) }
    }
}

/// The parties whose names hold some words, in any case and with any accents.
pub fn parties_called(store: &Store, words: &str) -> nisse_store::Result<Vec<String>> {
    let wanted = name_key(words);
    let all = store.facet(Facet::Party)?.into_iter().map(|(party, _)| party);
    Ok(all.filter(|party| !wanted.is_empty() && name_key(party).contains(&wanted)).collect())
}
