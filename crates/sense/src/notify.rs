//! Desktop notifications.

use std::collections::HashMap;
use std::time::Duration;

use zbus::Proxy;
use zbus::zvariant::Value;

use crate::error::within;
use crate::{Error, bus};

const SERVICE: &str = "org.freedesktop.Notifications";
/// Long enough for the bus to start a notification server that runs on demand.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Shows a notification. Both texts appear as they are written, even if they look like markup.
pub async fn notify(summary: &str, body: &str) -> Result<(), Error> {
    within(TIMEOUT, async {
        let bus = bus::session().await?;
        let server = Proxy::new(&bus, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?;
        // Only a body can hold markup, and a server that reads none would show the escapes.
        let capabilities: Vec<String> = server.call("GetCapabilities", &()).await?;
        let body = if capabilities.iter().any(|name| name == "body-markup") { escape(body) } else { body.to_owned() };
        // The bus disconnects a client that sends a NUL.
        let (summary, body) = (summary.replace('\0', ""), body.replace('\0', ""));

        let (replaces, icon, default_expiry) = (0u32, "", -1i32);
        let (actions, hints) = (Vec::<&str>::new(), HashMap::<&str, Value>::new());
        let request = ("nisse", replaces, icon, summary, body, actions, hints, default_expiry);
        let _id: u32 = server.call("Notify", &request).await?;
        Ok(())
    })
    .await
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
