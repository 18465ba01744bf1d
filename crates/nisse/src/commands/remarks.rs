//! `nisse remarks`, and what `enable` and `doctor` say of them.

use nisse_service::call;
use nisse_service::operations::{Diagnose, GetRemarks, TestRemark};
use nisse_settings::Settings;
use nisse_talk::remarks::{Advice, Baseline, Trial};

use crate::commands::Format;
use crate::terminal::{note, say, say_json};
use clap::Subcommand;
use clap::ValueEnum;
use nisse_service::Client;
use nisse_service::Home;

#[derive(Subcommand)]
pub enum Remarks {
    /// Take a fresh sample, with the ten busiest processes
    Diagnostics(Format),
    /// Say how the rules stand, and what is being held back
    Status(Format),
    /// Make a remark now, from the true vitals, whatever the rules say
    #[command(after_help = "Example:\n  nisse remarks test warm --dry-run")]
    Test {
        kind: TrialKind,
        /// Only print it
        #[arg(long, short = 'n')]
        dry_run: bool,
        #[command(flatten)]
        format: Format,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TrialKind {
    /// As for a warm CPU
    Warm,
    /// A patrol, as when you are away
    Idle,
    /// The vitals
    Status,
}

pub fn run(home: &Home, action: Remarks) -> anyhow::Result<()> {
    match action {
        Remarks::Diagnostics(format) => {
            let found = call(home, Diagnose {})?;
            show(&found, &found.lines, format);
        }
        Remarks::Status(format) => {
            let report = call(home, GetRemarks {})?;
            show(&report, &report.lines, format);
        }
        Remarks::Test { kind, dry_run, format } => {
            let kind = match kind {
                TrialKind::Warm => Trial::Warm,
                TrialKind::Idle => Trial::Idle,
                TrialKind::Status => Trial::Status,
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

/// How the thresholds suit this machine.
pub fn thresholds(settings: &Settings) -> Advice {
    let advice = match Baseline::measure() {
        Some(baseline) => baseline.advice(&settings.remarks),
        None => Advice {
            suits: true,
            words: "there is no CPU temperature sensor here, so there are no warm remarks".into(),
        },
    };
    match settings.remarks.warning() {
        Some(warning) => Advice { suits: false, words: format!("{warning}; {}", advice.words) },
        None => advice,
    }
}

/// The doctor's check. Thresholds that do not suit are a fault only once remarks are on.
pub fn examine(settings: &Settings) -> anyhow::Result<String> {
    let Advice { suits, words } = thresholds(settings);
    if !settings.remarks.enabled {
        return Ok(format!("off (`nisse enable remarks` turns them on); {words}"));
    }
    anyhow::ensure!(suits, "on; {words}");
    Ok(format!("on; {words}"))
}
