//! The daemon's part of the command line: running it, its settings, its service and its workers.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

#[derive(Args)]
pub struct Run {
    /// A folder to file; may be repeated [default: filing.inboxes, or your downloads folder]
    #[arg(long, value_name = "DIR")]
    pub inbox: Vec<PathBuf>,
    /// The API's loopback address; port 0 picks one [default: web.listen, 127.0.0.1:8010]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<SocketAddr>,
    /// A chat model to ask, such as gemma3:4b [default: model.name]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// This is the demo's daemon, which stops by itself
    #[arg(long, hide = true)]
    pub demo: bool,
}

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting, or all
    Get {
        /// Such as gate.idle_seconds
        key: Option<String>,
    },
    /// Change a setting. A running nisse follows at once
    #[command(
        after_help = "Examples:\n  nisse config set gate.idle_seconds 300\n  nisse config set filing.ignore '*.iso, keep-*'"
    )]
    Set {
        /// Such as gate.idle_seconds
        key: String,
        /// Lists are separated by commas
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Print the settings file's path
    Path,
}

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

/// What a worker process does.
#[derive(Clone, Copy, ValueEnum)]
pub enum WorkerKind {
    Read,
    Chat,
    Download,
    Camera,
    Index,
    Transcribe,
}
