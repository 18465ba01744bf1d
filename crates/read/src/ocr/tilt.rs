//! Levels the lines of a page that was photographed by hand. Tesseract only follows them for a few degrees.

use image::{GrayImage, Luma};

const MOST_DEGREES: i16 = 20;
const TOLERATED_DEGREES: i16 = 3;
/// Enough points to find the lines by, across the picture's longer side.
const SAMPLES: u32 = 600;

/// The picture turned level, unless it already is.
pub fn levelled(picture: &GrayImage) -> Option<GrayImage> {
    let degrees = tilt(picture).filter(|degrees| degrees.abs() > TOLERATED_DEGREES)?;
    let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
    let (centre_x, centre_y) = (picture.width() as f32 / 2.0, picture.height() as f32 / 2.0);
    Some(GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let (x, y) = (x as f32 - centre_x, y as f32 - centre_y);
        let (x, y) = (centre_x + x * cos - y * sin, centre_y + x * sin + y * cos);
        image::imageops::interpolate_bilinear(picture, x, y).unwrap_or(Luma([255]))
    }))
}

/// The angle along which the upright strokes of letters gather into the fewest rows.
fn tilt(picture: &GrayImage) -> Option<i16> {
    let side = picture.width().max(picture.height());
    let step = side.div_ceil(SAMPLES).max(1);
    let mut strokes = Vec::new();
    for y in (0..picture.height()).step_by(step as usize) {
        for x in (2 * step..picture.width().saturating_sub(2 * step)).step_by(step as usize) {
            let grey = |x| u16::from(picture.get_pixel(x, y).0[0]);
            if grey(x) * 3 < grey(x - 2 * step).min(grey(x + 2 * step)) * 2 {
                strokes.push(((x / step) as f32, (y / step) as f32));
            }
        }
    }
    let gathering = |degrees: &i16| {
        let (sin, cos) = f32::from(*degrees).to_radians().sin_cos();
        let mut rows = [0_u64; SAMPLES as usize];
        for (x, y) in &strokes {
            rows[((y * cos - x * sin) / 3.0 + SAMPLES as f32 / 2.0) as usize] += 1;
        }
        rows.iter().map(|count| count * count).sum::<u64>()
    };
    (-MOST_DEGREES..=MOST_DEGREES).max_by_key(gathering).filter(|_| !strokes.is_empty())
}
