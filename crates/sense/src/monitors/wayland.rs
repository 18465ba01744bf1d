//! Wayland: `xdg-output`, whose names are the connectors, and whose units are those of the ScreenCast portal.

use std::collections::BTreeMap;
use std::path::Path;

use wayland_client::protocol::wl_output::WlOutput;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, QueueHandle, delegate_noop};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{Event, ZxdgOutputV1};

use super::{Layout, Monitor};
use crate::wayland::{Compositor, Placement};
use crate::{Error, follow};

#[derive(Default)]
struct Outputs {
    manager: Option<ZxdgOutputManagerV1>,
    handles: Vec<(u32, WlOutput)>,
    /// By their names in the registry.
    monitors: BTreeMap<u32, Monitor>,
}

pub(super) async fn layout(socket: &Path) -> Result<Layout, Error> {
    let mut compositor = Compositor::<Outputs>::connect(socket).await?;
    if let Some(manager) = &compositor.state.manager {
        for (id, output) in &compositor.state.handles {
            manager.get_xdg_output(output, &compositor.handle(), *id);
        }
    }
    compositor.catch_up().await?;
    let shares_gpu_buffers = Placement::is_niri(compositor.pid()).await;
    let program = compositor.pid().and_then(|pid| procfs::process::Process::new(pid).ok()?.stat().ok());
    let is_mutter = program.is_some_and(|program| program.comm == "gnome-shell");
    let before = compositor.state.monitors.clone();
    let monitors = before.values().cloned().collect();
    let current = follow::spawn((), |_| async move {
        while compositor.exchange().await.is_ok() && compositor.state.monitors == before {}
    });
    Ok(Layout { monitors, is_x11: false, shares_gpu_buffers, is_mutter, current })
}

impl Dispatch<WlRegistry, ()> for Outputs {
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
                // Version 2 added the names.
                "zxdg_output_manager_v1" => state.manager = Some(registry.bind(name, version.min(2), queue, ())),
                "wl_output" => {
                    state.handles.push((name, registry.bind(name, 1, queue, ())));
                    state.monitors.insert(name, Monitor::default());
                }
                _ => {}
            },
            wl_registry::Event::GlobalRemove { name } => drop(state.monitors.remove(&name)),
            _ => {}
        }
    }
}

impl Dispatch<ZxdgOutputV1, u32> for Outputs {
    fn event(state: &mut Self, _: &ZxdgOutputV1, event: Event, id: &u32, _: &Connection, _: &QueueHandle<Self>) {
        let Some(monitor) = state.monitors.get_mut(id) else { return };
        match event {
            Event::LogicalPosition { x, y } => monitor.position = (x, y),
            Event::LogicalSize { width, height } => monitor.size = (width, height),
            Event::Name { name } => monitor.connector = name,
            _ => {}
        }
    }
}

delegate_noop!(Outputs: ignore WlOutput);
delegate_noop!(Outputs: ZxdgOutputManagerV1);
