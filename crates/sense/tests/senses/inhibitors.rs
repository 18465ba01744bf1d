//! Inhibitors: real ones on X11, and stand-ins for the services that the rigs lack.

use nisse_sense::Inhibitors;
use zbus::connection::Builder;
use zbus::zvariant::OwnedObjectPath;

use crate::rig::{alone, eventually, on, runtime_dir, sh, start};

async fn reports(inhibitors: &mut Inhibitors, expected: Option<&str>) {
    eventually(&format!("{expected:?} inhibits"), async || inhibitors.current().await.as_deref() == expected).await;
}

#[test]
fn players_on_x11_are_named() {
    const SUSPEND: &str = "
import ctypes, signal
x11, xss = ctypes.CDLL('libX11.so.6'), ctypes.CDLL('libXss.so.1')
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
xss.XScreenSaverSuspend(display, 1)
x11.XFlush(display)
signal.pause()";
    on("x11", async || {
        let inhibitors = &mut Inhibitors::new();
        assert_eq!(inhibitors.current().await, None);

        let player = start(&format!("exec /usr/bin/python3 -c \"{SUSPEND}\""));
        reports(inhibitors, Some("python3: keeping the screen on")).await;
        drop(player);
        reports(inhibitors, None).await;

        let player = start("exec mate-screensaver-command --inhibit --application-name=vlc --reason='a film'");
        reports(inhibitors, Some("vlc: a film")).await;
        drop(player);
        reports(inhibitors, None).await;
    });
}

/// Holds (what, who, mode).
struct Logind(Vec<(&'static str, &'static str, &'static str)>);

#[zbus::interface(name = "org.freedesktop.login1.Manager")]
impl Logind {
    fn list_inhibitors(&self) -> Vec<(&str, &str, &str, &str, u32, u32)> {
        self.0.iter().map(|&(what, who, mode)| (what, who, "a call", mode, 1000, 1)).collect()
    }
}

/// An inhibitor of logging out at `/editor`, and one of idleness at `/firefox`.
struct GnomeSession;

#[zbus::interface(name = "org.gnome.SessionManager")]
impl GnomeSession {
    fn is_inhibited(&self, flags: u32) -> bool {
        flags == 8
    }

    fn get_inhibitors(&self) -> Vec<OwnedObjectPath> {
        ["/editor", "/firefox"].map(|path| path.try_into().unwrap()).into()
    }
}

struct GnomeInhibitor(&'static str, u32);

#[zbus::interface(name = "org.gnome.SessionManager.Inhibitor")]
impl GnomeInhibitor {
    fn get_app_id(&self) -> &str {
        self.0
    }

    fn get_reason(&self) -> &str {
        "video playing"
    }

    fn get_flags(&self) -> u32 {
        self.1
    }
}

struct PowerManager;

#[zbus::interface(name = "org.freedesktop.PowerManagement.Inhibit")]
impl PowerManager {
    fn has_inhibit(&self) -> bool {
        true
    }
}

async fn serve(
    bus: zbus::Result<Builder<'_>>,
    name: &str,
    path: &str,
    service: impl zbus::object_server::Interface,
) -> zbus::Connection {
    let connection = bus.unwrap().serve_at(path.to_owned(), service).unwrap().build().await.unwrap();
    connection.request_name(name).await.unwrap();
    connection
}

#[test]
fn services_are_asked_but_never_started() {
    on("x11", async || {
        sh("mkdir -p ~/.local/share/dbus-1/services; cd ~/.local/share/dbus-1/services
            printf '[D-BUS Service]\\nName=%s\\nExec=/usr/bin/touch %s\\n' org.gnome.SessionManager \
                $XDG_RUNTIME_DIR/started >org.gnome.SessionManager.service
            gdbus call -e -d org.freedesktop.DBus -o / -m org.freedesktop.DBus.ReloadConfig");
        let inhibitors = &mut Inhibitors::new();

        let logind =
            |locks| serve(Builder::system(), "org.freedesktop.login1", "/org/freedesktop/login1", Logind(locks));
        let service =
            logind(vec![("sleep", "backup", "block"), ("idle", "saver", "delay"), ("sleep:idle", "jami", "block")])
                .await;
        reports(inhibitors, Some("jami: a call")).await;
        service.close().await.unwrap();
        reports(inhibitors, None).await;

        let (name, path) = ("org.freedesktop.PowerManagement", "/org/freedesktop/PowerManagement/Inhibit");
        let service = serve(Builder::session(), name, path, PowerManager).await;
        reports(inhibitors, Some("a program: keeping the machine awake")).await;
        service.close().await.unwrap();
        reports(inhibitors, None).await;
        assert!(!runtime_dir().join("started").exists());

        let service =
            serve(Builder::session(), "org.gnome.SessionManager", "/org/gnome/SessionManager", GnomeSession).await;
        reports(inhibitors, Some("a program")).await;
        service.object_server().at("/editor", GnomeInhibitor("editor", 1)).await.unwrap();
        service.object_server().at("/firefox", GnomeInhibitor("firefox", 4 | 8)).await.unwrap();
        reports(inhibitors, Some("firefox: video playing")).await;
    });
}

#[test]
fn a_bus_that_restarts_is_joined_again() {
    alone(async || {
        let inhibitors = &mut Inhibitors::new();
        assert_eq!(inhibitors.current().await, None);
        for _ in 0..2 {
            let _bus = start("exec dbus-daemon --session --nofork --address=unix:path=$XDG_RUNTIME_DIR/bus");
            eventually("the bus listens", async || zbus::Connection::session().await.is_ok()).await;
            let (name, path) = ("org.freedesktop.PowerManagement", "/org/freedesktop/PowerManagement/Inhibit");
            let _service = serve(Builder::session(), name, path, PowerManager).await;
            reports(inhibitors, Some("a program: keeping the machine awake")).await;
        }
    });
}
