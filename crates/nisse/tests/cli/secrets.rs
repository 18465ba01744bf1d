//! No secret is stored, and what is forgotten stays so.

use std::fs;
use std::process::Command;

use nisse_store::{Activity, Doing, Entry, LocalTime, Moment, Note, Origin, Sight, Source, Standing, Store};
use serde_json::json;

use crate::servers::{Act, stand_in};
use crate::support::{Scratch, files};

const SEED: &str = "lunar oyster pencil quantum rabbit salmon tiger umbrella velvet walnut yellow zebra";
const LETTER: &str =
    "Report on the wombatitis test\n\nThe test of the herd came back, and the vet will call on Monday.";

impl Scratch {
    fn store(&self) -> Store {
        Store::open(&self.path("home/data/nisse.db")).unwrap()
    }

    fn assert_no_trace_of(&self, words: &[&str]) {
        words.iter().for_each(|word| assert_eq!(self.traces(word), [""; 0], "{word}"));
    }

    fn shell(&self, script: &str) {
        assert!(self.adopt(&mut Command::new("sh")).args(["-ec", script]).status().unwrap().success());
    }

    /// A moment and its span, written as they are, with no redaction.
    fn note_screen(&self, title: &str, text: &str) {
        let (store, at) = (self.store(), LocalTime::now());
        let activity =
            Activity { app: "Barn".into(), app_id: "barn".into(), title: title.into(), ..Doing::Window.into() };
        let span = store.begin_span(at, &activity).unwrap();
        store.extend_span(span, jiff::Timestamp::now() + jiff::SignedDuration::from_millis(5), false).unwrap();
        let subject =
            Source::Moments.record(store.add_moment(&Moment::new(at, activity, Vec::new(), Sight::Read)).unwrap());
        let entry = Entry {
            subject,
            origin: Origin::Moment,
            at: at.instant,
            app: "Barn".into(),
            title: title.into(),
            text: text.into(),
        };
        nisse_recall::index(&store, &entry, "barn").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[test]
fn a_file_of_secrets_keeps_its_name_and_nothing_of_it_is_stored_or_sent() {
    let scratch = Scratch::new();
    let secrets = [
        ("export.csv", "Title;Website;Login;Password\r\nDairy;https://dairy.example;jo;otterpond\r\n"),
        ("download.json", r#"{"vaults": {"a": {"items": [{"name": "Dairy", "password": "otterpond"}]}}}"#),
        ("Untitled.txt", SEED),
        ("download (2).txt", "Dairy recovery codes\n\n7fk2m-otter\n9xq4b-stoat\n"),
        ("Untitled 2.txt", "0tter!Pond-Dairy"),
    ];
    secrets.iter().for_each(|(name, content)| drop(scratch.download(name, content)));
    scratch.set("model.name", "any");
    scratch.set("model.files", "all");
    let requests = stand_in(&scratch, vec![Act::Say("{}".into())]);
    let reports = scratch.tidy(&[]);
    for (name, _) in secrets {
        assert!(scratch.inbox.join("sorted/personal").join(name).exists(), "{:?}", files(&scratch.inbox));
        assert_eq!(reports[name]["needs_look"], true);
    }
    scratch.run(&["jobs", "run", "index"]);
    scratch.assert_no_trace_of(&["otter", "0tter", "dairy", "oyster"]);
    assert!(requests.try_recv().is_err());
}

#[test]
fn a_password_in_a_letter_goes_and_the_letter_is_found() {
    let scratch = Scratch::new();
    let welcome = "Wachtwoord:\n\n# otterpond\n\nWelcome to the cottage. The bins go out on Monday, and the key is under the mat.";
    scratch.download("download.md", welcome);
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    scratch.assert_no_trace_of(&["otterpond"]);
    assert!(scratch.run(&["recall", "--words", "cottage"]).contains("bins"));
}

#[test]
fn a_forgotten_file_stays_so_however_it_comes_again() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    scratch.download("download.txt", LETTER);
    scratch.download(
        "newsletter.txt",
        "A line about the garden and the weather.\n".repeat(200) + "The herd has wombatitis.",
    );
    assert!(scratch.tidy(&[])["download.txt"]["to"].to_string().contains("wombatitis"));
    let gone = scratch.json_lines(&["forget", "wombatitis"]).remove(0);
    assert_eq!((&gone["documents"], &gone["names_kept"]), (&json!(2), &json!([])));
    assert!(gone["renamed"][0].as_str().unwrap().ends_with("/download.txt"), "{gone}");

    scratch.run(&["correct", "download.txt", "work"]);
    scratch.download("again.txt", LETTER);
    scratch.tidy(&[]);
    scratch.run(&["undo", "--all"]);
    fs::write(scratch.inbox.join("download.txt"), format!("{LETTER} She did.")).unwrap();
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    scratch.assert_no_trace_of(&["wombatitis"]);
    assert_eq!(scratch.store().lessons().unwrap().len(), 0);
    assert!(files(&scratch.inbox).iter().all(|path| path.starts_with("sorted/") && !path.contains("wombat")));
}

#[test]
fn a_file_that_was_put_back_is_forgotten_too_and_stays_so_in_a_set() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    scratch.download("news.txt", "A line about the garden and the weather.\n".repeat(200) + "The herd has wombatitis.");
    scratch.tidy(&[]);
    scratch.run(&["undo"]);
    assert_eq!(scratch.json_lines(&["forget", "wombatitis"])[0]["documents"], 1);
    scratch.download("index.html", "<html><h1>Our letters</h1><a href=\"news.txt\">The latest</a>");
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    scratch.assert_no_trace_of(&["wombatitis"]);
    assert!(scratch.run(&["recall", "--words", "letters"]).contains("index.html"));
}

#[test]
fn a_lesson_is_forgotten_by_its_name_or_its_words_and_is_not_learned_again() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("Papers/Vet")).unwrap();
    for (name, content) in [
        ("wombatitis.txt", "See the vet about it."),
        ("result.txt", LETTER),
        ("hooves.txt", "Trim the hooves in spring."),
    ] {
        fs::write(scratch.path("Papers/Vet").join(name), content).unwrap();
    }
    scratch.run(&["learn", "Papers"]);
    assert_eq!(scratch.json_lines(&["forget", "wombatitis"])[0]["lessons"], 2);
    scratch.run(&["learn", "Papers"]);
    scratch.assert_no_trace_of(&["wombatitis", "result.txt"]);
    assert_eq!(scratch.store().lessons().unwrap().len(), 1);
}

