//! Capture on real desktops, with a real sound server.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use crate::desktops::inside;
use crate::media::{pitch, probe, shows, tone};
use crate::solstone_server::{Server, media};
use crate::support::{Running, Scratch, descendants, eventually, files, sample, snapshot, speech_model, stat_field};
use crate::windows::shell;

const LEFT: &str = "left_Meta-0_screen.webm";
const RIGHT: &str = "right_Meta-1_screen.webm";
const ONLY: &str = "center_screen_screen.webm";
const SAVER: &str = "gdbus call -e -d org.gnome.ScreenSaver -o /org/gnome/ScreenSaver -m org.gnome.ScreenSaver";

fn enable(scratch: &Scratch) -> String {
    scratch.set("capture.transcribe", "false");
    scratch.run(&["enable", "capture", "--audio-while-locked", "yes"])
}

fn stop(mut daemon: Running) {
    shell(&format!("kill {}", daemon.0.id()));
    assert!(daemon.0.wait().unwrap().success());
}

fn backdate(folder: &Path) {
    File::open(folder).unwrap().set_modified(SystemTime::now() - Duration::from_secs(125)).unwrap();
}

fn coloured(app: &str, colour: &str) -> Running {
    Running::start(Command::new("xterm").args(["-class", app, "-bg", colour, "-e", "sleep", "600"]))
}

#[test]
fn gnome() {
    let Some(scratch) = inside("gnome --audio", "capture::gnome") else { return };
    scratch.load_gnome_extension();
    assert!(enable(&scratch).contains("Video and sound are not redacted"));
    scratch.set("gate.respect_inhibitors", "true");
    scratch.set("capture.stream", "desk");
    let live = Server::recent();
    scratch.run(&["solstone", "setup", &live.url()]);
    let _tones = [tone(&scratch, "mic-in", 400), tone(&scratch, "speakers", 1200)];
    let daemon = scratch.daemon();
    shell("shell-share all");
    let first = scratch.await_open(&["audio.flac", LEFT, RIGHT]);
    scratch.download("1.md", sample("plan.md"));
    scratch.await_status("/filed", 1);
    scratch.await_content();
    // While a segment is open, only a status event can reach the server.
    let last_seen = || live.observers()[0]["last_seen"].take();
    let before = last_seen();
    eventually("a status event arrives", || (last_seen() != before).then_some(()));

    shell("pactl set-sink-mute speakers 1");
    let (whole, length) = scratch.await_whole(&first);
    assert_eq!(files(&whole), ["audio.flac", LEFT, RIGHT]);
    for (name, codec) in [("audio.flac", "flac"), (LEFT, "vp8"), (RIGHT, "vp8")] {
        let found = probe(&whole.join(name));
        assert!(found.0 == codec && (found.1 - length).abs() < 5.0, "{name}: {found:?} in {length} s");
    }
    assert_eq!([0, 1].map(|channel| pitch(&whole.join("audio.flac"), channel)), [400, 1200]);

    let muted = scratch.await_open(&[LEFT, "mic_audio.flac", RIGHT, "sys_audio.flac"]);
    scratch.await_content();
    shell(&format!("{SAVER}.Lock"));
    assert_eq!(pitch(&scratch.await_whole(&muted).0.join("mic_audio.flac"), 0), 400);
    scratch.await_open(&["mic_audio.flac", "sys_audio.flac"]);
    assert_eq!(scratch.await_status("/capture/screen_locked", true)["capture"]["state"], "idle");
    scratch.set("capture.audio_while_locked", "false");
    scratch.await_status("/capture/reason", "recording nothing, as the screen is locked");
    shell(&format!("{SAVER}.SetActive false; pactl set-sink-mute speakers 0"));
    scratch.await_open(&["audio.flac", LEFT, RIGHT]);

    // Nobody answers a dialog this time.
    stop(daemon);
    assert!(scratch.segment_folders().iter().all(|folder| folder.extension().is_none()));
    let _daemon = scratch.daemon();
    let last = scratch.await_open(&["audio.flac", LEFT, RIGHT]);
    scratch.run(&["disable", "capture"]);
    eventually("the segment ends", || (!last.exists()).then_some(()));
    let captures = snapshot(&scratch.path("home/data"));
    assert!(captures.values().filter(|(_, content)| content.is_none()).all(|(mode, _)| mode & 0o077 == 0));

    scratch.await_status("/capture/state", "off");
    let recorded = media(&scratch.path("home/data/captures"));
    eventually("the server holds every file", || (live.media() == recorded).then_some(()));
    for (server, paired) in [(Server::old(), false), (Server::recent(), true)] {
        scratch.run(&["solstone", "setup", &if paired { server.pair_link() } else { server.url() }]);
        eventually("the server holds every file", || (server.media() == recorded).then_some(()));
    }
}

