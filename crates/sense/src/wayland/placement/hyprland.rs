//! Hyprland's request socket.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Placement, ask};
use crate::{Error, sysfs};

#[derive(Deserialize)]
struct Client {
    class: String,
    title: String,
    workspace: Workspace,
    /// It follows the owner to every workspace.
    pinned: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Monitor {
    name: String,
    focused: bool,
    active_workspace: Workspace,
    /// The scratchpad that lies over it.
    special_workspace: Workspace,
}

#[derive(Deserialize, PartialEq)]
struct Workspace {
    id: i64,
}

pub(super) fn sockets() -> Vec<PathBuf> {
    let instances = dirs::runtime_dir().map(|dir| sysfs::entries(&dir.join("hypr"), "")).unwrap_or_default();
    instances.into_iter().map(|instance| instance.join(".socket.sock")).collect()
}

pub(super) async fn placement(socket: &Path) -> Result<Placement, Error> {
    let mut clients: Vec<Client> = ask(socket, "j/clients").await?;
    let monitors: Vec<Monitor> = ask(socket, "j/monitors").await?;
    let shown: Vec<&Workspace> = monitors.iter().flat_map(|it| [&it.active_workspace, &it.special_workspace]).collect();
    clients.retain(|client| !client.pinned && !shown.contains(&&client.workspace));
    Ok(Placement {
        hidden: clients.into_iter().map(|client| (client.class, client.title)).collect(),
        focused_output: monitors.into_iter().find(|monitor| monitor.focused).map(|monitor| monitor.name),
    })
}
