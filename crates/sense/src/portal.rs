//! What ashpd leaves to its callers: noticing that the desktop's portal has gone.

use std::time::Duration;

use ashpd::desktop::ResponseError;
use futures_lite::StreamExt;
use tokio::sync::watch;
use zbus::{Connection, Message, MessageStream};

use crate::bus::{self, DAEMON};
use crate::error::{TIMEOUT, within};
use crate::{Error, follow};

const SERVICE: &str = "org.freedesktop.portal.Desktop";
/// Long enough for the bus to start the portal.
pub(crate) const START: Duration = Duration::from_secs(25);

/// A connection for one request or one session. The portal withdraws either when the connection closes.
pub(crate) struct Portal {
    pub bus: Connection,
    ended: watch::Receiver<()>,
}

impl Portal {
    pub async fn connect() -> Result<Self, Error> {
        let bus = within(TIMEOUT, bus::session()).await?;
        let mut messages = MessageStream::from(&bus);
        let ended = follow::spawn((), |_| async move {
            while let Some(Ok(message)) = messages.next().await {
                if is_an_end(&message) {
                    break;
                }
            }
        });
        for rule in [bus::comes_or_goes(SERVICE), format!("sender='{SERVICE}',member='Closed'")] {
            within(TIMEOUT, DAEMON.call::<_, ()>(&bus, "AddMatch", &rule)).await?;
        }
        Ok(Self { bus, ended })
    }

    /// Returns once the portal has left the bus, or has closed the session. Cancel-safe.
    pub async fn ended(&self) {
        let _closed = self.ended.clone().changed().await;
    }

    /// Waits without limit, as the owner may have to answer.
    pub async fn ask<T>(&self, request: impl Future<Output = ashpd::Result<T>>) -> Result<T, Error> {
        // A refusal closes the session too, and its answer may still be on its way to the request.
        let lost = async {
            self.ended().await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        };
        tokio::select! {
            biased;
            answer = request => Ok(answer?),
            () = lost => Err(Error::Closed),
        }
    }
}

impl From<ashpd::Error> for Error {
    fn from(error: ashpd::Error) -> Self {
        match error {
            ashpd::Error::Response(ResponseError::Cancelled) => Self::Refused,
            ashpd::Error::Response(ResponseError::Other) => Self::PortalFailed,
            other => Self::protocol(other),
        }
    }
}

fn is_an_end(message: &Message) -> bool {
    match message.header().member().map(|member| member.as_str()) {
        Some("Closed") => true,
        Some("NameOwnerChanged") => matches!(message.body().deserialize::<(&str, &str, &str)>(), Ok((SERVICE, _, ""))),
        _ => false,
    }
}
