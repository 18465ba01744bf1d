//! `nisse vm`: the Windows 98 machine in VirtualBox.

mod setup;

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use nisse_sense::virtualbox::{Machine, PATIENCE, State, manage, raise_console};
use nisse_service::operations::GetBridgeState;
use nisse_settings::Settings;
use serde_json::json;

use crate::commands::Format;
use crate::commands::overlay::Overlay;
use crate::terminal::{local_time, say, say_json};
use clap::Subcommand;
use nisse_service::Client;
use nisse_service::Home;
use nisse_service::block_on;

#[derive(Subcommand)]
pub enum Vm {
    /// Say whether the machine and its overlay run, and when a character last called
    Status(Format),
    /// Start the machine without a window, or resume it
    Start,
    /// Raise the machine's console, or else open one
    Focus,
    /// Open a console that can be closed while the machine runs on
    Console,
    /// Show the machine's windows and Clippy on this desktop, without their background
    #[command(subcommand)]
    Overlay(Overlay),
    /// Choose the machine, and give it the settings that the overlay and the bridge need
    #[command(after_help = "Examples:\n  nisse vm setup 'Windows 98' --dry-run\n  nisse vm setup 'Windows 98'")]
    Setup {
        /// Its name in VirtualBox, which is saved [default: vm.name]
        name: Option<String>,
        /// Say what would change, and change nothing
        #[arg(long, short = 'n')]
        dry_run: bool,
    },
}

/// A start may have a saved machine's memory to read.
const STARTING: Duration = Duration::from_secs(120);

pub fn run(home: &Home, action: Vm) -> anyhow::Result<()> {
    match action {
        Vm::Status(format) => status(home, &name(home)?, format),
        Vm::Start => start(&name(home)?).map(drop),
        Vm::Focus => console(&name(home)?, true),
        Vm::Console => console(&name(home)?, false),
        Vm::Overlay(action) => super::overlay::run(home, action),
        Vm::Setup { name, dry_run } => setup::run(home, name, dry_run),
    }
}

fn name(home: &Home) -> anyhow::Result<String> {
    let name = home.settings()?.vm.name;
    ensure!(!name.is_empty(), "no virtual machine is chosen; `nisse vm setup NAME` chooses one");
    Ok(name)
}

fn read(name: &str) -> anyhow::Result<Machine> {
    Machine::read(name, PATIENCE).with_context(|| format!("cannot see \"{name}\", the machine in vm.name"))
}

fn status(home: &Home, name: &str, format: Format) -> anyhow::Result<()> {
    let (state, overlay) = (read(name)?.state, nisse_companion::overlay::is_running(&home.paths));
    let bridge = Client::find(home)?.map(|daemon| daemon.ask(&GetBridgeState {})).transpose()?;
    let (daemon, seen) = (bridge.is_some(), bridge.and_then(|bridge| bridge.character_seen_at));
    if format.json {
        say_json(
            &json!({ "name": name, "state": state, "overlay": overlay, "daemon": daemon, "character_seen_at": seen }),
        );
        return Ok(());
    }
    say(format_args!("\"{name}\" is {}.", state.words()));
    say(if overlay { "The overlay is running." } else { "The overlay is not running." });
    match seen {
        Some(at) => say(format_args!("A character last called the bridge at {}.", local_time(at))),
        None if daemon => say("No character has called the bridge since the daemon started."),
        None => say("The daemon is not running, so no character can call the bridge."),
    }
    Ok(())
}

/// Sees that it runs, and gives it as it was before.
fn start(name: &str) -> anyhow::Result<Machine> {
    let machine = read(name)?;
    let ask = |arguments: &[&str]| manage(arguments, STARTING).with_context(|| format!("cannot start \"{name}\""));
    let outcome = match machine.state {
        State::Running => "is already running",
        State::Paused => ask(&["controlvm", name, "resume"]).map(|_| "has resumed")?,
        State::Saved => ask(&["startvm", name, "--type", "headless"]).map(|_| "has resumed from its saved state")?,
        State::Off => ask(&["startvm", name, "--type", "headless"]).map(|_| "has started")?,
        State::Stuck => bail!("\"{name}\" is {}; power it off in VirtualBox first", machine.state.words()),
        State::Busy => bail!("\"{name}\" is busy ({}); try again in a moment", machine.fact("VMState")),
    };
    say(format_args!("\"{name}\" {outcome}."));
    Ok(machine)
}

/// One console is enough, so one that can be seen is raised. To `focus` on it leaves a paused machine paused.
fn console(name: &str, focus: bool) -> anyhow::Result<()> {
    let desktop = ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| std::env::var_os(name).is_some());
    ensure!(desktop, "there is no desktop here to show a console on; `nisse vm start` needs none");
    let raised = block_on(raise_console(name))?;
    if matches!(raised, Ok(true)) {
        say(format_args!("Raised the console of \"{name}\"."));
        return if focus { Ok(()) } else { start(name).map(drop) };
    }
    match raised {
        _ if !focus => {}
        Ok(_) => say("No console is to be seen, so nisse opens one."),
        Err(why) => say(format_args!("This desktop's windows cannot be seen ({why}), so nisse opens a console.")),
    }
    let before = start(name)?;
    ensure!(
        ["", "headless"].contains(&before.fact("SessionName")),
        "\"{name}\" runs in a window of its own, which nisse cannot raise here; switch to it on your desktop"
    );
    manage(&["startvm", name, "--type", "separate"], STARTING)
        .with_context(|| format!("cannot open a console for \"{name}\""))?;
    say("Opened a console. When you close it, choose to continue running in the background.");
    Ok(())
}

/// The doctor's finding.
pub fn examine(home: &Home, settings: &Settings) -> anyhow::Result<String> {
    let (name, machine) = (&settings.vm.name, read(&settings.vm.name)?);
    let state = machine.state.words();
    ensure!(
        nisse_service::vm_plan::serves_vnc(&machine, settings.vm.vnc) && home.paths.vnc_password().exists(),
        "\"{name}\" is {state}, and has no VNC server at {} for the overlay; `nisse vm setup` gives it one",
        settings.vm.vnc
    );
    Ok(format!("\"{name}\" is {state}, and is set to serve VNC at {}", settings.vm.vnc))
}
