//! Sync, with real solstone servers.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use nisse_capture::{Recording, sync};
use nisse_settings::{Capture, Paths};
use nisse_solstone::Client;
use nisse_store::Store;
use serde_json::{Value, json};

use crate::solstone_server::{Bottleneck, Media, Server, media};
use crate::support::{Running, Scratch, eventually, snapshot, text};

/// Media is kept, and no transcript is waited for.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    for (key, value) in [("capture.stream", "desk"), ("capture.transcribe", "false"), ("solstone.retention", "0s")] {
        scratch.set(key, value);
    }
    scratch
}

fn captures(scratch: &Scratch) -> PathBuf {
    scratch.path("home/data/captures")
}

/// Makes a segment whose bytes follow from `seed`. Servers do not look inside media.
fn fill(folder: &Path, seed: &str, bytes: usize) {
    fs::create_dir_all(folder).unwrap();
    for name in ["audio.flac", "center_DP-1_screen.webm"] {
        let mut noise = DefaultHasher::new();
        let words = (0..bytes / 8).flat_map(|number| {
            (seed, name, number).hash(&mut noise);
            noise.finish().to_le_bytes()
        });
        fs::write(folder.join(name), words.collect::<Vec<_>>()).unwrap();
    }
}

fn shelve(scratch: &Scratch, place: &str) {
    fill(&captures(scratch).join(place), place, 4000);
}

fn standing(scratch: &Scratch) -> Value {
    scratch.json_lines(&["solstone", "status"]).remove(0)
}

fn await_confirmed(scratch: &Scratch, segments: usize) {
    eventually("the segments are confirmed", || (standing(scratch)["confirmed"]["segments"] == segments).then_some(()));
}

fn await_problem(scratch: &Scratch, words: &str) {
    eventually(words, || scratch.status()["problems"].to_string().contains(words).then_some(()));
}

#[track_caller]
fn assert_same(one: &Media, other: &Media) {
    assert_eq!(one.keys().collect::<Vec<_>>(), other.keys().collect::<Vec<_>>());
    assert!(one == other && !one.is_empty(), "the bytes differ");
}

/// Kills nisse in one upload, and the server in another.
fn survives_kills(server: &mut Server) -> (Scratch, Bottleneck) {
    let (scratch, relay) = (scratch(), Bottleneck::to(server));
    scratch.set("solstone.retry_delays_seconds", "3600");
    let said = scratch.run(&["solstone", "setup", &relay.url]);
    assert!(said.contains("nothing in it is redacted") && said.contains(&relay.url), "{said}");
    fill(&captures(&scratch).join("20260301/desk/090000_300"), "long", Bottleneck::WIDTH);
    shelve(&scratch, "20260302/desk/090000_300");

    drop(relay.stall(|| scratch.daemon()));
    assert!(server.media().keys().all(|name| name.starts_with("20260302")), "the newest goes first");
    let _daemon = relay.stall(|| scratch.daemon());
    server.kill();
    await_problem(&scratch, "sync is held up");
    assert_eq!(standing(&scratch)["backlog"], json!({ "segments": 1, "bytes": 2 * Bottleneck::WIDTH }));
    assert!(scratch.refused(&["solstone", "sync"]).contains("Last error"));

    server.start();
    scratch.set("solstone.retry_delays_seconds", "1");
    await_confirmed(&scratch, 2);
    scratch.await_status("/problems", json!([]));
    assert_same(&server.media(), &media(&captures(&scratch)));
    let uploads = Store::open(&scratch.path("home/data/nisse.db")).unwrap().uploads().unwrap();
    assert_eq!(uploads.iter().map(|upload| upload.bytes).collect::<Vec<_>>(), [0, 0], "one row each, on loopback");

    let account = sync::load_account(&Paths::under(&scratch.path("home"))).unwrap();
    let event = sync::status_event(&Recording::default(), &sync::device(&Capture::default()), Timestamp::now());
    assert_eq!(Client::new(account).event(&event), Ok(()));
    (scratch, relay)
}

