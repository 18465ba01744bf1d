//! Single rules to the minute, and what a sample costs.

use nisse_talk::remarks::{Leave, Occasion, Remark, Round, Sample, Trial};

use crate::support::{Rig, at, process, sample};
use crate::words::Scripted;

fn minutes(remarks: Vec<(i64, Remark)>) -> Vec<i64> {
    remarks.into_iter().map(|(minute, _)| minute).collect()
}

fn away(second: i64) -> Sample {
    Sample { idle_seconds: Some(second as u32), ..sample(second, 30.0) }
}

#[test]
fn warm_is_told_after_the_grace_then_after_10_30_and_60_minutes_and_hourly() {
    assert_eq!(minutes(Rig::new().run(0..240, |second| sample(second, 40.0))), [1, 11, 41, 101, 161, 221]);
}

#[test]
fn it_rearms_only_after_fifteen_unbroken_minutes_across_a_restart() {
    for (clear_until, broken, expected) in [(66, false, vec![66]), (65, false, vec![]), (70, true, vec![])] {
        let mut rig = Rig::new();
        let celsius = |second: i64| match second / 60 {
            60 if broken => 38.5,
            minute if (50..clear_until).contains(&minute) => 38.0,
            _ => 41.0,
        };
        rig.run(0..58, |second| sample(second, celsius(second)));
        rig.restart(true);
        assert_eq!(minutes(rig.run(58..75, |second| sample(second, celsius(second)))), expected);
    }
}

#[test]
fn patrols_begin_after_fifteen_idle_minutes_and_the_digest_is_given_once() {
    let mut rig = Rig::new();
    assert_eq!(minutes(rig.run(0..110, away)), [15, 60, 105]);
    rig.house.filed_at = Some(at(3000));
    rig.restart(false);
    let unknown = rig.run(110..120, |second| Sample { idle_seconds: None, ..away(second) });
    assert_eq!(unknown, [], "a restart is no return");
    let back = rig.run(120..200, |second| sample(second, 30.0));
    assert_eq!(back.iter().map(|(minute, remark)| (*minute, &*remark.text)).collect::<Vec<_>>(), [(120, "I filed a file.")]);
}

#[test]
fn an_ordinary_sample_asks_nobody_and_leaves_the_database_alone() {
    let mut rig = Rig::new();
    rig.run(0..60, |second| sample(second, 30.0));
    assert_eq!((rig.house.asked.get(), rig.store.remark_memory().unwrap()), (0, None));

    // In a spell at 40 and 38 by turns, there are three remarks and some checkpoints in 240 samples.
    let mut written = Vec::new();
    for second in (3600..7200).step_by(15) {
        rig.take(sample(second, if second % 30 == 0 { 40.0 } else { 38.0 }));
        written.push(rig.store.remark_memory().unwrap());
    }
    written.dedup();
    assert!(written.len() <= 30 && rig.house.asked.get() == 3, "{} writes", written.len());
    let state: serde_json::Value =
        serde_json::from_slice(&std::fs::read(rig.folder.path().join("state.json")).unwrap()).unwrap();
    assert_eq!((&state["sample"]["celsius"], &state["spell"]["remarks"]), (&38.0.into(), &3.into()));
}

#[test]
fn a_clock_set_back_does_not_silence_it_for_long() {
    let mut rig = Rig::new();
    rig.run(9000..9005, |second| sample(second, 45.0));
    assert_eq!(minutes(rig.run(0..15, |second| sample(second, 45.0))), [10]);
}

#[test]
fn high_load_names_the_program_and_the_memory_does_not() {
    let mut rig = Rig::new();
    rig.house.processes = vec![process("ffmpeg", 1.9, false)];
    let remark = rig.take(Sample { load_per_cpu: 1.0, ..away(900) }).unwrap();
    assert!(remark.occasion == Occasion::HighLoad && remark.text.contains("ffmpeg, at 190% CPU"), "{remark:?}");
    assert!(!rig.store.remark_memory().unwrap().unwrap().contains("ffmpeg"));
}

#[test]
fn a_remark_waits_half_a_minute_for_the_gate_but_a_crossing_does_not() {
    let mut rig = Rig::new();
    assert!(matches!(rig.round(away(900), Leave::WhenAway), Ok(Round::Held(_))));
    assert_eq!(rig.remarker.waiting_until(), Some(at(930)));
    assert!(matches!(rig.round(away(930), Leave::WhenAway), Ok(Round::Spoke(_))));
    assert_eq!(rig.remarker.waiting_until(), None);
    let crossing = Sample { celsius: Some(50.0), ..away(1600) };
    assert!(matches!(rig.round(crossing, Leave::WhenAway), Ok(Round::Spoke(_))));
}

#[test]
fn a_model_that_is_put_aside_is_not_waited_for_again() {
    let mut rig = Rig::new();
    assert!(rig.round(away(900), Leave::Now(&mut Scripted::default())).is_err());
    assert!(matches!(rig.round(away(905), Leave::WhenAway), Ok(Round::Spoke(_))));
}

#[test]
fn a_test_tells_the_truth_and_moves_no_timer() {
    let mut rig = Rig::new();
    let test = |rig: &Rig, dry_run| rig.remarker.test(&rig.store, &rig.settings, &rig.house, None, (Trial::Warm, dry_run));
    rig.house.sample = Sample { celsius: None, ..sample(0, 0.0) };
    assert!(test(&rig, true).unwrap().text.contains("no CPU temperature sensor"));
    assert_eq!((rig.house.pushed.borrow().len(), rig.store.remark_memory().unwrap()), (0, None));
    rig.house.sample = sample(0, 31.0);
    assert!(test(&rig, false).unwrap().text.contains("at 31 °C, and counts as warm from 40 °C"));
    assert_eq!(minutes(rig.run(0..5, |second| sample(second, 45.0))), [1]);
}
