//! Scales pixel art without blurring it.
//!
//! Each new pixel is the average of the area that it covers. At a whole scale that only repeats pixels; at any other,
//! they stay even in size, and only the seams between them are blended.

use tiny_skia::Pixmap;

/// `picture` is rows of `width` premultiplied pixels, and not empty.
pub fn scaled(picture: &[[u8; 4]], width: usize, scale: f32) -> Pixmap {
    let height = picture.len() / width;
    let (columns, rows) = (shares(width, scale), shares(height, scale));
    let mut pixmap = Pixmap::new(columns.len() as u32, rows.len() as u32).expect("each side is from 1 to 8,192");
    let places = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
    let whole = width * height;
    for (pixel, (row, column)) in pixmap.data_mut().as_chunks_mut::<4>().0.iter_mut().zip(places) {
        if let ([(y, _)], [(x, _)]) = (&row[..], &column[..]) {
            *pixel = picture[y * width + x];
            continue;
        }
        let mut sums = [whole / 2; 4];
        for (y, tall) in row {
            for (x, wide) in column {
                let channels = sums.iter_mut().zip(picture[y * width + x]);
                channels.for_each(|(sum, value)| *sum += usize::from(value) * tall * wide);
            }
        }
        *pixel = sums.map(|sum| (sum / whole) as u8);
    }
    pixmap
}

/// For each new pixel along a side: the old ones that it covers, with shares that add up to `old`.
fn shares(old: usize, scale: f32) -> Vec<Vec<(usize, usize)>> {
    let new = ((old as f32 * scale).ceil() as usize).clamp(1, 8 * old);
    let covered = |pixel: usize| {
        let (start, end) = (pixel * old, (pixel + 1) * old);
        (start / new..end.div_ceil(new)).map(|at| (at, end.min((at + 1) * new) - start.max(at * new))).collect()
    };
    (0..new).map(covered).collect()
}
