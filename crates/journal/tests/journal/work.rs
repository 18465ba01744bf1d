//! Projects, reports, the timeline's stretches, the standup and digests, over a scripted day.

use std::process::Command;

use jiff::civil::{Date, Time, date};
use jiff::{Timestamp, ToSpan};
use nisse_journal::{
    Forgetting, TimeReport, add_project, assign, block_line, find_project, report, standup, suggestions,
};
use nisse_store::{Activity, Doing, LocalTime, Moment, ProjectRules, Sight};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{House, window};

const DAY: Date = date(2026, 6, 1);

fn page(title: &str, url: &str) -> Activity {
    Activity { url: url.into(), ..window("Firefox", &format!("{title} — Mozilla Firefox")) }
}

fn at(clock: &str) -> Timestamp {
    format!("2026-06-01T{clock}+02:00").parse().unwrap()
}

fn projects(house: &House) -> Vec<(String, i64)> {
    let report = report(&house.store, DAY, DAY).unwrap();
    report.projects.into_iter().map(|it| (it.project.unwrap_or_default(), it.seconds / 60)).collect()
}

fn minutes(expected: &[(&str, i64)]) -> Vec<(String, i64)> {
    expected.iter().map(|(name, minutes)| ((*name).to_owned(), *minutes)).collect()
}

/// Alder is a repository and its tickets; Birch is a site and an offer. Gives the repository.
fn work_a_morning(house: &mut House) -> String {
    let repository = house.root.path().join("alder");
    let commit = "git init -q && git config user.email owner@farm.example && git config user.name Owner && mkdir src
        commit() { git commit -q --allow-empty --date \"$1\" -m \"$2\" $3; }
        commit 2026-05-29T12:00Z 'Start'; commit 2026-06-01T12:00Z 'Round each total once'
        commit 2026-06-01T12:10Z 'Not mine' '--author=Other<other@farm.example>'";
    std::fs::create_dir(&repository).unwrap();
    assert!(Command::new("sh").args(["-ec", commit]).current_dir(&repository).status().unwrap().success());
    let terminal = Activity { folder: format!("{}/src", repository.display()), ..window("XTerm", "vim totals.rs") };
    for _ in 0..3 {
        house.spend(terminal.clone(), 1200);
        house.spend(page("ALDER-12 Totals are a cent off", "https://tracker.example/ALDER-12"), 300);
        house.spend(page("Price list", "https://shop.birch.example/prices"), 600);
        house.spend(page("Hedgehogs", "https://video.example/watch?v=1"), 120);
    }
    house.spend(window("LibreOffice Writer", "Offer to Birch.odt — LibreOffice Writer"), 1500);
    house.spend(Doing::Locked, 3600);
    house.spend(Doing::Private, 240);
    house.observe(None);
    repository.display().to_string()
}

fn add_both(house: &House) {
    let suggested = suggestions(&house.store, DAY).unwrap().remove(0);
    add_project(&house.store, "Alder", suggested.rules).unwrap();
    let birch = ProjectRules {
        sites: vec!["birch.example".into()],
        titles: vec!["to birch".into()],
        ..ProjectRules::default()
    };
    add_project(&house.store, "Birch", birch).unwrap();
}

#[test]
fn projects_are_suggested_apply_to_the_past_and_make_a_standup() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    let repository = work_a_morning(&mut house);
    let suggested = suggestions(&house.store, DAY).unwrap();
    assert_eq!(
        suggested.iter().map(|it| &*it.name).collect::<Vec<_>>(),
        ["alder", "shop.birch.example", "video.example"]
    );
    assert_eq!(
        (&suggested[0].rules.folders, &suggested[0].rules.titles),
        (&vec![repository], &vec!["ALDER-".to_owned()])
    );

    add_both(&house);
    assert_eq!(projects(&house), minutes(&[("Alder", 75), ("Birch", 55), ("", 10)]));
    let birch = find_project(&house.store, "birch").unwrap();
    assign(&house.store, at("11:30")..at("12:00"), birch.as_ref(), true, "Call about the offer").unwrap();
    assert_eq!(
        standup(&house.store, DAY).unwrap().text,
        "Monday 1 June\n\n\
         Birch (1 h 25 min)\n- Call about the offer\n- Files: Offer to Birch.odt\n- Price list: https://shop.birch.example/prices\n\n\
         Alder (1 h 15 min)\n- Committed: Round each total once\n- Files: totals.rs\n\
         - ALDER-12 Totals are a cent off: https://tracker.example/ALDER-12"
    );

    house.settings.journal.owner_name = "Ada".into();
    let first = LocalTime::new(at("09:00"), &house.zone);
    house.journal().add_moment(Moment::new(first, window("XTerm", "vim"), Vec::new(), Sight::Untaken), "").unwrap();
    house.journal().write_digest(LocalTime::new(at("11:16"), &house.zone)).unwrap();
    assert_eq!(
        house.store.last_digest().unwrap().unwrap().text,
        "Good morning, Ada. Since 09:00 you have spent about two and a half hours here. About an hour and a half went to \
         Alder (“totals.rs” and “ALDER-12 Totals are a cent off”). You also gave fifty-five minutes to Birch \
         (“Price list”) and six minutes to video.example (“Hedgehogs”)."
    );
}

