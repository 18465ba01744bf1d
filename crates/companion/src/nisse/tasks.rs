//! The motions in which the nisse works with a tool.

use super::motion::Motion;
use super::pose::Move::*;
use super::props::Prop;

pub fn read() -> Motion {
    Motion::with(Prop::Book)
        .go(350, &[Both(27, -27), Gaze(-50, 100), Out(100)])
        .swing(1, 380, &[Gaze(50, 100)], &[Gaze(-50, 100)])
        .go(450, &[Work(100), Gaze(40, 100)])
        .swing(1, 330, &[Gaze(-50, 100)], &[Gaze(50, 100)])
        .go(250, &[Gaze(0, 0), Eyes(-100)])
        .hold(250)
        .rest()
}

pub fn throw_away() -> Motion {
    Motion::with(Prop::Bin)
        .go(380, &[Left(-44, -68), Right(24, -34), Gaze(-70, -30), Out(100)])
        .go(250, &[Squash(7), Gaze(70, 50)])
        .go(1000, &[Work(100), Squash(0), Left(-38, -82), Gaze(90, -60)])
        .go(200, &[Gaze(90, 90), Left(-40, -40)])
        .swing(1, 220, &[Gaze(0, 0), Eyes(-100), Mouth(80), Hop(7), Left(-48, -74)], &[Hop(0)])
        .rest()
}

pub fn paint() -> Motion {
    Motion::with(Prop::Palette)
        .go(380, &[Left(-46, -40), Right(36, -62), Gaze(80, -60), Flop(-100), Out(100)])
        .go(550, &[Right(46, -80), Work(50), Turn(8)])
        .go(550, &[Right(54, -66), Work(100), Turn(22)])
        .go(350, &[Right(48, -42), Lean(-5), Tilt(-7)])
        .go(200, &[Eyes(-100), Mouth(50)])
        .hold(500)
        .rest()
}

pub fn mend() -> Motion {
    Motion::with(Prop::Spanner)
        .go(380, &[Right(42, -52), Turn(28), Gaze(90, -10), Eyes(70), Out(100)])
        .swing(4, 230, &[Right(56, -48), Turn(-4), Squash(3)], &[Right(42, -52), Turn(28), Squash(0)])
        .working()
        .go(220, &[Gaze(0, 0), Eyes(-100)])
        .rest()
}

pub fn conjure() -> Motion {
    Motion::with(Prop::Wand)
        .go(380, &[Right(44, -64), Left(-48, -50), Flop(-45), Gaze(50, -60), Out(100)])
        .swing(2, 240, &[Turn(32), Right(47, -58)], &[Turn(-10), Right(44, -74)])
        .go(450, &[Hop(9), Flop(-80), Turn(12), Eyes(-100), Mouth(70), Gaze(0, -30), Left(-52, -66)])
        .swing(1, 300, &[Hop(5)], &[Hop(9)])
        .working()
        .rest()
}

pub fn print() -> Motion {
    let pressed = Motion::with(Prop::Printer).go(380, &[Right(30, -42), Gaze(90, 90), Lean(-3), Out(100)]).swing(
        1,
        150,
        &[Right(28, -30)],
        &[Right(20, -40)],
    );
    (1..=4)
        .fold(pressed, |motion, line| motion.go(200, &[Work(line * 25), Gaze(90, 90 - line * 15)]).hold(130))
        .go(250, &[Gaze(0, 0), Eyes(-100), Mouth(50)])
        .hold(300)
        .rest()
}

pub fn process() -> Motion {
    Motion::with(Prop::Cogs)
        .go(350, &[Both(12, -32), Gaze(-70, -80), Out(100)])
        .swing(5, 200, &[Left(-12, -38), Right(12, -26), Tilt(2)], &[Left(-12, -26), Right(12, -38), Tilt(-2)])
        .working()
        .rest()
}

/// The chest's lid is opened by `Turn`.
pub fn save() -> Motion {
    Motion::with(Prop::Chest)
        .go(380, &[Right(34, -58), Gaze(90, 20), Out(100)])
        .go(300, &[Turn(100)])
        .go(600, &[Work(100), Right(30, -44), Gaze(90, 100)])
        .go(220, &[Turn(0)])
        .swing(2, 170, &[Right(44, -46), Eyes(-100), Gaze(30, 20)], &[Right(44, -37)])
        .rest()
}

pub fn search() -> Motion {
    Motion::with(Prop::Magnifier)
        .go(380, &[Right(26, -50), Turn(-22), Gaze(50, 0), Out(100)])
        .go(500, &[Right(33, -48), Turn(-22), Gaze(100, 20), Lean(9)])
        .hold(300)
        .go(750, &[Right(-10, -48), Turn(-22), Gaze(-100, 20), Lean(-9)])
        .hold(300)
        .go(500, &[Right(22, -49), Gaze(0, 0), Lean(0), Mouth(50)])
        .hold(250)
        .rest()
}

pub fn post() -> Motion {
    Motion::with(Prop::Envelope)
        .go(380, &[Right(42, -44), Gaze(80, 20), Flop(-100), Out(100)])
        .hold(300)
        .go(220, &[Squash(8), Right(42, -36)])
        .go(220, &[Squash(-3), Right(42, -62), Work(15), Gaze(80, -60)])
        .go(1100, &[Work(100), Squash(0), Gaze(80, -100), Mouth(50)])
        .rest()
}

pub fn write() -> Motion {
    let ready = Motion::with(Prop::Quill).go(380, &[Left(-22, -28), Right(2, -48), Turn(42), Gaze(0, 100), Out(100)]);
    let line = |motion: Motion, row: i16| {
        let y = row * 7 - 48;
        (0..5).fold(motion, |motion, word| {
            motion.go(130, &[Right(word * 4, y - word % 2 * 3), Gaze(word * 15 - 30, 100)])
        })
    };
    (0..3).fold(ready, line).working().go(250, &[Right(42, -50), Turn(15), Gaze(0, 0), Eyes(-100)]).hold(250).rest()
}

pub fn eat() -> Motion {
    let ready = Motion::with(Prop::Porridge).go(400, &[Left(-20, -22), Right(18, -36), Gaze(0, 90), Out(100)]);
    let spoonful = |motion: Motion, _| {
        motion
            .go(250, &[Right(14, -36), Turn(-15), Gaze(0, 90), Eyes(100)])
            .go(320, &[Right(19, -48), Turn(0), Gaze(0, 0), Mouth(100)])
            .go(160, &[Right(28, -42), Mouth(0), Eyes(-100)])
            .swing(1, 150, &[Tilt(4)], &[Tilt(-3)])
    };
    (0..2).fold(ready, spoonful).rest()
}
