//! A picture of a file, for a person to look at.

use std::panic::catch_unwind;
use std::path::Path;

use image::DynamicImage;
use image::codecs::jpeg::JpegEncoder;

use crate::input::Input;
use crate::video::Fit;
use crate::{Kind, pdf, pixels};

const QUALITY: u8 = 80;

/// A JPEG of a PDF's page, counted from 1, of a picture or of a film's frame, that fits a square of `side` pixels.
///
/// None if the file is none of those, is damaged or past a limit, or needs a decoder that is not installed.
pub fn preview(path: &Path, page: usize, side: u32) -> Option<Vec<u8>> {
    let shown = catch_unwind(|| shown(&Input::open(path).ok()?, page, side)).ok()??;
    let fitted = if shown.width().max(shown.height()) > side { shown.thumbnail(side, side) } else { shown };
    let mut jpeg = Vec::new();
    pixels::on_white(fitted).into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, QUALITY)).ok()?;
    Some(jpeg)
}

fn shown(input: &Input, page: usize, side: u32) -> Option<DynamicImage> {
    match input.head.starts_with(b"%PDF") || input.promise.kind == Kind::Pdf {
        true => pdf::picture(input, page, side).map(DynamicImage::from),
        false => pixels::shown(input, side, Fit::Inside).filter(|_| page == 1),
    }
}