#[test]
fn the_owners_word_wins_and_a_later_one_over_an_earlier() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    work_a_morning(&mut house);
    add_both(&house);
    let birch = find_project(&house.store, "Birch").unwrap();
    // Of this hour and a half, only the last four minutes were at the machine.
    assign(&house.store, at("11:16")..at("12:46"), birch.as_ref(), false, "").unwrap();
    assign(&house.store, at("09:00")..at("09:20"), birch.as_ref(), false, "").unwrap();
    let last = assign(&house.store, at("09:15")..at("09:25"), None, false, "").unwrap();
    assert_eq!(projects(&house), minutes(&[("Birch", 74), ("Alder", 50), ("", 16)]));
    assert!(house.store.remove_assignment(last[0].id).unwrap());
    assert_eq!(projects(&house), minutes(&[("Birch", 79), ("Alder", 55), ("", 6)]));
    assert!(assign(&house.store, at("10:00")..at("09:00"), None, false, "").is_err());
}

#[test]
fn a_block_is_named_for_what_all_of_it_was_about() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    for (title, seconds) in [("Alder", 55), ("Birch", 72), ("Alder", 52), ("One", 4), ("Two", 9), ("Three", 5)] {
        house.spend(page(title, "https://mail.example/"), seconds);
    }
    house.observe(None);
    let blocks = nisse_journal::day(&house.store, DAY, &(Time::MIN..Time::MAX)).unwrap().blocks;
    let expected =
        ["55 s  Firefox: Alder", "1 min  Firefox: Birch", "52 s  Firefox: Alder", "18 s  Firefox: mail.example"];
    assert_eq!(
        blocks.iter().map(|block| block_line(block)["09:00–09:00".len()..].trim().to_owned()).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn only_new_lines_are_stored_and_a_site_is_forgotten_with_its_subdomains() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    let (prices, tides) = (page("Zorblax", "https://shop.birch.example/prices"), page("Tides", "https://sea.example/"));
    let start = house.clocks.wall;
    for (window, text) in
        [(&prices, "Hay\nQuagga oats"), (&prices, "Quagga oats\nStraw"), (&tides, "Hay"), (&prices, "Hay\nStraw")]
    {
        house.journal().add_text(LocalTime::new(house.clocks.wall, &house.zone), window, text).unwrap();
        house.spend(window.clone(), 10);
    }
    house.observe(None);
    let text = |at| nisse_journal::saved_text(&house.store, at).unwrap().map(|saved| saved.text);
    assert_eq!(
        [0, 10, 20, 30].map(|second| text(start + second.seconds())),
        [Some("Hay\nQuagga oats\nStraw".into()), None, Some("Hay".into()), None]
    );

    let gone = house.forget(&Forgetting { site: Some("Birch.example".into()), ..Forgetting::default() }).unwrap();
    assert_eq!((gone.texts, gone.spans), (1, 2));
    assert!(["zorblax", "quagga", "birch"].iter().all(|word| house.traces(word).is_empty()));
    assert_eq!(report(&house.store, DAY, DAY).unwrap().seconds, 10);
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_parts_add_up_to_the_whole(steps in prop::collection::vec((0..5usize, 1..90_000u64), 1..40), added in 0..900i64) {
        let mut house = House::at("2026-06-01T23:50+02:00");
        let kinds = [page("A", "https://a.example/"), page("B", "https://b.example/"), window("Mail", "A"), Doing::Private.into(), Doing::Locked.into()];
        let start = house.clocks.wall;
        for (kind, milliseconds) in steps {
            house.observe(Some(kinds[kind].clone()));
            let time = std::time::Duration::from_millis(milliseconds);
            (house.clocks.wall, house.clocks.awake, house.clocks.up) = (house.clocks.wall + time, house.clocks.awake + time, house.clocks.up + time);
        }
        house.observe(None);
        let project = add_project(&house.store, "A", ProjectRules { sites: vec!["a.example".into()], ..ProjectRules::default() }).unwrap();
        assign(&house.store, start + added.seconds()..start + (added + 61).seconds(), Some(&project), true, "").unwrap();
        let TimeReport { seconds, projects, sites, apps, days, .. } = report(&house.store, DAY, date(2026, 6, 2)).unwrap();
        let sums: [i64; 4] = [projects.iter().map(|it| it.seconds).sum(), sites.iter().map(|it| it.seconds).sum(), apps.iter().map(|it| it.seconds).sum(), days.values().sum()];
        prop_assert_eq!(sums, [seconds; 4]);
        prop_assert!(seconds >= 60);
    }
}
