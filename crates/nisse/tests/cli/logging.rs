//! The log and the bug report: they say enough, and nothing of the owner's.

use std::fs::{self, File};

use crate::desktops::inside;
use crate::support::{Running, Scratch, eventually, text};
use crate::windows::window;

#[test]
fn there_is_a_log_only_on_request_and_it_reaches_the_workers() {
    let scratch = Scratch::new();
    scratch.download("wombat.txt", "Quokka Gardens\nInvoice\nTotal due 31.20");
    scratch.download("wombat2.pdf", "%PDF-1.4\n1 0 obj << /Quokka");
    let log = |flags: &[&str], level: &str| {
        let mut tidy = scratch.command(&[&["tidy", "Downloads", "--dry-run", "--json"], flags].concat());
        text(&tidy.env("RUST_LOG", level).output().unwrap().stderr)
    };
    assert!(!log(&[], "").contains("DEBUG") && !log(&["--verbose"], "warn").contains("DEBUG"));
    for log in [log(&["--verbose"], ""), log(&[], "trace"), log(&[], "nisse_work=debug")] {
        assert!(log.contains("a worker answers"), "{log}");
        assert!(["wombat", "quokka"].iter().all(|word| !log.to_lowercase().contains(word)), "{log}");
    }
}

#[test]
fn no_level_holds_a_title_a_text_or_a_token() {
    let Some(scratch) = inside("x11", "logging::no_level_holds_a_title_a_text_or_a_token") else { return };
    scratch.run(&["enable", "journal"]);
    scratch.download("wombat.txt", "Bilby Gardens\nInvoice\nTotal due 31.20");
    let mut run = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    let _daemon = Running::start(run.env("RUST_LOG", "trace").stderr(File::create(scratch.path("log")).unwrap()));
    let _window = window("Barn", "Echidna notes", 14, "The quokka went home");
    scratch.await_block("Barn");
    scratch.snap_until("quokka");
    eventually("it is filed", || (scratch.status()["filed"] == 1).then_some(()));
    scratch.run(&["ask", "where did the quokka go?"]);

    let log = fs::read_to_string(scratch.path("log")).unwrap();
    for event in ["presence", "windows", "screenshot", "the gate opens", "a worker answers", "/api/chat", "moment"] {
        assert!(log.contains(event), "{event}: {log}");
    }
    for private in ["wombat", "bilby", "echidna", "quokka", &scratch.run(&["token"]).trim().to_lowercase()] {
        assert!(!log.to_lowercase().contains(private), "{private}: {log}");
    }
}

#[test]
fn a_bug_report_names_what_was_changed_and_nothing_of_the_owners() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("wombat")).unwrap();
    scratch.set("filing.inboxes", &serde_json::json!([scratch.path("wombat")]).to_string());
    scratch.set("privacy.excluded_titles", "wombat");
    scratch.set("gate.idle_seconds", "77");
    scratch.run(&["rules", "add", "Wombats", "--name", "*wombat*"]);
    let report = scratch.run(&["doctor", "--report"]);
    for wanted in
        [env!("CARGO_PKG_VERSION"), "tesseract 5", "gate.idle_seconds = 77", "privacy.excluded_titles", "ok    ocr"]
    {
        assert!(report.contains(wanted), "{wanted}: {report}");
    }
    assert!(
        !report.to_lowercase().contains("wombat") && !report.contains(scratch.root.path().to_str().unwrap()),
        "{report}"
    );
}
