//! `nisse solstone`. All of it works with or without a daemon.

mod import;
mod setup;

use std::process::ExitCode;

use indicatif::DecimalBytes;
use nisse_capture::Shelf;
use nisse_capture::sync::{self, Amount, Breaker, Error, Standing, SyncSchedule};
use nisse_filing::count;
use serde_json::json;

use self::import::Import;
use super::exit_code;
use crate::commands::Format;
use crate::terminal::{local_time, note, say, say_json};
use clap::Subcommand;
use nisse_service::Home;

#[derive(Subcommand)]
pub enum Solstone {
    /// Name the server that captured screen and sound are sent to
    #[command(after_help = "\
Examples:
  nisse solstone setup http://127.0.0.1:5015
  wl-paste | nisse solstone setup -")]
    Setup {
        /// The server's address, or a pair link from its journal; - reads it from standard input
        #[arg(value_name = "ADDRESS_OR_LINK")]
        server: String,
        /// A key that the server has already given out; - reads it from standard input
        #[arg(long, allow_hyphen_values = true)]
        key: Option<String>,
    },
    /// Show the backlog, and the last error
    Status(Format),
    /// Send what waits now, and try refused segments again
    Sync,
    /// Stop sending. Nothing is removed, here or on the server
    Disconnect,
    /// Adopt solstone-linux's server, settings and captures
    #[command(after_help = "Example:\n  nisse solstone import --dry-run")]
    Import(Import),
}

pub fn run(home: &Home, action: Solstone) -> anyhow::Result<ExitCode> {
    match action {
        Solstone::Setup { server, key } => setup::run(home, server, key)?,
        Solstone::Status(format) => status(home, format)?,
        Solstone::Sync => return sync_now(home),
        Solstone::Disconnect => disconnect(home)?,
        Solstone::Import(options) => return import::run(home, &options),
    }
    Ok(ExitCode::SUCCESS)
}

fn status(home: &Home, format: Format) -> anyhow::Result<()> {
    match (Standing::read(&home.paths, &home.store()?), format.json) {
        (Err(Error::NoServer), true) => say_json(&json!({ "server": null })),
        (Err(Error::NoServer), false) => say("No solstone server is set up. `nisse solstone setup` names one."),
        (standing, true) => say_json(&standing?),
        (standing, false) => show(&standing?),
    }
    Ok(())
}

fn show(standing: &Standing) {
    let Standing { server, protocol, backlog, confirmed, refused, refusals, report } = standing;
    let row = |label: &str, value: String| say(format_args!("{label:<12}  {value}"));
    row("Server", format!("{server} ({protocol})"));
    row("Backlog", amount(*backlog));
    row("Confirmed", format!("{}, also kept here", amount(*confirmed)));
    if refused.segments > 0 {
        row("Refused", format!("{}; `nisse solstone sync` tries again", amount(*refused)));
        refusals.iter().for_each(|refusal| row("", format!("{}: {}", refusal.segment, refusal.reason)));
    }
    let breaker = match report.breaker {
        Breaker::Closed { .. } => "closed".to_owned(),
        open => format!("open; the next probe is due in {} s", open.wait(jiff::Timestamp::now()).as_secs()),
    };
    row("Breaker", breaker);
    row("Last success", report.last_success.map_or("none yet".to_owned(), local_time));
    let last_error = report.last_error.as_ref().map(|error| format!("{}: {}", local_time(error.at), error.message));
    row("Last error", last_error.unwrap_or("none".to_owned()));
    report.problem().into_iter().for_each(|problem| row("Problem", problem));
}

fn amount(Amount { segments, bytes }: Amount) -> String {
    format!("{}, {}", count(segments, "segment"), DecimalBytes(bytes.unsigned_abs()))
}

/// Fails unless the server is known to hold everything that was here.
fn sync_now(home: &Home) -> anyhow::Result<ExitCode> {
    let mut schedule = SyncSchedule::new(home.paths.clone(), home.store()?)?;
    let tally = schedule.sync_now(&home.settings()?, &|| note("Waiting for the pass that is under way."));
    sync::nudge(&home.paths);
    let (tally, standing) = (tally?, Standing::read(&home.paths, schedule.store())?);
    say(format_args!(
        "Sent {}, found {} already on the server, and removed {} past the retention.",
        count(tally.sent, "segment"),
        tally.found,
        tally.removed
    ));
    let all_well = standing.backlog.segments + standing.refused.segments == 0 && standing.report.problem().is_none();
    if !all_well {
        show(&standing);
    }
    Ok(exit_code(all_well))
}

fn disconnect(home: &Home) -> anyhow::Result<()> {
    let store = home.store()?;
    Shelf::new(&home.paths).take_stock(&store)?;
    let standing = Standing::read(&home.paths, &store).ok();
    sync::disconnect(&home.paths)?;
    say("Disconnected. The server keeps what it has, and lists this machine until you remove it there.");
    let unsent = standing.map_or(0, |standing| standing.backlog.segments + standing.refused.segments);
    if unsent > 0 {
        say(format_args!("Not confirmed by the server, and still here: {}.", count(unsent, "segment")));
    }
    match home.settings()?.capture.retention {
        retention if retention.0.is_zero() => {}
        retention => say(format_args!("Media older than {retention} (capture.retention) is now removed, sent or not.")),
    }
    Ok(())
}
