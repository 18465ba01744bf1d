//! `nisse digest` and `nisse log`: the ledger in two lines, and in full.

use std::time::Duration;

use jiff::Timestamp;
use nisse_filing::Report;
use nisse_settings::{Period, When};
use nisse_store::{Filing, State};
use serde::Serialize;

use crate::commands::Format;
use crate::terminal::{local_time, note, say, say_json};
use clap::Args;
use nisse_service::Home;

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

pub fn digest(home: &Home, since: Option<When>) -> anyhow::Result<()> {
    let day = Period(Duration::from_secs(24 * 3600));
    let start = since.map_or_else(|| Timestamp::now() - day.0, When::start);
    let period = match since.map_or(Some(day), When::period) {
        Some(period) if period == day => "in the last 24 hours".to_owned(),
        Some(period) => format!("in the last {period}"),
        None => format!("since {}", local_time(start)),
    };
    nisse_filing::digest(home.ledger()?.store(), &home.settings_in_force(), start, &period)?.iter().for_each(say);
    Ok(())
}

/// A line of the log. The fields are public names.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Filing {
        at: Timestamp,
        id: i64,
        run: i64,
        state: State,
        undone_at: Option<Timestamp>,
        read_ms: u32,
        #[serde(flatten)]
        report: Box<Report>,
    },
    Yield {
        at: Timestamp,
        reason: String,
    },
}

impl From<Filing> for Event {
    fn from(Filing { id, run, at, state, undone_at, file, .. }: Filing) -> Self {
        Self::Filing {
            at,
            id: id.0,
            run: run.0,
            state,
            undone_at,
            read_ms: file.read_ms,
            report: Box::new(file.into()),
        }
    }
}

impl Event {
    fn at(&self) -> Timestamp {
        let (Self::Filing { at, .. } | Self::Yield { at, .. }) = self;
        *at
    }

    fn line(&self) -> String {
        let what = match self {
            Self::Yield { reason, .. } => format!("{:<9}  {reason}", "yield"),
            Self::Filing { report, state, undone_at, .. } => {
                let afterwards = match (state, undone_at) {
                    (_, Some(at)) => format!("  [undone {}]", local_time(*at)),
                    (State::Missing | State::Gone, _) => "  [no longer there]".to_owned(),
                    (State::Trashed, _) => "  [in the trash]".to_owned(),
                    (State::PutAway, _) => "  [put away]".to_owned(),
                    _ => String::new(),
                };
                let source = report.source.map_or("", |source| source.word());
                format!(
                    "{}  [source: {source}]{afterwards}",
                    crate::terminal::report_line(report, report.from.parent().unwrap_or(&report.from))
                )
            }
        };
        format!("{}  {what}", local_time(self.at()))
    }
}

pub fn log(home: &Home, options: &Log) -> anyhow::Result<()> {
    let ledger = home.ledger()?;
    let (since, limit) = (options.since.map_or(Timestamp::MIN, When::start), options.limit.unwrap_or(u32::MAX));
    let filings = ledger.store().filings_since(since, limit)?.into_iter().rev().map(Event::from);
    let yields = ledger.store().yields_since(since, limit)?.into_iter().rev();
    let mut events: Vec<Event> =
        filings.chain(yields.map(|gave| Event::Yield { at: gave.at, reason: gave.reason })).collect();
    events.sort_by_key(Event::at);
    for event in &events[events.len().saturating_sub(limit as usize)..] {
        if options.format.json { say_json(event) } else { say(event.line()) }
    }
    if events.is_empty() {
        note("The ledger has nothing to show.");
    }
    Ok(())
}
