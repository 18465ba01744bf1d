//! Input on the real desktops.

use std::time::{Duration, Instant};

use nisse_sense::{Source, probe_presence};

use crate::rig::{Owner, on, on_without, sh, start};

async fn input_and_thresholds(source: Source, key_press: &str) {
    assert_eq!(probe_presence().await.unwrap(), source);
    let mut owner = Owner::idle_after(2);
    assert!(!owner.presence.borrow().idle);
    for _ in 0..2 {
        owner.leaves(source).await;
        let _pressing = start(key_press);
        owner.returns(source).await;
    }
    owner.leaves(source).await;

    owner.set_threshold(u64::MAX);
    owner.returns(source).await;
    owner.stays_as_is(3).await;

    owner.set_threshold(0);
    owner.leaves(source).await;
    sh(key_press);
    owner.stays_as_is(1).await;

    owner.set_threshold(2);
    owner.returns(source).await;
    owner.leaves(source).await;
    let _pressing = start(key_press);
    owner.returns(source).await;
}

/// X11 and GNOME know how long the owner has been away, so the threshold need not pass again.
async fn an_earlier_absence_counts(source: Source, key_press: &str) {
    Owner::idle_after(6).leaves(source).await;
    let (mut latecomer, connected) = (Owner::idle_after(6), Instant::now());
    latecomer.leaves(source).await;
    assert!(connected.elapsed() < Duration::from_secs(6));
    let _pressing = start(key_press);
    latecomer.returns(source).await;
}

#[test]
fn x11_reports_input() {
    on("x11", async || {
        input_and_thresholds(Source::X11, "xdotool key shift").await;
        an_earlier_absence_counts(Source::X11, "xdotool mousemove_relative 5 5").await;
    });
}

#[test]
fn sway_reports_input_and_is_found_by_its_socket() {
    on_without("sway", &["WAYLAND_DISPLAY"], async || {
        // Sway gained ext-idle-notify in 1.8.
        let newer = sh("WAYLAND_DISPLAY=wayland-1 wayland-info").contains("ext_idle_notifier_v1");
        let source = if newer { Source::ExtIdleNotify } else { Source::KdeIdle };
        input_and_thresholds(source, "WAYLAND_DISPLAY=wayland-1 wtype -k Shift_L").await;
    });
}

#[test]
fn plasma_reports_input() {
    on("kde", async || input_and_thresholds(Source::ExtIdleNotify, "rig-key shift").await);
}

/// Stands in for gnome-session, which needs a login. Mutter follows this property.
struct InhibitingSession;

#[zbus::interface(name = "org.gnome.SessionManager")]
impl InhibitingSession {
    #[zbus(property)]
    fn inhibited_actions(&self) -> u32 {
        8
    }
}

#[test]
fn gnome_tells_of_an_absence_while_idleness_is_inhibited() {
    on("gnome", async || {
        const PATH: &str = "/org/gnome/SessionManager";
        let session = zbus::connection::Builder::session().unwrap().name("org.gnome.SessionManager").unwrap();
        let session = session.serve_at(PATH, InhibitingSession).unwrap().build().await.unwrap();
        let served = session.object_server().interface::<_, InhibitingSession>(PATH).await.unwrap();
        tokio::time::sleep(Duration::from_secs(1)).await;
        served.get().await.inhibited_actions_changed(served.signal_emitter()).await.unwrap();
        let mut owner = Owner::idle_after(2);
        for _ in 0..2 {
            owner.leaves(Source::Gnome).await;
            let _pressing = start("rig-key Shift_L");
            owner.returns(Source::Gnome).await;
        }
    });
}

#[test]
fn gnome_reports_input_until_its_shell_ends() {
    on("gnome", async || {
        input_and_thresholds(Source::Gnome, "rig-key Shift_L").await;
        an_earlier_absence_counts(Source::Gnome, "rig-key Shift_L").await;

        let mut owner = Owner::idle_after(2);
        owner.leaves(Source::Gnome).await;
        let bus = zbus::Connection::session().await.unwrap();
        let daemon = zbus::fdo::DBusProxy::new(&bus).await.unwrap();
        let shell = daemon.get_connection_unix_process_id("org.gnome.Shell".try_into().unwrap()).await.unwrap();
        sh(&format!("kill -KILL {shell}"));
        assert!(!owner.becomes("lost", |now| now.source == Source::Terminal).await.idle);
    });
}

#[test]
fn xwayland_is_never_trusted() {
    on_without("gnome", &["WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"], async || {
        // The shell starts Xwayland for its first client, which can take longer than a probe waits.
        sh("xprop -root");
        let why = probe_presence().await.unwrap_err().to_string();
        assert!(why.contains("Xwayland"), "{why}");
    });
}
