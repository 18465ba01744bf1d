//! niri's IPC.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Placement;
use crate::{Error, sysfs};

#[derive(Deserialize)]
struct Window {
    app_id: Option<String>,
    title: Option<String>,
    /// None while it is being dragged.
    workspace_id: Option<u64>,
}

#[derive(Deserialize)]
struct Workspace {
    id: u64,
    output: Option<String>,
    /// Its monitor shows it.
    is_active: bool,
    is_focused: bool,
}

#[derive(Deserialize)]
struct Overview {
    is_open: bool,
}

pub(super) fn sockets() -> Vec<PathBuf> {
    dirs::runtime_dir().map(|dir| sysfs::entries(&dir, "niri.")).unwrap_or_default()
}

pub(super) async fn placement(socket: &Path) -> Result<Placement, Error> {
    let mut windows: Vec<Window> = ask(socket, "Windows").await?.unwrap_or_default();
    let workspaces: Vec<Workspace> = ask(socket, "Workspaces").await?.unwrap_or_default();
    // A niri that does not know this request has no overview.
    let all_shown = ask(socket, "OverviewState").await?.is_some_and(|overview: Overview| overview.is_open);
    let is_hidden = |id: u64| workspaces.iter().any(|workspace| workspace.id == id && !workspace.is_active);
    windows.retain(|window| !all_shown && window.workspace_id.is_some_and(is_hidden));
    let names = |window: Window| (window.app_id.unwrap_or_default(), window.title.unwrap_or_default());
    Ok(Placement {
        hidden: windows.into_iter().map(names).collect(),
        focused_output: workspaces.into_iter().find(|workspace| workspace.is_focused).and_then(|it| it.output),
    })
}

/// The reply is `{"Ok": {REQUEST: …}}`, or `{"Err": …}`, which gives none.
async fn ask<T: DeserializeOwned>(socket: &Path, request: &str) -> Result<Option<T>, Error> {
    #[derive(Deserialize)]
    enum Reply<T> {
        Ok(HashMap<String, T>),
        Err(serde::de::IgnoredAny),
    }
    Ok(match super::ask(socket, &format!("\"{request}\"\n")).await? {
        Reply::Ok(mut answers) => answers.remove(request),
        Reply::Err(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
    use tokio::net::UnixListener;

    use super::*;

    /// A stand-in that answers as the crate `niri-ipc` documents.
    async fn placement_with(overview: Value) -> Placement {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("niri.wayland-1.7.sock");
        let listener = UnixListener::bind(&socket).unwrap();
        let window =
            |title, workspace: Value| json!({ "id": 1, "title": title, "app_id": "foot", "workspace_id": workspace });
        let workspace = |id, output, shown, focused| json!({ "id": id, "idx": 1, "output": output, "is_active": shown, "is_focused": focused });
        let windows = [
            window("Barn", json!(1)),
            window("Vault", json!(2)),
            window("Loft", json!(3)),
            window("Dragged", json!(null)),
        ];
        let workspaces =
            [workspace(1, "DP-1", true, false), workspace(2, "DP-1", false, false), workspace(3, "DP-2", true, true)];
        tokio::spawn(async move {
            loop {
                let (mut stream, mut request) = (BufReader::new(listener.accept().await.unwrap().0), String::new());
                stream.read_line(&mut request).await.unwrap();
                let reply = match request.as_str() {
                    "" => continue,
                    "\"Windows\"\n" => json!({ "Ok": { "Windows": windows } }),
                    "\"Workspaces\"\n" => json!({ "Ok": { "Workspaces": workspaces } }),
                    "\"OverviewState\"\n" => overview.clone(),
                    other => panic!("{other}"),
                };
                stream.write_all(format!("{reply}\n").as_bytes()).await.unwrap();
            }
        });
        assert_eq!(super::super::served_by(1, vec![socket.clone()]).await, None);
        let socket = super::super::served_by(std::process::id().cast_signed(), vec![socket]).await.unwrap();
        placement(&socket).await.unwrap()
    }

    #[tokio::test]
    async fn a_window_is_hidden_on_an_inactive_workspace_unless_the_overview_is_open() {
        let overview = |is_open| json!({ "Ok": { "OverviewState": { "is_open": is_open } } });
        let expected = Placement { hidden: vec![("foot".into(), "Vault".into())], focused_output: Some("DP-2".into()) };
        assert_eq!(placement_with(overview(false)).await, expected);
        assert_eq!(placement_with(json!({ "Err": "error parsing request" })).await, expected);
        assert_eq!(placement_with(overview(true)).await.hidden, []);
    }
}
