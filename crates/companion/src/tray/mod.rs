//! The tray icon, its menu, and the small dialogs that they open.

mod action;
mod chat;
mod dialog;
mod icon;
mod item;
mod menu;
mod state;
mod vm;

use std::sync::Arc;
use std::time::Duration;

use ksni::{Handle, TrayMethods};
use tokio::sync::{Notify, watch};

pub(crate) use action::Action;
use action::Actions;
use chat::open_chat;
use item::Item;
use nisse_service::Client;
pub use state::Health;
use state::{State, Switches};
use vm::Sight;

/// The pauses between tries to reach the session bus, which may be late at login. A missing tray host is no failure:
/// the item registers whenever one appears.
const RETRY_SECONDS: [u64; 6] = [1, 2, 4, 15, 60, 0];

/// The tray icon. It goes when this is dropped.
pub struct Tray {
    health: watch::Sender<Option<Health>>,
    actions: Actions,
}

impl Tray {
    /// Shows the icon from a thread of its own, if the desktop has a tray or once it gets one.
    pub fn start(daemon: Client, quit: impl Fn() + Send + Sync + 'static) -> Self {
        let (health, healths) = watch::channel(None);
        let actions = Actions::new(daemon, Arc::new(Notify::new()), Arc::new(quit));
        let tray = Self { health, actions: actions.clone() };
        let _ = std::thread::Builder::new().name("tray".into()).spawn(move || {
            let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else { return };
            runtime.block_on(serve(actions, healths));
            runtime.shutdown_background();
        });
        tray
    }

    /// Does what an entry of its menu would, and returns at once.
    pub(crate) fn start_action(&self, action: Action) {
        self.actions.start(action);
    }

    /// Sets the colour of the dot.
    pub fn show(&self, health: Health) {
        if self.health.send_replace(Some(health)) == Some(Health::Unreachable) && health != Health::Unreachable {
            self.refresh();
        }
    }

    /// Asks the daemon again what is on and what is off.
    pub fn refresh(&self) {
        self.actions.stale.notify_one();
    }
}

async fn serve(actions: Actions, mut healths: watch::Receiver<Option<Health>>) {
    let Some(item) = register(&actions, &healths).await else { return };
    // Apart, so that a daemon that is slow to answer does not hold up the dot.
    tokio::spawn(follow_machine(actions.clone(), item.clone()));
    tokio::spawn(follow_switches(actions, item.clone()));
    while healths.changed().await.is_ok() {
        let health = *healths.borrow_and_update();
        item.update(|item| item.state.health = health.unwrap_or(item.state.health)).await;
    }
    item.shutdown().await;
}

async fn register(actions: &Actions, healths: &watch::Receiver<Option<Health>>) -> Option<Handle<Item>> {
    for pause in RETRY_SECONDS {
        let switches = ask(&actions.daemon).await;
        healths.has_changed().ok()?;
        let health = healths.borrow().unwrap_or(if switches.is_some() { Health::Online } else { Health::Unreachable });
        let item = Item { state: State { health, switches, machine: Sight::default() }, actions: actions.clone() };
        match item.assume_sni_available(true).spawn().await {
            Ok(item) => return Some(item),
            Err(error) if pause == 0 => eprintln!("nisse: there is no tray icon: {error}"),
            Err(_) => tokio::time::sleep(Duration::from_secs(pause)).await,
        }
    }
    None
}

async fn follow_switches(actions: Actions, item: Handle<Item>) {
    loop {
        actions.stale.notified().await;
        // Without an answer the last one stands: a journal that may still be on keeps its mark.
        if let Some(switches) = ask(&actions.daemon).await {
            let before = item.update(|item| item.state.switches.replace(switches)).await.flatten();
            if switches.vm && !before.is_some_and(|before| before.vm) {
                actions.vm_stale.notify_one();
            }
        }
    }
}

async fn follow_machine(actions: Actions, item: Handle<Item>) {
    loop {
        if item.update(|item| item.state.has_vm()).await == Some(true) {
            let daemon = actions.daemon.clone();
            let machine = tokio::task::spawn_blocking(move || Sight::take(&daemon)).await.unwrap_or_default();
            item.update(|item| item.state.machine = machine).await;
        }
        actions.vm_stale.notified().await;
    }
}

async fn ask(daemon: &Client) -> Option<Switches> {
    let daemon = daemon.clone();
    tokio::task::spawn_blocking(move || Switches::ask(&daemon).ok()).await.ok().flatten()
}
