//! Key poses in time, and the eased way between them.

use std::time::Duration;

use super::pose::{Move, Pose};
use super::props::Prop;

/// The seconds by which the tip of the cap trails the head.
const TRAIL: f32 = 0.12;

/// A run of key poses, each with its time in seconds. There is always one at zero.
pub struct Motion {
    keys: Vec<(f32, Pose)>,
    /// The seconds between which the prop works at an even pace, whatever the keys do.
    working: Option<(f32, f32)>,
}

impl Motion {
    pub fn new() -> Self {
        Self::opening(&[])
    }

    /// With a prop, which is seen once [`Move::Out`] brings it out.
    pub fn with(prop: Prop) -> Self {
        Self { keys: vec![(0.0, Pose { prop: Some(prop), ..Pose::REST })], working: None }
    }

    /// From another pose than the one at rest.
    pub fn opening(moves: &[Move]) -> Self {
        Self { keys: vec![(0.0, Pose::REST.with(moves))], working: None }
    }

    /// Moves some joints over so many milliseconds. The rest stay as they are.
    pub fn go(self, millis: u16, moves: &[Move]) -> Self {
        let pose = self.last().with(moves);
        self.key(millis, pose)
    }

    pub fn hold(self, millis: u16) -> Self {
        self.go(millis, &[])
    }

    /// Goes there and back a number of times, taking `millis` each way.
    pub fn swing(self, times: u8, millis: u16, there: &[Move], back: &[Move]) -> Self {
        (0..times).fold(self, |motion, _| motion.go(millis, there).go(millis, back))
    }

    pub fn blink(self) -> Self {
        self.swing(1, 90, &[Move::Eyes(0)], &[Move::Eyes(100)])
    }

    /// Has the prop work evenly from the first key to the latest, in place of any [`Move::Work`].
    pub fn working(self) -> Self {
        Self { working: Some((self.keys.get(1).map_or(0.0, |key| key.0), self.end())), ..self }
    }

    /// Puts the prop away and comes to rest.
    pub fn rest(self) -> Self {
        let Pose { prop, work, turn, .. } = self.last();
        self.key(380, Pose { prop, work, turn, ..Pose::REST })
    }

    /// Begins where the figure is, so that it does not jump when one motion cuts another short.
    pub fn starting_from(mut self, pose: Pose) -> Self {
        let first = &mut self.keys[0].1;
        if !first.is_hidden() {
            *first = Pose { prop: first.prop, out: 0.0, work: 0.0, turn: 0.0, ..pose };
        }
        self
    }

    pub fn last(&self) -> Pose {
        self.keys[self.keys.len() - 1].1
    }

    pub fn duration(&self) -> Duration {
        Duration::from_secs_f32(self.end() + TRAIL)
    }

    pub fn at(&self, seconds: f32) -> Pose {
        let (mut pose, before) = (self.keyed(seconds), self.keyed(seconds - TRAIL));
        let swing = (pose.tilt + pose.lean) - (before.tilt + before.lean) + (pose.gaze.0 - before.gaze.0) * 8.0;
        pose.flop += ((pose.hop - before.hop) * 0.02 * pose.flop - swing * 0.022).clamp(-0.3, 0.2);
        if let Some((start, end)) = self.working {
            pose.work = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
        }
        pose
    }

    fn keyed(&self, seconds: f32) -> Pose {
        let Some([(start, from), (end, to)]) = self.keys.windows(2).find(|pair| seconds < pair[1].0) else {
            return self.last();
        };
        let part = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
        from.towards(to, part * part * (3.0 - 2.0 * part))
    }

    fn key(mut self, millis: u16, pose: Pose) -> Self {
        self.keys.push((self.end() + f32::from(millis) / 1000.0, pose));
        self
    }

    fn end(&self) -> f32 {
        self.keys[self.keys.len() - 1].0
    }
}
