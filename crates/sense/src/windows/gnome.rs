//! GNOME: nisse's Shell extension, or else the Shell's own list, which it shows only in unsafe mode.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;

use zbus::Connection;
use zbus::zvariant::OwnedValue;

use super::report::Listing;
use super::{GLANCE, Seen, overview};
use crate::bus::{self, Object, Signals};
use crate::error::{TIMEOUT, within};
use crate::extension::{self, SHELL, WINDOWS};
use crate::{Error, is_locked};

const INTROSPECT: Object = Object {
    service: "org.gnome.Shell.Introspect",
    path: "/org/gnome/Shell/Introspect",
    interface: "org.gnome.Shell.Introspect",
};

pub(super) struct Gnome(Connection);

impl Gnome {
    /// `None` when the extension is not running.
    pub async fn with_extension(bus: &Connection) -> Option<Self> {
        bus::has(bus, WINDOWS.service).await.then(|| Self(bus.clone()))
    }

    /// `None` when this is not GNOME. The error tells the owner what to do.
    pub async fn without_extension(bus: &Connection) -> Result<Option<Self>, Error> {
        if !bus::has(bus, SHELL.service).await {
            return Ok(None);
        }
        let gnome = Self(bus.clone());
        if gnome.introspect().await.is_ok() {
            return Ok(Some(gnome));
        }
        Err(Error::Unsupported(if !extension::is_installed() {
            "GNOME tells which windows are open only to an extension; run `nisse journal extension` to install nisse's"
        } else if is_locked().await {
            "GNOME does not tell which windows are open while the screen is locked"
        } else {
            "nisse's GNOME extension is not running; log out and in, or run `nisse journal extension` again"
        }))
    }

    pub async fn look(&self) -> Result<Listing, Error> {
        match within(TIMEOUT, WINDOWS.call::<_, String>(&self.0, "List", &())).await {
            Ok(json) => Listing::parse(&json),
            Err(Error::Bus(_)) => self.introspect().await.map_err(|_| Error::Unsupported("the extension has stopped")),
            Err(error) => Err(error),
        }
    }

    pub async fn follow(self, closely: bool, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        let rules = [WINDOWS, INTROSPECT].into_iter().flat_map(|Object { service, interface, .. }| {
            [format!("sender='{service}',interface='{interface}'"), bus::comes_or_goes(service)]
        });
        let mut signals = Signals::matching(&self.0, rules.collect::<Vec<_>>()).await?;
        loop {
            report(self.look().await?.windows);
            // The Shell's own list announces no new title.
            let must_ask = closely && !bus::has(&self.0, WINDOWS.service).await;
            tokio::select! {
                signal = signals.next() => drop(signal?),
                () = tokio::time::sleep(GLANCE), if must_ask => {}
            }
        }
    }

    async fn introspect(&self) -> Result<Listing, Error> {
        let listed: BTreeMap<u64, HashMap<String, OwnedValue>> =
            within(TIMEOUT, INTROSPECT.call(&self.0, "GetWindows", &())).await?;
        let windows = listed.values().map(|window| {
            let text = |key| window.get(key).and_then(|value| value.downcast_ref().ok()).unwrap_or_default();
            let is = |key| window.get(key).and_then(|value| value.downcast_ref().ok()).unwrap_or(false);
            Seen {
                app_id: text("wm-class"),
                title: text("title"),
                focused: is("has-focus"),
                visible: !is("is-hidden"),
                fullscreen: false,
                pid: 0,
            }
        });
        Ok(Listing::of(windows.collect()).with_overview(overview::is_open(&self.0).await))
    }
}

/// Completes once the extension runs, as it does again each time the screen is unlocked.
pub(super) async fn extension_runs() -> Result<(), Error> {
    let bus = within(TIMEOUT, bus::session()).await?;
    let mut signals = Signals::matching(&bus, [bus::comes_or_goes(WINDOWS.service)]).await?;
    if bus::has(&bus, WINDOWS.service).await { Ok(()) } else { signals.next().await }
}
