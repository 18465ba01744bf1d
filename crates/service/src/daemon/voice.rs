//! Sees that what nisse says is heard: starts the companion process, and with no character, notifies remarks.

use std::convert::Infallible;
use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_sense::{Listen, Source, follow_presence};
use nisse_settings::{Settings, open_lock};
use nisse_store::CommandState;
use tokio::sync::watch;

use super::shared::{Part, Shared};
use crate::detached;
use crate::myself;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// How often a remark that waits is looked at again: the character may have gone, or the desktop come.
const RECHECK: Duration = Duration::from_secs(15);

pub async fn keep(shared: &Arc<Shared>) -> Infallible {
    tokio::select! {
        never = keep_companion(shared) => never,
        never = notify_remarks(shared) => never,
    }
}

/// The figure, and the tray icon that shows that the journal or capture is on and holds the VM's menu.
fn wanted(settings: &Settings) -> [bool; 4] {
    [settings.character.enabled, settings.journal.enabled, settings.capture.enabled, !settings.vm.name.is_empty()]
}

async fn keep_companion(shared: &Arc<Shared>) -> Infallible {
    let (mut settings, mut retry) = (shared.settings.subscribe(), FIRST_RETRY);
    loop {
        let _ = settings.wait_for(|settings| wanted(settings).contains(&true)).await;
        let (desktop, began) = (nisse_sense::desktop_environment().await, Instant::now());
        if !desktop.is_empty() {
            let inner = shared.clone();
            let ended = tokio::task::spawn_blocking(move || accompany(&inner, desktop))
                .await
                .unwrap_or_else(|panic| Err(panic.into()));
            let ended = shared.checked(
                Part::Companion,
                ended.map_err(|error| format!("cannot start the figure and the tray icon: {error}")),
            );
            // The owner has quit it. It stays away until they turn something on or off, or log out.
            if let Some((_, shown)) = ended.filter(|(end, _)| end.success()) {
                for (feature, _) in [("journal", shown[1]), ("capture", shown[2])].iter().filter(|(_, on)| *on) {
                    let how = format!("`nisse pause` or `nisse disable {feature}` stops it.");
                    if let Err(error) = nisse_sense::notify(&format!("nisse's {feature} is still on"), &how).await {
                        tracing::warn!(%error, "cannot notify");
                    }
                }
                tokio::select! {
                    _ = settings.wait_for(|settings| wanted(settings) != shown) => {}
                    () = logout(), if shown.contains(&true) => {}
                }
            }
        }
        retry = if began.elapsed() > LONGEST_RETRY { FIRST_RETRY } else { (retry * 2).min(LONGEST_RETRY) };
        tokio::time::sleep(retry).await;
    }
}

async fn logout() {
    let listen = watch::Sender::new(Listen { idle_after: Duration::from_secs(3600), wanted: false });
    let mut presence = follow_presence(listen.subscribe());
    let _ = presence.wait_for(|now| now.source != Source::Terminal).await;
    let _ = presence.wait_for(|now| now.source == Source::Terminal).await;
}

/// Runs the companion to its end, and says what was wanted then. It is not tied to the daemon, so that its icon
/// can tell when the daemon has gone.
fn accompany(shared: &Shared, desktop: Vec<(&str, OsString)>) -> std::io::Result<(ExitStatus, [bool; 4])> {
    // An earlier daemon's may still be there.
    open_lock(&shared.home.paths.companion_lock())?.lock()?;
    let mut command = myself(&["character", "run"]);
    // Ours may be from an earlier login.
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XAUTHORITY");
    let mut companion = detached(command.envs(desktop)).spawn()?;
    // A browser that it opens goes with it.
    let apart = nisse_sense::move_out_of_service("companion", companion.id());
    if let Err(error) = tokio::runtime::Handle::current().block_on(apart) {
        tracing::warn!(%error, "the companion will end with the service");
    }
    let end = companion.wait()?;
    Ok((end, wanted(&shared.settings.borrow())))
}

async fn notify_remarks(shared: &Arc<Shared>) -> Infallible {
    let (mut news, mut settings) = (shared.bridge.listen(), shared.settings.subscribe());
    let (started, mut notified) = (Instant::now(), None);
    loop {
        let queued = shared.with_store(|store| store.queued_commands(Timestamp::now())).await.ok().flatten();
        let remark = queued.into_iter().flatten().find(|command| command.remark);
        // A figure that has outlived the last daemon needs a moment to call this one.
        let absent = !shared.bridge.has_character()
            && (!shared.settings.borrow().character.enabled || started.elapsed() > RECHECK);
        if let Some(remark) = remark.clone().filter(|_| absent)
            && (notified == Some(remark.id)
                || nisse_sense::notify("nisse", &remark.text.unwrap_or_default()).await.is_ok())
        {
            notified = Some(remark.id);
            let inner = shared.clone();
            let _ = shared
                .with_store(move |store| Ok(inner.bridge.settle(store, remark.id, CommandState::Notified).is_ok()))
                .await;
        }
        tokio::select! {
            _ = news.changed() => {}
            _ = settings.changed() => shared.bridge.stir(),
            () = tokio::time::sleep(RECHECK), if remark.is_some() => {}
        }
    }
}
