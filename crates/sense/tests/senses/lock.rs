//! The lock, against a stand-in for logind, which the rigs lack.

use nisse_sense::{follow_lock, is_locked};
use zbus::connection::Builder;

use crate::rig::{alone, becomes, eventually, start};

struct Session(bool);

#[zbus::interface(name = "org.freedesktop.login1.Session")]
impl Session {
    #[zbus(property)]
    fn locked_hint(&self) -> bool {
        self.0
    }
}

#[test]
fn logind_is_found_late_followed_and_lost() {
    const PATH: &str = "/org/freedesktop/login1/session/auto";
    alone(async || {
        let mut locked = follow_lock();
        let _bus = start("exec dbus-daemon --session --nofork --address=$DBUS_SYSTEM_BUS_ADDRESS");
        eventually("the bus listens", async || zbus::Connection::system().await.is_ok()).await;
        let logind = Builder::system().unwrap().name("org.freedesktop.login1").unwrap();
        let logind = logind.serve_at(PATH, Session(true)).unwrap().build().await.unwrap();
        becomes(&mut locked, "locked", |locked| *locked).await;

        let session = logind.object_server().interface::<_, Session>(PATH).await.unwrap();
        for hint in [false, true] {
            session.get_mut().await.0 = hint;
            session.get().await.locked_hint_changed(session.signal_emitter()).await.unwrap();
            becomes(&mut locked, "changed", |locked| *locked == hint).await;
            assert_eq!(is_locked().await, hint);
        }
        logind.close().await.unwrap();
        becomes(&mut locked, "unlocked", |locked| !locked).await;
    });
}
