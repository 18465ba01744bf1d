//! What is drawn, and when.

use std::time::{Duration, Instant};

use nisse_companion::Figure;
use nisse_companion::acs::Player;
use nisse_talk::ANIMATIONS;

use crate::fixture::{EXITS, Fixture, Frame, RETURNS, frame, hop};

pub fn player(fixture: &Fixture) -> Player {
    Player::with_seed(fixture.open().unwrap(), 1)
}

/// The palette index of each pixel.
pub fn colours(player: &Player, scale: f32) -> Vec<u8> {
    player.draw(scale).pixels().iter().map(|pixel| pixel.red()).collect()
}

/// The colour of the first pixel in each picture, down to the one that stays, and how many milliseconds it all takes.
fn perform(player: &mut Player, name: &str) -> (Vec<u8>, u128) {
    let (start, mut shown) = (Instant::now(), vec![]);
    let mut now = start;
    player.play(name.parse().unwrap(), now);
    loop {
        let next = player.advance(now);
        shown.push(colours(player, 1.0)[0]);
        let Some(next) = next else { return (shown, (now - start).as_millis()) };
        assert!(next > now && next - start < Duration::from_secs(60), "{name} goes on");
        now = next;
    }
}

fn wave(frames: &[Frame]) -> (Vec<u8>, u128) {
    perform(&mut player(&Fixture::new().plays("wAVE", frames)), "Wave")
}

#[test]
fn frames_follow_each_other_and_a_late_caller_skips_some() {
    let mut player = player(&Fixture::new().plays("Wave", &[frame(2), hop(), frame(3), frame(4)]));
    let now = Instant::now();
    assert_eq!((player.size(), player.advance(now)), ((6, 4), None));
    assert_eq!(player.draw(1.0).data(), [1, 2, 1, 255].repeat(24));
    assert_eq!(perform(&mut player, "Wave"), (vec![2, 3, 4, 1], 300));
    player.play("Wave".parse().unwrap(), now);
    assert_eq!(player.advance(now + Duration::from_millis(250)), Some(now + Duration::from_millis(300)));
    assert_eq!(colours(&player, 1.0)[0], 4);
}

#[test]
fn layers_are_stacked_shifted_and_clipped() {
    let mut fixture = Fixture::new();
    let patch = fixture.image(3, &[5, 0, 6, 7, 8, 9], false);
    let layers = vec![(patch, 4, 3), (patch, -1, -1), (patch, 1, 1), (patch, i16::MIN, i16::MAX), (2, 0, 1)];
    let mut player = player(&fixture.plays("Wave", &[Frame { layers, ..frame(0) }]));
    player.play("Wave".parse().unwrap(), Instant::now());
    let rows = [[8, 9, 0, 0, 0, 0], [2, 5, 2, 6, 2, 2], [2, 7, 8, 9, 2, 2], [2, 2, 2, 2, 5, 2]];
    assert_eq!(colours(&player, 1.0), rows.concat());
    assert_eq!(player.draw(1.0).pixel(2, 0).unwrap().alpha(), 0);
}

#[test]
fn scaling_repeats_pixels_and_blends_only_seams() {
    let mut fixture = Fixture { size: (2, 1), ..Fixture::new() };
    let pair = fixture.image(2, &[100, 200], false);
    let mut player = player(&fixture.plays("Wave", &[frame(pair)]));
    player.play("Wave".parse().unwrap(), Instant::now());
    assert_eq!(colours(&player, 2.0), [100, 100, 200, 200].repeat(2));
    assert_eq!(colours(&player, 2.5), [100, 100, 150, 200, 200].repeat(3));
    assert_eq!([0.5, 0.0, f32::NAN].map(|scale| colours(&player, scale)), [[150]; 3]);
}

#[test]
fn branches_are_taken_as_often_as_they_say() {
    let frames = [hop().branch(2, 20).branch(3, 50), frame(2).branch(9, 100), frame(3).branch(9, 100), frame(4)];
    let (mut player, mut counts) = (player(&Fixture::new().plays("Wave", &frames)), [0_i32; 3]);
    (0..2000).for_each(|_| counts[usize::from(perform(&mut player, "Wave").0[0]) - 2] += 1);
    assert!(counts.iter().zip([600, 400, 1000]).all(|(count, share)| (count - share).abs() < 80), "{counts:?}");
}

#[test]
fn a_loop_leaves_by_its_exit_but_a_straight_run_does_not() {
    let (shown, took) = wave(&[frame(2), frame(3).exit(3), frame(4).branch(1, 100), frame(5).exit(-1), frame(6)]);
    assert_eq!((shown, took), ([&[2][..], &[3, 4].repeat(14), &[3, 5, 1]].concat(), 3100));
    assert_eq!(wave(&vec![frame(2).exit(-1); 50]).1, 5000);
}

#[test]
fn what_has_no_way_out_is_cut_off() {
    assert_eq!(wave(&[frame(2).branch(0, 100)]).1, 10_000);
    assert_eq!(wave(&[Frame { hundredths: 65_535, ..frame(2) }]), (vec![2, 1], 10_000));
    assert_eq!(wave(&[frame(2), hop().branch(1, 100)]), (vec![2, 1], 100));
}

#[test]
fn a_last_pose_is_held_and_then_undone() {
    let fixture = Fixture::new()
        .plays_then("Wave", &[frame(2), frame(3)], RETURNS, "WAVERETURN")
        .plays_then("WaveReturn", &[frame(4)], RETURNS, "WAVE")
        .plays_then("Explain", &[frame(5).exit(1).branch(2, 100), frame(6), hop()], EXITS, "");
    assert_eq!(perform(&mut player(&fixture), "Wave"), (vec![2, 3, 3, 4, 1], 1300));
    assert_eq!(perform(&mut player(&fixture), "Explain"), (vec![5, 5, 6, 1], 1200));
}

#[test]
fn every_name_plays_something_and_only_leaving_ends_blank() {
    let mut player = player(&Fixture::new().plays("Think", &[frame(7)]).plays("GoodBye", &[frame(8)]));
    assert_eq!(["Thinking", "Hide", "Show"].map(|name| perform(&mut player, name).0[0]), [7, 8, 9]);
    for name in ANIMATIONS {
        let last = u8::from(!["Hide", "Goodbye"].contains(&name));
        assert_eq!(perform(&mut player, name).0.last(), Some(&last), "{name}");
    }
}
