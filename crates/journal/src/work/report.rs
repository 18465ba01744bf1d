//! Where the time went, added up. The fields are public names.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use jiff::civil::Date;
use nisse_privacy::site_of;
use nisse_store::{Result, Store};
use serde::Serialize;

use super::Matcher;
use super::stays::{Stay, days, stays};
use super::topics::topics;

/// Titles named for an app or a block.
const TITLES: usize = 5;

/// How long one title was in front.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct TitleTime {
    /// The title.
    pub title: String,
    /// How long.
    pub seconds: i64,
}

/// How long one app was in front.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct AppTime {
    /// Its name; `private` for the excluded windows, `desktop` for none, and `elsewhere` for time that was added.
    pub app: String,
    /// How long.
    pub seconds: i64,
    /// The titles that were longest in front.
    pub titles: Vec<TitleTime>,
}

/// How long one project took.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ProjectTime {
    /// Its name, or null for the time that belongs to none.
    pub project: Option<String>,
    /// How long.
    pub seconds: i64,
    /// The same by day.
    #[schemars(with = "BTreeMap<String, i64>")]
    pub days: BTreeMap<Date, i64>,
}

/// How long one site was in front.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct SiteTime {
    /// Its host, or null for the time on no known site.
    pub site: Option<String>,
    /// How long.
    pub seconds: i64,
}

/// Where the time went. Each list adds up to `seconds`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct TimeReport {
    /// The time at the machine, and the time that was added.
    pub seconds: i64,
    /// The same by project, longest first.
    pub projects: Vec<ProjectTime>,
    /// By site.
    pub sites: Vec<SiteTime>,
    /// By app.
    pub apps: Vec<AppTime>,
    /// By day.
    #[schemars(with = "BTreeMap<String, i64>")]
    pub days: BTreeMap<Date, i64>,
    /// The seconds of each kind of gap: `away`, `locked`, `asleep` and `paused`.
    pub gaps: BTreeMap<&'static str, i64>,
}

/// Whole seconds for each key, longest first. They add up to the whole's, as it is rounded.
pub(crate) fn totals<'a, K: Ord>(
    stays: impl IntoIterator<Item = &'a Stay>,
    key: impl Fn(&'a Stay) -> K,
) -> Vec<(K, i64)> {
    let mut lengths: BTreeMap<K, SignedDuration> = BTreeMap::new();
    stays.into_iter().for_each(|stay| *lengths.entry(key(stay)).or_default() += stay.length());
    let whole = lengths.values().sum::<SignedDuration>().as_secs_f64().round() as i64;
    let left_over = whole - lengths.values().map(|length| length.as_secs()).sum::<i64>();
    let mut lengths: Vec<_> = lengths.into_iter().collect();
    lengths.sort_by_key(|(_, length)| -length.subsec_nanos());
    let rounded =
        |(rank, (key, length)): (i64, (K, SignedDuration))| (key, length.as_secs() + i64::from(rank < left_over));
    let mut seconds: Vec<(K, i64)> = (0..).zip(lengths).map(rounded).collect();
    seconds.sort_by_key(|(_, seconds)| -seconds);
    seconds
}

/// Those that have any time.
fn longest_first<K>(seconds: impl IntoIterator<Item = (K, i64)>) -> Vec<(K, i64)> {
    let mut seconds: Vec<_> = seconds.into_iter().filter(|(_, seconds)| *seconds > 0).collect();
    seconds.sort_by_key(|(_, seconds)| -seconds);
    seconds
}

pub(crate) fn titles<'a>(stays: impl IntoIterator<Item = &'a Stay>) -> Vec<TitleTime> {
    let titled = stays.into_iter().filter(|stay| !stay.activity.title.is_empty());
    let longest = totals(titled, |stay| &stay.activity.title).into_iter().take(TITLES);
    longest.map(|(title, seconds)| TitleTime { title: title.clone(), seconds }).collect()
}

