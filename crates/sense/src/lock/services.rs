//! The D-Bus services that know of a lock: screen savers on the session bus, and logind on the system's.

use std::convert::Infallible;

use tokio::sync::watch;
use zbus::Connection;

use crate::Error;
use crate::bus::{self, Object, PROPERTIES, Signals};
use crate::error::{TIMEOUT, within};
use crate::follow;

const fn saver(service: &'static str, path: &'static str) -> Object<'static> {
    Object { service, path, interface: service }
}

const GNOME: Object = saver("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver");
const SAVERS: [Object; 6] = [
    saver("org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver"),
    // GNOME's public name is a relay that runs only once somebody has asked for it.
    Object { service: "org.gnome.Shell.ScreenShield", ..GNOME },
    GNOME,
    saver("org.mate.ScreenSaver", "/org/mate/ScreenSaver"),
    saver("org.cinnamon.ScreenSaver", "/org/cinnamon/ScreenSaver"),
    saver("org.xfce.ScreenSaver", "/org/xfce/ScreenSaver"),
];
/// For a user service, which is in no session, "auto" is the owner's graphical one.
const SESSION: Object = Object {
    service: "org.freedesktop.login1",
    path: "/org/freedesktop/login1/session/auto",
    interface: "org.freedesktop.login1.Session",
};

#[derive(Clone, Copy)]
pub(super) enum Bus {
    Session,
    System,
}

impl Bus {
    pub async fn is_locked(self) -> bool {
        match self.connect().await {
            Ok(bus) => self.ask(&bus).await,
            Err(_) => false,
        }
    }

    pub fn follow(self) -> watch::Receiver<bool> {
        super::keep_listening(move |locked| async move { self.listen(&locked).await })
    }

    /// A signal is only a cue to ask again, since it may be about another session.
    async fn listen(self, locked: &watch::Sender<bool>) -> Result<Infallible, Error> {
        let bus = self.connect().await?;
        let mut signals = Signals::matching(&bus, self.rules()).await?;
        loop {
            follow::publish(locked, self.ask(&bus).await);
            signals.next().await?;
        }
    }

    async fn connect(self) -> Result<Connection, Error> {
        match self {
            Self::Session => within(TIMEOUT, bus::session()).await,
            Self::System => within(TIMEOUT, bus::system()).await,
        }
    }

    fn rules(self) -> Vec<String> {
        let Object { service, interface, .. } = SESSION;
        match self {
            Self::Session => {
                let changes = SAVERS.map(|saver| format!("interface='{}',member='ActiveChanged'", saver.interface));
                [changes, SAVERS.map(|saver| bus::comes_or_goes(saver.service))].concat()
            }
            Self::System => vec![
                format!("sender='{service}',interface='{PROPERTIES}',arg0='{interface}'"),
                format!("sender='{service}',member='SessionRemoved'"),
                bus::comes_or_goes(service),
            ],
        }
    }

    async fn ask(self, bus: &Connection) -> bool {
        if let Self::System = self {
            return within(TIMEOUT, SESSION.get(bus, "LockedHint")).await.unwrap_or(false);
        }
        for saver in SAVERS {
            if within(TIMEOUT, saver.call(bus, "GetActive", &())).await.unwrap_or(false) {
                return true;
            }
        }
        false
    }
}
