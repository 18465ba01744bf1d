//! `nisse setup`, through a real pseudo-terminal and by its flags. `systemctl` is the stand-in of the service's tests.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::desktops::inside;
use crate::service::stand_in_for_systemd;
use crate::support::{NISSE, Running, Scratch, sample, snapshot, text};

/// Runs setup in a terminal, types each answer once its question is shown, and gives the screen and the success.
fn converse(scratch: &Scratch, flags: &str, turns: &[(&str, &str)]) -> (String, bool) {
    let mut command = Command::new("timeout");
    scratch.adopt(&mut command).args(["120", "script", "-qec", &format!("exec \"$NISSE\" setup {flags}"), "/dev/null"]);
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    command.env("NISSE", NISSE).env("SHELL", "/bin/sh").env("PATH", path);
    if scratch.desktop {
        // GNOME's settings are there.
        command.env("HOME", std::env::var("HOME").unwrap());
    }
    let mut terminal = Running::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
    let (mut keys, mut output) = (terminal.0.stdin.take().unwrap(), terminal.0.stdout.take().unwrap());
    let mut screen = Vec::new();
    for (question, answer) in turns {
        let mut byte = [0];
        while !screen.ends_with(question.as_bytes()) {
            assert_eq!(output.read(&mut byte).unwrap(), 1, "{question:?} was not asked: {}", text(&screen));
            screen.push(byte[0]);
        }
        keys.write_all(answer.as_bytes()).unwrap();
    }
    output.read_to_end(&mut screen).unwrap();
    (text(&screen), terminal.0.wait().unwrap().success())
}

fn setting(scratch: &Scratch, key: &str) -> String {
    scratch.run(&["config", "get", key]).trim().to_owned()
}

#[test]
fn the_answers_are_saved_and_are_the_defaults_next_time() {
    let scratch = Scratch::new();
    stand_in_for_systemd(&scratch);
    let scans = scratch.path("My Scans");
    fs::create_dir(&scans).unwrap();
    fs::write(scans.join("download.pdf"), sample("invoice.pdf")).unwrap();
    fs::create_dir(scratch.path("Documents")).unwrap();
    let before = snapshot(&scans);
    let first = [
        ("tidy? [~/Downloads] ", "~/Nowhere\n"),
        ("there is no folder ~/Nowhere", "~\n"),
        ("is your home folder", " '~/My Scans' \n"),
        ("by kind and year? [Y/n] ", "\n"),
        ("download.pdf  →  money/invoice/20", ""),
        ("downloads alone? [Y/n] ", "perhaps\n"),
        ("y or n", "n\n"),
        ("Read ~/Documents while you are away? [y/N] ", "y\n"),
        ("the text on your screen", ""),
        ("Turn the journal on? [y/N] ", "\n"),
        ("Turn capture on? [y/N] ", "y\n"),
        ("locked? [y/N] ", "Yes\n"),
        ("Turn the character on? [y/N] ", "y\n"),
        ("Turn remarks on? [y/N] ", "\n"),
        ("371 MB", ""),
        ("Turn pictures on? [y/N] ", "\n"),
        ("login? [Y/n] ", "\n"),
        ("Go ahead? [Y/n] ", "\n"),
    ];
    let (screen, succeeded) = converse(&scratch, "", &first);
    assert!(succeeded, "{screen}");
    assert_eq!(snapshot(&scans), before);
    assert!(setting(&scratch, "filing.inboxes").contains(scans.to_str().unwrap()));
    let keys = ["journal.enabled", "capture.enabled", "capture.audio_while_locked", "character.enabled"];
    assert_eq!(keys.map(|key| setting(&scratch, key)), ["false", "true", "true", "true"]);
    assert!(fs::read_to_string(scratch.path("calls")).unwrap().ends_with("restart nisse.service\n"));

    assert!(setting(&scratch, "filing.layout").contains("{year}"));
    assert!(setting(&scratch, "folders.paths").contains("Documents"));

    let saved = scratch.run(&["config", "get"]);
    let again = ["[~/My Scans] ", "alone? [y/N] ", "on? [y/N] ", "Keep capture on? [Y/n] ", "locked? [Y/n] "];
    let again = again.into_iter().chain(["on? [Y/n] ", "on? [y/N] ", "on? [y/N] ", "login? [Y/n] ", "ahead? [Y/n] "]);
    assert!(converse(&scratch, "", &again.map(|question| (question, "\n")).collect::<Vec<_>>()).1);
    scratch.run(&["setup", "--yes", "--no-service"]);
    assert_eq!(scratch.run(&["config", "get"]), saved);
}

