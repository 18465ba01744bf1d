//! `nisse service`: a systemd user unit.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, bail, ensure};
use nisse_filing::Inbox;
use nisse_settings::{Paths, write_atomically};

use crate::cli::Service;
use crate::home::Home;
use crate::terminal::{agrees, note, say};

const UNIT: &str = "nisse.service";

/// What says where nisse's files and models are. The user manager does not see a shell's variables.
const CARRIED_OVER: [&str; 7] =
    ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_ENDPOINT"];

pub fn run(action: Service) -> anyhow::Result<ExitCode> {
    match action {
        Service::Install { inbox, yes } => install(&inbox, yes)?,
        Service::Uninstall => uninstall()?,
        Service::Restart => systemctl(&["restart", installed()?])?,
        Service::Status => {
            return show(Command::new("systemctl").args(["--user", "--no-pager", "status", installed()?]));
        }
        Service::Logs { follow } => {
            let arguments = ["--user", "--no-pager", "--lines=200", "--unit", UNIT];
            return show(Command::new("journalctl").args(arguments).args(follow.then_some("--follow")));
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn unit_file() -> anyhow::Result<PathBuf> {
    Ok(dirs::config_dir().context("there is no home folder")?.join("systemd/user").join(UNIT))
}

fn installed() -> anyhow::Result<&'static str> {
    ensure!(unit_file()?.exists(), "the service is not installed; `nisse service install` does that");
    Ok(UNIT)
}

fn install(inboxes: &[PathBuf], yes: bool) -> anyhow::Result<()> {
    let home = Home::open()?;
    home.settings()?;
    let inboxes = inboxes.iter().map(|folder| Ok(text(&Inbox::new(folder, None)?.folder)?.to_owned()));
    let inboxes: Vec<String> = inboxes.collect::<anyhow::Result<_>>()?;
    // First, so that a machine without a user manager is left as it was.
    systemctl(&["daemon-reload"])?;

    let (file, program) = (unit_file()?, std::env::current_exe()?);
    let start = format!("{} run", quoted(text(&program)?));
    let existing = std::fs::read_to_string(&file).unwrap_or_default();
    if let Some(other) =
        existing.lines().find_map(|line| line.strip_prefix("ExecStart=")).filter(|line| !line.starts_with(&start))
    {
        ensure!(
            yes || confirm(&format!("{} runs another copy of nisse: {other}", file.display()))?,
            "the service is as it was"
        );
    }
    if !inboxes.is_empty() {
        nisse_settings::set(&home.paths.config_file(), "filing.inboxes", &serde_json::to_string(&inboxes)?)?;
    }
    let unit = unit(&start)?;
    let written =
        std::fs::create_dir_all(file.parent().unwrap_or(&file)).and_then(|()| write_atomically(&file, unit.as_bytes()));
    written.with_context(|| format!("cannot write {}", file.display()))?;
    systemctl(&["daemon-reload"])?;
    systemctl(&["enable", UNIT])?;
    systemctl(&["restart", UNIT])?;
    say(format_args!("Installed {} and started it. `nisse status` says what it is doing.", file.display()));
    Ok(())
}

fn uninstall() -> anyhow::Result<()> {
    let file = unit_file()?;
    if !file.exists() {
        say("The service is not installed.");
        return Ok(());
    }
    systemctl(&["disable", "--now", UNIT])?;
    std::fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
    systemctl(&["daemon-reload"])?;
    say("Removed the service. Your files, settings and ledger are where they were.");
    Ok(())
}

fn unit(start: &str) -> anyhow::Result<String> {
    let chosen_home = Paths::chosen_home()?.map(|home| ("NISSE_HOME", home.into_os_string()));
    let mut environment = String::new();
    for (name, value) in
        CARRIED_OVER.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))).chain(chosen_home)
    {
        environment += &format!("Environment={}\n", quoted(&format!("{name}={}", text(value.as_ref())?)));
    }
    Ok(format!(
        "# Written by `nisse service install`. Put changes in a drop-in: systemctl --user edit nisse
[Unit]
Description=nisse, which files downloads while you are away

[Service]
Type=exec
ExecStart={start}
{environment}Restart=on-failure
RestartSec=10
# A worker that runs out of memory costs one file, not the service.
OOMPolicy=continue

[Install]
WantedBy=default.target
"
    ))
}

fn text(path: &Path) -> anyhow::Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.with_context(|| format!("a service cannot name {}; use a path of plain text", path.display()))
}

/// One word of a unit file. `$` needs nothing: systemd expands it neither in a program's path nor in `Environment`.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}

fn confirm(situation: &str) -> anyhow::Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("{situation}; pass --yes to take it over");
    }
    note(situation);
    Ok(agrees("Take it over?")?)
}

fn systemctl(arguments: &[&str]) -> anyhow::Result<()> {
    const INSTEAD: &str = "without a systemd user session, start `nisse run` from your desktop's autostart";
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
