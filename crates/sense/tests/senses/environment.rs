//! What a daemon that started without the desktop's variables can tell a child, and how long the owner has been idle.

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use nisse_sense::{desktop_environment, idle_time};

use crate::discovery::{start_manager, start_x_server};
use crate::rig::{alone, eventually, on_without, runtime_dir, sh};

const VARIABLES: [&str; 4] = ["WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"];

async fn names() -> Vec<&'static str> {
    desktop_environment().await.into_iter().map(|(name, _)| name).collect()
}

/// Runs a shell command with no variables but the desktop's, and those that any service has.
async fn child(script: &str) -> String {
    let mut child = Command::new("sh");
    child
        .args(["-c", script])
        .env_clear()
        .envs(["PATH", "XDG_RUNTIME_DIR"].map(|name| (name, env::var(name).unwrap())));
    let output = child.envs(desktop_environment().await).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

async fn idle_time_grows_until(input: &str) {
    eventually("a second has passed", async || idle_time().await.unwrap() > Duration::from_secs(1)).await;
    let before = Instant::now();
    child(input).await;
    eventually("the input counts", async || idle_time().await.unwrap() <= before.elapsed()).await;
}

#[test]
fn a_late_x_server_is_reached_with_its_cookie() {
    alone(async || {
        assert_eq!((names().await, idle_time().await), (vec![], None));
        let (server, display) = start_x_server().await;
        let cookies = format!("XAUTHORITY={}/cookies", runtime_dir().display());
        let _manager = start_manager(vec!["WAYLAND_DISPLAY=gone".into(), format!("DISPLAY={display}"), cookies]).await;
        assert_eq!(names().await, VARIABLES[1..]);
        idle_time_grows_until("xdotool key shift").await;
        drop(server);
        assert!(desktop_environment().await.is_empty());
    });
}

#[test]
fn on_gnome_xwayland_is_found_with_nothing_to_name_it() {
    on_without("gnome", &VARIABLES, async || {
        assert_eq!(names().await, VARIABLES);
        let public = sh(r#"shell-eval 'GLib.getenv("DISPLAY")'"#);
        let display = child("xprop -root >/dev/null && printf %s $DISPLAY").await;
        assert!(public.contains(&format!("\"{display}\"")), "{display} is not {public}");
        idle_time_grows_until("rig-key Shift_L").await;
    });
}

#[test]
fn on_sway_without_xwayland_there_is_no_display() {
    on_without("sway", &VARIABLES, async || {
        assert_eq!(names().await, ["WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"]);
        child("wtype -k Shift_L && dunstctl is-paused").await;
        assert_eq!(idle_time().await, None);
    });
}
