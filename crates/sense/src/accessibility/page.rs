//! Reads what is in view of a web page. Each element's text has a mark for each child, which takes the child's text.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use nisse_privacy::is_on_site;
use tokio::time::Instant;

use super::node::{CHILD, Extents, FIRST_CHARACTERS, Node, is_long, role, state};
use crate::Error;

/// What is looked at before it is read: fields, and pages within the page.
const GUARDED: [u32; 4] = [role::ENTRY, role::DOCUMENT_FRAME, role::DOCUMENT_WEB, role::PASSWORD];
/// Chromium has a child for each run of plain text too, which has no mark.
const GUARDED_OR_PLAIN: [u32; 5] =
    [role::ENTRY, role::DOCUMENT_FRAME, role::DOCUMENT_WEB, role::PASSWORD, role::STATIC];
const MOST_ELEMENTS: usize = 2500;
/// Of each element, this many children are asked at once. Waking for an answer costs more than the answer.
const AT_ONCE: usize = 12;
const DEEPEST: usize = 80;
/// A wrapper may be out of view while what overflows it is in view. Wrappers are this near the top, and this few.
const WRAPPER_DEPTH: usize = 8;
const WRAPPERS: usize = 5;

pub(super) struct PageWalk<'a> {
    is_chromium: bool,
    excluded_sites: &'a [String],
    view: Extents,
    until: Instant,
    elements: AtomicUsize,
    /// Those that had text of their own.
    with_text: Mutex<Vec<Node>>,
}

fn has_words(text: &str) -> bool {
    text.contains(|letter: char| letter != CHILD && !letter.is_whitespace())
}

/// A text with its children's texts in the places of their marks.
fn filled(text: &str, children: Vec<String>) -> String {
    if !has_words(text) {
        return children.join("\n");
    }
    let (mut whole, mut children) = (String::new(), children.into_iter());
    for piece in text.split(CHILD).flat_map(|piece| [piece.to_owned(), children.next().unwrap_or_default()]) {
        join(&mut whole, &piece);
    }
    whole
}

/// Two elements may meet with no space between them, and their words must not run together.
fn join(text: &mut String, piece: &str) {
    if text.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric) {
        text.push(' ');
    }
    text.push_str(piece);
}

impl<'a> PageWalk<'a> {
    pub async fn new(
        page: &Node,
        is_chromium: bool,
        excluded_sites: &'a [String],
        until: Instant,
    ) -> Result<Self, Error> {
        Ok(Self {
            is_chromium,
            excluded_sites,
            view: page.extents().await?,
            until,
            elements: AtomicUsize::new(0),
            with_text: Mutex::default(),
        })
    }

    /// A few of the elements that were read, whose places will tell whether the page has moved.
    pub fn into_landmarks(self) -> Vec<Node> {
        let all = self.with_text.into_inner().unwrap_or_else(PoisonError::into_inner);
        [all.len() / 4, all.len() / 2, all.len() * 9 / 10].iter().filter_map(|at| all.get(*at).cloned()).collect()
    }

    /// Counts an element, and says whether it is past the limits.
    fn is_spent(&self) -> bool {
        self.elements.fetch_add(1, Ordering::Relaxed) >= MOST_ELEMENTS || Instant::now() > self.until
    }

    pub fn read<'b>(&'b self, node: &'b Node, depth: usize) -> BoxFuture<'b, Result<String, Error>> {
        Box::pin(self.read_element(node, depth))
    }

