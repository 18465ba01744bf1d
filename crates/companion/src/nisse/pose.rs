//! The joints of the figure, and the moves that set them.

use super::props::Prop;

/// The whole figure at one instant. Its joints are those of [`Move`], with percentages as fractions.
#[derive(Clone, Copy)]
pub struct Pose {
    pub left: (f32, f32),
    pub right: (f32, f32),
    pub gaze: (f32, f32),
    pub tilt: f32,
    pub lean: f32,
    pub hop: f32,
    pub squash: f32,
    pub flop: f32,
    pub doff: f32,
    pub duck: f32,
    pub eyes: f32,
    pub mouth: f32,
    pub size: f32,
    pub out: f32,
    pub turn: f32,
    pub work: f32,
    pub prop: Option<Prop>,
}

/// A new place for one joint.
#[derive(Clone, Copy)]
pub enum Move {
    /// Where the mitten on the viewer's left is.
    Left(i16, i16),
    /// Where the other mitten is.
    Right(i16, i16),
    /// Both mittens: the right one, and the left as its mirror image.
    Both(i16, i16),
    /// Where the face points, each way from -100 to 100.
    Gaze(i16, i16),
    /// The head, in degrees clockwise.
    Tilt(i16),
    /// The whole body, in degrees clockwise.
    Lean(i16),
    /// The height off the ground.
    Hop(i16),
    /// Percent shorter and wider; below zero it stretches.
    Squash(i16),
    /// How the cap hangs: 100 to the right, 0 straight up, -100 to the left.
    Flop(i16),
    /// How far the cap is lifted; below zero it slips over the eyes.
    Doff(i16),
    /// Percent of the way into the cap.
    Duck(i16),
    /// 100 is open, more is wide, 0 is shut and -100 is shut with joy.
    Eyes(i16),
    /// Percent open.
    Mouth(i16),
    /// Percent of full size; at 0 it is gone.
    Size(i16),
    /// The prop's size, in percent.
    Out(i16),
    /// The prop's angle, in degrees clockwise.
    Turn(i16),
    /// Percent of the prop's own business that is done: a page printed, a letter flown.
    Work(i16),
}

impl Pose {
    pub const REST: Self = Self {
        left: (-36.0, -27.0),
        right: (36.0, -27.0),
        gaze: (0.0, 0.0),
        tilt: 0.0,
        lean: 0.0,
        hop: 0.0,
        squash: 0.0,
        flop: 1.0,
        doff: 0.0,
        duck: 0.0,
        eyes: 1.0,
        mouth: 0.0,
        size: 1.0,
        out: 0.0,
        turn: 0.0,
        work: 0.0,
        prop: None,
    };

    pub fn is_hidden(&self) -> bool {
        self.size <= 0.0
    }

    /// This pose with some joints moved.
    pub fn with(mut self, moves: &[Move]) -> Self {
        let part = |percent: i16| f32::from(percent) / 100.0;
        for &step in moves {
            match step {
                Move::Left(x, y) => self.left = (x.into(), y.into()),
                Move::Right(x, y) => self.right = (x.into(), y.into()),
                Move::Both(x, y) => self = self.with(&[Move::Left(-x, y), Move::Right(x, y)]),
                Move::Gaze(x, y) => self.gaze = (part(x), part(y)),
                Move::Tilt(degrees) => self.tilt = degrees.into(),
                Move::Lean(degrees) => self.lean = degrees.into(),
                Move::Hop(height) => self.hop = height.into(),
                Move::Squash(percent) => self.squash = part(percent),
                Move::Flop(percent) => self.flop = part(percent),
                Move::Doff(height) => self.doff = height.into(),
                Move::Duck(percent) => self.duck = part(percent),
                Move::Eyes(percent) => self.eyes = part(percent),
                Move::Mouth(percent) => self.mouth = part(percent),
                Move::Size(percent) => self.size = part(percent),
                Move::Out(percent) => self.out = part(percent),
                Move::Turn(degrees) => self.turn = degrees.into(),
                Move::Work(percent) => self.work = part(percent),
            }
        }
        self
    }

    /// The pose that is `part` of the way to `next`.
    pub fn towards(&self, next: &Self, part: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * part;
        let pair = |from: (f32, f32), to: (f32, f32)| (mix(from.0, to.0), mix(from.1, to.1));
        Self {
            left: pair(self.left, next.left),
            right: pair(self.right, next.right),
            gaze: pair(self.gaze, next.gaze),
            tilt: mix(self.tilt, next.tilt),
            lean: mix(self.lean, next.lean),
            hop: mix(self.hop, next.hop),
            squash: mix(self.squash, next.squash),
            flop: mix(self.flop, next.flop),
            doff: mix(self.doff, next.doff),
            duck: mix(self.duck, next.duck),
            eyes: mix(self.eyes, next.eyes),
            mouth: mix(self.mouth, next.mouth),
            size: mix(self.size, next.size),
            out: mix(self.out, next.out),
            turn: mix(self.turn, next.turn),
            work: mix(self.work, next.work),
            prop: next.prop,
        }
    }
}
