//! What a picture or a film shows, as a small square for a model to look at.

use std::panic::catch_unwind;
use std::path::Path;

use image::DynamicImage;
use image::imageops::FilterType;

use crate::input::Input;
use crate::video::Fit;
use crate::{Kind, heif, limits, picture, video};

/// A picture, upright and on white, or a frame of a film, squeezed to `side` × `side` pixels of 8-bit RGB, row by row.
///
/// None if the file is neither, is damaged or past a limit, or needs a decoder that is not installed.
pub fn pixels(path: &Path, side: u32) -> Option<Vec<u8>> {
    let shown = catch_unwind(|| shown(&Input::open(path).ok()?, side, Fit::Squeezed)).ok()??;
    let ample = side.checked_mul(3).filter(|&ample| ample > 0)?;
    // Averaging blocks is several times as fast as a filter, and as good while the result is still shrunk again.
    let shown = if shown.width().min(shown.height()) > ample { shown.thumbnail_exact(ample, ample) } else { shown };
    Some(on_white(shown).resize_exact(side, side, FilterType::Triangle).into_rgb8().into_raw())
}

pub(crate) fn shown(input: &Input, side: u32, fit: Fit) -> Option<DynamicImage> {
    if heif::is_heif(&input.head) {
        heif::small(input, side).ok()
    } else if input.is_named("svg") && input.len <= limits::MARKUP_BYTES {
        video::drawn(input, side)
    } else if infer::is_image(&input.head) {
        picture::upright(input).ok()?
    } else if infer::is_video(&input.head) || input.promise.kind == Kind::Video {
        video::frame(input, side, fit)
    } else {
        None
    }
}

pub(crate) fn on_white(picture: DynamicImage) -> DynamicImage {
    if !picture.color().has_alpha() {
        return picture;
    }
    let mut picture = picture.into_rgba8();
    for pixel in picture.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        let blend = |value| picture::over_white(value, alpha);
        pixel.0 = [blend(red), blend(green), blend(blue), u8::MAX];
    }
    picture.into()
}
