//! sway's IPC.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::{MAX_REPLY_BYTES, Placement, parse};
use crate::{Error, session};

const MAGIC: &[u8] = b"i3-ipc";
const GET_TREE: u32 = 4;

/// The root holds outputs, an output workspaces, and a workspace containers and windows.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    name: Option<String>,
    focused: bool,
    current_workspace: Option<String>,
    app_id: Option<String>,
    window_properties: Option<X11Properties>,
    nodes: Vec<Node>,
    floating_nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct X11Properties {
    class: Option<String>,
}

pub(super) fn sockets(pid: i32) -> Vec<PathBuf> {
    let usual =
        dirs::runtime_dir().map(|dir| dir.join(format!("sway-ipc.{}.{pid}.sock", rustix::process::getuid().as_raw())));
    [session::variable("SWAYSOCK").map(PathBuf::from), usual].into_iter().flatten().collect()
}

pub(super) async fn placement(socket: &Path) -> Result<Placement, Error> {
    let tree = tree(socket).await?;
    Ok(Placement { hidden: tree.hidden_windows(), focused_output: tree.focused_output().map(str::to_owned) })
}

async fn tree(socket: &Path) -> Result<Node, Error> {
    let mut stream = UnixStream::connect(socket).await?;
    stream.write_all(&[MAGIC, &[0; 4], &GET_TREE.to_ne_bytes()].concat()).await?;
    let mut header = [0; 14];
    stream.read_exact(&mut header).await?;
    let length = u32::from_ne_bytes([header[6], header[7], header[8], header[9]]) as usize;
    if !header.starts_with(MAGIC) || length > MAX_REPLY_BYTES {
        return Err(Error::protocol("sway's reply cannot be read"));
    }
    let mut reply = vec![0; length];
    stream.read_exact(&mut reply).await?;
    parse(&reply)
}

impl Node {
    fn focused_output(&self) -> Option<&str> {
        self.nodes.iter().find(|output| output.all().iter().any(|node| node.focused))?.name.as_deref()
    }

    /// The app id and title of each window in the scratchpad or on a workspace that is not shown.
    ///
    /// Sway's own `visible` would not do: it is false for a background tab, whose title is on the screen.
    fn hidden_windows(&self) -> Vec<(String, String)> {
        let workspaces = self
            .nodes
            .iter()
            .flat_map(|output| output.nodes.iter().filter(|workspace| workspace.name != output.current_workspace));
        workspaces.flat_map(Self::all).filter_map(Self::window).collect()
    }

    fn window(&self) -> Option<(String, String)> {
        let app_id = self.app_id.as_deref().or_else(|| self.window_properties.as_ref()?.class.as_deref())?;
        Some((app_id.to_owned(), self.name.clone().unwrap_or_default()))
    }

    /// This node and everything in it.
    fn all(&self) -> Vec<&Self> {
        self.nodes.iter().chain(&self.floating_nodes).flat_map(Self::all).chain([self]).collect()
    }
}
