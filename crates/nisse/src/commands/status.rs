//! `nisse status`, `pause` and `resume`, with or without a daemon.

use jiff::Timestamp;
use nisse_capture::Mode;
use nisse_filing::count;
use nisse_service::operations::{GetStatus, Pause, Resume};
use nisse_service::{GateState, call};
use nisse_settings::Period;

use crate::commands::Format;
use crate::terminal::{local_time, say, say_json};
use nisse_service::Home;

pub fn show(home: &Home, format: Format) -> anyhow::Result<()> {
    let status = call(home, GetStatus {})?;
    if format.json {
        say_json(&status);
        return Ok(());
    }
    let state = match status.gate.state {
        GateState::Working => "Working",
        GateState::Waiting => "Waiting",
        GateState::Resting => "Resting",
    };
    say(format_args!("{state}: {}.", status.gate.reason));
    let row = |label: &str, value: String| say(format_args!("  {label:<10}  {value}"));
    if status.paused {
        row("Paused", pause_end(status.paused_until));
    }
    for inbox in &status.inboxes {
        row("Inbox", format!("{}  →  {}  ({} left alone)", inbox.folder, inbox.into, inbox.left_alone));
    }
    if status.waiting > 0 {
        let in_hand = status.in_hand.map(|file| format!(", starting with {file}")).unwrap_or_default();
        row("To file", format!("{}{in_hand}", count(status.waiting, "file")));
    }
    if let Some(input) = status.gate.input {
        row(
            "Input",
            input.note.map_or(input.source, |why| format!("no desktop, so going by CPU and terminal activity ({why})")),
        );
    }
    if let Some(cpu) = status.gate.cpu {
        row(
            "CPU",
            format!("nisse {:.2}, others {:.2}, of the {}'s {} cores", cpu.ours, cpu.others, cpu.basis, cpu.cores),
        );
    }
    status.classifier.into_iter().for_each(|classifier| row("Classifier", classifier));
    row(
        "So far",
        format!(
            "{} filed, {}, {} uploaded",
            status.filed,
            count(status.yields, "yield"),
            count(status.bytes_uploaded, "byte")
        ),
    );
    if status.journal.enabled {
        let blind = status.journal.note.map(|why| format!("; no windows can be seen: {why}")).unwrap_or_default();
        row("Journal", format!("on, with {} today{blind}", count(status.journal.moments_today, "moment")));
        status.journal.missed.into_iter().for_each(|missed| row("Missed", missed));
    }
    if status.capture.state != Mode::Off {
        row("Capture", status.capture.reason);
    }
    for job in status.fires {
        row("Fire", format!("{}: {}", job.name, job.last_run.map(|run| run.outcome).unwrap_or_default()));
    }
    status.url.into_iter().for_each(|url| row("API", url));
    status.problems.into_iter().for_each(|problem| row("Problem", problem));
    Ok(())
}

fn pause_end(until: Option<Timestamp>) -> String {
    until.map_or_else(|| "until `nisse resume`".to_owned(), |until| format!("until {}", local_time(until)))
}

pub fn pause(home: &Home, duration: Option<Period>) -> anyhow::Result<()> {
    say(format_args!("Paused {}.", pause_end(call(home, Pause { duration })?.paused_until)));
    Ok(())
}

pub fn resume(home: &Home) -> anyhow::Result<()> {
    call(home, Resume {})?;
    say("Resumed.");
    Ok(())
}
