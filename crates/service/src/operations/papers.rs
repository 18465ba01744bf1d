//! The files by their facts: lists, sums, and what they can be filtered by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use nisse_filing::{Decimals, Listed, Total, owed_since, parties_called};
use nisse_recall::Query;
use nisse_settings::{Kinds, When};
use nisse_store::{Facet, FilingId, LocalTime, PaperFilter, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

const MOST_PAPERS: u32 = 500;
/// Folders that are offered to filter by.
const MOST_FOLDERS: usize = 200;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListPapers>();
    registry.add::<GetFacets>();
}

/// Selects files, filed or in the owner's folders.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListPapers {
    /// Words that must all be in a file's name, or all in its text.
    pub search: String,
    /// Kinds, with commas between.
    pub kind: String,
    /// Words of the party's name.
    pub party: String,
    /// `party` is its whole name.
    pub whole_name: bool,
    /// By the paper's own date: a year, a month (2026-03), a day, or a time ago (90d).
    pub since: String,
    /// Written the same way, and included to its end.
    pub until: String,
    /// Only what is in this folder or below it.
    pub folder: Option<PathBuf>,
    /// Only unpaid bills, by their due dates. Those that were due over 30 days ago are left out.
    pub due: bool,
    /// Only what wants a look.
    pub look: bool,
    /// How many to pass over.
    pub offset: u32,
    /// From 1 to 500; 50 unless given.
    pub limit: Option<u32>,
    /// For a table: write decimals with a comma, and semicolons between the cells.
    pub decimal_comma: bool,
}

/// A page of the files that are selected, the newest first.
#[derive(Serialize, JsonSchema)]
pub struct Papers {
    /// The page.
    pub papers: Vec<Listed>,
    /// How many files are selected.
    pub count: u32,
    /// Their totals, with each paper counted once.
    pub totals: Vec<Total>,
    /// How many more would be selected if they had a date.
    pub undated: u32,
    /// How many files in the owner's folders have yet to be read.
    pub unread: u32,
}

/// The first and the last day of a year, a month, or the day that a time falls on.
pub(super) fn days(typed: &str) -> Result<Option<[Date; 2]>, Error> {
    let (typed, first_of) =
        (typed.trim(), |rest: &str| Date::strptime("%Y-%m-%d", typed.trim().replace('/', "-") + rest).ok());
    if let Some(first) = first_of("-01-01").filter(|_| typed.len() == 4) {
        return Ok(Some([first, first.last_of_year()]));
    }
    if let Some(first) = first_of("-01").filter(|first| first.year() >= 1000) {
        return Ok(Some([first, first.last_of_month()]));
    }
    let wrong = |_| Error::BadRequest(format!("{typed:?} is no date; write it like 2025, 2025-03, 2025-03-14 or 90d"));
    (!typed.is_empty()).then(|| typed.parse::<When>().map(|when| [when.day(); 2]).map_err(wrong)).transpose()
}

impl ListPapers {
    fn filter(&self, store: &Store) -> Result<PaperFilter, Error> {
        let kinds = Kinds::new([self.kind.as_str()]).map_err(|why| Error::BadRequest(why.to_string()))?;
        let (since, until) = (days(&self.since)?.map(|[first, _]| first), days(&self.until)?.map(|[_, last]| last));
        if until.is_some() && since > until {
            return Err(Error::BadRequest("the time to list ends before it begins".to_owned()));
        }
        let parties = match self.party.trim() {
            "" => None,
            name if self.whole_name => Some(vec![name.to_owned()]),
            words => Some(parties_called(store, words)?),
        };
        Ok(PaperFilter {
            kinds: kinds.words().to_vec(),
            parties,
            since,
            until,
            undated: false,
            folder: self.folder.clone().filter(|folder| !folder.as_os_str().is_empty()),
            owed_since: self.due.then(|| owed_since(LocalTime::now().day())),
            look: self.look,
            among: (!self.search.trim().is_empty()).then(|| self.matches(store)).transpose()?,
        })
    }

