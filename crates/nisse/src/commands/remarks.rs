//! `nisse remarks`, and what `enable` and `doctor` say of them.

use nisse_service::call;
use nisse_service::operations::{Diagnose, GetRemarks, TestRemark};
use nisse_settings::Settings;
use nisse_talk::remarks::{Baseline, Trial};

use crate::cli::{self, Format};
use crate::terminal::{note, say, say_json};
use nisse_service::Client;
use nisse_service::Home;

pub fn run(home: &Home, action: cli::Remarks) -> anyhow::Result<()> {
    match action {
        cli::Remarks::Diagnostics(format) => {
            let found = call(home, Diagnose {})?;
            show(&found, &found.lines, format);
        }
        cli::Remarks::Status(format) => {
            let report = call(home, GetRemarks {})?;
            show(&report, &report.lines, format);
        }
        cli::Remarks::Test { kind, dry_run, format } => {
            let kind = match kind {
                cli::Trial::Warm => Trial::Warm,
                cli::Trial::Idle => Trial::Idle,
                cli::Trial::Status => Trial::Status,
            };
            let remark = call(home, TestRemark { kind, dry_run })?;
            remark.rejected.iter().for_each(|why| note(format_args!("The model's draft was not used: {why}.")));
            show(&remark, &[format!("({}) {}", remark.animation, remark.text)], format);
            if !dry_run && Client::find(home)?.is_none() {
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
