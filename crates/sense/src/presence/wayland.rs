//! Wayland: `ext-idle-notify`, or its forerunner `org_kde_kwin_idle`, on every seat.
//!
//! Both count from the moment we ask, and neither fires while a window inhibits idleness.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::Path;

use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, QueueHandle, delegate_noop};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::{self, ExtIdleNotificationV1};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout::{self, OrgKdeKwinIdleTimeout};

use super::Source;
use crate::Error;
use crate::wayland::Compositor;

const NO_SEAT: Error = Error::Unsupported("the compositor has no keyboard or pointer seat");

pub(super) struct Wayland(Compositor<State>);

#[derive(Default)]
struct State {
    ext: Option<ExtIdleNotifierV1>,
    kde: Option<OrgKdeKwinIdle>,
    /// By the seat's name in the registry.
    seats: BTreeMap<u32, Seat>,
}

struct Seat {
    handle: WlSeat,
    armed: bool,
    idle: bool,
}

impl Wayland {
    pub async fn connect(socket: &Path) -> Result<Self, Error> {
        let wayland = Compositor::<State>::connect(socket).await?;
        if wayland.state.ext.is_none() && wayland.state.kde.is_none() {
            return Err(Error::Unsupported("the compositor offers neither ext-idle-notify nor org_kde_kwin_idle"));
        }
        if wayland.state.seats.is_empty() { Err(NO_SEAT) } else { Ok(Self(wayland)) }
    }

    pub fn source(&self) -> Source {
        if self.0.state.ext.is_some() { Source::ExtIdleNotify } else { Source::KdeIdle }
    }

    pub async fn follow(mut self, threshold_ms: u32, report: impl Fn(bool)) -> Result<Infallible, Error> {
        let queue = self.0.handle();
        while !self.0.state.seats.is_empty() {
            for (&name, seat) in self.0.state.seats.iter_mut().filter(|(_, seat)| !seat.armed) {
                if let Some(ext) = &self.0.state.ext {
                    ext.get_idle_notification(threshold_ms, &seat.handle, &queue, name);
                } else if let Some(kde) = &self.0.state.kde {
                    kde.get_idle_timeout(&seat.handle, threshold_ms, &queue, name);
                }
                seat.armed = true;
            }
            report(self.0.state.seats.values().all(|seat| seat.idle));
            self.0.exchange().await?;
        }
        Err(NO_SEAT)
    }
}

impl State {
    fn set_idle(&mut self, seat: u32, idle: bool) {
        if let Some(seat) = self.seats.get_mut(&seat) {
            seat.idle = idle;
        }
    }
}

impl Dispatch<WlRegistry, ()> for State {
    fn event(
        state: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        match event {
            wl_registry::Event::Global { name, interface, .. } => match interface.as_str() {
                "ext_idle_notifier_v1" => state.ext = Some(registry.bind(name, 1, queue, ())),
                "org_kde_kwin_idle" => state.kde = Some(registry.bind(name, 1, queue, ())),
                "wl_seat" => {
                    let handle = registry.bind(name, 1, queue, ());
                    state.seats.insert(name, Seat { handle, armed: false, idle: false });
                }
                _ => {}
            },
            wl_registry::Event::GlobalRemove { name } => drop(state.seats.remove(&name)),
            _ => {}
        }
    }
}

impl Dispatch<ExtIdleNotificationV1, u32> for State {
    fn event(
        state: &mut Self,
        _: &ExtIdleNotificationV1,
        event: ext_idle_notification_v1::Event,
        seat: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.set_idle(*seat, matches!(event, ext_idle_notification_v1::Event::Idled));
    }
}

impl Dispatch<OrgKdeKwinIdleTimeout, u32> for State {
    fn event(
        state: &mut Self,
        _: &OrgKdeKwinIdleTimeout,
        event: org_kde_kwin_idle_timeout::Event,
        seat: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.set_idle(*seat, matches!(event, org_kde_kwin_idle_timeout::Event::Idle));
    }
}

delegate_noop!(State: ignore WlSeat);
delegate_noop!(State: ExtIdleNotifierV1);
delegate_noop!(State: OrgKdeKwinIdle);
