//! Desktops that are absent, come late, freeze or go away.

use std::fs;

use nisse_sense::{Source, probe_presence};

use crate::rig::{Owner, Running, alone, eventually, runtime_dir, sh, start};

/// Stands in for the systemd user manager.
struct Manager(Vec<String>);

#[zbus::interface(name = "org.freedesktop.systemd1.Manager")]
impl Manager {
    #[zbus(property)]
    fn environment(&self) -> Vec<String> {
        self.0.clone()
    }
}

pub async fn start_manager(environment: Vec<String>) -> (Running, zbus::Connection) {
    let bus = start("exec dbus-daemon --session --nofork --address=unix:path=$XDG_RUNTIME_DIR/bus");
    eventually("the bus listens", async || zbus::Connection::session().await.is_ok()).await;
    let manager = zbus::connection::Builder::session().unwrap().name("org.freedesktop.systemd1").unwrap();
    (bus, manager.serve_at("/org/freedesktop/systemd1", Manager(environment)).unwrap().build().await.unwrap())
}

/// A server that admits only those who hold the cookie in `$XDG_RUNTIME_DIR/cookies`, and its display.
pub async fn start_x_server() -> (Running, String) {
    let cookie = "00112233445566778899aabbccddeeff";
    sh(&format!("cd; rm -f display; xauth -f cookies add :0 . {cookie}"));
    let server = start("cd; exec Xvfb -displayfd 3 -auth cookies -nolisten tcp -noreset 3>display");
    let number = || fs::read_to_string(runtime_dir().join("display")).unwrap_or_default();
    eventually("Xvfb listens", async || number().ends_with('\n')).await;
    let display = format!(":{}", number().trim());
    sh(&format!("cd; xauth -f cookies add {display} . {cookie}"));
    (server, display)
}

#[test]
fn with_no_desktop_terminals_serve_until_nobody_listens() {
    alone(async || {
        assert_eq!(probe_presence().await.unwrap_err().to_string(), "no desktop session was found");
        let mut owner = Owner::idle_after(0);
        assert!(!owner.presence.borrow().idle);
        let presence = owner.becomes("explained", |now| now.note.is_some()).await;
        assert_eq!((presence.idle, presence.source), (true, Source::Terminal));

        drop(owner.presence);
        eventually("the task ends", async || owner.listen.is_closed()).await;
    });
}

#[test]
fn a_desktop_is_found_late_lost_and_found_again() {
    alone(async || {
        let mut owner = Owner::idle_after(2);
        owner.becomes("explained", |now| now.note.is_some()).await;
        for _login in 0..2 {
            let (server, display) = start_x_server().await;
            let dir = runtime_dir().display().to_string();
            let stale = "WAYLAND_DISPLAY=wayland-9".to_owned();
            let _manager =
                start_manager(vec![stale, format!("DISPLAY={display}"), format!("XAUTHORITY={dir}/cookies")]).await;
            owner.leaves(Source::X11).await;
            assert_eq!(owner.presence.borrow().note, None);

            drop(server);
            let lost = owner.becomes("lost", |now| now.source == Source::Terminal).await;
            assert!(!lost.idle && lost.note.is_some(), "{lost:?}");
        }
        owner.leaves(Source::Terminal).await;
    });
}

#[test]
fn an_x_server_that_refuses_or_freezes_is_explained() {
    alone(async || {
        let (server, display) = start_x_server().await;
        let _manager = start_manager(vec![format!("DISPLAY={display}")]).await;
        let why = probe_presence().await.unwrap_err().to_string();
        assert!(why.contains(&display) && why.contains("Authorization required"), "{why}");

        sh(&format!("kill -STOP {}", server.0.id()));
        assert_eq!(
            probe_presence().await.unwrap_err().to_string(),
            format!("X11 display {display}: no answer in time")
        );
    });
}
