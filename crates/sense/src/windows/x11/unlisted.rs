//! Windows on the screen that the window manager does not list, such as password prompts and launchers.

use std::collections::BTreeSet;

use x11rb_protocol::protocol::xproto::{GetWindowAttributesRequest, MapState, QueryTreeRequest, Window, WindowClass};

use super::{Seen, X11};
use crate::Error;
use crate::x11::CORE;

/// How deep a window manager may bury a window in its frame.
const MAX_DEPTH: usize = 4;
/// i3 gives its title bars a class.
const DECORATION: &str = "i3-frame";

impl X11 {
    pub(super) async fn unlisted(&mut self) -> Result<Vec<Seen>, Error> {
        let root = self.display.root;
        let screen = self.display.area(root).await?.ok_or(Error::Closed)?;
        let mut frames = BTreeSet::new();
        for window in self.windows.keys().copied().collect::<Vec<_>>() {
            frames.insert(self.frame(window).await?);
        }
        let mut found = Vec::new();
        for window in self.children(root).await?.into_iter().filter(|window| !frames.contains(window)) {
            let attributes = self.display.ask_about_window(CORE, GetWindowAttributesRequest { window }).await?;
            if !attributes.is_some_and(|it| it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT)
            {
                continue;
            }
            // Toolkits keep helpers of one pixel, or off the screen.
            if self
                .display
                .area(window)
                .await?
                .and_then(|area| area.within(screen))
                .is_none_or(|area| area.pixels() < 2)
            {
                continue;
            }
            let client = self.client(window).await?;
            found.extend(self.read(client).await?.filter(|seen| !["", DECORATION].contains(&seen.app_id.as_str())));
        }
        Ok(found)
    }

    /// The root's child that holds this window.
    async fn frame(&mut self, mut window: Window) -> Result<Window, Error> {
        for _ in 0..MAX_DEPTH {
            match self.display.ask_about_window(CORE, QueryTreeRequest { window }).await? {
                Some(tree) if tree.parent != tree.root => window = tree.parent,
                _ => break,
            }
        }
        Ok(window)
    }

    /// The managed window in this frame, or the frame itself if it is none.
    async fn client(&mut self, frame: Window) -> Result<Window, Error> {
        let mut level = vec![frame];
        for _ in 0..MAX_DEPTH {
            for window in std::mem::take(&mut level) {
                if !self.display.numbers(window, self.atoms.wm_state).await?.is_empty() {
                    return Ok(window);
                }
                level.extend(self.children(window).await?);
            }
        }
        Ok(frame)
    }

    async fn children(&mut self, window: Window) -> Result<Vec<Window>, Error> {
        let tree = self.display.ask_about_window(CORE, QueryTreeRequest { window }).await?;
        Ok(tree.map(|tree| tree.children).unwrap_or_default())
    }
}
