//! Whether the screen is locked, or covered by a screen saver.

mod services;

use tokio::sync::watch;

use crate::follow;
use services::Bus;

/// Follows the lock in a task on the current runtime, until the last receiver is dropped.
///
/// False until the first answer, and wherever nothing can tell.
pub fn follow_lock() -> watch::Receiver<bool> {
    follow::spawn(false, |locked| async move {
        let (mut savers, mut logind) = (Bus::Session.follow(), Bus::System.follow());
        loop {
            follow::publish(&locked, *savers.borrow_and_update() || *logind.borrow_and_update());
            tokio::select! {
                Ok(()) = savers.changed() => {}
                Ok(()) = logind.changed() => {}
                else => return,
            }
        }
    })
}

/// Asks once. False wherever nothing can tell.
pub async fn is_locked() -> bool {
    let (savers, logind) = tokio::join!(Bus::Session.is_locked(), Bus::System.is_locked());
    savers || logind
}
