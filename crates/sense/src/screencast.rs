//! The ScreenCast portal, which shares monitors as PipeWire streams.

use std::collections::HashMap;
use std::os::fd::OwnedFd;

use futures_lite::StreamExt;
use serde::Serialize;
use tokio::sync::watch;
use zbus::zvariant::{self, DynamicType, OwnedObjectPath, OwnedValue, Value};
use zbus::{Connection, MessageStream};

use crate::bus::{self, DAEMON, Object};
use crate::error::{TIMEOUT, within};
use crate::portal::{self, Results};
use crate::{Error, follow};

const SCREENCAST: Object = portal::interface("org.freedesktop.portal.ScreenCast");
const MONITORS: u32 = 1;
const UNTIL_REVOKED: u32 = 2;
const CURSOR_HIDDEN: u32 = 1;
const CURSOR_DRAWN: u32 = 2;
const MAX_STREAMS: usize = 16;

/// Monitors that the owner has shared. Dropping this ends the share.
pub struct Screencast {
    /// At least one.
    pub feeds: Vec<Feed>,
    /// Restores this share once, without asking. Not every portal gives one.
    pub token: Option<String>,
    /// The portal ends the session when this closes.
    bus: Connection,
    session: OwnedObjectPath,
    closed: watch::Receiver<()>,
}

/// One shared monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feed {
    /// Its PipeWire node.
    pub node: u32,
    /// Its top left corner in the desktop's layout, if the portal tells.
    pub position: Option<(i32, i32)>,
    /// Its size there.
    pub size: Option<(i32, i32)>,
}

impl Screencast {
    /// Asks the owner, and waits without limit, unless the token restores an earlier share. That uses the token up.
    ///
    /// Their no is [`Error::Refused`]. Dropping the future withdraws the question.
    pub async fn start(token: Option<&str>, draw_cursor: bool) -> Result<Self, Error> {
        let bus = within(TIMEOUT, bus::session()).await?;
        let options = HashMap::from([handle("create"), ("session_handle_token", "nisse".into())]);
        // This step asks the owner nothing, so a portal that does not answer has hung.
        let created = within(portal::START * 2, step(&bus, "CreateSession", &(options,))).await?;
        let session = match created.get("session_handle").map(|handle| &**handle) {
            Some(Value::Str(path)) => OwnedObjectPath::try_from(path.as_str()).map_err(Error::protocol)?,
            Some(Value::ObjectPath(path)) => path.clone().into(),
            _ => return Err(Error::Unsupported("the desktop's portal made no session")),
        };
        let closed = follow_session(&bus, session.clone()).await?;

        let mut options = HashMap::from([handle("select"), ("types", MONITORS.into()), ("multiple", true.into())]);
        options.insert("persist_mode", UNTIL_REVOKED.into());
        // The portal ends a session that names a mode which it lacks, or a token which is no UUID.
        let modes: u32 = within(TIMEOUT, SCREENCAST.get(&bus, "AvailableCursorModes")).await.unwrap_or(0);
        let mode = if draw_cursor { CURSOR_DRAWN } else { CURSOR_HIDDEN };
        options.extend((modes & mode != 0).then(|| ("cursor_mode", mode.into())));
        options.extend(token.filter(|token| is_uuid(token)).map(|token| ("restore_token", token.into())));
        step(&bus, "SelectSources", &(&session, options)).await?;

        let mut started = step(&bus, "Start", &(&session, "", HashMap::from([handle("start")]))).await?;
        let streams: Vec<(u32, Results)> = take(&mut started, "streams").unwrap_or_default();
        let feeds = streams.into_iter().take(MAX_STREAMS).map(|(node, mut about)| Feed {
            node,
            position: pair(&mut about, "position"),
            size: pair(&mut about, "size"),
        });
        let feeds: Vec<_> = feeds.collect();
        if feeds.is_empty() {
            return Err(Error::Unsupported("the desktop's portal shared no monitor"));
        }
        Ok(Self { feeds, token: take(&mut started, "restore_token"), bus, session, closed })
    }

    /// A connection to PipeWire that reaches the feeds. Each serves one client.
    pub async fn remote(&self) -> Result<OwnedFd, Error> {
        let arguments = (&self.session, HashMap::<&str, Value>::new());
        let remote: zvariant::OwnedFd =
            within(TIMEOUT, SCREENCAST.call(&self.bus, "OpenPipeWireRemote", &arguments)).await?;
        Ok(remote.into())
    }

    /// Returns once the owner or the desktop has ended the share. Cancel-safe.
    pub async fn closed(&self) {
        let _ = self.closed.clone().changed().await;
    }
}

fn handle(name: &'static str) -> (&'static str, Value<'static>) {
    ("handle_token", name.into())
}

async fn step(bus: &Connection, method: &str, arguments: &(impl Serialize + DynamicType)) -> Result<Results, Error> {
    match portal::request(bus, SCREENCAST, method, arguments).await? {
        (0, results) => Ok(results),
        (1, _) => Err(Error::Refused),
        _ if method == "Start" => Err(Error::Dismissed),
        _ => Err(Error::Protocol(format!("the desktop's portal failed at {method}"))),
    }
}

/// The channel closes when the session does.
async fn follow_session(bus: &Connection, session: OwnedObjectPath) -> Result<watch::Receiver<()>, Error> {
    let mut messages = MessageStream::from(bus);
    let closed = follow::spawn((), |_| async move {
        while let Some(Ok(message)) = messages.next().await {
            let ours = message.header().path() == Some(&session);
            if portal::has_gone(&message) || (ours && portal::is_named(&message, "Closed")) {
                break;
            }
        }
    });
    let rule = format!("sender='{}',member='Closed'", portal::SERVICE);
    within(TIMEOUT, DAEMON.call::<_, ()>(bus, "AddMatch", &rule)).await?;
    Ok(closed)
}

fn take<T: TryFrom<OwnedValue>>(results: &mut Results, key: &str) -> Option<T> {
    results.remove(key)?.try_into().ok()
}

fn pair(results: &mut Results, key: &str) -> Option<(i32, i32)> {
    match take::<zvariant::Structure>(results, key)?.fields() {
        [Value::I32(first), Value::I32(second)] => Some((*first, *second)),
        _ => None,
    }
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.chars().all(|it| it == '-' || it.is_ascii_hexdigit())
}
