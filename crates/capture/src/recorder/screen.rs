//! Whether the screen may be filmed: no excluded window may be on it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use nisse_privacy::Exclusions;
use nisse_sense::{Desk, Window};
use nisse_settings::Settings;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

/// How long an excluded window must have been gone. It may fade out, and it is often back at once.
const AFTERGLOW: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sight {
    Clear,
    /// An excluded window may be visible.
    Withheld,
    /// The windows are not known, and why.
    Unknown(Option<String>),
}

impl Default for Sight {
    fn default() -> Self {
        Self::Unknown(None)
    }
}

impl Sight {
    fn of(desk: &Desk, Settings { privacy, capture, .. }: &Settings) -> Self {
        let rules = Exclusions {
            apps: &privacy.excluded_apps,
            titles: &privacy.excluded_titles,
            sites: &privacy.excluded_sites,
            trust_unmarked_browsers: privacy.trust_unmarked_browsers,
        };
        let shows = |window: &Window| window.visible && window.judged_by(&rules).is_some();
        match desk.source {
            Some(_) if desk.windows.iter().any(shows) => Self::Withheld,
            Some(_) => Self::Clear,
            None if capture.video_without_windows && desk.note.is_some() => Self::Clear,
            None => Self::Unknown(desk.note.clone()),
        }
    }

    pub fn obstacle(&self) -> Option<&str> {
        match self {
            Self::Clear => None,
            Self::Withheld => Some("an excluded window may be visible"),
            Self::Unknown(why) => Some(why.as_deref().unwrap_or("its windows are not known yet")),
        }
    }
}

/// Keeps `sight` up to date while video is on.
pub(super) async fn look(mut settings: watch::Receiver<Arc<Settings>>, sight: &watch::Sender<Sight>) -> Infallible {
    let (mut desk, mut clear_from, mut asks) = (None, None, false);
    loop {
        let current = settings.borrow_and_update().clone();
        desk = desk.filter(|_| asks == current.privacy.accessibility);
        asks = current.privacy.accessibility;
        let follow = if asks { nisse_sense::follow_programs_closely } else { nisse_sense::follow_windows_closely };
        desk = current.capture.video.then(|| desk.unwrap_or_else(follow));
        let seen = desk.as_mut().map(|desk| Sight::of(&desk.borrow_and_update(), &current)).unwrap_or_default();
        let returning = seen == Sight::Clear && *sight.borrow() == Sight::Withheld;
        clear_from = returning.then(|| clear_from.unwrap_or(Instant::now() + AFTERGLOW));
        if clear_from.take_if(|from| *from <= Instant::now()).is_some() || !returning {
            sight.send_if_modified(|sight| std::mem::replace(sight, seen) != *sight);
        }
        tokio::select! {
            Ok(()) = settings.changed() => {}
            Some(Ok(())) = async { Some(desk.as_mut()?.changed().await) } => {}
            () = sleep_until(clear_from.unwrap_or_else(Instant::now)), if clear_from.is_some() => {}
            else => std::future::pending().await,
        }
    }
}
