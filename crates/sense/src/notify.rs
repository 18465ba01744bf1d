//! Desktop notifications.

use std::collections::HashMap;
use std::time::Duration;

use futures_lite::StreamExt;
use zbus::Proxy;
use zbus::proxy::SignalStream;
use zbus::zvariant::Value;

use crate::error::within;
use crate::{Error, bus};

const SERVICE: &str = "org.freedesktop.Notifications";
/// Long enough for the bus to start a notification server that runs on demand.
const TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_EXPIRY: i32 = -1;
const NO_EXPIRY: i32 = 0;

/// Shows a notification. Both texts appear as they are written, even if they look like markup.
pub async fn notify(summary: &str, body: &str) -> Result<(), Error> {
    within(TIMEOUT, async { send(&server().await?, [summary, body], &[], DEFAULT_EXPIRY).await.map(drop) }).await
}

/// A notification with buttons, which stays until the owner has seen to it.
pub struct Offer {
    id: u32,
    signals: SignalStream<'static>,
}

impl Offer {
    /// Each action is a key and a label. The key `default` is a click on the notification itself.
    pub async fn show(summary: &str, body: &str, actions: &[[&str; 2]]) -> Result<Self, Error> {
        within(TIMEOUT, async {
            let server = server().await?;
            let signals = server.receive_all_signals().await?;
            Ok(Self { id: send(&server, [summary, body], actions.as_flattened(), NO_EXPIRY).await?, signals })
        })
        .await
    }

    /// Waits for the key of the action that the owner takes. None if they close it.
    pub async fn answer(mut self) -> Option<String> {
        loop {
            let signal = self.signals.next().await?;
            match signal.header().member().map(|name| name.as_str()) {
                Some("ActionInvoked") => match signal.body().deserialize::<(u32, String)>() {
                    Ok((id, key)) if id == self.id => return Some(key),
                    _ => {}
                },
                Some("NotificationClosed")
                    if signal.body().deserialize::<(u32, u32)>().is_ok_and(|(id, _)| id == self.id) =>
                {
                    return None;
                }
                _ => {}
            }
        }
    }
}

async fn server() -> Result<Proxy<'static>, Error> {
    Ok(Proxy::new(&bus::session().await?, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?)
}

async fn send(server: &Proxy<'_>, [summary, body]: [&str; 2], actions: &[&str], expiry: i32) -> Result<u32, Error> {
    // Only a body can hold markup, and a server that reads none would show the escapes.
    let capabilities: Vec<String> = server.call("GetCapabilities", &()).await?;
    let body = if capabilities.iter().any(|name| name == "body-markup") { escape(body) } else { body.to_owned() };
    // The bus disconnects a client that sends a NUL.
    let (summary, body) = (summary.replace('\0', ""), body.replace('\0', ""));
    let (replaces, icon, hints) = (0u32, "", HashMap::<&str, Value>::new());
    Ok(server.call("Notify", &("nisse", replaces, icon, summary, body, actions, hints, expiry)).await?)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
