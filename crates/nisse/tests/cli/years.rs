//! What a daemon meets when it runs for long: a wrong clock, an upgrade, an unplugged disk. libfaketime stands in for
//! the clock.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::faults::with_mounts;
use crate::support::{NISSE, Running, Scratch, eventually, sample};

const RUN: [&str; 5] = ["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"];

#[test]
fn a_clock_set_back_brings_no_pause_back() {
    let scratch = Scratch::new();
    let is_paused = |offset| {
        let output = scratch.with_clock(offset, &["status", "--json"]).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["paused"] == true
    };
    scratch.run(&["pause", "1h"]);
    assert_eq!(["-1d", "+1d"].map(is_paused), [true, false]);
    scratch.run(&["resume"]);
    assert!(!is_paused("-1d"));
}

#[test]
fn retention_does_not_believe_a_leap_at_once() {
    let scratch = Scratch::new();
    scratch.set("capture.retention", "30d");
    scratch.set("capture.transcribe", "false");
    let sound = scratch
        .path(&format!("home/data/captures/{}/desk/000000_3/audio.flac", jiff::Timestamp::now().strftime("%Y%m%d")));
    fs::create_dir_all(sound.parent().unwrap()).unwrap();
    fs::write(&sound, "sound").unwrap();
    scratch.run(&["jobs", "run", "upkeep"]);

    let daemon = Running::start(&mut scratch.with_clock("+3y", &RUN));
    eventually("it has run again", || (scratch.json_lines(&["jobs", "history", "upkeep"]).len() == 2).then_some(()));
    drop(daemon);
    assert!(sound.exists());
    let _an_hour_later = Running::start(&mut scratch.with_clock("+1096d", &RUN));
    eventually("the media goes", || (!sound.exists()).then_some(()));
}

#[test]
fn a_daemon_gives_way_to_the_version_that_migrated_its_database() {
    let scratch = Scratch::new();
    let program = scratch.path("nisse");
    // Not by this process, whose other threads could carry the open file into a child.
    assert!(Command::new("cp").arg(NISSE).arg(&program).status().unwrap().success());
    let mut daemon = Running::start(scratch.adopt(&mut Command::new(&program)).args(RUN));
    scratch.await_status("/pid", daemon.0.id());

    // The stand-in for a later release.
    fs::remove_file(&program).unwrap();
    fs::write(&program, "#!/bin/sh\necho \"$@\" >upgraded\n").unwrap();
    fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let migrate = "import sqlite3; sqlite3.connect('home/data/nisse.db').execute('PRAGMA user_version = 999')";
    assert!(scratch.adopt(&mut Command::new("python3")).args(["-c", migrate]).status().unwrap().success());
    scratch.set("journal.interval", "7m");
    assert!(eventually("it has ended", || daemon.0.try_wait().unwrap()).success());
    assert_eq!(fs::read_to_string(scratch.path("upgraded")).unwrap().trim(), RUN.join(" "));
}

#[test]
fn documents_on_an_unplugged_disk_stay_in_the_index() {
    let scratch = Scratch::new();
    scratch.download("1.pdf", sample("invoice.pdf"));
    let said = with_mounts(
        &scratch,
        r#"mkdir shelf; mount -t tmpfs none shelf; mount --bind shelf disk
        "$NISSE" tidy Downloads --into disk; "$NISSE" jobs run index
        umount disk; "$NISSE" jobs run upkeep
        mount --bind shelf disk; "$NISSE" recall --words --json fernhill"#,
    );
    assert!(said.contains("0 deleted documents") && said.contains(r#""source":"document""#), "{said}");
}

#[test]
fn a_clock_that_was_behind_makes_no_old_screenshot_new() {
    let scratch = Scratch::new();
    scratch.download("old.png", sample("receipt.png"));
    scratch.set("journal.screenshots_folder", scratch.inbox.to_str().unwrap());
    scratch.run(&["enable", "journal"]);
    let look = ["jobs", "run", "screenshots"];
    assert!(scratch.run(&look).contains("added 0 images"));
    assert!(scratch.with_clock("-1y", &look).output().unwrap().status.success());
    assert!(scratch.run(&look).contains("added 0 images"));
}
