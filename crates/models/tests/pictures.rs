//! The real picture model.

use nisse_models::Embedding;
use nisse_models::pictures::{PICTURE_MODEL, PictureEmbedder, SIDE};

/// A red disc before a gradient.
fn disc() -> Vec<u8> {
    let pixel = |x: usize, y: usize| match x.abs_diff(112).pow(2) + y.abs_diff(112).pow(2) < 3600 {
        true => [230, 40, 30],
        false => [x as u8, y as u8, 200],
    };
    (0..SIDE * SIDE).flat_map(|at| pixel(at % SIDE, at / SIDE)).collect()
}

/// `picture-reference.txt` holds the vector that Hugging Face's `transformers` gives, in 32-bit floats.
#[test]
fn a_vector_agrees_with_the_reference_implementation() {
    let model = PictureEmbedder::load(&PICTURE_MODEL.download(drop).unwrap()).unwrap();
    let expected = include_str!("picture-reference.txt").split_whitespace().map(|value| value.parse().unwrap());
    let similarity = model.embed(&disc()).unwrap().similarity(&Embedding(expected.collect()));
    assert!(similarity > 0.98, "{similarity}");
    assert!(model.embed(&[0; 3]).is_err());
}

#[test]
fn another_model_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.index"), "{}").unwrap();
    assert!(PictureEmbedder::load(folder.path()).err().unwrap().to_string().contains("not the file of google/"));
}
