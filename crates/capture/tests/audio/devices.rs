//! Devices that change, and programs that die.

use std::process::{self, Command};

use nisse_sense::{Sound, follow_sound};
use tokio::net::UnixStream;
use tokio::sync::watch;

use crate::rig::*;

async fn becomes(followed: &watch::Receiver<Sound>, expected: Sound) -> Sound {
    eventually(&format!("there is {expected:?}"), || *followed.borrow() == expected).await;
    expected
}

#[test]
fn the_defaults_are_followed_inside_a_segment() {
    with_sound(async || {
        let (audio_recorder, followed) = (audio_recorder().await, follow_sound());
        let usual = becomes(&followed, sound(Some("mic"), Some("speakers.monitor"))).await;
        sh("pactl set-sink-mute mic-in 1; pactl set-sink-mute speakers 1");
        becomes(&followed, Sound { muted: true, ..usual.clone() }).await;
        sh("pactl set-sink-mute speakers 0");
        becomes(&followed, usual).await;

        let headphones = sh("pactl set-sink-mute mic-in 0; pactl load-module module-null-sink sink_name=headphones");
        let tones = (play("mic-in", LOW), play("headphones", HIGH));
        let folder = begin(&audio_recorder, "segment", false).await;
        until_heard(&folder, [Some(LOW), None]).await;
        sh("pactl set-default-sink headphones; pactl set-default-source speakers.monitor");
        audio_recorder.listen_to(&becomes(&followed, sound(None, Some("headphones.monitor"))).await).await;
        until_heard(&folder, [None, Some(HIGH)]).await;
        assert_eq!(audio_recorder.progress().problem, None);

        // A device that has gone gives nothing, and never the microphone in its place.
        drop(tones.1);
        sh(&format!("pactl set-default-source mic; pactl unload-module {headphones}"));
        becomes(&followed, sound(Some("mic"), Some("speakers.monitor"))).await;
        audio_recorder.listen_to(&sound(Some("mic"), Some("nonesuch.monitor"))).await;
        eventually("it is reported", || audio_recorder.progress().problem.is_some_and(|it| it.contains("speakers")))
            .await;
        until_heard(&folder, [Some(LOW), None]).await;
        audio_recorder.end().await.unwrap();
        assert!(!holds(&sides(&whole(&folder.join("audio.flac"), 2))[1], LOW));

        drop(followed);
        eventually("pactl has ended", || children(process::id(), "pactl").is_empty()).await;
    });
}

#[test]
fn a_killed_parec_or_sound_server_is_only_a_gap() {
    with_sound(async || {
        let (audio_recorder, followed) = (audio_recorder().await, follow_sound());
        let usual = becomes(&followed, sound(Some("mic"), Some("speakers.monitor"))).await;
        let folder = begin(&audio_recorder, "segment", false).await;
        until_heard(&folder, [None, None]).await;
        sh(&format!("kill -9 {}", children(process::id(), "parec").join(" ")));
        let _tones = [play("mic-in", LOW), play("speakers", HIGH)];
        until_heard(&folder, [Some(LOW), Some(HIGH)]).await;

        let socket = format!("{}/pulse/native", std::env::var("XDG_RUNTIME_DIR").unwrap());
        let server = UnixStream::connect(socket).await.unwrap().peer_cred().unwrap().pid().unwrap();
        sh(&format!("kill -9 {server}"));
        audio_recorder.listen_to(&becomes(&followed, Sound::default()).await).await;
        until_heard(&folder, [None, None]).await;
        assert!(audio_recorder.progress().problem.unwrap().contains("no sound server"));

        let _server = Running(Command::new("pipewire-pulse").spawn().unwrap());
        sh("timeout 60 sh -c 'until pactl load-module module-null-sink sink_name=speakers; do sleep 0.1; done'
            pactl load-module module-null-sink sink_name=mic-in
            pactl load-module module-remap-source source_name=mic master=mic-in.monitor");
        audio_recorder.listen_to(&becomes(&followed, usual).await).await;
        let _tones = [play("mic-in", HIGH), play("speakers", LOW)];
        until_heard(&folder, [Some(HIGH), Some(LOW)]).await;
        assert_eq!(audio_recorder.progress().problem, None);
        audio_recorder.end().await.unwrap();
        whole(&folder.join("audio.flac"), 2);
    });
}
