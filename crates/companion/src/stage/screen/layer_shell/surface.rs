//! One layer surface, and the pictures on it.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use rustix::fs::{MemfdFlags, memfd_create};
use tiny_skia::Pixmap;
use wayland_client::QueueHandle;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_output::WlOutput;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{Anchor, ZwlrLayerSurfaceV1};

use super::events::Desktop;
use crate::stage::layout::{Area, Monitor, Point};
use crate::stage::screen::pixels::{self, SOLID};

/// The globals without which nothing can be shown.
pub(super) struct Tools {
    pub compositor: WlCompositor,
    pub memory: WlShm,
    pub shell: ZwlrLayerShellV1,
}

pub(super) struct Surface {
    surface: WlSurface,
    pub layer: ZwlrLayerSurfaceV1,
    pub monitor: Monitor,
    /// On the whole desktop.
    pub area: Area,
    /// Until it is, it may have no picture.
    pub configured: bool,
}

/// What a picture covers, in logical pixels.
pub(super) fn area(picture: &Pixmap, corner: Point, monitor: Monitor) -> Area {
    let logical = |pixels: u32| pixels.div_ceil(monitor.density as u32) as i32;
    Area { x: corner.x, y: corner.y, width: logical(picture.width()), height: logical(picture.height()) }
}

impl Surface {
    /// It takes no keyboard, as that is the protocol's default.
    pub fn new(tools: &Tools, output: &WlOutput, monitor: Monitor, queue: &QueueHandle<Desktop>) -> Self {
        let surface = tools.compositor.create_surface(queue, ());
        let layer = tools.shell.get_layer_surface(&surface, Some(output), Layer::Top, "nisse".to_owned(), queue, ());
        layer.set_anchor(Anchor::Top | Anchor::Left);
        // Margins then count from the monitor's edge, not from a panel's.
        layer.set_exclusive_zone(-1);
        Self { surface, layer, monitor, area: Area::default(), configured: false }
    }

    pub fn is(&self, surface: Option<&WlSurface>) -> bool {
        surface == Some(&self.surface)
    }

    /// Takes effect with the next picture. Says whether the compositor's answer must be awaited first.
    pub fn place(&mut self, area: Area) -> bool {
        if std::mem::replace(&mut self.area, area) != area {
            self.layer.set_size(area.width as u32, area.height as u32);
            self.layer.set_margin(area.y - self.monitor.area.y, 0, 0, area.x - self.monitor.area.x);
        }
        if !self.configured {
            self.surface.commit();
        }
        !self.configured
    }

    pub fn paint(&self, picture: &Pixmap, tools: &Tools, queue: &QueueHandle<Desktop>) -> io::Result<()> {
        let region = tools.compositor.create_region(queue, ());
        for area in pixels::shape(picture, SOLID, self.monitor.density as usize) {
            region.add(area.x, area.y, area.width, area.height);
        }
        self.surface.set_input_region(Some(&region));
        region.destroy();
        self.attach(Some(picture), tools, queue)
    }

    /// Shows a picture, or nothing, and leaves the part that takes clicks as it is.
    pub fn attach(&self, picture: Option<&Pixmap>, tools: &Tools, queue: &QueueHandle<Desktop>) -> io::Result<()> {
        let density = self.monitor.density;
        let (width, height) = (self.area.width * density, self.area.height * density);
        // A file for each picture is never written while the compositor reads it, and is never in our own memory.
        let mut file = File::from(memfd_create("nisse", MemfdFlags::CLOEXEC)?);
        match picture {
            Some(picture) => file.write_all(&pixels::bgra(picture, width as usize, height as usize))?,
            None => file.set_len((width * height * 4) as u64)?,
        }
        let pool = tools.memory.create_pool(file.as_fd(), width * height * 4, queue, ());
        let buffer = pool.create_buffer(0, width, height, width * 4, Format::Argb8888, queue, ());
        pool.destroy();
        self.surface.set_buffer_scale(density);
        self.surface.attach(Some(&buffer), 0, 0);
        self.surface.damage(0, 0, i32::MAX, i32::MAX);
        self.surface.commit();
        Ok(())
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.layer.destroy();
        self.surface.destroy();
    }
}
