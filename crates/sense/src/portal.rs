//! Requests to the desktop's portal, whose answers come later, as signals.

use std::collections::HashMap;
use std::time::Duration;

use futures_lite::StreamExt;
use serde::Serialize;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue};
use zbus::{Connection, Message, MessageStream, Proxy};

use crate::Error;
use crate::bus::{self, DAEMON, Object};
use crate::error::within;

pub(crate) const SERVICE: &str = "org.freedesktop.portal.Desktop";
/// Long enough for the bus to start the portal.
pub(crate) const START: Duration = Duration::from_secs(25);

pub(crate) type Results = HashMap<String, OwnedValue>;

/// One of the portal's interfaces.
pub(crate) const fn interface(interface: &'static str) -> Object<'static> {
    Object { service: SERVICE, path: "/org/freedesktop/portal/desktop", interface }
}

/// Starts the portal if need be, and waits without limit for its answer: 0 is success, and 1 the owner's no.
///
/// The portal withdraws the request when the connection closes.
pub(crate) async fn request(
    bus: &Connection,
    portal: Object<'_>,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Result<(u32, Results), Error> {
    let mut messages = MessageStream::from(bus);
    let ask = async {
        for rule in [bus::comes_or_goes(SERVICE), format!("sender='{SERVICE}',member='Response'")] {
            DAEMON.call::<_, ()>(bus, "AddMatch", &rule).await?;
        }
        let portal = Proxy::new(bus, portal.service, portal.path, portal.interface).await?;
        Ok(portal.call_method(method, arguments).await?)
    };
    let reply = within(START, ask).await?;
    let (request, asked): (OwnedObjectPath, _) = (reply.body().deserialize()?, reply.header());
    loop {
        let message = messages.next().await.and_then(Result::ok).filter(|message| !has_gone(message));
        let message = message.ok_or(Error::Closed)?;
        let header = message.header();
        if is_named(&message, "Response") && header.sender() == asked.sender() && header.path() == Some(&request) {
            return Ok(message.body().deserialize()?);
        }
    }
}

/// Whether this tells that the portal has left the bus.
pub(crate) fn has_gone(message: &Message) -> bool {
    is_named(message, "NameOwnerChanged")
        && matches!(message.body().deserialize::<(&str, &str, &str)>(), Ok((_, _, "")))
}

pub(crate) fn is_named(message: &Message, name: &str) -> bool {
    message.header().member().is_some_and(|member| member == name)
}
