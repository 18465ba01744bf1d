//! Good files, wrong files, greedy files and damaged ones.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use nisse_companion::Figure;
use nisse_companion::acs::{Character, Error, Player};

use crate::fixture::{EXITS, Fixture, Frame, RETURNS, frame, hop, open};
use crate::pack::DISTANCES;
use crate::playback::{colours, player};

fn refusal(opened: Result<Character, Error>) -> String {
    opened.err().expect("it was accepted").to_string()
}

#[test]
fn it_says_what_a_file_holds() {
    for extras in [true, false] {
        let mut fixture = Fixture { extras, ..Fixture::new() }.plays("GoodBye", &[frame(2)]);
        fixture.images.push(vec![0]);
        let info = fixture.open().unwrap().info().unwrap();
        assert_eq!((&*info.name, info.width, info.height, info.animations, info.images), ("Block", 6, 4, 3, 11));
        assert_eq!(info.animation_names, ["RestPose", "Appear", "GoodBye"]);
        assert_eq!(["Show", "Hide", "Wave"].map(|name| &info.substitutes[name]), ["Appear", "GoodBye", "RestPose"]);
        assert_eq!(info.substitutes.len(), 38);
    }
}

#[test]
fn copies_from_every_distance_are_unpacked() {
    let mut rng = Rng::with_seed(2);
    for distance in DISTANCES {
        let pattern: Vec<u8> = (0..distance).map(|_| rng.u8(1..)).collect();
        let stored: Vec<u8> = pattern.into_iter().cycle().take(128 * 100).collect();
        let pixels: Vec<u8> = stored.chunks(128).rev().flatten().copied().collect();
        let mut fixture = Fixture { size: (128, 100), ..Fixture::new() };
        let image = fixture.image(128, &pixels, true);
        assert!(fixture.images[image].len() < distance * 9 / 8 + 200, "{distance}");
        let mut player = player(&fixture.plays("Wave", &[frame(image)]));
        player.play("Wave".parse().unwrap(), Instant::now());
        assert!(colours(&player, 1.0) == pixels, "{distance}");
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    assert!(refusal(open(&[0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1])).contains("Agent 1.5"));
    for opened in [open(b""), open(b"Dear diary"), Character::open(&std::env::temp_dir())] {
        assert!(refusal(opened).contains("not a Microsoft Agent character"));
    }
    assert!(matches!(Character::open(Path::new("no such file.acs")), Err(Error::Io(_))));
    let whole = Fixture::new().bytes();
    // The last four bytes are the list of sounds, which is never read.
    (4..whole.len() - 4).for_each(|cut| assert!(refusal(open(&whole[..cut])).contains("damaged"), "{cut}"));
}

#[test]
fn a_damaged_image_fails_info_and_is_left_out_of_its_frame() {
    let mut fixture = Fixture::new();
    fixture.images[1][10] = 0xFF;
    assert!(matches!(fixture.open().unwrap().info(), Err(Error::Damaged("an image"))));
    assert_eq!(colours(&player(&fixture), 1.0), [0; 24]);
    assert!(refusal(Fixture::new().plays("Wave", &[frame(10)]).open()).contains("an animation"));
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let with_huge_images = |count| {
        let mut fixture = Fixture::new();
        fixture.images.extend(vec![vec![1, 0, 4, 0, 4, 1, 0, 0, 0, 0]; count]);
        fixture
    };
    let stack = |image, count| [Frame { layers: vec![(image, 0, 0); count], ..frame(0) }];
    for (fixture, limit) in [
        (Fixture { size: (65_535, 65_535), ..Fixture::new() }, "width or height"),
        (with_huge_images(256), "all images together"),
        (with_huge_images(20_000), "20000 images"),
        (with_huge_images(1).plays("Wave", &stack(10, 3)), "the images of one frame"),
        (Fixture::new().plays("Wave", &stack(1, 33)), "32 images in one frame"),
        (Fixture::new().plays("Wave", &vec![hop(); 30_000]), "30000 frames"),
    ] {
        assert!(refusal(fixture.open()).contains(limit), "{limit}");
    }
}

#[test]
fn mutated_files_are_refused_or_played_to_an_end() {
    let mut fixture = Fixture::new();
    let mut rng = Rng::with_seed(3);
    let noise = fixture.image(9, &[(); 180].map(|()| rng.u8(..2)), true);
    let whole = fixture
        .plays_then("Wave", &[frame(noise).exit(2), hop().branch(0, 90), frame(3).exit(-1)], RETURNS, "EXPLAIN")
        .plays_then("Explain", &[frame(5).exit(1).branch(2, 100), frame(6), hop()], EXITS, "")
        .bytes();
    let (mut played, mut refused) = (0, 0);
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        for _ in 0..rng.usize(1..5) {
            let (at, from) = (rng.usize(..bytes.len() - 4), rng.usize(..bytes.len() - 4));
            match rng.u8(..4) {
                0 => bytes[at] ^= 1 << rng.u8(..8),
                1 => bytes[at] = rng.u8(..),
                2 => bytes[at..at + rng.usize(1..=4)].fill([0, 0x7F, 0x80, 0xFF][rng.usize(..4)]),
                _ => bytes.copy_within(from..from + 4, at),
            }
        }
        let Ok(character) = open(&bytes) else {
            refused += 1;
            continue;
        };
        let _ = character.info();
        let (mut player, start) = (Player::with_seed(character, played), Instant::now());
        for name in ["Wave", "Explain", "Show"] {
            player.play(name.parse().unwrap(), start);
            let picture = player.draw(1.5);
            assert_eq!(picture.width(), (player.size().0 * 3).div_ceil(2));
            assert_eq!(player.advance(start + Duration::from_secs(10)), None);
        }
        played += 1;
    }
    assert!(played > 300 && refused > 300, "{played} played, {refused} refused");
}
