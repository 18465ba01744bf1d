//! What was said is shown, and forgetting reaches capture.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_capture::Shelf;
use nisse_settings::Paths;
use nisse_store::{Activity, Doing, Entry, LocalTime, Origin, Parcel, Passage, Side, Source, Store, Upload};
use serde_json::{Value, json};

use crate::desktops::inside;
use crate::support::{Scratch, eventually, text};

const DAY: &str = "2026-03-14";

fn at(clock: &str) -> Timestamp {
    TimeZone::system().to_timestamp(format!("{DAY}T{clock}").parse().unwrap()).unwrap()
}

struct Tapes {
    scratch: Scratch,
    paths: Paths,
    store: Store,
}

impl Tapes {
    /// Four segments in a row, of which the last has no video. Each file holds its folder's name.
    fn new() -> Self {
        let scratch = Scratch::new();
        let paths = Paths::under(&scratch.path("home"));
        paths.create().unwrap();
        let tapes = Self { store: Store::open(&paths.database()).unwrap(), scratch, paths };
        for name in ["090000_300", "090500_300", "091000_300"] {
            tapes.shelve(name, &["audio.flac", "center_DP-1_screen.webm"]);
        }
        tapes.shelve("091500_300", &["audio.flac"]);
        assert_eq!(tapes.take_stock(), 4);
        tapes.say("09:01:00", Side::Microphone, "a [link](http://a) to <b>yttrium</b>");
        tapes.say("09:04:57", Side::Speakers, "the code word is purple");
        tapes.say("09:04:58", Side::Microphone, "mhm");
        tapes.say("09:05:01", Side::Speakers, "xylograph, remember it");
        tapes.say("09:16:30", Side::Microphone, "a quokka went home");
        tapes
    }

