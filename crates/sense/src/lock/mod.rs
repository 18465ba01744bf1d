//! Whether the screen is locked, or covered by a screen saver.

mod lockers;
mod services;

use std::convert::Infallible;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use crate::Error;
use crate::follow::{self, Backoff};
use services::Bus;

/// Follows the lock in a task on the current runtime, until the last receiver is dropped.
///
/// False until the first answer, and wherever nothing can tell.
pub fn follow_lock() -> watch::Receiver<bool> {
    follow_sources(false)
}

/// The same, also noticing within two seconds a locker that nothing announces, such as i3lock.
pub fn follow_lock_closely() -> watch::Receiver<bool> {
    follow_sources(true)
}

fn follow_sources(closely: bool) -> watch::Receiver<bool> {
    follow::spawn(false, move |locked| async move {
        let mut sources = [Bus::Session.follow(), Bus::System.follow(), lockers::follow(closely)];
        loop {
            let now = sources.each_ref().map(|source| *source.borrow());
            tracing::debug!(screensaver = now[0], logind = now[1], locker = now[2], "locked");
            follow::publish(&locked, now.contains(&true));
            let [savers, logind, lockers] = &mut sources;
            tokio::select! {
                Ok(()) = savers.changed() => {}
                Ok(()) = logind.changed() => {}
                Ok(()) = lockers.changed() => {}
                else => return,
            }
        }
    })
}

/// Asks once. False wherever nothing can tell.
pub async fn is_locked() -> bool {
    let (savers, logind) = tokio::join!(Bus::Session.is_locked(), Bus::System.is_locked());
    savers || logind || lockers::running().is_some()
}

/// Runs one source in a task of its own, and again whenever it fails. In between, the answer is no.
pub(crate) fn keep_listening<F>(listen: impl Fn(watch::Sender<bool>) -> F + Send + 'static) -> watch::Receiver<bool>
where
    F: Future<Output = Result<Infallible, Error>> + Send,
{
    follow::spawn(false, |locked| async move {
        let mut retry = Backoff::new();
        loop {
            let since = Instant::now();
            let Err(error) = listen(locked.clone()).await;
            tracing::debug!(%error, "a source of the lock's state is lost");
            follow::publish(&locked, false);
            retry.lasted(since.elapsed());
            sleep(retry.next()).await;
        }
    })
}
