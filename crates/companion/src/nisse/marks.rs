//! The cartoon signs that float around the nisse. `work` runs from 0 to 1 while they show.

use std::f32::consts::{PI, TAU};

use super::pen::{BLUE, Colour, GOLD, GREEN, INK, Pen, RED, STEEL, WHITE, disc};

const BRIGHT: [Colour; 4] = [GOLD, BLUE, RED, GREEN];

/// A closed ring of `corners` points, each at its own distance from the middle.
fn ring(corners: u8, radius: impl Fn(u8) -> f32) -> Vec<(f32, f32)> {
    let point = |corner: u8| {
        let (sin, cos) = (f32::from(corner) / f32::from(corners) * TAU).sin_cos();
        (sin * radius(corner), -cos * radius(corner))
    };
    (0..=corners).map(point).collect()
}

pub fn star(pen: Pen, radius: f32, colour: Colour) {
    let points = ring(10, |corner| if corner % 2 == 0 { 8.0 } else { 4.0 });
    pen.scaled(radius / 8.0).shape(&points[..], colour);
}

pub fn cog(pen: Pen, radius: f32, colour: Colour) {
    pen.shape(&ring(32, |corner| if corner % 4 < 2 { radius } else { radius - 4.0 })[..], colour);
    pen.shape(disc(0.0, 0.0, radius * 0.25), WHITE);
}

pub fn cogs(pen: Pen, work: f32) {
    cog(pen.turned(work * 400.0), 15.0, GOLD);
    cog(pen.at(16.0, -18.0).turned(10.0 - work * 400.0), 12.0, STEEL);
    cog(pen.at(-8.0, 22.0).turned(20.0 - work * 400.0), 11.0, BLUE);
}

pub fn exclamation(pen: Pen) {
    let pen = pen.turned(10.0);
    pen.shape("M-5.5,-18 Q0,-23,5.5,-18 L2.5,3 L-2.5,3 Z", GOLD);
    pen.shape(disc(0.0, 10.5, 3.8), GOLD);
}

pub fn question(pen: Pen) {
    pen.rod("M-7,-9 C-7,-19,9,-19,8,-9 C7,-3,0,-4,0,3", 4.0, BLUE);
    pen.shape(disc(0.0, 12.0, 3.0), BLUE);
}

pub fn thought(pen: Pen, work: f32) {
    pen.shape(disc(10.0, 30.0, 2.4), WHITE);
    pen.shape(disc(4.0, 21.0, 3.8), WHITE);
    let cloud = "M-15,-8 C-14,-18,-3,-18,0,-13 C6,-19,17,-15,16,-7 C25,-4,23,8,14,8 \
                 C10,16,1,14,-1,10 C-7,15,-15,13,-15,7 C-24,5,-24,-6,-15,-8 Z";
    pen.shape(cloud, WHITE);
    for dot in [-1.0, 0.0, 1.0] {
        let lift = (work * 3.0 * TAU - dot).sin().max(0.0);
        pen.fill(disc(dot * 8.5, -lift * 3.5, 2.4), INK);
    }
}

pub fn snores(pen: Pen, work: f32) {
    for letter in [0.0, 0.33, 0.67] {
        let risen = (work * 1.5 + letter).fract();
        let pen = pen.at(-risen * 22.0, -risen * 44.0).scaled((risen * PI).sin().sqrt() * (0.6 + risen * 0.7));
        pen.rod("M-4,-4.5 L4,-4.5 L-4,4.5 L4,4.5", 2.0, BLUE);
    }
}

pub fn sound(pen: Pen, work: f32) {
    for wave in [0.0, 0.33, 0.67] {
        let near = (work * 2.0 + wave).fract();
        let pen = pen.at(-24.0 + near * 22.0, 0.0).scaled((near * PI).sin().sqrt() * (1.2 - near * 0.6));
        pen.rod("M0,-11 Q7,0,0,11", 2.0, BLUE);
    }
}

pub fn dizziness(pen: Pen, work: f32) {
    for third in [0.0, 0.33, 0.67] {
        let (sin, cos) = ((work * 1.6 + third) * TAU).sin_cos();
        star(pen.at(cos * 38.0, sin * 9.0).turned(work * 300.0), 6.5 + sin * 1.5, GOLD);
    }
}

pub fn confetti(ground: Pen, out: f32, work: f32) {
    for piece in 0..22_u8 {
        // Multiples of irrational numbers scatter evenly, and the same way each time.
        let scatter = |step: f32| (f32::from(piece) * step).fract();
        let fallen = (work * 1.2 + scatter(0.414)).fract();
        let pen = ground.at(scatter(0.618) * 128.0 - 64.0, fallen * 110.0 - 150.0);
        let pen = pen.scaled(out * (fallen * PI).sin().sqrt()).turned(work * 700.0 + scatter(0.732) * 180.0);
        pen.fill("M-3.5,-2 L3.5,-2 L3.5,2 L-3.5,2 Z", BRIGHT[usize::from(piece % 4)]);
    }
}

pub fn sparkles(ground: Pen, out: f32, work: f32) {
    let places = [(56.0, -128.0), (-40.0, -108.0), (26.0, -146.0), (-58.0, -78.0), (-24.0, -140.0), (-56.0, -134.0)];
    for (index, (x, y)) in places.into_iter().enumerate() {
        let glow = (work * 2.5 * TAU - index as f32 * 1.1).sin() * 0.4 + 0.6;
        star(ground.at(x, y).turned(work * 200.0), 7.5 * glow * out, [GOLD, BLUE, WHITE][index % 3]);
    }
}

pub fn rainbow(pen: Pen, work: f32) {
    for (radius, colour) in [(19.0, RED), (15.5, GOLD), (12.0, GREEN), (8.5, BLUE)] {
        let point = |step: u8| {
            let (sin, cos) = (f32::from(step) / 16.0 * work * PI).sin_cos();
            (2.0 - cos * radius, -sin * radius)
        };
        pen.line(&(0..=16).map(point).collect::<Vec<_>>()[..], 3.6, colour);
    }
}
