//! `nisse doctor`: what works on this machine, and how to mend the rest.

use std::process::ExitCode;

use nisse_service::doctor::checks::{
    Check, backups, chat, cpu, database, desktop, inboxes, jobs, journal, model, ocr, pictures, power,
};
use nisse_service::operations::GetStatus;
use nisse_service::{Client, Finding, Home, Level};

use crate::commands::Format;
use crate::terminal::{say, say_json};

pub fn run(home: &Home, format: Format) -> anyhow::Result<ExitCode> {
    let findings = examine(home);
    for finding in &findings {
        if format.json { say_json(finding) } else { say(line(finding)) }
    }
    Ok(super::exit_code(findings.iter().all(|finding| finding.level != Level::Failure)))
}

pub fn line(Finding { check, level, message }: &Finding) -> String {
    let mark = match level {
        Level::Ok => "ok",
        Level::Warning => "warn",
        Level::Failure => "FAIL",
    };
    format!("{mark:<4}  {check:<8}  {message}")
}

pub fn examine(home: &Home) -> Vec<Finding> {
    let (loaded, settings) = (home.settings(), home.settings_in_force());
    let file = loaded.map(|_| home.paths.config_file().display().to_string()).map_err(Into::into);
    let checks = [
        ("settings", Level::Failure, file),
        ("ledger", Level::Failure, database(home)),
        ("backups", Level::Warning, backups(home)),
        ("inbox", Level::Warning, inboxes(&settings)),
        ("model", Level::Warning, model(&settings)),
        ("pictures", Level::Warning, pictures(&settings)),
        ("chat", Level::Warning, chat(&settings)),
        ("ocr", Level::Warning, ocr(home, &settings, include_bytes!("../../demo/receipt.png"))),
        ("desktop", Level::Warning, desktop()),
        ("journal", Level::Warning, journal(home, &settings)),
        ("capture", Level::Warning, nisse_service::doctor::capture::examine(&settings, &home.paths)),
        ("remarks", Level::Warning, super::remarks::examine(&settings)),
        ("jobs", Level::Warning, jobs(home, &settings)),
        ("cpu", Level::Failure, cpu()),
        ("power", Level::Warning, Ok(power())),
        ("daemon", Level::Warning, daemon(home)),
    ];
    let vm = (!settings.vm.name.is_empty()).then(|| ("vm", Level::Warning, super::vm::examine(home, &settings)));
    let findings = checks.into_iter().chain(vm).map(|(check, if_wrong, result)| match result {
        Ok(message) => Finding { check: check.to_owned(), level: Level::Ok, message },
        Err(error) => Finding { check: check.to_owned(), level: if_wrong, message: format!("{error:#}") },
    });
    findings.collect()
}

fn daemon(home: &Home) -> Check {
    let Some(client) = Client::find(home)? else {
        let mend = if nisse_service::systemd::installed()?.is_some() {
            "`nisse service logs` may say why"
        } else {
            "`nisse setup` or `nisse run` starts it"
        };
        anyhow::bail!("not running; {mend}");
    };
    let status = client.ask(&GetStatus {})?;
    anyhow::ensure!(status.problems.is_empty(), "{}", status.problems.join("; "));
    Ok(format!("running at {}: {}", status.url.unwrap_or_default(), status.gate.reason))
}
