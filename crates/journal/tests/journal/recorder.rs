use std::time::Duration;

use jiff::civil::{Time, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};
use nisse_store::{Activity, Doing};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{House, window};

#[test]
fn durations_are_exact_and_an_absence_dates_from_the_last_input() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    house.spend(window("Editor", "a.rs"), 607);
    house.spend(window("Browser", "News"), 240 + 100);
    // A window that took the focus by itself, while nobody was there.
    house.spend(window("Updater", "Updates"), 80);
    house.spend(Doing::Away, 420);
    house.spend(Doing::Locked, 60);
    house.spend(Doing::Private, 30);
    assert_eq!(
        house.story(),
        [
            "01 09:00 Editor 607",
            "01 09:10 Browser 240",
            "01 09:14 away 600",
            "01 09:24 locked 60",
            "01 09:25 private 30"
        ]
    );
    let report = nisse_journal::report(&house.store, date(2026, 6, 1), date(2026, 6, 1)).unwrap();
    assert_eq!((report.seconds, report.apps[0].seconds, report.gaps["away"]), (877, 607, 600));
}

#[test]
fn midnight_and_daylight_saving_lose_nothing() {
    let mut house = House::at("2026-10-24T23:00+02:00");
    house.spend(window("Editor", "a.rs"), 6 * 3600);
    assert_eq!(house.story(), ["24 23:00 Editor 3600", "25 00:00 Editor 10800", "25 02:00 Editor 7200"]);

    let mut house = House::at("2026-03-29T01:30+01:00");
    house.spend(window("Editor", "a.rs"), 3600);
    assert_eq!(house.story(), ["29 01:30 Editor 1800", "29 03:00 Editor 1800"]);
}

#[test]
fn a_journey_keeps_each_span_on_the_clock_that_it_began_by() {
    let mut house = House::at("2026-06-02T01:00+02:00");
    house.spend(window("Editor", "a.rs"), 600);
    house.zone = TimeZone::get("America/New_York").unwrap();
    house.spend(window("Editor", "a.rs"), 300);
    assert_eq!(house.story(), ["01 19:10 Editor 300", "02 01:00 Editor 600"]);
}

#[test]
fn sleep_is_a_gap_and_a_stopped_daemon_or_a_set_clock_invents_nothing() {
    let mut house = House::at("2026-06-01T22:00+02:00");
    house.spend(window("Editor", "a.rs"), 90);
    (house.clocks.wall, house.clocks.up) =
        (house.clocks.wall + 10.hours(), house.clocks.up + Duration::from_secs(36_000));
    house.spend(window("Editor", "a.rs"), 61);
    house.pass(900);
    house.spend(window("Mail", "Inbox"), 30);
    house.clocks.wall += 1.hour();
    house.spend(window("Mail", "Inbox"), 20);
    house.clocks.wall -= 3.hours();
    house.spend(window("Mail", "Inbox"), 10);
    let expected = ["01 22:00 Editor 90", "01 22:01 asleep 7110", "02 00:00 asleep 28890", "02 06:18 Mail 10"];
    assert_eq!(
        house.story(),
        [&expected[..], &["02 08:01 Editor 60", "02 08:17 Mail 30", "02 09:18 Mail 20"]].concat()
    );
    let day =
        nisse_journal::day(&house.store, date(2026, 6, 2), &(Time::constant(8, 2, 0, 0)..Time::constant(8, 18, 0, 0)))
            .unwrap();
    assert_eq!(day.blocks.iter().map(|block| block.doing).collect::<Vec<_>>(), ["window", "unknown", "window"]);
}

#[test]
fn a_title_that_never_rests_makes_few_spans_and_the_app_keeps_its_time() {
    let mut house = House::at("2026-06-01T09:00+02:00");
    (0..3600).for_each(|second| house.spend(window("Clock", &second.to_string()), 1));
    assert!((100..=215).contains(&house.story().len()));
    assert_eq!(house.spans().iter().map(|span| span.length()).sum::<SignedDuration>(), SignedDuration::from_hours(1));

    // Another site is other work, however restless the window has been.
    (0..100).for_each(|second| house.spend(window("Browser", &second.to_string()), 1));
    house.spend(Activity { url: "https://sea.example/".into(), ..window("Browser", "Tides") }, 7);
    assert!(house.story().last().unwrap().ends_with("Browser 7"));
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn spans_tile_the_time_and_stay_within_their_day(steps in prop::collection::vec((0..7usize, 1..2400u64), 1..24)) {
        let mut house = House::at("2026-10-24T22:30+02:00");
        let start = house.clocks.wall;
        let kinds = [window("A", "1"), window("A", "2"), window("B", "1"), Doing::Away.into(), Doing::Locked.into(), Doing::Private.into()];
        for (kind, seconds) in steps {
            match kinds.get(kind) {
                Some(activity) => house.spend(activity.clone(), seconds),
                None => {
                    house.spend(kinds[0].clone(), 1);
                    let sleep = Duration::from_secs(seconds * 30);
                    (house.clocks.wall, house.clocks.up) = (house.clocks.wall + sleep, house.clocks.up + sleep);
                }
            }
        }
        house.observe(None);
        let mut reached = start;
        for span in house.spans() {
            prop_assert_eq!(span.began.instant, reached);
            let last = (span.ended - 1.millisecond()).max(reached);
            prop_assert_eq!(house.zone.to_datetime(last).date(), span.began.day());
            reached = span.ended;
        }
        prop_assert_eq!(reached, house.clocks.wall);
    }
}
