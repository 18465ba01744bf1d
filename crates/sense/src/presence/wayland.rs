//! Wayland: `ext-idle-notify`, or its forerunner `org_kde_kwin_idle`, on every seat.
//!
//! Both count from the moment we ask, and neither fires while a window inhibits idleness. Version 2 of the first adds
//! a notification that goes by input alone.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::Path;

use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, delegate_noop};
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
    /// By the notification that inhibitors hold back.
    idle: bool,
    /// By the one that they do not.
    untouched: bool,
}

#[derive(Clone, Copy)]
enum Notification {
    Idle(u32),
    Untouched(u32),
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

    pub async fn follow(mut self, threshold_ms: u32, report: impl Fn(bool, bool)) -> Result<Infallible, Error> {
        let queue = self.0.handle();
        while !self.0.state.seats.is_empty() {
            for (&name, seat) in self.0.state.seats.iter_mut().filter(|(_, seat)| !seat.armed) {
                if let Some(ext) = &self.0.state.ext {
                    ext.get_idle_notification(threshold_ms, &seat.handle, &queue, Notification::Idle(name));
                    if ext.version() >= 2 {
                        ext.get_input_idle_notification(
                            threshold_ms,
                            &seat.handle,
                            &queue,
                            Notification::Untouched(name),
                        );
                    }
                } else if let Some(kde) = &self.0.state.kde {
                    kde.get_idle_timeout(&seat.handle, threshold_ms, &queue, Notification::Idle(name));
                }
                seat.armed = true;
            }
            let seats = || self.0.state.seats.values();
            let idle = seats().all(|seat| seat.idle || seat.untouched);
            report(idle, idle && !seats().all(|seat| seat.idle));
            self.0.exchange().await?;
        }
        Err(NO_SEAT)
    }
}

impl State {
    fn set_idle(&mut self, notification: Notification, idle: bool) {
        let (Notification::Idle(name) | Notification::Untouched(name)) = notification;
        let Some(seat) = self.seats.get_mut(&name) else { return };
        match notification {
            Notification::Idle(_) => seat.idle = idle,
            Notification::Untouched(_) => seat.untouched = idle,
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
            wl_registry::Event::Global { name, interface, version } => match interface.as_str() {
                "ext_idle_notifier_v1" => state.ext = Some(registry.bind(name, version.min(2), queue, ())),
                "org_kde_kwin_idle" => state.kde = Some(registry.bind(name, 1, queue, ())),
                "wl_seat" => {
                    let handle = registry.bind(name, 1, queue, ());
                    state.seats.insert(name, Seat { handle, armed: false, idle: false, untouched: false });
                }
                _ => {}
            },
            wl_registry::Event::GlobalRemove { name } => drop(state.seats.remove(&name)),
            _ => {}
        }
    }
}

impl Dispatch<ExtIdleNotificationV1, Notification> for State {
    fn event(
        state: &mut Self,
        _: &ExtIdleNotificationV1,
        event: ext_idle_notification_v1::Event,
        notification: &Notification,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.set_idle(*notification, matches!(event, ext_idle_notification_v1::Event::Idled));
    }
}

impl Dispatch<OrgKdeKwinIdleTimeout, Notification> for State {
    fn event(
        state: &mut Self,
        _: &OrgKdeKwinIdleTimeout,
        event: org_kde_kwin_idle_timeout::Event,
        notification: &Notification,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.set_idle(*notification, matches!(event, org_kde_kwin_idle_timeout::Event::Idle));
    }
}

delegate_noop!(State: ignore WlSeat);
delegate_noop!(State: ExtIdleNotifierV1);
delegate_noop!(State: OrgKdeKwinIdle);
