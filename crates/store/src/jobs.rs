//! How the periodic jobs have been doing.

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::to_time;
use crate::database::{Result, Store};

/// This many failures in a row make a fire.
const FIRE: u32 = 2;
/// Runs kept of each job.
const HISTORY: u32 = 50;

/// How a job stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JobHealth {
    /// Its failures since it last went well.
    pub failures: u32,
    /// The owner has silenced it.
    pub out_of_service: bool,
}

impl JobHealth {
    /// Whether it keeps failing, and has not been silenced.
    pub fn is_fire(self) -> bool {
        self.failures >= FIRE && !self.out_of_service
    }
}

/// One run of a job. The fields are public names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct JobRun {
    /// When it began.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// How long it took.
    pub milliseconds: u32,
    /// Whether it failed.
    pub failed: bool,
    /// What it did, or why it failed.
    pub outcome: String,
}

impl Store {
    /// How a job stands.
    pub fn job_health(&self, job: &str) -> Result<JobHealth> {
        let health = self.one("SELECT failures, out_of_service FROM jobs WHERE name = ?", [job], |row| {
            Ok(JobHealth { failures: row.get(0)?, out_of_service: row.get(1)? })
        });
        Ok(health?.unwrap_or_default())
    }

    /// A job's last runs, newest first.
    pub fn job_runs(&self, job: &str, limit: u32) -> Result<Vec<JobRun>> {
        let sql = "SELECT at, milliseconds, failed, outcome FROM job_runs WHERE name = ? ORDER BY id DESC LIMIT ?";
        self.all(sql, params![job, limit], |row| {
            Ok(JobRun {
                at: to_time(row.get(0)?),
                milliseconds: row.get(1)?,
                failed: row.get(2)?,
                outcome: row.get(3)?,
            })
        })
    }

    /// Records a run, and says whether the job is now a fire of which the owner has not been told.
    pub fn add_job_run(&self, job: &str, run: &JobRun) -> Result<bool> {
        self.atomically(|| {
            let values = params![job, run.at.as_millisecond(), run.milliseconds, run.failed, run.outcome];
            self.run("INSERT INTO job_runs VALUES (NULL, ?, ?, ?, ?, ?)", values)?;
            let sql = "DELETE FROM job_runs WHERE id IN
                       (SELECT id FROM job_runs WHERE name = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            self.run(sql, params![job, HISTORY])?;
            let sql = "INSERT INTO jobs (name, failures) VALUES (?1, ?2)
                       ON CONFLICT DO UPDATE SET failures = (failures + 1) * ?2, notified = notified * ?2";
            self.run(sql, params![job, run.failed])?;
            let tell = "UPDATE jobs SET notified = 1 WHERE name = ? AND NOT notified";
            Ok(self.job_health(job)?.is_fire() && self.run(tell, [job])? > 0)
        })
    }

    /// Takes a job out of service, or puts it back. Either way its count of failures starts again.
    pub fn set_out_of_service(&self, job: &str, out: bool) -> Result<()> {
        self.run("INSERT OR REPLACE INTO jobs (name, out_of_service) VALUES (?, ?)", params![job, out]).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fire_is_told_once_until_the_job_recovers() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("db")).unwrap();
        let run = |failed| {
            let run = JobRun { at: Timestamp::UNIX_EPOCH, milliseconds: 1, failed, outcome: String::new() };
            store.add_job_run("digest", &run).unwrap()
        };
        assert_eq!(
            [true, false, true, true, true, false, true, true].map(run),
            [0, 0, 0, 1, 0, 0, 0, 1].map(|told| told == 1)
        );
        store.set_out_of_service("digest", true).unwrap();
        assert!((0..60).all(|_| !run(true)));
        assert_eq!(store.job_runs("digest", 100).unwrap().len(), 50);
    }
}
