//! Plasma's D-Bus runner.

use std::collections::HashMap;
use std::sync::Arc;

use zbus::zvariant::Value;

use super::finder::{Finder, Found};

/// KRunner's `CategoryRelevance::Moderate`: below an app whose name is typed.
const MODERATE: i32 = 50;

/// An id, a text, an icon, the category's relevance, its own from 0 to 1, and more by name.
type Match = (String, String, String, i32, f64, HashMap<&'static str, Value<'static>>);

pub(super) struct Runner(pub Arc<Finder>);

#[zbus::interface(name = "org.kde.krunner1")]
impl Runner {
    fn actions(&self) -> Vec<(String, String, String)> {
        Vec::new()
    }

    #[zbus(name = "Match")]
    async fn matches(&self, query: String) -> Vec<Match> {
        let ranked = |(rank, Found { id, name, description, icon }): (u8, Found)| {
            let more = HashMap::from([("subtext", Value::from(description))]);
            (id, name, icon.to_owned(), MODERATE, 0.9 - 0.1 * f64::from(rank), more)
        };
        (0..).zip(self.0.find(query).await).map(ranked).collect()
    }

    async fn run(&self, id: String, _action: String) {
        self.0.open(&id).await;
    }
}
