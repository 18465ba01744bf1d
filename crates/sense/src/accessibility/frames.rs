//! Finds the desktop's windows among those that the programs tell of.

use std::collections::HashMap;
use std::time::Duration;

use nisse_privacy::Evidence;
use tokio::time::Instant;

use super::node::{Node, state};
use super::support::connect;
use crate::error::within;
use crate::{Desk, Error, Window};

/// For all the windows together.
const PATIENCE: Duration = Duration::from_secs(2);
/// A program that has not answered is left alone for this long.
const SULK: Duration = Duration::from_secs(2);
const MOST_WINDOWS: usize = 64;

/// A window, as its program tells of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub(super) node: Node,
    pub(super) name: String,
    /// The page that it shows, if it is a browser's.
    pub(super) page: Option<Node>,
    pub(super) is_browser: bool,
    pub(super) is_chromium: bool,
    /// It is known by its title alone. Chromium calls no window active until the focus has changed once.
    pub(super) is_known_by_title: bool,
}

struct Program {
    root: Node,
    pid: Option<u32>,
    /// Its name and its toolkit, once it has told them.
    known: Option<(String, String)>,
    silent_until: Instant,
}

/// The programs on the accessibility bus, by their names there.
#[derive(Default)]
pub(super) struct Programs {
    registry: Option<Node>,
    programs: HashMap<String, Program>,
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

fn are_alike(one: &str, other: &str) -> bool {
    let (one, other) = (letters(one), letters(other));
    !one.is_empty() && !other.is_empty() && (one.contains(&other) || other.contains(&one))
}

/// A browser's title without the browser's name. KWin numbers windows that have the same title.
fn page_title(title: &str) -> &str {
    let dashes = [" - ", " – ", " — ", " -- ", ": Chrom"];
    dashes.iter().filter_map(|dash| title.rfind(dash)).max().map_or(title, |at| &title[..at])
}

/// Whether a browser's name for a window is of the page with this title. It may go on to say that the page plays sound.
fn is_about(name: &str, title: &str) -> bool {
    const COMPARED: usize = 200;
    let (name, wanted) = (name.split_whitespace().collect::<Vec<_>>().join(" "), page_title(title));
    let wanted = wanted.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = &wanted[..wanted.floor_char_boundary(COMPARED)];
    name.split_once(start).is_some_and(|(before, after)| {
        let goes_on = after.trim_start().starts_with(char::is_alphanumeric) && start.len() == wanted.len();
        !before.contains(char::is_alphanumeric) && !goes_on || start.is_empty()
    })
}

/// Whether a page is the one that its window is named after. For a moment it may still be the page before.
fn is_current(page_name: &str, address: &str, window_name: &str) -> bool {
    let has_no_title = page_name.is_empty() || address.ends_with(page_name.trim_end_matches('/'));
    let place = address.split_once("://").map_or(address, |(_, place)| place).trim_start_matches("www.");
    let host_or_file = place.split('/').next().filter(|host| !host.is_empty()).or(place.rsplit('/').next());
    let is_bare = page_title(window_name) == window_name;
    is_about(window_name, &format!("{page_name} - ")) && !page_name.is_empty()
        || has_no_title && (is_bare || host_or_file.is_some_and(|name| window_name.contains(name)))
}

impl Programs {
    /// Gives each browser's window its evidence, and the focused window its frame. False if a browser that answers has
    /// yet to tell of a window in view, or of its page.
    pub async fn describe(&mut self, desk: &mut Desk) -> bool {
        let is_wanted = |window: &&mut Window| window.focused || window.described().is_browser();
        let mut windows: Vec<&mut Window> = desk.windows.iter_mut().filter(is_wanted).collect();
        windows.sort_by_key(|window| (!window.focused, !window.visible));
        for window in &mut windows {
            (window.evidence, window.frame) = (Vec::new(), None);
        }
        let ask = async {
            let (mut is_settled, mut frames) = (true, HashMap::new());
            if !windows.is_empty() {
                self.refresh().await?;
            }
            for window in windows.into_iter().take(MOST_WINDOWS) {
                let its = self.frames_for(window, &mut frames).await;
                is_settled &= its.is_empty() || identify(window, its).await.unwrap_or(true) || !window.visible;
            }
            Ok(is_settled)
        };
        within(PATIENCE, ask).await.unwrap_or_else(|error| {
            tracing::debug!(%error, "the programs cannot be asked");
            self.registry = self.registry.take().filter(|_| matches!(error, Error::Timeout));
            true
        })
    }

    async fn refresh(&mut self) -> Result<(), Error> {
        let registry = match self.registry.clone() {
            Some(registry) => registry,
            None => {
                self.programs.clear();
                self.registry.insert(Node::registry(connect().await?)?).clone()
            }
        };
        let roots = registry.children().await?;
        self.programs.retain(|name, _| roots.iter().any(|root| root.program == *name));
        for root in roots {
            if !self.programs.contains_key(&root.program) {
                let program = Program { pid: root.pid().await, root, known: None, silent_until: Instant::now() };
                self.programs.insert(program.root.program.clone(), program);
            }
        }
        Ok(())
    }

