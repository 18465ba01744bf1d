//! Installs and removes the user service, through `systemctl`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use nisse_settings::write_atomically;

use crate::unit;

const INSTEAD: &str = "without a systemd user session, start `nisse run` from your desktop's autostart";

/// The unit file in force: the owner's own, or the package's once it is enabled.
pub fn installed() -> anyhow::Result<Option<PathBuf>> {
    let enabled = |file: &PathBuf| file.exists() && systemctl(&["is-enabled", unit::NAME]).is_ok();
    Ok(Some(unit::own_file()?).filter(|file| file.exists()).or_else(|| Some(unit::PACKAGED.into()).filter(enabled)))
}

/// Whether there is a systemd user session to run it. Asking changes nothing.
pub fn is_possible() -> bool {
    systemctl(&["show-environment"]).is_ok()
}

/// Says so, if the service runs another copy of nisse.
pub fn other_copy() -> anyhow::Result<Option<String>> {
    let Some((command, file)) = installed()?.and_then(|file| Some((unit::command_in(&file)?, file))) else {
        return Ok(None);
    };
    Ok((!unit::runs_us(&command)?).then(|| format!("{} runs another copy of nisse: {command}", file.display())))
}

/// Fails, with nothing changed, if the service could not be installed.
pub fn check() -> anyhow::Result<()> {
    systemctl(&["daemon-reload"])?;
    unit::own_text().and_then(|_| unit::environment())?;
    let masked = unit::own_file()?.canonicalize().is_ok_and(|target| target == Path::new("/dev/null"));
    ensure!(!masked, "the service is masked; `systemctl --user unmask nisse` allows it again");
    Ok(())
}

/// Installs or upgrades the service, and starts it. Gives its unit file.
pub fn install() -> anyhow::Result<PathBuf> {
    let (own, text, environment) = (unit::own_file()?, unit::own_text()?, unit::environment()?);
    let file = if text.is_some() { own.as_path() } else { Path::new(unit::PACKAGED) };
    if installed()?.is_some_and(|before| before != file) {
        // The link that starts it at login names the old file.
        systemctl(&["disable", unit::NAME])?;
    }
    match &text {
        Some(text) => write(&own, text)?,
        None => remove(&own)?,
    }
    write(&unit::environment_file()?, &environment)?;
    systemctl(&["daemon-reload"])?;
    systemctl(&["enable", unit::NAME])?;
    systemctl(&["restart", unit::NAME])?;
    Ok(file.to_owned())
}

/// Stops the service, and removes the files that were written for it.
pub fn uninstall() -> anyhow::Result<()> {
    systemctl(&["disable", "--now", unit::NAME])?;
    remove(&unit::own_file()?)?;
    remove(&unit::environment_file()?)?;
    systemctl(&["daemon-reload"])?;
    Ok(())
}

fn write(file: &Path, text: &str) -> anyhow::Result<()> {
    std::fs::create_dir_all(file.parent().unwrap_or(file))
        .and_then(|()| write_atomically(file, text.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))
}

fn remove(file: &Path) -> anyhow::Result<()> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", file.display())),
    }
}

/// Runs `systemctl --user`.
pub fn systemctl(arguments: &[&str]) -> anyhow::Result<()> {
    let output = Command::new("systemctl").arg("--user").args(arguments).output();
    let output = output.with_context(|| format!("cannot run systemctl; {INSTEAD}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(output.status.success(), "`systemctl --user {}` failed ({complaint}); {INSTEAD}", arguments.join(" "));
    Ok(())
}
