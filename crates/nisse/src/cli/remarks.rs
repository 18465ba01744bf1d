//! `nisse remarks`, as typed.

use clap::{Subcommand, ValueEnum};

use super::Format;

#[derive(Subcommand)]
pub enum Remarks {
    /// Take a fresh sample, with the ten busiest processes
    Diagnostics(Format),
    /// Say how the rules stand, and what is being held back
    Status(Format),
    /// Make a remark now, from the true vitals, whatever the rules say
    #[command(after_help = "Example:\n  nisse remarks test warm --dry-run")]
    Test {
        kind: Trial,
        /// Only print it
        #[arg(long, short = 'n')]
        dry_run: bool,
        #[command(flatten)]
        format: Format,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Trial {
    /// As for a warm CPU
    Warm,
    /// A patrol, as when you are away
    Idle,
    /// The vitals
    Status,
}
