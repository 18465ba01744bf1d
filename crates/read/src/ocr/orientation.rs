//! Asks Tesseract which way up a page is, and in which script.

use image::{GrayImage, imageops};

use super::script::Script;

/// A page that is this clearly one way up has lines of print, unlike a crumpled receipt or a hedge.
const CLEARLY_PRINTED: f32 = 2.0;
/// Below this, Tesseract mixes up the scripts that are not Latin.
const SURE_OF_SCRIPT: f32 = 0.9;

pub struct Orientation {
    /// Clockwise, to set the page upright.
    degrees: u16,
    /// None unless the page is clearly printed.
    pub script: Option<Script>,
}

impl Orientation {
    /// None if the picture has too few letters to tell.
    pub fn of(picture: &GrayImage) -> Option<Self> {
        let arguments = ["stdin", "stdout", "--psm", "0", "-c", "min_characters_to_try=20"];
        let report = super::tesseract(&arguments, &super::pgm(picture)).ok()?;
        let value = |name: &str| report.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let reaches = |name: &str, least: f32| value(name).and_then(|value| value.parse().ok()) >= Some(least);
        let name = value("Script:").filter(|_| reaches("Orientation confidence:", CLEARLY_PRINTED));
        let script =
            name.map(|name| Script { name: name.to_owned(), is_sure: reaches("Script confidence:", SURE_OF_SCRIPT) });
        Some(Self { degrees: value("Rotate:")?.parse().ok()?, script })
    }

    /// None if it is upright already.
    pub fn upright(&self, picture: &GrayImage) -> Option<GrayImage> {
        match self.degrees {
            90 => Some(imageops::rotate90(picture)),
            180 => Some(imageops::rotate180(picture)),
            270 => Some(imageops::rotate270(picture)),
            _ => None,
        }
    }
}
