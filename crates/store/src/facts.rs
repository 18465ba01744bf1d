//! What a file has been understood to be and to say.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId};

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

    /// Every text in them that comes from the file.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let values = [&self.party, &self.own_side, &self.number].into_iter().flatten().map(|fact| &fact.value);
        let all = self.named().into_iter().filter_map(|(_, fact)| fact).chain(&self.own_side);
        values.chain(all.map(|fact| &fact.words))
    }

    pub(crate) fn to_json(&self) -> String {
        let mut json = serde_json::json!(self);
        json.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, fact| !fact.is_null()));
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

    /// Gives facts to a filing that has none. One that has been forgotten meanwhile has empty ones, and keeps them.
    pub fn set_facts(&self, filing: FilingId, facts: &Facts) -> Result<()> {
        self.run("UPDATE filings SET facts = ? WHERE id = ? AND facts IS NULL", params![facts.to_json(), filing.0])
            .map(drop)
    }

    /// The party and the other name on each of the newest `limit` filed papers that have a party, oldest first.
    pub fn sides(&self, limit: u32) -> Result<Vec<(String, Option<String>)>> {
        let sql = "SELECT facts ->> '$.party.value' AS party, facts ->> '$.own_side.value' FROM filings
                   WHERE party IS NOT NULL AND state != 'undone' ORDER BY id DESC LIMIT ?";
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
