//! The list of commands, and which function runs each.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use nisse_service::{Download, Feature, Home};
use nisse_settings::{CategoryName, Period, When};

use crate::commands::*;
use crate::terminal;

/// Files your downloads while you are away, and gets out of the way when you return.
#[derive(Parser)]
#[command(
    version,
    override_help = include_str!("help.txt"),
    after_help = "\
Examples:
  nisse demo                         see it work on throwaway files
  nisse tidy ~/Downloads --dry-run   see what it would do with yours
  nisse setup                        choose a folder, and keep it running
  nisse undo                         put the last run back"
)]
pub struct Cli {
    /// Log what nisse does, with none of your titles, file names or texts
    #[arg(long, global = true, display_order = 900)]
    pub verbose: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Choose a folder and features, see a preview, and start the service
    Setup(setup::Setup),
    /// Run in the foreground, filing while nobody is using the machine
    Run(run::Run),
    /// File a folder now
    Tidy(tidy::Tidy),
    /// Put files back: the last run, one file, or everything
    Undo(undo::Undo),
    /// Explain why a file went where it did, or where it would go
    Why {
        /// A filed file, by its new or old path or name, or any other file
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Move a filed file to another category, or correct its facts; similar files will follow
    Correct(teach::Correct),
    /// Apply today's rules, lessons and patterns to what is already filed
    Refile(refile::Refile),
    /// List your papers with their facts and their sums
    List(list::List),
    /// Mark a bill as paid
    Paid(list::Paid),
    /// List the parties of your papers, or rename one
    Parties {
        #[command(subcommand)]
        action: Option<list::Parties>,
        #[command(flatten)]
        format: Format,
    },
    /// List, add and remove the folders that are searched where they are
    Folders {
        #[command(subcommand)]
        action: Option<folders::Folders>,
        #[command(flatten)]
        format: Format,
    },
    /// Show what takes room and could go
    Clutter {
        #[command(subcommand)]
        action: Option<clutter::Clutter>,
        #[command(flatten)]
        format: Format,
    },
    /// Adopt your existing folders as categories
    #[command(after_help = "Example:\n  nisse learn ~/Documents")]
    Learn {
        /// Each folder in it becomes a category, taught by its newest files
        #[arg(required_unless_present = "forget")]
        dir: Option<PathBuf>,
        /// Forget what a category has been taught instead
        #[arg(long, value_name = "CATEGORY", conflicts_with = "dir")]
        forget: Option<CategoryName>,
    },
    /// List, rename and remove categories
    Categories {
        #[command(subcommand)]
        action: Option<teach::Categories>,
        #[command(flatten)]
        format: Format,
    },
    /// List, add and remove rules, which win over every model
    Rules {
        #[command(subcommand)]
        action: Option<teach::Rules>,
    },
    /// Compare classifiers on labelled files
    Eval(eval::Eval),
    /// Say in two lines what was filed, and what wants a look
    Digest {
        /// A length of time (3d), a day (2026-03-14) or a time (2026-03-14T09:00) [default: 24h]
        #[arg(long, value_name = "WHEN")]
        since: Option<When>,
    },
    /// Show the ledger: filings, undos and yields
    Log(ledger::Log),
    /// Open the dashboard in your browser
    Open {
        /// Only print the link, which works once
        #[arg(long)]
        print: bool,
    },
    /// Turn a feature on
    Enable(features::Enable),
    /// Turn a feature off
    Disable { feature: Feature },
    /// Tell a day back: its entries, its timeline, its hours, its standup
    #[command(subcommand)]
    Journal(journal::Journal),
    /// Say what belongs to which project, and add or reassign time
    #[command(subcommand)]
    Project(project::Project),
    /// Bring your history from another program
    #[command(subcommand)]
    Import(project::Import),
    /// Search the journal and your documents
    Recall(recall::Recall),
    /// Remove a time, an app, a site or a phrase from everything that nisse holds
    Forget(forget::Forget),
    /// Write everything that nisse holds as JSON lines and Markdown
    #[command(after_help = "Examples:\n  nisse export\n  nisse export /media/stick/nisse --media")]
    Export {
        /// A new or empty folder [default: ~/nisse-export-DATE-TIME]
        dir: Option<PathBuf>,
        /// Include captured video and sound, as hard links where possible
        #[arg(long)]
        media: bool,
    },
    /// Keep a list of what you mean to get done, for the herald
    #[command(subcommand)]
    Mission(mission::Mission),
    /// Ask what a paper says, what you spent, what you did, or how the machine is
    Ask(ask::Ask),
    /// Have the character say something, or play an animation
    Say(character::Say),
    /// Clear the character's balloon, see its queue, or check an Agent file
    #[command(subcommand)]
    Character(character::Character),
    /// Make the installer for a Windows 98 guest
    #[command(subcommand)]
    Guest(guest::Guest),
    /// See how the remarks stand, take a sample, or try one
    #[command(subcommand)]
    Remarks(remarks::Remarks),
    /// Start, show and set up the Windows 98 machine in VirtualBox
    #[command(subcommand)]
    Vm(vm::Vm),
    /// Send capture to a solstone server, or take over from solstone-linux
    #[command(subcommand)]
    Solstone(solstone::Solstone),
    /// List the periodic jobs, run one, or silence one
    Jobs {
        #[command(subcommand)]
        action: Option<jobs::Jobs>,
        #[command(flatten)]
        format: Format,
    },
    /// Offer your documents and the journal to an MCP client, which may send them to a cloud
    Mcp {
        /// Offer only this
        #[arg(long)]
        only: Option<recall::Only>,
    },
    #[command(hide = true)]
    SearchProvider,
    /// Say what nisse is doing, or waiting for
    Status(Format),
    /// Stop background work, for a while or until `nisse resume`
    Pause {
        /// Such as 30m, 2h or 1d
        duration: Option<Period>,
    },
    /// End a pause
    Resume,
    /// Read and change the settings
    #[command(subcommand)]
    Config(config::Config),
    /// Manage the systemd user service
    #[command(subcommand)]
    Service(service::Service),
    /// Check what works here, and say how to mend the rest
    Doctor {
        /// Print what a bug report needs, with nothing of yours in it
        #[arg(long, conflicts_with = "json")]
        report: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Back the database up now, and list the backups
    Backup(Format),
    /// Print the API's bearer token
    Token {
        /// The narrower one, which opens only the character's bridge and its chat
        #[arg(long)]
        bridge: bool,
        /// Replace the bridge's token first. The old one stops working at once
        #[arg(long, requires = "bridge")]
        rotate: bool,
    },
    /// File 16 messy files in a throwaway folder, and show them on the dashboard
    Demo {
        /// Start no daemon, and open no page
        #[arg(long)]
        no_page: bool,
    },
    /// Download the embedded model now, and print its folder; the picture model too, if pictures are on
    Download {
        /// The speech model instead, which capture.speech_model names
        #[arg(long)]
        speech: bool,
        /// The two models that pick answers out of passages instead
        #[arg(long, conflicts_with = "speech")]
        answers: bool,
    },
    /// Print a shell's completions for nisse
    #[command(after_help = "\
Examples:
  nisse completions bash > ~/.local/share/bash-completion/completions/nisse
  nisse completions fish > ~/.config/fish/completions/nisse.fish
  source <(nisse completions zsh)")]
    Completions { shell: manual::Shell },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Manual { dir: PathBuf },
    #[command(hide = true)]
    Worker {
        #[arg(default_value = "read")]
        kind: worker::WorkerKind,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let home = Home::open;
    match command {
        Command::Setup(options) => return setup::run(&options),
        Command::Run(options) => run::run(home()?, options)?,
        Command::Tidy(options) => return tidy::run(&home()?, &options),
        Command::Undo(options) => return undo::run(&home()?, options),
        Command::Why { file, format } => why::run(&home()?, &file, format)?,
        Command::Correct(options) => teach::correct(&home()?, options)?,
        Command::Refile(options) => return refile::run(&home()?, &options),
        Command::List(options) => return list::run(&home()?, options),
        Command::Paid(options) => list::paid(&home()?, options)?,
        Command::Parties { action, format } => list::parties(&home()?, action, format)?,
        Command::Folders { action, format } => folders::run(&home()?, action, format)?,
        Command::Clutter { action, format } => return clutter::run(&home()?, action, format),
        Command::Learn { forget: Some(category), .. } => teach::forget(&home()?, &category)?,
        Command::Learn { dir, .. } => teach::learn(&home()?, &dir.unwrap_or_default())?,
        Command::Categories { action, format } => return teach::categories(&home()?, action, format),
        Command::Rules { action } => teach::rules(&home()?, action)?,
        Command::Eval(options) => eval::run(&home()?, &options)?,
        Command::Digest { since } => ledger::digest(&home()?, since)?,
        Command::Log(options) => ledger::log(&home()?, &options)?,
        Command::Open { print } => open::run(&home()?, !print)?,
        Command::Enable(options) => features::enable(&home()?, &options)?,
        Command::Disable { feature } => features::switch(&home()?, feature, false)?,
        Command::Journal(action) => return journal::run(&home()?, action),
        Command::Project(action) => project::run(&home()?, action)?,
        Command::Import(source) => project::import(&home()?, source)?,
        Command::Recall(options) => recall::run(&home()?, options)?,
        Command::Forget(options) => forget::run(&home()?, options)?,
        Command::Export { dir, media } => export::run(&home()?, dir, media)?,
        Command::Mission(action) => mission::run(&home()?, action)?,
        Command::Jobs { action, format } => return jobs::run(&home()?, action, format),
        Command::Ask(options) => ask::run(&home()?, options)?,
        Command::Say(options) => character::push(&home()?, options)?,
        Command::Character(action) => character::run(&home()?, action)?,
        Command::Guest(action) => guest::run(&home()?, action)?,
        Command::Remarks(action) => remarks::run(&home()?, action)?,
        Command::Vm(action) => vm::run(&home()?, action)?,
        Command::Solstone(action) => return solstone::run(&home()?, action),
        Command::Mcp { only } => recall::mcp(home()?, only)?,
        Command::SearchProvider => recall::search_provider()?,
        Command::Status(format) => status::show(&home()?, format)?,
        Command::Pause { duration } => status::pause(&home()?, duration)?,
        Command::Resume => status::resume(&home()?)?,
        Command::Config(action) => config::run(&home()?, action)?,
        Command::Service(action) => return service::run(action),
        Command::Doctor { report: true, .. } => return bug_report::run(&home()?),
        Command::Doctor { format, .. } => return doctor::run(&home()?, format),
        Command::Backup(format) => backup::run(&home()?, format)?,
        Command::Token { bridge, rotate } => token::run(&home()?, bridge, rotate)?,
        Command::Demo { no_page } => return demo::run(&home()?, !no_page),
        Command::Download { answers: true, .. } => {
            download::for_answers()?.iter().for_each(|it| terminal::say(it.display()))
        }
        Command::Download { speech: false, .. } => download::run()?,
        Command::Download { speech: true, .. } => {
            let wanted = Download::Speech(home()?.settings()?.capture.speech_model);
            terminal::say(download::with_progress(&wanted)?.display())
        }
        Command::Completions { shell } => manual::completions(shell)?,
        Command::Manual { dir } => manual::write_pages(&dir)?,
        Command::Worker { kind } => worker::run(kind)?,
    }
    Ok(ExitCode::SUCCESS)
}