    fn matches(&self, store: &Store) -> Result<Vec<FilingId>, Error> {
        if self.search.chars().count() > nisse_recall::LONGEST_QUERY {
            return Err(Error::BadRequest(format!(
                "a search may be {} characters at most",
                nisse_recall::LONGEST_QUERY
            )));
        }
        let mut ids = store.papers_named(&self.search)?;
        if let Ok(query) = Query::new(&self.search) {
            ids.extend(nisse_recall::documents_saying(store, &query)?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    fn select(&self, service: &Service, offset: u32, limit: u32) -> Result<Papers, Error> {
        let store = service.store()?;
        let mut filter = self.filter(&store)?;
        let mut papers = store.papers(&filter, offset, limit)?;
        if service.catch_up_on(&store, papers.iter().map(|paper| paper.filing.file.place.as_path()))? {
            filter = self.filter(&store)?;
            papers = store.papers(&filter, offset, limit)?;
        }
        let without_dates = PaperFilter { since: None, until: None, undated: true, ..filter.clone() };
        let is_by_facts = !filter.kinds.is_empty() || filter.parties.is_some();
        let is_dated = filter.since.or(filter.until).is_some();
        Ok(Papers {
            papers: papers.into_iter().map(Listed::from).collect(),
            count: store.count_papers(&filter)?,
            totals: store.sum_papers(&filter)?.into_iter().map(Total::from).collect(),
            undated: if is_dated && is_by_facts { store.count_papers(&without_dates)? } else { 0 },
            unread: store.count_stale()?,
        })
    }

    /// All that is selected, each paper once, the oldest first and those with no date last.
    pub fn all(&self, service: &Service) -> Result<Papers, Error> {
        let mut all = self.select(service, 0, u32::MAX)?;
        all.papers.retain(|paper| !paper.copy);
        if !self.due {
            all.papers.sort_by_cached_key(|paper| (paper.date.is_none(), paper.date.clone(), paper.id));
        }
        Ok(all)
    }

    /// The same as CSV.
    pub fn table(&self, service: &Service) -> Result<Vec<u8>, Error> {
        let decimals = if self.decimal_comma { Decimals::Comma } else { Decimals::Point };
        nisse_filing::table(&self.all(service)?.papers, decimals).map_err(Error::failed)
    }

    /// Their due dates and journeys, as iCalendar.
    pub fn calendar(&self, service: &Service) -> Result<Vec<u8>, Error> {
        let (mut papers, oldest) = (self.all(service)?.papers, owed_since(LocalTime::now().day()).to_string());
        // Old bills and journeys would fill the calendar, unless their time is what was asked for.
        let is_dated = !(self.since.is_empty() && self.until.is_empty());
        papers.retain(|paper| is_dated || paper.due.as_ref().or(paper.date.as_ref()).is_none_or(|due| *due >= oldest));
        Ok(nisse_filing::calendar(&papers, Timestamp::now()).into_bytes())
    }
}

impl Request for ListPapers {
    type Answer = Papers;
    const ROUTE: Route = Route::get("/api/papers", "The files with their facts, a page at a time, and their sums");
}

impl Operation for ListPapers {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let limit = Some(self.limit.unwrap_or(50)).filter(|limit| (1..=MOST_PAPERS).contains(limit));
        let limit = limit.ok_or_else(|| Error::BadRequest(format!("the limit is from 1 to {MOST_PAPERS}")))?;
        self.select(service, self.offset, limit)
    }
}

/// Asks what the files can be filtered by.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetFacets {}

/// A value that some files have.
#[derive(Serialize, JsonSchema)]
pub struct Count {
    /// The value.
    pub name: String,
    /// How many have it.
    pub files: u32,
}

/// What the files can be filtered by.
#[derive(Serialize, JsonSchema)]
pub struct Facets {
    kinds: Vec<Count>,
    /// Every party.
    pub parties: Vec<Count>,
    years: Vec<Count>,
    /// The topmost 200 folders that part the files.
    folders: Vec<Count>,
    /// How many bills are due and not paid.
    due: u32,
}

/// Each folder that has files of its own or in several subfolders, with all that is below it.
fn parting_folders(own: &[(String, u32)]) -> Vec<(String, u32)> {
    let mut below: BTreeMap<&Path, u32> = BTreeMap::new();
    for (folder, files) in own {
        Path::new(folder).ancestors().for_each(|above| *below.entry(above).or_default() += files);
    }
    let mut parting = below.clone();
    for (parent, files) in below.iter().filter_map(|(folder, files)| Some((folder.parent()?, files))) {
        if below.get(parent) == Some(files) {
            parting.remove(parent);
        }
    }
    let mut parting: Vec<(&Path, u32)> = parting.into_iter().collect();
    parting.sort_by_cached_key(|(folder, _)| folder.components().count());
    parting.truncate(MOST_FOLDERS);
    parting.sort();
    parting.into_iter().map(|(folder, files)| (folder.components().as_path().display().to_string(), files)).collect()
}

impl Request for GetFacets {
    type Answer = Facets;
    const ROUTE: Route = Route::get("/api/papers/facets", "The kinds, parties, years and folders that the files have");
}

impl Operation for GetFacets {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let counts =
            |values: Vec<(String, u32)>| values.into_iter().map(|(name, files)| Count { name, files }).collect();
        let owed = PaperFilter { owed_since: Some(owed_since(LocalTime::now().day())), ..PaperFilter::default() };
        let mut parties = store.facet(Facet::Party)?;
        parties.sort_by_cached_key(|(party, _)| party.to_lowercase());
        Ok(Facets {
            kinds: counts(store.facet(Facet::Kind)?),
            parties: counts(parties),
            years: counts(store.facet(Facet::Year)?),
            folders: counts(parting_folders(&store.facet(Facet::Folder)?)),
            due: store.count_papers(&owed)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_or_a_month_is_included_whole() {
        let span = |typed| days(typed).ok().flatten().map(|days| days.map(|day| day.to_string()).join(" "));
        assert_eq!(span("2024").unwrap(), "2024-01-01 2024-12-31");
        assert_eq!(span(" 2024/2").unwrap(), "2024-02-01 2024-02-29");
        assert_eq!(span("2024-02-10").unwrap(), "2024-02-10 2024-02-10");
        assert_eq!(["", "2024-13", "03/04/2024", "soon"].map(span), [None, None, None, None]);
    }

    #[test]
    fn a_folder_is_offered_where_it_parts_the_files() {
        let own = [("/h/d/tax/2024/", 2), ("/h/d/tax/2025/", 3), ("/h/s/money/invoice/", 1)]
            .map(|(path, files)| (path.to_owned(), files));
        let offered: Vec<String> =
            parting_folders(&own).iter().map(|(path, files)| format!("{path} {files}")).collect();
        assert_eq!(offered, ["/h 6", "/h/d/tax 5", "/h/d/tax/2024 2", "/h/d/tax/2025 3", "/h/s/money/invoice 1"]);
    }
}
