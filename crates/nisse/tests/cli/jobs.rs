//! The schedule: digests, fires, and jobs out of service.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use jiff::ToSpan;
use nisse_store::{JobRun, LocalTime, Store};

use crate::desktops::inside;
use crate::support::{Running, Scratch, eventually, sample};

#[test]
fn digests_missed_during_sleep_are_made_up_once() {
    let scratch = Scratch::new();
    scratch.run(&["enable", "journal"]);
    scratch.set("journal.owner_name", "Owner");
    scratch.save_screenshot("shot.png", &sample("receipt.png"));
    scratch.run(&["jobs", "run", "screenshots"]);
    let long_ago =
        JobRun { at: jiff::Timestamp::now() - 50.hours(), milliseconds: 1, failed: false, outcome: String::new() };
    let store = Store::open(&scratch.path("home/data/nisse.db")).unwrap();
    ["digest", "yesterday"].iter().for_each(|job| assert!(!store.add_job_run(job, &long_ago).unwrap()));

    let runs = |job| scratch.json_lines(&["jobs", "history", job]).len();
    let daemon = scratch.daemon();
    eventually("both have run", || (runs("digest") == 2 && runs("yesterday") == 2).then_some(()));
    drop(daemon);
    // The next one comes on time, and has nothing to add.
    let soon = LocalTime { instant: jiff::Timestamp::now() + 4.seconds(), ..LocalTime::now() };
    scratch.set("journal.digest_times", &soon.civil().strftime("%H:%M:%S").to_string());
    let _daemon = scratch.daemon();
    eventually("it runs again", || (runs("digest") == 3).then_some(()));
    assert_eq!(scratch.job("digest")["last_run"]["outcome"], "had nothing new to tell");

    let digests = scratch.json_lines(&["journal", "digests"]);
    let (text, day) = (digests[0]["description"].as_str().unwrap(), &digests[0]["time"].as_str().unwrap()[..10]);
    assert!(digests.len() == 1 && text.starts_with("Good ") && text.contains(", Owner. Since "), "{digests:?}");
    assert!((3..=4).contains(&text.split_inclusive(". ").count()), "{text}");
    let read = |name: &str| std::fs::read_to_string(scratch.path("home/data/journal").join(name)).unwrap();
    assert!(read(&format!("digests/{day}.md")).contains(text));
    assert!(read("yesterday-context.md").contains("holds nothing"));
}

#[test]
fn a_fire_is_notified_once_and_can_be_silenced() {
    let Some(scratch) = inside("x11", "jobs::a_fire_is_notified_once_and_can_be_silenced") else { return };
    let state = scratch.path("state.json");
    std::fs::write(&state, "[1, 2]").unwrap();
    scratch.set("journal.snapshot_file", state.to_str().unwrap());
    scratch.set("journal.read_screen", "false");
    scratch.set("journal.interval", "1s");
    scratch.run(&["enable", "journal"]);
    let mut monitor = Running::start(Command::new("dbus-monitor").arg("member=Notify").stdout(Stdio::piped()));
    let mut heard = BufReader::new(monitor.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    heard.next();

    let _daemon = scratch.daemon();
    eventually("it has failed four times", || {
        scratch.job("moment")["failures"].as_u64().filter(|failures| *failures >= 4)
    });
    assert!(scratch.status()["fires"][0]["last_run"]["outcome"].as_str().unwrap().contains("not a JSON object"));
    assert!(scratch.run(&["doctor"]).contains("these keep failing: moment"));
    assert!(scratch.entries().iter().any(|entry| entry["herald"].as_str().unwrap().contains("one job on fire")));
    scratch.run(&["jobs", "off", "moment"]);
    assert_eq!(scratch.status()["fires"], serde_json::json!([]));
    assert_eq!(std::fs::read_to_string(&state).unwrap(), "[1, 2]");
    drop(monitor);
    assert_eq!(heard.filter(|line| line.contains("job moment keeps failing")).count(), 1);

    std::fs::write(&state, "").unwrap();
    let stopped = scratch.entries().len();
    scratch.run(&["jobs", "on", "moment"]);
    eventually("it is well again", || (scratch.job("moment")["last_run"]["failed"] == false).then_some(()));
    assert!(scratch.entries().len() > stopped);
}

#[test]
fn missions_go_by_priority() {
    let scratch = Scratch::new();
    scratch.run(&["mission", "add", "mend the fence"]);
    scratch.run(&["mission", "add", "pay with 4111 1111 1111 1111", "--priority", "1"]);
    let texts =
        || scratch.json_lines(&["mission", "list"]).iter().map(|mission| mission["text"].clone()).collect::<Vec<_>>();
    assert_eq!(texts(), ["pay with [redacted]", "mend the fence"]);
    scratch.run(&["mission", "done", "2"]);
    assert_eq!(texts(), ["mend the fence"]);
    assert!(scratch.refused(&["mission", "done", "2"]).contains("no open mission 2"));
    assert!(scratch.refused(&["mission", "add", " "]).contains("1 to 200"));
}
