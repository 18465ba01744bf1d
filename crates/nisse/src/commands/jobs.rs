//! `nisse jobs`: how the periodic work is doing.

use std::process::ExitCode;

use nisse_service::operations::{ListJobs, RunJob, SetJobService};
use nisse_service::{JobStatus, Service, call};
use nisse_store::JobRun;

use crate::commands::Format;
use crate::terminal::{local_time, say, say_json};
use clap::Subcommand;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nisse_service::Home;
use nisse_service::jobs::Job;

#[derive(Subcommand)]
pub enum Jobs {
    /// Run a job now, without waiting for the gate
    Run {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Show a job's last runs
    History {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Take a job out of service: it is not run, and is no fire
    Off {
        #[arg(value_parser = job_names())]
        job: Job,
    },
    /// Put a job back in service
    On {
        #[arg(value_parser = job_names())]
        job: Job,
    },
}

fn job_names() -> impl TypedValueParser<Value = Job> {
    let names = Job::ALL.map(|job| PossibleValue::new(job.name).help(job.purpose));
    PossibleValuesParser::new(names).try_map(|name| Job::named(&name).ok_or("there is no such job"))
}

pub fn run(home: &Home, action: Option<Jobs>, format: Format) -> anyhow::Result<ExitCode> {
    let show = |run: &JobRun| if format.json { say_json(run) } else { say(told(run)) };
    match action {
        None => {
            for status in Service::new(home).run(ListJobs {})? {
                if format.json { say_json(&status) } else { say(line(&status)) }
            }
        }
        Some(Jobs::Run { job }) => {
            let run = call(home, RunJob { name: job.name.to_owned() })?;
            show(&run);
            return Ok(super::exit_code(!run.failed));
        }
        Some(Jobs::History { job }) => home.store()?.job_runs(job.name, u32::MAX)?.iter().rev().for_each(show),
        Some(Jobs::Off { job }) => set_service(home, job, false)?,
        Some(Jobs::On { job }) => set_service(home, job, true)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn set_service(home: &Home, job: Job, in_service: bool) -> anyhow::Result<()> {
    let name = job.name;
    call(home, SetJobService { name: name.to_owned(), out_of_service: !in_service })?;
    say(match in_service {
        true => format!("The job {name} is back in service."),
        false => format!("The job {name} is out of service until `nisse jobs on {name}`."),
    });
    Ok(())
}

fn told(run: &JobRun) -> String {
    let verdict = if run.failed { "failed: " } else { "" };
    format!("{}  {:.1} s  {verdict}{}", local_time(run.at), f64::from(run.milliseconds) / 1000.0, run.outcome)
}

fn line(job: &JobStatus) -> String {
    let state = match job.failures {
        _ if job.out_of_service => "out of service".to_owned(),
        _ if job.off.is_some() => "off".to_owned(),
        0 => "ok".to_owned(),
        1 => "failed once".to_owned(),
        failures => format!("FIRE ({failures})"),
    };
    let detail = job.off.clone().or(job.last_run.as_ref().map(told)).unwrap_or_else(|| "has not run yet".to_owned());
    format!("{:<12} {state:<15} {detail}", job.name)
}
