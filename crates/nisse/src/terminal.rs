//! Printing: results on standard output, progress on standard error, and no file name that can steer a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
pub use nisse_service::notices::{local_time, note, printable, report_line, within};
use serde::Serialize;

/// Prints a result. If it cannot be delivered, the program ends; that is as safe here as at any instant.
pub fn say(line: impl Display) {
    match writeln!(io::stdout(), "{}", printable(line)) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(141),
        Err(error) => {
            note(format_args!("nisse: cannot print: {error}"));
            std::process::exit(1)
        }
    }
}

/// Prints a result as one line of JSON.
pub fn say_json(value: &impl Serialize) {
    // What `printable` escapes can stand only inside a string, where its spelling is JSON's own.
    say(serde_json::json!(value));
}

/// A bar on standard error, which stays hidden unless that is a terminal.
pub fn progress_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style.progress_chars("=> "))
}

/// Asks the owner, who must type yes.
pub fn agrees(question: &str) -> io::Result<bool> {
    note(format_args!("{question} [y/N]"));
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

/// A path with `~` for the home folder.
pub fn short(path: &Path) -> String {
    let rest = dirs::home_dir().and_then(|home| path.strip_prefix(home).ok());
    rest.map_or_else(|| path.display().to_string(), |rest| format!("~/{}", rest.display()))
}
