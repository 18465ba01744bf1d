//! Words for the owner: on standard error, with no file name that can steer a terminal, or on the desktop.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_filing::Report;

/// Prints progress or a warning. Nothing depends on anyone reading it.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Tells of something that the owner asked for on the desktop, where there is no terminal.
pub async fn notify(summary: &str, body: &str) {
    if let Err(error) = nisse_sense::notify(summary, body).await {
        tracing::warn!(%error, "cannot notify");
    }
}

/// One line, with control characters and the marks that reverse text spelled out.
pub fn printable(line: impl Display) -> String {
    let mut safe = String::new();
    for letter in line.to_string().chars() {
        match letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => safe.push_str(&format!("\\u{:04x}", u32::from(letter))),
            false => safe.push(letter),
        }
    }
    safe
}

/// A path without the folder that the reader already has in mind.
pub fn within<'a>(path: &'a Path, folder: &Path) -> impl Display + 'a {
    path.strip_prefix(folder).unwrap_or(path).display()
}

/// To the minute.
pub fn local_time(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

/// One file's result, for a person.
pub fn report_line(report: &Report, folder: &Path) -> String {
    let mut line = format!("{:<9}  {}", report.outcome.word(), within(&report.from, folder));
    line.extend(report.to.as_ref().map(|to| format!("  →  {}", within(to, folder))));
    line.extend(
        report.reason.as_ref().map(|reason| format!("  ({})", reason.replace(&format!("{}/", folder.display()), ""))),
    );
    line.extend(report.needs_look.then_some("  [look]"));
    line
}
