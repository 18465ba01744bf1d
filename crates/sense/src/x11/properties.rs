//! Reads about windows. One that is gone reads as having nothing.

use x11rb_protocol::protocol::xproto::{
    Atom, AtomEnum, GetGeometryRequest, GetPropertyReply, GetPropertyRequest, InternAtomRequest,
    TranslateCoordinatesRequest, Window,
};

use super::{CORE, Display};
use crate::Error;

const MAX_PROPERTY_WORDS: u32 = 4096;

/// A rectangle on the screen, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn new(x: i16, y: i16, width: u16, height: u16) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The part that lies in both, if any.
    pub fn within(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0 && height > 0).then_some(Self { x, y, width, height })
    }

    pub fn pixels(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }
}

impl Display {
    pub async fn atom(&mut self, name: &str) -> Result<Atom, Error> {
        Ok(self.ask(CORE, InternAtomRequest { only_if_exists: false, name: name.as_bytes().into() }).await?.atom)
    }

    /// A property that holds windows, atoms or numbers.
    pub async fn numbers(&mut self, window: Window, property: Atom) -> Result<Vec<u32>, Error> {
        let reply = self.property(window, property).await?;
        Ok(reply.and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default())
    }

    /// Programs put UTF-8 even in properties that are meant to be Latin-1, so that is tried first.
    pub async fn text(&mut self, window: Window, property: Atom) -> Result<String, Error> {
        let Some(reply) = self.property(window, property).await? else { return Ok(String::new()) };
        Ok(match String::from_utf8(reply.value) {
            Ok(text) => text,
            Err(other) if reply.type_ == Atom::from(AtomEnum::STRING) => {
                other.into_bytes().into_iter().map(char::from).collect()
            }
            Err(other) => String::from_utf8_lossy(other.as_bytes()).into_owned(),
        })
    }

    pub async fn area(&mut self, window: Window) -> Result<Option<Area>, Error> {
        let origin = TranslateCoordinatesRequest { src_window: window, dst_window: self.root, src_x: 0, src_y: 0 };
        let origin = self.ask_about_window(CORE, origin).await?;
        let size = self.ask_about_window(CORE, GetGeometryRequest { drawable: window }).await?;
        Ok(origin.zip(size).map(|(origin, size)| Area::new(origin.dst_x, origin.dst_y, size.width, size.height)))
    }

    async fn property(&mut self, window: Window, property: Atom) -> Result<Option<GetPropertyReply>, Error> {
        let (type_, long_length) = (AtomEnum::ANY.into(), MAX_PROPERTY_WORDS);
        let request = GetPropertyRequest { delete: false, window, property, type_, long_offset: 0, long_length };
        self.ask_about_window(CORE, request).await
    }
}
