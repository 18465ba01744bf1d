//! Wayland: `ext-idle-notify`, or its forerunner `org_kde_kwin_idle`, on every seat.
//!
//! Both count from the moment we ask, and neither fires while a window inhibits idleness.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::ErrorKind;
use std::path::Path;

use tokio::io::Interest;
use tokio::net::UnixStream;
use wayland_client::backend::WaylandError;
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, delegate_noop};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::{self, ExtIdleNotificationV1};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout::{self, OrgKdeKwinIdleTimeout};

use super::Source;
use crate::Error;

const NO_SEAT: Error = Error::Unsupported("the compositor has no keyboard or pointer seat");

pub(super) struct Wayland {
    /// A second handle on the connection's socket, only to wait on.
    socket: UnixStream,
    queue: EventQueue<State>,
    state: State,
}

#[derive(Default)]
struct State {
    listed: bool,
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
        let stream = UnixStream::connect(socket).await.map_err(Error::Unreachable)?.into_std()?;
        let socket = UnixStream::from_std(stream.try_clone()?)?;
        let connection = Connection::from_socket(stream).map_err(Error::protocol)?;
        let queue = connection.new_event_queue();
        connection.display().get_registry(&queue.handle(), ());
        connection.display().sync(&queue.handle(), ());

        let mut wayland = Self { socket, queue, state: State::default() };
        while !wayland.state.listed {
            wayland.exchange().await?;
        }
        if wayland.state.ext.is_none() && wayland.state.kde.is_none() {
            return Err(Error::Unsupported("the compositor offers neither ext-idle-notify nor org_kde_kwin_idle"));
        }
        if wayland.state.seats.is_empty() { Err(NO_SEAT) } else { Ok(wayland) }
    }

    pub fn source(&self) -> Source {
        if self.state.ext.is_some() { Source::ExtIdleNotify } else { Source::KdeIdle }
    }

    pub async fn follow(mut self, threshold_ms: u32, report: impl Fn(bool)) -> Result<Infallible, Error> {
        let queue = self.queue.handle();
        while !self.state.seats.is_empty() {
            for (&name, seat) in self.state.seats.iter_mut().filter(|(_, seat)| !seat.armed) {
                if let Some(ext) = &self.state.ext {
                    ext.get_idle_notification(threshold_ms, &seat.handle, &queue, name);
                } else if let Some(kde) = &self.state.kde {
                    kde.get_idle_timeout(&seat.handle, threshold_ms, &queue, name);
                }
                seat.armed = true;
            }
            report(self.state.seats.values().all(|seat| seat.idle));
            self.exchange().await?;
        }
        Err(NO_SEAT)
    }

    /// Sends our requests, waits for events and applies them.
    async fn exchange(&mut self) -> Result<(), Error> {
        self.queue.flush().map_err(|_| Error::Closed)?;
        let read = || match self.queue.prepare_read().map(|reader| reader.read()) {
            Some(Err(WaylandError::Io(error))) if error.kind() == ErrorKind::WouldBlock => Err(error),
            Some(Err(WaylandError::Io(_))) => Ok(Err(Error::Closed)),
            Some(Err(error)) => Ok(Err(Error::protocol(error))),
            Some(Ok(_)) | None => Ok(Ok(())),
        };
        self.socket.async_io(Interest::READABLE, read).await??;
        self.queue.dispatch_pending(&mut self.state).map_err(Error::protocol)?;
        Ok(())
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

impl Dispatch<WlCallback, ()> for State {
    fn event(state: &mut Self, _: &WlCallback, _: wl_callback::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        state.listed = true;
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
