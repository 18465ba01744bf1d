//! The command line, as typed.

mod character;
mod daemon;
mod filing;
mod guest;
mod journal;
mod overlay;
mod remarks;
mod setup;
mod solstone;
mod vm;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use nisse_service::Feature;
use nisse_settings::{CategoryName, Period, When};

pub use self::character::{Ask, Character, Say};
pub use self::daemon::{Config, Run, Service, WorkerKind};
pub use self::filing::{Eval, Log, Rules, Tidy, Undo};
pub use self::guest::{Guest, Iso};
pub use self::journal::{Bounds, DayPart, Enable, Forget, Jobs, Journal, Mission, Recall};
pub use self::overlay::Overlay;
pub use self::remarks::{Remarks, Trial};
pub use self::setup::Setup;
pub use self::solstone::{Import, Solstone};
pub use self::vm::Vm;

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
    Setup(Setup),
    /// Run in the foreground, filing while nobody is using the machine
    Run(Run),
    /// File a folder now
    Tidy(Tidy),
    /// Put files back: the last run, one file, or everything
    Undo(Undo),
    /// Explain why a file went where it did, or where it would go
    Why {
        /// A filed file, by its new or old path or name, or any other file
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Move a filed file to another category; similar files will follow
    Correct {
        /// A filed file, by its new or old path or name
        file: PathBuf,
        /// One that `nisse categories` lists
        category: String,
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
    /// List the categories
    Categories(Format),
    /// List, add and remove rules, which win over every model
    Rules {
        #[command(subcommand)]
        action: Option<Rules>,
    },
    /// Compare classifiers on labelled files
    Eval(Eval),
    /// Say in two lines what was filed, and what wants a look
    Digest {
        /// A length of time (3d), a day (2026-03-14) or a time (2026-03-14T09:00) [default: 24h]
        #[arg(long, value_name = "WHEN")]
        since: Option<When>,
    },
    /// Show the ledger: filings, undos and yields
    Log(Log),
    /// Open the dashboard in your browser
    Open {
        /// Only print the link, which works once
        #[arg(long)]
        print: bool,
    },
    /// Turn a feature on
    Enable(Enable),
    /// Turn a feature off
    Disable { feature: Feature },
    /// Tell a day back: its entries, its timeline, its time by app
    #[command(subcommand)]
    Journal(Journal),
    /// Search the journal and the filed documents
    Recall(Recall),
    /// Remove a time, an app or a phrase from everything that nisse holds
    Forget(Forget),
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
    Mission(Mission),
    /// Ask where a file went, what you were doing, or how the machine is
    Ask(Ask),
    /// Have the character say something, or play an animation
    Say(Say),
    /// Clear the character's balloon, see its queue, or check an Agent file
    #[command(subcommand)]
    Character(Character),
    /// Make the installer for a Windows 98 guest
    #[command(subcommand)]
    Guest(Guest),
    /// See how the remarks stand, take a sample, or try one
    #[command(subcommand)]
    Remarks(Remarks),
    /// Start, show and set up the Windows 98 machine in VirtualBox
    #[command(subcommand)]
    Vm(Vm),
    /// Send capture to a solstone server, or take over from solstone-linux
    #[command(subcommand)]
    Solstone(Solstone),
    /// List the periodic jobs, run one, or silence one
    Jobs {
        #[command(subcommand)]
        action: Option<Jobs>,
        #[command(flatten)]
        format: Format,
    },
    /// Offer recall, the timeline and the status to an MCP client, which may send them to a cloud
    Mcp,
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
    Config(Config),
    /// Manage the systemd user service
    #[command(subcommand)]
    Service(Service),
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
    },
    /// Print a shell's completions for nisse
    #[command(after_help = "\
Examples:
  nisse completions bash > ~/.local/share/bash-completion/completions/nisse
  nisse completions fish > ~/.config/fish/completions/nisse.fish
  source <(nisse completions zsh)")]
    Completions { shell: Shell },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Manual { dir: PathBuf },
    #[command(hide = true)]
    Worker {
        #[arg(default_value = "read")]
        kind: WorkerKind,
    },
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// A shell that nisse has completions for.
#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}
