//! What was worked on in a day, ready to paste.

use std::collections::BTreeSet;

use jiff::civil::Date;
use nisse_store::{Result, Store};
use serde::Serialize;

use super::commits::commits;
use super::stays::stays;
use super::subjects::repository_of;
use super::topics::{Topic, topics};
use super::{Matcher, find_project};
use crate::figures::{brief, clipped};

/// Of each kind, this many things are named.
const NAMED: usize = 5;
const PAGES: usize = 3;
const COMMITS: usize = 8;
/// What is no project is told if it had this share of the day, in hundredths.
const WORTH_TELLING: i64 = 5;

/// What was worked on. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Standup {
    /// Which day.
    #[schemars(with = "String")]
    pub day: Date,
    /// The projects that had time, and other repositories. With neither, what took longest.
    pub topics: Vec<Topic>,
    /// The same as plain text. It is empty if nothing was worked on.
    pub text: String,
}

/// A day's standup. It is for others to read, so once there are projects, other sites and apps are left out.
pub fn standup(store: &Store, day: Date) -> Result<Standup> {
    let mut topics = topics(&stays(store, day, &Matcher::load(store)?)?);
    let (whole, has_projects) =
        (topics.iter().map(|topic| topic.seconds).sum::<i64>(), topics.iter().any(|it| it.is_project));
    topics.sort_by_key(|topic| !topic.is_project);
    let mut asked = BTreeSet::new();
    for topic in &mut topics {
        // An editor's window tells no folder, so a project's own folders count too.
        if let Some(project) = find_project(store, &topic.name)?.filter(|_| topic.is_project) {
            topic.repositories.extend(project.rules.folders.iter().filter_map(|folder| repository_of(folder)));
        }
        for repository in topic.repositories.iter().filter(|repository| asked.insert((*repository).clone())) {
            topic.commits.extend(commits(repository, day));
        }
    }
    topics.retain(|topic| {
        let is_work = !has_projects || !topic.repositories.is_empty();
        topic.is_project || !topic.commits.is_empty() || is_work && topic.seconds * 100 >= whole * WORTH_TELLING
    });
    let heading = topics.first().map(|_| day.strftime("%A %-d %B").to_string());
    let text = heading.into_iter().chain(topics.iter().map(told)).collect::<Vec<_>>().join("\n\n");
    Ok(Standup { day, topics, text })
}

fn some_of(label: &str, things: &[String]) -> Option<String> {
    let named: Vec<String> = things.iter().take(NAMED).map(|thing| clipped(thing, 12)).collect();
    let more = if things.len() > NAMED { format!(" and {} more", things.len() - NAMED) } else { String::new() };
    (!things.is_empty()).then(|| format!("{label}: {}{more}", named.join(", ")))
}

fn told(topic: &Topic) -> String {
    let mut points: Vec<String> =
        topic.commits.iter().take(COMMITS).map(|subject| format!("Committed: {subject}")).collect();
    points.extend((topic.commits.len() > COMMITS).then(|| format!("More commits: {}", topic.commits.len() - COMMITS)));
    points.extend(topic.notes.iter().cloned());
    points.extend(some_of("Files", &topic.files));
    for page in topic.pages.iter().take(PAGES) {
        let title = clipped(&page.title, 14);
        points.push(if page.url.starts_with("http") && page.url != page.title {
            format!("{title}: {}", page.url)
        } else {
            title
        });
    }
    points.extend(some_of(if points.is_empty() { "Worked on" } else { "Also" }, &topic.windows));
    let points: String = points.iter().map(|point| format!("\n- {point}")).collect();
    format!("{} ({}){points}", topic.name, brief(topic.seconds))
}
