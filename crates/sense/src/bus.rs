//! Connections to D-Bus, and calls that never start the service they ask.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use futures_lite::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::UnixStream;
use tokio::sync::watch;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::connection::Builder;
use zbus::proxy::MethodFlags;
use zbus::zvariant::{DynamicType, OwnedValue, Type};
use zbus::{Address, Connection, MessageStream, Proxy};

use crate::error::{TIMEOUT, within};
use crate::session::{abstract_socket, variable};
use crate::{Error, follow};

/// One interface of one object on a bus.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub service: &'a str,
    pub path: &'a str,
    pub interface: &'a str,
}

/// The bus itself.
pub(crate) const DAEMON: Object =
    Object { service: "org.freedesktop.DBus", path: "/org/freedesktop/DBus", interface: "org.freedesktop.DBus" };

impl Object<'_> {
    /// Calls a method if the service is running, and fails if it is not.
    pub async fn call<A, R>(self, bus: &Connection, method: &str, arguments: &A) -> Result<R, Error>
    where
        A: Serialize + DynamicType,
        R: DeserializeOwned + Type,
    {
        let proxy = Proxy::new(bus, self.service, self.path, self.interface).await?;
        proxy.call_with_flags(method, MethodFlags::NoAutoStart.into(), arguments).await?.ok_or(Error::Closed)
    }

    /// Reads a property, on the same terms.
    pub async fn get<T: TryFrom<OwnedValue>>(self, bus: &Connection, property: &str) -> Result<T, Error> {
        let properties = Object { interface: PROPERTIES, ..self };
        let value: OwnedValue = properties.call(bus, "Get", &(self.interface, property)).await?;
        value.try_into().map_err(|_| Error::Protocol(format!("{}'s {property} has an unexpected type", self.service)))
    }
}

/// The properties of an object are read through an interface of their own.
pub(crate) const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

/// Whether a service is on the bus now.
pub(crate) async fn has(bus: &Connection, service: &str) -> bool {
    within(TIMEOUT, DAEMON.call(bus, "NameHasOwner", &service)).await.unwrap_or(false)
}

/// The match rule for a service's coming and going.
pub(crate) fn comes_or_goes(service: &str) -> String {
    format!("sender='{}',member='NameOwnerChanged',arg0='{service}'", DAEMON.service)
}

/// Tells that some signal has come. Signals are read as they arrive, so that they never hold up a call's reply.
pub(crate) struct Signals {
    arrived: watch::Receiver<()>,
}

impl Signals {
    /// Any other broadcast that this connection has asked for counts too.
    pub async fn matching(bus: &Connection, rules: impl IntoIterator<Item = String>) -> Result<Self, Error> {
        let mut messages = MessageStream::from(bus);
        let arrived = follow::spawn((), |arrived| async move {
            while let Some(Ok(message)) = messages.next().await {
                if message.message_type() == zbus::message::Type::Signal && message.header().destination().is_none() {
                    arrived.send_replace(());
                }
            }
        });
        for rule in rules {
            within(TIMEOUT, DAEMON.call::<_, ()>(bus, "AddMatch", &format!("type='signal',{rule}"))).await?;
        }
        Ok(Self { arrived })
    }

    /// Several signals since the last call count as one.
    pub async fn next(&mut self) -> Result<(), Error> {
        self.arrived.changed().await.map_err(|_| Error::Closed)
    }
}

pub(crate) async fn session() -> Result<Connection, Error> {
    match variable("DBUS_SESSION_BUS_ADDRESS") {
        Some(address) => at_address(&address).await,
        None => at_socket(&dirs::runtime_dir().ok_or(Error::NoSessionBus)?.join("bus")).await,
    }
}

/// Completes when the session bus ends, as GNOME's does at each logout. With no bus, it never does.
pub async fn session_bus_ends() {
    let Ok(bus) = within(TIMEOUT, session()).await else { return std::future::pending().await };
    let mut messages = MessageStream::from(&bus);
    while let Some(Ok(_)) = messages.next().await {}
}

pub(crate) async fn system() -> Result<Connection, Error> {
    match variable("DBUS_SYSTEM_BUS_ADDRESS") {
        Some(address) => at_address(&address).await,
        None => at_socket(Path::new("/run/dbus/system_bus_socket")).await,
    }
}

/// An address may list alternatives, to be tried in order.
pub(crate) async fn at_address(alternatives: &str) -> Result<Connection, Error> {
    let mut outcome = Err(Error::Unsupported("the bus address names no local socket"));
    for address in alternatives.split(';').filter_map(|address| address.parse::<Address>().ok()) {
        let Transport::Unix(unix) = address.transport() else { continue };
        outcome = match unix.path() {
            UnixSocket::File(path) => at_socket(path).await,
            UnixSocket::Abstract(name) => at_socket(&abstract_socket(name.as_bytes())).await,
            _ => continue,
        };
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// Given an address, zbus would start a thread for each attempt to connect.
async fn at_socket(path: &Path) -> Result<Connection, Error> {
    let stream = UnixStream::connect(path).await.map_err(Error::Unreachable)?;
    Ok(Builder::unix_stream(stream).build().await?)
}
