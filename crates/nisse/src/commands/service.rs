//! `nisse service`: a systemd user unit, either the package's or one written for this copy of nisse.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, bail, ensure};
use nisse_filing::Inbox;
use nisse_service::unit;
use nisse_settings::write_atomically;

use crate::terminal::{agrees, note, say};
use clap::Subcommand;
use nisse_service::Home;
pub use nisse_service::unit::text as plain_text;

#[derive(Subcommand)]
pub enum Service {
    /// Install or upgrade the service, and start it
    Install {
        /// A folder to file; may be repeated. It is saved as filing.inboxes
        #[arg(long, value_name = "DIR")]
        inbox: Vec<PathBuf>,
        /// Take over a service that runs another copy of nisse, without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Stop the service, and start it no more. Your files and the ledger stay
    Uninstall,
    /// Show systemd's view of the service
    Status,
    /// Restart the service
    Restart,
    /// Show the service's log
    Logs {
        /// Keep printing new lines
        #[arg(long, short)]
        follow: bool,
    },
}

const INSTEAD: &str = "without a systemd user session, start `nisse run` from your desktop's autostart";

pub fn run(action: Service) -> anyhow::Result<ExitCode> {
    match action {
        Service::Install { inbox, yes } => install(&inbox, yes)?,
        Service::Uninstall => uninstall()?,
        Service::Restart => systemctl(&["restart", name_if_installed()?])?,
        Service::Status => {
            return show(Command::new("systemctl").args(["--user", "--no-pager", "status", name_if_installed()?]));
        }
        Service::Logs { follow } => {
            let arguments = ["--user", "--no-pager", "--lines=200", "--unit", unit::NAME];
            return show(Command::new("journalctl").args(arguments).args(follow.then_some("--follow")));
        }
    }
    Ok(ExitCode::SUCCESS)
}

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

fn name_if_installed() -> anyhow::Result<&'static str> {
    ensure!(installed()?.is_some(), "the service is not installed; `nisse service install` does that");
    Ok(unit::NAME)
}

/// Saves the folders that the daemon files.
pub fn save_inboxes(home: &Home, folders: &[PathBuf]) -> anyhow::Result<()> {
    let folders: Vec<&str> = folders.iter().map(|folder| plain_text(folder)).collect::<anyhow::Result<_>>()?;
    Ok(nisse_settings::set(&home.paths.config_file(), "filing.inboxes", &serde_json::to_string(&folders)?)?)
}

/// Installs or upgrades the service, and starts it. With `yes`, it takes one over from another copy unasked.
pub fn install(inboxes: &[PathBuf], yes: bool) -> anyhow::Result<()> {
    let home = Home::open()?;
    home.settings()?;
    let inboxes = inboxes.iter().map(|folder| Inbox::new(folder, None).map(|inbox| inbox.folder));
    let inboxes: Vec<PathBuf> = inboxes.collect::<Result<_, _>>()?;
    // First, so that a machine without a user manager is left as it was.
    systemctl(&["daemon-reload"])?;
    let (own, text, environment) = (unit::own_file()?, unit::own_text()?, unit::environment()?);
    let masked = own.canonicalize().is_ok_and(|target| target == Path::new("/dev/null"));
    ensure!(!masked, "the service is masked; `systemctl --user unmask nisse` allows it again");
    if let Some(situation) = other_copy()? {
        ensure!(yes || confirm(&situation)?, "the service is as it was");
    }
    if !inboxes.is_empty() {
        save_inboxes(&home, &inboxes)?;
    }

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
    let done = if text.is_some() { "Installed" } else { "Enabled" };
    say(format_args!("{done} {} and started it. `nisse status` says what it is doing.", file.display()));
    Ok(())
}

fn uninstall() -> anyhow::Result<()> {
    let Some(file) = installed()? else {
        say("The service is not installed.");
        return Ok(());
    };
    systemctl(&["disable", "--now", unit::NAME])?;
    remove(&unit::own_file()?)?;
    remove(&unit::environment_file()?)?;
    systemctl(&["daemon-reload"])?;
    let done = if file == Path::new(unit::PACKAGED) { "Stopped and disabled" } else { "Removed" };
    say(format_args!("{done} the service. Your files, settings and ledger are where they were."));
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

fn confirm(situation: &str) -> anyhow::Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("{situation}; pass --yes to take it over");
    }
    note(situation);
    Ok(agrees("Take it over?")?)
}

fn systemctl(arguments: &[&str]) -> anyhow::Result<()> {
    let output = Command::new("systemctl").arg("--user").args(arguments).output();
    let output = output.with_context(|| format!("cannot run systemctl; {INSTEAD}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(output.status.success(), "`systemctl --user {}` failed ({complaint}); {INSTEAD}", arguments.join(" "));
    Ok(())
}

/// Runs a program for its output, and exits as it did.
fn show(command: &mut Command) -> anyhow::Result<ExitCode> {
    let status = command.status().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
