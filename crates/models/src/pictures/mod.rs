//! Turns a picture into a vector that lies near those of the words for what it shows.

mod tower;

use std::io;
use std::path::Path;

use self::tower::Tower;
use crate::Embedding;
use crate::hub::{Excerpt, Release};
use crate::kernels::{LoadError, Weights, one_thread, within};

/// The side of the square that the model sees, in pixels.
pub const SIDE: usize = 224;
/// The numbers in a vector.
pub const WIDTH: usize = 768;

const INDEX: &str = "model.index";
const TENSORS: &str = "vision.tensors";
/// Where the picture tower begins in the whole model. All before it is the text tower.
const TENSORS_OFFSET: u64 = 1_129_264_008;

/// The picture tower of Google's SigLIP 2 Base, under the Apache 2.0 licence.
pub const PICTURE_MODEL: Release = Release {
    repository: "google/siglip2-base-patch16-224",
    revision: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    files: &[
        (INDEX, 49_024, "167617e55db5fb474d2078c2644c8cf53bc326a7a79b738054dd1f6acdd00777"),
        (TENSORS, 371_536_896, "18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5"),
    ],
    excerpts: &[
        Excerpt { name: INDEX, source: "model.safetensors", offset: 0 },
        Excerpt { name: TENSORS, source: "model.safetensors", offset: TENSORS_OFFSET },
    ],
};

/// The loaded model.
pub struct PictureEmbedder {
    tower: Tower,
    thread: rayon::ThreadPool,
}

impl PictureEmbedder {
    /// Loads the model from a folder that holds the files of [`PICTURE_MODEL`].
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        PICTURE_MODEL.check_sizes(folder)?;
        let index = within(folder, INDEX, Weights::open)?;
        let tower = within(folder, TENSORS, |path| Tower::load(&index.with_excerpt(path, TENSORS_OFFSET)?))?;
        Ok(Self { tower, thread: one_thread(folder)? })
    }

    /// What a square of [`SIDE`] pixels shows. They are in rows, with a byte each for red, green and blue.
    pub fn embed(&self, pixels: &[u8]) -> io::Result<Embedding> {
        if pixels.len() != 3 * SIDE * SIDE {
            return Err(io::Error::other(format!("the picture is not {SIDE} by {SIDE} pixels")));
        }
        self.thread.install(|| self.tower.encode(pixels)).map(Embedding::normalised)
    }
}
