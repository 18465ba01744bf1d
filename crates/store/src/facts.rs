//! What a file has been understood to be and to say.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId};
use crate::verdict::Verdict;

/// One thing that a file says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// In its standard spelling.
    pub value: String,
    /// The words that it was read from.
    pub words: String,
}

/// This is stored, so a field may be added and none may change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// `invoice`, `letter`, `photo` and so on.
    pub kind: Option<Fact>,
    /// The other side.
    pub party: Option<Fact>,
    /// The side that is not the party: most often the owner.
    pub own_side: Option<Fact>,
    /// The paper's own date, as `YYYY-MM-DD`.
    pub date: Option<Fact>,
    /// The day by which it is to be paid.
    pub due: Option<Fact>,
    /// What is payable or paid, with two decimals.
    pub total: Option<Fact>,
    /// By ISO 4217.
    pub currency: Option<Fact>,
    /// The paper's own number.
    pub number: Option<Fact>,
    /// Why there is nothing for the owner to pay: `direct debit`, or `paid`.
    pub settled: Option<Fact>,
    /// The owner issued it.
    pub outgoing: bool,
    /// The day that a file which is no paper belongs to, such as a meeting's.
    pub day: Option<String>,
    /// A hash of a paper's words.
    pub wording: Option<String>,
    /// The names of the facts that the owner has corrected. No later reading changes them.
    pub corrected: Vec<String>,
}

impl Facts {
    /// Those that have public names, each with its name.
    pub fn named(&self) -> [(&'static str, Option<&Fact>); 7] {
        [
            ("kind", self.kind.as_ref()),
            ("party", self.party.as_ref()),
            ("date", self.date.as_ref()),
            ("due", self.due.as_ref()),
            ("total", self.total.as_ref()),
            ("currency", self.currency.as_ref()),
            ("number", self.number.as_ref()),
        ]
    }

    /// The fact with a public name.
    pub fn called(&mut self, name: &str) -> Option<&mut Option<Fact>> {
        Some(match name {
            "kind" => &mut self.kind,
            "party" => &mut self.party,
            "date" => &mut self.date,
            "due" => &mut self.due,
            "total" => &mut self.total,
            "currency" => &mut self.currency,
            "number" => &mut self.number,
            _ => return None,
        })
    }

    /// Every text in them that comes from the file.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let values = [&self.party, &self.own_side, &self.number].into_iter().flatten().map(|fact| &fact.value);
        let all = self.named().into_iter().filter_map(|(_, fact)| fact).chain(&self.own_side).chain(&self.settled);
        values.chain(all.map(|fact| &fact.words))
    }

    pub(crate) fn to_json(&self) -> String {
        let mut json = serde_json::json!(self);
        let is_unset =
            |value: &Value| value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty);
        json.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !is_unset(value)));
        json.to_string()
    }
}

impl Store {
    /// The newest filed file that has not been read for its facts. One that the index has yet to read again waits
    /// for that, as its disk may be away.
    pub fn filing_without_facts(&self) -> Result<Option<Filing>> {
        let sql = "SELECT * FROM filings JOIN documents ON id = filing
                   WHERE facts IS NULL AND state = 'filed' AND standing IN ('read', 'scanned') AND NOT outdated
                   ORDER BY id DESC LIMIT 1";
        self.one(sql, [], Filing::read)
    }

    /// Every filed file that has not been read for its facts.
    pub fn filings_without_facts(&self) -> Result<Vec<Filing>> {
        self.all("SELECT * FROM filings WHERE facts IS NULL AND state = 'filed'", [], Filing::read)
    }

    /// Gives facts to a filing that has none. One that has been forgotten meanwhile has empty ones, and keeps them.
    pub fn set_facts(&self, filing: FilingId, facts: &Facts) -> Result<()> {
        self.run("UPDATE filings SET facts = ? WHERE id = ? AND facts IS NULL", params![facts.to_json(), filing.0])
            .map(drop)
    }

    /// Replaces a file's facts, title and summary with the owner's, and has the index read it again.
    pub fn correct_facts(&self, filing: FilingId, Verdict { facts, title, summary, .. }: &Verdict) -> Result<()> {
        let sql = "UPDATE filings SET reminded = reminded AND facts ->> '$.due.value' IS ?1 ->> '$.due.value',
                       facts = ?1, title = ?2, summary = ?3 WHERE id = ?4";
        self.run(sql, params![facts.to_json(), title, summary, filing.0])?;
        self.run("UPDATE documents SET standing = 'unread' WHERE filing = ? AND standing = 'read'", [filing.0])
            .map(drop)
    }

    /// The party and the other name on each of the newest `limit` papers that have a party, oldest first.
    pub fn sides(&self, limit: u32) -> Result<Vec<(String, Option<String>)>> {
        let sql = "SELECT party, facts ->> '$.own_side.value' FROM papers CROSS JOIN filings ON id = filing
                   WHERE party IS NOT NULL ORDER BY filing DESC LIMIT ?";
        let mut sides = self.all(sql, [limit], |row| Ok((row.get(0)?, row.get(1)?)))?;
        sides.reverse();
        Ok(sides)
    }

    /// Keeps the vector of what a filed picture shows, unless the file has been forgotten.
    pub fn set_sight(&self, filing: FilingId, model: &str, vector: &[u8]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO sights SELECT ?1, ?2, ?3
                   WHERE NOT EXISTS (SELECT 1 FROM documents WHERE filing = ?1 AND standing = 'forgotten')";
        self.run(sql, params![filing.0, model, vector]).map(drop)
    }
}
