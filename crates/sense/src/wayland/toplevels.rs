//! A compositor's windows, by `wlr-foreign-toplevel-management`, and the outputs that they are on.

use std::collections::BTreeMap;
use std::path::Path;

use wayland_client::protocol::wl_output::{self, Transform, WlOutput};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::{Connection, Dispatch, QueueHandle, delegate_noop, event_created_child};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::{
    self as handle, ZwlrForeignToplevelHandleV1 as Handle,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::{
    self as manager, ZwlrForeignToplevelManagerV1 as Manager,
};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::Compositor;
use crate::Error;

#[derive(Default)]
pub(crate) struct Toplevels {
    manager: Option<Manager>,
    /// Each with its changes so far, and as it was when its last batch of changes was complete.
    windows: Vec<(Handle, Toplevel, Option<Toplevel>)>,
    /// By their names in the registry.
    pub outputs: BTreeMap<u32, Output>,
    pub screencopy: Option<ZwlrScreencopyManagerV1>,
    pub shm: Option<WlShm>,
    pub layout: Option<ZxdgOutputManagerV1>,
}

#[derive(Clone, Default)]
pub(crate) struct Toplevel {
    pub app_id: String,
    pub title: String,
    pub activated: bool,
    pub minimized: bool,
    pub fullscreen: bool,
    pub outputs: Vec<WlOutput>,
}

#[derive(Clone)]
pub(crate) struct Output {
    pub handle: WlOutput,
    pub name: String,
    pub transform: Transform,
}

impl Toplevels {
    /// Returns once the windows and outputs that exist are known.
    pub async fn connect(socket: &Path) -> Result<Compositor<Self>, Error> {
        let mut compositor = Compositor::<Self>::connect(socket).await?;
        compositor.catch_up().await?;
        // wlroots ends a batch only when it is next idle, which is after its answer.
        compositor.catch_up().await?;
        Ok(compositor)
    }

    /// False if the compositor lacks the protocol, or has withdrawn it.
    pub fn is_offered(&self) -> bool {
        self.manager.is_some()
    }

    pub fn windows(&self) -> impl Iterator<Item = &Toplevel> {
        self.windows.iter().map(|(_, pending, complete)| complete.as_ref().unwrap_or(pending))
    }

    pub fn focused(&self) -> Option<&Toplevel> {
        self.windows().find(|window| window.activated)
    }
}

impl Dispatch<WlRegistry, ()> for Toplevels {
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
                // Version 2 added the full-screen state.
                "zwlr_foreign_toplevel_manager_v1" => {
                    state.manager = Some(registry.bind(name, version.min(2), queue, ()))
                }
                "zwlr_screencopy_manager_v1" => state.screencopy = Some(registry.bind(name, 1, queue, ())),
                "zxdg_output_manager_v1" => state.layout = Some(registry.bind(name, 1, queue, ())),
                "wl_shm" => state.shm = Some(registry.bind(name, 1, queue, ())),
                "wl_output" => {
                    let handle = registry.bind(name, version.min(4), queue, name);
                    state.outputs.insert(name, Output { handle, name: String::new(), transform: Transform::Normal });
                }
                _ => {}
            },
            wl_registry::Event::GlobalRemove { name } => drop(state.outputs.remove(&name)),
            _ => {}
        }
    }
}

impl Dispatch<WlOutput, u32> for Toplevels {
    fn event(state: &mut Self, _: &WlOutput, event: wl_output::Event, id: &u32, _: &Connection, _: &QueueHandle<Self>) {
        let Some(output) = state.outputs.get_mut(id) else { return };
        match event {
            wl_output::Event::Geometry { transform, .. } => {
                output.transform = transform.into_result().unwrap_or(Transform::Normal);
            }
            wl_output::Event::Name { name } => output.name = name,
            _ => {}
        }
    }
}

impl Dispatch<Manager, ()> for Toplevels {
    fn event(state: &mut Self, _: &Manager, event: manager::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        match event {
            manager::Event::Toplevel { toplevel } => state.windows.push((toplevel, Toplevel::default(), None)),
            manager::Event::Finished => state.manager = None,
            _ => {}
        }
    }

    event_created_child!(Toplevels, Manager, [manager::EVT_TOPLEVEL_OPCODE => (Handle, ())]);
}

impl Dispatch<Handle, ()> for Toplevels {
    fn event(state: &mut Self, window: &Handle, event: handle::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        let Some((_, pending, complete)) = state.windows.iter_mut().find(|(known, ..)| known == window) else { return };
        match event {
            handle::Event::Title { title } => pending.title = title,
            handle::Event::AppId { app_id } => pending.app_id = app_id,
            handle::Event::State { state: flags } => {
                let has = |flag: handle::State| flags.as_chunks().0.contains(&u32::from(flag).to_ne_bytes());
                (pending.activated, pending.minimized) = (has(handle::State::Activated), has(handle::State::Minimized));
                pending.fullscreen = has(handle::State::Fullscreen);
            }
            handle::Event::OutputEnter { output } if !pending.outputs.contains(&output) => pending.outputs.push(output),
            handle::Event::OutputLeave { output } => pending.outputs.retain(|other| *other != output),
            handle::Event::Done => *complete = Some(pending.clone()),
            handle::Event::Closed => {
                window.destroy();
                state.windows.retain(|(known, ..)| known != window);
            }
            _ => {}
        }
    }
}

delegate_noop!(Toplevels: ignore WlShm);
delegate_noop!(Toplevels: ZwlrScreencopyManagerV1);
delegate_noop!(Toplevels: ZxdgOutputManagerV1);