#[test]
fn a_refusal_is_not_asked_again() {
    let Some(scratch) = inside("gnome --audio", "capture::a_refusal_is_not_asked_again") else { return };
    scratch.load_gnome_extension();
    enable(&scratch);
    let daemon = scratch.daemon();
    shell("shell-share cancel");
    let sound_alone = "recording the sound, and not the screen, as capture.video is off";
    scratch.await_status("/capture/reason", sound_alone);
    stop(daemon);
    let _daemon = scratch.daemon();
    scratch.await_status("/capture/reason", sound_alone);
    scratch.set("capture.video", "true");
    shell("shell-share first");
    scratch.await_status("/capture/state", "screencast");
}

#[test]
fn x11() {
    let Some(scratch) = inside("x11 --audio", "capture::x11") else { return };
    enable(&scratch);
    let (_tone, _green) = (tone(&scratch, "mic-in", 400), coloured("Barn", "#00ff00"));
    let daemon = scratch.daemon();
    let open = scratch.await_open(&["audio.flac", ONLY]);
    scratch.await_content();
    let vault = coloured("KeePassXC", "#0000ff");
    assert!(shows(&scratch.await_whole(&open).0.join(ONLY), [0, 255, 0]));
    scratch.await_open(&["audio.flac"]);
    scratch.await_content();
    drop(vault);

    // A pipeline that dies is replaced.
    let open = scratch.await_open(&["audio.flac", ONLY]);
    let is_pipeline =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name.starts_with("gst-launch"));
    shell(&format!("kill -9 {}", descendants(daemon.0.id()).into_iter().find(is_pipeline).unwrap()));
    let open = eventually("there is a new film", || {
        Some(scratch.await_open(&["audio.flac", ONLY])).filter(|new| *new != open)
    });
    scratch.await_content();

    scratch.run(&["pause"]);
    scratch.await_whole(&open);
    scratch.await_status("/capture/state", "paused");
    let listens = |pid: &u32| {
        is_pipeline(pid) || fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name == "parec\n")
    };
    assert!(!descendants(daemon.0.id()).iter().any(listens));
    assert!(scratch.videos().iter().all(|video| !shows(video, [0, 0, 255])));

    // Forgetting reaches the open segment too.
    scratch.run(&["resume"]);
    let open = scratch.await_open(&["audio.flac", ONLY]);
    scratch.await_content();
    scratch.run(&["forget", "--since", "1h", "--yes"]);
    let left = scratch.segment_folders();
    assert!(left.len() <= 1 && left.iter().all(|folder| *folder > open && folder.extension().is_some()), "{left:?}");
}

#[test]
fn a_killed_recorder_loses_five_seconds_at_most() {
    let Some(scratch) = inside("x11 --audio", "capture::a_killed_recorder_loses_five_seconds_at_most") else { return };
    enable(&scratch);
    let _tone = tone(&scratch, "speakers", 800);
    let daemon = scratch.daemon();
    let (open, began) = (scratch.await_open(&["audio.flac", ONLY]), Instant::now());
    std::thread::sleep(Duration::from_secs(14));
    let children = descendants(daemon.0.id());
    let is_recording = |pid: &u32| {
        fs::read(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|line| !line.is_empty() && !line.ends_with(b"character\0run\0"))
    };
    let recorded = began.elapsed().as_secs_f64();
    drop(daemon);
    eventually("its children have ended", || {
        (!children.iter().any(|pid| is_recording(pid) && stat_field(*pid, 0).is_some())).then_some(())
    });

    scratch.run(&["disable", "capture"]);
    scratch.run(&["jobs", "run", "upkeep"]);
    assert!(open.exists(), "it is too young to be an orphan");
    backdate(&open);
    let _daemon = scratch.daemon();
    let (whole, length) = scratch.await_whole(&open);
    assert_eq!(files(&whole), ["audio.flac", ONLY]);
    for found in [length, probe(&whole.join("audio.flac")).1, probe(&whole.join(ONLY)).1] {
        assert!((recorded - found).abs() <= 5.0, "{found} of {recorded} s");
    }
    assert!(pitch(&whole.join("audio.flac"), 1) == 800 && !shows(&whole.join(ONLY), [0, 0, 255]));
}

