//! The character's part of the command line.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use nisse_talk::Animation;

use super::Format;

#[derive(Args)]
#[command(after_help = "Example:\n  nisse say The build is done --animation Congratulate")]
pub struct Say {
    /// 2,000 characters at most
    #[arg(required_unless_present = "animation")]
    pub text: Vec<String>,
    /// One that `nisse character animations` lists
    #[arg(long, short, value_name = "NAME")]
    pub animation: Option<Animation>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
#[command(
    after_help = "Examples:\n  nisse ask where did my tax PDF go\n  nisse ask what was I doing on Tuesday afternoon"
)]
pub struct Ask {
    /// With none, the conversation so far is printed
    pub question: Vec<String>,
    /// Another conversation than the shared one
    #[arg(long, short, value_name = "NAME")]
    pub conversation: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Character {
    /// Remove the text from the balloon
    Clear(Format),
    /// Show the commands that wait, and those applied
    State(Format),
    /// List the animations
    Animations,
    /// Check a Microsoft Agent file, and describe it
    Info {
        /// Such as CLIPPIT.ACS
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Run the figure and the tray icon in the foreground; the daemon does this by itself
    Run,
}
