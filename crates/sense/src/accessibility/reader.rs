//! Reads the focused window when what it shows has changed and stayed.

use std::collections::HashSet;
use std::convert::Infallible;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use super::frames::Frame;
use super::node::{Node, state};
use super::page::PageWalk;
use super::widgets::Widgets;
use crate::Error;

/// The time until the first glance at a window, and between two. What two of them find has stayed.
const FIRST_GLANCE: Duration = Duration::from_millis(500);
const GLANCE: Duration = Duration::from_millis(2500);
/// A page that never comes to rest is read after this many glances all the same.
const RESTLESS: u32 = 3;
/// A glance misses what changes in place, so the whole window is walked again after this long.
const REFRESH: Duration = Duration::from_secs(30);
const LONGEST_WALK: Duration = Duration::from_secs(3);
/// A program that does not answer is left alone for this long.
const SULK: Duration = Duration::from_secs(5);
const MOST_BYTES: usize = 24_000;
/// A window with fewer words than this, and no terminal, probably shows more than it tells.
const FEW_WORDS: usize = 25;

/// A window that may be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    /// Which.
    pub frame: Frame,
    /// Its title on the desktop.
    pub title: String,
    /// Pages within its page are passed over if they are of these.
    pub excluded_sites: Vec<String>,
}

/// What a window shows. Nothing in it is redacted.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// The window's name as its program gives it, which may say more than its title.
    pub name: String,
    /// Its page's address.
    pub address: Option<String>,
    /// The text in view, without empty lines.
    pub text: String,
    /// Those of its lines that have only just come.
    pub fleeting: HashSet<usize>,
    /// A picture of the window is not likely to say more.
    pub is_whole: bool,
}

fn tidied(text: &str) -> String {
    let lines =
        text.lines().map(|line| line.trim_end().replace(|letter: char| letter.is_control() && letter != '\t', " "));
    let mut text = lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n");
    if text.len() > MOST_BYTES {
        let start = &text[..text.floor_char_boundary(MOST_BYTES)];
        text.truncate(start.rfind(char::is_whitespace).unwrap_or(0));
    }
    text
}

/// What is remembered of a window between glances.
struct Reader {
    wanted: Wanted,
    /// When it was last walked, and under which title.
    walked: Option<(Instant, String)>,
    widgets: Widgets,
    /// A few of a page's elements, whose places tell whether it has moved.
    landmarks: Vec<Node>,
    /// What the last glance found, and what the last reading did.
    glanced: String,
    told: Option<String>,
    restless: u32,
}

impl Wanted {
    /// What it shows now. None if it has lost the focus, or tells nothing.
    pub async fn read(self) -> Result<Option<Shown>, Error> {
        let mut reader = Reader::new(self);
        match reader.wanted.frame.page.clone() {
            Some(page) => reader.read_page(&page).await,
            None if reader.wanted.frame.is_browser => Ok(None),
            None => {
                let text = reader.widget_text().await?;
                reader.widgets_shown(text, HashSet::new()).await
            }
        }
    }
}

impl Reader {
    fn new(wanted: Wanted) -> Self {
        let (widgets, landmarks, glanced) = Default::default();
        Self { wanted, walked: None, widgets, landmarks, glanced, told: None, restless: 0 }
    }

    fn is_stale(&self) -> bool {
        self.walked.as_ref().is_none_or(|(at, title)| {
            at.elapsed() >= REFRESH || *title != self.wanted.title && at.elapsed() >= GLANCE * 2
        })
    }

    /// The window's name, if it still has the focus.
    async fn name_if_active(&self) -> Result<Option<String>, Error> {
        let Frame { node, is_known_by_title, .. } = &self.wanted.frame;
        if *is_known_by_title || node.states().await?.has(state::ACTIVE) {
            node.name().await.map(Some)
        } else {
            Ok(None)
        }
    }

    async fn glance(&mut self) -> Result<Option<Shown>, Error> {
        match self.wanted.frame.page.clone() {
            Some(page) => self.glance_at_page(&page).await,
            None if self.wanted.frame.is_browser => Ok(None),
            None => self.glance_at_widgets().await,
        }
    }

    async fn position(&self, page: &Node) -> Result<String, Error> {
        let mut position = page.address().await?.unwrap_or_default();
        for landmark in &self.landmarks {
            position += &format!(" {:?}", landmark.extents().await?);
        }
        Ok(position)
    }

