//! COSMIC: `ext-foreign-toplevel-list` names the windows, and a protocol of its own gives their states.

mod protocol;

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, QueueHandle, delegate_noop, event_created_child};
use wayland_protocols::ext::foreign_toplevel_list::v1::client::ext_foreign_toplevel_handle_v1::{
    self as names, ExtForeignToplevelHandleV1 as Names,
};
use wayland_protocols::ext::foreign_toplevel_list::v1::client::ext_foreign_toplevel_list_v1::{
    self as list, ExtForeignToplevelListV1 as List,
};

use self::protocol::zcosmic_toplevel_handle_v1::{self as states, ZcosmicToplevelHandleV1 as States};
use self::protocol::zcosmic_toplevel_info_v1::ZcosmicToplevelInfoV1 as Info;
use super::Seen;
use crate::Error;
use crate::wayland::Compositor;

const MINIMISED: u32 = 1;
const ACTIVATED: u32 = 2;
const FULL_SCREEN: u32 = 3;
/// The states come when the compositor next refreshes, which may be after it has answered.
const REFRESH: Duration = Duration::from_secs(1);

pub(super) struct Cosmic(Compositor<State>);

#[derive(Default)]
struct State {
    list: Option<List>,
    info: Option<Info>,
    windows: Vec<Toplevel>,
}

struct Toplevel {
    names: Names,
    states: Option<States>,
    has_state: bool,
    seen: Seen,
}

impl Cosmic {
    /// `None` when the compositor lacks either protocol.
    pub async fn connect(socket: &Path) -> Result<Option<Self>, Error> {
        let mut compositor = Compositor::<State>::connect(socket).await?;
        if compositor.state.list.is_none() || compositor.state.info.is_none() {
            return Ok(None);
        }
        compositor.catch_up().await?;
        let states = async {
            while compositor.state.windows.iter().any(|window| !window.has_state) {
                compositor.exchange().await?;
            }
            Ok::<(), Error>(())
        };
        tokio::time::timeout(REFRESH, states).await.unwrap_or(Ok(()))?;
        Ok(Some(Self(compositor)))
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.0.state.windows.iter().map(|window| window.seen.clone()).collect()
    }

    pub async fn follow(mut self, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        while self.0.state.list.is_some() {
            report(self.seen());
            self.0.exchange().await?;
        }
        Err(Error::Closed)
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
        let wl_registry::Event::Global { name, interface, version } = event else { return };
        match interface.as_str() {
            "ext_foreign_toplevel_list_v1" => state.list = Some(registry.bind(name, 1, queue, ())),
            "zcosmic_toplevel_info_v1" if version >= 2 => state.info = Some(registry.bind(name, 2, queue, ())),
            _ => {}
        }
    }
}

impl Dispatch<List, ()> for State {
    fn event(state: &mut Self, _: &List, event: list::Event, _: &(), _: &Connection, queue: &QueueHandle<Self>) {
        match event {
            list::Event::Toplevel { toplevel: names } => {
                let states = state.info.as_ref().map(|info| info.get_cosmic_toplevel(&names, queue, names.clone()));
                state.windows.push(Toplevel {
                    names,
                    states,
                    has_state: false,
                    seen: Seen { visible: true, ..Seen::default() },
                });
            }
            list::Event::Finished => state.list = None,
            _ => {}
        }
    }

    event_created_child!(State, List, [list::EVT_TOPLEVEL_OPCODE => (Names, ())]);
}

impl Dispatch<Names, ()> for State {
    fn event(state: &mut Self, names: &Names, event: names::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        let Some(at) = state.windows.iter().position(|window| window.names == *names) else { return };
        match event {
            names::Event::Title { title } => state.windows[at].seen.title = title,
            names::Event::AppId { app_id } => state.windows[at].seen.app_id = app_id,
            names::Event::Closed => {
                state.windows.remove(at).states.inspect(States::destroy);
                names.destroy();
            }
            _ => {}
        }
    }
}

impl Dispatch<States, Names> for State {
    fn event(state: &mut Self, _: &States, event: states::Event, names: &Names, _: &Connection, _: &QueueHandle<Self>) {
        let states::Event::State { flags } = event else { return };
        let Some(window) = state.windows.iter_mut().find(|window| window.names == *names) else { return };
        let has = |flag: u32| flags.as_chunks().0.contains(&flag.to_ne_bytes());
        window.has_state = true;
        window.seen.focused = has(ACTIVATED);
        window.seen.visible = !has(MINIMISED);
        window.seen.fullscreen = has(FULL_SCREEN);
    }
}

delegate_noop!(State: ignore Info);
