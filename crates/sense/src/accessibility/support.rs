//! The desktop's switch for accessibility support, which programs look at when they start.

use zbus::Connection;
use zbus::zvariant::{OwnedValue, Value};

use crate::Error;
use crate::bus::{self, PROPERTIES};
use crate::error::{TIMEOUT, within};

const SERVICE: &str = "org.a11y.Bus";
const PATH: &str = "/org/a11y/bus";
const STATUS: &str = "org.a11y.Status";

/// The session bus starts the service for this, if it is installed.
async fn status(session: &Connection, property: &str) -> Result<bool, Error> {
    let reply = session.call_method(Some(SERVICE), PATH, Some(PROPERTIES), "Get", &(STATUS, property)).await?;
    reply.body().deserialize::<OwnedValue>()?.try_into().map_err(Error::protocol)
}

/// Whether programs that start now will answer.
pub async fn accessibility_is_on() -> Result<bool, Error> {
    within(TIMEOUT, async { status(&bus::session().await?, "IsEnabled").await }).await
}

/// Turns it on or off, for later logins too. It stays on for a screen reader.
pub async fn set_accessibility(on: bool) -> Result<(), Error> {
    within(TIMEOUT, async {
        let session = bus::session().await?;
        if on || !status(&session, "ScreenReaderEnabled").await? {
            let change = (STATUS, "IsEnabled", Value::from(on));
            session.call_method(Some(SERVICE), PATH, Some(PROPERTIES), "Set", &change).await?;
        }
        Ok(())
    })
    .await
}

/// A connection to the accessibility bus, if that is running.
pub(super) async fn connect() -> Result<Connection, Error> {
    let launcher = bus::Object { service: SERVICE, path: PATH, interface: SERVICE };
    let address: String = launcher.call(&bus::session().await?, "GetAddress", &()).await?;
    bus::at_address(&address).await
}
