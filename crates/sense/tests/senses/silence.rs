//! Do Not Disturb and calls. Full screen and the lock are tested with each desktop's windows.

use std::fs;

use nisse_sense::{Silence, reason_for_silence};

use crate::rig::{eventually, on, runtime_dir, sh, start};

async fn turns(reason: Option<Silence>) {
    eventually(&format!("the reason is {reason:?}"), async || reason_for_silence().await == reason).await;
}

async fn is_switched(on: &str, off: &str) {
    assert_eq!(reason_for_silence().await, None);
    sh(on);
    turns(Some(Silence::DoNotDisturb)).await;
    sh(off);
    turns(None).await;
}

#[test]
fn dunst_is_asked_and_other_desktops_switches_are_not() {
    on("x11", async || {
        sh("gsettings set org.gnome.desktop.notifications show-banners false");
        let xfce = "xfconf-query -c xfce4-notifyd -p /do-not-disturb --create -t bool -s";
        sh(&format!("{xfce} true"));
        is_switched("dunstctl set-paused true", "dunstctl set-paused false").await;

        let bus = zbus::Connection::session().await.unwrap();
        let bus = zbus::fdo::DBusProxy::new(&bus).await.unwrap();
        let dunst = bus.get_connection_unix_process_id("org.freedesktop.Notifications".try_into().unwrap()).await;
        sh(&format!("kill {}", dunst.unwrap()));
        turns(Some(Silence::DoNotDisturb)).await;
        sh(&format!("{xfce} false"));
        turns(None).await;
    });
}

#[test]
fn gnome_is_asked() {
    const BANNERS: &str = "gsettings set org.gnome.desktop.notifications show-banners";
    on("gnome", async || is_switched(&format!("{BANNERS} false"), &format!("{BANNERS} true")).await);
}

/// The reason while this recorder, a shell command, is writing sound to `~/sound`.
async fn reason_while(recorder: &str) -> Option<Silence> {
    let sound = runtime_dir().join("sound");
    let running = start(&format!("cd $XDG_RUNTIME_DIR; exec {recorder} sound"));
    eventually(&format!("{recorder} records"), async || sound.metadata().is_ok_and(|file| file.len() > 5000)).await;
    let reason = reason_for_silence().await;
    drop(running);
    turns(None).await;
    fs::remove_file(sound).unwrap();
    reason
}

/// `timeout` stands between us and the recorder, which makes it another program's.
async fn only_a_strangers_use_of_the_microphone_is_a_call() {
    const RECORD: &str = "parecord --latency-msec=50";
    assert_eq!(reason_for_silence().await, None);
    assert_eq!(reason_while(&format!("timeout 99 {RECORD} -d mic --stream-name=Åse")).await, Some(Silence::Call));
    for harmless in [
        format!("{RECORD} -d mic"),
        format!("timeout 99 {RECORD} -d speakers.monitor"),
        format!("timeout 99 {RECORD} -d mic --property=application.id=org.PulseAudio.pavucontrol"),
        format!("timeout 99 /usr/bin/python3 {}/tests/senses/meter.py", env!("CARGO_MANIFEST_DIR")),
    ] {
        assert_eq!(reason_while(&harmless).await, None, "{harmless}");
    }
    sh("pactl load-module module-loopback source=mic sink=speakers");
    assert_eq!(reason_while(&format!("timeout 99 {RECORD} -d speakers.monitor")).await, None, "a loopback");
}

#[test]
fn pipewire_tells_of_calls() {
    on("x11 --audio", async || {
        only_a_strangers_use_of_the_microphone_is_a_call().await;
        assert_eq!(reason_while("timeout 99 pw-record").await, Some(Silence::Call));
        assert_eq!(reason_while("pw-record").await, None);
    });
}

#[test]
fn without_pw_dump_pactl_tells_of_calls() {
    on("x11 --audio", async || {
        sh("ln -s /bin/false $XDG_RUNTIME_DIR/../bin/pw-dump");
        only_a_strangers_use_of_the_microphone_is_a_call().await;
    });
}

#[test]
fn a_program_that_hangs_is_ended() {
    on("x11", async || {
        let program = runtime_dir().join("../bin/pw-dump");
        fs::write(&program, "#!/bin/sh\necho $$ >~/pid\nexec sleep 600\n").unwrap();
        sh(&format!("chmod +x {}", program.display()));
        assert_eq!(reason_for_silence().await, None);
        sh("test -s ~/pid && test ! -e /proc/$(cat ~/pid)");
    });
}