#[test]
fn solstone_v1_survives_kills_twins_and_collisions() {
    let mut server = Server::old();
    let (scratch, relay) = survives_kills(&mut server);
    let before = server.media();
    scratch.run(&["solstone", "setup", &relay.url]);
    assert_eq!(server.observers().len(), 1, "a key that works is kept");

    // The server calls the same bytes a duplicate, and never lists their key.
    fill(&captures(&scratch).join("20260302/desk/100000_300"), "20260302/desk/090000_300", 4000);
    fill(&server.chronicle().join("20260303/desk/090000_300"), "a stranger's", 4000);
    shelve(&scratch, "20260303/desk/090000_300");
    assert!(scratch.run(&["solstone", "sync"]).starts_with("Sent 2 segments"));
    assert_eq!(server.media().len(), before.len() + 4);

    scratch.set("solstone.retention", "1d");
    assert!(scratch.run(&["solstone", "sync"]).contains("removed 4"));
    assert_eq!((media(&captures(&scratch)).len(), server.media().len()), (0, before.len() + 4));

    // A command waits for the daemon's upload, and the daemon's end does not.
    let long = captures(&scratch).join("20260304/desk/090000_300");
    fill(&long, "forgotten", Bottleneck::WIDTH);
    let mut daemon = relay.stall(|| scratch.daemon());
    let log = scratch.path("sync.log");
    let mut command = Running::start(
        scratch.command(&["solstone", "sync"]).stdout(Stdio::null()).stderr(File::create(&log).unwrap()),
    );
    eventually("the command waits", || fs::read_to_string(&log).unwrap().contains("under way").then_some(()));
    relay.stall(|| {
        assert!(Command::new("kill").arg(daemon.0.id().to_string()).status().unwrap().success());
        assert!(eventually("the daemon has ended", || daemon.0.try_wait().unwrap()).success());
    });
    // A segment that is forgotten in the middle of its upload is no failure.
    fs::remove_dir_all(long).unwrap();
    server.kill();
    assert!(command.0.wait().unwrap().success());
    // It may only be that its disk has gone, so what was left to transcribe still is.
    let store = Store::open(&scratch.path("home/data/nisse.db")).unwrap();
    let row = || store.segment_at("20260304/desk/090000_300").unwrap().unwrap();
    assert_eq!((row().bytes, row().unheard_from), (0, None));
    store.set_media_back(&nisse_store::Segment { bytes: 1, ..row() }).unwrap();
    assert_eq!(row().unheard_from, Some(Duration::ZERO));
}

#[test]
fn solstone_v2_survives_kills_and_says_when_the_key_is_revoked() {
    let mut server = Server::recent();
    let (scratch, _relay) = survives_kills(&mut server);
    server.revoke();
    shelve(&scratch, "20260303/desk/090000_300");
    let _daemon = scratch.daemon();
    await_problem(&scratch, "solstone setup");
    let standing = standing(&scratch);
    assert_eq!((&standing["breaker"]["cause"], &standing["backlog"]["segments"]), (&json!("credentials"), &json!(1)));

    scratch.run(&["solstone", "setup", &server.url()]);
    await_confirmed(&scratch, 3);
    scratch.await_status("/problems", json!([]));
    assert_same(&server.media(), &media(&captures(&scratch)));
}

