use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use nisse_talk::ANIMATIONS;

use super::*;

/// Plays an animation to its end, and returns every frame that it asks for with the time that it took.
fn film(nisse: &mut Nisse, name: &str) -> (Vec<Pixmap>, Duration) {
    let start = Instant::now();
    let (mut now, mut frames) = (start, Vec::new());
    nisse.play(name.parse().unwrap(), start);
    while let Some(next) = nisse.advance(now) {
        assert!(next - now >= Duration::from_secs(1) / 30, "{name} asks for over 30 frames a second");
        assert!(next - start <= Duration::from_secs(4), "{name} goes on too long");
        frames.push(nisse.draw(1.0));
        now = next;
    }
    (frames, now - start)
}

fn is_blank(picture: &Pixmap) -> bool {
    picture.data().iter().all(|&byte| byte == 0)
}

fn touches_the_edge(picture: &Pixmap) -> bool {
    let (right, bottom) = (picture.width() - 1, picture.height() - 1);
    let across = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
    let down = (0..=bottom).flat_map(|y| [(0, y), (right, y)]);
    across.chain(down).any(|(x, y)| picture.pixel(x, y).unwrap().alpha() > 0)
}

#[test]
fn every_animation_is_its_own_stays_on_the_canvas_and_ends_as_it_should() {
    let rest = Nisse::new().draw(1.0);
    let (mut middles, mut clipped) = (HashMap::new(), Vec::new());
    for name in ANIMATIONS {
        let mut nisse = Nisse::new();
        let (frames, took) = film(&mut nisse, name);
        assert!(took >= Duration::from_secs(1), "{name} is too brief");
        if let Some(frame) = frames.iter().position(touches_the_edge) {
            clipped.push((name, frame));
        }
        let end = nisse.draw(1.0);
        assert!(if matches!(name, "Hide" | "Goodbye") { is_blank(&end) } else { end == rest }, "{name} ends wrongly");

        let middle = &frames[frames.len() / 2];
        assert!(*middle != rest, "{name} does not move");
        let mut hasher = DefaultHasher::new();
        middle.data().hash(&mut hasher);
        assert_eq!(middles.insert(hasher.finish(), name), None, "{name} looks like another");
    }
    assert_eq!(clipped, [], "these frames leave the canvas");
}

#[test]
fn it_asks_for_no_frames_while_still() {
    let (mut nisse, start) = (Nisse::new(), Instant::now());
    assert_eq!(nisse.advance(start), None);
    nisse.play("Wave".parse().unwrap(), start);
    assert_eq!(nisse.advance(start + Duration::from_secs(3600)), None);
    assert!(nisse.draw(1.0) == Nisse::new().draw(1.0));
}

#[test]
fn once_hidden_it_stays_away_until_it_has_something_else_to_do() {
    let mut nisse = Nisse::new();
    film(&mut nisse, "Hide");
    assert!(film(&mut nisse, "Goodbye").0.is_empty());
    assert!(is_blank(&nisse.draw(1.0)));
    film(&mut nisse, "Wave");
    assert!(nisse.draw(1.0) == Nisse::new().draw(1.0));
}

#[test]
fn an_interruption_starts_from_where_it_stands() {
    let (mut nisse, start) = (Nisse::new(), Instant::now());
    let later = start + Duration::from_millis(600);
    nisse.play("Wave".parse().unwrap(), start);
    nisse.advance(later);
    let waving = nisse.draw(1.0);
    nisse.play("LookUp".parse().unwrap(), later);
    assert!(nisse.draw(1.0) == waving);
}

#[test]
fn its_picture_follows_the_scale() {
    let picture = Nisse::new().draw(1.5);
    assert_eq!((picture.width(), picture.height()), (225, 246));
}
