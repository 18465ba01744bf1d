//! The things that the nisse holds or works at.

use std::f32::consts::PI;

use super::marks;
use super::pen::{BLUE, BROWN, GOLD, GREEN, GREY, INK, LINEN, Oval, Pen, RED, SKIN, STEEL, WHITE, WOOD, disc};
use super::pose::Pose;

/// Something that appears for one animation.
#[derive(Clone, Copy)]
pub enum Prop {
    Arrow,
    Bell,
    Bin,
    Book,
    Chest,
    Cogs,
    Confetti,
    Dizziness,
    Envelope,
    Exclamation,
    Magnifier,
    Palette,
    Porridge,
    Printer,
    Question,
    Quill,
    Snores,
    Sound,
    Spanner,
    Thought,
    Wand,
}

impl Prop {
    /// What stands on the `ground` stays put while the `trunk` leans and hops.
    pub fn draw(self, ground: Pen, trunk: Pen, pose: &Pose) {
        let Pose { out, work, .. } = *pose;
        let left = trunk.at(pose.left.0, pose.left.1).scaled(out);
        let right = trunk.at(pose.right.0, pose.right.1).scaled(out).turned(pose.turn);
        let at = |x, y| ground.at(x, y).scaled(out);
        match self {
            Self::Arrow => {
                let hand = if pose.turn < 0.0 { left.turned(pose.turn) } else { right };
                hand.shape("M-3,-12 L-3,-17 L-8,-17 L0,-26 L8,-17 L3,-17 L3,-12 Z", GOLD);
            }
            Self::Bell => bell(right, pose.turn),
            Self::Bin => bin(at(52.0, 0.0), work),
            Self::Book => book(trunk.at(0.0, -32.0).scaled(out), work),
            Self::Chest => chest(at(47.0, 0.0), pose.turn, work),
            Self::Cogs => marks::cogs(at(-48.0, -112.0), work),
            Self::Confetti => marks::confetti(ground, out, work),
            Self::Dizziness => marks::dizziness(trunk.at(0.0, -98.0).scaled(out), work),
            Self::Envelope => envelope(right, work),
            Self::Exclamation => marks::exclamation(at(48.0, -112.0)),
            Self::Magnifier => magnifier(right, pose.gaze.0),
            Self::Palette => {
                marks::rainbow(at(48.0, -92.0), work);
                palette(left, right);
            }
            Self::Porridge => porridge(left, right),
            Self::Printer => printer(at(46.0, 0.0), work),
            Self::Question => marks::question(at(-48.0, -116.0).turned(pose.turn)),
            Self::Quill => quill(left, right, work),
            Self::Snores => marks::snores(at(-36.0, -92.0), work),
            Self::Sound => marks::sound(at(-44.0, -72.0), work),
            Self::Spanner => {
                marks::cog(at(54.0, -74.0).turned(work * 200.0), 14.0, GOLD);
                right.rod("M0,6 L0,-17", 4.0, STEEL);
                right.shape("M-3,-30 C-12,-27,-9,-15,0,-15 C9,-15,12,-27,3,-30 L3,-23 L-3,-23 Z", STEEL);
            }
            Self::Thought => marks::thought(at(-46.0, -122.0), work),
            Self::Wand => {
                right.rod("M0,5 L0,-22", 2.0, BROWN);
                marks::star(right.at(0.0, -26.0).turned(work * 360.0), 8.0, GOLD);
                marks::sparkles(ground, out, work);
            }
        }
    }
}

fn bell(pen: Pen, turn: f32) {
    pen.rod("M0,4 L0,-10", 3.0, BROWN);
    pen.shape(disc(-turn * 0.12, -28.0, 2.8), BROWN);
    pen.shape("M-11,-27 Q-7,-23,-7,-17 C-7,-8,7,-8,7,-17 Q7,-23,11,-27 Z", GOLD);
    pen.line("M-3.5,-15 L-4.5,-23", 1.4, WHITE);
    pen.rod("M-11,-33 L-13,-36 M0,-36 L0,-39 M11,-33 L13,-36", 1.0, GOLD);
}

fn bin(pen: Pen, work: f32) {
    // The ball leaves the raised left mitten, and clears the cap.
    let ball = pen.at(-96.0 * (1.0 - work).powf(1.3), -78.0 + 62.0 * work - 88.0 * (work * PI).sin());
    let ball = ball.turned(work * 500.0);
    ball.shape("M-7,-2 L-3,-7 L3,-6 L7,-2 L6,4 L1,7 L-5,5 Z", WHITE);
    ball.line("M-3,-3 L1,0 L-1,4 M1,0 L4,-2", 1.0, GREY);
    pen.shape("M-14,-29 L14,-29 L11,0 L-11,0 Z", STEEL);
    pen.line("M-7,-23 L-6,-5 M0,-23 L0,-5 M7,-23 L6,-5", 1.4, GREY);
    pen.rod("M-15,-29 L15,-29", 2.5, STEEL);
}

fn book(pen: Pen, work: f32) {
    let leaf = "M0,-9 Q10,-15,22,-12 L22,9 Q10,7,0,12 Z";
    pen.shape("M-25,-10 L25,-10 L25,12 L0,15 L-25,12 Z", GREEN);
    for side in [-1.0, 1.0, (work * PI).cos()] {
        let pen = pen.stretched(side, 1.0);
        pen.shape(leaf, WHITE);
        pen.line("M4,-5 Q10,-9,18,-7 M4,0 Q10,-4,18,-2 M4,5 Q9,2,14,2", 1.0, GREY);
    }
}

