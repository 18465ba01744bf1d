//! What the stage asks of a character.

use std::time::Instant;

use nisse_talk::Animation;
use tiny_skia::Pixmap;

/// A character that can be posed and drawn. It is handed the time, and knows no window.
pub trait Figure {
    /// Its width and height in logical pixels, which never change.
    fn size(&self) -> (u32, u32);

    /// Starts an animation, in place of any other. Every one ends by itself within a few seconds: in the rest pose,
    /// or after `Hide` and `Goodbye` with nothing drawn, until the next one.
    fn play(&mut self, animation: Animation, now: Instant);

    /// Moves on to `now`, and says when its picture next changes; none while it is still.
    fn advance(&mut self, now: Instant) -> Option<Instant>;

    /// Its present picture, at `scale` pixels for each logical one.
    fn draw(&self, scale: f32) -> Pixmap;
}
