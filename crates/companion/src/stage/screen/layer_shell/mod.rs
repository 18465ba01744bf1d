//! sway, KDE, Hyprland and their kin: surfaces on the top layer of `wlr-layer-shell`.

mod events;
mod seat;
mod surface;

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};

use tiny_skia::Pixmap;
use wayland_client::backend::WaylandError;
use wayland_client::{Connection, EventQueue};

use super::{Input, Pane, Screen, lost};
use crate::stage::layout::{Monitor, Point};
use events::Desktop;
use surface::Surface;

pub(super) struct LayerShell {
    connection: Connection,
    queue: EventQueue<Desktop>,
    desktop: Desktop,
    monitors: Vec<Monitor>,
}

impl LayerShell {
    /// Succeeds on any compositor, though without the layer shell it has no monitors.
    pub fn connect() -> io::Result<Self> {
        let connection = Connection::connect_to_env().map_err(lost)?;
        let queue = connection.new_event_queue();
        connection.display().get_registry(&queue.handle(), ());
        let mut shell = Self { connection, queue, desktop: Desktop::default(), monitors: Vec::new() };
        // Once for the globals, and once for what they say of themselves.
        shell.catch_up()?;
        shell.catch_up()?;
        shell.monitors = shell.desktop.monitors();
        Ok(shell)
    }

    pub fn is_offered(&self) -> bool {
        self.desktop.tools().is_some()
    }
}

impl Screen for LayerShell {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn show(&mut self, pane: Pane, picture: &Pixmap, corner: Point, monitor: Monitor) -> io::Result<()> {
        let queue = self.queue.handle();
        // A monitor that has just gone is followed by `Rearranged`.
        let (Some(tools), Some(output)) = (self.desktop.tools(), self.desktop.output(monitor)) else { return Ok(()) };
        let (area, slot) = (surface::area(picture, corner, monitor), pane as usize);

        if let Some(old) = self.desktop.panes[slot].take_if(|old| old.monitor != monitor) {
            self.desktop.retire(old, &queue)?;
        }
        // Compositors disagree on where the pointer is within a surface that moves under it. So the one that is held
        // stays where it is, unseen, and another does the moving.
        let held = self.desktop.held.clone();
        if let Some(old) = self.desktop.panes[slot].take_if(|old| old.area != area && old.is(held.as_ref())) {
            self.desktop.retire(old, &queue)?;
        }
        let surface = self.desktop.panes[slot].get_or_insert_with(|| Surface::new(&tools, &output, monitor, &queue));
        if surface.place(area) {
            self.catch_up()?;
            // Some compositors configure a new surface only when they are next idle.
            while self.desktop.panes[slot].as_ref().is_some_and(|surface| !surface.configured) {
                self.queue.blocking_dispatch(&mut self.desktop).map_err(lost)?;
            }
        }
        self.desktop.panes[slot].as_ref().map_or(Ok(()), |surface| surface.paint(picture, &tools, &queue))
    }

    fn hide(&mut self, pane: Pane) -> io::Result<()> {
        let old = self.desktop.panes[pane as usize].take();
        old.map_or(Ok(()), |old| self.desktop.retire(old, &self.queue.handle()))
    }

    fn catch_up(&mut self) -> io::Result<()> {
        self.queue.roundtrip(&mut self.desktop).map(drop).map_err(lost)
    }

    fn inputs(&mut self) -> io::Result<Vec<Input>> {
        let unless_busy = |error| match error {
            WaylandError::Io(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            error => Err(lost(error)),
        };
        if let Some(reader) = self.queue.prepare_read() {
            reader.read().map(drop).or_else(unless_busy)?;
        }
        self.queue.dispatch_pending(&mut self.desktop).map_err(lost)?;
        self.queue.flush().or_else(unless_busy)?;
        if std::mem::replace(&mut self.monitors, self.desktop.monitors()) != self.monitors {
            self.desktop.inputs.push(Input::Rearranged);
        }
        Ok(std::mem::take(&mut self.desktop.inputs))
    }

    fn socket(&self) -> Option<BorrowedFd<'_>> {
        Some(self.connection.as_fd())
    }
}
