//! A page as pixels: for OCR, where its words are a picture, and for a person to look at.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{GrayImage, RgbImage};

use super::weight;
use crate::printed::Cell;
use crate::{Options, Trouble, limits, ocr};

/// The page's rows, or None if it is a blank sheet.
pub fn recognise<'a>(page: &'a Page<'a>, options: &Options) -> Result<Option<Vec<Vec<Cell>>>, Trouble> {
    let languages = ocr::languages(options)?;
    weight::check(page, true)?;
    let picture = render(page);
    // Dust on a blank sheet covers less than a single line of type does.
    let has_ink = picture.iter().filter(|&&grey| grey < 160).count() * 2000 > picture.len();
    has_ink.then(|| ocr::rows(&picture, &languages)).transpose()
}

/// The page in colour, fitted into a square.
pub fn picture<'a>(page: &'a Page<'a>, side: u32) -> Option<RgbImage> {
    weight::check(page, true).ok()?;
    let (width, height) = page.render_dimensions();
    let pixmap = draw(page, side as f32 / width.max(height));
    let colours = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]);
    RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), colours.collect())
}

fn draw<'a>(page: &'a Page<'a>, scale: f32) -> Pixmap {
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &size)
}

fn render<'a>(page: &'a Page<'a>) -> GrayImage {
    let (width, height) = page.render_dimensions();
    // The renderer's sides are 16-bit.
    let scale = (limits::OCR_PIXELS as f32 / (width * height)).sqrt().min(16_000.0 / width.max(height));
    let pixmap = draw(page, scale);
    let grey = pixmap.data().iter().map(|p| ((3 * u16::from(p.r) + 6 * u16::from(p.g) + u16::from(p.b)) / 10) as u8);
    GrayImage::from_raw(pixmap.width().into(), pixmap.height().into(), grey.collect()).unwrap_or_default()
}