    async fn glance_at_page(&mut self, page: &Node) -> Result<Option<Shown>, Error> {
        let position = self.position(page).await?;
        let has_stayed = position == self.glanced;
        let is_new = self.told.as_ref() != Some(&position) || self.is_stale();
        self.restless = if is_new { self.restless + 1 } else { 0 };
        self.glanced = position;
        if !is_new || !has_stayed && self.restless <= RESTLESS {
            return Ok(None);
        }
        let shown = self.read_page(page).await?;
        self.glanced = self.position(page).await?;
        // A page that has nothing yet is still loading, and gets a few more tries.
        if !self.landmarks.is_empty() || self.restless > RESTLESS {
            (self.told, self.restless) = (Some(self.glanced.clone()), 0);
        }
        Ok(shown)
    }

    async fn read_page(&mut self, page: &Node) -> Result<Option<Shown>, Error> {
        let Wanted { frame, title, excluded_sites } = &self.wanted;
        self.walked = Some((Instant::now(), title.clone()));
        let address = page.address().await?;
        let is_open = |address: &str| {
            nisse_privacy::safe_address(address).is_some()
                && !excluded_sites.iter().any(|site| nisse_privacy::is_on_site(address, site))
        };
        if !address.as_deref().is_some_and(is_open) {
            return Ok(None);
        }
        let walk = PageWalk::new(page, frame.is_chromium, excluded_sites, Instant::now() + LONGEST_WALK).await?;
        let text = tidied(&walk.read(page, 0).await?);
        self.landmarks = walk.into_landmarks();
        // The owner may have gone to another tab meanwhile, or the page to another site.
        let is_same = frame.node.embedded().await?.as_ref() == Some(page) && page.address().await? == address;
        let name = self.name_if_active().await?.filter(|_| is_same);
        Ok(name.map(|name| Shown { name, address, text, fleeting: HashSet::new(), is_whole: true }))
    }

    async fn widget_text(&mut self) -> Result<String, Error> {
        if self.is_stale() {
            let Wanted { frame, title, excluded_sites } = &self.wanted;
            self.walked = Some((Instant::now(), title.clone()));
            self.widgets = Widgets::of(&frame.node, excluded_sites, Instant::now() + LONGEST_WALK).await?;
        }
        Ok(tidied(&self.widgets.text().await?))
    }

    async fn glance_at_widgets(&mut self) -> Result<Option<Shown>, Error> {
        let text = self.widget_text().await?;
        let before = std::mem::replace(&mut self.glanced, text.clone());
        if self.told.as_ref() == Some(&text) {
            return Ok(None);
        }
        let before: HashSet<&str> = before.lines().collect();
        let fleeting: HashSet<usize> =
            text.lines().enumerate().filter(|(_, line)| !before.contains(line)).map(|(number, _)| number).collect();
        if fleeting.len() == text.lines().count() {
            return Ok(None);
        }
        let shown = self.widgets_shown(text, fleeting).await?;
        self.told = shown.as_ref().filter(|shown| shown.fleeting.is_empty()).map(|shown| shown.text.clone());
        Ok(shown)
    }

    async fn widgets_shown(&self, text: String, fleeting: HashSet<usize>) -> Result<Option<Shown>, Error> {
        let says_enough = text.split_whitespace().count() >= FEW_WORDS && !self.widgets.is_partial;
        let is_whole = self.widgets.has_terminal() || says_enough;
        Ok(self.name_if_active().await?.map(|name| Shown { name, address: None, text, fleeting, is_whole }))
    }
}

/// Tells what the wanted window shows, each time that has changed and stayed. A reading is dropped if another window
/// is wanted before it ends.
pub async fn follow_text(mut wanted: watch::Receiver<Option<Wanted>>, mut tell: impl FnMut(Shown)) -> Infallible {
    let is_same = |one: &Wanted, other: &Wanted| {
        (&one.frame.node, &one.frame.page, &one.excluded_sites)
            == (&other.frame.node, &other.frame.page, &other.excluded_sites)
    };
    loop {
        let Ok(Some(first)) = wanted.wait_for(Option::is_some).await.map(|first| first.clone()) else {
            return std::future::pending().await;
        };
        let (latest, mut reader) = (wanted.clone(), Reader::new(first.clone()));
        let read = async {
            sleep(FIRST_GLANCE).await;
            loop {
                let next = Instant::now() + GLANCE;
                reader.wanted.title = latest.borrow().as_ref().map(|now| now.title.clone()).unwrap_or_default();
                match reader.glance().await {
                    Ok(shown) => shown.into_iter().for_each(&mut tell),
                    Err(error) => {
                        tracing::debug!(%error, "a window cannot be read");
                        reader.walked = None;
                        sleep(SULK).await;
                    }
                }
                sleep_until(next).await;
            }
        };
        tokio::select! {
            biased;
            _ = wanted.wait_for(|now| !now.as_ref().is_some_and(|now| is_same(now, &first))) => {}
            () = read => {}
        }
    }
}
