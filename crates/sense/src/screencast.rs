//! The ScreenCast portal, which shares monitors as PipeWire streams.

use std::os::fd::OwnedFd;

use ashpd::desktop::screencast::{self, CursorMode, SelectSourcesOptions, SourceType};
use ashpd::desktop::{PersistMode, Session};
use ashpd::enumflags2::BitFlags;

use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::portal::{self, Portal};

const MAX_STREAMS: usize = 16;

/// Monitors that the owner has shared. Dropping this ends the share.
pub struct Screencast {
    /// At least one.
    pub feeds: Vec<Feed>,
    /// Restores this share once, without asking. Not every portal gives one.
    pub token: Option<String>,
    portal: Portal,
    proxy: screencast::Screencast,
    session: Session<screencast::Screencast>,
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
        match Self::start_with(token, draw_cursor).await {
            // Each version of the portal has its own form of token, and refuses the others.
            Err(Error::BadToken) => Self::start_with(None, draw_cursor).await,
            started => started,
        }
    }

    async fn start_with(token: Option<&str>, draw_cursor: bool) -> Result<Self, Error> {
        let portal = Portal::connect().await?;
        let create = async {
            let proxy = screencast::Screencast::with_connection(portal.bus.clone()).await?;
            let session = proxy.create_session(Default::default()).await?;
            Ok((proxy.available_cursor_modes().await.unwrap_or_default(), proxy, session))
        };
        // This step asks the owner nothing, so a portal that does not answer has hung.
        let (modes, proxy, session) = within(portal::START * 2, portal.ask(create)).await.map_err(not_a_question)?;

        // The portal ends a session that names a mode which it lacks.
        let mode = if draw_cursor { CursorMode::Embedded } else { CursorMode::Hidden };
        let options = SelectSourcesOptions::default()
            .set_sources(BitFlags::from(SourceType::Monitor))
            .set_multiple(true)
            .set_persist_mode(PersistMode::ExplicitlyRevoked)
            .set_cursor_mode(modes.contains(mode).then_some(mode))
            .set_restore_token(token);
        let select = async {
            match proxy.select_sources(&session, options).await {
                Err(ashpd::Error::Portal(ashpd::PortalError::InvalidArgument(_))) if token.is_some() => Ok(false),
                selected => selected?.response().map(|()| true),
            }
        };
        if !portal.ask(select).await.map_err(not_a_question)? {
            return Err(Error::BadToken);
        }

        let started = portal.ask(async { proxy.start(&session, None, Default::default()).await?.response() }).await?;
        let streams = started.streams().iter().take(MAX_STREAMS);
        let feeds: Vec<Feed> =
            streams.map(|it| Feed { node: it.pipe_wire_node_id(), position: it.position(), size: it.size() }).collect();
        if feeds.is_empty() {
            return Err(Error::Unsupported("the desktop's portal shared no monitor"));
        }
        Ok(Self { feeds, token: started.restore_token().map(str::to_owned), portal, proxy, session })
    }

    /// A connection to PipeWire that reaches the feeds. Each serves one client.
    pub async fn remote(&self) -> Result<OwnedFd, Error> {
        within(TIMEOUT, async { Ok(self.proxy.open_pipe_wire_remote(&self.session, Default::default()).await?) }).await
    }

    /// Returns once the owner or the desktop has ended the share. Cancel-safe.
    pub async fn closed(&self) {
        self.portal.ended().await;
    }
}

/// [`Error::PortalFailed`] is kept for the step at which the owner is asked.
fn not_a_question(error: Error) -> Error {
    match error {
        Error::PortalFailed => Error::Unsupported("the desktop's portal could not prepare a share"),
        other => other,
    }
}
