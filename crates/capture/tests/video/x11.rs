//! X11, which needs no portal.

use std::time::Duration;
use std::{fs, thread};

use nisse_capture::video::{Error, mend};
use tokio::time::{sleep, timeout};

use crate::rig::{Running, eventually, on, sh, start};
use crate::studio::{Studio, colours, is_red, names, pipelines, probe};

const DEADLINE: Duration = Duration::from_secs(90);

/// Returns once it is on the screen.
fn show(title: &str, options: &str) -> Running {
    let window = start(&format!("exec xterm -T {title} {options} -e sh -c 'seq -s, 300; sleep 600'"));
    sh(&format!("timeout 90 xdotool search --sync --onlyvisible --name {title}"));
    window
}

fn writes(pid: &str) -> u64 {
    let counts = fs::read_to_string(format!("/proc/{pid}/io")).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("syscw: ")).unwrap().parse().unwrap()
}

#[test]
fn a_cut_loses_the_newest_frames_and_a_finish_keeps_them() {
    on("x11", async || {
        let (studio, _text) = (Studio::new(), show("text", ""));
        let cast = studio.open().await.unwrap();
        for cut in [true, false] {
            let (film, files) = studio.film(&cast).await;
            // Frames do not age while this thread is blocked, so a busy machine changes nothing.
            let _secret = show("secret", "-fullscreen -bg red -fg red");
            let pipeline = pipelines().remove(0);
            let before = writes(&pipeline);
            while writes(&pipeline) < before + 20 {
                thread::sleep(Duration::from_millis(100));
            }
            sleep(Duration::from_millis(600)).await;
            if cut {
                assert!(film.cut().await)
            } else {
                assert!(film.finish().await)
            }
            let frames = colours(&files[0], "0");
            assert!(!frames.is_empty() && probe(&files[0]).0 == "vp8,1280,720");
            assert_eq!(frames.iter().any(is_red), !cut, "{frames:?}");
        }
    });
}

#[test]
fn each_monitor_has_its_file_and_a_dead_pipeline_is_noticed() {
    on("x11", async || {
        let (studio, _text) = (Studio::new(), show("text", "-geometry 200x10+0+100"));
        let whole = studio.open().await.unwrap();
        sh("xrandr --setmonitor DP_1 641/1x720/1+0+0 screen; xrandr --setmonitor DP-2 639/1x600/1+641+0 none");
        timeout(DEADLINE, whole.ended()).await.unwrap();

        let cast = studio.open().await.unwrap();
        let (film, files) = studio.film(&cast).await;
        assert_eq!(names(&files), ["left_DP-1_screen.webm", "right_DP-2_screen.webm"]);
        let folder = files[0].parent().unwrap();
        sh(&format!("kill -9 {}", pipelines()[0]));
        assert!(timeout(DEADLINE, film.failed()).await.unwrap().contains("GStreamer stopped"));
        // As after a crash, nothing finishes the files.
        drop(film);
        assert!(pipelines().is_empty() && mend(folder).unwrap().is_some());
        assert_eq!([probe(&files[0]).0, probe(&files[1]).0], ["vp8,641,720", "vp8,639,600"]);
        assert!(matches!(cast.film(folder, &studio.crew).await.err(), Some(Error::Failed(_))) && files[0].exists());
    });
}

#[test]
fn a_stalled_pipeline_has_failed() {
    on("x11", async || {
        let studio = Studio::new();
        let cast = studio.open().await.unwrap();
        let (film, _) = studio.film(&cast).await;
        sh(&format!("kill -STOP {}", pipelines()[0]));
        assert!(timeout(DEADLINE, film.failed()).await.unwrap().contains("no frame came"));
        eventually("it is ended", async || pipelines().is_empty()).await;
    });
}

#[test]
fn what_is_missing_is_named_by_its_package() {
    on("x11", async || {
        let studio = Studio::new();
        let cast = studio.open().await.unwrap();
        // SAFETY: this test has a process to itself, in which no other thread reads the environment.
        let empty = |variable| unsafe { std::env::set_var(variable, "/nonexistent") };
        empty("GST_PLUGIN_SYSTEM_PATH_1_0");
        let film = cast.film(studio.home.path(), &studio.crew).await.unwrap();
        let why = timeout(DEADLINE, film.failed()).await.unwrap();
        assert!(why.contains("gstreamer1.0-plugins-good"), "{why}");
        empty("PATH");
        film.finish().await;
        let why = cast.film(studio.home.path(), &studio.crew).await.err().unwrap().to_string();
        assert!(why.contains("gstreamer1.0-tools"), "{why}");
        assert_eq!(fs::read_dir(studio.home.path()).unwrap().count(), 0);
    });
}