#[test]
fn restoring_an_older_copy_of_the_backups_brings_nothing_forgotten_back() {
    let scratch = Scratch::new();
    scratch.download("download.txt", LETTER);
    scratch.tidy(&[]);
    scratch.note_screen("Wombatitis in cattle", "signs of wombatitis");
    scratch.note_screen("Fences", "posts and wire");
    scratch.run(&["mission", "add", "cure wombatitis"]);
    scratch.run(&["ask", "what is wombatitis"]);
    scratch.run(&["backup"]);
    scratch.shell("cp -a home/data/backups kept");
    scratch.run(&["forget", "wombatitis"]);

    scratch.shell("rm -r home/data/backups home/data/nisse.db*; cp -a kept home/data/backups");
    assert!(scratch.run(&["recall", "--words", "wire"]).contains("Fences"));
    scratch.assert_no_trace_of(&["wombatitis"]);
    scratch.run(&["undo"]);
    assert_eq!(files(&scratch.inbox), ["download.txt"]);
}

#[test]
fn what_an_earlier_version_stored_is_redacted_again() {
    let scratch = Scratch::new();
    scratch.download("Untitled.txt", "Sowing plan for the north field\n\nBarley in April, and oats in May.");
    scratch.download("logins of mine.txt", "Notes on the lambing shed\n\nStraw, lamps and iodine.");
    scratch.download("welcome note.txt", "Welcome to the cottage\n\nThe bins go out on Monday.");
    scratch.tidy(&[]);
    // What version 0.1.0 made of a seed phrase, an export and a letter.
    let store = scratch.store();
    for filing in store.undoable().unwrap() {
        let text = match filing.file.origin.file_name().unwrap().to_str().unwrap() {
            "Untitled.txt" => SEED,
            "logins of mine.txt" => "url\tusername\tpassword\ndairy.example\tjo\totterpond",
            _ => "Welcome to the cottage\nThe bins go out on Monday.\nMot de passe : stoatden",
        };
        if text == SEED {
            let title = "Lunar oyster pencil quantum rabbit salmon";
            let place = filing.file.place.with_file_name(format!("{title}.txt"));
            fs::rename(&filing.file.place, &place).unwrap();
            store.follow(filing.id, &place, filing.file.stamp).unwrap();
            store.drop_description(filing.id, title).unwrap();
        }
        if text.contains("stoatden") {
            store.drop_description(filing.id, "cottage stoatden bins").unwrap();
        }
        let file = store.filing(filing.id).unwrap().unwrap().file;
        nisse_recall::index_document(&store, filing.id, &file, filing.at, text).unwrap();
        store.set_standing(filing.id, Standing::Read, file.stamp).unwrap();
    }
    drop(store);
    let database = rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap();
    database.execute("UPDATE filings SET owners_name = NULL, owners_place = NULL", []).unwrap();
    drop(database);
    scratch.note_screen("PIN: 482916", "Household notes\nUnlock code: 735204");
    scratch.run(&["jobs", "run", "index"]);
    scratch.run(&["backup"]);
    assert!(scratch.traces("735204").iter().any(|file| file.ends_with("whole.db")));
    scratch.store().set_note(Note::RedactionOwed, Some(jiff::Timestamp::UNIX_EPOCH)).unwrap();

    scratch.shell("mv Downloads/sorted away");
    let problems = scratch.status()["problems"].to_string();
    assert!(problems.contains("Untitled.txt: nisse named it after a secret in it, and cannot"), "{problems}");
    scratch.shell("mv away Downloads/sorted");
    let problems = scratch.status()["problems"].to_string();
    assert!(problems.contains("Untitled.txt: nisse had named it after a secret"), "{problems}");
    scratch.assert_no_trace_of(&["oyster", "otterpond", "dairy.example", "stoatden", "482916", "735204"]);
    assert!(scratch.path("home/data/backups/whole.db").exists());
    assert!(scratch.run(&["recall", "--words", "household"]).contains("Unlock code: [redacted]"));
    assert!(scratch.run(&["recall", "--words", "cottage"]).contains("welcome note.txt"));
    scratch.run(&["correct", "Untitled.txt", "personal"]);
    assert_eq!(scratch.status()["problems"], json!([]));
    assert_eq!(scratch.json_lines(&["undo"]).len(), 3);
}
