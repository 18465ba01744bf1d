//! Has the desktop open a file, or show it in its folder.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use zbus::Proxy;

use crate::error::within;
use crate::{Error, bus, desktop_environment, move_out_of_service};

const FILE_MANAGER: &str = "org.freedesktop.FileManager1";
/// Long enough for the bus to start a file manager.
const STARTING: Duration = Duration::from_secs(10);
/// An opener that finds no program says so within this time. One that does may last as long as the program.
const VERDICT: Duration = Duration::from_millis(700);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A path as it stands in an address.
pub fn escaped_path(path: &Path) -> String {
    percent_encode(path.as_os_str().as_bytes(), ESCAPED).to_string()
}

/// Opens a file or a folder in the owner's program for it. The path is absolute.
pub async fn open_file(path: &Path) -> Result<(), Error> {
    let environment = desktop_environment().await;
    if environment.is_empty() {
        return Err(Error::Unsupported("there is no desktop here to open it on"));
    }
    let mut opener = Command::new("xdg-open");
    opener.arg(path).env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY").envs(environment);
    opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let mut child =
        opener.spawn().map_err(|_| Error::Unsupported("xdg-open is missing; install the package xdg-utils"))?;
    if let Err(error) = move_out_of_service("open", child.id()).await {
        tracing::warn!(%error, "an opened file's program will end with the service");
    }
    let (tell, ended) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || tell.send(child.wait()));
    match tokio::time::timeout(VERDICT, ended).await {
        Ok(Ok(Ok(status))) if !status.success() => Err(Error::Unsupported("the desktop has no program for it")),
        _ => Ok(()),
    }
}

/// Opens a file's folder, with the file chosen if the file manager can do that.
pub async fn show_in_folder(path: &Path) -> Result<(), Error> {
    let show = async {
        let bus = bus::session().await?;
        let manager = Proxy::new(&bus, FILE_MANAGER, "/org/freedesktop/FileManager1", FILE_MANAGER).await?;
        Ok(manager.call::<_, _, ()>("ShowItems", &(vec![format!("file://{}", escaped_path(path))], "")).await?)
    };
    match within(STARTING, show).await {
        Ok(()) => Ok(()),
        Err(_) => open_file(path.parent().unwrap_or(path)).await,
    }
}
