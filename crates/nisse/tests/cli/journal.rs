//! The journal on real desktops.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::desktops::inside;
use crate::support::{Running, Scratch, eventually, files, sample, snapshot};
use crate::windows::{shell, window};

const SHOWN: &str = "The quokka refused the connection\n4111 1111 1111 1111\nand then went home";

fn words_are_found_and_secrets_are_nowhere(scratch: &Scratch, source: &str) -> Running {
    scratch.set("privacy.excluded_titles", "diary");
    scratch.run(&["enable", "journal"]);
    scratch.run(&["jobs", "off", "moment"]);
    let daemon = scratch.daemon();
    scratch.await_status("/journal/source", source);
    let _barn = window("Barn", "Hay 5500 0000 0000 0004", 14, SHOWN);
    scratch.await_block("Barn");
    let hit = scratch.snap_until("\"went home\"");
    assert_eq!((&hit["app"], &hit["title"]), (&json!("Barn"), &json!("Hay [redacted]")));
    let snippet = scratch.json_lines(&["recall", "quokka"])[0]["snippet"].to_string();
    assert!(snippet.contains("refused the connection [redacted] and"), "{snippet}");

    let findings = scratch.json_lines(&["doctor"]);
    let journal = findings.iter().find(|finding| finding["check"] == "journal").unwrap();
    assert!(
        journal["level"] == "ok" && journal["message"].to_string().contains("words read from the screen"),
        "{journal}"
    );

    let vault = window("KeePassXC", "Wombats", 14, "platypus");
    scratch.await_block("private");
    assert_eq!(scratch.json_lines(&["journal", "snap"])[0]["description"], "In a private window. Also open: Barn.");
    assert!(scratch.run(&["doctor"]).contains("reading the screen was not tried"));
    drop(vault);
    let launchers = scratch.path(".local/share/applications");
    std::fs::create_dir_all(&launchers).unwrap();
    std::fs::write(launchers.join("lantern.desktop"), "[Desktop Entry]\nName=Lantern\nCategories=Network;WebBrowser;")
        .unwrap();
    let browser = window("lantern", "Bilbies", 14, "bandicoot");
    assert_eq!(scratch.await_block("Lantern")["doing"], "window");
    assert!(scratch.run(&["journal", "snap"]).contains("The screen was not read"));
    drop(browser);
    let _diary = window("Notes", "My Diary of echidnas", 14, "kookaburra");
    let _over = eventually("the diary is open", || {
        let said = scratch.json_lines(&["journal", "snap"]).remove(0);
        said["app"].is_null().then(|| window("Loft", "Loft", 14, "dingo"))
    });
    scratch.await_block("Loft");
    // wlroots gives no picture of one window.
    match source {
        "wlroots" => assert!(scratch.run(&["journal", "snap"]).contains("The screen was not read")),
        _ => assert_eq!(scratch.snap_until("dingo")["app"], "Loft"),
    }

    assert_eq!([scratch.traces("bilbies"), scratch.traces("bandicoot")].concat(), [""; 0]);
    assert!(!scratch.traces("quokka").is_empty());
    for secret in ["1111 1111", "4111 1", "5500 0", "wombat", "platypus", "keepass", "echidna", "kookaburra"] {
        assert_eq!(scratch.traces(secret), [""; 0], "{secret}");
    }
    let home = snapshot(&scratch.path("home"));
    assert!(home.iter().all(|(name, (mode, _))| mode & 0o077 == 0 || name.ends_with("config.toml")));
    assert_eq!(Command::new("sh").args(["-c", "find ~ -name '*.png' -not -path '*/.*'"]).output().unwrap().stdout, b"");
    scratch.run(&["forget", "quokka"]);
    assert_eq!(scratch.traces("quokka"), [""; 0]);
    daemon
}

#[test]
fn x11() {
    inside("x11", "journal::x11").inspect(|scratch| drop(words_are_found_and_secrets_are_nowhere(scratch, "x11")));
}

#[test]
fn sway() {
    inside("sway", "journal::sway")
        .inspect(|scratch| drop(words_are_found_and_secrets_are_nowhere(scratch, "wlroots")));
}

