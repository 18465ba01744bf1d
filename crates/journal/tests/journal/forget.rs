use jiff::{Timestamp, ToSpan};
use nisse_journal::{Forgetting, add_mission};
use nisse_store::{Activity, Entry, LocalTime, Moment, Note, OpenApp, Origin, Parcel, Sight, Source, Upload};

use crate::support::{House, NoMedia, window};

fn time(clock: &str) -> Option<Timestamp> {
    format!("2026-06-01T{clock}+02:00").parse().ok()
}

/// Five minutes in a window, and then a moment with this text on the screen.
fn work(house: &mut House, activity: Activity, others: &[(&str, bool)], text: &str) -> i64 {
    house.spend(activity.clone(), 299);
    let at = LocalTime::new(house.clocks.wall, &house.zone);
    let others = others.iter().map(|(app, visible)| OpenApp {
        app: (*app).into(),
        app_id: app.to_lowercase(),
        visible: *visible,
    });
    let herald = Some(format!("{} again.", activity.app));
    let id = house
        .store
        .add_moment(&Moment { herald, ..Moment::new(at, activity.clone(), others.collect(), Sight::Read) })
        .unwrap();
    let Activity { app, app_id, title, .. } = activity.clone();
    let entry = Entry {
        subject: Source::Moments.record(id),
        origin: Origin::Moment,
        at: at.instant,
        app,
        title,
        text: text.into(),
    };
    nisse_recall::index(&house.store, &entry, &app_id).unwrap();
    house.spend(activity, 1);
    id
}

/// A morning, with every derived file written. The odd words begin like no others, so that FTS5 stores them whole.
fn morning() -> House {
    let mut house = House::at("2026-06-01T09:00+02:00");
    house.settings.journal.snapshot_file =
        house.root.path().join("state.json").display().to_string().try_into().unwrap();
    std::fs::write(house.root.path().join("state.json"), "{}").unwrap();
    let filler = |number: usize| (0..400).map(|word| format!("w{} ", number * 37 + word)).collect::<String>();
    for number in 0..30 {
        work(&mut house, window("Editor", "main.rs"), &[], &filler(number));
    }
    work(
        &mut house,
        window("Qwerchat", "Zorblax and me"),
        &[("Editor", true)],
        &format!("{} a Xýlograph for Ann", filler(3)),
    );
    work(&mut house, window("Editor", "main.rs"), &[("Qwerchat", true)], "yttrium beside the code");
    work(&mut house, window("Editor", "main.rs"), &[("Qwerchat", false)], "taskbar: Zorblax and m...");
    work(&mut house, window("Editor", "main.rs"), &[("Qwerchat", false)], "kept");
    house.observe(None);
    add_mission(&house.store, "buy a xylograph", 1).unwrap();
    assert!(house.journal().write_digest(LocalTime::now()).unwrap());
    house.journal().sum_up_yesterday().unwrap();
    let day = house.store.journal_days().unwrap()[0];
    std::fs::write(house.paths.journal().join(format!("{day}.md")), "stale").unwrap();
    house.forget(&Forgetting { phrase: Some("nothing at all".into()), ..Forgetting::default() }).unwrap();
    std::fs::write(house.paths.journal().join(".tmpAbc123"), "Zorblax, in a draft that a crash left").unwrap();
    house.store.back_up(&|| false).unwrap();
    let holders = format!("{:?}", house.traces("qwerchat"));
    assert!(
        ["nisse.db", "whole.db", "journal/2026-06-01.md", "digests/", "state.json"]
            .iter()
            .all(|file| holders.contains(file)),
        "{holders}"
    );
    house
}

fn moments(house: &House) -> Vec<Moment> {
    house.store.last_moments(Timestamp::MAX, 100).unwrap()
}

#[test]
fn deleting_a_row_is_not_enough_and_a_forgetting_that_was_cut_short_is_finished() {
    let house = morning();
    house.store.erase(Source::Moments.record(32)).unwrap();
    assert!(!house.traces("yttrium").is_empty());
    house.store.set_note(Note::ScrubOwed, Some(Timestamp::now())).unwrap();
    house.journal().finish_forgetting(&NoMedia).unwrap();
    assert_eq!(house.traces("yttrium"), [""; 0].map(std::path::PathBuf::from));
}

