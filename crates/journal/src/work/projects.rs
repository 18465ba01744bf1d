//! Which project something belongs to.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use nisse_privacy::is_on_site;
use nisse_store::{Activity, Assignment, Doing, Project, ProjectRules, Store};
use regex::{Regex, RegexBuilder};

use super::stays::by_days;
use super::subjects::parts;
use crate::scene::line;
use crate::{Error, Result};

const LONGEST_NAME: usize = 80;
const LONGEST_RULE: usize = 2000;
const LONGEST_NOTE: usize = 200;
const MOST_PROJECTS: usize = 500;
const MOST_RULES: usize = 200;
const LONGEST_STRETCH: SignedDuration = SignedDuration::from_hours(24);

/// One rule, in lower case where case does not count.
enum Rule {
    /// As it is, and as a prompt shows it.
    Folder(String, String),
    Site(String),
    Title(String),
    Pattern(Regex),
    App(String),
}

/// Every project's rules, the most telling first.
pub(crate) struct Matcher(Vec<(Rule, String)>);

fn pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).size_limit(1 << 20).build()
}

fn is_in_folder(activity: &Activity, folder: &str, from_home: &str) -> bool {
    let name = folder.rsplit('/').next().unwrap_or_default();
    let holds = |path: &str| match folder.starts_with('/') {
        true => Path::new(path).starts_with(folder) || Path::new(path).starts_with(from_home),
        false => path.split('/').any(|part| part.eq_ignore_ascii_case(folder)),
    };
    // A prompt shows its folder's path, and an editor its folder's name between dashes.
    let mut paths = activity.title.split([' ', '(', ')', '[', ']', ':']).filter(|word| word.starts_with(['/', '~']));
    let is_named = activity.url.is_empty() && (paths.any(holds) || parts(&activity.title).contains(&name));
    holds(&activity.folder) || activity.url.strip_prefix("file://").is_some_and(holds) || is_named
}

impl Rule {
    fn fits(&self, activity: &Activity, lower_title: &str) -> bool {
        let Activity { app, app_id, title, url, .. } = activity;
        match self {
            Self::Folder(folder, from_home) => is_in_folder(activity, folder, from_home),
            Self::Site(site) => !url.is_empty() && is_on_site(url, site),
            Self::Title(part) => lower_title.contains(part),
            Self::Pattern(pattern) => {
                [app, app_id, title, url].iter().any(|text| !text.is_empty() && pattern.is_match(text))
            }
            Self::App(part) => [app, app_id].iter().any(|name| name.to_lowercase().contains(part)),
        }
    }

    /// A folder says more than a title, which says more than a whole site. Of one kind, the longer says more.
    fn rank(&self) -> (u8, Reverse<usize>) {
        match self {
            Self::Folder(text, _) => (0, Reverse(text.len())),
            Self::Site(text) if text.trim_end_matches('/').rsplit("://").next().is_some_and(|it| it.contains('/')) => {
                (1, Reverse(text.len()))
            }
            Self::Title(text) => (2, Reverse(text.len())),
            Self::Site(text) => (3, Reverse(text.len())),
            Self::Pattern(_) => (4, Reverse(0)),
            Self::App(text) => (5, Reverse(text.len())),
        }
    }
}

impl Matcher {
    pub fn load(store: &Store) -> nisse_store::Result<Self> {
        let home = std::env::home_dir().unwrap_or_default();
        let folder = |folder: String| {
            let below_home = Path::new(&folder).strip_prefix(&home).map(|rest| format!("~/{}", rest.display()));
            Rule::Folder(folder.clone(), below_home.unwrap_or(folder))
        };
        let mut all = Vec::new();
        for Project { name, rules: ProjectRules { titles, apps, sites, folders, patterns }, .. } in store.projects()? {
            let rules = (folders.into_iter().map(folder))
                .chain(sites.into_iter().map(Rule::Site))
                .chain(titles.iter().map(|part| Rule::Title(part.to_lowercase())))
                .chain(patterns.iter().filter_map(|text| pattern(text).ok()).map(Rule::Pattern))
                .chain(apps.iter().map(|part| Rule::App(part.to_lowercase())));
            all.extend(rules.map(|rule| (rule, name.clone())));
        }
        all.sort_by_key(|(rule, _)| rule.rank());
        Ok(Self(all))
    }

