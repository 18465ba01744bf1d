//! One file: its text, its picture, opening it, and the owner's word on its facts.

use nisse_filing::{Amendment, Listed};
use nisse_recall::Query;
use nisse_store::{FilingId, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Count;
use crate::{Error, Operation, Registry, Request, Route, Service, opening};

/// Characters of a file's text that are given to show it.
const EXCERPT: usize = 3000;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<GetText>();
    registry.add::<ReadPage>();
    registry.add::<CorrectFacts>();
    registry.add::<MarkPaid>();
    registry.add::<RenameParty>();
    registry.add::<OpenFile>();
}

/// Asks for some of a file's text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetText {
    /// A line of the ledger.
    pub id: i64,
    /// Words to find in it.
    #[serde(default)]
    pub search: String,
}

/// What the index holds of a file, redacted.
#[derive(Serialize, JsonSchema)]
pub struct Text {
    /// Its first 3,000 characters.
    opening: String,
    /// The stretch that has the words, if it has them.
    found: Option<String>,
    /// The page that they are on.
    page: Option<usize>,
}

impl Request for GetText {
    type Answer = Text;
    const ROUTE: Route = Route::get("/api/papers/text", "The opening of a file's text, and where it has some words");
}

impl Operation for GetText {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let text = service.store()?.text_of(FilingId(self.id).record())?;
        let (found, page) =
            Query::new(&self.search).ok().and_then(|query| nisse_recall::passage_for(&text, &query)).unzip();
        Ok(Text { opening: printable(&text, EXCERPT), found, page: page.flatten() })
    }
}

fn printable(text: &str, most: usize) -> String {
    let shown = text.chars().filter(|letter| !letter.is_control() || ['\n', '\t'].contains(letter));
    shown.take(most).collect::<String>().trim().to_owned()
}

/// Asks for one page of a file's text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadPage {
    /// The `id` of a hit or of a paper.
    pub id: i64,
    /// Counted from 1, and 1 unless given. A file with no pages of its own is cut into parts of some 4,000 bytes.
    pub page: Option<usize>,
}

/// One page of what the index holds of a file, redacted.
#[derive(Serialize, JsonSchema)]
pub struct PageText {
    page: usize,
    /// How many there are.
    pages: usize,
    /// Empty for a scan that has not been read.
    text: String,
}

impl Request for ReadPage {
    type Answer = PageText;
    const ROUTE: Route = Route::get("/api/papers/page", "One page of a file's text");
}

impl Operation for ReadPage {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let text = store.text_of(FilingId(listed(&store, self.id)?.id).record())?;
        let (all, page) = (nisse_recall::pages_of(&text), self.page.unwrap_or(1));
        let wanted = page.checked_sub(1).and_then(|index| all.get(index));
        let wanted = wanted.ok_or_else(|| Error::NotFound(format!("its pages are 1 to {}", all.len())))?;
        Ok(PageText { page, pages: all.len(), text: printable(wanted, usize::MAX) })
    }
}

/// A file's facts as they should be. One that is not given stays, and an empty one is taken away.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CorrectFacts {
    /// A line of the ledger.
    pub id: i64,
    /// Such as `receipt`.
    pub kind: Option<String>,
    /// The other side.
    pub party: Option<String>,
    /// As `YYYY-MM-DD`.
    pub date: Option<String>,
    /// The same.
    pub due: Option<String>,
    /// A decimal.
    pub total: Option<String>,
    /// By ISO 4217.
    pub currency: Option<String>,
    /// Its own number.
    pub number: Option<String>,
}

impl Request for CorrectFacts {
    type Answer = Listed;
    const ROUTE: Route = Route::post("/api/papers/facts", "Correct a file's facts. The file does not move");
}