#[test]
fn a_full_shelf_stops_capture_and_deletes_nothing() {
    let Some(scratch) = inside("x11 --audio", "capture::a_full_shelf_stops_capture_and_deletes_nothing") else {
        return;
    };
    let old = scratch.path("home/data/captures/20200101/desk/120000_300");
    fs::create_dir_all(&old).unwrap();
    fs::write(old.join(ONLY), vec![1; 999_000]).unwrap();
    enable(&scratch);
    scratch.set("capture.max_megabytes", "1");
    scratch.set("capture.segment_seconds", "3");
    let _daemon = scratch.daemon();
    let status = scratch.await_status("/capture/state", "stopped");
    assert!(status["problems"].to_string().contains("its media has reached 1 MB"), "{status}");
    assert!(old.join(ONLY).exists() && scratch.segment_folders().len() > 1);
    scratch.set("capture.max_megabytes", "100");
    scratch.await_status("/capture/state", "screencast");
}

#[test]
fn old_media_goes_only_when_asked_and_transcribed_and_a_broken_orphan_is_set_aside() {
    let scratch = Scratch::new();
    let make = |name: &str, file: &str| {
        let folder = scratch.path("home/data/captures/20200101/desk").join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(file), vec![7; 5000]).unwrap();
        backdate(&folder);
    };
    make("100000_300", ONLY);
    make("110000_300", "audio.flac");
    make("120000.incomplete", "audio.flac");
    let names = || {
        scratch.run(&["jobs", "run", "upkeep"]);
        files(&scratch.path("home/data/captures/20200101/desk"))
    };
    let all = [format!("100000_300/{ONLY}"), "110000_300/audio.flac".into(), "120000.failed/audio.flac".into()];
    assert_eq!(names(), all);
    scratch.set("capture.retention", "30d");
    assert_eq!(names(), all[1..]);
    enable(&scratch);
    let _daemon = scratch.daemon();
    scratch.await_status("/capture/reason", "recording nothing, as there is no desktop");
}

#[test]
fn a_spoken_sentence_is_recalled() {
    let Some(scratch) = inside("x11 --audio", "capture::a_spoken_sentence_is_recalled") else { return };
    scratch.set("capture.video", "false");
    scratch.set("capture.speech_folder", speech_model());
    scratch.run(&["enable", "capture"]);
    let _daemon = scratch.daemon();
    let open = scratch.await_open(&["audio.flac"]);
    shell(
        "sleep 2; espeak-ng -v en-us -s 150 --stdout 'Please remember to water the flowers in the garden.' | paplay -d mic-in",
    );
    shell("pactl set-sink-mute speakers 1");
    scratch.await_whole(&open);
    let hit = eventually("it is transcribed", || scratch.json_lines(&["recall", "--words", "garden"]).pop());
    assert_eq!((&hit["source"], &hit["side"]), (&"speech".into(), &"microphone".into()));
}

#[test]
fn nothing_is_recorded_or_sent_against_the_owners_wish() {
    let Some(scratch) = inside("x11 --audio", "capture::nothing_is_recorded_or_sent_against_the_owners_wish") else {
        return;
    };
    let (server, _tone) = (Server::recent(), tone(&scratch, "mic-in", 400));
    scratch.set("capture.transcribe", "false");
    scratch.run(&["solstone", "setup", &server.url()]);
    scratch.run(&["enable", "capture"]);
    let _daemon = scratch.daemon();
    let open = scratch.await_open(&["audio.flac", ONLY]);
    scratch.await_content();

    // The forgetting is held up after it has ended the segment.
    let busy = File::create(scratch.path("home/data/journal.lock")).unwrap();
    busy.lock().unwrap();
    let mut forget = Running::start(&mut scratch.command(&["forget", "--since", "1h", "--yes"]));
    scratch.await_whole(&open);
    std::thread::sleep(Duration::from_secs(2));
    drop(busy);
    assert!(forget.0.wait().unwrap().success() && server.media().is_empty());

    // A program of this name stands in for the locker.
    std::os::unix::fs::symlink("/bin/sleep", scratch.path("i3lock")).unwrap();
    let locker = Running::start(Command::new(scratch.path("i3lock")).arg("600"));
    scratch.await_status("/capture/reason", "recording nothing, as the screen is locked");
    drop(locker);
    scratch.await_status("/capture/state", "screencast");

    fs::write(scratch.path("home/config.toml"), "[capture]\nenabled = true\n[gate]\nmistake = 1").unwrap();
    scratch.run(&["disable", "capture"]);
    scratch.await_status("/capture/state", "off");
}
