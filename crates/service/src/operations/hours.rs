//! Where the time went: reports, the timesheet and the standup.

use jiff::ToSpan;
use jiff::civil::Date;
use nisse_filing::{Decimals, spreadsheet, text_cell};
use nisse_journal::{Standup, TimeReport, TimesheetRow};
use nisse_settings::When;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Operation, Registry, Request, Route, Service};

/// With no day named and nothing done today, a standup looks this far back.
const DAYS_BACK: i64 = 7;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<Days>();
    registry.add::<GetStandup>();
}

/// Some days, to add up.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Days {
    /// Such as yesterday or 2026-03-14. Today unless given.
    #[schemars(with = "Option<String>")]
    pub day: Option<When>,
    /// The seven days that end with that day.
    pub week: bool,
    /// Instead, the days from this one on, such as 2026-03-14, monday, 30d, or the first of 2026-03 or of 2026.
    pub since: String,
    /// And up to the end of this one, or else of today.
    pub until: String,
    /// In a timesheet, write 1,50 and part the cells with semicolons.
    pub decimal_comma: bool,
}

impl Days {
    /// The first and the last. With only an end, the first is the earliest that there is.
    pub fn extent(&self) -> Result<[Date; 2], Error> {
        let (since, until, day) = (
            super::papers::days(&self.since)?,
            super::papers::days(&self.until)?,
            self.day.unwrap_or(When::TODAY).day(),
        );
        if since.or(until).is_none() {
            return Ok([if self.week { day.saturating_sub(6.days()) } else { day }, day]);
        }
        let (first, last) = (since.map_or(Date::ZERO, |[first, _]| first), until.map_or(day, |[_, last]| last));
        match self.day.is_some() || self.week {
            true => Err(Error::BadRequest("name a day or a week, or else since and until".to_owned())),
            false if first > last => Err(Error::BadRequest("the time to report ends before it begins".to_owned())),
            false => Ok([first, last]),
        }
    }

    /// A row of CSV for each day and project.
    pub fn timesheet(&self, service: &Service) -> Result<Vec<u8>, Error> {
        let ([first, last], decimals) =
            (self.extent()?, if self.decimal_comma { Decimals::Comma } else { Decimals::Point });
        let row = |TimesheetRow { day, project, seconds, work }| {
            let hours = decimals.written(&format!("{:.2}", seconds as f64 / 3600.0));
            [
                day.to_string(),
                text_cell(&project.unwrap_or_default()),
                hours,
                seconds.to_string(),
                text_cell(&work.join("; ")),
            ]
        };
        let rows = nisse_journal::timesheet(&service.store()?, first, last)?.into_iter().map(row);
        spreadsheet(["date", "project", "hours", "seconds", "work"], rows, decimals).map_err(Error::failed)
    }
}

impl Request for Days {
    type Answer = TimeReport;
    const ROUTE: Route = Route::get("/api/report", "The time by project, site and app");
}

impl Operation for Days {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let [first, last] = self.extent()?;
        Ok(nisse_journal::report(&service.store()?, first, last)?)
    }
}

/// Asks what was worked on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetStandup {
    /// Such as yesterday or 2026-03-14. Unless given, today or else the last day of the past week that has any work.
    #[schemars(with = "Option<String>")]
    pub day: Option<When>,
}

impl Request for GetStandup {
    type Answer = Standup;
    const ROUTE: Route = Route::get("/api/standup", "What was worked on in a day, ready to paste");
}

impl Operation for GetStandup {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (store, day) = (service.store()?, self.day.unwrap_or(When::TODAY).day());
        let wanted = nisse_journal::standup(&store, day)?;
        for back in (1..=DAYS_BACK).filter(|_| self.day.is_none() && wanted.topics.is_empty()) {
            let earlier = nisse_journal::standup(&store, day.saturating_sub(back.days()))?;
            if !earlier.topics.is_empty() {
                return Ok(earlier);
            }
        }
        Ok(wanted)
    }
}
