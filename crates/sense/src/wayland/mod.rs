//! A connection to a Wayland compositor, on tokio.

mod placement;
mod toplevels;

use std::io::ErrorKind;
use std::path::Path;

use tokio::io::Interest;
use tokio::net::UnixStream;
use wayland_client::backend::WaylandError;
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle};

use crate::Error;
pub(crate) use placement::Placement;
pub(crate) use toplevels::{Output, Toplevels};

/// Applies the compositor's events to a state `S`.
pub(crate) struct Compositor<S> {
    /// A second handle on the connection's socket, only to wait on.
    socket: UnixStream,
    connection: Connection,
    queue: EventQueue<S>,
    pub state: S,
}

impl<S: Dispatch<WlRegistry, ()> + Default + 'static> Compositor<S> {
    /// Returns once the state has been told of every global.
    pub async fn connect(socket: &Path) -> Result<Self, Error> {
        let stream = UnixStream::connect(socket).await.map_err(Error::Unreachable)?.into_std()?;
        let socket = UnixStream::from_std(stream.try_clone()?)?;
        let connection = Connection::from_socket(stream).map_err(Error::protocol)?;
        let queue = connection.new_event_queue();
        connection.display().get_registry(&queue.handle(), ());
        let mut compositor = Self { socket, connection, queue, state: S::default() };
        compositor.catch_up().await?;
        Ok(compositor)
    }

    /// The compositor's process.
    pub fn pid(&self) -> Option<i32> {
        self.socket.peer_cred().ok()?.pid()
    }

    pub fn handle(&self) -> QueueHandle<S> {
        self.queue.handle()
    }

    /// Returns once the compositor has answered every request so far.
    pub async fn catch_up(&mut self) -> Result<(), Error> {
        let (mut queue, mut answered) = (self.connection.new_event_queue(), Answered(false));
        self.connection.display().sync(&queue.handle(), ());
        while !answered.0 {
            self.exchange().await?;
            queue.dispatch_pending(&mut answered).map_err(Error::protocol)?;
        }
        Ok(())
    }

    /// Sends our requests, waits for events and applies them.
    pub async fn exchange(&mut self) -> Result<(), Error> {
        self.queue.flush().map_err(|_| Error::Closed)?;
        let read = || match self.connection.prepare_read().map(|reader| reader.read()) {
            Some(Err(WaylandError::Io(error))) if error.kind() == ErrorKind::WouldBlock => Err(error),
            Some(Err(WaylandError::Io(_))) => Ok(Err(Error::Closed)),
            Some(Err(error)) => Ok(Err(Error::protocol(error))),
            Some(Ok(_)) | None => Ok(Ok(())),
        };
        self.socket.async_io(Interest::READABLE, read).await??;
        self.queue.dispatch_pending(&mut self.state).map_err(Error::protocol)?;
        Ok(())
    }
}

struct Answered(bool);

impl Dispatch<WlCallback, ()> for Answered {
    fn event(state: &mut Self, _: &WlCallback, _: wl_callback::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        state.0 = true;
    }
}
