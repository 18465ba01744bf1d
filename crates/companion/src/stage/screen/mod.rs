//! Shaped windows that stay on top and never take the focus, with one backend for each display protocol.

mod layer_shell;
mod pixels;
pub(crate) mod x11;
pub(crate) mod xwayland;

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Instant;

use tiny_skia::Pixmap;

use super::layout::{Monitor, Point};
use layer_shell::LayerShell;
use x11::X11;

/// Each has a window of its own, so that a moving figure does not redraw its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pane {
    Figure,
    Balloon,
}

/// What happened on the display. Places are on the whole desktop, and the button is the primary one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Input {
    Press(Pane, Point),
    Move(Point),
    Release,
    /// With the secondary button.
    RightClick(Pane),
    /// The monitors have changed, and everything must be shown again.
    Rearranged,
}

/// A connection to a display. Any error means that it is lost.
pub(super) trait Screen {
    /// The primary one first. Empty where nothing can be shown.
    fn monitors(&self) -> &[Monitor];

    /// Shows a picture, of which only the drawn part takes clicks.
    fn show(&mut self, pane: Pane, picture: &Pixmap, corner: Point, monitor: Monitor) -> io::Result<()>;

    /// Does nothing to a pane that is not shown.
    fn hide(&mut self, pane: Pane) -> io::Result<()>;

    /// Returns once the display has taken everything that was shown.
    fn catch_up(&mut self) -> io::Result<()>;

    /// Does what was put off after showing a picture, and says when there is more of that.
    fn follow_up(&mut self, _now: Instant) -> io::Result<Option<Instant>> {
        Ok(None)
    }

    /// Sends what is waiting, and takes what has come, without blocking.
    fn inputs(&mut self) -> io::Result<Vec<Input>>;

    /// Becomes readable when there may be more inputs.
    fn socket(&self) -> Option<BorrowedFd<'_>>;
}

/// The best display there is. Without a figure, it serves only to tell when the desktop ends.
pub(super) fn connect(for_figure: bool) -> io::Result<Box<dyn Screen>> {
    let is_named = ["WAYLAND_DISPLAY", "DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    Ok(match LayerShell::connect() {
        Ok(wayland) if wayland.is_offered() || !for_figure => Box::new(wayland),
        // GNOME has no layer shell, but keeps Xwayland's unmanaged windows on top.
        wayland => match (X11::connect(wayland.is_ok()), wayland) {
            (Ok(x11), _) => Box::new(x11),
            (_, Ok(wayland)) => Box::new(wayland),
            // The login is ending. Without its display, nothing would tell us to start again at the next.
            (Err(error), _) if is_named => return Err(lost(error)),
            _ => Box::new(Nowhere),
        },
    })
}

/// There is no display, though notifications and the tray may still work.
struct Nowhere;

impl Screen for Nowhere {
    fn monitors(&self) -> &[Monitor] {
        &[]
    }

    fn show(&mut self, _: Pane, _: &Pixmap, _: Point, _: Monitor) -> io::Result<()> {
        Err(io::Error::other("there is no display"))
    }

    fn hide(&mut self, _: Pane) -> io::Result<()> {
        Ok(())
    }

    fn catch_up(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn inputs(&mut self) -> io::Result<Vec<Input>> {
        Ok(Vec::new())
    }

    fn socket(&self) -> Option<BorrowedFd<'_>> {
        None
    }
}

fn lost(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the display is lost: {error}"))
}
