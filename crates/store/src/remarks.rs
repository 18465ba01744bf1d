//! What the remark rules remember.

use crate::database::{Result, Store};

impl Store {
    /// What the remark rules last wrote down, as JSON.
    pub fn remark_memory(&self) -> Result<Option<String>> {
        self.one("SELECT memory FROM remark_memory", [], |row| row.get(0))
    }

    /// Replaces it.
    pub fn set_remark_memory(&self, memory: &str) -> Result<()> {
        self.run("INSERT OR REPLACE INTO remark_memory VALUES (1, ?)", [memory]).map(drop)
    }
}