#[test]
fn a_phrase_goes_whatever_its_case_and_accents() {
    let house = morning();
    let what = Forgetting { phrase: Some("XYLOGRAPH".into()), dry_run: true, ..Forgetting::default() };
    let preview = house.forget(&what).unwrap();
    assert!(!house.traces("lograph").is_empty());
    assert_eq!(house.forget(&Forgetting { dry_run: false, ..what }).unwrap(), preview);
    assert_eq!((preview.moments, preview.missions, preview.digests, preview.spans), (1, 1, 1, 0));
    assert!(house.traces("lograph").is_empty());
    assert!(!house.traces("yttrium").is_empty());
}

#[test]
fn an_app_goes_from_wherever_it_could_be_seen() {
    let house = morning();
    let gone = house.forget(&Forgetting { app: Some("QWER".into()), ..Forgetting::default() }).unwrap();
    assert_eq!((gone.moments, gone.spans, gone.digests), (3, 1, 1));
    for word in ["qwerchat", "zorblax", "yttrium"] {
        assert!(house.traces(word).is_empty(), "{word}: {:?}", house.traces(word));
    }
    let last = moments(&house).pop().unwrap();
    assert_eq!(
        (house.store.text_of(Source::Moments.record(last.id)).unwrap().as_str(), last.others.len()),
        ("kept", 0)
    );
}

#[test]
fn a_time_is_cut_out_and_what_was_uploaded_is_named() {
    let mut house = morning();
    for clock in ["09:05", "09:14:59", "09:19:59"] {
        let at = time(clock).unwrap();
        let receiver = "big at models.example".to_owned();
        house
            .store
            .add_upload(&Upload { at, receiver, parcel: Parcel::Picture, drawn_from: [at; 2], file: None, bytes: 9 })
            .unwrap();
    }
    let gone =
        house.forget(&Forgetting { since: time("09:10"), until: time("09:20"), ..Forgetting::default() }).unwrap();
    assert_eq!((gone.moments, gone.uploaded.len(), gone.uploaded[0].times), (2, 1, 2));
    assert_eq!(house.story()[..3], ["01 09:00 Editor 600", "01 09:20 Editor 7800", "01 11:30 Qwerchat 300"]);
    let heralds: Vec<_> = moments(&house).into_iter().filter_map(|moment| moment.herald).collect();
    assert_eq!(
        heralds,
        ["Editor again.", "Editor again.", "Qwerchat again."],
        "later lines counted the forgotten time"
    );
}

#[test]
fn the_span_in_progress_does_not_grow_back() {
    let mut house = House::at(&(Timestamp::now() - 600.seconds()).to_string());
    house.spend(window("Editor", "a.rs"), 600);
    let since = house.clocks.wall - 30.seconds();
    house.forget(&Forgetting { since: Some(since), ..Forgetting::default() }).unwrap();
    house.spend(window("Editor", "a.rs"), 120);
    house.observe(None);
    let seconds: f64 = house.spans().iter().map(|span| span.length().as_secs_f64()).sum();
    assert_eq!(seconds.round(), 570.0 + 120.0);
}

#[test]
fn nothing_is_forgotten_by_a_slip() {
    let house = morning();
    let slips = [
        Forgetting::default(),
        Forgetting { phrase: Some(" * ".into()), ..Forgetting::default() },
        Forgetting { app: Some(" ".into()), ..Forgetting::default() },
        Forgetting { since: time("10:00"), until: time("09:00"), ..Forgetting::default() },
    ];
    assert!(slips.iter().all(|what| house.forget(what).is_err()));
    assert_eq!(moments(&house).len(), 34);
}

#[test]
fn days_past_the_retention_go_and_so_do_their_words() {
    let mut house = morning();
    house.clocks.wall = Timestamp::now() - 1.hour();
    work(&mut house, window("Editor", "new.rs"), &[], "recent");
    assert_eq!(house.journal().expire(Timestamp::now()).unwrap(), 0);
    house.settings.journal.retention = "2d".parse().unwrap();
    assert_eq!(house.journal().expire(Timestamp::now()).unwrap(), 1);
    assert_eq!(moments(&house).len(), 1);
    assert!((0..1000).any(|_| !house.store.compact_a_little().unwrap()));
    let House { store, root, .. } = house;
    drop(store);
    let database = std::fs::read(root.path().join("data/nisse.db")).unwrap();
    assert!(!database.windows(7).any(|word| word == b"yttrium"));
    assert!(!root.path().join("data/journal/2026-06-01.md").exists());
}
