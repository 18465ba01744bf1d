//! A screenshot: its text, a fingerprint that tells whether it changed, and a thumbnail.
//!
//! Tesseract's own layout analysis expects dark print on one light page. So the lines are found here (`blots`, `lines`),
//! redrawn black on white (`ink`, `narrow`), recognised in one run (`strips`) and put in order (`panels`).

mod blots;
mod fingerprint;
mod ink;
mod lines;
mod narrow;
mod panels;
mod strips;

use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, RgbImage};

pub use self::fingerprint::Fingerprint;
use self::ink::Ink;
use self::panels::Piece;
use crate::input::Input;
use crate::{Options, Trouble, limits, ocr, picture};

const THUMBNAIL_SIDE: u32 = 896;
const THUMBNAIL_BYTES: usize = 90_000;
/// Tried in turn until the thumbnail is small enough.
const THUMBNAIL_QUALITIES: [u8; 4] = [70, 50, 30, 15];

/// The pixels of one monitor, held in memory only.
pub struct Screen {
    /// Always RGB with eight bits a colour. The library's methods on this type are optimised in every profile.
    picture: DynamicImage,
    scale: f32,
}

impl Screen {
    /// Takes rows of red, green and blue bytes without padding. `scale` is the monitor's: 1 at 96 dpi, 2 at 192.
    ///
    /// # Errors
    ///
    /// When the bytes do not fill the size exactly, the scale is not positive, or there are too many pixels.
    pub fn from_rgb(width: u32, height: u32, rgb: Vec<u8>, scale: f32) -> Result<Self, Trouble> {
        let pixels = u64::from(width) * u64::from(height);
        if pixels > limits::IMAGE_PIXELS {
            return Err(picture::too_many_pixels());
        }
        if !(scale.is_finite() && scale > 0.0) {
            return Err(Trouble::Damaged(format!("its scale is {scale}")));
        }
        let bytes = rgb.len() as u64;
        let picture = RgbImage::from_raw(width, height, rgb).filter(|_| pixels > 0 && bytes == 3 * pixels);
        let picture = picture.ok_or_else(|| Trouble::Damaged(format!("{bytes} bytes are not {width}x{height} RGB")))?;
        Ok(Self { picture: picture.into(), scale: scale.clamp(1.0, 4.0) })
    }

    /// Opens a saved screenshot. A file does not state its scale, so one as large as 4K is taken to be at 2.
    ///
    /// # Errors
    ///
    /// When the file cannot be read, is not a picture, or has too many pixels.
    pub fn open(path: &Path) -> Result<Self, Trouble> {
        let input = Input::open(path).map_err(Trouble::damaged)?;
        let reader = ImageReader::new(input.reader()?).with_guessed_format().map_err(Trouble::damaged)?;
        let decoder = picture::decoder(reader)?;
        let (width, height) = decoder.dimensions();
        let rgb = DynamicImage::from_decoder(decoder).map_err(picture::trouble)?.into_rgb8();
        Self::from_rgb(width, height, rgb.into_raw(), if width.min(height) >= 1800 { 2.0 } else { 1.0 })
    }

    /// A line for each line on screen, panel by panel, in at most [`limits::SCREEN_CHARS`] characters.
    ///
    /// # Errors
    ///
    /// [`Trouble::NoOcr`] when Tesseract is off, missing or fails.
    pub fn text(&self, options: &Options) -> Result<String, Trouble> {
        let languages = ocr::languages(options)?;
        let grey = self.grey();
        let lines = lines::find(blots::find(&grey, self.scale), grey.height() as usize, self.scale);
        let mut inks: Vec<Ink> = lines.iter().filter_map(|line| Ink::lift(&grey, line)).collect();
        inks.sort_by_key(|ink| ink.area.top);
        let texts = strips::read(&inks, &languages)?;
        let worded = inks.iter().zip(texts).filter(|(_, text)| !text.is_empty());
        let pieces: Vec<Piece> = worded.map(|(ink, text)| Piece { area: ink.area, text }).collect();
        let mut rows = panels::rows(&pieces);
        let mut chars = 0;
        rows.retain(|row| {
            chars += row.chars().count() + 1;
            chars <= limits::SCREEN_CHARS + 1
        });
        Ok(rows.join("\n"))
    }

    /// What to keep of this screen to tell whether the next one is worth reading.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.picture.as_bytes(), self.picture.width() as usize, self.scale)
    }

    /// A JPEG for a vision model, at most 896 pixels on its longer side.
    pub fn thumbnail(&self) -> Vec<u8> {
        let side = THUMBNAIL_SIDE.min(self.picture.width().max(self.picture.height()));
        let small = self.picture.thumbnail(side, side);
        let mut jpeg = Vec::new();
        for quality in THUMBNAIL_QUALITIES {
            jpeg.clear();
            // Writing to memory fails only for a size that JPEG cannot hold.
            let written = small.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, quality));
            if written.is_ok() && jpeg.len() <= THUMBNAIL_BYTES {
                break;
            }
        }
        jpeg
    }

    /// Blue counts for more than the eye gives it, or a terminal's blue on black would vanish.
    fn grey(&self) -> GrayImage {
        let (pixels, _) = self.picture.as_bytes().as_chunks();
        let grey = pixels.iter().map(|&[r, g, b]| ((r as u16 + 2 * g as u16 + b as u16) / 4) as u8).collect();
        GrayImage::from_raw(self.picture.width(), self.picture.height(), grey).unwrap_or_default()
    }
}
