//! `nisse jobs`: how the periodic work is doing.

use std::process::ExitCode;

use anyhow::{Context, bail};
use nisse_store::JobRun;
use nisse_web::JobStatus;
use serde_json::json;

use crate::cli::{Format, Jobs};
use crate::client::Client;
use crate::home::Home;
use crate::jobs::{Job, Manner, Workshop};
use crate::terminal::{local_time, note, say, say_json};

pub fn run(home: &Home, action: Option<Jobs>, format: Format) -> anyhow::Result<ExitCode> {
    let show = |run: &JobRun| if format.json { say_json(run) } else { say(told(run)) };
    match action {
        None => {
            let (store, settings) = (home.store()?, home.settings()?);
            for job in Job::all() {
                let status = job.status(&store, &settings)?;
                if format.json { say_json(&status) } else { say(line(&status)) }
            }
        }
        Some(Jobs::Run { job }) => {
            let run = run_now(home, job)?;
            show(&run);
            return Ok(super::exit_code(!run.failed));
        }
        Some(Jobs::History { job }) => home.store()?.job_runs(&job.name(), u32::MAX)?.iter().rev().for_each(show),
        Some(Jobs::Off { job }) => set_service(home, job, false)?,
        Some(Jobs::On { job }) => set_service(home, job, true)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs a job in the daemon, which has the queue of pictures and the desktop's consent; or, with none, here.
pub fn run_now(home: &Home, job: Job) -> anyhow::Result<JobRun> {
    let settings = home.settings()?;
    if let Some(why) = job.refusal(&home.store()?, &settings)? {
        bail!(why);
    }
    if let Some(daemon) = Client::find(home)? {
        return daemon.post("/api/jobs/run", &json!({ "name": job.name() }));
    }
    let workshop = Workshop::new(home.paths.clone());
    let run = |job| workshop.run(job, &settings, Manner::Asked, &|| true).map(|ended| ended.run);
    let ended = run(job).context("the job was put aside")?;
    // No queue outlasts this command.
    if let Some(described) =
        (workshop.memory.pictures() > 0).then(|| run(Job::Describe)).flatten().filter(|run| run.failed)
    {
        note(format_args!("nisse: {}", described.outcome));
    }
    Ok(ended)
}

fn set_service(home: &Home, job: Job, in_service: bool) -> anyhow::Result<()> {
    let name = job.name();
    match Client::find(home)? {
        Some(daemon) => drop(
            daemon.post::<JobStatus>("/api/jobs/service", &json!({ "name": name, "out_of_service": !in_service }))?,
        ),
        None => home.store()?.set_out_of_service(&name, !in_service)?,
    }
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
