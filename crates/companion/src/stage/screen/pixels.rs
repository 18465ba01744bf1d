//! A picture as displays want it: its bytes in their order, and its shape as rectangles.

use tiny_skia::Pixmap;

use crate::stage::layout::Area;

/// The least opacity that takes a click, so that a shadow does not.
pub(super) const SOLID: u8 = 128;

/// Premultiplied blue, green, red and alpha, padded with clear pixels to this size.
pub(super) fn bgra(picture: &Pixmap, width: usize, height: usize) -> Vec<u8> {
    let mut bytes = vec![0; width * height * 4];
    for (to, from) in bytes.chunks_mut(width * 4).zip(picture.pixels().chunks(picture.width() as usize)) {
        for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from) {
            *to = [from.blue(), from.green(), from.red(), from.alpha()];
        }
    }
    bytes
}

/// The pixels that are at least this opaque, in units of `step` pixels, top to bottom and left to right.
pub(super) fn shape(picture: &Pixmap, least_alpha: u8, step: usize) -> Vec<Area> {
    let mut areas: Vec<Area> = Vec::new();
    let mut band = 0;
    for (y, row) in (0..).zip(picture.pixels().chunks(picture.width() as usize).step_by(step)) {
        let mut runs: Vec<Area> = Vec::new();
        for (x, _) in (0..).zip(row.iter().step_by(step)).filter(|(_, pixel)| pixel.alpha() >= least_alpha) {
            match runs.last_mut() {
                Some(run) if run.x + run.width == x => run.width += 1,
                _ => runs.push(Area { x, y, width: 1, height: 1 }),
            }
        }
        let span = |area: &Area| (area.x, area.width);
        if areas[band..].iter().map(span).eq(runs.iter().map(span)) {
            areas[band..].iter_mut().for_each(|area| area.height += 1);
        } else {
            band = areas.len();
            areas.extend(runs);
        }
    }
    areas
}

#[cfg(test)]
mod tests {
    use tiny_skia::PremultipliedColorU8;

    use super::*;

    #[test]
    fn a_shape_covers_each_solid_pixel_once_and_no_other() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let mut picture = Pixmap::new(3, 12).unwrap();
            picture.pixels_mut().fill_with(|| PremultipliedColorU8::from_rgba(0, 0, 0, random.u8(..)).unwrap());
            let areas = shape(&picture, SOLID, 1);
            for (index, pixel) in (0..).zip(picture.pixels()) {
                let (x, y) = (index % 3, index / 3);
                let covers = |it: &&Area| (it.x..it.x + it.width).contains(&x) && (it.y..it.y + it.height).contains(&y);
                assert_eq!(areas.iter().filter(covers).count(), usize::from(pixel.alpha() >= SOLID));
            }
        }
    }
}
