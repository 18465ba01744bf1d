//! How much a file may ask for. Its records can overlap and its images pack a thousandfold, so its size alone bounds
//! neither memory nor time.

use super::Error;

/// The most of something.
pub struct Limit {
    most: usize,
    what: &'static str,
}

pub const FILE: Limit = Limit { most: 128 << 20, what: "bytes" };
pub const RECORD: Limit = Limit { most: 2 << 20, what: "bytes in one record" };
pub const SIDE: Limit = Limit { most: 1024, what: "pixels of width or height" };
pub const NAME: Limit = Limit { most: 256, what: "characters in a name" };
pub const STATES: Limit = Limit { most: 256, what: "states" };
pub const ANIMATIONS: Limit = Limit { most: 1024, what: "animations" };
pub const IMAGES: Limit = Limit { most: 20_000, what: "images" };
pub const FRAMES: Limit = Limit { most: 30_000, what: "frames" };
pub const LAYERS: Limit = Limit { most: 32, what: "images in one frame" };
pub const BRANCHES: Limit = Limit { most: 16, what: "branches from one frame" };
pub const FRAME_PIXELS: Limit = Limit { most: 2 << 20, what: "pixels in the images of one frame" };
pub const PIXELS: Limit = Limit { most: 256 << 20, what: "pixels in all images together" };

impl Limit {
    /// Gives `count` back if it is allowed.
    pub fn check(&self, count: usize) -> Result<usize, Error> {
        if count <= self.most { Ok(count) } else { Err(Error::TooLarge { what: self.what, most: self.most }) }
    }
}
