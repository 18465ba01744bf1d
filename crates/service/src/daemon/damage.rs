//! Looks into each sign that the database is damaged.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use super::shared::{Part, Shared};
use crate::mending::{account, mend};

/// The least time between two checks, each of which reads the whole database.
const PAUSE: Duration = Duration::from_secs(30);

static SUSPECTED: Notify = Notify::const_new();

/// Ends when the database has been replaced, by this process or another.
pub async fn keep(shared: &Arc<Shared>) {
    nisse_store::on_suspected_damage(|| SUSPECTED.notify_one());
    for aside in shared.home.backups().set_aside().into_iter().filter(|aside| aside.is_unannounced()) {
        tokio::spawn(async move {
            let body = format!("On this machine, {}.", account(&aside));
            if nisse_sense::notify("nisse's database was damaged", &body).await.is_ok()
                && let Err(error) = aside.mark_announced()
            {
                tracing::warn!(%error, "cannot note that the damage was announced");
            }
        });
    }
    loop {
        if !nisse_store::damage_is_suspected() {
            SUSPECTED.notified().await;
        }
        let shared = shared.clone();
        let replaced = spawn_blocking(move || {
            let mended = shared.checked(Part::Damage, mend(&shared.home));
            mended.is_some_and(|mended| mended || shared.store().is_replaced())
        });
        if replaced.await.unwrap_or(false) {
            return;
        }
        tokio::time::sleep(PAUSE).await;
    }
}
