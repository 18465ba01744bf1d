//! `nisse run`, without a desktop.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::support::{Running, Scratch, eventually, files, sample, snapshot, stat_field};

#[test]
fn it_files_what_is_there_and_what_arrives_and_not_what_was_undone() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "1");
    scratch.download("1.pdf", sample("invoice.pdf"));
    let daemon = scratch.daemon();
    scratch.await_status("/filed", 1);
    fs::write(scratch.inbox.join("2.md"), sample("plan.md")).unwrap();
    scratch.await_status("/filed", 2);
    let status = scratch.await_status("/gate/state", "resting");
    assert_eq!(
        (&status["classifier"], &status["bytes_uploaded"], &status["yields"]),
        (&"embedded".into(), &0.into(), &0.into())
    );
    assert!(status["gate"]["cpu"].is_null(), "nothing is sampled at rest");
    assert!(scratch.run(&["status"]).contains("no desktop, so going by CPU and terminal activity"));

    // Neither editing, renaming nor a restart makes an undone file new.
    scratch.run(&["undo"]);
    fs::write(scratch.inbox.join("2.md"), "edited").unwrap();
    File::open(scratch.inbox.join("2.md")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(daemon);
    fs::rename(scratch.inbox.join("1.pdf"), scratch.inbox.join("mine.pdf")).unwrap();
    scratch.download("1.pdf", sample("paper.pdf"));
    let _daemon = scratch.daemon();
    scratch.await_status("/filed", 1);
    scratch.await_status("/gate/state", "resting");
    assert_eq!(files(&scratch.inbox), ["2.md", "mine.pdf", "sorted/reference/How Mosses Survive Drying Out.pdf"]);
}

#[test]
fn an_open_file_is_filed_once_it_is_closed() {
    let scratch = Scratch::new();
    let reader = Running::start(
        Command::new("sleep").arg("600").stdin(File::open(scratch.download("1.md", sample("plan.md"))).unwrap()),
    );
    let _daemon = scratch.daemon();
    scratch.await_status("/inboxes/0/left_alone", 1);
    drop(reader);
    scratch.await_status("/filed", 1);
}

#[test]
fn a_pause_freezes_the_workers_and_outlives_a_restart_and_no_worker_outlives_the_daemon() {
    let scratch = Scratch::new();
    scratch.download_scans(30);
    let daemon = scratch.daemon();
    scratch.await_working(&daemon);
    scratch.run(&["pause"]);
    let workers = scratch.await_frozen(&daemon);
    assert_eq!(scratch.await_status("/yields", 1)["gate"]["reason"], "paused");
    assert!(scratch.json_lines(&["log"]).iter().any(|line| line["event"] == "yield" && line["reason"] == "paused"));

    drop(daemon);
    eventually("the workers are gone", || {
        workers.iter().all(|pid| stat_field(*pid, 0).is_none_or(|state| state == "Z")).then_some(())
    });
    let _daemon = scratch.daemon();
    scratch.await_status("/gate/obstacle", "paused");
    scratch.run(&["pause", "1s"]);
    scratch.await_status("/filed", 30);
}

#[test]
fn a_file_that_changes_while_it_is_read_is_read_again() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    scratch.download_scans(30);
    let daemon = scratch.daemon();
    scratch.await_working(&daemon);
    scratch.run(&["pause"]);
    scratch.await_frozen(&daemon);
    let in_hand = eventually("a file is in hand", || {
        scratch.status()["in_hand"].as_str().map(str::to_owned).filter(|path| fs::exists(path).unwrap())
    });
    fs::write(&in_hand, sample("paper.pdf")).unwrap();
    scratch.run(&["resume"]);
    scratch.await_status("/filed", 30);
    assert_eq!(files(&scratch.inbox.join("sorted/reference")), ["How Mosses Survive Drying Out.png"]);
}

#[test]
fn a_busy_program_stops_the_work_unless_it_is_exempt_and_our_own_work_never_does() {
    let scratch = Scratch::alone();
    scratch.set("gate.max_other_cores", "0.5");
    scratch.download_scans(400);
    let daemon = scratch.daemon();
    // Seldom, as asking is itself a foreign load.
    eventually("it works hard and unhindered", || {
        std::thread::sleep(std::time::Duration::from_millis(700));
        let gate = scratch.status()["gate"].take();
        (gate["state"] == "working" && gate["cpu"]["ours"].as_f64() > Some(0.6)).then_some(())
    });

    let busy = || Running::start(Command::new("sha1sum").arg("/dev/zero").stdout(Stdio::null()));
    let load = busy();
    let status = scratch.await_status("/gate/obstacle", "cpu");
    assert!(status["gate"]["reason"].as_str().unwrap().starts_with("other programs are busy"));
    scratch.await_frozen(&daemon);
    drop(load);
    let slowly_await = |state: &str| {
        eventually(state, || {
            std::thread::sleep(std::time::Duration::from_millis(700));
            (scratch.status()["gate"]["state"] == state).then_some(())
        })
    };
    slowly_await("working");
    assert!(scratch.status()["yields"].as_u64() >= Some(1));

    let _load = busy();
    slowly_await("waiting");
    scratch.set("gate.exempt_programs", "sha1sum");
    slowly_await("working");
}

