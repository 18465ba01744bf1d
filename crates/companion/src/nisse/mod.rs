//! Our own figure, drawn as vectors and posed by code.
//!
//! Drawings are in logical pixels from the spot between its feet, so up is negative. Left and right are the viewer's.

mod body;
mod head;
mod marks;
mod motion;
mod pen;
mod pose;
mod props;
mod repertoire;
mod tasks;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use nisse_talk::Animation;
use tiny_skia::Pixmap;

use crate::Figure;
use motion::Motion;
use pen::Pen;
use pose::Pose;

const SIZE: (u32, u32) = (150, 164);
const FEET: (f32, f32) = (75.0, 159.0);
const FRAME: Duration = Duration::from_millis(34);

/// A small house gnome in a red cap.
pub struct Nisse {
    pose: Pose,
    playing: Option<(Motion, Instant)>,
}

impl Nisse {
    /// The nisse at rest.
    pub fn new() -> Self {
        Self { pose: Pose::REST, playing: None }
    }
}

impl Default for Nisse {
    fn default() -> Self {
        Self::new()
    }
}

impl Figure for Nisse {
    fn size(&self) -> (u32, u32) {
        SIZE
    }

    fn play(&mut self, animation: Animation, now: Instant) {
        self.advance(now);
        let motion = repertoire::motion(animation.name());
        // It does not come out of hiding only to leave again.
        if self.pose.is_hidden() && motion.last().is_hidden() {
            self.playing = None;
            return;
        }
        self.playing = Some((motion.starting_from(self.pose), now));
        self.advance(now);
    }

    fn advance(&mut self, now: Instant) -> Option<Instant> {
        let (motion, start) = self.playing.as_ref()?;
        let elapsed = now.saturating_duration_since(*start);
        if elapsed >= motion.duration() {
            self.pose = motion.last();
            self.playing = None;
            return None;
        }
        // Frames lie on a grid, so that neither a late call nor an extra one changes the pace.
        let frame = (elapsed.as_millis() / FRAME.as_millis()) as u32;
        self.pose = motion.at((FRAME * frame).as_secs_f32());
        Some(*start + FRAME * (frame + 1))
    }

    fn draw(&self, scale: f32) -> Pixmap {
        let side = |logical: u32| ((logical as f32 * scale).ceil() as u32).clamp(1, 8192);
        let canvas = RefCell::new(Pixmap::new(side(SIZE.0), side(SIZE.1)).expect("the size is in range"));
        body::draw(Pen::new(&canvas).scaled(scale).at(FEET.0, FEET.1), &self.pose);
        canvas.into_inner()
    }
}
