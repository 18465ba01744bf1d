//! The `nisse` command: it parses, calls the service, and prints. It also starts the daemon and the workers.

mod cli;
mod commands;
mod logging;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command, Run, WorkerKind};
use crate::logging::Process;
use nisse_service::{Download, Home, daemon, mending};

fn main() -> ExitCode {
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

fn run(command: Command) -> anyhow::Result<ExitCode> {
    let home = Home::open;
    match command {
        Command::Setup(options) => return commands::setup::run(&options),
        Command::Run(Run { inbox, listen, model, demo }) => {
            daemon::run(home()?, daemon::Options { inbox, listen, model, demo }, nisse_web::serve)?
        }
        Command::Tidy(options) => return commands::tidy::run(&home()?, &options),
        Command::Undo(options) => return commands::undo::run(&home()?, options),
        Command::Why { file, format } => commands::why::run(&home()?, &file, format)?,
        Command::Correct { file, category } => commands::teach::correct(&home()?, &file, &category)?,
        Command::Learn { forget: Some(category), .. } => commands::teach::forget(&home()?, &category)?,
        Command::Learn { dir, .. } => commands::teach::learn(&home()?, &dir.unwrap_or_default())?,
        Command::Categories(format) => commands::teach::categories(&home()?, format)?,
        Command::Rules { action } => commands::teach::rules(&home()?, action)?,
        Command::Eval(options) => commands::eval::run(&home()?, &options)?,
        Command::Digest { since } => commands::ledger::digest(&home()?, since)?,
        Command::Log(options) => commands::ledger::log(&home()?, &options)?,
        Command::Open { print } => commands::open::run(&home()?, !print)?,
        Command::Enable(options) => commands::features::enable(&home()?, &options)?,
        Command::Disable { feature } => commands::features::switch(&home()?, feature, false)?,
        Command::Journal(action) => return commands::journal::run(&home()?, action),
        Command::Recall(options) => commands::recall::run(&home()?, options)?,
        Command::Forget(options) => commands::forget::run(&home()?, options)?,
        Command::Export { dir, media } => commands::export::run(&home()?, dir, media)?,
        Command::Mission(action) => commands::mission::run(&home()?, action)?,
        Command::Jobs { action, format } => return commands::jobs::run(&home()?, action, format),
        Command::Ask(options) => commands::character::ask(&home()?, options)?,
        Command::Say(options) => commands::character::push(&home()?, options)?,
        Command::Character(action) => commands::character::run(&home()?, action)?,
        Command::Guest(action) => commands::guest::run(&home()?, action)?,
        Command::Remarks(action) => commands::remarks::run(&home()?, action)?,
        Command::Vm(action) => commands::vm::run(&home()?, action)?,
        Command::Solstone(action) => return commands::solstone::run(&home()?, action),
        Command::Mcp => commands::recall::mcp(home()?)?,
        Command::Status(format) => commands::status::show(&home()?, format)?,
        Command::Pause { duration } => commands::status::pause(&home()?, duration)?,
        Command::Resume => commands::status::resume(&home()?)?,
        Command::Config(action) => commands::config::run(&home()?, action)?,
        Command::Service(action) => return commands::service::run(action),
        Command::Doctor { report: true, .. } => return commands::bug_report::run(&home()?),
        Command::Doctor { format, .. } => return commands::doctor::run(&home()?, format),
        Command::Backup(format) => commands::backup::run(&home()?, format)?,
        Command::Token { bridge, rotate } => commands::token::run(&home()?, bridge, rotate)?,
        Command::Demo { no_page } => return commands::demo::run(&home()?, !no_page),
        Command::Download { speech: false } => commands::download::run()?,
        Command::Download { speech: true } => {
            let wanted = Download::Speech(home()?.settings()?.capture.speech_model);
            terminal::say(commands::download::with_progress(&wanted)?.display())
        }
        Command::Completions { shell } => commands::manual::completions(shell)?,
        Command::Manual { dir } => commands::manual::write_pages(&dir)?,
        Command::Worker { kind: WorkerKind::Read } => nisse_filing::serve_inspections()?,
        Command::Worker { kind: WorkerKind::Chat } => nisse_work::serve_chat()?,
        Command::Worker { kind: WorkerKind::Camera } => nisse_journal::serve_camera()?,
        Command::Worker { kind: WorkerKind::Index } => nisse_recall::serve_indexing()?,
        Command::Worker { kind: WorkerKind::Transcribe } => nisse_capture::transcript::serve_transcription()?,
        Command::Worker { kind: WorkerKind::Download } => nisse_service::serve_downloads()?,
    }
    Ok(ExitCode::SUCCESS)
}
