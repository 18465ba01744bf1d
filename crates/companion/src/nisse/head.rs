//! The face, the beard and the cap, drawn from the middle of the face.

use super::pen::{DARK_RED, EDGE, INK, LINEN, Oval, Pen, RED, SKIN, WHITE, disc};
use super::pose::Pose;

const CAP_LENGTH: f32 = 68.0;
const CAP_STEPS: u8 = 24;

/// Where the head sits on the trunk.
pub fn place<'a>(trunk: Pen<'a>, pose: &Pose) -> Pen<'a> {
    trunk.at(pose.gaze.0 * 2.5, -56.0 + pose.gaze.1 * 2.5).turned(pose.tilt).at(0.0, -10.0)
}

pub fn face(pen: Pen, pose: &Pose) {
    let (across, down) = pose.gaze;
    for side in [-1.0, 1.0] {
        pen.shape(Oval(side * 27.0 - across, -3.0, 4.5, 5.5), SKIN);
    }
    pen.shape(Oval(0.0, -4.0, 25.5, 22.0), SKIN);
    if pose.doff > 2.0 {
        pen.rod("M0,-26 Q-2,-32,3,-32", 1.6, WHITE);
    }
    beard(pen, across * 4.0 - pose.tilt * 0.3);

    // Nearer features move further, which is what makes the head seem to turn.
    let eyes = pen.at(across * 6.0, down * 3.5);
    for side in [-1.0, 1.0] {
        pen.fill(Oval(side * 17.0 + across * 3.0, 2.0 + down, 4.6, 3.2), 0xf0786a80);
        eye(eyes.at(side * 11.0, -5.5), pose);
    }
    let muzzle = pen.at(across * 7.0, down * 3.5);
    if pose.mouth > 0.1 {
        let mouth = muzzle.at(0.0, 12.0).stretched(0.7 + pose.mouth * 0.3, pose.mouth);
        mouth.shape("M-6.5,0 C-7,13,7,13,6.5,0 Z", 0x70262aff);
        mouth.fill(Oval(0.0, 7.0, 3.2, 2.0), 0xf08a80ff);
    } else {
        muzzle.line("M-3.5,16 Q0,19,3.5,16", 1.3, INK);
    }
    for side in [-1.0, 1.0] {
        muzzle.stretched(side, 1.0).shape("M0,5 C7,2,12,10,20,6 C18,16,5,17,0,10 Z", WHITE);
    }
    let nose = pen.at(across * 9.0, 2.5 + down * 4.5);
    nose.shape(Oval(0.0, 0.0, 8.0, 7.0), 0xf2a183ff);
    nose.fill(Oval(-2.6, -2.6, 2.6, 1.7), 0xffffffa0);
}

fn beard(pen: Pen, sway: f32) {
    let (tip, curl) = (sway + 3.0, sway - 7.0);
    let outline = format!(
        "M-26,-3 Q-33,6,-28,14 Q-30,24,-21,28 Q-20,38,-11,38 Q{curl},46,{tip},47 Q{sway},43,11,38 Q20,38,21,28 \
         Q30,24,28,14 Q33,6,26,-3 Q24,8,12,8 L-12,8 Q-24,8,-26,-3 Z"
    );
    pen.shape(outline.as_str(), WHITE);
    let locks = "M-21,17 Q-20,23,-15,26 M21,17 Q20,23,15,26 M-10,26 Q-9,32,-5,35 M10,26 Q9,32,6,35 M0,29 Q-1,35,1,40";
    pen.at(sway * 0.4, 0.0).line(locks, 1.4, LINEN);
}

fn eye(pen: Pen, pose: &Pose) {
    if pose.eyes < -0.2 {
        pen.line("M-3.4,1.2 Q0,-4,3.4,1.2", 1.8, INK);
    } else if pose.eyes < 0.3 {
        pen.line("M-3.4,0 Q0,3,3.4,0", 1.8, INK);
    } else {
        let pen = pen.stretched(pose.eyes.max(1.0), pose.eyes);
        pen.fill(Oval(0.0, 0.0, 2.7, 3.3), INK);
        pen.fill(disc(-0.7 + pose.gaze.0 * 0.8, -1.2 + pose.gaze.1 * 0.4, 1.0), WHITE);
    }
}

/// A cone around a spine that bends more and more towards the tip.
pub fn cap(pen: Pen, pose: &Pose) {
    let lifted = pose.doff.max(0.0);
    let pen = pen.at(pose.gaze.0 - lifted * 0.3, -15.0 - pose.doff + pose.gaze.1 * 3.0).turned(-lifted);
    let (mut left, mut right, mut shade) = (Vec::new(), Vec::new(), Vec::new());
    let (mut x, mut y) = (0.0, 0.0);
    for step in 0..=CAP_STEPS {
        let along = f32::from(step) / f32::from(CAP_STEPS);
        let bend = ((along - 0.22) / 0.78).max(0.0);
        let (sin, cos) = (pose.flop * 2.7 * bend * bend * (2.0 - bend) - pose.flop * 0.1).sin_cos();
        let half = 1.8 + 25.0 * (1.0 - along).powf(1.45);
        left.push((x - cos * half, y - sin * half));
        right.push((x + cos * half, y + sin * half));
        shade.push((x + cos * half * 0.55, y + sin * half * 0.55));
        let length = (CAP_LENGTH + 12.0 * pose.flop.abs().min(1.0) - 5.0) / f32::from(CAP_STEPS);
        (x, y) = (x + sin * length, y - cos * length);
    }
    left.extend(right.iter().rev());
    shade.extend(right.iter().rev());
    pen.fill(&left[..], RED);
    pen.fill(&shade[..], 0xbb3429ff);
    pen.line(&left[..], EDGE, INK);
    pen.shape(disc(x, y, 5.5), WHITE);
    pen.at(x, y).line("M-1,3 Q2.5,3,3,-0.5", 1.3, LINEN);

    pen.shape("M-28,-3 Q0,-12,28,-3 Q32,2,28,7 Q0,-2,-28,7 Q-32,2,-28,-3 Z", DARK_RED);
    for stitch in -3..=3 {
        let x = stitch as f32 * 7.6 + pose.gaze.0 * 2.5;
        pen.at(x, -2.5 + x * x / 175.0).line("M-1.4,-1.4 L1.4,1.4 M1.4,-1.4 L-1.4,1.4", 1.0, WHITE);
    }
}
