//! Which monitors there are, and where.

mod wayland;
pub(crate) mod x11;

use tokio::sync::watch;

use crate::error::{TIMEOUT, within};
use crate::server::Server;
use crate::{Error, bus};

/// One monitor, in the units of the desktop's layout. On X11 those are pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Monitor {
    /// Such as `DP-3`. Empty if the desktop does not tell.
    pub connector: String,
    /// Its top left corner.
    pub position: (i32, i32),
    /// Its width and height.
    pub size: (i32, i32),
}

/// The monitors at one moment.
pub struct Layout {
    /// Those in use.
    pub monitors: Vec<Monitor>,
    /// Whether this is an X11 session. Never true of Xwayland.
    pub is_x11: bool,
    /// The compositor shares the screen only as buffers of the GPU, as niri does.
    pub shares_gpu_buffers: bool,
    /// The compositor is GNOME's.
    pub is_mutter: bool,
    /// Closes when the layout is out of date.
    current: watch::Receiver<()>,
}

impl Layout {
    /// Asks the desktop, and goes on listening to it in a task on the current runtime until this is dropped.
    pub async fn now() -> Result<Self, Error> {
        let bus = within(TIMEOUT, bus::session()).await.ok();
        match Server::find(bus.as_ref()).await? {
            Server::X11(display) => within(TIMEOUT, x11::layout(display)).await,
            Server::Wayland(socket) => within(TIMEOUT, wayland::layout(&socket)).await,
        }
    }

    /// Returns once a monitor has come, gone, moved or changed its size, or the desktop has ended. Cancel-safe.
    pub async fn changed(&self) {
        let _ = self.current.clone().changed().await;
    }
}
