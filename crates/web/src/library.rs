//! What may be looked up, with or without a daemon. The requests' fields are public names.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use nisse_journal::Day;
use nisse_recall::Hit;
use nisse_settings::When;
use nisse_store::Within;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::refusal::Refusal;
use crate::status::Status;

/// The most hits that one search gives.
pub const MOST_HITS: u32 = 200;

/// Answers questions, and changes nothing. The calls may block.
pub trait Library: Send + Sync + 'static {
    /// How nisse is doing.
    fn status(&self) -> Result<Status, Refusal>;
    /// Searches.
    fn recall(&self, request: &RecallRequest) -> Result<Vec<Hit>, Refusal>;
    /// Tells of a day.
    fn day(&self, request: &DayRequest) -> Result<Day, Refusal>;
}

/// A search.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecallRequest {
    /// Words, or a description. Words in double quotes must stand exactly so.
    pub query: String,
    /// Such as 3d (ago), yesterday, tuesday, 2026-03-14 or 2026-03-14T09:00.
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
    /// Search by words alone, not by meaning.
    #[serde(default)]
    pub words_only: bool,
}

/// A day, or a part of one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DayRequest {
    /// Such as yesterday, tuesday or 2026-03-14. Today unless given.
    #[schemars(with = "Option<String>")]
    pub day: Option<When>,
    /// Only from this time of that day, such as 12:00.
    #[schemars(with = "Option<String>")]
    pub from: Option<nisse_settings::ClockTime>,
    /// Only up to this time of that day.
    #[schemars(with = "Option<String>")]
    pub to: Option<nisse_settings::ClockTime>,
}

impl RecallRequest {
    /// What it covers.
    pub fn within(&self) -> Result<Within, Refusal> {
        let time = self.since.map_or(Timestamp::MIN, When::start)..self.until.map_or(Timestamp::MAX, When::end);
        if time.is_empty() {
            return Err(Refusal::BadRequest("the time to search ends before it begins".to_owned()));
        }
        Ok(Within { time, app: self.app.clone().unwrap_or_default(), documents: self.documents_only })
    }

    /// How many hits it wants.
    pub fn limit(&self) -> Result<u32, Refusal> {
        let limit = Some(self.limit.unwrap_or(10)).filter(|limit| (1..=MOST_HITS).contains(limit));
        limit.ok_or_else(|| Refusal::BadRequest(format!("the limit must be from 1 to {MOST_HITS}")))
    }
}

impl DayRequest {
    /// The day, and the times of it that are wanted.
    pub fn extent(&self) -> (Date, Range<jiff::civil::Time>) {
        let time =
            self.from.map_or(jiff::civil::Time::MIN, |from| from.0)..self.to.map_or(jiff::civil::Time::MAX, |to| to.0);
        (self.day.unwrap_or(When::TODAY).day(), time)
    }
}