    /// The frames of the window's program. In a sandbox that has another process id, and is known by its name.
    async fn frames_for(&mut self, window: &Window, asked: &mut HashMap<String, Vec<Frame>>) -> Vec<Frame> {
        let has_its_pid = |program: &Program| window.pid.is_some() && program.pid == window.pid;
        let by_pid = self.programs.values().any(has_its_pid);
        let mut frames = Vec::new();
        for program in self.programs.values_mut().filter(|program| !by_pid || has_its_pid(program)) {
            if let Some(known) = asked.get(&program.root.program).filter(|_| by_pid || program.is_called_like(window)) {
                frames.extend(known.iter().cloned());
            } else if program.silent_until <= Instant::now() {
                // This holds too if the whole look is given up meanwhile.
                program.silent_until = Instant::now() + SULK;
                let Ok(found) = program.frames(window, by_pid).await else { continue };
                program.silent_until = Instant::now();
                if let Some(found) = found {
                    frames.extend(found.iter().cloned());
                    asked.insert(program.root.program.clone(), found);
                }
            }
        }
        frames
    }
}

impl Program {
    fn is_called_like(&self, window: &Window) -> bool {
        self.known.as_ref().is_some_and(|(name, _)| are_alike(name, &window.app_id) || are_alike(name, &window.app))
    }

    /// None if it is not the window's program.
    async fn frames(&mut self, window: &Window, is_certain: bool) -> Result<Option<Vec<Frame>>, Error> {
        if self.known.as_ref().is_none_or(|(name, _)| name.is_empty()) {
            self.known = Some((self.root.name().await?, self.root.toolkit().await?));
        }
        if !is_certain && !self.is_called_like(window) {
            return Ok(None);
        }
        let is_chromium = self.known.as_ref().is_some_and(|(_, toolkit)| toolkit == "Chromium");
        let (is_browser, mut frames) = (window.described().is_browser(), Vec::new());
        for node in self.root.children().await?.into_iter().take(MOST_WINDOWS) {
            frames.push(Frame {
                name: node.name().await?,
                node,
                page: None,
                is_browser,
                is_chromium,
                is_known_by_title: false,
            });
        }
        Ok(Some(frames))
    }
}

/// Works out which of its program's frames a window may be. Says whether the answer is whole.
async fn identify(window: &mut Window, mut frames: Vec<Frame>) -> Result<bool, Error> {
    let is_browser = window.described().is_browser();
    frames.retain(|frame| !is_browser || !frame.name.is_empty() && is_about(&frame.name, &window.title));
    let mut active = Vec::new();
    for frame in frames.iter().filter(|_| window.focused) {
        if frame.node.states().await?.has(state::ACTIVE) {
            active.push(frame.clone());
        }
    }
    let is_certain = active.len() == 1 || is_browser && window.focused && frames.len() == 1;
    match &mut frames[..] {
        [only] if is_browser => only.is_known_by_title = true,
        _ if is_certain => frames = active,
        _ => {}
    }
    let mut evidence = Vec::new();
    for frame in frames.iter_mut().filter(|_| is_browser) {
        // Asking for these two is also what makes Chromium tell of its pages.
        let class = if frame.is_chromium { frame.node.attribute("class").await? } else { None };
        frame.page = frame.node.embedded().await?;
        let mut address = None;
        if let Some(page) = &frame.page {
            let name = page.name().await?;
            address = page.address().await?.filter(|address| is_current(&name, address, &frame.name));
        }
        let would_be_marked = class.is_some_and(|class| class.ends_with("BrowserRootView"));
        evidence.push(Evidence { name: frame.name.clone(), would_be_marked, address });
    }
    let has_pages = !evidence.is_empty() && evidence.iter().all(|said| said.address.is_some());
    (window.evidence, window.frame) = (evidence, frames.pop().filter(|_| is_certain));
    Ok((is_certain || !window.focused) && (has_pages || !is_browser))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_and_its_page_are_known_by_their_titles() {
        assert!(is_about("Tides - Audio playing - Chromium (anonym)", "Tides - Chromium <2>"));
        assert!(is_about("„„Tides“ – „Chromium““ (Inkognito)", "„Tides“ – „Chromium“"));
        assert!(is_about("Tides - Chromium", ""));
        assert!(
            !is_about("Tides of war - Chromium", "Tides - Chromium")
                && !is_about("Red Tides - Chromium", "Tides - Chromium")
        );

        assert!(is_current("Tides", "https://sea.example/", "Tides — Mozilla Firefox"));
        assert!(is_current("", "https://www.sea.example/a", "sea.example/a - Chromium"));
        assert!(!is_current("Tides", "https://sea.example/", "My account - Chromium"));
        assert!(!is_current("", "https://sea.example/", "My account - Chromium"));
    }
}