#[test]
fn gnome_with_the_extension_and_unsafe_mode_off() {
    let Some(scratch) = inside("gnome", "journal::gnome_with_the_extension_and_unsafe_mode_off") else { return };
    scratch.load_gnome_extension();
    // The portal, which flashes, would ask for consent first. That would go unanswered, and fail the test.
    let _daemon = words_are_found_and_secrets_are_nowhere(&scratch, "gnome");

    let saver = "gdbus call -e -d org.gnome.ScreenSaver -o /org/gnome/ScreenSaver -m org.gnome.ScreenSaver";
    let _yard = window("Yard", "Yard", 14, "numbat");
    shell(&format!("{saver}.Lock"));
    scratch.await_block("locked");
    assert!(scratch.refused(&["journal", "snap"]).contains("nothing to note"));
    shell(&format!("{saver}.SetActive false"));
    // GNOME may keep the screen black until there is input.
    let _owner = Running::start(Command::new("sh").args(["-c", "while rig-pointer 300,300 310,310; do sleep 1; done"]));
    scratch.await_block("Yard");
    scratch.snap_until("numbat");
}

/// This Plasma has no GPU, and so takes no screenshots. `make test-login` reads one.
#[test]
fn plasma_with_the_figure_on_the_screen() {
    let Some(scratch) = inside("kde", "journal::plasma_with_the_figure_on_the_screen") else { return };
    scratch.run(&["enable", "journal"]);
    scratch.run(&["enable", "character"]);
    scratch.run(&["jobs", "off", "moment"]);
    let _daemon = scratch.daemon();
    scratch.await_status("/journal/source", "kde");
    let _barn = window("Barn", "Hay 5500 0000 0000 0004", 14, SHOWN);
    assert_eq!(scratch.await_block("Barn")["titles"][0]["title"], "Hay [redacted]");
    crate::figure::at_rest(&scratch);
    let said = scratch.refused(&["journal", "snap"]);
    assert!(said.contains("could not take a screenshot") && !said.contains("not allowed"), "{said}");

    let _vault = window("KeePassXC", "Wombats", 14, "platypus");
    scratch.await_block("private");
    assert_eq!(scratch.json_lines(&["journal", "snap"])[0]["description"], "In a private window. Also open: Barn.");
    assert_eq!(["wombat", "keepass", "5500 0"].map(|secret| scratch.traces(secret)).concat(), [""; 0]);
    assert!(scratch.run(&["enable", "capture", "--yes"]).contains("Plasma holds back notifications"));
}

#[test]
fn nisses_own_balloon_is_not_read() {
    let Some(scratch) = inside("x11", "journal::nisses_own_balloon_is_not_read") else { return };
    scratch.run(&["enable", "journal"]);
    scratch.run(&["enable", "character"]);
    scratch.run(&["jobs", "off", "moment"]);
    let _daemon = scratch.daemon();
    let _barn = window("Barn", "Barn", 14, SHOWN);
    scratch.run(&["say", &"Wombat is in the barn tonight, and would like some porridge. ".repeat(20)]);
    crate::figure::await_word(&scratch, "porridge");
    scratch.snap_until("quokka");
    crate::figure::await_word(&scratch, "porridge");
    assert_eq!(scratch.json_lines(&["recall", "--words", "porridge"]), [Value::Null; 0]);
}

