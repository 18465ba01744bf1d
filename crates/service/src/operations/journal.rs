//! The journal's days, its missions, and forgetting.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use nisse_journal::{Day, Forgetting, Forgotten, SavedText};
use nisse_settings::When;
use nisse_store::Mission;
use nisse_work::{Crew, Priority};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::forgetting::{Folders, forget};
use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<DayRequest>();
    registry.add::<GetSavedText>();
    registry.add::<Forgetting>();
    registry.add::<ListMissions>();
    registry.add::<NewMission>();
    registry.add::<FinishMission>();
    registry.add::<ReopenMission>();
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

impl DayRequest {
    /// The day, and the times of it that are wanted.
    pub fn extent(&self) -> (Date, Range<Time>) {
        let time = self.from.map_or(Time::MIN, |from| from.0)..self.to.map_or(Time::MAX, |to| to.0);
        (self.day.unwrap_or(When::TODAY).day(), time)
    }
}

impl Request for DayRequest {
    type Answer = Day;
    const ROUTE: Route = Route::get("/api/day", "A day's timeline, entries, digests and speech");
}

impl Operation for DayRequest {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (day, time) = self.extent();
        Ok(nisse_journal::day(&service.store()?, day, &time)?)
    }
}

/// Asks for the text of a moment or a visit.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSavedText {
    /// Its `time`, exactly.
    #[schemars(with = "String")]
    pub time: Timestamp,
}

impl Request for GetSavedText {
    type Answer = SavedText;
    const ROUTE: Route = Route::get("/api/day/text", "The text that is saved of a moment or a visit");
}

impl Operation for GetSavedText {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let saved = nisse_journal::saved_text(&service.store()?, self.time)?;
        saved.ok_or_else(|| Error::NotFound("the journal has no moment at that time".to_owned()))
    }
}

impl Request for Forgetting {
    type Answer = Forgotten;
    const ROUTE: Route = Route::post("/api/forget", "Remove whatever fits all that is given");
}

impl Operation for Forgetting {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let run = |folders: Folders| {
            let (store, settings, crew) = (service.store()?, service.settings(), Crew::new(Priority::Normal));
            forget(&service.jobs.journal(&store, &settings, &crew), &self, &folders)
        };
        match &service.daemon {
            Some(daemon) => daemon.while_forgetting(|| {
                run(Folders::beside_recorder(service.paths(), &self, || daemon.capture.cut_segment()))
            }),
            None => run(Folders::new(service.paths())),
        }
    }
}

/// Lists the missions.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListMissions {
    /// Those that are done too.
    pub all: bool,
}

impl Request for ListMissions {
    type Answer = Vec<Mission>;
    const ROUTE: Route = Route::get("/api/missions", "The open missions");
}

impl Operation for ListMissions {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.store()?.missions(self.all)?)
    }
}

/// Adds a mission.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMission {
    /// 200 characters at most.
    pub text: String,
    /// From 1, which comes first, to 9; 3 unless given.
    pub priority: Option<u8>,
}

impl Request for NewMission {
    type Answer = Mission;
    const ROUTE: Route = Route::post("/api/missions", "Add a mission");
}

impl Operation for NewMission {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(nisse_journal::add_mission(&service.store()?, &self.text, self.priority.unwrap_or(3))?)
    }
}

/// Marks a mission as done.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishMission {
    /// Its number.
    pub id: i64,
}

impl Request for FinishMission {
    type Answer = Mission;
    const ROUTE: Route = Route::post("/api/missions/done", "Mark a mission as done");
}

impl Operation for FinishMission {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let unknown =
            || Error::NotFound(format!("there is no open mission {}; `nisse mission list` lists them", self.id));
        service.store()?.finish_mission(self.id, Timestamp::now())?.ok_or_else(unknown)
    }
}

/// Opens a finished mission again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReopenMission {
    /// Its number.
    pub id: i64,
}

impl Request for ReopenMission {
    type Answer = Mission;
    const ROUTE: Route = Route::post("/api/missions/reopen", "Open a finished mission again");
}

impl Operation for ReopenMission {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let unknown = || {
            Error::NotFound(format!("there is no finished mission {}; `nisse mission list --all` lists them", self.id))
        };
        service.store()?.reopen_mission(self.id)?.ok_or_else(unknown)
    }
}
