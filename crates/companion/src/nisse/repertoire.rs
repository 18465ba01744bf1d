//! The motion for each name: here its moods and manners, and in `tasks` its work.

use super::motion::Motion;
use super::pose::Move::{self, *};
use super::props::Prop;
use super::tasks;

const IN_CAP: [Move; 2] = [Duck(100), Size(0)];

/// As with Microsoft Agent, left and right in a name are the character's own.
pub fn motion(name: &str) -> Motion {
    match name {
        "Alert" => Motion::with(Prop::Exclamation)
            .go(140, &[Squash(12)])
            .go(160, &[Squash(0), Hop(3), Flop(5), Eyes(135), Mouth(70), Both(48, -62), Out(120)])
            .go(160, &[Hop(0), Out(100)])
            .swing(3, 110, &[Flop(-14)], &[Flop(14)])
            .hold(300)
            .rest(),
        "Congratulate" => Motion::with(Prop::Confetti)
            .go(220, &[Squash(12), Eyes(-100), Mouth(100), Out(100)])
            .swing(4, 230, &[Hop(13), Squash(-4), Both(48, -78)], &[Hop(0), Squash(9), Both(49, -56)])
            .working()
            .rest(),
        "Explain" => Motion::new()
            .go(300, &[Right(54, -50), Tilt(6), Gaze(20, 0)])
            .swing(2, 150, &[Mouth(70), Right(55, -56)], &[Mouth(15), Right(54, -48)])
            .go(300, &[Right(36, -30), Left(-54, -50), Tilt(-6), Gaze(-20, 0)])
            .swing(2, 150, &[Mouth(70), Left(-55, -56)], &[Mouth(15), Left(-54, -48)])
            .go(300, &[Both(54, -52), Tilt(0), Gaze(0, 0), Eyes(-100), Mouth(50)])
            .hold(350)
            .rest(),
        "GestureDown" => point(&[Right(47, -36), Turn(180), Gaze(60, 100), Lean(4)], Right(47, -42), Right(47, -35)),
        "GestureLeft" => point(&[Right(45, -52), Turn(90), Gaze(100, 0), Tilt(5)], Right(40, -52), Right(46, -52)),
        "GestureRight" => point(&[Left(-45, -52), Turn(-90), Gaze(-100, 0), Tilt(-5)], Left(-40, -52), Left(-46, -52)),
        "GestureUp" => point(&[Right(48, -80), Gaze(50, -100), Lean(-4), Flop(-90)], Right(48, -73), Right(48, -82)),
        "GetAttention" => Motion::with(Prop::Bell)
            .go(280, &[Right(42, -68), Out(100), Eyes(120), Mouth(60), Lean(-4), Flop(-90)])
            .swing(5, 130, &[Turn(24), Right(44, -66), Hop(3)], &[Turn(-14), Right(42, -70), Hop(0)])
            .rest(),
        "Goodbye" => Motion::new()
            .go(280, &[Left(-48, -74), Tilt(6), Mouth(40)])
            .swing(2, 200, &[Left(-57, -62)], &[Left(-44, -78)])
            .go(350, &[Left(-12, -34), Tilt(0), Gaze(0, 100), Squash(12), Eyes(0), Mouth(0)])
            .hold(250)
            .go(200, &[Squash(-6), Hop(8), Gaze(0, 0), Eyes(-100), Both(46, -60)])
            .go(320, &[Size(0), Lean(30)]),
        "Greeting" => Motion::new()
            .go(320, &[Left(-33, -78), Eyes(-100)])
            .go(320, &[Doff(17), Left(-37, -86), Right(14, -32), Mouth(60)])
            .go(380, &[Squash(10), Gaze(0, 70), Tilt(6)])
            .hold(350)
            .go(320, &[Squash(0), Gaze(0, 0), Tilt(0)])
            .go(280, &[Doff(0), Left(-33, -78), Mouth(0)])
            .rest(),
        "Hearing_1" => Motion::with(Prop::Sound)
            .go(350, &[Left(-38, -66), Tilt(10), Lean(3), Gaze(-70, -10), Out(100)])
            .hold(600)
            .blink()
            .swing(2, 200, &[Gaze(-70, 30)], &[Gaze(-70, -10)])
            .working()
            .rest(),
        "Hide" => Motion::new()
            .go(250, &[Both(32, -76), Squash(-5), Eyes(0)])
            .go(260, &[Duck(100), Squash(8)])
            .swing(1, 130, &[Squash(0), Tilt(-5)], &[Tilt(4)])
            .go(280, &IN_CAP),
        "Show" => Motion::opening(&IN_CAP)
            .go(240, &[Size(100)])
            .swing(1, 110, &[Tilt(-5)], &[Tilt(4)])
            .go(240, &[Duck(0), Tilt(0), Hop(10), Both(50, -66), Eyes(-100), Mouth(80)])
            .go(200, &[Hop(0), Squash(10)])
            .rest(),
        "Idle1_1" => Motion::new()
            .go(400, &[Both(27, -24), Lean(-3)])
            .blink()
            .swing(2, 450, &[Lean(3), Tilt(3)], &[Lean(-3), Tilt(-3)])
            .rest(),
        "Idle2" => Motion::with(Prop::Snores)
            .go(550, &[Both(46, -76), Squash(-6), Mouth(100), Eyes(0), Gaze(0, -50)])
            .go(550, &[Both(18, -28), Squash(4), Mouth(0), Gaze(0, 60), Tilt(9), Flop(115), Out(100)])
            .swing(2, 500, &[Squash(0), Mouth(30)], &[Squash(6), Mouth(0)])
            .working()
            .go(160, &[Eyes(130), Tilt(0), Gaze(0, 0), Squash(-3), Flop(60), Out(0)])
            .rest(),
        "Idle3" => tasks::eat(),
        "IdleHeadScratch" => Motion::with(Prop::Question)
            .go(380, &[Right(34, -78), Tilt(-8), Gaze(-50, -60), Out(100)])
            .swing(5, 130, &[Right(30, -84), Doff(3), Turn(-8)], &[Right(35, -77), Doff(0), Turn(4)])
            .blink()
            .rest(),
        "IdleHit" => Motion::with(Prop::Dizziness)
            .go(100, &[Squash(20), Doff(-10), Flop(120), Both(50, -46), Mouth(60), Eyes(0), Out(100)])
            .swing(2, 280, &[Squash(2), Lean(-7), Tilt(-5)], &[Lean(6), Tilt(5)])
            .working()
            .go(260, &[Lean(0), Tilt(0), Both(33, -70), Mouth(0), Out(0)])
            .go(240, &[Doff(2), Both(33, -80), Eyes(100), Flop(100)])
            .blink()
            .rest(),
        "LookDown" => look(0, 1),
        "LookDownLeft" => look(1, 1),
        "LookDownRight" => look(-1, 1),
        "LookLeft" => look(1, 0),
        "LookRight" => look(-1, 0),
        "LookUp" => look(0, -1),
        "LookUpLeft" => look(1, -1),
        "LookUpRight" => look(-1, -1),
        "Thinking" => Motion::with(Prop::Thought)
            .go(400, &[Right(9, -42), Left(-20, -26), Gaze(-70, -90), Tilt(6), Out(100)])
            .swing(3, 360, &[Right(6, -30)], &[Right(9, -42)])
            .working()
            .rest(),
        "Wave" => Motion::new()
            .go(280, &[Right(47, -76), Tilt(-7), Lean(-3), Eyes(-100), Mouth(70)])
            .swing(3, 190, &[Right(59, -62)], &[Right(45, -78)])
            .rest(),
        "CheckingSomething" => tasks::read(),
        "EmptyTrash" => tasks::throw_away(),
        "GetArtsy" => tasks::paint(),
        "GetTechy" => tasks::mend(),
        "GetWizardy" => tasks::conjure(),
        "Print" => tasks::print(),
        "Processing" => tasks::process(),
        "Save" => tasks::save(),
        "Searching" => tasks::search(),
        "SendMail" => tasks::post(),
        "Writing" => tasks::write(),
        // "RestPose": one contented breath.
        _ => Motion::new().go(500, &[Squash(-3), Eyes(0)]).go(300, &[Squash(2)]).rest(),
    }
}

fn point(aim: &[Move], back: Move, forth: Move) -> Motion {
    Motion::with(Prop::Arrow).go(320, aim).go(140, &[Out(100), Mouth(35)]).swing(3, 190, &[back], &[forth]).rest()
}

fn look(across: i16, down: i16) -> Motion {
    let lean = [Lean(across * 5), Tilt(across * down * 7), Squash(down * 5)];
    Motion::new().go(240, &[Gaze(across * 100, down * 100)]).go(260, &lean).hold(450).blink().hold(250).rest()
}
