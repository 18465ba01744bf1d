//! The journal's part of the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use nisse_settings::{ClockTime, When};

use super::Format;
use nisse_service::Feature;
use nisse_service::jobs::Job;

#[derive(Args)]
pub struct Enable {
    pub feature: Feature,
    /// For capture: whether sound is recorded while the screen is locked
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub audio_while_locked: Option<bool>,
    /// For capture: have the desktop ask again which monitors to share
    #[arg(long)]
    pub choose_monitors: bool,
    /// Ask no question, and leave the other settings as they are
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Subcommand)]
pub enum Journal {
    /// Note this moment now
    Snap(Format),
    /// Print a day's entries
    Show(DayPart),
    /// Print a day's digests
    Digests(DayPart),
    /// Show a day in order: each stay in an app, and the gaps
    Timeline(DayPart),
    /// Show the time by app for a day or a week
    Report {
        /// Such as yesterday, tuesday or 2026-03-14 [default: today]
        day: Option<When>,
        /// The seven days that end with that day
        #[arg(long)]
        week: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Install the Shell extension that the journal needs on GNOME
    Extension {
        /// Remove it instead
        #[arg(long)]
        remove: bool,
    },
    /// Print the folder of the daily logs
    Path,
}

#[derive(Args)]
pub struct DayPart {
    /// Such as yesterday, tuesday or 2026-03-14 [default: today]
    pub day: Option<When>,
    /// Only from this time, such as 12:00
    #[arg(long, value_name = "TIME")]
    pub from: Option<ClockTime>,
    /// Only up to this time
    #[arg(long, value_name = "TIME")]
    pub to: Option<ClockTime>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Bounds {
    /// A length of time (3d), a day (tuesday, 2026-03-14) or a time (14:00, 2026-03-14T09:00)
    #[arg(long, value_name = "WHEN")]
    pub since: Option<When>,
    /// The same; a day is included to its end
    #[arg(long, value_name = "WHEN")]
    pub until: Option<When>,
    /// A part of an app's name
    #[arg(long, value_name = "NAME")]
    pub app: Option<String>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse recall connection refused --since tuesday
  nisse recall '\"use of moved value\"' --app terminal
  nisse recall the letter about my rent")]
pub struct Recall {
    /// Words, or a description. Words in double quotes must stand exactly so
    #[arg(required = true)]
    pub query: Vec<String>,
    #[command(flatten)]
    pub bounds: Bounds,
    /// How many hits [default: 10]
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<u32>,
    /// Only filed documents
    #[arg(long, conflicts_with = "app")]
    pub documents: bool,
    /// Search by words alone, not by meaning
    #[arg(long)]
    pub words: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
#[command(
    arg_required_else_help = true,
    after_help = "\
What fits all that you give is forgotten. Examples:
  nisse forget --since 15m
  nisse forget --app signal
  nisse forget birthday present --since yesterday"
)]
pub struct Forget {
    /// Words in a row; every entry that holds them goes
    pub phrase: Vec<String>,
    #[command(flatten)]
    pub bounds: Bounds,
    /// Also delete the damaged databases that are set aside, which may be the only copy of the journal's newest days
    #[arg(long)]
    pub damaged: bool,
    /// Say what would go, and remove nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Do not ask first. Outside a terminal, it never does
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Mission {
    /// Add something that you mean to get done
    Add {
        #[arg(required = true)]
        text: Vec<String>,
        /// From 1, which comes first, to 9
        #[arg(long, short, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
        priority: u8,
    },
    /// List the open missions
    List {
        /// Those that are done, too
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Mark a mission as done
    Done {
        /// Its number in `nisse mission list`
        number: i64,
    },
}

#[derive(Subcommand)]
pub enum Jobs {
    /// Run a job now, without waiting for the gate
    Run {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Show a job's last runs
    History {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Take a job out of service: it is not run, and is no fire
    Off {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Put a job back in service
    On {
        #[arg(value_parser = job_names())]
        job: Job,
    },
}

fn job_names() -> impl TypedValueParser<Value = Job> {
    let names = Job::ALL.map(|job| PossibleValue::new(job.name).help(job.purpose));
    PossibleValuesParser::new(names).try_map(|name| Job::named(&name).ok_or("there is no such job"))
}
