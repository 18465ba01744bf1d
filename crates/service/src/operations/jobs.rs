//! The periodic jobs: how they are doing, running one now, and silencing one.

use nisse_store::JobRun;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::JobStatus;
use crate::jobs::{Job, Manner};
use crate::notices::note;
use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListJobs>();
    registry.add::<RunJob>();
    registry.add::<SetJobService>();
}

fn job(name: &str) -> Result<Job, Error> {
    Job::named(name).ok_or_else(|| Error::NotFound("there is no such job; `nisse jobs` lists them".to_owned()))
}

/// Lists the jobs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListJobs {}

impl Request for ListJobs {
    type Answer = Vec<JobStatus>;
    const ROUTE: Route = Route::get("/api/jobs", "How each periodic job is doing");
}

impl Operation for ListJobs {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (settings, store) = (service.settings(), service.store()?);
        Ok(Job::ALL.into_iter().map(|job| job.status(&store, &settings)).collect::<Result<_, _>>()?)
    }
}

/// Runs a job to its end. The daemon has the queue of pictures, and the desktop's consent.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunJob {
    /// The job's.
    pub name: String,
}

impl Request for RunJob {
    type Answer = JobRun;
    const ROUTE: Route = Route::post("/api/jobs/run", "Run a job now, and wait for its end");
}

impl Operation for RunJob {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (job, settings) = (job(&self.name)?, service.settings());
        if let Some(why) = job.refusal(&service.store()?, &settings)? {
            return Err(Error::NotNow(why.to_owned()));
        }
        let run = |job: Job| match &service.daemon {
            Some(daemon) => crate::daemon::run_job(daemon, job, Manner::Asked),
            None => service.jobs.run(job, &settings, Manner::Asked, &|| true).map(|ended| ended.run),
        };
        let ended = run(job);
        service.wake_schedule();
        // No queue outlasts a command.
        if service.daemon.is_none()
            && service.jobs.memory.pictures() > 0
            && let Some(described) = run(Job::DESCRIBE).filter(|run| run.failed)
        {
            note(format_args!("nisse: {}", described.outcome));
        }
        ended.ok_or_else(|| Error::NotNow("the job was put aside".to_owned()))
    }
}

/// Takes a job out of service, or puts it back.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetJobService {
    /// The job's.
    pub name: String,
    /// Whether it is to be silenced.
    pub out_of_service: bool,
}

impl Request for SetJobService {
    type Answer = JobStatus;
    const ROUTE: Route = Route::post("/api/jobs/service", "Take a job out of service, or put it back");
}

impl Operation for SetJobService {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (job, store) = (job(&self.name)?, service.store()?);
        store.set_out_of_service(job.name, self.out_of_service)?;
        service.wake_schedule();
        Ok(job.status(&store, &service.settings())?)
    }
}
