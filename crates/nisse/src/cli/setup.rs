//! `nisse setup`'s part of the command line.

use std::path::PathBuf;

use clap::Args;
use nisse_settings::Period;

use nisse_service::Feature;

#[derive(Args)]
#[command(after_help = "\
A flag answers its question. Nothing is saved or started until you agree to the whole.

Examples:
  nisse setup
  nisse setup --inbox ~/Scans --min-age 2h --enable character --yes")]
pub struct Setup {
    /// A folder to tidy; may be repeated [default: filing.inboxes, or your downloads folder]
    #[arg(long, value_name = "DIR")]
    pub inbox: Vec<PathBuf>,
    /// How long a new download is left alone, such as 2h or 0 [default: filing.min_age if set, or 1d]
    #[arg(long, value_name = "DURATION")]
    pub min_age: Option<Period>,
    /// A feature to turn on; may be repeated
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    pub enable: Vec<Feature>,
    /// A feature to turn off; may be repeated
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', hide_possible_values = true)]
    pub disable: Vec<Feature>,
    /// For capture: whether sound is recorded while the screen is locked
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub audio_while_locked: Option<bool>,
    /// Install the Shell extension, if the journal or capture needs it here
    #[arg(long)]
    pub gnome_extension: bool,
    /// Leave the systemd user service as it is
    #[arg(long)]
    pub no_service: bool,
    /// Ask nothing: take the default for whatever no flag says, and go ahead
    #[arg(long, short)]
    pub yes: bool,
    /// Show the preview and the plan, and change nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
}
