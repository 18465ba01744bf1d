//! Programs that have called `XScreenSaverSuspend`.
//!
//! No request lists them, but the server gives each a resource of the type `SaverSuspend`, and the X-Resource
//! extension counts every client's resources by type.

use tokio::net::UnixStream;
use x11rb_protocol::protocol::res;
use x11rb_protocol::protocol::xproto::{Atom, InternAtomRequest};

use super::describe;
use crate::session::Session;
use crate::x11::{CORE, Display};
use crate::{Error, sysfs};

const NO_X11: Error = Error::Unsupported("there is no X server that lists its clients");

pub(super) struct Suspenders {
    display: Display,
    opcode: u8,
    suspension: Atom,
}

impl Suspenders {
    pub async fn connect(sessions: &[Session]) -> Result<Self, Error> {
        for session in sessions {
            // Knocking on a compositor's DISPLAY would start Xwayland.
            if let Some(socket) = &session.wayland
                && UnixStream::connect(socket).await.is_ok()
            {
                break;
            }
            let Ok(mut display) = Display::connect(session).await else { continue };
            let opcode = display.extension(res::X11_EXTENSION_NAME).await?.ok_or(NO_X11)?.major_opcode;
            let name = InternAtomRequest { only_if_exists: false, name: b"SaverSuspend".into() };
            let suspension = display.ask(CORE, name).await?.atom;
            return Ok(Self { display, opcode, suspension });
        }
        Err(NO_X11)
    }

    pub async fn current(&mut self) -> Result<Option<String>, Error> {
        for client in self.display.ask(self.opcode, res::QueryClientsRequest).await?.clients {
            let request = res::QueryClientResourcesRequest { xid: client.resource_base };
            let resources = match self.display.ask(self.opcode, request).await {
                Ok(reply) => reply.types,
                // The client has left since it was listed.
                Err(Error::Protocol(_)) => continue,
                Err(error) => return Err(error),
            };
            if resources.iter().any(|resource| resource.resource_type == self.suspension) {
                let program = self.program(client.resource_base).await.unwrap_or_default();
                return Ok(Some(describe(&program, "keeping the screen on")));
            }
        }
        Ok(None)
    }

    async fn program(&mut self, client: u32) -> Option<String> {
        let specs = vec![res::ClientIdSpec { client, mask: res::ClientIdMask::LOCAL_CLIENT_PID }].into();
        let reply = self.display.ask(self.opcode, res::QueryClientIdsRequest { specs }).await.ok()?;
        sysfs::value(format!("/proc/{}/comm", reply.ids.first()?.value.first()?))
    }
}
