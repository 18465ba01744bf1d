//! Paints the balloon and its glyphs.

use std::ops::Range;

use cosmic_text::{Color, FontSystem, LayoutGlyph, SwashCache};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, PremultipliedColorU8, Stroke, Transform};

use super::{MARGIN, TAIL_HEIGHT, Tail, WIDTH};

pub const INK: Color = Color::rgb(0x2e, 0x21, 0x1e);
pub const FAINT_INK: Color = Color::rgb(0x80, 0x6c, 0x5e);

const CORNER: f32 = 14.0;
const TAIL_WIDTH: f32 = 18.0;

/// The balloon with nothing in it.
pub fn blank(size: (u32, u32), scale: f32, tail: Tail) -> Pixmap {
    let side = |logical: u32| ((logical as f32 * scale).ceil() as u32).clamp(1, 8192);
    let mut pixmap = Pixmap::new(side(size.0), side(size.1)).expect("the size is in range");
    let Some(path) = outline(size.0 as f32, size.1 as f32, tail.x) else { return pixmap };
    let mut transform = Transform::from_scale(scale, scale);
    if !tail.below {
        transform = transform.pre_translate(0.0, size.1 as f32).pre_scale(1.0, -1.0);
    }
    let mut paint = Paint::default();
    let [red, green, blue] = nisse_sense::BALLOON_PAPER;
    paint.set_color_rgba8(red, green, blue, 0xff);
    pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
    paint.set_color_rgba8(0x3a, 0x26, 0x22, 0xff);
    let stroke = Stroke { width: 1.5, line_join: LineJoin::Round, ..Stroke::default() };
    pixmap.stroke_path(&path, &paint, &stroke, transform, None);
    pixmap
}

/// With the tail below, kept clear of the corners.
fn outline(width: f32, height: f32, tail_x: f32) -> Option<Path> {
    let (left, top, right, bottom) = (0.75, 0.75, width - 0.75, height - TAIL_HEIGHT as f32 - 0.75);
    let tip = if tail_x.is_nan() { width / 2.0 } else { tail_x.clamp(CORNER, width - CORNER) };
    let root = (tip - TAIL_WIDTH / 2.0).clamp(left + CORNER, right - CORNER - TAIL_WIDTH);
    let mut path = PathBuilder::new();
    path.move_to(left + CORNER, top);
    path.line_to(right - CORNER, top);
    path.quad_to(right, top, right, top + CORNER);
    path.line_to(right, bottom - CORNER);
    path.quad_to(right, bottom, right - CORNER, bottom);
    path.line_to(root + TAIL_WIDTH, bottom);
    path.quad_to(root + TAIL_WIDTH * 0.7, bottom + 3.0, tip, height - 1.0);
    path.quad_to(root + TAIL_WIDTH * 0.3, bottom + 3.0, root, bottom);
    path.line_to(left + CORNER, bottom);
    path.quad_to(left, bottom, left, bottom - CORNER);
    path.line_to(left, top + CORNER);
    path.quad_to(left, top, left + CORNER, top);
    path.close();
    path.finish()
}

/// Puts glyphs on the balloon's paper, and nowhere else, however high their accents are stacked.
pub struct Press<'a> {
    pub fonts: &'a mut FontSystem,
    pixmap: &'a mut Pixmap,
    cache: SwashCache,
    scale: f32,
    columns: Range<i32>,
    rows: Range<i32>,
}

impl<'a> Press<'a> {
    /// `body` is from the top of the balloon to its bottom, without the tail.
    pub fn new(pixmap: &'a mut Pixmap, fonts: &'a mut FontSystem, scale: f32, body: Range<f32>) -> Self {
        let pixels = |from: f32, to: f32| (from * scale) as i32..(to * scale) as i32;
        let (columns, rows) = (pixels(8.0, WIDTH as f32 - 8.0), pixels(body.start + 4.0, body.end - 4.0));
        Self { fonts, pixmap, cache: SwashCache::new(), scale, columns, rows }
    }

    /// Prints glyphs that are placed from the left margin and from `top`.
    pub fn print(&mut self, glyphs: &[LayoutGlyph], top: f32, ink: Color) {
        let width = self.pixmap.width() as usize;
        let pixels = self.pixmap.pixels_mut();
        for glyph in glyphs {
            let placed = glyph.physical((MARGIN * self.scale, top * self.scale), self.scale);
            self.cache.with_pixels(self.fonts, placed.cache_key, ink, |x, y, colour| {
                let (x, y) = (placed.x + x, placed.y + y);
                if self.columns.contains(&x)
                    && self.rows.contains(&y)
                    && let Some(pixel) = pixels.get_mut(y as usize * width + x as usize)
                {
                    *pixel = over(colour, *pixel);
                }
            });
        }
    }
}

/// Ink over paper, which is opaque.
fn over(ink: Color, paper: PremultipliedColorU8) -> PremultipliedColorU8 {
    let cover = u16::from(ink.a());
    let mix = |ink: u8, paper: u8| ((u16::from(ink) * cover + u16::from(paper) * (255 - cover)) / 255) as u8;
    let (red, green, blue) = (mix(ink.r(), paper.red()), mix(ink.g(), paper.green()), mix(ink.b(), paper.blue()));
    PremultipliedColorU8::from_rgba(red, green, blue, paper.alpha()).unwrap_or(paper)
}
