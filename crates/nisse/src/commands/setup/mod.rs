//! `nisse setup`: asks, shows the plan, and only then changes anything.

mod dialogue;
mod folder;
mod interview;
mod preview;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use nisse_settings::{Paths, Period, Settings, Subfolders};

use self::dialogue::Dialogue;
use self::interview::Interview;
use super::{features, service};
use crate::terminal::{note, say, short};
use clap::Args;
use nisse_service::Client;
use nisse_service::Feature;
use nisse_service::Home;
use nisse_service::{embedding, pictures};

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
    /// The folders inside each category's, such as '{kind}/{year}'; empty for none [default: filing.layout]
    #[arg(long, value_name = "PATTERN")]
    pub layout: Option<Subfolders>,
    /// A folder of yours to read and search where it is, such as ~/Documents; may be repeated
    #[arg(long, value_name = "DIR")]
    pub folder: Vec<PathBuf>,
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

/// What the owner has chosen.
struct Plan {
    /// The folders to tidy. Empty if they stay as they are.
    inboxes: Vec<PathBuf>,
    min_age: Period,
    /// None if it stays as it is.
    layout: Option<Subfolders>,
    /// The folders to search where they are, beyond those that are already.
    folders: Vec<PathBuf>,
    /// The features that change, and whether each is to be on.
    switches: Vec<(Feature, bool)>,
    audio_while_locked: Option<bool>,
    extension: bool,
    download: bool,
    download_pictures: bool,
    service: bool,
}

pub fn run(options: &Setup) -> anyhow::Result<ExitCode> {
    let terminal = io::stdin().is_terminal();
    ensure!(
        terminal || options.yes || options.dry_run,
        "setup asks questions, and this is no terminal; pass --yes to take the defaults, or see `nisse help setup`"
    );
    ensure!(
        !options.enable.iter().any(|feature| options.disable.contains(feature)),
        "--enable and --disable name the same feature"
    );
    let dialogue = Dialogue { asks: terminal && !options.yes };
    let paths = Paths::discover()?;
    // Not `Home::settings`, which would write the file.
    let file = paths.config_file();
    let written = match nisse_settings::read_text(&file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        result => result.with_context(|| format!("cannot read {}", file.display()))?,
    };
    let settings = Settings::parse(&written, &file)?;
    // The default, if it is written down, was chosen.
    let age_is_chosen = written.lines().any(|line| line.trim_start().starts_with("min_age"));

    if dialogue.asks {
        say("nisse names and files your downloads while you are away. It deletes nothing,");
        say("and every move can be undone. Enter takes the suggested answer. Nothing");
        say("changes until you agree at the end; Ctrl-C leaves at any time.");
    }
    let interview = Interview { options, dialogue, paths: &paths, settings: &settings, age_is_chosen };
    let plan = interview.hold()?;
    show(&plan, &settings, &paths);
    if options.dry_run {
        say("A dry run; nothing was changed.");
        return Ok(ExitCode::SUCCESS);
    }
    if !dialogue.agrees("Go ahead?", true)? {
        say("Nothing was changed.");
        return Ok(ExitCode::FAILURE);
    }
    carry_out(&plan, &Home::at(paths)?)
}

fn show(plan: &Plan, settings: &Settings, paths: &Paths) {
    dialogue::heading("The plan");
    let folders = if plan.inboxes.is_empty() { settings.filing.inbox_folders() } else { plan.inboxes.clone() };
    let mut steps: Vec<String> =
        folders.iter().map(|inbox| format!("Tidy {} whenever you are away, old files too", short(inbox))).collect();
    steps.push(match plan.min_age.0.is_zero() {
        true => "File new downloads as soon as you are away".to_owned(),
        false => format!("Leave new downloads alone for {}", plan.min_age),
    });
    steps.extend(plan.layout.iter().map(|layout| match layout.as_str() {
        "" => "Make no folders inside a category's".to_owned(),
        pattern => format!("Inside each category, make folders by {pattern}"),
    }));
    steps.extend(plan.folders.iter().map(|top| format!("Read and search {}, and change nothing in it", short(top))));
    for (feature, on) in &plan.switches {
        let title = feature.described(settings, paths).title.to_lowercase();
        steps.push(format!("Turn {title} {}", if *on { "on" } else { "off" }));
    }
    let sound = |on| format!("{} sound while the screen is locked", if on { "Record" } else { "Record no" });
    steps.extend(plan.audio_while_locked.map(sound));
    steps.extend(plan.extension.then(|| "Install nisse's GNOME Shell extension".to_owned()));
    steps.extend(plan.download.then(|| format!("Download the model ({} MB)", embedding::megabytes())));
    steps.extend(plan.download_pictures.then(|| format!("Download the picture model ({} MB)", pictures::megabytes())));
    steps.extend(plan.service.then(|| "Start the service, now and at every login".to_owned()));
    steps.iter().for_each(|step| say(format_args!("  - {step}")));
    say("");
}

/// The settings come first. A later step that fails is reported, and does not stop the rest.
fn carry_out(plan: &Plan, home: &Home) -> anyhow::Result<ExitCode> {
    let file = home.paths.config_file();
    // Before the folders, so that a daemon which is running already does not take their newest files.
    nisse_settings::set(&file, "filing.min_age", &plan.min_age.to_string())?;
    plan.layout.iter().try_for_each(|layout| nisse_settings::set(&file, "filing.layout", layout.as_str()))?;
    if !plan.inboxes.is_empty() {
        service::save_inboxes(home, &plan.inboxes)?;
    }
    if let Some(answer) = plan.audio_while_locked {
        nisse_settings::set(&file, "capture.audio_while_locked", &answer.to_string())?;
    }
    say(format_args!("The settings are in {}.", short(&file)));

    let mut all_well = true;
    let mut attempt = |result: anyhow::Result<()>| {
        all_well &= result.inspect_err(|why| note(format_args!("nisse: {why:#}"))).is_ok();
    };
    for dir in plan.folders.iter().cloned() {
        attempt(super::folders::run(home, Some(super::folders::Folders::Add { dir }), super::Format { json: false }));
    }
    if plan.extension {
        attempt(super::journal::extension(false));
    }
    for &(feature, on) in &plan.switches {
        attempt(features::turn(home, feature, on).and_then(|_| features::advise(home, feature, on)));
    }
    if let Some(Err(why)) = plan.download.then(super::download::embedded_model) {
        note(format_args!("nisse: {why:#}"));
        note("Keywords decide until the model is here; `nisse download` tries again.");
    }
    if let Some(Err(why)) = plan.download_pictures.then(super::download::picture_model) {
        note(format_args!("nisse: {}; `nisse download` tries again.", pictures::falling_back(&why)));
    }
    let running = Client::find(home)?.is_some();
    if plan.service {
        let by_hand = running && nisse_service::systemd::installed()?.is_none();
        attempt(service::install(&[], true));
        if by_hand {
            say("Another `nisse run` is running; the service takes over once you stop it.");
        }
    } else if !running {
        say("nisse is not running yet; `nisse run` starts it.");
    }
    say("");
    say("  nisse open     shows the dashboard");
    say("  nisse digest   says what was filed, and what wants a look");
    say("  nisse undo     puts the last run back");
    Ok(super::exit_code(all_well))
}
