//! HEIC and AVIF pictures, decoded by libheif's thumbnailer, the one of its programs that writes to a pipe.

use image::{DynamicImage, ImageFormat};
use memchr::memmem;

use crate::input::Input;
use crate::program::{INPUT, Program};
use crate::{Trouble, limits, picture};

const THUMBNAILER: Program = Program { name: "heif-thumbnailer", package: "heif-thumbnailer" };
/// The longer side of a photo that has [`limits::OCR_PIXELS`].
const OCR_SIDE: u32 = 2300;

pub fn is_heif(head: &[u8]) -> bool {
    let size = head.first_chunk().copied().map_or(0, u32::from_be_bytes) as usize;
    let brands = head.get(4..size).and_then(|opening| opening.strip_prefix(b"ftyp")).unwrap_or_default();
    brands.chunks(4).any(|brand| matches!(brand, b"mif1" | b"heic" | b"heix" | b"avif"))
}

/// The picture, upright, and large enough for OCR.
pub fn legible(input: &Input) -> Result<DynamicImage, Trouble> {
    decode(input, &["-p"], OCR_SIDE)
}

/// The picture, upright, to be shown `side` pixels wide. A phone stores a preview, which takes a thirtieth of the time.
pub fn small(input: &Input, side: u32) -> Result<DynamicImage, Trouble> {
    // The thumbnailer shrinks by leaving pixels out, so the last step is left to a better filter.
    let ample = side.saturating_mul(4);
    let preview = decode(input, &[], ample)?;
    if preview.width().max(preview.height()) >= side { Ok(preview) } else { decode(input, &["-p"], ample) }
}

fn decode(input: &Input, flags: &[&str], side: u32) -> Result<DynamicImage, Trouble> {
    if stated_pixels(&input.bytes(0, limits::PLAIN_BYTES)?) > limits::IMAGE_PIXELS {
        return Err(picture::too_many_pixels());
    }
    let png = THUMBNAILER.run(&[flags, &["-s", &side.to_string(), INPUT, "/dev/stdout"]].concat(), input)?;
    image::load_from_memory_with_format(&png, ImageFormat::Png).map_err(picture::trouble)
}

/// The largest of the sizes that the file gives for its pictures.
fn stated_pixels(opening: &[u8]) -> u64 {
    const SIZE_BOX: &[u8] = b"\0\0\0\x14ispe\0\0\0\0";
    let side = |at: usize| Some(u64::from(u32::from_be_bytes(*opening.get(at..)?.first_chunk()?)));
    let sizes = memmem::find_iter(opening, SIZE_BOX).map(|at| at + SIZE_BOX.len());
    sizes.filter_map(|at| Some(side(at)? * side(at + 4)?)).max().unwrap_or(0)
}
