//! Reads the window of a program that is no browser: its terminals, texts and labels.

use tokio::time::Instant;

use super::node::{CHILD, Extents, Node, role, state};
use super::page::PageWalk;
use crate::Error;

const MOST_WIDGETS: usize = 800;
/// A sheet has millions of cells, and its program would freeze over listing them.
const MOST_CHILDREN: i32 = 300;
/// Roles with nothing to remember in them or below them: buttons, menus, tool bars, scroll bars, pictures and the like.
const CONTROLS: [u32; 17] = [7, 11, 26, 27, 33, 34, 35, 41, 43, 44, 48, 50, 51, 52, 62, 63, 129];
/// Roles whose name is what they show: a list's item, a table's cell, and a tree's item.
const ITEMS: [u32; 3] = [32, 56, 91];
const PARAGRAPH: u32 = 73;
const HEADING: u32 = 83;

/// A piece of a window's text.
pub(super) enum Part {
    /// It is read again only with the whole window.
    Fixed(String),
    /// A text of many lines.
    Editor(Node),
    Terminal(Node),
    /// Konsole counts its characters from the start of its history, so this scroll bar tells where the view is.
    ScrolledTerminal(Node, Node),
}

#[derive(Default)]
pub(super) struct Widgets {
    view: Extents,
    parts: Vec<Part>,
    /// Something in the window was too large or too slow to read.
    pub is_partial: bool,
}

impl Widgets {
    pub async fn of(frame: &Node, excluded_sites: &[String], until: Instant) -> Result<Self, Error> {
        let mut found = Self { view: frame.extents().await?, ..Self::default() };
        let (mut waiting, mut visited) = (vec![frame.clone()], 0);
        while let Some(node) = waiting.pop() {
            visited += 1;
            if visited > MOST_WIDGETS || Instant::now() > until {
                found.is_partial = true;
                break;
            }
            waiting.extend(found.visit(node, excluded_sites, until).await?.into_iter().rev());
        }
        // Around a terminal there are only its tabs' titles.
        if found.has_terminal() {
            found.parts.retain(Part::is_terminal);
            found.is_partial = false;
        }
        Ok(found)
    }

    /// Gives the children to go on with.
    async fn visit(&mut self, node: Node, excluded_sites: &[String], until: Instant) -> Result<Vec<Node>, Error> {
        let states = node.states().await?;
        // GTK 4 calls only some of what is on the screen showing.
        if !states.has(state::SHOWING) && !states.has(state::VISIBLE) {
            return Ok(Vec::new());
        }
        let role = node.role().await?;
        let is_field = states.has(state::EDITABLE) && !states.has(state::MULTI_LINE);
        match role {
            role::PASSWORD => {}
            _ if CONTROLS.contains(&role) || !states.has(state::SHOWING) => {}
            role::TERMINAL => {
                let mut bar = None;
                for child in node.children().await? {
                    bar = if child.role().await? == role::SCROLL_BAR { Some(child) } else { bar };
                }
                self.parts.push(match bar {
                    Some(bar) => Part::ScrolledTerminal(node, bar),
                    None => Part::Terminal(node),
                });
            }
            role::TEXT | role::ENTRY if is_field => {}
            role::TEXT | role::ENTRY => self.parts.push(Part::Editor(node)),
            PARAGRAPH | HEADING => self.parts.push(Part::Fixed(node.text_in_view(self.view).await?)),
            role::LABEL | role::STATIC => self.parts.push(Part::Fixed(node.name().await?)),
            role::DOCUMENT_WEB => {
                let address = node.address().await?.unwrap_or_default();
                if !excluded_sites.iter().any(|site| nisse_privacy::is_on_site(&address, site)) {
                    let text = PageWalk::new(&node, false, excluded_sites, until).await?.read(&node, 0).await?;
                    self.is_partial |= text.trim().is_empty();
                    self.parts.push(Part::Fixed(text));
                }
            }
            _ => {
                let count = if states.has(state::MANAGES_DESCENDANTS) { i32::MAX } else { node.child_count().await? };
                self.is_partial |= !(0..=MOST_CHILDREN).contains(&count);
                if (1..=MOST_CHILDREN).contains(&count) {
                    return node.children().await;
                }
                if ITEMS.contains(&role) {
                    self.parts.push(Part::Fixed(node.name().await?));
                }
            }
        }
        Ok(Vec::new())
    }

    pub fn has_terminal(&self) -> bool {
        self.parts.iter().any(Part::is_terminal)
    }

    /// The window's text now.
    pub async fn text(&self) -> Result<String, Error> {
        let mut texts = Vec::new();
        for part in &self.parts {
            texts.push(match part {
                Part::Fixed(text) => text.clone(),
                Part::Editor(node) => node.text_in_view(self.view).await?,
                Part::Terminal(node) => node.text(0, -1).await?.unwrap_or_default(),
                Part::ScrolledTerminal(node, bar) => scrolled_text(node, bar).await?,
            });
        }
        Ok(texts.join("\n").replace(CHILD, " "))
    }
}

impl Part {
    fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal(_) | Self::ScrolledTerminal(..))
    }
}

async fn scrolled_text(terminal: &Node, bar: &Node) -> Result<String, Error> {
    let last = terminal.length().await?.saturating_sub(1).max(0);
    let ((left, ..), (right, _, width, _)) =
        (terminal.character_extents(0).await?, terminal.character_extents(last).await?);
    let columns = right.saturating_sub(left).checked_div(width).unwrap_or(0).saturating_add(1);
    let first = (bar.value().await? as i32).saturating_mul(columns).max(0);
    let text = terminal.text(first, first.saturating_add(last)).await?.unwrap_or_default();
    // A terminal that counts from the top of its view has nothing there.
    if first > 0 && text.trim().is_empty() { Ok(terminal.text(0, last).await?.unwrap_or_default()) } else { Ok(text) }
}
