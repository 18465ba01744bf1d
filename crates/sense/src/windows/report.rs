//! What a look at a desktop yields. nisse's scripts in GNOME Shell and KWin send it as JSON.

use serde::Deserialize;

use super::Seen;
use crate::Error;

#[derive(Deserialize)]
pub(super) struct Listing {
    pub windows: Vec<Seen>,
    pub monitors: Vec<Monitor>,
    #[serde(default)]
    pub front: Option<Front>,
}

/// The focused window's left, top, width and height in the desktop's own units, and those of all that lies over it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Front {
    pub area: [f64; 4],
    pub above: Vec<[f64; 4]>,
}

/// A monitor's place, in the desktop's own units.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Monitor {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
    /// It holds the focused window, or else the pointer.
    pub in_use: bool,
}

impl Listing {
    pub fn parse(json: &str) -> Result<Self, Error> {
        serde_json::from_str(json).map_err(|_| Error::protocol("the desktop's list of windows cannot be read"))
    }

    pub fn of(windows: Vec<Seen>) -> Self {
        Self { windows, monitors: Vec::new(), front: None }
    }

    /// An overview shows pictures of hidden windows too.
    pub fn with_overview(mut self, open: bool) -> Self {
        self.windows.iter_mut().for_each(|window| window.visible |= open);
        self.front = self.front.filter(|_| !open);
        self
    }
}
