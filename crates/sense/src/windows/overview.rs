//! GNOME's and Plasma's overviews, which show windows that are otherwise hidden. Neither announces itself.

use std::convert::Infallible;
use std::time::Duration;

use tokio::sync::watch;
use zbus::Connection;

use super::Seen;
use super::report::Listing;
use crate::Error;
use crate::bus::{self, Object};
use crate::error::{TIMEOUT, within};
use crate::extension::SHELL;

const EFFECTS: Object = Object { service: "org.kde.KWin", path: "/Effects", interface: "org.kde.kwin.Effects" };
const OVERVIEWS: [&str; 3] = ["overview", "windowview", "desktopgrid"];
/// Shorter than an overview's opening and closing together.
const EVERY: Duration = Duration::from_millis(200);

/// A desktop that does not answer in time may have one open.
pub(super) async fn is_open(bus: &Connection) -> bool {
    let plasma = async {
        let effects: Vec<String> = EFFECTS.get(bus, "activeEffects").await?;
        Ok(effects.iter().any(|effect| OVERVIEWS.contains(&effect.as_str())))
    };
    let answers = tokio::join!(within(TIMEOUT, SHELL.get(bus, "OverviewActive")), within(TIMEOUT, plasma));
    <[_; 2]>::from(answers).iter().any(|answer| matches!(answer, Ok(true) | Err(Error::Timeout)))
}

pub(super) async fn is_possible(bus: &Connection) -> bool {
    bus::has(bus, SHELL.service).await || bus::has(bus, EFFECTS.service).await
}

/// Passes on the windows that a follower sends, and asks for an overview as long as one of them is hidden.
pub(super) async fn correct(
    bus: &Connection,
    mut windows: watch::Receiver<Vec<Seen>>,
    mut report: impl FnMut(Vec<Seen>),
) -> Result<Infallible, Error> {
    let mut has_hidden = false;
    loop {
        tokio::select! {
            changed = windows.changed() => changed.map_err(|_| Error::Closed)?,
            () = tokio::time::sleep(EVERY), if has_hidden => {}
        }
        let seen = windows.borrow_and_update().clone();
        has_hidden = seen.iter().any(|window| !window.visible);
        let ask = is_open(bus);
        tokio::pin!(ask);
        let open = has_hidden
            && match tokio::time::timeout(EVERY * 5, &mut ask).await {
                Ok(open) => open,
                // Filmed frames wait only two seconds for this news.
                Err(_) => {
                    report(Listing::of(seen.clone()).with_overview(true).windows);
                    ask.await
                }
            };
        report(Listing::of(seen).with_overview(open).windows);
    }
}