#[test]
fn the_schedule_notes_what_changes_and_nothing_while_away_or_paused() {
    let test = "journal::the_schedule_notes_what_changes_and_nothing_while_away_or_paused";
    let Some(scratch) = inside("x11", test) else { return };
    let (state, repository) = (scratch.path("state.json"), scratch.path("project"));
    fs::write(&state, "\u{feff}{\"zebra\": 1.10, \"sensor_snapshot\": 1, \"apple\": [18446744073709551616]}\r\n")
        .unwrap();
    let commit = "git -c user.name=n -c user.email=n@example.org commit -q --allow-empty -m 'Feed the cows'";
    shell(&format!("git init -q {0} && cd {0} && {commit}", repository.display()));
    scratch.set("journal.snapshot_file", state.to_str().unwrap());
    scratch.set("journal.snapshot_repository", repository.to_str().unwrap());
    scratch.set("journal.interval", "1s");
    scratch.run(&["mission", "add", "the", "tax", "return"]);
    let _daemon = scratch.daemon();
    assert!(scratch.refused(&["journal", "snap"]).contains("nisse enable journal"));
    let _barn = window("Barn", "<img src=x> [a](b)", 14, SHOWN);
    scratch.run(&["enable", "journal"]);
    eventually("it is noted", || scratch.json_lines(&["recall", "--words", "quokka"]).pop());
    let unchanged = || {
        eventually("a moment is skipped", || {
            Some(scratch.job("moment")).filter(|job| job["last_run"]["outcome"] == "found nothing to note")
        })
    };
    unchanged();

    let entries = scratch.entries();
    let (last, merged) = (entries.last().unwrap(), fs::read_to_string(&state).unwrap());
    assert!(
        merged.starts_with("{\n  \"zebra\": 1.10,\n  \"sensor_snapshot\": {")
            && merged.contains("[18446744073709551616]")
    );
    let seen = &serde_json::from_str::<Value>(&merged).unwrap()["sensor_snapshot"];
    assert_eq!((&seen["goldfish_count_today"], &seen["goldfish_herald"]), (&json!(entries.len()), &last["herald"]));
    assert!(seen["goldfish_last"].as_str().unwrap().ends_with("In Barn: “<img src=x> [a](b)”."));
    assert!(seen["git_last_commit"].as_str().unwrap().ends_with(" Feed the cows"));
    assert!(seen["updated_at"].as_str().unwrap().ends_with('Z'));
    let time = last["time"].as_str().unwrap();
    let log = fs::read_to_string(scratch.path(&format!("home/data/journal/{}.md", &time[..10]))).unwrap();
    let entry = format!(
        "### {}\nIn Barn: “\\<img src=x> \\[a\\](b)”.\n[HERALD] {}\n\n",
        &time[11..16],
        last["herald"].as_str().unwrap()
    );
    assert!(log.ends_with(&entry) && log.contains("the tax return"), "{log}");

    let gap = |name: &str, begin: &dyn Fn(), end: &dyn Fn()| {
        begin();
        scratch.await_block(name);
        let unseen = window("Loft", name, 14, "dingo");
        std::thread::sleep(std::time::Duration::from_secs(3));
        drop(unseen);
        assert_eq!((scratch.traces("dingo").len(), scratch.traces("loft").len()), (0, 0), "{name}");
        end();
        scratch.await_block("Barn");
    };
    gap("paused", &|| drop(scratch.run(&["pause"])), &|| {
        assert!(scratch.refused(&["journal", "snap"]).contains("paused"));
        scratch.run(&["resume"]);
    });
    gap("away", &|| scratch.set("journal.away_after", "2s"), &|| {
        scratch.set("journal.away_after", "3m");
        shell("xdotool key shift");
    });
    let report = scratch.json_lines(&["journal", "report", "--week"]).remove(0);
    assert_eq!(report["apps"][0]["app"], "Barn");
    assert!(["paused", "away"].iter().all(|gap| report["gaps"][gap].as_u64() >= Some(3)), "{report}");
}

#[test]
fn a_failed_capture_keeps_the_title() {
    let Some(scratch) = inside("x11", "journal::a_failed_capture_keeps_the_title") else { return };
    scratch.run(&["enable", "journal"]);
    let _barn = window("Barn", "Hay", 14, SHOWN);
    scratch.snap_until("quokka");
    scratch.set("filing.ocr_languages", "klingon");
    let said = scratch.refused(&["journal", "snap"]);
    assert!(
        said.contains("\n[capture failed] In Barn: “Hay”.\n") && said.contains("lacks the language klingon"),
        "{said}"
    );
    scratch.set("journal.read_screen", "false");
    assert_eq!(scratch.json_lines(&["journal", "snap"])[0]["description"], "In Barn: “Hay”.");
}

#[test]
fn new_screenshots_join_the_journal_untouched() {
    let scratch = Scratch::new();
    scratch.run(&["enable", "journal"]);
    let old = scratch.download("old.png", sample("receipt.png"));
    scratch.save_screenshot("first.PNG", &sample("receipt.png"));
    fs::rename(old, scratch.path("Screenshots/old.png")).unwrap();
    let _daemon = scratch.daemon();
    eventually("the first is added", || scratch.entries().pop());
    scratch.save_screenshot("broken.png", b"not a picture");
    scratch.save_screenshot("notes.txt", b"not a picture");
    let before = snapshot(&scratch.path("Screenshots"));
    let entries = eventually("the second is added", || Some(scratch.entries()).filter(|entries| entries.len() == 2));
    assert_eq!(entries[0]["description"], "Saved the screenshot “first.PNG”.");
    assert!(entries[1]["description"].as_str().unwrap().contains("“broken.png”. [not read: "));
    let hits = scratch.json_lines(&["recall", "--words", "total"]);
    assert_eq!((hits.len(), &hits[0]["source"], &hits[0]["title"]), (1, &json!("screenshot"), &json!("first.PNG")));
    assert_eq!(snapshot(&scratch.path("Screenshots")), before);
    assert!(files(&scratch.path("home")).iter().all(|file| !file.ends_with("png")));
}
