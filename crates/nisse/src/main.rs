//! The `nisse` command: it parses, calls the service, and prints. It also starts the daemon and the workers.

mod cli;
mod commands;
mod logging;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use nisse_service::{Home, mending};

use crate::cli::{Cli, Command, run};
use crate::logging::Process;

fn main() -> ExitCode {
    nisse_service::take_name();
    run_and_mend().unwrap_or_else(|error| {
        terminal::note(format_args!("nisse: {error:#}"));
        ExitCode::FAILURE
    })
}

/// Runs the command. If that meets damage, the database is restored, and a command that is safe to repeat runs again.
fn run_and_mend() -> anyhow::Result<ExitCode> {
    let Cli { verbose, command } = Cli::parse();
    logging::start(verbose, if matches!(command, Command::Worker { .. }) { Process::Worker } else { Process::Main })?;
    let result = run(command);
    if !nisse_store::damage_is_suspected() {
        return result;
    }
    mending::mend_beside_daemon(&Home::at(nisse_settings::Paths::discover()?)?)?;
    match Cli::parse().command {
        _ if matches!(result, Ok(code) if code == ExitCode::SUCCESS) => result,
        // A second plain undo would reach the run before.
        Command::Undo(options) if !options.all => result,
        again @ (Command::Run(_)
        | Command::Tidy(_)
        | Command::Undo(_)
        | Command::Status(_)
        | Command::Backup(_)
        | Command::Recall(_)
        | Command::Log(_)
        | Command::Pause { .. }) => run(again),
        _ => result,
    }
}
