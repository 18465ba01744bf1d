//! Installs the GNOME Shell extension, without which GNOME on Wayland tells no program which windows are open.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use serde_json::json;
use tokio::time::sleep;
use zbus::Connection;

use crate::Error;
use crate::bus::{self, Object};
use crate::error::{TIMEOUT, within};

const UUID: &str = "windows@nisse.local";
pub(crate) const SHELL: Object =
    Object { service: "org.gnome.Shell", path: "/org/gnome/Shell", interface: "org.gnome.Shell" };
/// What the extension offers while it runs.
pub(crate) const WINDOWS: Object =
    Object { service: "local.nisse.Windows", path: "/local/nisse/Windows", interface: "local.nisse.Windows" };

const OLDEST_SHELL: u32 = 43;
/// From here on, extensions are ES modules.
const MODULAR_SHELL: u32 = 45;
/// The Shell loads only what names its version, so the next few are named too, for the sake of an upgrade.
const VERSIONS_AHEAD: u32 = 4;
const SCHEMA: &str = "org.gnome.shell";

/// How things stand once the extension is installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtensionState {
    /// It is running.
    Active,
    /// The Shell finds new extensions only when it starts, so the owner must log out and in.
    NeedsLogout,
    /// The owner has switched all extensions off, and must switch them on in the Extensions app, then log out and in.
    ExtensionsOff,
}

/// Whether GNOME Shell is on the session bus, even if it is too busy to answer.
pub async fn is_gnome() -> bool {
    let Ok(bus) = within(TIMEOUT, bus::session()).await else { return false };
    bus::has(&bus, SHELL.service).await
}

/// Writes the extension for the running Shell into the owner's data folder, and enables it for good.
///
/// Blocks for a moment while it runs `gsettings`.
pub async fn install_gnome_extension() -> Result<ExtensionState, Error> {
    let bus = within(TIMEOUT, bus::session()).await?;
    let folder = folder()?;
    let write = |files: [(&str, String); 3]| {
        fs::create_dir_all(&folder)?;
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    };
    write(files(shell_version(&bus).await?)).map_err(|error| about(&folder, error))?;
    set_listed("disabled-extensions", false)?;
    set_listed("enabled-extensions", true)?;
    if gsettings(&["get", SCHEMA, "disable-user-extensions"])?.trim() == "true" {
        return Ok(ExtensionState::ExtensionsOff);
    }
    // A Shell that already knows the extension starts it on seeing the setting change.
    for _ in 0..20 {
        if bus::has(&bus, WINDOWS.service).await {
            return Ok(ExtensionState::Active);
        }
        sleep(Duration::from_millis(50)).await;
    }
    Ok(ExtensionState::NeedsLogout)
}

/// Brings an installed extension's files up to this version. The Shell loads them at the next login.
pub async fn renew_gnome_extension() -> Result<(), Error> {
    if !is_installed() || !is_gnome().await {
        return Ok(());
    }
    let folder = folder()?;
    for (name, text) in files(shell_version(&within(TIMEOUT, bus::session()).await?).await?) {
        if fs::read_to_string(folder.join(name)).is_ok_and(|old| old != text) {
            fs::write(folder.join(name), text).map_err(|error| about(&folder, error))?;
        }
    }
    Ok(())
}

/// Stops the extension and removes its files. Returns whether it was installed.
pub async fn uninstall_gnome_extension() -> Result<bool, Error> {
    let folder = folder()?;
    if !folder.exists() {
        return Ok(false);
    }
    set_listed("enabled-extensions", false)?;
    fs::remove_dir_all(&folder).map_err(|error| about(&folder, error))?;
    Ok(true)
}

pub(crate) fn is_installed() -> bool {
    folder().is_ok_and(|folder| folder.join("extension.js").exists())
}

fn folder() -> Result<PathBuf, Error> {
    Ok(dirs::data_dir().ok_or(Error::Unsupported("HOME is not set"))?.join("gnome-shell/extensions").join(UUID))
}

fn about(folder: &std::path::Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot change {}: {error}", folder.display()))
}

