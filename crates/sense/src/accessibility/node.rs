//! One object in a program's accessibility tree, and the few questions that nisse asks of it.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::Connection;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};

use crate::Error;
use crate::bus::{DAEMON, PROPERTIES};
use crate::error::within;

/// How long a program may take over one answer.
const PATIENCE: Duration = Duration::from_millis(700);
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const TEXT: &str = "org.a11y.atspi.Text";
/// Places are counted from the window's corner, which is all that a program knows on Wayland.
const IN_WINDOW: u32 = 1;
/// In a text, this stands for a child.
pub(super) const CHILD: char = '\u{fffc}';
/// A text of more characters than this is read only where it is in view.
const SHORT_TEXT: i32 = 3000;
const LONGEST_TEXT: i32 = 12_000;

/// The protocol's numbers for states.
pub(super) mod state {
    pub const ACTIVE: u32 = 1;
    pub const EDITABLE: u32 = 7;
    pub const MULTI_LINE: u32 = 17;
    pub const SHOWING: u32 = 25;
    pub const VISIBLE: u32 = 30;
    pub const MANAGES_DESCENDANTS: u32 = 31;
}

/// And for roles.
pub(super) mod role {
    pub const LABEL: u32 = 29;
    pub const PASSWORD: u32 = 40;
    pub const TERMINAL: u32 = 60;
    pub const TEXT: u32 = 61;
    pub const ENTRY: u32 = 79;
    pub const DOCUMENT_FRAME: u32 = 82;
    pub const DOCUMENT_WEB: u32 = 95;
    pub const SCROLL_BAR: u32 = 48;
    pub const STATIC: u32 = 116;
}

#[derive(Clone, Copy)]
pub(super) struct States(u32);

impl States {
    pub fn has(self, state: u32) -> bool {
        self.0 >> state & 1 == 1
    }
}

/// Left, top, width and height.
pub(super) type Extents = (i32, i32, i32, i32);
type Reference = (String, OwnedObjectPath);

#[derive(Clone, Debug)]
pub(super) struct Node {
    bus: Connection,
    /// Its program's name on the bus.
    pub program: String,
    path: OwnedObjectPath,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.program == other.program && self.path == other.path
    }
}

impl Node {
    /// The node whose children are the programs.
    pub fn registry(bus: Connection) -> Result<Self, Error> {
        let path = "/org/a11y/atspi/accessible/root".try_into().map_err(Error::protocol)?;
        Ok(Self { bus, program: "org.a11y.atspi.Registry".to_owned(), path })
    }

    fn nodes(&self, references: Option<Vec<Reference>>) -> Vec<Self> {
        let node = |(program, path)| Self { bus: self.bus.clone(), program, path };
        references.unwrap_or_default().into_iter().map(node).collect()
    }

