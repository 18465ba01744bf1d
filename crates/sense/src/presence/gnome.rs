//! GNOME: watches on Mutter's idle monitor. An idle watch fires once in each absence, a return watch only once.
//!
//! Mutter holds idle watches back while idleness is inhibited, so its clock is also read when one is due.

use std::convert::Infallible;
use std::time::Duration;

use futures_lite::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep_until};
use zbus::zvariant::{DynamicType, Type};
use zbus::{Connection, MessageStream};

use crate::Error;
use crate::bus::{DAEMON, Object};
use crate::error::{TIMEOUT, within};

const NAME: &str = "org.gnome.Mutter.IdleMonitor";

pub(super) struct Gnome {
    bus: Connection,
    /// The shell's unique name. Watches die with it, so a shell that restarts is a lost desktop.
    shell: String,
}

impl Gnome {
    /// `None` when this is not GNOME.
    pub async fn connect(bus: &Connection) -> Result<Option<Self>, Error> {
        let Ok(shell) = DAEMON.call(bus, "GetNameOwner", &NAME).await else { return Ok(None) };
        let gnome = Self { bus: bus.clone(), shell };
        gnome.idle_ms().await?;
        Ok(Some(gnome))
    }

    pub async fn follow(self, threshold_ms: u32, report: impl Fn(bool)) -> Result<Infallible, Error> {
        let threshold_ms = u64::from(threshold_ms);
        let mut messages = MessageStream::from(&self.bus);
        // Mutter addresses WatchFired to the watch's owner, so only the shell's departure needs a rule.
        let departure = format!("type='signal',sender='{}',member='NameOwnerChanged',arg0='{NAME}'", DAEMON.service);
        within(TIMEOUT, DAEMON.call::<_, ()>(&self.bus, "AddMatch", &departure)).await?;
        let idle_watch: u32 = self.call("AddIdleWatch", &threshold_ms).await?;
        let mut return_watch = None;
        loop {
            if return_watch.is_none() {
                return_watch = Some(self.call::<_, u32>("AddUserActiveWatch", &()).await?);
            }
            // Asked after arming: input from before shows in the answer, and input from after fires the watch.
            let left_ms = threshold_ms.saturating_sub(self.idle_ms().await?);
            report(left_ms == 0);
            let mut due = (left_ms > 0).then(|| Instant::now() + Duration::from_millis(left_ms));
            loop {
                let fired = tokio::select! {
                    fired = self.next_fired(&mut messages) => fired?,
                    () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => break,
                };
                if fired == idle_watch {
                    break;
                }
                if return_watch.take_if(|watch| *watch == fired).is_some() {
                    report(false);
                    due = Some(Instant::now() + Duration::from_millis(threshold_ms));
                }
            }
        }
    }

    async fn next_fired(&self, messages: &mut MessageStream) -> Result<u32, Error> {
        loop {
            let message = messages.next().await.and_then(Result::ok).ok_or(Error::Closed)?;
            let header = message.header();
            let (Some(sender), Some(member)) = (header.sender(), header.member()) else { continue };
            match member.as_str() {
                "WatchFired" if sender.as_str() == self.shell => return Ok(message.body().deserialize()?),
                "NameOwnerChanged" if sender.as_str() == DAEMON.service => return Err(Error::Closed),
                _ => {}
            }
        }
    }

    pub async fn idle_ms(&self) -> Result<u64, Error> {
        self.call("GetIdletime", &()).await
    }

    async fn call<A, R>(&self, method: &str, arguments: &A) -> Result<R, Error>
    where
        A: Serialize + DynamicType,
        R: DeserializeOwned + Type,
    {
        let monitor = Object { service: &self.shell, path: "/org/gnome/Mutter/IdleMonitor/Core", interface: NAME };
        within(TIMEOUT, monitor.call(&self.bus, method, arguments)).await
    }
}
