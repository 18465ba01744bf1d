//! Which model the stored vectors of text are from. Those of two models cannot be compared.

use crate::database::{Result, Store};

impl Store {
    /// Drops the vectors if another model made them, so that they are made again.
    pub fn expect_vectors_of(&self, model: &str) -> Result<()> {
        if self.one("SELECT 1 FROM vector_model WHERE name = ?", [model], |_| Ok(()))?.is_some() {
            return Ok(());
        }
        self.atomically(|| {
            self.run("UPDATE entries SET wants_meaning = 1 WHERE id IN (SELECT id FROM entry_meanings)", [])?;
            self.run("DELETE FROM entry_meanings", [])?;
            self.run("UPDATE lessons SET likeness = json_set(likeness, '$.meaning', NULL), with_model = 0", [])?;
            self.run("UPDATE vector_model SET name = ?", [model]).map(drop)
        })
    }
}