/// A report in the making. It is given a day at a time, so that a year takes little memory.
#[derive(Default)]
struct Sums {
    projects: BTreeMap<Option<String>, BTreeMap<Date, i64>>,
    sites: BTreeMap<Option<String>, i64>,
    apps: BTreeMap<String, i64>,
    titles: BTreeMap<String, BTreeMap<String, i64>>,
    days: BTreeMap<Date, i64>,
    gaps: BTreeMap<&'static str, i64>,
}

fn add<K: Ord>(sums: &mut BTreeMap<K, i64>, more: Vec<(K, i64)>) {
    more.into_iter().for_each(|(key, seconds)| *sums.entry(key).or_default() += seconds);
}

impl Sums {
    fn add_day(&mut self, day: Date, stays: &[Stay]) {
        let present = || stays.iter().filter(|stay| stay.activity.doing.is_present());
        for (project, seconds) in longest_first(totals(present(), |stay| stay.project.clone())) {
            self.projects.entry(project).or_default().insert(day, seconds);
        }
        for ((app, title), seconds) in totals(present(), |stay| (stay.app(), &stay.activity.title)) {
            if !title.is_empty() {
                add(self.titles.entry(app.to_owned()).or_default(), vec![(title.clone(), seconds)]);
            }
        }
        add(&mut self.sites, totals(present(), |stay| site_of(&stay.activity.url)));
        add(&mut self.apps, totals(present(), |stay| stay.app().to_owned()));
        add(&mut self.days, totals(present(), |_| day));
        let gaps = stays.iter().filter(|stay| !stay.activity.doing.is_present());
        add(&mut self.gaps, totals(gaps, |stay| stay.activity.doing.word()));
    }

    fn into_report(mut self) -> TimeReport {
        let project =
            |(project, days): (_, BTreeMap<Date, i64>)| ProjectTime { project, seconds: days.values().sum(), days };
        let mut projects: Vec<ProjectTime> = self.projects.into_iter().map(project).collect();
        projects.sort_by_key(|project| -project.seconds);
        let app = |(app, seconds)| {
            let titles = longest_first(self.titles.remove(&app).unwrap_or_default()).into_iter().take(TITLES);
            AppTime { app, seconds, titles: titles.map(|(title, seconds)| TitleTime { title, seconds }).collect() }
        };
        TimeReport {
            seconds: self.days.values().sum(),
            projects,
            sites: longest_first(self.sites).into_iter().map(|(site, seconds)| SiteTime { site, seconds }).collect(),
            apps: longest_first(self.apps).into_iter().map(app).collect(),
            days: self.days,
            gaps: self.gaps,
        }
    }
}

/// Where the time went from one day to another.
pub fn report(store: &Store, first: Date, last: Date) -> Result<TimeReport> {
    let (projects, mut sums) = (Matcher::load(store)?, Sums::default());
    for day in days(store, first, last)? {
        sums.add_day(day, &stays(store, day, &projects)?);
    }
    Ok(sums.into_report())
}

/// One project's time on one day.
#[derive(Clone, Debug, PartialEq)]
pub struct TimesheetRow {
    /// The day.
    pub day: Date,
    /// The project, or none for the rest of the time.
    pub project: Option<String>,
    /// How long.
    pub seconds: i64,
    /// What took longest. The rest of the time is not described, since a timesheet is for others.
    pub work: Vec<String>,
}

/// A row for each day and project.
pub fn timesheet(store: &Store, first: Date, last: Date) -> Result<Vec<TimesheetRow>> {
    let (projects, mut rows) = (Matcher::load(store)?, Vec::new());
    for day in days(store, first, last)? {
        let mut stays = stays(store, day, &projects)?;
        stays.retain(|stay| stay.activity.doing.is_present());
        let topics = topics(&stays);
        for (project, seconds) in longest_first(totals(&stays, |stay| stay.project.clone())) {
            let topic = topics.iter().find(|topic| topic.is_project && Some(&topic.name) == project.as_ref());
            let work = topic.map(|topic| topic.highlights.iter().take(TITLES).cloned().collect());
            rows.push(TimesheetRow { day, project, seconds, work: work.unwrap_or_default() });
        }
    }
    Ok(rows)
}
