//! A week of a temperature that wavers around the threshold, with restarts, crashes, suspends and silences.
//!
//! The checks know only the samples and the remarks, and spell out every figure themselves.

use nisse_talk::remarks::{Focus, Occasion, Remark, Sample};

use crate::support::{Rig, at, disk, process, sample};

const MINUTE: i64 = 60;
const HOUR: i64 = 3600;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i64 % bound
    }
}

/// One sample, the truth about it, and what came of it.
struct Tick {
    time: i64,
    started: i64,
    crashed_at: i64,
    celsius: f64,
    idle: i64,
    low_disk: bool,
    their_load: bool,
    pending: bool,
    /// When it was last a time for silence.
    silent_at: i64,
    /// The end of the last absence in which something was filed.
    back_at: Option<i64>,
    remark: Option<Remark>,
}

impl Tick {
    fn said(&self, occasion: Occasion) -> bool {
        self.remark.as_ref().is_some_and(|remark| remark.occasion == occasion)
    }
}

fn live_a_week(seed: u64) -> Vec<Tick> {
    let (mut rig, mut dice, mut ticks) = (Rig::new(), Dice(seed), Vec::new());
    let (mut time, mut started, mut crashed_at, mut silent_at) = (0, 0, -HOUR, -HOUR);
    let (mut level, mut level_until, mut silent_until, mut pending_until) = (0.0, 0, 0, 0);
    let (mut idle, mut away, mut away_until, mut back_at, mut load, mut load_until) = (0, false, 0, None, 0, 0);
    while time < 7 * 24 * HOUR {
        if time >= level_until {
            level = [35.0, 37.0, 37.5, 39.0, 40.0, 40.0, 44.0][dice.below(7) as usize];
            level_until = time + (5 + dice.below(if level > 41.0 { 300 } else { 50 })) * MINUTE;
        }
        if time >= load_until {
            (load, load_until) = (dice.below(6), time + dice.below(150) * MINUTE);
        }
        if time >= away_until {
            back_at = if away && rig.house.filed_at > Some(at(time - idle)) { Some(time) } else { back_at };
            (away, away_until, idle) = (!away, time + (35 + dice.below(300)) * MINUTE, 0);
        }
        idle += if away { 15 } else { 0 };
        if idle == 20 * MINUTE && dice.below(2) == 0 {
            rig.house.filed_at = Some(at(time));
        }
        match dice.below(2000) {
            0..4 => silent_until = time + dice.below(60) * MINUTE,
            4..8 => pending_until = time + dice.below(10) * MINUTE,
            _ => {}
        }
        silent_at = if time < silent_until { time } else { silent_at };
        *rig.house.silence.get_mut() = (time < silent_until).then(|| "a call".to_owned());
        // The load is theirs, the daemon's own, or that of a `nisse tidy` of which the daemon knows nothing.
        rig.house.processes = vec![process("ffmpeg", if load == 2 { 0.0 } else { 2.0 }, false)];
        rig.house.processes.extend((load == 2).then(|| process("nisse", 2.0, true)));
        let (celsius, low_disk) = (level + (dice.below(5) - 2) as f64 * 0.5, (50 * HOUR..90 * HOUR).contains(&time));
        let mut seen = Sample {
            load_per_cpu: if load < 3 { 1.4 } else { 0.1 },
            own_work: load == 1,
            disk: disk(if low_disk { 20 } else { 150 }),
            idle_seconds: Some(idle as u32),
            ..sample(time, celsius)
        };
        let pending = time < pending_until;
        seen.bridge.pending = pending.into();
        let (remark, their_load) = (rig.take(seen), load == 0);
        ticks.push(Tick { time, started, crashed_at, celsius, idle, low_disk, their_load, pending, silent_at, back_at, remark });

        time += 15;
        match dice.below(3000) {
            chance @ 0..6 => {
                rig.restart(chance < 3);
                (started, crashed_at) = (time, if chance < 3 { crashed_at } else { time });
            }
            6 if !away => time += (20 + dice.below(200)) * MINUTE,
            _ => {}
        }
    }
    ticks
}

