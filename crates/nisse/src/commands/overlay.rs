//! `nisse vm overlay`.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use anyhow::{Context, bail};
use nisse_companion::overlay::{self, Start};

use crate::terminal::say;
use clap::Subcommand;
use nisse_service::block_on;
use nisse_service::{Home, myself};

#[derive(Subcommand)]
pub enum Overlay {
    /// Show it, now and whenever the machine runs, until it is stopped
    Start,
    /// Take it away; the machine goes on running
    Stop,
    /// Run it in the foreground
    #[command(hide = true)]
    Run,
}

const WAY_OUT: &str = "To leave, click on it and press Right Ctrl+Q, or run `nisse vm overlay stop`.";

pub fn run(home: &Home, action: Overlay) -> anyhow::Result<()> {
    match action {
        Overlay::Start => start()?,
        Overlay::Stop => {
            let stopped = overlay::stop(&home.paths).context("cannot stop the overlay")?;
            say(if stopped { "The overlay has stopped." } else { "The overlay is not running." });
        }
        Overlay::Run => {
            let address = home.settings()?.vm.vnc;
            let tell = |start| match start {
                Start::Connected => say(format_args!("The overlay is on. {WAY_OUT}")),
                Start::Waiting => {
                    say(format_args!(
                        "No VNC server answers at {address} yet. The overlay appears when one does. {WAY_OUT}"
                    ));
                }
                Start::AlreadyRunning => say("The overlay is already running."),
            };
            block_on(overlay::run(&home.paths, address, tell))??;
        }
    }
    Ok(())
}

/// Leaves `run` going in a session of its own, and passes on its one line, or its last words.
fn start() -> anyhow::Result<()> {
    let mut command = myself(&["vm", "overlay", "run"]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // SAFETY: setsid may be called between fork and exec. It fails only in a group's leader, which a new child is not.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            Ok(())
        })
    };
    let mut child = command.spawn().context("cannot start the overlay")?;
    if let Some(line) = child.stdout.take().and_then(|output| BufReader::new(output).lines().next()) {
        say(line?);
        return Ok(());
    }
    bail!(nisse_service::complaint(&child.wait_with_output()?))
}
