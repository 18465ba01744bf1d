//! Flat shapes with an inked edge.

use std::cell::RefCell;

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// Red, green, blue and opacity, a byte each.
pub type Colour = u32;

pub const INK: Colour = 0x3a2622ff;
pub const RED: Colour = 0xd2402fff;
pub const DARK_RED: Colour = 0xa92d25ff;
pub const WHITE: Colour = 0xfffcf4ff;
pub const LINEN: Colour = 0xddd5c6ff;
pub const SKIN: Colour = 0xfbd3b4ff;
pub const GREY: Colour = 0x8593a1ff;
pub const STEEL: Colour = 0xc3ced8ff;
pub const WOOD: Colour = 0xdba45cff;
pub const BROWN: Colour = 0x9a6238ff;
pub const GOLD: Colour = 0xffcb3dff;
pub const BLUE: Colour = 0x58aee8ff;
pub const GREEN: Colour = 0x5fb36aff;

/// The width of the inked edge.
pub const EDGE: f32 = 1.5;

/// A place on a canvas to draw from.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    canvas: &'a RefCell<Pixmap>,
    transform: Transform,
}

impl<'a> Pen<'a> {
    pub fn new(canvas: &'a RefCell<Pixmap>) -> Self {
        Self { canvas, transform: Transform::identity() }
    }

    pub fn at(self, x: f32, y: f32) -> Self {
        Self { transform: self.transform.pre_translate(x, y), ..self }
    }

    /// Clockwise.
    pub fn turned(self, degrees: f32) -> Self {
        Self { transform: self.transform.pre_rotate(degrees), ..self }
    }

    pub fn scaled(self, factor: f32) -> Self {
        self.stretched(factor, factor)
    }

    pub fn stretched(self, x: f32, y: f32) -> Self {
        Self { transform: self.transform.pre_scale(x, y), ..self }
    }

    /// A shape with no edge.
    pub fn fill(self, outline: impl Outline, colour: Colour) {
        if let Some(path) = self.visible(&outline) {
            self.canvas.borrow_mut().fill_path(&path, &paint(colour), FillRule::Winding, self.transform, None);
        }
    }

    /// A shape with an inked edge.
    pub fn shape(self, outline: impl Outline, colour: Colour) {
        let path = outline.path();
        self.fill(&path, colour);
        self.line(&path, EDGE, INK);
    }

    /// A line with round ends.
    pub fn line(self, outline: impl Outline, width: f32, colour: Colour) {
        self.stroke(outline, width, colour, LineCap::Round);
    }

    /// A thick line with an inked edge.
    pub fn rod(self, outline: impl Outline, width: f32, colour: Colour) {
        let path = outline.path();
        self.line(&path, width + 2.0 * EDGE, INK);
        self.line(&path, width, colour);
    }

    pub fn stroke(self, outline: impl Outline, width: f32, colour: Colour, line_cap: LineCap) {
        if let Some(path) = self.visible(&outline) {
            let stroke = Stroke { width, line_cap, line_join: LineJoin::Round, ..Stroke::default() };
            self.canvas.borrow_mut().stroke_path(&path, &paint(colour), &stroke, self.transform, None);
        }
    }

    /// Nothing, once the pen has shrunk to a speck.
    fn visible(self, outline: &impl Outline) -> Option<Path> {
        let Transform { sx, kx, ky, sy, .. } = self.transform;
        outline.path().filter(|_| (sx * sy - kx * ky).abs() > 1e-3)
    }
}

fn paint(colour: Colour) -> Paint<'static> {
    let [red, green, blue, alpha] = colour.to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// Something that a pen can follow.
pub trait Outline {
    fn path(&self) -> Option<Path>;
}

/// An ellipse, by its centre and its two radii.
pub struct Oval(pub f32, pub f32, pub f32, pub f32);

pub fn disc(x: f32, y: f32, radius: f32) -> Oval {
    Oval(x, y, radius, radius)
}

impl Outline for Oval {
    fn path(&self) -> Option<Path> {
        let &Self(x, y, across, down) = self;
        PathBuilder::from_oval(Rect::from_ltrb(x - across, y - down, x + across, y + down)?)
    }
}

impl Outline for &Option<Path> {
    fn path(&self) -> Option<Path> {
        (*self).clone()
    }
}

/// Straight lines through points.
impl Outline for &[(f32, f32)] {
    fn path(&self) -> Option<Path> {
        let (first, rest) = self.split_first()?;
        let mut path = PathBuilder::new();
        path.move_to(first.0, first.1);
        rest.iter().for_each(|&(x, y)| path.line_to(x, y));
        path.finish()
    }
}

/// SVG's path commands `M`, `L`, `Q`, `C` and `Z`, with a space between one command and the next and commas within.
impl Outline for &str {
    fn path(&self) -> Option<Path> {
        let mut path = PathBuilder::new();
        for command in self.split_whitespace() {
            let (letter, numbers) = command.split_at(1);
            let numbers: Vec<f32> = numbers.split(',').filter_map(|number| number.parse().ok()).collect();
            match (letter, numbers.as_slice()) {
                ("M", &[x, y]) => path.move_to(x, y),
                ("L", &[x, y]) => path.line_to(x, y),
                ("Q", &[x1, y1, x, y]) => path.quad_to(x1, y1, x, y),
                ("C", &[x1, y1, x2, y2, x, y]) => path.cubic_to(x1, y1, x2, y2, x, y),
                ("Z", []) => path.close(),
                _ => debug_assert!(false, "{command} is not a path command"),
            }
        }
        path.finish()
    }
}
