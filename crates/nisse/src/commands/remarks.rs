//! `nisse remarks`, and what `enable` and `doctor` say of them.

use nisse_settings::Settings;
use nisse_talk::remarks::{Baseline, Diagnostics, Remark, Report, Trial};
use serde_json::json;

use crate::cli::{self, Format};
use crate::client::Client;
use crate::home::Home;
use crate::remarks::Remarks;
use crate::terminal::{note, say, say_json};

pub fn run(home: &Home, action: cli::Remarks) -> anyhow::Result<()> {
    let (daemon, here) = (Client::find(home)?, Remarks::new(home.paths.clone(), Default::default()));
    match action {
        cli::Remarks::Diagnostics(format) => {
            let found: Diagnostics = match daemon {
                Some(daemon) => daemon.post("/api/remarks/diagnostics", &json!({}))?,
                None => here.diagnostics(&home.store()?, &home.settings()?)?,
            };
            show(&found, &found.lines, format);
        }
        cli::Remarks::Status(format) => {
            let report: Report = match daemon {
                Some(daemon) => daemon.get("/api/remarks")?,
                None => here.report(&home.store()?, &home.settings()?, false)?,
            };
            show(&report, &report.lines, format);
        }
        cli::Remarks::Test { kind, dry_run, format } => {
            let kind = match kind {
                cli::Trial::Warm => Trial::Warm,
                cli::Trial::Idle => Trial::Idle,
                cli::Trial::Status => Trial::Status,
            };
            let remark: Remark = match &daemon {
                Some(daemon) => daemon.post("/api/remarks/test", &json!({ "kind": kind, "dry_run": dry_run }))?,
                None => here.test(&home.store()?, &home.settings()?, kind, dry_run)?,
            };
            remark.rejected.iter().for_each(|why| note(format_args!("The model's draft was not used: {why}.")));
            show(&remark, &[format!("({}) {}", remark.animation, remark.text)], format);
            if daemon.is_none() && !dry_run {
                note("It is queued, but the daemon is not running, and it expires in five minutes.");
            }
        }
    }
    Ok(())
}

fn show(value: &impl serde::Serialize, lines: &[String], format: Format) {
    if format.json { say_json(value) } else { lines.iter().for_each(say) }
}

/// How the thresholds suit this machine; as an error, with others to set, if they do not.
pub fn thresholds(settings: &Settings) -> Result<String, String> {
    let advice = match Baseline::measure() {
        Some(baseline) => baseline.advice(&settings.remarks),
        None => Ok("there is no CPU temperature sensor here, so there are no warm remarks".to_owned()),
    };
    match (settings.remarks.warning(), advice) {
        (Some(warning), Ok(advice) | Err(advice)) => Err(format!("{warning}; {advice}")),
        (None, advice) => advice,
    }
}

/// The doctor's check. Thresholds that do not suit are a fault only once remarks are on.
pub fn examine(settings: &Settings) -> anyhow::Result<String> {
    match thresholds(settings) {
        Ok(advice) | Err(advice) if !settings.remarks.enabled => {
            Ok(format!("off (`nisse enable remarks` turns them on); {advice}"))
        }
        Ok(advice) => Ok(format!("on; {advice}")),
        Err(advice) => anyhow::bail!("on; {advice}"),
    }
}
