//! Finds where the desktop may be, even if the daemon started before it did.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use zbus::Connection;

use crate::bus::Object;
use crate::error::within;

pub(crate) const MANAGER: Object = Object {
    service: "org.freedesktop.systemd1",
    path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager",
};
const MANAGER_TIMEOUT: Duration = Duration::from_secs(2);

/// What one environment says about the desktop. It may be out of date.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Session {
    pub wayland: Option<PathBuf>,
    pub display: Option<String>,
    pub xauthority: Option<PathBuf>,
}

impl Session {
    pub fn from_variables(get: impl Fn(&str) -> Option<String>) -> Self {
        let wayland = get("WAYLAND_DISPLAY").map(PathBuf::from);
        Self {
            wayland: wayland
                .and_then(|name| if name.is_absolute() { Some(name) } else { Some(dirs::runtime_dir()?.join(name)) }),
            display: get("DISPLAY"),
            xauthority: get("XAUTHORITY")
                .map(PathBuf::from)
                .or_else(|| Some(Path::new(&get("HOME")?).join(".Xauthority"))),
        }
    }
}

/// The places to try, most trusted first: our environment, the systemd user manager's, then Wayland sockets.
pub(crate) async fn candidates(bus: Option<&Connection>) -> Vec<Session> {
    let mut sessions = vec![Session::from_variables(variable)];
    if let Some(bus) = bus
        && let Ok(assignments) = within(MANAGER_TIMEOUT, MANAGER.get::<Vec<String>>(bus, "Environment")).await
    {
        sessions.push(Session::from_variables(|name| assigned(&assignments, name)));
    }
    for socket in dirs::runtime_dir().map(|dir| wayland_sockets(&dir)).unwrap_or_default() {
        if sessions.iter().all(|session| session.wayland.as_ref() != Some(&socket)) {
            sessions.push(Session { wayland: Some(socket), ..Session::default() });
        }
    }
    sessions.retain(|session| session.wayland.is_some() || session.display.is_some());
    sessions.dedup();
    sessions
}

/// Tells the owner why none of the candidates served.
pub(crate) fn explain(mut reasons: Vec<String>) -> String {
    reasons.dedup();
    if reasons.is_empty() { "no desktop session was found".to_owned() } else { reasons.join("; ") }
}

fn assigned(assignments: &[String], name: &str) -> Option<String> {
    let value = assignments.iter().find_map(|assignment| assignment.strip_prefix(name)?.strip_prefix('='))?;
    (!value.is_empty()).then(|| value.to_owned())
}

fn wayland_sockets(dir: &Path) -> Vec<PathBuf> {
    let mut sockets = crate::sysfs::entries(dir, "wayland-");
    sockets.retain(|path| fs::metadata(path).is_ok_and(|file| file.file_type().is_socket()));
    sockets
}

/// One of our own environment variables. Empty counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The path by which tokio reaches a socket in the abstract namespace.
pub(crate) fn abstract_socket(name: &[u8]) -> PathBuf {
    OsString::from_vec([b"\0", name].concat()).into()
}
