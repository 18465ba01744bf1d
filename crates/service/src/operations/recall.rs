//! Searching the journal and the filed documents.

use jiff::Timestamp;
use nisse_recall::Hit;
use nisse_settings::When;
use nisse_store::{Scope, Within};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Operation, Registry, Request, Route, Service};

/// The most hits that one search gives.
const MOST_HITS: u32 = 200;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<RecallRequest>();
}

/// A search.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecallRequest {
    /// Words, or a description. Words in double quotes must stand exactly so.
    pub query: String,
    /// Such as 3d (ago), yesterday, tuesday, 2025, 2026-03-14 or 2026-03-14T09:00. A paper goes by its own date.
    #[schemars(with = "Option<String>")]
    pub since: Option<When>,
    /// Written the same way. A day is included to its end.
    #[schemars(with = "Option<String>")]
    pub until: Option<When>,
    /// Only what was seen in an app whose name holds this.
    pub app: Option<String>,
    /// How many hits: 10 unless given, and 200 at most.
    pub limit: Option<u32>,
    /// Only filed documents.
    #[serde(default)]
    pub documents_only: bool,
    /// Only the journal, with what was said.
    #[serde(default)]
    pub journal_only: bool,
    /// Search by words alone, not by meaning.
    #[serde(default)]
    pub words_only: bool,
}

impl RecallRequest {
    /// What it covers.
    pub(crate) fn within(&self) -> Result<Within, Error> {
        let time = self.since.map_or(Timestamp::MIN, When::start)..self.until.map_or(Timestamp::MAX, When::end);
        if time.is_empty() {
            return Err(Error::BadRequest("the time to search ends before it begins".to_owned()));
        }
        let scope = match (self.documents_only, self.journal_only) {
            (true, true) => {
                return Err(Error::BadRequest(
                    "a search cannot be only for documents and only in the journal".to_owned(),
                ));
            }
            (true, false) => Scope::Documents,
            (false, true) => Scope::Journal,
            (false, false) => Scope::Everything,
        };
        Ok(Within { time, app: self.app.clone().unwrap_or_default(), scope })
    }

    /// How many hits it wants.
    pub fn limit(&self) -> Result<u32, Error> {
        let limit = Some(self.limit.unwrap_or(10)).filter(|limit| (1..=MOST_HITS).contains(limit));
        limit.ok_or_else(|| Error::BadRequest(format!("the limit must be from 1 to {MOST_HITS}")))
    }
}

impl Request for RecallRequest {
    type Answer = Vec<Hit>;
    const ROUTE: Route = Route::get("/api/recall", "Search the journal and the filed documents");
}

impl Operation for RecallRequest {
    const SEARCHES: bool = true;

    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        service.recall(&self)
    }
}
