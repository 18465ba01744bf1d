//! The ledger, and what can be done to a line of it.

use std::path::PathBuf;

use jiff::Timestamp;
use nisse_filing::{Ledger, Report, Restoration, Scope};
use nisse_store::{Filing, FilingId, Page, RunId, RunKind, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::home::setup;
use crate::{Error, Operation, Registry, Request, Route, Service};

const MOST_LINES: u32 = 200;
const LONGEST_SEARCH: usize = 200;
/// Files that a preview reads, and files left alone that it lists.
const PREVIEWED: usize = 50;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<Browse>();
    registry.add::<Accept>();
    registry.add::<Correct>();
    registry.add::<Rename>();
    registry.add::<Unaccept>();
    registry.add::<Undo>();
    registry.add::<ListRuns>();
    registry.add::<MakePreview>();
}

/// A line of the ledger.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Filing")]
pub struct Line {
    id: i64,
    /// When it was filed.
    #[schemars(with = "String")]
    at: Timestamp,
    state: State,
    /// Why it went where it did, a sentence each.
    grounds: Vec<String>,
    #[serde(flatten)]
    report: Report,
}

impl From<Filing> for Line {
    fn from(Filing { id, at, state, file, .. }: Filing) -> Self {
        let report = Report::from(file);
        Self { id: id.0, at, state, grounds: report.grounds.clone(), report }
    }
}

/// A page of the ledger, newest first.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Filings")]
pub struct Lines {
    filings: Vec<Line>,
    /// The next page's `before`, if there is one.
    next: Option<i64>,
}

/// Searches the ledger.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Browse {
    /// Only what wants a look.
    pub look: bool,
    /// Words that must each be in a name, the category, the title or the summary; 200 characters at most.
    pub search: String,
    /// Only lines with a lower id.
    pub before: Option<i64>,
    /// From 1 to 200; 25 unless given.
    pub limit: Option<u32>,
}

impl Request for Browse {
    type Answer = Lines;
    const ROUTE: Route = Route::get("/api/filings", "Search the ledger, a page at a time");
}

impl Operation for Browse {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let Self { look, search, before, limit } = self;
        let limit = limit.unwrap_or(25);
        if !(1..=MOST_LINES).contains(&limit) || search.chars().count() > LONGEST_SEARCH {
            return Err(Error::BadRequest(format!(
                "the limit is from 1 to {MOST_LINES}, and a search {LONGEST_SEARCH} characters at most"
            )));
        }
        let (store, page) =
            (service.store()?, Page { look, search: &search, before: before.map(FilingId), limit: limit + 1 });
        let mut filings = store.page(&page)?;
        let in_place = filings.iter().filter(|filing| filing.state.is_in_place());
        if service.catch_up_on(&store, in_place.map(|filing| filing.file.place.as_path()))? {
            filings = store.page(&page)?;
        }
        let more = filings.len() > limit as usize;
        filings.truncate(limit as usize);
        Ok(Lines {
            next: filings.last().filter(|_| more).map(|last| last.id.0),
            filings: filings.into_iter().map(Line::from).collect(),
        })
    }
}

/// Takes the mark off a file that wanted a look.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    /// A line of the ledger.
    pub id: i64,
}

impl Request for Accept {
    type Answer = Line;
    const ROUTE: Route = Route::post("/api/filings/accept", "Take the mark off a file that wanted a look");
}

impl Operation for Accept {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        change(service, self.id, Ledger::accept)
    }
}

/// Puts that mark back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unaccept {
    /// A line of the ledger.
    pub id: i64,
}

impl Request for Unaccept {
    type Answer = Line;
    const ROUTE: Route = Route::post("/api/filings/unaccept", "Mark a file as wanting a look again");
}

impl Operation for Unaccept {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        change(service, self.id, Ledger::unaccept)
    }
}

/// Moves a file to another category.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Correct {
    /// A line of the ledger.
    pub id: i64,
    /// Where it belongs.
    pub category: String,
}

impl Request for Correct {
    type Answer = Line;
    const ROUTE: Route =
        Route::post("/api/filings/correct", "Move a file to another category; similar files will follow");
}

impl Operation for Correct {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        change(service, self.id, |ledger, id| {
            ledger.correct_filing(ledger.in_place(id)?, &self.category, &service.settings()).map(drop)
        })
    }
}

