//! `nisse journal`: note a moment, and tell a day back.

use std::io::Write;
use std::process::ExitCode;

use nisse_filing::Decimals;
use nisse_journal::{Day, Said, Told, assignment_line, block_line, brief};
use nisse_sense::ExtensionState;
use nisse_service::operations::{DayRequest, Days, GetStandup, RunJob};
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
    /// Show a day in order: each stretch of work, and the gaps
    Timeline(DayPart),
    /// Show the time by project, site and app
    Report {
        /// Such as yesterday, tuesday or 2026-03-14 [default: today]
        day: Option<When>,
        /// The seven days that end with that day
        #[arg(long)]
        week: bool,
        /// Instead, from this day on: 2026-03-14, monday, 30d, or a month such as 2026-03
        #[arg(long, value_name = "DAY")]
        since: Option<String>,
        /// Up to the end of this day or month [default: today]
        #[arg(long, value_name = "DAY")]
        until: Option<String>,
        /// Print a timesheet, with a row for each day and project
        #[arg(long, conflicts_with = "json")]
        csv: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Say what was worked on, ready to paste
    Standup {
        /// Such as yesterday or friday [default: today, or else the last day with work]
        day: Option<When>,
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
        Journal::Timeline(part) => {
            list(home, &part, "no timeline", |day| day.blocks, |block| say(block_line(block)))?;
            let day = Service::new(home).run(DayRequest { day: part.day, from: None, to: None })?;
            day.assignments.iter().filter(|_| !part.format.json).map(assignment_line).for_each(say);
        }
        Journal::Report { day, week, since, until, csv, format } => {
            let (since, until) = (since.unwrap_or_default(), until.unwrap_or_default());
            let days = Days { day, week, since, until, decimal_comma: Decimals::of_environment() == Decimals::Comma };
            if csv {
                std::io::stdout().write_all(&days.timesheet(&Service::new(home))?)?
            } else {
                report(home, days, format)?
            }
        }
        Journal::Standup { day, format } => match Service::new(home).run(GetStandup { day })? {
            standup if format.json => say_json(&standup),
            standup if standup.text.is_empty() => note(format_args!("The journal has no work for {}.", standup.day)),
            standup => standup.text.lines().for_each(say),
        },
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

fn report(home: &Home, days: Days, format: Format) -> anyhow::Result<()> {
    let ([first, last], week, has_start) = (days.extent()?, days.week, !days.since.is_empty());
    let (report, end) = (Service::new(home).run(days)?, last.strftime("%A %Y-%m-%d"));
    let heading = match first == last {
        true => end.to_string(),
        false if has_start => format!("From {} to {end}", first.strftime("%A %Y-%m-%d")),
        false => format!("{} up to {end}", if week { "The week" } else { "All" }),
    };
    let place = if report.apps.iter().any(|app| app.app == "elsewhere") { "in all" } else { "at the machine" };
    let lines = [format!("{heading}: {} {place}", brief(report.seconds))].into_iter().chain(report.lines());
    if format.json {
        say_json(&report)
    } else {
        lines.for_each(say)
    }
    Ok(())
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
