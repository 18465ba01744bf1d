//! Readies each desktop that comes for the journal and for capture.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use nisse_sense::Offer;
use nisse_store::Note;

use super::shared::Shared;
use crate::accessibility::{QUESTION, SETTING, settle_accessibility};

/// There may be no desktop yet. The wait doubles from the one to the other.
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(600);

pub async fn keep(shared: &Arc<Shared>) -> Infallible {
    let (never, ()) = tokio::join!(settle(shared), ask_earlier_owner(shared));
    never
}

async fn settle(shared: &Arc<Shared>) -> Infallible {
    let (mut settings, mut present) = (shared.settings.subscribe(), shared.spans.present());
    let (mut retry, mut is_renewed) = (FIRST_RETRY, false);
    loop {
        let current = settings.borrow_and_update().clone();
        let is_unasked =
            shared.with_store(|store| store.note(Note::BrowsersUnasked)).await.ok().flatten().flatten().is_some();
        let settled =
            if is_unasked || shared.demo { Ok(None) } else { settle_accessibility(&shared.home.paths, &current).await };
        tracing::debug!(?settled, "accessibility support");
        if current.journal.enabled && !is_renewed && *present.borrow_and_update() {
            is_renewed = true;
            if let Err(error) = nisse_sense::renew_gnome_extension().await {
                tracing::warn!(%error, "cannot renew the extension");
            }
        }
        retry = if settled.is_ok() { FIRST_RETRY } else { (retry * 2).min(LONGEST_RETRY) };
        present.mark_unchanged();
        tokio::select! {
            Ok(()) = settings.changed() => {}
            // Some desktops forget it at each logout.
            Ok(()) = present.changed() => {}
            () = tokio::time::sleep(retry), if settled.is_err() => {}
            else => std::future::pending().await,
        }
    }
}

/// Asks once. After that, `status` says what is left out.
async fn ask_earlier_owner(shared: &Arc<Shared>) {
    if !matches!(shared.with_store(|store| store.note(Note::BrowsersUntold)).await, Ok(Some(Some(_)))) {
        return;
    }
    let mut retry = FIRST_RETRY;
    let offer = loop {
        if shared.settings.borrow().privacy.accessibility {
            break None;
        }
        match Offer::show("Include Chrome?", QUESTION, &[["yes", "Include"], ["no", "Keep it out"]]).await {
            Ok(offer) => break Some(offer),
            Err(_) => tokio::time::sleep(retry).await,
        }
        retry = (retry * 2).min(LONGEST_RETRY);
    };
    let _ = shared.with_store(|store| store.set_note(Note::BrowsersUntold, None)).await;
    if let Some(offer) = offer
        && offer.answer().await.as_deref() == Some("yes")
        && let Err(error) = nisse_settings::set(&shared.home.paths.config_file(), SETTING, "true")
    {
        tracing::warn!(%error, "cannot include Chrome");
    }
}