    /// None if the node is gone, or has no such thing. It is an error if its program does not answer.
    async fn call<A, R>(&self, interface: &str, method: &str, arguments: &A) -> Result<Option<R>, Error>
    where
        A: Serialize + DynamicType,
        R: DeserializeOwned + Type,
    {
        let call = self.bus.call_method(Some(&*self.program), &self.path, Some(interface), method, arguments);
        match within(PATIENCE, async { Ok(call.await?) }).await {
            Ok(reply) => Ok(reply.body().deserialize().ok()),
            Err(Error::Bus(zbus::Error::MethodError(..) | zbus::Error::Names(_))) => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn property<T: TryFrom<OwnedValue>>(&self, interface: &str, name: &str) -> Result<Option<T>, Error> {
        let value: Option<OwnedValue> = self.call(PROPERTIES, "Get", &(interface, name)).await?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    /// The bus tells this, so a hung program cannot hold it up.
    pub async fn pid(&self) -> Option<u32> {
        within(PATIENCE, DAEMON.call(&self.bus, "GetConnectionUnixProcessID", &self.program)).await.ok()
    }

    pub async fn toolkit(&self) -> Result<String, Error> {
        Ok(self.property("org.a11y.atspi.Application", "ToolkitName").await?.unwrap_or_default())
    }

    pub async fn name(&self) -> Result<String, Error> {
        Ok(self.property(ACCESSIBLE, "Name").await?.unwrap_or_default())
    }

    pub async fn role(&self) -> Result<u32, Error> {
        Ok(self.call(ACCESSIBLE, "GetRole", &()).await?.unwrap_or_default())
    }

    pub async fn states(&self) -> Result<States, Error> {
        let words: Option<Vec<u32>> = self.call(ACCESSIBLE, "GetState", &()).await?;
        Ok(States(words.unwrap_or_default().first().copied().unwrap_or_default()))
    }

    pub async fn attribute(&self, name: &str) -> Result<Option<String>, Error> {
        let all: Option<HashMap<String, String>> = self.call(ACCESSIBLE, "GetAttributes", &()).await?;
        Ok(all.and_then(|mut all| all.remove(name)))
    }

    pub async fn child_count(&self) -> Result<i32, Error> {
        Ok(self.property(ACCESSIBLE, "ChildCount").await?.unwrap_or_default())
    }

    pub async fn children(&self) -> Result<Vec<Self>, Error> {
        Ok(self.nodes(self.call(ACCESSIBLE, "GetChildren", &()).await?))
    }

    /// The children in view that have one of some roles, or that have none of them. A browser picks them itself.
    pub async fn showing(&self, roles: &[u32], are_wanted: bool) -> Result<Vec<Self>, Error> {
        const ALL: i32 = 1;
        const ANY: i32 = 2;
        const IN_ORDER: u32 = 1;
        const MOST: i32 = 1000;
        // A rule of "none of these roles" lets them all through, so the others are named.
        let mut bits = vec![if are_wanted { 0_i32 } else { -1 }; 5];
        for role in roles {
            bits[*role as usize / 32] ^= 1 << (role % 32);
        }
        let (states, attributes, interfaces) =
            (vec![1_i32 << state::SHOWING, 0], HashMap::<&str, &str>::new(), Vec::<&str>::new());
        let rule = (states, ALL, attributes, ALL, bits, ANY, interfaces, ALL, false);
        Ok(self.nodes(self.call("org.a11y.atspi.Collection", "GetMatches", &(rule, IN_ORDER, MOST, false)).await?))
    }

    /// The page that a browser's window shows.
    pub async fn embedded(&self) -> Result<Option<Self>, Error> {
        const EMBEDS: u32 = 13;
        let relations: Option<Vec<(u32, Vec<Reference>)>> = self.call(ACCESSIBLE, "GetRelationSet", &()).await?;
        let targets = relations.unwrap_or_default().into_iter().find(|(kind, _)| *kind == EMBEDS);
        Ok(self.nodes(targets.map(|(_, targets)| targets)).pop())
    }

    /// A page's address, under Chromium's name for it or Firefox's.
    pub async fn address(&self) -> Result<Option<String>, Error> {
        let all: Option<HashMap<String, String>> = self.call("org.a11y.atspi.Document", "GetAttributes", &()).await?;
        Ok(all.and_then(|mut all| all.remove("URI").or_else(|| all.remove("DocURL"))).filter(|it| !it.is_empty()))
    }

    pub async fn extents(&self) -> Result<Extents, Error> {
        Ok(self.call("org.a11y.atspi.Component", "GetExtents", &IN_WINDOW).await?.unwrap_or_default())
    }

    pub async fn value(&self) -> Result<f64, Error> {
        Ok(self.property("org.a11y.atspi.Value", "CurrentValue").await?.unwrap_or_default())
    }

    pub async fn length(&self) -> Result<i32, Error> {
        Ok(self.property(TEXT, "CharacterCount").await?.unwrap_or_default())
    }

    pub async fn character_extents(&self, offset: i32) -> Result<Extents, Error> {
        Ok(self.call(TEXT, "GetCharacterExtents", &(offset, IN_WINDOW)).await?.unwrap_or_default())
    }

    /// Its characters from one offset to another, where -1 is the end. None if it has no text of its own.
    pub async fn text(&self, from: i32, to: i32) -> Result<Option<String>, Error> {
        self.call(TEXT, "GetText", &(from, to)).await
    }

    /// Of a long text that lies partly outside `view`, about the part within it. Asked which character is at a point,
    /// Chromium would measure them all, and freeze for minutes.
    pub async fn part_in_view(&self, view: Extents) -> Result<String, Error> {
        const MARGIN: i64 = 300;
        let (length, (_, top, _, height)) = (i64::from(self.length().await?), self.extents().await?);
        let offset = |y: i64| (y - i64::from(top)) * length / i64::from(height.max(1));
        let first = (offset(view.1.into()) - MARGIN).clamp(0, length);
        let last = (offset(i64::from(view.1) + i64::from(view.3)) + MARGIN)
            .clamp(first, length)
            .min(first + i64::from(LONGEST_TEXT));
        let text = self.text(first as i32, last as i32).await?.unwrap_or_default();
        // A cut may go through a word, or part a secret from its label.
        let text = if first > 0 { text.split_once('\n').or(text.split_once(' ')).unwrap_or_default().1 } else { &text };
        Ok(if last < length { text.rsplit_once(char::is_whitespace).unwrap_or_default().0 } else { text }.to_owned())
    }

    /// All of a widget's short text; of a long one, about what lies within `view`.
    pub async fn text_in_view(&self, view: Extents) -> Result<String, Error> {
        let length = self.length().await?;
        if length <= SHORT_TEXT {
            return Ok(self.text(0, length).await?.unwrap_or_default());
        }
        let (left, top, width, height) = self.extents().await?;
        if height > view.3 {
            return self.part_in_view(view).await;
        }
        let bottom = top.saturating_add(height).min(view.1.saturating_add(view.3));
        let offset_at = async |x: i32, y: i32| {
            let offset: Option<i32> = self.call(TEXT, "GetOffsetAtPoint", &(x, y, IN_WINDOW)).await?;
            Ok::<_, Error>(offset.filter(|offset| (0..=length).contains(offset)))
        };
        let first = offset_at(left.saturating_add(2), top.max(view.1).saturating_add(2)).await?;
        let last = offset_at(left.saturating_add(width / 2), bottom.saturating_sub(4)).await?;
        let caret: i32 = self.property(TEXT, "CaretOffset").await?.unwrap_or_default();
        let first = first.unwrap_or((caret - SHORT_TEXT / 2).clamp(0, length));
        let last =
            last.filter(|last| *last > first).map_or(first.saturating_add(SHORT_TEXT), |last| last.saturating_add(80));
        Ok(self.text(first, last.min(first.saturating_add(LONGEST_TEXT)).min(length)).await?.unwrap_or_default())
    }
}

/// Whether a text is so long that only its part in view should be read.
pub(super) fn is_long(text: &str) -> bool {
    text.chars().count() >= SHORT_TEXT as usize
}

/// The most characters that are asked for before that is known.
pub(super) const FIRST_CHARACTERS: i32 = SHORT_TEXT;
