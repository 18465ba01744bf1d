//! A character as a figure for the stage.

use std::collections::VecDeque;
use std::time::Instant;

use fastrand::Rng;
use nisse_talk::Animation;
use tiny_skia::Pixmap;

use super::Character;
use super::scale::scaled;
use super::substitute::choose;
use super::timeline::{Pose, Step, plan};
use crate::Figure;

/// Plays a [`Character`], without sound. It starts in the rest pose.
pub struct Player {
    character: Character,
    rng: Rng,
    rest: Option<Pose>,
    started: Option<Instant>,
    /// What is left of the animation, with the present frame first.
    steps: VecDeque<Step>,
    /// Nothing is drawn once the steps run out.
    leaving: bool,
}

impl Player {
    /// Its branches are taken at random.
    pub fn new(character: Character) -> Self {
        Self::with_seed(character, fastrand::u64(..))
    }

    /// The same seed takes the same branches.
    pub fn with_seed(character: Character, seed: u64) -> Self {
        let (rest, rng) = (rest_pose(&character), Rng::with_seed(seed));
        Self { character, rng, rest, started: None, steps: VecDeque::new(), leaving: false }
    }
}

/// Where `RestPose` or else `Show` ends, or failing both the first frame that shows anything.
fn rest_pose(character: &Character) -> Option<Pose> {
    let visible = |sequence: usize| {
        let frames = character.sequences[sequence].frames.iter().enumerate();
        frames.filter(|(_, frame)| !frame.layers.is_empty()).map(move |(frame, _)| Pose { sequence, frame })
    };
    let named = ["RestPose", "Show"].into_iter().find_map(|name| visible(choose(character, name)?).next_back());
    named.or_else(|| (0..character.sequences.len()).flat_map(visible).next())
}

impl Figure for Player {
    fn size(&self) -> (u32, u32) {
        (self.character.description.width as u32, self.character.description.height as u32)
    }

    fn play(&mut self, animation: Animation, now: Instant) {
        let sequence = choose(&self.character, animation.name());
        self.steps = sequence.map(|sequence| plan(&self.character, sequence, &mut self.rng)).unwrap_or_default();
        self.started = Some(now);
        self.leaving = matches!(animation.name(), "Hide" | "Goodbye");
    }

    fn advance(&mut self, now: Instant) -> Option<Instant> {
        let started = self.started?;
        while self.steps.pop_front_if(|step| started + step.until <= now).is_some() {}
        self.steps.front().map(|step| started + step.until)
    }

    fn draw(&self, scale: f32) -> Pixmap {
        let pose = self.steps.front().map(|step| step.pose).or(self.rest.filter(|_| !self.leaving));
        let frame = pose.map(|pose| &self.character.sequences[pose.sequence].frames[pose.frame]);
        scaled(&self.character.compose(frame), self.character.description.width, scale)
    }
}