async fn shell_version(bus: &Connection) -> Result<u32, Error> {
    if !bus::has(bus, SHELL.service).await {
        return Err(Error::Unsupported("GNOME Shell is not running; other desktops need no extension"));
    }
    let version: String = within(TIMEOUT, SHELL.get(bus, "ShellVersion")).await?;
    let major = version.split('.').next().and_then(|major| major.parse::<u8>().ok()).map(u32::from);
    major.filter(|major| *major >= OLDEST_SHELL).ok_or(Error::Unsupported("the extension needs GNOME 43 or later"))
}

fn files(shell: u32) -> [(&'static str, String); 3] {
    let shared = include_str!("windows.js");
    let (entry, shared, versions) = if shell < MODULAR_SHELL {
        (include_str!("entry-43.js"), shared.to_owned(), OLDEST_SHELL..=MODULAR_SHELL - 1)
    } else {
        let module = format!("{shared}\nexport {{serve}};\n");
        (include_str!("entry-45.js"), module, MODULAR_SHELL..=shell + VERSIONS_AHEAD)
    };
    let metadata = json!({
        "uuid": UUID,
        "name": "nisse",
        "description": "Tells nisse's journal the app and title of each open window, and lets it read one without a flash.",
        "shell-version": versions.map(|version| version.to_string()).collect::<Vec<_>>(),
    });
    [("windows.js", shared), ("extension.js", entry.to_owned()), ("metadata.json", format!("{metadata:#}\n"))]
}

/// The Shell's own `EnableExtension` refuses one that it has not loaded, so the setting is changed directly.
fn set_listed(key: &str, listed: bool) -> Result<(), Error> {
    let change = || with_ours(&gsettings(&["get", SCHEMA, key])?, listed);
    let Some(list) = change()? else { return Ok(()) };
    gsettings(&["set", SCHEMA, key, &list])?;
    // A gsettings that cannot reach dconf, such as conda's, claims success.
    change()?.map_or(Ok(()), |_| Err(Error::Unsupported("gsettings did not save the change; try the system's own")))
}

/// Edits a list like `['a', 'b']`, leaving the other entries as they are written. `None` if it is right already.
fn with_ours(list: &str, listed: bool) -> Result<Option<String>, Error> {
    let entries = list.trim().trim_start_matches("@as ").strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let entries = entries.ok_or(Error::Unsupported("gsettings did not print a list of extensions"))?;
    let ours = format!("'{UUID}'");
    let (found, mut others): (Vec<_>, Vec<_>) = entries.split_terminator(", ").partition(|entry| *entry == ours);
    others.extend(listed.then_some(ours.as_str()));
    Ok((found.is_empty() == listed).then(|| format!("[{}]", others.join(", "))))
}

fn gsettings(arguments: &[&str]) -> Result<String, Error> {
    let output = Command::new("gsettings").args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::new(error.kind(), format!("cannot run gsettings: {error}")))?;
    if !output.status.success() {
        return Err(Error::Protocol(format!("gsettings failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    String::from_utf8(output.stdout).map_err(Error::protocol)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_extensions_stay_listed() {
        let edit = |list, listed| with_ours(list, listed).unwrap();
        assert_eq!(edit("@as []\n", true).unwrap(), "['windows@nisse.local']");
        assert_eq!(edit("['a@b', \"it's, odd\"]", true).unwrap(), "['a@b', \"it's, odd\", 'windows@nisse.local']");
        assert_eq!(edit("['windows@nisse.local', 'a@b']", false).unwrap(), "['a@b']");
        assert_eq!((edit("['windows@nisse.local']", true), edit("['a@b']", false)), (None, None));
        assert!(with_ours("", true).is_err());
    }

    #[test]
    fn each_shell_gets_its_own_kind_of_script() {
        for (shell, modular) in [(43, false), (44, false), (45, true), (52, true)] {
            let [shared, entry, metadata] = files(shell).map(|(_, text)| text);
            assert_eq!((shared.contains("\nexport "), entry.contains("\nexport ")), (modular, modular));
            assert!(metadata.contains(&format!("\"{shell}\"")));
        }
    }
}
