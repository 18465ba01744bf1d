//! Filing's part of the command line.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use nisse_settings::{CategoryName, When};

use super::Format;

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse tidy ~/Downloads --dry-run
  nisse tidy ~/Scans --into ~/Documents")]
pub struct Tidy {
    /// The folder to file. Its subfolders are left alone
    pub dir: PathBuf,
    /// Where the category folders go [default: DIR/sorted]
    #[arg(long, value_name = "DIR")]
    pub into: Option<PathBuf>,
    /// Say what would happen, and move nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// File it although it looks like a home folder, a checkout or a project
    #[arg(long)]
    pub force: bool,
    /// A chat model to ask, such as gemma3:4b [default: model.name]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Undo {
    /// A filed file, by its new or old path or name
    pub file: Option<PathBuf>,
    /// Everything that nisse has filed
    #[arg(long, conflicts_with = "file")]
    pub all: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Log {
    /// A length of time (3d), a day (2026-03-14) or a time (2026-03-14T09:00)
    #[arg(long, value_name = "WHEN")]
    pub since: Option<When>,
    /// Only the last N lines
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<u32>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Eval {
    /// A table with the columns name, categories (separated by commas) and keywords (by |)
    pub labels: PathBuf,
    /// The folder that holds the files. Nothing in it is moved
    pub dir: PathBuf,
    /// A table of the right facts. By default it is facts.tsv beside the labels, if there is one
    #[arg(long, value_name = "FILE")]
    pub facts: Option<PathBuf>,
    /// A chat model to compare with the built-in classifiers; may be repeated
    #[arg(long, value_name = "NAME")]
    pub model: Vec<String>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Rules {
    /// Add a rule after the others
    #[command(
        after_help = "Examples:\n  nisse rules add printing --name '*.stl'\n  nisse rules add work --text 'Acme Ltd'"
    )]
    Add {
        /// Where matching files go; it may be a new category
        category: CategoryName,
        /// A shell pattern for the file's name; may be repeated
        #[arg(long, value_name = "PATTERN", required_unless_present = "text")]
        name: Vec<String>,
        /// Words that the opening of its text must hold
        #[arg(long)]
        text: Option<String>,
    },
    /// Remove a rule
    Remove {
        /// Its number in `nisse rules`
        number: usize,
    },
}
