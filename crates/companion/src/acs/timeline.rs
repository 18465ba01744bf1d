//! Turns an animation's branches and exits into the frames of one performance, which always ends.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;

use super::Character;
use super::animation::{Exit, Frame, WayBack};

/// An animation that has come round to a frame again follows its exits from this time on.
const LOOP_FOR: Duration = Duration::from_secs(3);
/// Any other does from this time on.
const PLAY_FOR: Duration = Duration::from_secs(6);
/// One whose exits lead nowhere, or slowly, is cut off.
const CUT_AFTER: Duration = Duration::from_secs(10);
/// Agent holds a last pose until the next request. Here it is held for long enough to be seen.
const HOLD: Duration = Duration::from_secs(1);
/// The most frames in a row that may take no time, as in Agent.
const HOPS: usize = 32;

/// One frame of one animation, by their indices.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub sequence: usize,
    pub frame: usize,
}

/// A pose, and how long after the start it gives way to the next.
pub struct Step {
    pub pose: Pose,
    pub until: Duration,
}

/// Plays through an animation and its way back to rest. Every step takes 10 ms or more, which bounds their number.
pub fn plan(character: &Character, sequence: usize, rng: &mut Rng) -> VecDeque<Step> {
    let mut walk = Walk { character, rng, steps: VecDeque::new(), elapsed: Duration::ZERO };
    let Some(last) = walk.follow(Pose { sequence, frame: 0 }, false) else { return walk.steps };
    let played = &character.sequences[sequence];
    let way_back = match (&played.way_back, played.frames[last.frame].exit) {
        (WayBack::Animation(name), _) => character.find(name).map(|sequence| (Pose { sequence, frame: 0 }, false)),
        (WayBack::Exits, Exit::To(frame)) => Some((Pose { sequence, frame }, true)),
        _ => None,
    };
    if let Some((start, exiting)) = way_back {
        walk.show(last, HOLD);
        walk.follow(start, exiting);
    }
    walk.steps
}

struct Walk<'a> {
    character: &'a Character,
    rng: &'a mut Rng,
    steps: VecDeque<Step>,
    elapsed: Duration,
}

impl Walk<'_> {
    /// Goes on to the animation's end, and gives the pose that it stopped in unless it left by its exits.
    fn follow(&mut self, mut pose: Pose, mut exiting: bool) -> Option<Pose> {
        let frames = &self.character.sequences[pose.sequence].frames;
        let (mut seen, mut looped, mut hops, mut last) = (vec![false; frames.len()], false, 0, None);
        let mut left = false;
        while let Some(frame) = frames.get(pose.frame).filter(|_| self.elapsed < CUT_AFTER && hops <= HOPS) {
            looped |= std::mem::replace(&mut seen[pose.frame], true);
            hops = if frame.duration.is_zero() { hops + 1 } else { 0 };
            self.show(pose, frame.duration);
            if !frame.layers.is_empty() {
                last = Some(pose);
            }
            exiting |= self.elapsed >= if looped { LOOP_FOR } else { PLAY_FOR };
            pose.frame = match frame.exit {
                Exit::To(frame) if exiting => {
                    left = true;
                    frame
                }
                Exit::End if exiting => break,
                _ => self.branch(frame).unwrap_or(pose.frame + 1),
            };
        }
        let by_exits = matches!(self.character.sequences[pose.sequence].way_back, WayBack::Exits);
        last.filter(|_| !(left && by_exits))
    }

    fn branch(&mut self, frame: &Frame) -> Option<usize> {
        let (roll, mut total) = (self.rng.usize(1..=100), 0);
        frame.branches.iter().find_map(|branch| {
            total += branch.percent;
            (roll <= total).then_some(branch.to)
        })
    }

    fn show(&mut self, pose: Pose, duration: Duration) {
        let until = CUT_AFTER.min(self.elapsed + duration);
        if until > self.elapsed {
            self.steps.push_back(Step { pose, until });
            self.elapsed = until;
        }
    }
}
