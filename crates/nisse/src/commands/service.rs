//! `nisse service`: a systemd user unit, either the package's or one written for this copy of nisse.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, bail, ensure};
use nisse_filing::Inbox;
use nisse_service::accessibility::settle_accessibility;
use nisse_service::systemd::{self, installed, other_copy, systemctl};
use nisse_service::{block_on, unit};
use nisse_settings::{Paths, Settings};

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
    systemd::check()?;
    if let Some(situation) = other_copy()? {
        ensure!(yes || confirm(&situation)?, "the service is as it was");
    }
    if !inboxes.is_empty() {
        save_inboxes(&home, &inboxes)?;
    }

    let file = systemd::install()?;
    let done = if file == Path::new(unit::PACKAGED) { "Enabled" } else { "Installed" };
    say(format_args!("{done} {} and started it. `nisse status` says what it is doing.", file.display()));
    Ok(())
}

fn uninstall() -> anyhow::Result<()> {
    let Some(file) = installed()? else {
        say("The service is not installed.");
        return Ok(());
    };
    systemd::uninstall()?;
    // With nothing turned on, this puts the desktop's accessibility support back as it was.
    let _ = block_on(settle_accessibility(&Paths::discover()?, &Settings::default()))?;
    let done = if file == Path::new(unit::PACKAGED) { "Stopped and disabled" } else { "Removed" };
    say(format_args!("{done} the service. Your files, settings and ledger are where they were."));
    Ok(())
}

fn confirm(situation: &str) -> anyhow::Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("{situation}; pass --yes to take it over");
    }
    note(situation);
    Ok(agrees("Take it over?")?)
}

/// Runs a program for its output, and exits as it did.
fn show(command: &mut Command) -> anyhow::Result<ExitCode> {
    let status = command.status().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
