//! KDE on Wayland: a script that any program may load into KWin, and that calls us back.

use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};

use futures_lite::StreamExt;
use zbus::{Connection, MessageStream};

use super::report::Listing;
use super::{Seen, overview};
use crate::bus::{self, DAEMON, Object};
use crate::error::{TIMEOUT, within};
use crate::{Error, sysfs};

const SCRIPTING: Object = Object { service: "org.kde.KWin", path: "/Scripting", interface: "org.kde.kwin.Scripting" };
/// A script and its file are named by this, and the bus name of its listener.
const PREFIX: &str = "nisse-kwin";

pub(super) struct Kde {
    bus: Connection,
    /// KWin's unique name.
    kwin: String,
    messages: MessageStream,
    script: PathBuf,
}

impl Kde {
    /// `None` when this is not KDE.
    pub async fn connect(bus: &Connection) -> Result<Option<Self>, Error> {
        let Ok(kwin) = DAEMON.call(bus, "GetNameOwner", &SCRIPTING.service).await else { return Ok(None) };
        let dir = dirs::runtime_dir().ok_or(Error::Unsupported("XDG_RUNTIME_DIR is not set"))?;
        // KWin keeps a script after its listener has been killed.
        for script in sysfs::entries(&dir, &format!("{PREFIX}:")) {
            if !bus::has(bus, name(&script).trim_start_matches(PREFIX)).await {
                unload(bus, &script).await;
            }
        }
        let listener = bus.unique_name().ok_or(Error::Closed)?;
        let script = dir.join(format!("{PREFIX}{listener}"));
        fs::write(&script, format!("const LISTENER = '{listener}';\n{}", include_str!("kde.js")))?;

        let messages = MessageStream::from(bus);
        DAEMON.call::<_, ()>(bus, "AddMatch", &bus::comes_or_goes(SCRIPTING.service)).await?;
        SCRIPTING.call::<_, i32>(bus, "loadScript", &(script.to_string_lossy(), name(&script))).await?;
        // This runs whatever is loaded. The script's own path differs between versions, and its number may be taken.
        SCRIPTING.call::<_, ()>(bus, "start", &()).await?;
        Ok(Some(Self { bus: bus.clone(), kwin, messages, script }))
    }

    pub async fn look(mut self) -> Result<Listing, Error> {
        let report = within(TIMEOUT, self.next()).await;
        drop(self.messages);
        unload(&self.bus, &self.script).await;
        Ok(report?.with_overview(overview::is_open(&self.bus).await))
    }

    pub async fn follow(mut self, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        let _until_dropped = Loaded(self.bus.clone(), self.script.clone());
        report(within(TIMEOUT, self.next()).await?.windows);
        loop {
            report(self.next().await?.windows);
        }
    }

    async fn next(&mut self) -> Result<Listing, Error> {
        loop {
            let message = self.messages.next().await.and_then(Result::ok).ok_or(Error::Closed)?;
            let header = message.header();
            let (Some(sender), Some(member)) = (header.sender(), header.member()) else { continue };
            match member.as_str() {
                "Report" if sender.as_str() == self.kwin => {
                    self.bus.reply(&header, &()).await?;
                    return Listing::parse(message.body().deserialize()?);
                }
                "NameOwnerChanged" if sender.as_str() == DAEMON.service => return Err(Error::Closed),
                _ => {}
            }
        }
    }
}

/// Unloads a follower's script when it stops.
struct Loaded(Connection, PathBuf);

impl Drop for Loaded {
    fn drop(&mut self) {
        let (bus, script) = (self.0.clone(), self.1.clone());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { unload(&bus, &script).await });
        }
    }
}

fn name(script: &Path) -> &str {
    script.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// If KWin does not answer, the file stays as a reminder to try again.
async fn unload(bus: &Connection, script: &Path) {
    if within(TIMEOUT, SCRIPTING.call::<_, bool>(bus, "unloadScript", &name(script))).await.is_ok() {
        let _ = fs::remove_file(script);
    }
}