/// Nothing is said when it must not be.
fn check_restraint(ticks: &[Tick]) {
    let spoken: Vec<&Tick> = ticks.iter().filter(|tick| tick.remark.is_some()).collect();
    let apart = |occasion: Option<Occasion>, least: i64| {
        let times = spoken.iter().filter(|tick| occasion.is_none_or(|occasion| tick.said(occasion))).map(|tick| tick.time);
        let times: Vec<i64> = times.collect();
        assert!(times.len() >= 4, "{occasion:?} was hardly tried");
        times.windows(2).for_each(|pair| assert!(pair[1] - pair[0] >= least, "{occasion:?} at {pair:?}"));
    };
    apart(None, 10 * MINUTE);
    apart(Some(Occasion::Patrol), 45 * MINUTE);
    apart(Some(Occasion::HighLoad), HOUR);
    apart(Some(Occasion::LowDisk), 6 * HOUR);
    apart(Some(Occasion::Digest), 35 * MINUTE);
    for tick in spoken {
        let remark = tick.remark.as_ref().unwrap();
        let has_cause = match remark.occasion {
            Occasion::Warm => tick.celsius >= 40.0 && tick.time - tick.started >= 60,
            Occasion::Patrol => tick.idle >= 15 * MINUTE,
            Occasion::HighLoad => tick.idle >= 15 * MINUTE && tick.their_load,
            Occasion::LowDisk => tick.low_disk,
            Occasion::Digest => tick.back_at.is_some_and(|back| tick.time - back <= 30 * MINUTE),
            Occasion::Status => false,
        };
        assert!(has_cause && !tick.pending && tick.silent_at != tick.time, "{remark:?} at {}", tick.time);
        assert!(!remark.text.contains("VM"));
    }
}

/// Warm remarks keep their intervals, and whatever is due is said as soon as it may be.
fn check_timing(ticks: &[Tick]) {
    // The remarks of this spell: surely so many, and after a crash, which may delay the rearming, perhaps so many.
    let (mut fewest, mut most, mut rearmed, mut repeats) = (0, 0, 0, 0);
    let (mut clear_since, mut warm_since, mut before) = (None, None, -HOUR);
    let mut last = std::collections::BTreeMap::<Occasion, i64>::new();
    let wait = |remarks: usize| [0, 10, 30, 60][remarks.min(3)] * MINUTE;
    for tick in ticks {
        if tick.time - std::mem::replace(&mut before, tick.time) > 15 {
            (clear_since, warm_since) = (None, None);
        }
        clear_since = (tick.celsius <= 38.0).then(|| clear_since.unwrap_or(tick.time));
        warm_since = warm_since.or((tick.celsius >= 40.0).then_some(tick.time)).filter(|_| tick.celsius > 38.0);
        if let Some(since) = clear_since.filter(|since| tick.time - since >= 15 * MINUTE) {
            rearmed += usize::from(std::mem::take(&mut fewest) > 0);
            most = if tick.time - since.max(tick.crashed_at) >= 15 * MINUTE { 0 } else { most };
        }
        let since = |occasion| last.get(&occasion).map_or(i64::MAX, |time| tick.time - time);
        // The end of a silence may take a minute to be noticed.
        let free = !tick.pending
            && tick.time - tick.silent_at > MINUTE
            && last.values().all(|time| tick.time - time >= 10 * MINUTE);
        if free && tick.celsius >= 40.0 && tick.time - tick.started >= 60 && since(Occasion::Warm) >= wait(most) {
            assert!(tick.said(Occasion::Warm), "no warm remark at {}", tick.time);
        }
        let due = tick.idle >= 15 * MINUTE && since(Occasion::Patrol) >= 45 * MINUTE
            || tick.low_disk && since(Occasion::LowDisk) >= 6 * HOUR
            || tick.back_at == Some(tick.time);
        assert!(!(free && due) || tick.remark.is_some(), "nothing was said at {}", tick.time);

        let Some(remark) = &tick.remark else { continue };
        if remark.occasion == Occasion::Warm {
            assert!(since(Occasion::Warm) >= wait(fewest), "warm remark {fewest} came early, at {}", tick.time);
            assert!(remark.text.contains(&format!("{:.0} °C", tick.celsius)), "{remark:?}");
            (fewest, most, repeats) = (fewest + 1, most + 1, repeats + usize::from(fewest >= 4));
            if remark.focus == Some(Focus::TimeWarm) {
                let words: Vec<&str> = remark.text.split(' ').collect();
                let part = |unit| words.windows(2).find(|pair| pair[1].starts_with(unit)).map(|pair| pair[0].parse::<i64>().unwrap());
                let claimed = part("hour").unwrap_or(0) * HOUR + part("minute").unwrap_or(0) * MINUTE;
                assert!((MINUTE..=tick.time - warm_since.unwrap()).contains(&claimed), "{remark:?}");
            }
        }
        last.insert(remark.occasion, tick.time);
    }
    assert!(rearmed >= 8 && repeats >= 8, "the week had {rearmed} rearmings and {repeats} hourly remarks");
}

#[test]
fn a_week_around_the_threshold_obeys_every_rule() {
    let ticks = live_a_week(1998);
    check_restraint(&ticks);
    check_timing(&ticks);
    let warm = ticks.iter().filter(|tick| tick.said(Occasion::Warm)).filter_map(|tick| tick.remark.as_ref());
    let rotation = ["Alert", "CheckingSomething", "GetTechy", "IdleHeadScratch"].into_iter().cycle();
    warm.zip(rotation).for_each(|(remark, animation)| assert_eq!(remark.animation, animation));
}
