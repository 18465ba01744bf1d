//! What every follower shares: a task that ends with its last receiver, and a back-off.

use std::time::Duration;

use tokio::sync::watch;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// A connection that fails sooner than this does not reset the back-off.
const STEADY: Duration = Duration::from_secs(10);

/// Runs a task on the current runtime until it returns, or the last receiver is dropped.
pub(crate) fn spawn<T, F>(first: T, task: impl FnOnce(watch::Sender<T>) -> F) -> watch::Receiver<T>
where
    T: Send + Sync + 'static,
    F: Future<Output = ()> + Send + 'static,
{
    let (sender, receiver) = watch::channel(first);
    let task = task(sender.clone());
    tokio::spawn(async move {
        tokio::select! {
            () = sender.closed() => {}
            () = task => {}
        }
    });
    receiver
}

/// Wakes the receivers only for a real change.
pub(crate) fn publish<T: PartialEq>(sender: &watch::Sender<T>, now: T) {
    sender.send_if_modified(|value| {
        let changed = *value != now;
        *value = now;
        changed
    });
}

/// How long to wait before looking again.
pub(crate) struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(FIRST_RETRY)
    }

    /// Notes how long a connection served before it was lost.
    pub fn lasted(&mut self, time: Duration) {
        if time >= STEADY {
            self.0 = FIRST_RETRY;
        }
    }

    pub fn next(&mut self) -> Duration {
        let wait = self.0;
        self.0 = (wait * 2).min(LONGEST_RETRY);
        wait
    }
}
