//! The virtual machine's screen on the desktop, without its teal background.
//!
//! One thread reads from the VNC server. The other draws and passes on input, and sleeps while neither side has news.

mod cutout;
mod display;
mod held_input;
mod link;
mod pane;
mod picture;
mod process;
pub mod rfb;
mod scene;
mod view;

use std::io;
use std::net::SocketAddr;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Instant;

use nisse_sense::{follow_lock, is_locked};
use nisse_settings::Paths;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc::Receiver;
use x11rb::connection::Connection;

pub use cutout::Cutout;
pub use held_input::{HeldInput, KeyAction, keysym};
pub use picture::{Picture, Pixel, Rect};
pub use process::{is_running, stop};

use crate::stage::screen::x11::Fallible;
use display::Display;
use link::{News, Server};
use scene::Scene;

/// How the overlay began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It has joined the VNC server.
    Connected,
    /// No server answers yet. It keeps trying.
    Waiting,
    /// There is one already, so this one ends.
    AlreadyRunning,
}

/// Why the overlay did not begin, or could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It could not reach an X server.
    #[error("there is no X display for the overlay ({0}); start it from your desktop, which on Wayland needs Xwayland")]
    NoDisplay(String),
    /// The X server has gone.
    #[error("the overlay lost its display: {0}")]
    Lost(String),
    /// The server at this address wants another password than the one in this file.
    #[error("cannot use the VNC server at {0}: {1}; put its password in {file}, or run `nisse vm setup`", file = .2.display())]
    Password(SocketAddr, rfb::Error, PathBuf),
    /// What answers at this address is of no use.
    #[error("cannot use the VNC server at {0}: {1}; check the setting vm.vnc")]
    Server(SocketAddr, rfb::Error),
    /// The lock or a thread could not be had.
    #[error("cannot start the overlay: {0}")]
    Io(io::Error),
}

/// The whole life of the overlay's process. It ends well at SIGTERM, and when the owner closes it.
pub async fn run(paths: &Paths, address: SocketAddr, tell: impl FnOnce(Start)) -> Result<(), Error> {
    let Some(_lock) = process::lock(paths).map_err(Error::Io)? else {
        tell(Start::AlreadyRunning);
        return Ok(());
    };
    let display = Display::connect().map_err(|why| Error::NoDisplay(why.to_string()))?;
    let server = Server { address, password_file: paths.vnc_password() };
    let attempt = match server.join() {
        Err(why @ (rfb::Error::NoPassword | rfb::Error::WrongPassword)) => {
            return Err(Error::Password(address, why, server.password_file));
        }
        Err(why @ (rfb::Error::Refused(_) | rfb::Error::Unusable(_))) => return Err(Error::Server(address, why)),
        attempt => attempt,
    };
    let start = if attempt.is_ok() { Start::Connected } else { Start::Waiting };
    let news = server.follow(attempt).map_err(Error::Io)?;
    tell(start);

    let mut scene = Scene::new(&display, is_locked().await);
    let ended = serve(&display, &mut scene, news).await;
    scene.leave();
    ended.map_err(|why| Error::Lost(why.to_string()))
}

async fn serve(display: &Display, scene: &mut Scene<'_>, mut news: Receiver<News>) -> Fallible<()> {
    // SAFETY: the descriptor is borrowed, so it stays open and the same for as long as it is registered.
    let socket = unsafe { AsyncFd::register_with_interest(display.connection.stream().as_fd(), Interest::READABLE) }
        .map_err(io::Error::from)?;
    let (mut lock, mut terminate) = (follow_lock(), signal(SignalKind::terminate())?);
    loop {
        let due = scene.follow_up(Instant::now())?;
        // Sending may read events, which would then never wake the loop. So they are taken last.
        display.connection.flush()?;
        if let Some(event) = display.connection.poll_for_event()? {
            if scene.handle(event)?.is_break() {
                return Ok(());
            }
            continue;
        }
        tokio::select! {
            ready = socket.readable() => ready?.clear_ready(),
            news = news.recv() => scene.hear(news.ok_or("the VNC thread has ended")?)?,
            Ok(()) = lock.changed() => scene.set_locked(*lock.borrow())?,
            () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now).into()), if due.is_some() => {}
            _ = terminate.recv() => return Ok(()),
        }
    }
}
