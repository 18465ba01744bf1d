//! `nisse doctor --report`: what a bug report needs, fit to be pasted in public.

use std::process::{Command, ExitCode};

use nisse_service::operations::ListJobs;
use nisse_service::{Finding, Home, Service};
use nisse_settings::Settings;
use serde_json::Value;

use super::doctor;
use crate::terminal::say;

/// The checks whose words are all nisse's own. The others may name a folder, a file or a server.
const PUBLIC_CHECKS: [&str; 6] = ["ocr", "desktop", "journal", "jobs", "cpu", "power"];
/// The sections whose keys the owner has chosen.
const PRIVATE_SECTIONS: [&str; 2] = ["categories", "rules"];
const DESKTOP_VARIABLES: [&str; 5] = ["XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "WAYLAND_DISPLAY", "DISPLAY", "LANG"];
const PROGRAMS: [[&str; 2]; 7] = [
    ["gnome-shell", "--version"],
    ["plasmashell", "--version"],
    ["sway", "--version"],
    ["tesseract", "--version"],
    ["gst-launch-1.0", "--version"],
    ["parec", "--version"],
    ["systemctl", "--version"],
];

pub fn run(home: &Home) -> anyhow::Result<ExitCode> {
    say(format_args!("nisse {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH));
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let system = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME=")).unwrap_or("unknown");
    say(format_args!("{}, Linux {}", system.trim_matches('"'), first_line(["uname", "-r"])));

    heading("Desktop");
    DESKTOP_VARIABLES.iter().for_each(|name| say(format_args!("{name}={}", std::env::var(name).unwrap_or_default())));
    PROGRAMS.into_iter().for_each(|program| say(format_args!("{}: {}", program[0], first_line(program))));

    heading("Checks (`nisse doctor` has the words that are left out)");
    let own_folder =
        dirs::home_dir().filter(|folder| folder.parent().is_some()).map(|folder| folder.display().to_string());
    for finding in doctor::examine(home) {
        let message = if PUBLIC_CHECKS.contains(&finding.check.as_str()) { finding.message.as_str() } else { "" };
        let message = own_folder.as_ref().map_or(message.to_owned(), |folder| message.replace(folder, "~"));
        say(doctor::line(&Finding { message, ..finding }).trim_end());
    }

    heading("Changed settings (texts and lists are left out)");
    let (now, default) = (serde_json::to_value(home.settings_in_force())?, serde_json::to_value(Settings::default())?);
    changes("", &now, &default).into_iter().for_each(say);

    // A database that does not open is among the checks.
    let mut jobs = Service::new(home).run(ListJobs {}).unwrap_or_default();
    jobs.retain(|job| job.failures > 0);
    heading(if jobs.is_empty() { "No job's last run has failed." } else { "Failures in a row" });
    jobs.iter().for_each(|job| say(format_args!("{}: {}", job.name, job.failures)));
    Ok(ExitCode::SUCCESS)
}

fn heading(words: &str) {
    say("");
    say(words);
}

fn first_line([program, argument]: [&str; 2]) -> String {
    match Command::new(program).arg(argument).output() {
        Ok(output) => String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or("no answer").to_owned(),
        Err(_) => "not installed".to_owned(),
    }
}

fn changes(key: &str, now: &Value, default: &Value) -> Vec<String> {
    match now {
        _ if now == default => Vec::new(),
        Value::Object(section) if !PRIVATE_SECTIONS.contains(&key) => {
            let inner = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
            // A key that the defaults lack is of the owner's choosing.
            let known = section.iter().filter_map(|(name, value)| Some((inner(name), value, default.get(name)?)));
            known.flat_map(|(key, value, default)| changes(&key, value, default)).collect()
        }
        Value::Bool(_) | Value::Number(_) => vec![format!("{key} = {now}")],
        _ => vec![key.to_owned()],
    }
}