/// Renames a filed file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    /// A line of the ledger.
    pub id: i64,
    /// Without an extension, the old one is kept.
    pub name: String,
}

impl Request for Rename {
    type Answer = Line;
    const ROUTE: Route = Route::post("/api/filings/rename", "Rename a filed file");
}

impl Operation for Rename {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        change(service, self.id, |ledger, id| ledger.rename(id, &self.name))
    }
}

fn change(
    service: &Service,
    id: i64,
    change: impl FnOnce(&Ledger, FilingId) -> Result<(), nisse_filing::Error>,
) -> Result<Line, Error> {
    let ledger = service.ledger()?;
    change(&ledger, FilingId(id))?;
    Ok(ledger.store().filing(FilingId(id))?.ok_or(nisse_filing::Error::NoFiling(id))?.into())
}

/// One of the four; with none, the last run.
#[derive(Default, Deserialize, JsonSchema)]
// A misspelt field must not fall through to undoing the last run.
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// A filed file, by its new or old path or name.
    pub file: Option<PathBuf>,
    /// A line of the ledger.
    pub id: Option<i64>,
    /// A run, by its number.
    pub run: Option<i64>,
    /// Everything that is filed.
    pub all: Option<bool>,
}

/// The result of an undo.
#[derive(Serialize, JsonSchema)]
pub struct Undone {
    /// How many files are back.
    pub restored: usize,
    /// How many could not be put back.
    pub failed: usize,
    /// Each of them.
    pub files: Vec<Restoration>,
}

impl Request for Undo {
    type Answer = Undone;
    const ROUTE: Route = Route::post("/api/undo", "Put files back");
}

impl Operation for Undo {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let scope = match (self.file, self.id, self.run, self.all.unwrap_or(false)) {
            (None, None, None, false) => Scope::LastRun,
            (Some(file), None, None, false) => Scope::File(file),
            (None, Some(id), None, false) => Scope::Filing(FilingId(id)),
            (None, None, Some(run), false) => Scope::Run(RunId(run)),
            (None, None, None, true) => Scope::All,
            _ => return Err(Error::BadRequest("give only one of file, id, run and all".to_owned())),
        };
        let files = service.ledger()?.undo(&scope)?;
        let restored = files.iter().filter(|file| file.restored).count();
        Ok(Undone { restored, failed: files.len() - restored, files })
    }
}

/// Asks what can be undone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListRuns {}

/// A run of which something can be undone.
#[derive(Serialize, JsonSchema)]
pub struct Run {
    id: i64,
    kind: RunKind,
    /// When it began.
    #[schemars(with = "String")]
    at: Timestamp,
    /// How many of its files are where it put them.
    files: u32,
}

impl Request for ListRuns {
    type Answer = Vec<Run>;
    const ROUTE: Route = Route::get("/api/runs", "The last ten runs that can be undone, newest first");
}

impl Operation for ListRuns {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let runs = service.store()?.runs(10)?.into_iter();
        Ok(runs.map(|run| Run { id: run.id.0, kind: run.kind, at: run.at, files: run.files }).collect())
    }
}

/// A dry run on the daemon's inboxes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MakePreview {}

/// A dry run.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Preview {
    /// What would become of the first files.
    pub files: Vec<Report>,
    /// How many others there are.
    pub more: usize,
}

impl Request for MakePreview {
    type Answer = Preview;
    const ROUTE: Route = Route::post("/api/preview", "Say what filing the inboxes now would do, and move nothing");
}

impl Operation for MakePreview {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (setup, inboxes) =
            (setup((*service.settings()).clone(), true), service.running_daemon()?.filing.progress().surveyed);
        let mut filer = service.home.filer_in_absence()?;
        let (mut files, mut left_alone, mut all) = (Vec::new(), Vec::new(), 0);
        for inbox in &inboxes {
            let mut survey = filer.survey(inbox, &setup.settings)?;
            all += survey.ready_files() + survey.skipped.len();
            left_alone.extend(survey.skip_reports());
            survey.put_off(survey.ready_paths().get(PREVIEWED.saturating_sub(files.len())..).unwrap_or_default());
            filer.file(inbox, survey, &setup, &mut files)?;
        }
        files.extend(left_alone.into_iter().take(PREVIEWED));
        Ok(Preview { more: all.saturating_sub(files.len()), files })
    }
}