    async fn read_element(&self, node: &Node, depth: usize) -> Result<String, Error> {
        if self.is_spent() || depth > DEEPEST {
            return Ok(String::new());
        }
        // Firefox gives a frame for another page no text.
        let text = node.text(0, self.end_of(node, depth).await?).await?.unwrap_or_else(|| CHILD.to_string());
        let marks = text.matches(CHILD).count();
        if has_words(&text) {
            self.with_text.lock().unwrap_or_else(PoisonError::into_inner).push(node.clone());
        }
        if marks == 0 {
            return if is_long(&text) { node.part_in_view(self.view).await } else { Ok(text) };
        }
        let passed_over: &[u32] = if self.is_chromium { &GUARDED_OR_PLAIN } else { &GUARDED };
        let children = node.showing(passed_over, false).await?;
        if children.len() == marks && !is_long(&text) {
            return Ok(filled(&text, self.read_all(&children, depth).await?));
        }

        // Some children are out of view or guarded, and the marks do not tell which.
        let children = if self.is_chromium { node.showing(&GUARDED, false).await? } else { children };
        let mut parts = self.read_all(&children, depth).await?;
        if self.is_chromium && has_words(&text) {
            let mut line = String::new();
            parts.iter().for_each(|part| join(&mut line, part));
            parts = vec![line];
        } else if has_words(&text) {
            let own = if is_long(&text) { node.part_in_view(self.view).await? } else { text.clone() };
            parts.insert(0, own.replace(CHILD, " "));
        }
        let guarded = node.showing(&GUARDED, true).await?;
        for child in &guarded {
            if self.may_read(child).await? {
                parts.push(self.read(child, depth + 1).await?);
            }
        }
        if depth < WRAPPER_DEPTH && marks <= WRAPPERS && !has_words(&text) {
            for child in node.children().await?.iter().filter(|it| !children.contains(it) && !guarded.contains(it)) {
                parts.extend(self.read_overflow(child, depth + 1).await?);
            }
        }
        Ok(parts.join("\n"))
    }

    /// How much of a text to ask for at first. Firefox gives nothing if that is more than there is, and asking for each
    /// length would double the questions. A file of megabytes is one element near the top.
    async fn end_of(&self, node: &Node, depth: usize) -> Result<i32, Error> {
        match self.is_chromium {
            true => Ok(FIRST_CHARACTERS),
            false if depth <= 1 && node.length().await? > FIRST_CHARACTERS => Ok(FIRST_CHARACTERS),
            false => Ok(-1),
        }
    }

    async fn read_all(&self, children: &[Node], depth: usize) -> Result<Vec<String>, Error> {
        stream::iter(0..children.len())
            .map(|number| self.read(&children[number], depth + 1))
            .buffered(AT_ONCE)
            .try_collect()
            .await
    }

    /// What is in view below a node that is not.
    async fn read_overflow(&self, node: &Node, depth: usize) -> Result<Vec<String>, Error> {
        if self.is_spent() || depth > WRAPPER_DEPTH || GUARDED.contains(&node.role().await?) {
            return Ok(Vec::new());
        }
        let children = node.showing(&GUARDED, false).await?;
        let mut texts = self.read_all(&children, depth).await?;
        if children.is_empty() && (1..=2).contains(&node.child_count().await?) {
            for child in node.children().await? {
                texts.extend(Box::pin(self.read_overflow(&child, depth + 1)).await?);
            }
        }
        Ok(texts)
    }

    /// A field of one line may be a password that its owner has had shown. A page within may be another site's, or
    /// a password manager's add-on.
    async fn may_read(&self, node: &Node) -> Result<bool, Error> {
        Ok(match node.role().await? {
            role::PASSWORD => false,
            role::ENTRY => node.states().await?.has(state::MULTI_LINE),
            _ => node.address().await?.is_none_or(|address| {
                ["http", "file:", "about:blank", "about:srcdoc"].iter().any(|start| address.starts_with(start))
                    && !self.excluded_sites.iter().any(|site| is_on_site(&address, site))
            }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_stand_in_their_sentences_and_blocks_on_their_own_lines() {
        let texts = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
        assert_eq!(
            filled("Floods at \u{fffc}, say\u{fffc}", texts(&["noon", "wardens"])),
            "Floods at noon, say wardens"
        );
        assert_eq!(filled("\u{fffc} \u{fffc}", texts(&["Home", "About"])), "Home\nAbout");
    }
}
