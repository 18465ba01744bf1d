//! `ext-idle-notify` against a stand-in compositor, since the rig's sway is older than the protocol.

use std::sync::Arc;

use nisse_sense::{Source, probe_presence};
use wayland_protocols::ext::idle_notify::v1::server::ext_idle_notification_v1::ExtIdleNotificationV1;
use wayland_protocols::ext::idle_notify::v1::server::ext_idle_notifier_v1::{self, ExtIdleNotifierV1};
use wayland_server::backend::GlobalId;
use wayland_server::protocol::wl_seat::WlSeat;
use wayland_server::{
    Client, DataInit, Dispatch, Display, DisplayHandle, GlobalDispatch, ListeningSocket, New, Resource,
};

use crate::rig::{Owner, alone, eventually};

/// The notifications that clients have asked for, with their timeouts.
#[derive(Default)]
struct Requests {
    idle: Vec<(ExtIdleNotificationV1, u32)>,
    input_idle: Vec<ExtIdleNotificationV1>,
}

impl<I: Resource + 'static> GlobalDispatch<I, ()> for Requests
where
    Self: Dispatch<I, ()>,
{
    fn bind(_: &mut Self, _: &DisplayHandle, _: &Client, global: New<I>, _: &(), init: &mut DataInit<'_, Self>) {
        init.init(global, ());
    }
}

impl Dispatch<ExtIdleNotifierV1, ()> for Requests {
    fn request(
        state: &mut Self,
        _: &Client,
        _: &ExtIdleNotifierV1,
        request: ext_idle_notifier_v1::Request,
        _: &(),
        _: &DisplayHandle,
        init: &mut DataInit<'_, Self>,
    ) {
        match request {
            ext_idle_notifier_v1::Request::GetIdleNotification { id, timeout, .. } => {
                state.idle.push((init.init(id, ()), timeout))
            }
            ext_idle_notifier_v1::Request::GetInputIdleNotification { id, .. } => {
                state.input_idle.push(init.init(id, ()))
            }
            other => panic!("unexpected {other:?}"),
        }
    }
}

macro_rules! takes_no_requests {
    ($($interface:ty),*) => {$(
        impl Dispatch<$interface, ()> for Requests {
            fn request(_: &mut Self, _: &Client, _: &$interface, request: <$interface as Resource>::Request, _: &(), _: &DisplayHandle, _: &mut DataInit<'_, Self>) {
                panic!("unexpected {request:?}");
            }
        }
    )*};
}
takes_no_requests!(WlSeat, ExtIdleNotificationV1);

struct Compositor {
    socket: ListeningSocket,
    display: Display<Requests>,
    requests: Requests,
}

impl Compositor {
    fn start() -> Self {
        let socket = ListeningSocket::bind("wayland-0").unwrap();
        Self { socket, display: Display::new().unwrap(), requests: Requests::default() }
    }

    fn offer<I: Resource + 'static>(&self) -> GlobalId
    where
        Requests: GlobalDispatch<I, ()>,
    {
        self.display.handle().create_global::<Requests, I, ()>(I::interface().version, ())
    }

    fn turn(&mut self) {
        while let Some(client) = self.socket.accept().unwrap() {
            self.display.handle().insert_client(client, Arc::new(())).unwrap();
        }
        self.display.dispatch_clients(&mut self.requests).unwrap();
        self.display.flush_clients().unwrap();
    }

    async fn serving<T>(&mut self, client: impl Future<Output = T>) -> T {
        let serve = eventually("the client is done", async || {
            self.turn();
            false
        });
        tokio::select! {
            outcome = client => outcome,
            () = serve => unreachable!(),
        }
    }

    async fn next_request(&mut self, timeout_ms: u32) -> ExtIdleNotificationV1 {
        eventually("a notification is asked for", async || {
            self.turn();
            !self.requests.idle.is_empty()
        })
        .await;
        let (notification, timeout) = self.requests.idle.remove(0);
        assert_eq!(timeout, timeout_ms);
        notification
    }
}

#[test]
fn the_owner_is_idle_when_every_seat_is() {
    alone(async || {
        const SOURCE: Source = Source::ExtIdleNotify;
        let mut compositor = Compositor::start();
        compositor.offer::<ExtIdleNotifierV1>();
        compositor.offer::<WlSeat>();
        let mut owner = Owner::idle_after(120);
        let first = compositor.next_request(120_000).await;
        first.idled();
        compositor.serving(owner.leaves(SOURCE)).await;

        let seat = compositor.offer::<WlSeat>();
        let second = compositor.next_request(120_000).await;
        owner.returns(SOURCE).await;
        second.idled();
        compositor.serving(owner.leaves(SOURCE)).await;
        second.resumed();
        compositor.serving(owner.returns(SOURCE)).await;
        compositor.display.handle().remove_global::<Requests>(seat);
        compositor.serving(owner.leaves(SOURCE)).await;

        owner.set_threshold(60);
        owner.returns(SOURCE).await;
        compositor.next_request(60_000).await.idled();
        compositor.serving(owner.leaves(SOURCE)).await;

        drop(compositor);
        assert!(!owner.becomes("lost", |now| now.source == Source::Terminal).await.idle);
    });
}

#[test]
fn an_owner_who_leaves_a_film_running_is_idle_and_inhibited() {
    alone(async || {
        let mut compositor = Compositor::start();
        compositor.offer::<ExtIdleNotifierV1>();
        compositor.offer::<WlSeat>();
        let mut owner = Owner::idle_after(120);
        let idle = compositor.next_request(120_000).await;
        compositor.requests.input_idle[0].idled();
        compositor.serving(owner.becomes("inhibited", |now| now.idle && now.inhibited)).await;
        idle.idled();
        compositor.serving(owner.becomes("merely idle", |now| now.idle && !now.inhibited)).await;
    });
}

#[test]
fn a_compositor_with_no_idle_protocol_is_explained() {
    alone(async || {
        let mut compositor = Compositor::start();
        compositor.offer::<WlSeat>();
        let why = compositor.serving(probe_presence()).await.unwrap_err().to_string();
        assert!(why.contains("wayland-0") && why.contains("neither ext-idle-notify"), "{why}");
    });
}
