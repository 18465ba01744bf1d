//! What the Wayland protocols leave out, and a compositor tells on a socket of its own.

mod hyprland;
mod niri;
mod sway;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use crate::Error;
use crate::error::{TIMEOUT, within};

const MAX_REPLY_BYTES: usize = 16 << 20;

/// Where the windows are.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Placement {
    /// The app id and title of each window on a workspace that no monitor shows.
    pub hidden: Vec<(String, String)>,
    pub focused_output: Option<String>,
}

impl Placement {
    /// Asks the compositor with this process id. One that does not answer hides nothing.
    pub async fn of(compositor: Option<i32>) -> Self {
        let Some(pid) = compositor else { return Self::default() };
        let ask = async {
            if let Some(socket) = served_by(pid, sway::sockets(pid)).await {
                sway::placement(&socket).await
            } else if let Some(socket) = served_by(pid, hyprland::sockets()).await {
                hyprland::placement(&socket).await
            } else if let Some(socket) = served_by(pid, niri::sockets()).await {
                niri::placement(&socket).await
            } else {
                Ok(Self::default())
            }
        };
        let answer = within(TIMEOUT, ask).await;
        answer
            .inspect_err(|error| tracing::debug!(%error, "the compositor does not tell its workspaces"))
            .unwrap_or_default()
    }

    pub async fn is_niri(compositor: Option<i32>) -> bool {
        let Some(pid) = compositor else { return false };
        served_by(pid, niri::sockets()).await.is_some()
    }
}

/// Others may be left from an earlier login, or belong to a nested compositor.
async fn served_by(pid: i32, sockets: Vec<PathBuf>) -> Option<PathBuf> {
    for socket in sockets {
        let peer = UnixStream::connect(&socket).await.and_then(|stream| stream.peer_cred());
        if peer.is_ok_and(|peer| peer.pid() == Some(pid)) {
            return Some(socket);
        }
    }
    None
}

/// One request, whose answer ends with the connection.
async fn ask<T: DeserializeOwned>(socket: &Path, request: &str) -> Result<T, Error> {
    let mut stream = UnixStream::connect(socket).await?;
    stream.write_all(request.as_bytes()).await?;
    stream.shutdown().await?;
    let mut reply = Vec::new();
    stream.take(MAX_REPLY_BYTES as u64).read_to_end(&mut reply).await?;
    parse(&reply)
}

/// The parser's own message may quote a title.
fn parse<T: DeserializeOwned>(reply: &[u8]) -> Result<T, Error> {
    serde_json::from_str(&String::from_utf8_lossy(reply)).map_err(|_| Error::protocol("its reply cannot be read"))
}