impl Operation for CorrectFacts {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let Self { id, kind, party, date, due, total, currency, number } = self;
        let typed = [
            ("kind", kind),
            ("party", party),
            ("date", date),
            ("due", due),
            ("total", total),
            ("currency", currency),
            ("number", number),
        ];
        let amendments = typed.into_iter().filter_map(|(fact, typed)| Some(Amendment::new(fact, &typed?)));
        let (amendments, ledger) = (amendments.collect::<Result<Vec<_>, _>>()?, service.ledger()?);
        ledger.amend(FilingId(id), &amendments, &service.settings())?;
        service.wake_schedule();
        listed(ledger.store(), id)
    }
}

fn listed(store: &Store, id: i64) -> Result<Listed, Error> {
    Ok(store.paper(FilingId(id))?.ok_or(nisse_filing::Error::NoFiling(id))?.into())
}

/// Marks a bill as paid, or takes that back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkPaid {
    /// A line of the ledger.
    pub id: i64,
    /// Whether it is paid.
    pub paid: bool,
}

impl Request for MarkPaid {
    type Answer = Listed;
    const ROUTE: Route = Route::post("/api/papers/paid", "Mark a bill as paid, or as not paid");
}

impl Operation for MarkPaid {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let ledger = service.ledger()?;
        ledger.mark_paid(FilingId(self.id), self.paid)?;
        listed(ledger.store(), self.id)
    }
}

/// Gives a party another name, on all its papers and on later ones.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenameParty {
    /// Its name now.
    pub old: String,
    /// A new name, or that of the party to merge it with.
    pub new: String,
}

impl Request for RenameParty {
    type Answer = Count;
    const ROUTE: Route = Route::post("/api/parties/rename", "Rename a party, or merge it with another");
}

impl Operation for RenameParty {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let ledger = service.ledger()?;
        let papers = ledger.rename_party(&self.old, &self.new)?;
        let name = papers.first().map(|id| listed(ledger.store(), id.0)).transpose()?.and_then(|paper| paper.party);
        Ok(Count { name: name.unwrap_or(self.new), files: papers.len().try_into().unwrap_or(u32::MAX) })
    }
}

/// Opens a file on the desktop.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenFile {
    /// A line of the ledger.
    pub id: i64,
    /// Of a PDF, counted from 1.
    pub page: Option<usize>,
    /// Show it in its folder instead.
    #[serde(default)]
    pub in_folder: bool,
}

impl Request for OpenFile {
    type Answer = Listed;
    const ROUTE: Route = Route::post("/api/papers/open", "Open a file on the desktop, or show it in its folder");
}

impl Operation for OpenFile {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        service.catch_up_on(&store, [listed(&store, self.id)?.path.as_path()].into_iter())?;
        let paper = listed(&store, self.id)?;
        crate::block_on(opening::open(&paper.path, self.page, self.in_folder)).map_err(Error::failed)??;
        Ok(paper)
    }
}

/// Asks for a picture of a file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetPicture {
    /// A line of the ledger.
    pub id: i64,
    /// Of a PDF, counted from 1.
    pub page: Option<usize>,
    /// It fits a square of so many pixels, from 16 to 1,600; 1,000 unless given.
    pub side: Option<u32>,
}

impl GetPicture {
    /// A JPEG that a confined worker has drawn. Nothing of the file's own bytes is in it.
    pub fn draw(&self, service: &Service) -> Result<Vec<u8>, Error> {
        let side = Some(self.side.unwrap_or(1000)).filter(|side| (16..=1600).contains(side));
        let side = side.ok_or_else(|| Error::BadRequest("the side is from 16 to 1,600 pixels".to_owned()))?;
        let store = service.store()?;
        let paper = listed(&store, self.id)?;
        // The screen may be recorded.
        let is_withheld = paper.kind.as_deref() == Some("secret") || store.is_forgotten(FilingId(self.id))?;
        let draw = || service.previewer.with(|worker| worker.picture(&paper.path, self.page.unwrap_or(1), side));
        (!is_withheld).then(draw).flatten().ok_or_else(|| Error::NotFound("there is no picture of that".to_owned()))
    }
}
