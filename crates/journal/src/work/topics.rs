//! What was worked on, with what shows it. The standup, the digests and the timesheet all tell this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use nisse_privacy::site_of;
use nisse_store::Doing;
use serde::Serialize;

use super::report::totals;
use super::stays::Stay;
use super::subjects::{file_in, repository_of, subject};

/// Seconds that something must have had to be named, if anything has had that many.
const WORTH_NAMING: i64 = 30;

/// A page that was read. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct PageRead {
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
}

/// A project; or, of the time that belongs to none, a repository, a site or an app. The fields are public names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Topic {
    /// What it is called.
    pub name: String,
    /// It is one of the owner's projects.
    pub is_project: bool,
    /// How long it took.
    pub seconds: i64,
    /// The subjects of the owner's commits in its repositories, oldest first.
    pub commits: Vec<String>,
    /// The files that were open, longest first.
    pub files: Vec<String>,
    /// The pages.
    pub pages: Vec<PageRead>,
    /// The titles of other windows.
    pub windows: Vec<String>,
    /// What the owner has noted of the time that they added.
    pub notes: Vec<String>,
    /// All of these but the commits, longest first.
    #[serde(skip)]
    pub(crate) highlights: Vec<String>,
    #[serde(skip)]
    pub(crate) repositories: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    File(String),
    Page(String),
    Window(String),
    Note(String),
}

fn sign_of(stay: &Stay) -> Option<Sign> {
    let (activity, subject) = (&stay.activity, Some(subject(&stay.activity)).filter(|it| !it.is_empty()));
    match file_in(activity) {
        _ if activity.doing == Doing::Elsewhere => subject.map(Sign::Note),
        Some(file) => Some(Sign::File(file)),
        None if !activity.url.is_empty() => Some(Sign::Page(subject.unwrap_or_else(|| activity.url.clone()))),
        // A terminal's title is its prompt.
        None => subject.filter(|title| activity.folder.is_empty() && !title.contains(": ~")).map(Sign::Window),
    }
}

fn describe(mut topic: Topic, stays: &[&Stay]) -> Topic {
    let signs = totals(stays.iter().copied(), sign_of);
    let longest = signs.iter().find(|(sign, _)| sign.is_some()).map_or(0, |(_, seconds)| *seconds);
    let least = WORTH_NAMING.min(longest / 4);
    for sign in signs.into_iter().filter(|(_, seconds)| *seconds >= least).filter_map(|(sign, _)| sign) {
        let (Sign::File(name) | Sign::Page(name) | Sign::Window(name) | Sign::Note(name)) = &sign;
        topic.highlights.push(name.clone());
        match &sign {
            Sign::File(_) => topic.files.push(name.clone()),
            Sign::Window(_) => topic.windows.push(name.clone()),
            Sign::Note(_) => topic.notes.push(name.clone()),
            Sign::Page(_) => {
                let its = stays.iter().find(|stay| stay.activity.title.contains(name) && !stay.activity.url.is_empty());
                topic
                    .pages
                    .push(PageRead { title: name.clone(), url: its.map_or(name, |stay| &stay.activity.url).clone() });
            }
        }
    }
    topic
}

/// The topics of some stays, longest first. Private time has none, unless the owner gave it to a project.
pub(crate) fn topics(stays: &[Stay]) -> Vec<Topic> {
    let folders: BTreeSet<&str> = stays.iter().map(|stay| &*stay.activity.folder).collect();
    let repositories: BTreeMap<&str, PathBuf> =
        folders.into_iter().filter_map(|it| Some((it, repository_of(it)?))).collect();
    let repository = |stay: &Stay| repositories.get(&*stay.activity.folder);
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut groups: BTreeMap<(bool, String), Vec<&Stay>> = BTreeMap::new();
    for stay in stays.iter().filter(|stay| stay.project.is_some() || stay.activity.doing == Doing::Window) {
        let name = stay
            .project
            .clone()
            .or_else(|| repository(stay).map(|top| name_of(top)))
            .or_else(|| site_of(&stay.activity.url));
        groups.entry((stay.project.is_some(), name.unwrap_or_else(|| stay.app().to_owned()))).or_default().push(stay);
    }
    let topic = |((is_project, name), stays): (_, Vec<&Stay>)| {
        let seconds = totals(stays.iter().copied(), |_| ()).pop().map_or(0, |(_, seconds)| seconds);
        let repositories = stays.iter().filter_map(|stay| repository(stay).cloned()).collect();
        describe(Topic { name, is_project, seconds, repositories, ..Topic::default() }, &stays)
    };
    let mut topics: Vec<Topic> = groups.into_iter().map(topic).filter(|topic| topic.seconds > 0).collect();
    topics.sort_by_key(|topic| -topic.seconds);
    topics
}
