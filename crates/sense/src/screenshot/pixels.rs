//! Turns a display server's pixels into RGB, the right way up.

use wayland_client::protocol::wl_output::Transform;

use super::Screenshot;
use crate::Error;

/// Three 8K monitors.
pub(super) const MAX_PIXELS: usize = 3 * 7680 * 4320;
pub(super) const ODD_SIZE: Error = Error::Unsupported("the screen's picture is empty, cut short or too large");
pub(super) const ODD_FORMAT: Error = Error::Unsupported("the screen has a pixel format that nisse cannot read");

/// A pixel is a little-endian number, with each colour in some of its bits.
#[derive(Clone, Copy)]
pub(super) struct Format {
    bytes: usize,
    /// For red, green and blue: how far up it is, and its highest value.
    colours: [(u32, u64); 3],
}

impl Format {
    pub fn new(bytes: usize, masks: [u32; 3]) -> Result<Self, Error> {
        if !(2..=4).contains(&bytes) || masks.contains(&0) {
            return Err(ODD_FORMAT);
        }
        Ok(Self { bytes, colours: masks.map(|mask| (mask.trailing_zeros(), (mask >> mask.trailing_zeros()).into())) })
    }

    /// Appends the first `width` pixels of a row.
    pub fn convert(&self, row: &[u8], width: usize, rgb: &mut Vec<u8>) -> Result<(), Error> {
        let row = row.get(..width * self.bytes).ok_or(ODD_SIZE)?;
        if self.bytes == 4 && self.colours == [(16, 255), (8, 255), (0, 255)] {
            rgb.extend(row.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]));
            return Ok(());
        }
        for pixel in row.chunks_exact(self.bytes) {
            let number = pixel.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
            rgb.extend(self.colours.map(|(shift, highest)| ((number >> shift & highest) * 255 / highest) as u8));
        }
        Ok(())
    }
}

/// Room for a picture of this size.
pub(super) fn canvas(width: usize, height: usize) -> Result<Vec<u8>, Error> {
    let pixels = width.checked_mul(height).filter(|pixels| (1..=MAX_PIXELS).contains(pixels)).ok_or(ODD_SIZE)?;
    Ok(Vec::with_capacity(3 * pixels))
}

/// A compositor's copy is in the panel's own orientation, however the monitor stands.
pub(super) fn upright(picture: Screenshot, transform: Transform) -> Screenshot {
    if transform == Transform::Normal {
        return picture;
    }
    let (quarter_turns, mirrored) = (u32::from(transform) % 4, u32::from(transform) >= 4);
    let (width, height) =
        if quarter_turns % 2 == 0 { (picture.width, picture.height) } else { (picture.height, picture.width) };
    let pixel = |(x, y): (u32, u32)| {
        let x = if mirrored { width - 1 - x } else { x };
        let (x, y) = match quarter_turns {
            0 => (x, y),
            1 => (y, width - 1 - x),
            2 => (width - 1 - x, height - 1 - y),
            _ => (height - 1 - y, x),
        };
        picture.rgb.as_chunks::<3>().0[(y * picture.width + x) as usize]
    };
    let rgb = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(pixel).collect();
    Screenshot { width, height, rgb, scale: picture.scale }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orange_is_orange_at_every_depth() {
        let formats: [(&[u8], _); 3] = [
            (&[0, 0x81, 0xff, 7], [0xff_0000, 0xff00, 0xff]),
            (&0xfc00u16.to_le_bytes(), [0xf800, 0x7e0, 0x1f]),
            (&(0x3ffu32 << 20 | 0x206 << 10).to_le_bytes(), [0x3ff << 20, 0x3ff << 10, 0x3ff]),
        ];
        for (pixel, masks) in formats {
            let (format, mut rgb) = (Format::new(pixel.len(), masks).unwrap(), Vec::new());
            format.convert(pixel, 1, &mut rgb).unwrap();
            assert_eq!(rgb, [0xff, 0x81, 0]);
            assert!(format.convert(pixel, 2, &mut rgb).is_err());
        }
    }
}
