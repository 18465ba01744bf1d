//! One segment's film, in a task of its own, so that nothing delays its cut when an excluded window appears.

use std::time::Duration;

use tokio::sync::{oneshot, watch};
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::timeout;

use super::screen::Sight;
use crate::video::{Film, Stream};

/// How long the last frames wait for the news of a window, at the end of a film.
const LATE_NEWS: Duration = Duration::from_millis(1200);

pub(super) struct VideoTask {
    pub streams: Vec<Stream>,
    /// Once it has ended: a full disk has left a file unmended.
    pub is_torn: bool,
    stop: Option<oneshot::Sender<()>>,
    task: Option<JoinHandle<(Option<String>, bool)>>,
}

impl VideoTask {
    pub fn roll(film: Film, sight: watch::Receiver<Sight>) -> Self {
        let (stop, stopped) = oneshot::channel();
        let streams = film.streams().to_vec();
        Self { streams, is_torn: false, stop: Some(stop), task: Some(spawn_local(roll(film, sight, stopped))) }
    }

    pub fn is_rolling(&self) -> bool {
        self.task.is_some()
    }

    /// Has it end, without waiting for that.
    pub fn stop(&mut self) {
        self.stop = None;
    }

    /// Completes when its files are whole, with why if it failed. Safe to cancel.
    pub async fn ended(&mut self) -> Option<String> {
        let (failure, whole) = self.task.as_mut()?.await.unwrap_or_else(|panic| (Some(panic.to_string()), true));
        (self.task, self.is_torn) = (None, !whole);
        failure
    }
}

/// Gives why it failed, if it did, and whether its files are whole.
async fn roll(film: Film, mut sight: watch::Receiver<Sight>, stopped: oneshot::Receiver<()>) -> (Option<String>, bool) {
    let failure = tokio::select! {
        biased;
        _ = sight.wait_for(|sight| *sight != Sight::Clear) => Some(None),
        why = film.failed() => Some(Some(why)),
        _ = stopped => None,
    };
    if let Some(failure) = failure {
        return (failure, film.cut().await);
    }
    film.halt();
    let withheld = async { sight.wait_for(|sight| *sight != Sight::Clear).await.is_ok() };
    (None, if timeout(LATE_NEWS, withheld).await.is_ok() { film.cut().await } else { film.finish().await })
}
