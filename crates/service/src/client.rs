//! Asks the daemon, which may come and go, and change its port.

use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::time::Duration;

use nisse_settings::Paths;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Home, Method, Operation, Request, Service};

/// For the answer to a question that changes nothing. A long poll takes a minute.
const PATIENCE: Duration = Duration::from_secs(70);

/// Carries out an operation in the daemon if one runs, and otherwise in this process.
pub fn call<O: Operation<Answer: DeserializeOwned> + Serialize>(home: &Home, operation: O) -> Result<O::Answer, Error> {
    match Client::find(home)? {
        Some(daemon) => daemon.ask(&operation),
        None => Service::new(home).run(operation),
    }
}

/// The way to the daemon's API. The calls block.
#[derive(Clone)]
pub struct Client {
    paths: Paths,
    agent: ureq::Agent,
}

impl Client {
    /// Nothing is connected to yet.
    pub fn new(paths: Paths) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        Self { paths, agent: config.timeout_connect(Some(Duration::from_secs(2))).build().into() }
    }

    /// A client, if a daemon is running or just starting.
    pub fn find(home: &Home) -> Result<Option<Self>, Error> {
        let client = Self::new(home.paths.clone());
        // One that is stopping takes up to eight seconds.
        for _ in 0..200 {
            match client.url() {
                Some(_) => return Ok(Some(client)),
                None if client.is_running() => std::thread::sleep(Duration::from_millis(50)),
                None => return Ok(None),
            }
        }
        Err(Error::Failed(format!(
            "the daemon is running, but {} is missing; restart it",
            home.paths.daemon_url().display()
        )))
    }

    /// Where the daemon's files are.
    pub fn paths(&self) -> &Paths {
        &self.paths
    }

    /// Where the daemon listens.
    pub fn address(&self) -> Result<SocketAddr, Error> {
        let url = self.url().ok_or(Error::NoDaemon)?;
        url.trim_start_matches("http://").parse().map_err(|_| Error::Failed(format!("{url} is no address")))
    }

    /// Sends a request. One that changes something is waited for as long as it takes.
    pub fn ask<R: Request<Answer: DeserializeOwned> + Serialize>(&self, request: &R) -> Result<R::Answer, Error> {
        self.ask_for(request)
    }

    /// The same, for a caller that reads only some of the answer.
    pub fn ask_for<A: DeserializeOwned, R: Request + Serialize>(&self, request: &R) -> Result<A, Error> {
        let url = self.url().ok_or(Error::NoDaemon)? + R::ROUTE.path;
        let token = fs::read_to_string(self.paths.token()).map_err(|_| Error::NoAnswer)?;
        let bearer = format!("Bearer {}", token.trim());
        let response = match R::ROUTE.method {
            Method::Get => {
                let query = serde_urlencoded::to_string(request).map_err(Error::failed)?;
                let sent = self.agent.get(format!("{url}?{query}")).header("Authorization", bearer);
                sent.config().timeout_global(Some(PATIENCE)).build().call()
            }
            Method::Post => {
                let body = serde_json::to_string(request).map_err(Error::failed)?;
                self.agent.post(url).header("Authorization", bearer).content_type("application/json").send(body)
            }
        };
        let response = response.map_err(|_| Error::NoAnswer)?;
        let status = response.status();
        let answer: Value = serde_json::from_reader(response.into_body().into_reader()).map_err(|_| Error::NoAnswer)?;
        if status.is_success() {
            return serde_json::from_value(answer).map_err(Error::failed);
        }
        Err(Error::of_status(status.as_u16(), answer["error"].as_str().unwrap_or("the daemon refused").to_owned()))
    }

    /// The lock is the proof: after a crash, the old port may be a stranger's.
    fn is_running(&self) -> bool {
        File::open(self.paths.daemon_lock())
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// One that is just starting has none yet.
    fn url(&self) -> Option<String> {
        self.is_running().then(|| fs::read_to_string(self.paths.daemon_url()).ok())?
    }
}
