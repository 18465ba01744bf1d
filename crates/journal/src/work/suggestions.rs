//! Projects that the owner may want, from what recurs in the time that belongs to none.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::{SignedDuration, ToSpan};
use nisse_privacy::site_of;
use nisse_store::{Activity, Doing, ProjectRules, Result, Store};
use serde::Serialize;

use super::Matcher;
use super::stays::{days, stays};
use super::subjects::{repository_of, tickets};

const DAYS: i64 = 30;
const MOST: usize = 10;
/// Something recurs if it has had this long, or has been returned to this often.
const LONG: SignedDuration = SignedDuration::from_mins(15);
const OFTEN: u32 = 3;
/// On these, the first two parts of a path are a repository.
const FORGES: [&str; 4] = ["bitbucket.org", "codeberg.org", "github.com", "gitlab.com"];

/// A project that the owner may want. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Suggestion {
    /// A name for it.
    pub name: String,
    /// What would belong to it.
    pub rules: ProjectRules,
    /// How much of the last 30 days that is.
    pub seconds: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    Folder(String),
    Site(String),
    Ticket(String),
}

#[derive(Default)]
struct Recurring {
    name: String,
    clues: BTreeSet<Clue>,
    length: SignedDuration,
    returns: u32,
}

/// The most telling clue in a window, with the name that it suggests.
fn clue_in(activity: &Activity, repositories: &mut BTreeMap<String, Option<String>>) -> Option<(String, Clue)> {
    let top = |folder: &String| repository_of(folder).map(|top| top.display().to_string());
    if let Some(top) = repositories.entry(activity.folder.clone()).or_insert_with_key(top) {
        return Some((top.rsplit('/').next()?.to_owned(), Clue::Folder(top.clone())));
    }
    if let Some((key, _)) = tickets(&activity.title).next().and_then(|ticket| ticket.split_once('-')) {
        return Some((key.to_owned(), Clue::Ticket(format!("{key}-"))));
    }
    let site = site_of(&activity.url)?;
    if !FORGES.contains(&site.as_str()) {
        return Some((site.clone(), Clue::Site(site)));
    }
    let [owner, name, ..] = activity.url.split(['/', '?', '#']).skip(3).collect::<Vec<_>>()[..] else { return None };
    (!name.is_empty()).then(|| (name.to_owned(), Clue::Site(format!("{site}/{owner}/{name}"))))
}

/// What has recurred in the 30 days up to one, longest first. A folder, a site and a key with one name are one project.
pub fn suggestions(store: &Store, last: Date) -> Result<Vec<Suggestion>> {
    let (projects, mut repositories) = (Matcher::load(store)?, BTreeMap::new());
    let (mut found, mut previous) = (BTreeMap::<String, Recurring>::new(), None);
    for day in days(store, last.saturating_sub((DAYS - 1).days()), last)? {
        for stay in stays(store, day, &projects)?.iter().filter(|stay| stay.activity.doing == Doing::Window) {
            let clue = stay.project.is_none().then(|| clue_in(&stay.activity, &mut repositories)).flatten();
            let key = clue.as_ref().map(|(name, _)| name.to_lowercase());
            if let Some(((name, clue), key)) = clue.zip(key.clone()) {
                let is_return = previous.as_ref() != Some(&key);
                let recurring = found.entry(key).or_insert(Recurring { name, ..Recurring::default() });
                recurring.clues.insert(clue);
                recurring.length += stay.length();
                recurring.returns += u32::from(is_return);
            }
            previous = key;
        }
    }
    let suggest = |Recurring { name, clues, length, .. }| {
        let mut rules = ProjectRules::default();
        for clue in clues {
            match clue {
                Clue::Folder(folder) => rules.folders.push(folder),
                Clue::Site(site) => rules.sites.push(site),
                Clue::Ticket(key) => rules.titles.push(key),
            }
        }
        Suggestion { name, rules, seconds: length.as_secs() }
    };
    let mut all: Vec<Suggestion> =
        found.into_values().filter(|it| it.length >= LONG || it.returns >= OFTEN).map(suggest).collect();
    all.sort_by_key(|suggestion| -suggestion.seconds);
    all.truncate(MOST);
    Ok(all)
}
