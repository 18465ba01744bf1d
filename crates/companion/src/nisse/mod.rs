//! Our own figure, drawn as vectors and posed by code.

use std::time::Instant;

use nisse_talk::Animation;
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

use crate::Figure;

/// A small house gnome in a red cap.
#[derive(Default)]
pub struct Nisse {
    hidden: bool,
}

impl Nisse {
    /// The nisse at rest.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Figure for Nisse {
    fn size(&self) -> (u32, u32) {
        (150, 160)
    }

    fn play(&mut self, animation: Animation, _now: Instant) {
        self.hidden = matches!(animation.name(), "Hide" | "Goodbye");
    }

    fn advance(&mut self, _now: Instant) -> Option<Instant> {
        None
    }

    fn draw(&self, scale: f32) -> Pixmap {
        let mut pixmap = Pixmap::new((150.0 * scale).ceil() as u32, (160.0 * scale).ceil() as u32).expect("a size");
        if let Some(path) = PathBuilder::from_circle(75.0, 100.0, 45.0).filter(|_| !self.hidden) {
            let mut paint = Paint::default();
            paint.set_color_rgba8(0xc2, 0x3b, 0x2e, 255);
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::from_scale(scale, scale), None);
        }
        pixmap
    }
}
