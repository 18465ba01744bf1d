//! Collects the glyphs that a page draws, with their places and sizes.

use std::f64::consts::FRAC_PI_2;

use hayro::hayro_interpret::font::{self, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Rect, Vec2};

use crate::limits;

/// Glyphs are measured in thousandths of the type size.
const EM: f64 = 1000.0;
/// The stamps on a scan have fewer glyphs than this.
const STAMP_GLYPHS: usize = 400;

/// Its place is given as seen by someone who has turned the page to read it.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    /// Quarter turns of the page.
    pub turn: usize,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub bold: bool,
    /// A space character was drawn just before it.
    pub spaced: bool,
}

#[derive(Default)]
pub struct Layer {
    pub glyphs: Vec<Glyph>,
    page: Rect,
    /// Glyphs whose font does not say which characters they are.
    unknown: usize,
    unseen: usize,
    paths: usize,
    pictured_area: f64,
    spaced: bool,
}

impl Layer {
    /// Whether its glyphs are unseen or under a picture, as a scanner's OCR leaves them.
    pub fn is_recognised(&self) -> bool {
        self.unseen * 2 > self.glyphs.len() || self.pictured_area > 0.9 * self.page.area()
    }

    /// Whether the page's words are pictures: a scan (perhaps with a stamp), outlines, or a font without Unicode.
    pub fn is_picture(&self) -> bool {
        let known = self.glyphs.len();
        let (width, height) = (self.page.width(), self.page.height());
        // Scanner apps and signing services stamp the margins.
        let is_in_body = |glyph: &&Glyph| glyph.turn == 0 && (0.1..0.9).contains(&(f64::from(glyph.baseline) / height));
        let body = if known < STAMP_GLYPHS { self.glyphs.iter().filter(is_in_body).count() } else { known };
        let pictured = self.pictured_area / self.page.area();
        self.unknown > known
            || body < 10 && pictured > 0.1
            // A wide page with a few words on a picture is a slide.
            || body < 80 && pictured > 0.5 && height > width
            || known < 10 && (self.pictured_area > 0.0 || self.paths > 20)
    }
}

pub fn collect<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Layer {
    let (width, height) = page.render_dimensions();
    let mut layer = Layer { page: Rect::new(0.0, 0.0, width.into(), height.into()), ..Layer::default() };
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, layer.page, cache, page.xref(), InterpreterSettings::default());
    interpret_page(page, &mut context, &mut layer);
    layer
}

impl<'a> Device<'a> for Layer {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first().filter(|_| self.glyphs.len() < limits::PDF_GLYPHS) else { return };
        let (bold, em) = match &**first {
            font::Glyph::Outline(glyph) => (is_bold(glyph), EM),
            font::Glyph::Type3(_) => (false, type3_em(run)),
        };
        let vertical = run.writing_mode() == WritingMode::Vertical;
        for glyph in run.glyphs().iter().take(limits::PDF_GLYPHS - self.glyphs.len()) {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text,
                None => String::new(),
            };
            if text.starts_with(char::is_whitespace) {
                self.spaced = true;
                continue;
            }
            if text.chars().all(|c| c.is_control() || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}')) {
                self.unknown += 1;
                continue;
            }
            let transform = props.transform * glyph.transform();
            let [a, b, c, d, x, y] = transform.as_coeffs();
            let (along, advance) = if vertical { (Vec2::new(-c, -d), em) } else { (Vec2::new(a, b), advance(glyph)) };
            let turns = along.atan2() / FRAC_PI_2;
            let size = transform.determinant().abs() / a.hypot(b) * em;
            // Slanted text is a watermark, and text off the page is a printer's mark.
            if (turns - turns.round()).abs() > 0.15
                || !size.is_normal()
                || !self.page.inflate(9.0, 9.0).contains((x, y))
            {
                continue;
            }
            let origin = Affine::rotate(-turns.round() * FRAC_PI_2) * transform.translation().to_point();
            self.unseen += usize::from(matches!(mode, DrawMode::Invisible));
            self.glyphs.push(Glyph {
                text,
                turn: turns.round().rem_euclid(4.0) as usize,
                left: origin.x as f32,
                right: (origin.x + along.hypot() * advance) as f32,
                baseline: origin.y as f32,
                size: size as f32,
                bold,
                spaced: std::mem::take(&mut self.spaced),
            });
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = f64::from(image.width()) * f64::from(image.height());
        self.pictured_area += props.transform.determinant().abs() * pixels;
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        // A line of outlined text may be one long path.
        self.paths += 1 + path.elements().len() / 20;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

fn advance(glyph: &font::Glyph<'_>) -> f64 {
    let width = match glyph {
        font::Glyph::Outline(glyph) => glyph.advance_width(),
        font::Glyph::Type3(glyph) => glyph.advance_width(),
    };
    width.map_or(EM / 2.0, f64::from)
}

fn is_bold(glyph: &font::OutlineGlyph) -> bool {
    glyph.font_data().is_some_and(|font| {
        font.weight.is_some_and(|weight| weight >= 600)
            || font.postscript_name.is_some_and(|name| name.contains("Bold"))
    })
}

/// A Type 3 font may draw at any scale. Letters are about half as wide as their size, which gives the scale away.
fn type3_em(run: &GlyphRun<'_, '_>) -> f64 {
    let mean = run.glyphs().iter().map(|glyph| advance(glyph)).sum::<f64>() / run.glyphs().len() as f64;
    if (0.15 * EM..1.5 * EM).contains(&mean) { EM } else { 2.0 * mean }
}
