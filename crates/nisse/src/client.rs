//! Talks to the running daemon, if there is one.

use std::time::Duration;

use anyhow::{Context, bail};
use nisse_companion::{Daemon, Unreached};
use nisse_web::Status;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::home::Home;

pub struct Client {
    daemon: Daemon,
    url: String,
}

impl Client {
    /// A client, if a daemon is running or just starting.
    pub fn find(home: &Home) -> anyhow::Result<Option<Self>> {
        let daemon = Daemon::new(home.paths.clone());
        // One that is stopping takes up to eight seconds.
        for _ in 0..200 {
            match daemon.url() {
                Some(url) => return Ok(Some(Self { daemon, url })),
                None if daemon.is_running() => std::thread::sleep(Duration::from_millis(50)),
                None => return Ok(None),
            }
        }
        bail!("the daemon is running, but {} is missing; restart it", home.paths.daemon_url().display())
    }

    /// Waits until a running daemon has put the settings in force, which it would otherwise do a moment later.
    pub fn announce_settings(home: &Home) {
        if let Ok(Some(daemon)) = Self::find(home) {
            // One that does not answer hears of the change from the kernel.
            let _ = daemon.get::<Value>("/api/settings");
        }
    }

    /// Where the daemon listens.
    pub fn address(&self) -> anyhow::Result<std::net::SocketAddr> {
        self.url.trim_start_matches("http://").parse().with_context(|| format!("{} is no address", self.url))
    }

    pub fn status(&self) -> anyhow::Result<Status> {
        self.get("/api/status")
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> anyhow::Result<T> {
        self.read(self.daemon.get(route))
    }

    /// It waits as long as the work takes.
    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &Value) -> anyhow::Result<T> {
        self.read(self.daemon.post(route, body))
    }

    fn read<T: DeserializeOwned>(&self, answer: Result<Value, Unreached>) -> anyhow::Result<T> {
        match answer {
            Ok(answer) => Ok(serde_json::from_value(answer)?),
            Err(Unreached::Away) => bail!("the daemon at {} did not answer", self.url),
            Err(Unreached::Refused(why)) => bail!("the daemon said: {why}"),
        }
    }
}
