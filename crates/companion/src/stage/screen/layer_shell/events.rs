//! What the compositor has told us: its globals, its monitors, and the state of our surfaces.

use std::collections::BTreeMap;
use std::io;

use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_output::{self, WlOutput};
use wayland_client::protocol::wl_pointer::WlPointer;
use wayland_client::protocol::wl_region::WlRegion;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, delegate_noop};
use wayland_protocols::wp::cursor_shape::v1::client::wp_cursor_shape_manager_v1::WpCursorShapeManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{self, ZxdgOutputV1};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::ZwlrLayerShellV1;
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{self as layer, ZwlrLayerSurfaceV1};

use super::surface::{Surface, Tools};
use crate::stage::layout::{Area, Monitor, Point};
use crate::stage::screen::Input;

pub(super) type Queue = QueueHandle<Desktop>;

#[derive(Default)]
pub(super) struct Desktop {
    compositor: Option<WlCompositor>,
    memory: Option<WlShm>,
    shell: Option<ZwlrLayerShellV1>,
    layout: Option<ZxdgOutputManagerV1>,
    pub cursors: Option<WpCursorShapeManagerV1>,
    /// By their names in the registry, as are the seats' pointers.
    outputs: BTreeMap<u32, Output>,
    pub pointers: BTreeMap<u32, WlPointer>,
    /// By pane.
    pub panes: [Option<Surface>; 2],
    /// The surface on which the button went down, until it comes up.
    pub held: Option<WlSurface>,
    /// That surface, once it no longer shows a pane.
    pub anchor: Option<Surface>,
    /// The surface under the pointer, and the place within it.
    pub hovered: Option<(WlSurface, Point)>,
    pub inputs: Vec<Input>,
}

struct Output {
    handle: WlOutput,
    layout: Option<ZxdgOutputV1>,
    monitor: Monitor,
}

impl Desktop {
    pub fn tools(&self) -> Option<Tools> {
        Some(Tools { compositor: self.compositor.clone()?, memory: self.memory.clone()?, shell: self.shell.clone()? })
    }

    /// Wayland has no primary monitor, so the leftmost is first.
    pub fn monitors(&self) -> Vec<Monitor> {
        let mut monitors: Vec<_> = self.outputs.values().map(|output| output.monitor).collect();
        monitors.retain(|monitor| monitor.area.width > 0 && self.shell.is_some());
        monitors.sort_by_key(|monitor| (monitor.area.x, monitor.area.y));
        monitors
    }

    pub fn output(&self, monitor: Monitor) -> Option<WlOutput> {
        self.outputs.values().find(|output| output.monitor == monitor).map(|output| output.handle.clone())
    }

    /// Takes a surface off the screen. One that is held is only made clear, as the drag would end with it.
    pub fn retire(&mut self, surface: Surface, queue: &Queue) -> io::Result<()> {
        if let Some(tools) = self.tools().filter(|_| surface.is(self.held.as_ref())) {
            surface.attach(None, &tools, queue)?;
            self.anchor = Some(surface);
        }
        Ok(())
    }
}

impl Dispatch<WlRegistry, ()> for Desktop {
    fn event(this: &mut Self, registry: &WlRegistry, event: wl_registry::Event, _: &(), _: &Connection, queue: &Queue) {
        match event {
            wl_registry::Event::Global { name, interface, version } => match interface.as_str() {
                "wl_compositor" if version >= 3 => this.compositor = Some(registry.bind(name, 3, queue, ())),
                "wl_shm" => this.memory = Some(registry.bind(name, 1, queue, ())),
                "zwlr_layer_shell_v1" => this.shell = Some(registry.bind(name, 1, queue, ())),
                "zxdg_output_manager_v1" => this.layout = Some(registry.bind(name, 1, queue, ())),
                "wp_cursor_shape_manager_v1" => this.cursors = Some(registry.bind(name, 1, queue, ())),
                "wl_seat" => drop(registry.bind::<WlSeat, _, _>(name, version.min(3), queue, name)),
                "wl_output" => {
                    let handle = registry.bind(name, version.min(2), queue, name);
                    let monitor = Monitor { area: Area::default(), zoom: 1.0, density: 1 };
                    this.outputs.insert(name, Output { handle, layout: None, monitor });
                }
                _ => {}
            },
            wl_registry::Event::GlobalRemove { name } => drop(this.outputs.remove(&name)),
            _ => {}
        }
        let Some(layout) = &this.layout else { return };
        for (name, output) in &mut this.outputs {
            output.layout.get_or_insert_with(|| layout.get_xdg_output(&output.handle, queue, *name));
        }
    }
}

impl Dispatch<WlOutput, u32> for Desktop {
    fn event(this: &mut Self, _: &WlOutput, event: wl_output::Event, name: &u32, _: &Connection, _: &Queue) {
        if let (Some(output), wl_output::Event::Scale { factor }) = (this.outputs.get_mut(name), event) {
            output.monitor.density = factor.clamp(1, 4);
        }
    }
}

impl Dispatch<ZxdgOutputV1, u32> for Desktop {
    fn event(this: &mut Self, _: &ZxdgOutputV1, event: zxdg_output_v1::Event, name: &u32, _: &Connection, _: &Queue) {
        let Some(area) = this.outputs.get_mut(name).map(|output| &mut output.monitor.area) else { return };
        match event {
            zxdg_output_v1::Event::LogicalPosition { x, y } => (area.x, area.y) = (x, y),
            zxdg_output_v1::Event::LogicalSize { width, height } => (area.width, area.height) = (width, height),
            _ => {}
        }
    }
}

impl Dispatch<ZwlrLayerSurfaceV1, ()> for Desktop {
    fn event(this: &mut Self, layer: &ZwlrLayerSurfaceV1, event: layer::Event, _: &(), _: &Connection, _: &Queue) {
        let is_it = |slot: &&mut Option<Surface>| slot.as_ref().is_some_and(|surface| surface.layer == *layer);
        let Some(slot) = this.panes.iter_mut().chain([&mut this.anchor]).find(is_it) else { return };
        match (event, slot.as_mut()) {
            (layer::Event::Configure { serial, .. }, Some(surface)) => {
                layer.ack_configure(serial);
                surface.configured = true;
            }
            // Its monitor has gone, which `Rearranged` tells.
            (layer::Event::Closed, _) => *slot = None,
            _ => {}
        }
    }
}

/// A buffer's one event says that the compositor is done with it.
impl Dispatch<WlBuffer, ()> for Desktop {
    fn event(_: &mut Self, buffer: &WlBuffer, _: <WlBuffer as Proxy>::Event, _: &(), _: &Connection, _: &Queue) {
        buffer.destroy();
    }
}

delegate_noop!(Desktop: WlCompositor);
delegate_noop!(Desktop: WlRegion);
delegate_noop!(Desktop: WlShmPool);
delegate_noop!(Desktop: WpCursorShapeManagerV1);
delegate_noop!(Desktop: ZwlrLayerShellV1);
delegate_noop!(Desktop: ZxdgOutputManagerV1);
delegate_noop!(Desktop: ignore WlShm);
delegate_noop!(Desktop: ignore WlSurface);
