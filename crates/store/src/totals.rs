//! What nisse has done so far, in figures.

use rusqlite::params;

use crate::columns::worded;
use crate::database::{Result, Store};

worded! {
    /// A kind of model.
    ModelKind {
        /// The built-in one.
        Embedded = "embedded",
        /// Any on a chat server.
        Chat = "chat",
    }
}

/// What a kind of model has done. The fields are public names.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct ModelUse {
    /// For the embedded model, its CPU time; for a chat model, the time waited for it.
    pub milliseconds: i64,
    /// Tokens read and written, as a chat model's server reports them.
    pub tokens: i64,
}

/// The ledger, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// Files filed and not undone, duplicates included.
    pub filed: u32,
    /// Those in place that want a look.
    pub wanting_look: u32,
    /// The mean time that reading and deciding took.
    pub milliseconds_per_file: f64,
}

impl Store {
    /// The ledger, added up.
    pub fn totals(&self) -> Result<Totals> {
        let sql = "SELECT count(*), count(*) FILTER (WHERE needs_look AND state = 'filed'), coalesce(avg(read_ms), 0.0)
                   FROM filings WHERE state IN ('filed', 'missing', 'gone', 'trashed', 'put_away')";
        let totals = self.one(sql, [], |row| {
            Ok(Totals { filed: row.get(0)?, wanting_look: row.get(1)?, milliseconds_per_file: row.get(2)? })
        });
        Ok(totals?.unwrap_or_default())
    }

    /// Adds to what a kind of model has done.
    pub fn count_model_use(&self, kind: ModelKind, milliseconds: u32, tokens: u32) -> Result<()> {
        let sql = "INSERT INTO model_use VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET milliseconds = milliseconds + ?2, tokens = tokens + ?3";
        if milliseconds == 0 && tokens == 0 {
            Ok(())
        } else {
            self.run(sql, params![kind, milliseconds, tokens]).map(drop)
        }
    }

    /// What a kind of model has done.
    pub fn model_use(&self, kind: ModelKind) -> Result<ModelUse> {
        let sql = "SELECT milliseconds, tokens FROM model_use WHERE kind = ?";
        Ok(self
            .one(sql, [kind], |row| Ok(ModelUse { milliseconds: row.get(0)?, tokens: row.get(1)? }))?
            .unwrap_or_default())
    }

    /// A number that changes whenever another connection has changed the database.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.one("PRAGMA data_version", [], |row| row.get(0))?.unwrap_or(0))
    }
}