    fn shelve(&self, name: &str, files: &[&str]) {
        let folder = self.paths.captures().join("20260314/desk").join(name);
        fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|file| fs::write(folder.join(file), format!("media of {name}")).unwrap());
        let written = at(&format!("{}:{}:{}", &name[..2], &name[2..4], &name[4..6])) + 1.minute();
        for path in files.iter().map(|file| folder.join(file)).chain([folder.clone()]) {
            File::open(path)
                .unwrap()
                .set_modified(UNIX_EPOCH + Duration::from_secs(written.as_second().cast_unsigned()))
                .unwrap();
        }
    }

    fn take_stock(&self) -> usize {
        Shelf::new(&self.paths).take_stock(&self.store).unwrap()
    }

    fn say(&self, clock: &str, side: Side, words: &str) {
        let (at, segment) = (at(clock), self.store.segment_covering(at(clock)).unwrap().unwrap().id);
        let passage =
            Passage { id: 0, segment, at: LocalTime::new(at, &TimeZone::system()), ended: at + 2.seconds(), side };
        let (subject, text) = (Source::Passages.record(self.store.add_passage(&passage).unwrap()), words.to_owned());
        let entry = Entry { subject, origin: Origin::Speech, at, app: String::new(), title: String::new(), text };
        nisse_recall::index(&self.store, &entry, "").unwrap();
        self.store.set_unheard(segment, None).unwrap();
    }

    fn forget(&self, words: &[&str]) -> Value {
        self.scratch.json_lines(&[&["forget"], words].concat()).remove(0)
    }

    fn holds(&self, words: &str) -> bool {
        Command::new("grep").args(["-rqiaF", words]).arg(self.scratch.path("home")).status().unwrap().success()
    }

    fn left(&self) -> Vec<String> {
        let folders = fs::read_dir(self.paths.captures().join("20260314/desk")).into_iter().flatten();
        let mut names: Vec<_> = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn speech_is_shown_found_and_cited_on_a_day_that_has_nothing_else() {
    let tapes = Tapes::new();
    assert!(tapes.scratch.run(&["journal", "show", DAY]).contains("### 09:16\n[MICROPHONE] a quokka went home\n"));
    let hit = tapes.scratch.json_lines(&["recall", "--words", "quokka"]).remove(0);
    let segment = tapes.store.segment_at("20260314/desk/091500_300").unwrap().unwrap().id;
    assert_eq!(
        json!([hit["source"], hit["side"], hit["segment"], hit["offset_seconds"]]),
        json!(["speech", "microphone", segment, 90.0])
    );
    (0..5).for_each(|number| tapes.say(&format!("09:17:0{number}"), Side::Speakers, &format!("quokka {number}")));
    assert_eq!(tapes.scratch.run(&["recall", "--words", "quokka"]).matches("from the speakers").count(), 5);
    assert!(tapes.scratch.run(&["ask", "yttrium"]).contains("this was heard from the microphone"));

    let log = tapes.paths.journal().join(format!("{DAY}.md"));
    fs::create_dir_all(tapes.paths.journal()).and(fs::write(&log, "stale")).unwrap();
    tapes.forget(&["nothing at all"]);
    let first = "### 09:01\n[MICROPHONE] a \\[link\\](http://a) to \\<b>yttrium\\</b>\n\n";
    assert!(fs::read_to_string(&log).unwrap().starts_with(first));

    tapes.scratch.set("journal.retention", "1d");
    tapes.scratch.run(&["jobs", "run", "upkeep"]);
    assert!(!log.exists() && tapes.store.journal_days().unwrap().is_empty());
    assert_eq!((tapes.left().len(), tapes.store.segments_kept(Timestamp::MAX).unwrap().len()), (4, 4));
}

#[test]
fn a_time_takes_every_folder_that_overlaps_it_and_names_the_servers_copies() {
    let tapes = Tapes::new();
    for segment in tapes.store.segments_kept(Timestamp::MAX).unwrap() {
        let (drawn_from, receiver) = ([segment.time().start, segment.time().end], "solstone".to_owned());
        let upload =
            Upload { at: Timestamp::now(), receiver, parcel: Parcel::Segment, drawn_from, file: None, bytes: 9 };
        tapes.store.add_upload(&upload).unwrap();
    }
    for name in ["091930.incomplete", "092100.failed", "092200_30.failed", "092300_60", "093000.failed"] {
        tapes.shelve(name, &["audio.flac"]);
    }
    tapes.scratch.run(&["ask", "quokka"]);
    let range = ["--since", "2026-03-14T09:19:50", "--until", "2026-03-14T09:25:00"];
    let preview = tapes.forget(&[&range[..], &["--dry-run"]].concat());
    assert_eq!(tapes.left().len(), 9);
    let gone = tapes.forget(&range);
    assert_eq!(gone, preview);
    assert_eq!(
        json!([gone["segments"], gone["passages"], gone["messages"], gone["uploaded"][0]["times"]]),
        json!([5, 1, 1, 1])
    );
    assert_eq!(tapes.left(), ["090000_300", "090500_300", "091000_300", "093000.failed"]);
    assert!(!tapes.holds("went home") && !tapes.holds("media of 092") && !tapes.holds("091500_300"));
    assert!(tapes.holds("yttrium") && tapes.take_stock() == 0);
}

#[test]
fn a_phrase_takes_the_segments_that_it_runs_across() {
    let tapes = Tapes::new();
    let told = tapes.scratch.run(&["forget", "Purple xylograph"]);
    for part in ["2 whole capture segments, 4 transcribed passages", "Video stays in 1 segment", "not transcribed"] {
        assert!(told.contains(part), "{told}");
    }
    assert_eq!(tapes.left(), ["091000_300", "091500_300"]);
    assert!(!tapes.holds("xylograph") && !tapes.holds("media of 090") && tapes.holds("quokka"));
}

#[test]
fn an_app_takes_the_video_that_covers_its_time() {
    let tapes = Tapes::new();
    let activity = Activity { app: "Qwerchat".into(), app_id: "q".into(), title: "Ann".into(), ..Doing::Window.into() };
    let span = tapes.store.begin_span(LocalTime::new(at("09:12:00"), &TimeZone::system()), &activity).unwrap();
    tapes.store.extend_span(span, at("09:12:00") + Duration::from_secs(300), false).unwrap();
    let gone = tapes.forget(&["--app", "qwer"]);
    assert_eq!(json!([gone["segments"], gone["videos_kept"]]), json!([1, 2]));
    assert_eq!(tapes.left(), ["090000_300", "090500_300", "091500_300"]);
}

#[test]
fn a_folder_that_a_kill_left_set_aside_does_not_come_back_and_is_destroyed() {
    let tapes = Tapes::new();
    let segment = tapes.store.segment_at("20260314/desk/091500_300").unwrap().unwrap();
    Shelf::new(&tapes.paths).set_aside(&[&segment.place]).unwrap();
    tapes.store.erase(nisse_store::Source::Segments.record(segment.id)).unwrap();
    assert!(tapes.take_stock() == 0 && tapes.holds("media of 091500"));
    tapes.scratch.run(&["jobs", "run", "upkeep"]);
    assert!(!tapes.holds("media of 091500"));
}

#[test]
fn media_is_served_whole_by_its_listed_name_and_not_to_the_bridge() {
    let tapes = Tapes::new();
    let segment = tapes.store.segment_at("20260314/desk/091500_300").unwrap().unwrap();
    let (folder, long) = (Shelf::new(&tapes.paths).folder(&segment), "0123456789".repeat(70_000));
    fs::write(folder.join("audio.flac"), &long).unwrap();
    std::os::unix::fs::symlink(tapes.paths.config_file(), folder.join("link.flac")).unwrap();
    let _daemon = tapes.scratch.daemon();
    let url = tapes.scratch.status()["url"].as_str().unwrap().to_owned();
    let [token, bridge] = [&["token"][..], &["token", "--bridge"]].map(|words| tapes.scratch.run(words));
    let get = |token: &str, route: &str| {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let request = agent.get(format!("{url}{route}")).header("Authorization", format!("Bearer {}", token.trim()));
        let mut answer = request.call().unwrap();
        (answer.status().as_u16(), text(&answer.body_mut().read_to_vec().unwrap()))
    };
    let media = |name: &str| format!("/api/media?segment={}&name={name}", segment.id);
    assert!(get(&token, &media("audio.flac")) == (200, long));
    for name in ["..%2F090000_300%2Faudio.flac", "link.flac", ""] {
        assert_eq!(get(&token, &media(name)).0, 404, "{name}");
    }
    for route in [media("audio.flac"), format!("/api/segment?segment={}", segment.id), "/api/segments".to_owned()] {
        assert_eq!([get(&bridge, &route).0, get(&token, &route).0], [401, 200], "{route}");
    }
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let asking = agent.post(format!("{url}/api/chat")).header("Authorization", format!("Bearer {}", token.trim()));
    asking.content_type("application/json").send(json!({"text": "quokka"}).to_string()).unwrap();
    assert!(
        get(&token, "/clippy/state").1.contains("went home") && !get(&bridge, "/clippy/state").1.contains("quokka")
    );
}

#[test]
fn the_open_segment_goes_and_recording_goes_on() {
    let Some(scratch) = inside("x11", "forget::the_open_segment_goes_and_recording_goes_on") else { return };
    scratch.set("capture.audio", "false");
    scratch.set("capture.enabled", "true");
    let _daemon = scratch.daemon();
    let shelf = Shelf::new(&Paths::under(&scratch.path("home")));
    let footage = || shelf.footage(&(Timestamp::MIN..Timestamp::MAX)).unwrap();
    let filmed = || footage().into_iter().find(|one| one.is_open() && shelf.has_video(&one.place).unwrap());
    let first = eventually("a segment has video", filmed);
    assert_ne!(scratch.json_lines(&["forget", "--since", "1h", "--dry-run"])[0]["segments"], 0);
    assert!(footage().iter().any(|one| one.place == first.place));
    scratch.run(&["forget", "--since", "1h"]);
    assert!(footage().iter().all(|one| one.is_open() && one.place != first.place), "{:?}", footage());
    eventually("the next one has video", filmed);
    assert_eq!(scratch.status()["problems"], json!([]));
}
