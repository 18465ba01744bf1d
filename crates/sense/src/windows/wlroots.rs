//! sway, Hyprland, niri, labwc and their kin: `wlr-foreign-toplevel-management`, which knows nothing of workspaces.

use std::convert::Infallible;
use std::path::Path;

use super::{GLANCE, Seen};
use crate::Error;
use crate::wayland::{Compositor, Placement, Toplevels};

pub(super) struct Wlroots(Compositor<Toplevels>);

impl Wlroots {
    /// `None` when the compositor lacks the protocol.
    pub async fn connect(socket: &Path) -> Result<Option<Self>, Error> {
        let compositor = Toplevels::connect(socket).await?;
        Ok(compositor.state.is_offered().then_some(Self(compositor)))
    }

    pub async fn look(&self) -> Vec<Seen> {
        let mut windows = self.seen();
        // The two protocols share no id. Each hidden window rules out one that looks the same, and no more.
        for (app_id, title) in Placement::of(self.0.pid()).await.hidden {
            let fits = |seen: &&mut Seen| seen.visible && !seen.focused && seen.app_id == app_id && seen.title == title;
            if let Some(seen) = windows.iter_mut().find(fits) {
                seen.visible = false;
            }
        }
        windows
    }

    pub async fn follow(mut self, closely: bool, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        while self.0.state.is_offered() {
            report(if closely { self.look().await } else { self.seen() });
            tokio::select! {
                exchanged = self.0.exchange() => exchanged?,
                () = tokio::time::sleep(GLANCE), if closely => {}
            }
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
            pid: 0,
        });
        windows.collect()
    }
}
