//! Photos, scans and screenshots: their EXIF data, and their pixels made ready for OCR.

use std::fs::File;
use std::io::BufReader;

use exif::{Exif, In, Tag, Value};
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageReader};

use crate::draft::Draft;
use crate::extension::RAW_PHOTOS;
use crate::input::{Input, year_first_date};
use crate::{Kind, Options, Trouble, heif, limits, ocr};

/// Anything narrower cannot hold a legible word.
const LEGIBLE_SIDE: u32 = 16;
/// Tesseract misreads the 10-pixel letters of a small screenshot, and reads them well enlarged.
const SMALL_PIXELS: f64 = 1_000_000.0;

pub fn read(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Image;
    read_exif(input, draft)?;
    if heif::is_heif(&input.head) {
        let languages = ocr::languages(options)?;
        return recognise(heif::legible(input)?, &languages, draft);
    }
    let Some(decoder) = open(input)? else { return Ok(()) };
    let (width, height) = decoder.dimensions();
    if width.min(height) < LEGIBLE_SIDE {
        return Ok(());
    }
    let languages = ocr::languages(options)?;
    recognise(decode(decoder)?, &languages, draft)
}

fn recognise(picture: DynamicImage, languages: &str, draft: &mut Draft) -> Result<(), Trouble> {
    ocr::read(&fitted(on_white(picture).into()), languages, draft)
}

/// The picture, turned as its EXIF data says. None if its format has no decoder.
pub fn upright(input: &Input) -> Result<Option<DynamicImage>, Trouble> {
    open(input)?.map(decode).transpose()
}

fn open(input: &Input) -> Result<Option<impl ImageDecoder + '_>, Trouble> {
    let reader = ImageReader::new(input.reader()?).with_guessed_format().map_err(Trouble::damaged)?;
    // A raw photo starts like a TIFF, but holds sensor data.
    if input.is_named(RAW_PHOTOS) || !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Ok(None);
    }
    decoder(reader).map(Some)
}

fn decode(mut decoder: impl ImageDecoder) -> Result<DynamicImage, Trouble> {
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(trouble)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The picture's decoder, unless it has too many pixels.
pub fn decoder<'a>(reader: ImageReader<BufReader<&'a File>>) -> Result<impl ImageDecoder + 'a, Trouble> {
    let decoder = reader.into_decoder().map_err(trouble)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::IMAGE_PIXELS || decoder.total_bytes() > 4 * limits::IMAGE_PIXELS {
        return Err(too_many_pixels());
    }
    Ok(decoder)
}

pub fn read_exif(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    let Some(exif) = exif(input)? else { return Ok(()) };
    let text = |tag| match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Ascii(parts) => Some(String::from_utf8_lossy(parts.first()?).trim().to_owned()),
        _ => None,
    };
    draft.facts.camera = [Tag::Make, Tag::Model].into_iter().filter_map(text).any(|name| !name.is_empty());
    draft.facts.date =
        [Tag::DateTimeOriginal, Tag::DateTimeDigitized].into_iter().find_map(|tag| year_first_date(&text(tag)?));
    draft.facts.title = text(Tag::ImageDescription);
    draft.facts.author = text(Tag::Artist);
    Ok(())
}

fn exif(input: &Input) -> Result<Option<Exif>, Trouble> {
    let mut reader = exif::Reader::new();
    reader.continue_on_error(true);
    let outcome = match input.head.as_slice() {
        // The library would load all of a TIFF. Some raw formats are TIFFs but for their version number.
        [order @ (b'I' | b'M'), second, _, _, ..] if order == second => {
            let mut bytes = input.bytes(0, limits::EXIF_BYTES)?;
            bytes.splice(2..4, if *order == b'I' { [42, 0] } else { [0, 42] });
            reader.read_raw(bytes)
        }
        // This raw format keeps its EXIF data in a JPEG preview.
        head if head.starts_with(b"FUJIFILMCCD-RAW") => {
            let at = head.get(84..).and_then(<[u8]>::first_chunk).copied().map_or(0, u32::from_be_bytes);
            reader.read_from_container(&mut std::io::Cursor::new(input.bytes(at.into(), limits::MARKUP_BYTES)?))
        }
        _ => reader.read_from_container(&mut input.reader()?),
    };
    Ok(outcome.or_else(|error| error.distill_partial_result(|_| {})).ok())
}

/// Transparent pixels are usually black underneath, which would hide black text.
fn on_white(picture: DynamicImage) -> GrayImage {
    if !picture.color().has_alpha() {
        return picture.into_luma8();
    }
    let picture = picture.into_luma_alpha8();
    let grey = picture.as_raw().chunks_exact(2).map(|pixel| over_white(pixel[0], pixel[1])).collect();
    GrayImage::from_raw(picture.width(), picture.height(), grey).unwrap_or_default()
}

pub fn over_white(value: u8, alpha: u8) -> u8 {
    255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8
}

fn fitted(mut picture: DynamicImage) -> GrayImage {
    // The top of a long screenshot or receipt is worth more than all of it shrunk past reading.
    if picture.height() / 4 > picture.width() {
        picture = picture.crop_imm(0, 0, picture.width(), picture.width() * 4);
    }
    let pixels = f64::from(picture.width()) * f64::from(picture.height());
    let scale = (f64::from(limits::OCR_PIXELS) / pixels).sqrt().min(if pixels < SMALL_PIXELS { 2.0 } else { 1.0 });
    let [width, height] = [picture.width(), picture.height()].map(|side| ((f64::from(side) * scale) as u32).max(1));
    match scale {
        ..0.5 => picture.thumbnail_exact(width, height),
        0.9..=1.0 => picture,
        _ => picture.resize_exact(width, height, FilterType::CatmullRom),
    }
    .into_luma8()
}

pub fn too_many_pixels() -> Trouble {
    Trouble::TooLarge(format!("its picture is over {} megapixels", limits::IMAGE_PIXELS / 1_000_000))
}

pub fn trouble(error: ImageError) -> Trouble {
    match error {
        ImageError::Limits(_) => too_many_pixels(),
        ImageError::Unsupported(cause) => Trouble::NoOcr(cause.to_string()),
        other => Trouble::damaged(other),
    }
}
