//! `nisse clutter`, and the desktop's trash.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::support::{Scratch, files, sample, snapshot, text};

fn with_clutter() -> Scratch {
    let scratch = Scratch::new();
    scratch.download("Plan of the move.md", sample("plan.md"));
    scratch.download("Plan of the move (1).md", sample("plan.md"));
    scratch.download("editor_1.9.0_amd64.deb", b"!<arch>\n\0old");
    scratch.download("editor_1.10.0_amd64.deb", b"!<arch>\n\0new");
    scratch.download("fresh.iso.part", "still coming");
    let abandoned = File::open(scratch.download("film 100%.mkv.part", "half a film")).unwrap();
    abandoned.set_modified(SystemTime::now() - Duration::from_secs(90 * 86_400)).unwrap();
    let pack =
        "mkdir Holiday; echo sea >Holiday/a.txt; tar -czf Holiday.tar.gz Holiday; touch -d yesterday Holiday.tar.gz";
    assert!(Command::new("sh").args(["-ec", pack]).current_dir(&scratch.inbox).status().unwrap().success());
    scratch
}

fn reasons(scratch: &Scratch) -> Vec<String> {
    let line = |it: serde_json::Value| {
        format!("{} {}", it["reason"], it["path"].as_str().unwrap().rsplit('/').next().unwrap())
    };
    let mut lines: Vec<String> =
        scratch.json_lines(&["clutter"]).into_iter().map(|it| line(it).replace('"', "")).collect();
    lines.sort();
    lines
}

#[test]
fn clutter_is_shown_with_its_reason_before_and_after_filing() {
    let scratch = with_clutter();
    let expected = [
        "duplicate Plan of the move (1).md",
        "partial film 100%.mkv.part",
        "superseded editor_1.9.0_amd64.deb",
        "unpacked Holiday.tar.gz",
    ];
    assert_eq!(reasons(&scratch), expected);
    scratch.tidy(&[]);
    assert_eq!(reasons(&scratch), expected);
    assert!(!scratch.path(".local/share/Trash").exists());
}

#[test]
fn only_what_is_picked_goes_to_the_trash_and_undo_brings_it_back() {
    let scratch = with_clutter();
    let (first, trash) = (snapshot(&scratch.inbox), scratch.path(".local/share/Trash"));
    scratch.tidy(&[]);
    let filed = snapshot(&scratch.inbox);
    assert!(scratch.refused(&["clutter", "trash", "--all"]).contains("--yes"));
    scratch.refused(&["clutter", "trash", "Downloads/fresh.iso.part", "--yes"]);
    assert_eq!(snapshot(&scratch.inbox), filed);

    scratch.run(&["clutter", "trash", "--reason", "partial,superseded", "--yes"]);
    assert_eq!(files(&trash.join("files")), ["editor_1.9.0_amd64.deb", "film 100%.mkv.part"]);
    assert_eq!(reasons(&scratch).len(), 2);
    scratch.run(&["undo"]);
    assert_eq!(snapshot(&scratch.inbox), filed);
    assert!(files(&trash).is_empty());

    scratch.run(&["clutter", "trash", "--all", "--yes"]);
    scratch.run(&["undo", "--all"]);
    assert_eq!(snapshot(&scratch.inbox), first);
}

#[test]
fn the_trash_says_of_a_file_what_glib_says_and_may_be_emptied() {
    let (scratch, name) = (with_clutter(), "Downloads/film 100%.mkv.part");
    let trash = scratch.path(".local/share/Trash");
    let note_and_empty = || {
        let note = fs::read_to_string(trash.join("info/film 100%.mkv.part.trashinfo")).unwrap();
        fs::remove_dir_all(&trash).unwrap();
        let (place, time) = note.split_once("DeletionDate=").unwrap();
        (place.to_owned(), time.replace(char::is_numeric, "0"))
    };
    scratch.run(&["clutter", "trash", name, "--yes"]);
    let ours = note_and_empty();
    scratch.output(&["undo"]);
    assert!(!scratch.path(name).exists() && reasons(&scratch).len() == 3);

    fs::write(scratch.path(name), "again").unwrap();
    let output = scratch.adopt(&mut Command::new("gio")).args(["trash", name]).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert_eq!(ours, note_and_empty());
}
