//! `nisse journal`: note a moment, and tell a day back.

use std::process::ExitCode;

use nisse_journal::{Block, Day, Said, TimeReport, Told, brief};
use nisse_sense::ExtensionState;
use nisse_service::operations::{DayRequest, Days, RunJob};
use nisse_service::{Service, call};
use nisse_settings::When;

use crate::commands::Format;
use crate::terminal::{note, say, say_json};
use clap::Args;
use clap::Subcommand;
use nisse_service::Home;
use nisse_service::block_on;
use nisse_service::jobs::Job;
use nisse_settings::ClockTime;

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

const BAR: i64 = 24;

/// What a day's log holds.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Line {
    Seen(Told),
    Heard(Said),
}

pub fn run(home: &Home, action: Journal) -> anyhow::Result<ExitCode> {
    match action {
        Journal::Snap(format) => return snap(home, format),
        Journal::Show(part) => list(home, &part, "no entries", lines, line)?,
        Journal::Digests(part) => list(home, &part, "no digests", |day| day.digests, entry)?,
        Journal::Timeline(part) => list(home, &part, "no timeline", |day| day.blocks, block)?,
        Journal::Report { day, week, format } => {
            let last = day.unwrap_or(When::TODAY).day();
            let report = Service::new(home).run(Days { day, week })?;
            let days = last.strftime(if week { "The week up to %A %Y-%m-%d" } else { "%A %Y-%m-%d" }).to_string();
            if format.json { say_json(&report) } else { show_report(&report, &days) }
        }
        Journal::Extension { remove } => extension(remove)?,
        Journal::Path => say(home.paths.journal().display()),
    }
    Ok(ExitCode::SUCCESS)
}

fn snap(home: &Home, format: Format) -> anyhow::Result<ExitCode> {
    let run = call(home, RunJob { name: Job::MOMENT.name.to_owned() })?;
    // A moment that the daemon began earlier may have been written after this one.
    let noted = home.store()?.last_moments(jiff::Timestamp::MAX, 2)?.pop();
    let noted = noted.filter(|moment| moment.at.instant.as_millisecond() >= run.at.as_millisecond());
    noted.iter().map(Told::of).for_each(|told| if format.json { say_json(&told) } else { entry(&told) });
    if run.failed || noted.is_none() {
        note(format_args!(
            "nisse: {}",
            if run.failed { &run.outcome } else { "there is nothing to note while the screen is locked" }
        ));
    }
    Ok(super::exit_code(!run.failed && noted.is_some()))
}

fn list<T: serde::Serialize>(
    home: &Home,
    part: &DayPart,
    nothing: &str,
    pick: fn(Day) -> Vec<T>,
    show: fn(&T),
) -> anyhow::Result<()> {
    let request = DayRequest { day: part.day, from: part.from, to: part.to };
    let (day, _) = request.extent();
    let things = pick(Service::new(home).run(request)?);
    things.iter().for_each(|thing| if part.format.json { say_json(thing) } else { show(thing) });
    if things.is_empty() {
        let off = Job::MOMENT.why_off(&home.settings()?).map(|why| format!(" Just now {why}.")).unwrap_or_default();
        note(format_args!("The journal has {nothing} for {}.{off}", day.strftime("%A %Y-%m-%d")));
    }
    Ok(())
}

fn lines(day: Day) -> Vec<Line> {
    let (seen, heard) = (day.moments.into_iter().map(Line::Seen), day.speech.into_iter().map(Line::Heard));
    let mut lines: Vec<Line> = seen.chain(heard).collect();
    lines.sort_by_key(|(Line::Seen(Told { time, .. }) | Line::Heard(Said { time, .. }))| time.instant);
    lines
}

fn line(line: &Line) {
    match line {
        Line::Seen(told) => entry(told),
        Line::Heard(said) => {
            say(format_args!("### {}", said.time.clock()));
            say(format_args!("{} {}", said.mark(), said.text));
            say("");
        }
    }
}

fn entry(told: &Told) {
    say(format_args!("### {}", told.time.clock()));
    say(&told.description);
    told.herald.iter().for_each(|herald| say(format_args!("[HERALD] {herald}")));
    say("");
}

fn block(block: &Block) {
    let length = brief(block.to.instant.duration_since(block.from.instant).as_secs_f64().round() as i64);
    let what = block.app.clone().unwrap_or_else(|| format!("({})", block.doing));
    let title = block.titles.first().map(|title| format!(": {}", title.title)).unwrap_or_default();
    say(format_args!("{}–{}  {length:>10}  {what}{title}", block.from.clock(), block.to.clock()));
}

fn show_report(report: &TimeReport, days: &str) {
    say(format_args!("{days}: {} at the machine", brief(report.seconds)));
    let longest = report.apps.first().map_or(1, |app| app.seconds.max(1));
    for app in &report.apps {
        let (bar, share) =
            ("█".repeat((app.seconds * BAR / longest) as usize), app.seconds * 100 / report.seconds.max(1));
        say(format_args!(
            "  {:>11}  {share:>3}%  {bar:<width$}  {}",
            brief(app.seconds),
            app.app,
            width = BAR as usize
        ));
    }
    for (day, seconds) in report.days.iter().filter(|_| report.days.len() > 1) {
        say(format_args!("  {:>11}  {}", brief(*seconds), day.strftime("%A %Y-%m-%d")));
    }
    let gaps: Vec<String> = report.gaps.iter().map(|(gap, seconds)| format!("{gap} {}", brief(*seconds))).collect();
    if !gaps.is_empty() {
        say(format_args!("Gaps: {}", gaps.join(", ")));
    }
}

/// Installs or removes the GNOME Shell extension.
pub fn extension(remove: bool) -> anyhow::Result<()> {
    if remove {
        let removed = block_on(nisse_sense::uninstall_gnome_extension())??;
        say(if removed { "The extension is removed." } else { "The extension was not installed." });
        return Ok(());
    }
    say(match block_on(nisse_sense::install_gnome_extension())?? {
        ExtensionState::Active => "The extension is installed and running.",
        ExtensionState::NeedsLogout => "The extension is installed. GNOME loads it when you next log in.",
        ExtensionState::ExtensionsOff => {
            "The extension is installed, but all extensions are switched off. Switch them on in Extensions, and log in again."
        }
    });
    Ok(())
}