#[test]
fn settings_apply_without_a_restart_and_a_wrong_one_keeps_the_old() {
    let scratch = Scratch::new();
    scratch.set("web.listen", "127.0.0.1:0");
    scratch.set("filing.ignore", "*.md");
    scratch.download("1.md", sample("plan.md"));
    // With no inbox named, it is the downloads folder.
    let _daemon = Running::start(&mut scratch.command(&["run"]));
    scratch.await_status("/inboxes/0/left_alone", 1);

    let (file, right) =
        (scratch.path("home/config.toml"), fs::read_to_string(scratch.path("home/config.toml")).unwrap());
    fs::write(&file, right.replace("idle_seconds = 0", "idle_seconds = 'soon'")).unwrap();
    let problem = eventually("a problem shows", || scratch.status()["problems"][0].as_str().map(str::to_owned));
    assert!(problem.contains("line 2: gate.idle_seconds"), "{problem}");
    fs::write(&file, right).unwrap();

    fs::create_dir(scratch.path("Scans")).unwrap();
    fs::rename(scratch.download("2.pdf", sample("paper.pdf")), scratch.path("Scans/2.pdf")).unwrap();
    scratch.set("filing.into", "~/Archive");
    scratch.set("filing.inboxes", "~/Downloads, ~/Scans");
    scratch.set("filing.ignore", "");
    scratch.await_status("/filed", 2);
    assert_eq!(
        files(&scratch.path("Archive")),
        ["reference/How Mosses Survive Drying Out.pdf", "work/Warehouse Move Project Plan.md"]
    );

    scratch.set("web.listen", "127.0.0.2:0");
    let moved = eventually("the API moves", || {
        Some(scratch.status()).filter(|status| status["url"].to_string().contains("127.0.0.2"))
    });
    assert_eq!(moved["problems"], serde_json::json!([]));
}

#[test]
fn a_killed_daemons_address_is_gone_before_the_next_seems_to_run() {
    let scratch = Scratch::new();
    drop(scratch.daemon());
    let paths = nisse_settings::Paths::under(&scratch.path("home"));
    assert!(paths.daemon_url().exists());
    // This keeps the next one from ever taking the lock for itself.
    let lock = std::fs::File::open(paths.daemon_lock()).unwrap();
    lock.lock_shared().unwrap();
    scratch.refused(&["run", "--listen", "127.0.0.1:0"]);
    assert!(!paths.daemon_url().exists());
}

#[test]
fn there_is_one_daemon_and_it_ends_cleanly() {
    let scratch = Scratch::new();
    assert!(scratch.refused(&["run", "--listen", "0.0.0.0:0"]).contains("must be a loopback address"));
    assert!(scratch.refused(&["run", "--inbox", "Nowhere"]).contains("cannot open Nowhere"));
    scratch.download_scans(30);
    let before = snapshot(&scratch.inbox);
    let mut daemon = scratch.daemon();
    assert!(scratch.refused(&["run", "--listen", "127.0.0.1:0"]).contains("already running"));
    scratch.await_working(&daemon);
    assert!(Command::new("kill").arg(daemon.0.id().to_string()).status().unwrap().success());
    assert!(daemon.0.wait().unwrap().success());
    let status = scratch.status();
    assert_eq!((&status["running"], &status["gate"]["state"]), (&false.into(), &"resting".into()));
    scratch.run(&["undo", "--all"]);
    assert_eq!(snapshot(&scratch.inbox), before);
}

#[test]
fn a_file_that_was_dragged_back_or_undone_stays_through_an_editors_backup_and_a_trip_away() {
    let scratch = Scratch::new();
    scratch.download("1.md", sample("plan.md"));
    scratch.download("2.pdf", sample("paper.pdf"));
    let filed = scratch.tidy(&[]);
    fs::rename(filed["2.pdf"]["to"].as_str().unwrap(), scratch.inbox.join("dragged.pdf")).unwrap();
    scratch.run(&["undo", "1.md"]);
    fs::rename(scratch.inbox.join("1.md"), scratch.inbox.join("1.md~")).unwrap();
    scratch.download("1.md", "edited");
    fs::rename(scratch.inbox.join("dragged.pdf"), scratch.path("away.pdf")).unwrap();
    let _daemon = scratch.daemon();
    scratch.await_status("/inboxes/0/left_alone", 2);
    fs::rename(scratch.path("away.pdf"), scratch.inbox.join("back.pdf")).unwrap();
    scratch.await_status("/inboxes/0/left_alone", 3);
    assert_eq!(files(&scratch.inbox), ["1.md", "1.md~", "back.pdf"]);
}

#[test]
fn an_inbox_that_is_its_own_category_folder_comes_to_rest() {
    let scratch = Scratch::new();
    scratch.set("categories.work.folder", "~/Downloads");
    scratch.download("1.md", sample("plan.md"));
    let _daemon = scratch.daemon();
    eventually("it puts the file off", || {
        scratch.status()["gate"]["reason"].as_str()?.contains("tried again").then_some(())
    });
    assert_eq!(files(&scratch.inbox), ["1.md"]);
}

#[test]
fn when_the_model_cannot_be_downloaded_keywords_serve_and_status_says_why() {
    let scratch = Scratch::new();
    scratch.set("embedding.folder", "");
    scratch.download("1.pdf", sample("invoice.pdf"));
    let _daemon = scratch.daemon();
    let status = scratch.await_status("/filed", 1);
    assert_eq!(status["classifier"], "fallback");
    assert!(status["problems"][0].as_str().unwrap().ends_with("HF_HUB_OFFLINE is set"), "{status}");
}