#[test]
fn solstone_over_a_paired_link_pauses_and_removes_only_what_the_server_holds() {
    let (server, scratch) = (Server::recent(), scratch());
    let places = ["090000_300", "090500_300", "091000_300"].map(|key| format!("20260301/desk/{key}"));
    places.iter().for_each(|place| shelve(&scratch, place));
    let daemon = scratch.daemon();
    scratch.run(&["pause"]);
    fs::write(scratch.path("link"), server.pair_link()).unwrap();
    let mut setup = scratch.command(&["solstone", "setup", "-"]);
    let output = setup.stdin(File::open(scratch.path("link")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let account = scratch.path("home/data/solstone/account.json");
    assert_eq!(account.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let has_thread = || {
        let mut threads = fs::read_dir(format!("/proc/{}/task", daemon.0.id())).unwrap().flatten();
        threads.any(|thread| fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name == "sync\n"))
    };
    eventually("sync has a thread", || has_thread().then_some(()));
    assert_eq!((&standing(&scratch)["backlog"]["segments"], server.media().len()), (&json!(3), 0));
    scratch.run(&["resume"]);
    await_confirmed(&scratch, 3);
    let sent = media(&captures(&scratch));
    assert_same(&server.media(), &sent);
    scratch.run(&["solstone", "disconnect"]);
    eventually("the thread has ended", || (!has_thread()).then_some(()));
    drop(daemon);

    assert!(scratch.refused(&["solstone", "setup", &server.pair_link()]).contains("revoke that observer"));
    server.revoke();
    scratch.run(&["solstone", "setup", &server.pair_link()]);
    scratch.set("solstone.retention", "1d");
    scratch.set("capture.transcribe", "true");
    assert!(scratch.run(&["solstone", "sync"]).contains("removed 0"), "they await transcription");
    assert_same(&server.media(), &sent);

    let changed = format!("{}/audio.flac", places[0]);
    fs::write(captures(&scratch).join(&changed), vec![7; 4000]).unwrap();
    server.lose("20260301", "090500_300");
    scratch.set("capture.transcribe", "false");
    let said = scratch.run(&["solstone", "sync"]);
    assert!(said.starts_with("Sent 2 segments") && said.contains("removed 1"), "{said}");
    let (here, there) = (media(&captures(&scratch)), server.media());
    assert_eq!((here.len(), &here[&changed]), (4, &vec![7; 4000]));
    assert!(sent.values().chain(here.values()).all(|bytes| there.values().any(|held| held == bytes)));
}

#[test]
fn solstone_keeps_what_is_refused_and_tries_it_again_when_asked() {
    let (server, scratch) = (Server::recent(), scratch());
    let place = "20260301/desk/090000_300";
    shelve(&scratch, place);
    shelve(&scratch, "20260301/desk/080000_300");
    let malformed = captures(&scratch).join(place).join("audio.jsonl");
    fs::write(&malformed, "not JSON").unwrap();
    scratch.run(&["solstone", "setup", &server.url()]);
    scratch.set("solstone.retention", "1d");
    assert!(scratch.refused(&["solstone", "sync"]).contains(place));
    assert_eq!(standing(&scratch)["refusals"][0]["segment"], place);
    assert!(media(&captures(&scratch)).keys().map(|name| name.starts_with(place)).eq([true, true]));
    fs::remove_file(malformed).unwrap();
    assert!(scratch.run(&["solstone", "sync"]).starts_with("Sent 1 segment"));
}

#[test]
fn solstone_passes_over_a_segment_that_always_meets_500_and_then_gives_it_up() {
    use std::os::unix::fs::PermissionsExt;
    let (server, scratch) = (Server::recent(), scratch());
    let place = "20260302/desk/090000_300";
    [place, "20260301/desk/080000_300"].iter().for_each(|place| shelve(&scratch, place));
    let unwritable = server.chronicle().join("20260302");
    fs::create_dir_all(&unwritable).unwrap();
    fs::set_permissions(&unwritable, PermissionsExt::from_mode(0o500)).unwrap();
    scratch.run(&["solstone", "setup", &server.url()]);
    scratch.set("solstone.max_attempts", "2");
    scratch.set("solstone.retry_delays_seconds", "[3600]");
    let daemon = scratch.daemon();
    await_confirmed(&scratch, 1);
    assert_eq!(standing(&scratch)["backlog"]["segments"], 1);

    // The count outlives the daemon.
    drop(daemon);
    std::thread::sleep(std::time::Duration::from_secs(5));
    let _daemon = scratch.daemon();
    let refusal = eventually("it is given up", || standing(&scratch)["refusals"].get(0).cloned());
    assert!(refusal["segment"] == place && refusal["reason"].to_string().contains("answered 500"), "{refusal}");
    fs::set_permissions(&unwritable, PermissionsExt::from_mode(0o700)).unwrap();
    assert!(scratch.run(&["solstone", "sync"]).starts_with("Sent 1 segment"));
}

#[test]
fn solstone_refuses_a_relay_link() {
    let scratch = scratch();
    let said = scratch.refused(&["solstone", "setup", &format!("https://go.solstone.app/p#0R{}", "0".repeat(62))]);
    assert!(said.contains("relay"), "{said}");
    assert_eq!(standing(&scratch), json!({ "server": null }));
    assert!(scratch.refused(&["solstone", "sync"]).contains("nisse solstone setup"));
}

#[test]
fn solstone_import_takes_everything_once_and_changes_no_original() {
    let (server, scratch) = (Server::old(), Scratch::new());
    let theirs = scratch.path(".local/share/solstone-linux");
    let key = server.call("POST", "observer/api/create", &json!({ "name": "desk" }))["key"].clone();
    let config = json!({
        "server_url": server.url(), "key": key, "stream": "desk", "segment_interval": 120,
        "cache_retention_days": -1, "sync_retry_delays": [7, 9], "capture_framerate": 2, "start_paused": false,
    });
    fs::create_dir_all(theirs.join("config")).unwrap();
    fs::write(theirs.join("config/config.json"), config.to_string()).unwrap();
    fs::write(theirs.join("config/restore_token"), "a-token\n").unwrap();
    let day = theirs.join("captures/20260301/desk");
    for name in ["090000_300", "090500_300", "091000.incomplete", "091500_300.failed", "092000.incomplete"] {
        fill(&day.join(name), name, 4000);
    }
    let orphan = day.join("091000.incomplete");
    for path in orphan.read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([orphan.clone()]) {
        File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }
    shelve(&scratch, "20260301/desk/090500_300");
    scratch.set("capture.framerate", "3");
    let (originals, ours) = (snapshot(&theirs), media(&captures(&scratch)));
    let setting = |key| scratch.run(&["config", "get", key]).trim().to_owned();

    assert!(scratch.refused(&["solstone", "import", "--dry-run"]).contains("Took 1 segment and 2 unfinished"));
    assert_same(&media(&captures(&scratch)), &ours);
    assert_eq!((setting("capture.stream").as_str(), standing(&scratch)), ("", json!({ "server": null })));

    let said = scratch.refused(&["solstone", "import", "--no-transcripts"]);
    for words in ["Took 1 segment and 2 unfinished", "a different segment", "seems to be recording", "originals stay"] {
        assert!(said.contains(words), "{words}: {said}");
    }
    let keys = ["capture.segment_seconds", "capture.framerate", "solstone.retention", "capture.enabled"];
    assert_eq!(keys.map(setting), ["120", "3", "0s", "false"]);
    assert!(fs::read_to_string(scratch.path("home/state/screencast.json")).unwrap().contains("a-token"));
    let mut expected = media(&theirs.join("captures"));
    expected.retain(|name, _| !name.contains("092000"));
    expected.extend(ours);
    assert_same(&media(&captures(&scratch)), &expected);
    let store = Store::open(&scratch.path("home/data/nisse.db")).unwrap();
    let unheard = |key| store.segment_at(&format!("20260301/desk/{key}")).unwrap().unwrap().unheard_from.is_some();
    assert_eq!(["090000_300", "090500_300"].map(unheard), [false, true]);

    scratch.run(&["solstone", "sync"]);
    expected.retain(|name, _| name.contains("_300/"));
    assert_same(&server.media(), &expected);

    // As recovery would.
    let taken = captures(&scratch).join("20260301/desk/091000.incomplete");
    fs::write(taken.join("audio.flac"), "mended").unwrap();
    fs::rename(&taken, taken.with_file_name("091000_5")).unwrap();
    assert!(scratch.refused(&["solstone", "import"]).contains("Took 0 segments and 0 unfinished"));
    assert!(snapshot(&theirs) == originals);
}