    pub fn project_of(&self, activity: &Activity) -> Option<&str> {
        let title = Some(activity).filter(|it| it.doing == Doing::Window && !self.0.is_empty())?.title.to_lowercase();
        self.0.iter().find(|(rule, _)| rule.fits(activity, &title)).map(|(_, project)| &**project)
    }
}

/// The project with a name, in any case.
pub fn find_project(store: &Store, name: &str) -> nisse_store::Result<Option<Project>> {
    let name = line(name, LONGEST_NAME).to_lowercase();
    Ok(store.projects()?.into_iter().find(|project| project.name.to_lowercase() == name))
}

/// Adds a project, or more rules to one. A new one with no rules takes what has its name in the title or the folder.
pub fn add_project(store: &Store, name: &str, mut new: ProjectRules) -> Result<Project> {
    if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
        return Err(Error::Refused("a project's name is 1 to 80 characters long"));
    }
    if new.lists().iter().flat_map(|(_, list)| *list).any(|rule| rule.trim().is_empty() || rule.len() > LONGEST_RULE) {
        return Err(Error::Refused("what a project is known by is 1 to 2,000 characters long"));
    }
    if new.patterns.iter().any(|text| pattern(text).is_err()) {
        return Err(Error::Refused("that is no regular expression, or it looks ahead or behind, or is too large"));
    }
    let known = find_project(store, name)?;
    let mut project =
        known.clone().unwrap_or(Project { id: 0, name: line(name, LONGEST_NAME), rules: ProjectRules::default() });
    if known.is_none() && new == ProjectRules::default() {
        (new.titles, new.folders) = (vec![project.name.clone()], vec![project.name.replace('/', " ")]);
    }
    let home = std::env::home_dir().unwrap_or_default();
    for folder in &mut new.folders {
        let whole = folder.strip_prefix("~/").map_or_else(|| Path::new(folder).to_owned(), |rest| home.join(rest));
        *folder = whole.components().as_path().display().to_string();
    }
    let ProjectRules { titles, apps, sites, folders, patterns } = &mut project.rules;
    for (list, more) in
        [(titles, new.titles), (apps, new.apps), (sites, new.sites), (folders, new.folders), (patterns, new.patterns)]
    {
        for rule in more.iter().map(|rule| line(rule, LONGEST_RULE)) {
            if !list.contains(&rule) {
                list.push(rule);
            }
        }
    }
    if project.rules.lists().iter().map(|(_, list)| list.len()).sum::<usize>() > MOST_RULES {
        return Err(Error::Refused("a project may have 200 rules at most"));
    }
    match known {
        Some(_) => store.set_project_rules(project.id, &project.rules)?,
        None if store.projects()?.len() >= MOST_PROJECTS => {
            return Err(Error::Refused("there may be 500 projects at most"));
        }
        None => project.id = store.add_project(&project.name, &project.rules, Timestamp::now())?,
    }
    Ok(project)
}

/// Gives the time at the machine within a stretch to a project, or to none. With `added`, all of the stretch counts.
pub fn assign(
    store: &Store,
    time: Range<Timestamp>,
    project: Option<&Project>,
    added: bool,
    note: &str,
) -> Result<Vec<Assignment>> {
    if time.is_empty() || time.end.duration_since(time.start) > LONGEST_STRETCH {
        return Err(Error::Refused("a stretch must end after it begins, and within 24 hours"));
    }
    if time.start > Timestamp::now() {
        return Err(Error::Refused("that time has not come yet; is it on an earlier day?"));
    }
    if note.chars().count() > LONGEST_NOTE {
        return Err(Error::Refused("a note is 200 characters long at most"));
    }
    let (project, note) = (project.map(|project| project.name.clone()), line(note, LONGEST_NOTE));
    let add = |(from, to)| {
        let assignment = Assignment { id: 0, from, to, project: project.clone(), added, note: note.clone() };
        Ok(Assignment { id: store.add_assignment(&assignment)?, ..assignment })
    };
    Ok(store.atomically(|| by_days(time, &TimeZone::system()).into_iter().map(add).collect())?)
}
