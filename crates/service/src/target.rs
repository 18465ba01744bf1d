//! Where a hit or an answer came from, and going there.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_recall::Hit;
use nisse_store::{Citation, LocalTime};
use serde::{Deserialize, Serialize};

use crate::operations::{NewLink, OpenFile};
use crate::{Client, Error, Home, Service, block_on};

/// Something that can be opened on the desktop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A line of the ledger, and a page.
    Paper(i64, Option<usize>),
    /// A page on the web.
    Address(String),
    /// What follows the `#` in the dashboard's address.
    View(String),
}

impl Target {
    /// A document at its page, a page in the browser, or else the moment in its day.
    pub fn of_hit(hit: &Hit) -> Self {
        let paper = hit.id.map(|id| Self::Paper(id, hit.page));
        paper.or(Self::on_the_web(hit.url.as_deref())).unwrap_or_else(|| Self::moment(hit.time, hit.source.word()))
    }

    /// The same for what an answer drew on. The vitals and the digest lead nowhere.
    pub fn of_citation(cited: &Citation) -> Option<Self> {
        let in_journal = |[first, _]: [Timestamp; 2]| {
            let first = LocalTime::new(first, &TimeZone::system());
            match cited.source.as_str() {
                "timeline" => Self::View(format!("day/{}", first.day())),
                source => Self::moment(first, source),
            }
        };
        let paper = cited.filing.map(|id| Self::Paper(id, cited.page));
        paper.or(Self::on_the_web(cited.url.as_deref())).or(cited.during.map(in_journal))
    }

    fn on_the_web(url: Option<&str>) -> Option<Self> {
        url.filter(|url| url.starts_with("http")).map(|url| Self::Address(url.to_owned()))
    }

    fn moment(at: LocalTime, source: &str) -> Self {
        Self::View(format!("day/{}?at={}&source={source}", at.day(), at.instant))
    }

    /// Opens it. A view needs the daemon.
    pub fn open(self, home: &Home) -> Result<(), Error> {
        match self {
            Self::Paper(id, page) => Service::new(home).run(OpenFile { id, page, in_folder: false }).map(drop),
            Self::Address(address) => browse(&address),
            Self::View(view) => browse(&Client::new(home.paths.clone()).link_to(&view)?),
        }
    }
}

impl Client {
    /// A link that signs a browser in once, and shows one of the dashboard's views.
    pub fn link_to(&self, view: &str) -> Result<String, Error> {
        let view = serde_urlencoded::to_string([("view", view)]).map_err(Error::failed)?;
        Ok(format!("{}&{view}", self.ask(&NewLink {})?.url))
    }
}

fn browse(address: &str) -> Result<(), Error> {
    let opened = block_on(nisse_sense::open_address(address)).map_err(Error::failed)?;
    opened.map_err(|why| Error::NotNow(format!("cannot open it: {why}")))
}
