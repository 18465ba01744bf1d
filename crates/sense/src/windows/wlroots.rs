//! sway, Hyprland, labwc and their kin: `wlr-foreign-toplevel-management`, which knows nothing of workspaces.

use std::convert::Infallible;
use std::path::Path;

use super::Seen;
use crate::Error;
use crate::wayland::{Compositor, Toplevels, sway};

pub(super) struct Wlroots(Compositor<Toplevels>);

impl Wlroots {
    /// `None` when the compositor lacks the protocol.
    pub async fn connect(socket: &Path) -> Result<Option<Self>, Error> {
        let compositor = Toplevels::connect(socket).await?;
        Ok(compositor.state.is_offered().then_some(Self(compositor)))
    }

    pub async fn look(self) -> Vec<Seen> {
        let mut windows = self.seen();
        let tree = sway::tree(self.0.pid()).await.unwrap_or_default();
        // The two protocols share no id. Each hidden window rules out one that looks the same, and no more.
        for hidden in tree.hidden_windows() {
            let fits = |seen: &&mut Seen| seen.visible && !seen.focused && (&*seen.app_id, &*seen.title) == hidden;
            if let Some(seen) = windows.iter_mut().find(fits) {
                seen.visible = false;
            }
        }
        windows
    }

    pub async fn follow(mut self, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        while self.0.state.is_offered() {
            report(self.seen());
            self.0.exchange().await?;
        }
        Err(Error::Closed)
    }

    fn seen(&self) -> Vec<Seen> {
        let windows = self.0.state.windows().map(|window| Seen {
            app_id: window.app_id.clone(),
            title: window.title.clone(),
            focused: window.activated,
            visible: !window.minimized,
            fullscreen: window.fullscreen,
        });
        windows.collect()
    }
}