fn chest(pen: Pen, lid: f32, work: f32) {
    let open = (lid / 100.0).clamp(0.0, 1.0);
    pen.at(0.0, -20.0).stretched(1.0, open).shape("M-19,0 L-20,-18 Q0,-24,20,-18 L19,0 Z", 0x5e3a22ff);
    sheet(pen.at(0.0, -62.0 + work * 51.0).scaled(0.75 - work * 0.2).turned(12.0 - work * 12.0));
    pen.shape("M-19,-20 L19,-20 L18,0 L-18,0 Z", BROWN);
    pen.line("M-12,-19 L-12,-1 M12,-19 L12,-1", 2.5, GOLD);
    let top = pen.at(0.0, -20.0 - open * 19.0).stretched(1.0, 1.0 - open * 0.6);
    top.shape("M-20,0 Q-20,-11,-12,-11 L12,-11 Q20,-11,20,0 Z", BROWN);
    top.line("M-12,-9.5 L-12,-1.5 M12,-9.5 L12,-1.5", 2.5, GOLD);
    pen.shape(disc(0.0, -16.0, 3.4), GOLD);
}

fn sheet(pen: Pen) {
    pen.shape("M-12,-16 L6,-16 L12,-10 L12,16 L-12,16 Z", WHITE);
    pen.line("M-7,-9 L3,-9 M-7,-3 L7,-3 M-7,3 L7,3 M-7,9 L2,9", 1.3, GREY);
}

fn envelope(pen: Pen, work: f32) {
    let pen = pen.at(work * 10.0, -13.0 - work * 58.0).scaled(1.0 - work.powi(4));
    for side in [-1.0, 1.0] {
        let wing = pen.stretched(side, 1.0).at(11.0, -4.0).turned((work * 22.0).sin() * 25.0);
        wing.scaled((work * 5.0).min(1.0)).shape("M0,0 Q2,-11,11,-12 Q12,-7,9,-5 Q9,2,0,3 Z", WHITE);
    }
    pen.shape("M-14,-10 L14,-10 L14,9 L-14,9 Z", 0xfff0cdff);
    pen.line("M-14,-10 L0,2 L14,-10", 1.2, INK);
    pen.fill(disc(0.0, 1.5, 3.0), RED);
}

fn magnifier(pen: Pen, gaze: f32) {
    pen.rod("M0,5 L0,-11", 3.5, BROWN);
    let lens = pen.at(0.0, -24.0);
    lens.fill(disc(0.0, 0.0, 12.0), SKIN);
    lens.fill(disc(0.0, 0.0, 12.0), 0xbfe6ffa0);
    lens.fill(Oval(gaze * 2.5, 0.0, 5.5, 6.5), INK);
    lens.fill(disc(gaze * 3.0 - 1.5, -2.5, 2.0), WHITE);
    lens.rod(disc(0.0, 0.0, 12.5), 2.0, GOLD);
}

fn palette(left: Pen, right: Pen) {
    let board = left.at(-3.0, -10.0);
    board.shape("M-18,0 C-18,-15,17,-16,18,-2 Q18,3,11,3 Q7,4,8,8 C2,13,-18,11,-18,0 Z", WOOD);
    for (x, y, colour) in [(-11.0, 1.0, RED), (-7.0, -6.0, WHITE), (2.0, -7.0, BLUE), (10.0, -4.0, GREEN)] {
        board.fill(disc(x, y, 3.0), colour);
    }
    right.rod("M0,6 L0,-16", 1.8, WOOD);
    right.shape("M0,-15 C-6,-18,-2,-23,0,-27 C2,-23,6,-18,0,-15 Z", BLUE);
}

/// With the pat of butter that a nisse is owed.
fn porridge(left: Pen, right: Pen) {
    right.rod("M4,0 L-14,0", 1.8, WOOD);
    right.shape(Oval(-17.0, 0.0, 4.5, 3.0), WOOD);
    let bowl = left.at(14.0, -5.0);
    bowl.shape("M-14,-3 C-10,-12,10,-12,14,-3 Z", 0xf7e8c4ff);
    bowl.shape("M-3,-12 L3,-12 L4,-7 L-4,-7 Z", GOLD);
    bowl.shape("M-17,-4 L17,-4 C16,14,-16,14,-17,-4 Z", BLUE);
    bowl.line("M-11,1 L-7,4 L-3,1 L1,4 L5,1 L9,4", 1.2, WHITE);
}

fn printer(pen: Pen, work: f32) {
    sheet(pen.at(0.0, -17.0 - work * 24.0));
    pen.shape("M-21,-19 Q-21,-24,-16,-24 L16,-24 Q21,-24,21,-19 L21,0 L-21,0 Z", LINEN);
    pen.line("M-13,-7 L13,-7", 2.5, INK);
    pen.shape(disc(13.0, -17.0, 2.4), if (work * 8.0) as u8 % 2 == 1 { GOLD } else { GREEN });
}

fn quill(left: Pen, right: Pen, work: f32) {
    let page = left.at(18.0, -2.0).turned(-6.0);
    page.shape("M-16,-15 L16,-15 L16,17 L-16,17 Z", 0xfff0cdff);
    for row in 0..3_u8 {
        let written = ((work * 3.0 - f32::from(row)).clamp(0.0, 1.0) * 11.0) as u8;
        let zigzag = |step: u8| (f32::from(step) * 2.0 - 9.0, f32::from(row * 8 + step % 2 * 2) - 9.0);
        page.line(&(0..written).map(zigzag).collect::<Vec<_>>()[..], 1.1, INK);
    }
    right.shape("M0,-4 C-9,-14,-4,-28,4,-35 C9,-24,8,-12,0,-4 Z", BLUE);
    right.line("M0,14 L0,-8 Q0,-18,2,-26", 1.4, INK);
}