#[test]
fn leaving_at_the_last_question_leaves_nothing_behind() {
    let scratch = Scratch::new();
    stand_in_for_systemd(&scratch);
    fs::remove_dir_all(scratch.path("home")).unwrap();
    scratch.download("download.pdf", sample("invoice.pdf"));
    fs::write(scratch.path("calls"), "").unwrap();
    let look = || snapshot(scratch.root.path()).into_iter().filter(|(path, _)| !path.ends_with("calls"));
    let before: Vec<_> = look().collect();
    let flags =
        "--inbox Downloads --min-age 2h --layout '' --enable journal --disable capture,character,remarks,pictures";
    for (way, key) in [("no", "n\n"), ("end of input", "\x04"), ("Ctrl-C", "\x03")] {
        let (screen, succeeded) = converse(&scratch, flags, &[("login? [Y/n] ", "y\n"), ("Go ahead? [Y/n] ", key)]);
        assert!(!succeeded && screen.contains("223 MB") && screen.contains("keywords alone"), "{way}: {screen}");
        assert!(look().eq(before.iter().cloned()), "{way}");
    }
    assert!(scratch.run(&["setup", "--dry-run", "--no-service"]).contains("download.pdf  →  money/"));
    assert!(scratch.refused(&["setup"]).contains("pass --yes"));
    assert!(scratch.refused(&["setup", "--yes", "--inbox", "Nowhere"]).contains("no folder Nowhere"));
    assert!(scratch.refused(&["setup", "--yes", "--enable", "journal", "--disable", "journal"]).contains("the same"));
    assert!(look().eq(before.iter().cloned()));
    assert!(fs::read_to_string(scratch.path("calls")).unwrap().lines().all(|call| !call.contains("restart")));
}

#[test]
fn flags_do_it_without_questions_systemd_or_a_network() {
    let scratch = Scratch::new();
    scratch.set("embedding.folder", "");
    (0..2000).for_each(|number| drop(scratch.download(format!("{number}.txt"), format!("Invoice {number}"))));
    let output = scratch.command(&["setup", "--yes", "--enable", "journal"]).env("PATH", "/nowhere").output().unwrap();
    let said = text(&output.stdout) + &text(&output.stderr);
    assert!(output.status.success(), "{said}");
    for words in ["2000 files", "window title", "no systemd user session", "`nisse download` tries again"] {
        assert!(said.contains(words), "{words}: {said}");
    }
    assert_eq!((said.matches('→').count(), scratch.inbox.read_dir().unwrap().count()), (6, 2000));
    let keys = ["filing.min_age", "journal.enabled", "capture.enabled"];
    assert_eq!(keys.map(|key| setting(&scratch, key)), ["1d", "true", "false"]);

    scratch.run(&["setup", "--yes", "--no-service", "--min-age", "2h", "--disable", "journal"]);
    assert_eq!(keys.map(|key| setting(&scratch, key)), ["2h", "false", "false"]);
    fs::remove_dir_all(&scratch.inbox).unwrap();
    assert!(scratch.refused(&["setup", "--yes"]).contains("--inbox DIR"));
}

#[test]
fn gnome_is_offered_the_extension() {
    let Some(scratch) = inside("gnome", "setup_command::gnome_is_offered_the_extension") else { return };
    let flags = "--inbox Downloads --min-age 1d --layout '' --enable journal --disable capture,character,remarks,pictures --no-service";
    let (screen, succeeded) = converse(&scratch, flags, &[("extension? [y/N] ", "y\n"), ("Go ahead? [Y/n] ", "\n")]);
    assert!(succeeded && screen.contains("The extension is installed"), "{screen}");
}
