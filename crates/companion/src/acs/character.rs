//! An open character file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use nisse_talk::ANIMATIONS;
use serde::Serialize;

use super::animation::{Frame, Sequence};
use super::bytes::{Place, Source};
use super::description::Description;
use super::image::Image;
use super::substitute::choose;
use super::{Error, limits};

const AGENT_2: [u8; 4] = [0xC3, 0xAB, 0xCD, 0xAB];
const OLE: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

/// A Microsoft Agent 2 character. It keeps its file open, and reads images from it as they are drawn.
pub struct Character {
    source: Source,
    images: Vec<Image>,
    pub(super) description: Description,
    pub(super) sequences: Vec<Sequence>,
}

/// What a character file holds.
#[derive(Debug, Serialize)]
pub struct Info {
    /// What it calls itself: in English if it can, and empty if it does not say.
    pub name: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// How many animations it has.
    pub animations: usize,
    /// Their names, in the file's order.
    pub animation_names: Vec<String>,
    /// How many images it has.
    pub images: usize,
    /// For each of the bridge's animations that it lacks, what is played instead, or `nothing`.
    pub substitutes: BTreeMap<String, String>,
}

impl Character {
    /// Reads and checks everything but the pixels of the images.
    pub fn open(path: &Path) -> Result<Self, Error> {
        // Opening a pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() || metadata.len() < 4 {
            return Err(Error::NotACharacter);
        }
        let source = Source { file: File::open(path)?, size: metadata.len() };
        match source.read(Place { offset: 0, size: 4 }, "its header")?.array()? {
            AGENT_2 => limits::FILE.check(source.size.try_into().unwrap_or(usize::MAX))?,
            OLE => return Err(Error::OldVersion),
            _ => return Err(Error::NotACharacter),
        };
        let mut header = source.read(Place { offset: 4, size: 24 }, "its header")?;
        let (description, sequences, images) = (header.place()?, header.place()?, header.place()?);
        let description = Description::read(&source, description)?;
        let images = read_images(&source, images)?;
        let sequences = read_sequences(&source, sequences, &images)?;
        if sequences.iter().flat_map(|sequence| &sequence.frames).all(|frame| frame.layers.is_empty()) {
            return Err(Error::Damaged("its animations, which show nothing"));
        }
        Ok(Self { source, images, description, sequences })
    }

    /// Decodes every image, one at a time, and so finds any damage that [`Character::open`] did not.
    pub fn info(&self) -> Result<Info, Error> {
        self.images.iter().try_for_each(|image| image.rows(&self.source, |_, _| ()))?;
        let lacking = ANIMATIONS.into_iter().filter(|name| self.find(name).is_none());
        let instead = |name| choose(self, name).map_or("nothing", |index| self.sequences[index].name.as_str());
        Ok(Info {
            name: self.description.name.clone(),
            width: self.description.width as u32,
            height: self.description.height as u32,
            animations: self.sequences.len(),
            animation_names: self.sequences.iter().map(|sequence| sequence.name.clone()).collect(),
            images: self.images.len(),
            substitutes: lacking.map(|name| (name.to_owned(), instead(name).to_owned())).collect(),
        })
    }

    /// The animation of this name in any letter case, unless it has no frames.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.sequences.iter().position(|known| known.name.eq_ignore_ascii_case(name) && !known.frames.is_empty())
    }

    /// A frame's picture, as rows of premultiplied RGBA. A damaged image is left out.
    pub(super) fn compose(&self, frame: Option<&Frame>) -> Vec<[u8; 4]> {
        let Description { width, height, palette, .. } = &self.description;
        let mut canvas = vec![[0; 4]; width * height];
        let within = |at: usize, by: i16, end: usize| at.checked_add_signed(by.into()).filter(|at| *at < end);
        for layer in frame.iter().flat_map(|frame| frame.layers.iter().rev()) {
            let _ = self.images[layer.image].rows(&self.source, |y, row| {
                let Some(y) = within(y, layer.y, *height) else { return };
                for (x, index) in row.iter().enumerate() {
                    let colour = palette[usize::from(*index)];
                    if let Some(x) = within(x, layer.x, *width).filter(|_| colour[3] != 0) {
                        canvas[y * width + x] = colour;
                    }
                }
            });
        }
        canvas
    }
}

fn read_images(source: &Source, list: Place) -> Result<Vec<Image>, Error> {
    let mut list = source.read(list, "its list of images")?;
    let count = limits::IMAGES.check(list.u32()?)?;
    let (mut room, mut pixels) = (source.size, 0);
    list.list(count, |list| {
        let (record, _checksum) = (list.place()?, list.u32()?);
        room = room.checked_sub(record.size as u64).ok_or(list.damaged())?;
        let image = Image::find(source, record)?;
        pixels = limits::PIXELS.check(pixels + image.pixels())?;
        Ok(image)
    })
}

fn read_sequences(source: &Source, list: Place, images: &[Image]) -> Result<Vec<Sequence>, Error> {
    let mut list = source.read(list, "its list of animations")?;
    let count = limits::ANIMATIONS.check(list.u32()?)?;
    let (mut room, mut frames) = (source.size, 0);
    list.list(count, |list| {
        let (name, record) = (list.name()?, list.place()?);
        // Records that add up to more than the file would have the same bytes read over and over.
        room = room.checked_sub(record.size as u64).ok_or(list.damaged())?;
        let sequence = Sequence::read(name, source.read(record, "an animation")?, images, frames)?;
        frames += sequence.frames.len();
        Ok(sequence)
    })
}
