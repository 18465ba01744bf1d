//! The figure from the clogs up, and the order in which its parts overlap.

use tiny_skia::LineCap;

use super::head;
use super::pen::{BROWN, DARK_RED, EDGE, GREY, INK, Oval, Pen, RED, WHITE, WOOD, disc};
use super::pose::Pose;

const SHOULDER: (f32, f32) = (21.0, -50.0);
const SLEEVE: f32 = 11.0;

pub fn draw(ground: Pen, pose: &Pose) {
    let ground = ground.scaled(pose.size);
    ground.fill(Oval(0.0, -0.5, 36.0 - pose.hop, 3.5), 0x00000030);

    let whole = ground.at(0.0, -pose.hop).stretched(1.0 + pose.squash * 0.6, 1.0 - pose.squash);
    let uncapped = |pen| Pen::stretched(pen, 1.0 - pose.duck * 0.55, 1.0 - pose.duck);
    let leaning = whole.at(0.0, -10.0).turned(pose.lean).at(0.0, 10.0);
    let trunk = uncapped(leaning);
    // The left arm is the right one in a mirror.
    let arms = [Arm::new(trunk.stretched(-1.0, 1.0), (-pose.left.0, pose.left.1)), Arm::new(trunk, pose.right)];

    for side in [-1.0, 1.0] {
        clog(uncapped(whole).stretched(side, 1.0).at(6.0, -8.0).turned(pose.hop * 1.6));
    }
    tunic(trunk);
    arms.iter().for_each(Arm::whole);
    head::face(head::place(trunk, pose), pose);
    head::cap(head::place(leaning.at(0.0, pose.duck * 72.0), pose), pose);
    arms.iter().for_each(Arm::forearm);
    if let Some(prop) = pose.prop.filter(|_| pose.out > 0.0) {
        prop.draw(ground, trunk, pose);
    }
    arms.iter().for_each(Arm::mitten);
}

fn clog(pen: Pen) {
    pen.shape("M-3,-4 L12,-4 Q19,1,26,-3 Q27,8,14,8 L0,8 Q-4,8,-3,-4 Z", WOOD);
    pen.line("M1,5 L13,5 Q19,5,22,2", 1.2, BROWN);
}

fn tunic(pen: Pen) {
    let outline = "M-20,-62 C-30,-48,-33,-28,-33,-14 Q0,-3,33,-14 C33,-28,30,-48,20,-62 Z";
    pen.fill(outline, GREY);
    pen.fill("M-32.6,-22 Q0,-11,32.6,-22 L33,-14 Q0,-3,-33,-14 Z", 0x5d6a79ff);
    for stitch in -4..=4 {
        let x = stitch as f32 * 7.0;
        pen.at(x, -12.6 - x * x / 200.0).fill("M0,-2.3 L2,0 L0,2.3 L-2,0 Z", WHITE);
    }
    pen.line(outline, EDGE, INK);
}

/// A sleeve that curves from the shoulder to wherever the hand is.
struct Arm<'a> {
    pen: Pen<'a>,
    elbow: (f32, f32),
    hand: (f32, f32),
}

impl<'a> Arm<'a> {
    fn new(pen: Pen<'a>, hand: (f32, f32)) -> Self {
        // The nearer the hand, the further the elbow sticks out.
        let slack = (36.0 - (hand.0 - SHOULDER.0).hypot(hand.1 - SHOULDER.1)).max(3.0);
        let elbow = ((SHOULDER.0 + hand.0) / 2.0 + 3.0 + slack * 0.45, (SHOULDER.1 + hand.1) / 2.0 + slack * 0.3);
        Self { pen, elbow, hand }
    }

    /// The sleeve's middle line, from one tenth of its length to the hand.
    fn curve(&self, from: u8) -> Vec<(f32, f32)> {
        let point = |tenth: u8| {
            let (t, u) = (f32::from(tenth) / 10.0, 1.0 - f32::from(tenth) / 10.0);
            let along = |shoulder: f32, elbow: f32, hand: f32| u * u * shoulder + 2.0 * u * t * elbow + t * t * hand;
            (along(SHOULDER.0, self.elbow.0, self.hand.0), along(SHOULDER.1, self.elbow.1, self.hand.1))
        };
        (from..=9).map(point).collect()
    }

    fn whole(&self) {
        self.pen.rod(&self.curve(0)[..], SLEEVE, GREY);
    }

    /// The part that passes in front of the beard.
    fn forearm(&self) {
        self.pen.stroke(&self.curve(5)[..], SLEEVE + 2.0 * EDGE, INK, LineCap::Butt);
        self.pen.stroke(&self.curve(4)[..], SLEEVE, GREY, LineCap::Butt);
    }

    fn mitten(&self) {
        let angle = (self.hand.1 - self.elbow.1).atan2(self.hand.0 - self.elbow.0).to_degrees();
        let pen = self.pen.at(self.hand.0, self.hand.1).turned(angle);
        pen.shape("M-4,-5 Q-2,-11,2,-10 Q4,-9,3,-5.5 C11,-6,11,6.5,2,6.2 Q-2,6,-4,5 Z", RED);
        pen.line("M1,4 Q5,4,6.5,1.5", 1.2, DARK_RED);
        pen.fill(disc(2.5, -0.5, 1.1), WHITE);
        pen.rod("M-5,-5 L-5,5", 2.8, WHITE);
    }
}
