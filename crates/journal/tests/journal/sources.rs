//! Holds every source to export and to forgetting, in the raw bytes of every file.

use jiff::{Timestamp, ToSpan};
use nisse_journal::{Forgetting, add_mission, add_project, assign};
use nisse_store::*;

use crate::support::{House, window};

/// It begins like no other word, so that FTS5 stores it whole.
const WORD: &str = "zorblax";

fn index(house: &House, subject: Record, origin: Origin) {
    let (at, text) = (house.clocks.wall, format!("a {WORD} came by"));
    let entry = Entry { subject, origin, at, app: String::new(), title: String::new(), text };
    nisse_recall::index(&house.store, &entry, "").unwrap();
}

fn add_segment(house: &House, place: &str) -> i64 {
    let (at, place) = (LocalTime::new(house.clocks.wall, &house.zone), place.to_owned());
    let delivery = Delivery::Waiting;
    let segment = Segment { id: 0, place, at, seconds: 60, bytes: 0, unheard_from: None, delivery, refusal: None };
    house.store.add_segment(&segment).unwrap()
}

fn add_filing(store: &Store, now: Timestamp) -> FilingId {
    let verdict = Verdict {
        facts: Facts::default(),
        category: "personal".into(),
        title: format!("A {WORD}"),
        summary: format!("On the {WORD}"),
        confidence: 0.8,
        needs_look: false,
        source: DecidedBy::Embedded,
        grounds: vec![WORD.into()],
    };
    let draft = Draft {
        outcome: Outcome::Filed,
        reason: None,
        origin: "/nowhere/a.txt".into(),
        mode: 0o644,
        target: "/nowhere/sorted".into(),
        place: "/nowhere/sorted/personal/a.txt".into(),
        stamp: Stamp::default(),
        digest: [7; 32],
        verdict,
        read_ms: 1,
    };
    let run = store.start_run(RunKind::Tidy, now).unwrap();
    let intent = store.intend_filing(run, &[(&draft, None)], &[], now).unwrap().remove(0);
    store.complete(&intent, intent.stamp, now).unwrap();
    intent.filing
}

/// Gives a source one row that holds the word.
fn plant(house: &mut House, source: Source) {
    let (now, text) = (house.clocks.wall, format!("mind the {WORD}"));
    let at = LocalTime::new(now, &house.zone);
    let store = &house.store;
    match source {
        Source::Documents => index(house, add_filing(store, now).record(), Origin::Document),
        Source::Corrections => {
            let [party, kind, fact, was] = ["Alder", "", "party", "Alder"].map(str::to_owned);
            store.add_correction(&Correction { id: 0, party, kind, fact, was, value: text }, now).unwrap();
        }
        Source::Spans => {
            house.spend(window("Editor", &text), 120);
            house.observe(None);
        }
        Source::Moments => {
            let id = store.add_moment(&Moment::new(at, window("Editor", "notes"), Vec::new(), Sight::Read)).unwrap();
            index(house, source.record(id), Origin::Moment);
        }
        Source::WindowTexts => house.journal().add_text(at, &window("Editor", "notes"), &text).unwrap(),
        Source::Heartbeats => {
            let span =
                Span { id: 0, began: at, ended: now + 3.seconds(), ongoing: false, activity: window("vim", &text) };
            store.add_heartbeat(&span).unwrap();
        }
        Source::Projects => drop(add_project(store, &text, ProjectRules::default()).unwrap()),
        Source::Assignments => drop(assign(store, now..now + 1.hour(), None, true, &text).unwrap()),
        Source::Digests => drop(store.add_digest(at, now, &text, false).unwrap()),
        Source::Missions => drop(add_mission(store, &text, 1).unwrap()),
        Source::Segments => _ = add_segment(house, &format!("20260601/{WORD}/090000_60")),
        Source::Passages => {
            let segment = add_segment(house, "20260601/desk/090000_60");
            let passage = Passage { id: 0, segment, at, ended: now + 3.seconds(), side: Side::Microphone };
            index(house, source.record(store.add_passage(&passage).unwrap()), Origin::Speech);
        }
        Source::Messages => {
            let (conversation, speaker, sources) = ("shared".into(), Speaker::Owner, Vec::new());
            let message = Message {
                id: 0,
                conversation,
                at: now,
                speaker,
                text,
                answered: None,
                sources,
                note: None,
                request: None,
                guarded: false,
            };
            store.add_message(message).unwrap();
        }
        Source::Commands => {
            let command = Command {
                id: 0,
                kind: CommandKind::Say,
                text: Some(text),
                animation: None,
                private: false,
                remark: false,
                state: CommandState::Queued,
                queued_at: now,
                expires_at: None,
                applied_at: None,
                opens: None,
            };
            store.add_command(command, 10).unwrap().unwrap();
        }
    }
}

fn export(store: &Store) -> String {
    let mut all = String::new();
    for sheet in Sheet::all() {
        let take = |line: serde_json::Value| -> Result<()> {
            all += &line.to_string();
            Ok(())
        };
        store.export(sheet, take).unwrap();
    }
    all
}

#[test]
fn every_source_is_exported_and_leaves_no_trace_when_it_is_forgotten() {
    for source in Source::ALL.iter().copied() {
        let by_words = Forgetting { phrase: Some(WORD.into()), ..Forgetting::default() };
        let by_time = Forgetting { since: "2026-06-01T08:00+02:00".parse().ok(), ..Forgetting::default() };
        let ways = match source {
            // These are of no time.
            Source::Documents | Source::Corrections | Source::Missions | Source::Projects => vec![by_words],
            // Its words are its passages'.
            Source::Segments => vec![by_time],
            _ => vec![by_words, by_time],
        };
        for what in ways {
            let mut house = House::at("2026-06-01T09:00+02:00");
            plant(&mut house, source);
            house.store.back_up(&|| false).unwrap();
            assert!(export(&house.store).contains(WORD), "{source:?} is not exported");
            assert!(house.traces(WORD).len() > 1, "{source:?} is not in both the database and its backup");

            let gone = house.forget(&what).unwrap();
            assert_eq!((house.traces(WORD), gone.unfinished), (Vec::new(), None), "{source:?}, {what:?}");
        }
    }
}
