//! The journal's days, across every source that goes with its day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use crate::database::{Result, Store};
use crate::sources::{Retention, Source};

fn daily_tables() -> impl Iterator<Item = &'static str> {
    let declared = Source::ALL.iter().map(|source| source.declared());
    declared.filter(|source| matches!(source.retention, Retention::WithDay { .. })).map(|source| source.table)
}

impl Store {
    /// The days of which the journal holds anything, in order.
    pub fn journal_days(&self) -> Result<Vec<Date>> {
        let mut days = BTreeSet::new();
        for table in daily_tables() {
            let found = self.all(&format!("SELECT DISTINCT day FROM {table}"), [], |row| row.get::<_, String>(0))?;
            days.extend(found.iter().filter_map(|day| day.parse::<Date>().ok()));
        }
        Ok(days.into_iter().collect())
    }

    /// About how many bytes each day of the journal takes, oldest first.
    pub fn journal_weights(&self) -> Result<Vec<(Date, i64)>> {
        let mut days = BTreeMap::new();
        for source in Source::ALL.iter().map(|source| source.declared()) {
            let Retention::WithDay { bytes, percent } = source.retention else { continue };
            let table = source.table;
            let sql = match source.index.column().filter(|_| percent > 0) {
                None => format!("SELECT day, {bytes} * count(*) FROM {table} GROUP BY day"),
                Some(column) => format!(
                    "SELECT day, sum({bytes} + coalesce(octet_length(entry_texts.text), 0) * {percent} / 100) FROM {table}
                     LEFT JOIN entries ON entries.{column} = {table}.id
                     LEFT JOIN entry_texts ON entry_texts.id = entries.id GROUP BY day"
                ),
            };
            for (day, weight) in self.all(&sql, [], |row| Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1)?)))? {
                let Ok(day) = day.parse::<Date>() else { continue };
                *days.entry(day).or_default() += weight;
            }
        }
        Ok(days.into_iter().collect())
    }

    /// Deletes all that the journal holds of a day. A segment stays while it has media, or a passage on another day.
    pub fn erase_day(&self, day: Date) -> Result<()> {
        let erase = |table| self.run(&format!("DELETE FROM {table} WHERE day = ?"), [day.to_string()]).map(drop);
        let emptied = "DELETE FROM segments WHERE day <= ? AND bytes = 0
                       AND NOT EXISTS (SELECT 1 FROM passages WHERE segment = segments.id)";
        self.atomically(|| {
            daily_tables().try_for_each(erase)?;
            self.run(emptied, [day.to_string()]).map(drop)
        })
    }
}
