//! An animation as the file has it: frames, and the ways from one to another.

use std::time::Duration;

use super::bytes::Fields;
use super::image::Image;
use super::{Error, limits};

/// The size of a mouth shape's record.
const MOUTH: usize = 14;

pub struct Sequence {
    pub name: String,
    pub way_back: WayBack,
    pub frames: Vec<Frame>,
}

/// How the character gets from an animation's last pose back to rest.
pub enum WayBack {
    /// By another animation, of this name.
    Animation(String),
    /// By the exit of the frame that it stopped on.
    Exits,
    /// It is there already.
    None,
}

pub struct Frame {
    /// The topmost first.
    pub layers: Vec<Layer>,
    pub duration: Duration,
    pub exit: Exit,
    pub branches: Vec<Branch>,
}

pub struct Layer {
    /// An index that is known to be in the character's list.
    pub image: usize,
    pub x: i16,
    pub y: i16,
}

/// Where to go after a frame, once the animation is winding down.
#[derive(Clone, Copy)]
pub enum Exit {
    To(usize),
    End,
    CarryOn,
}

pub struct Branch {
    pub to: usize,
    pub percent: usize,
}

impl Sequence {
    /// `name` is the list's, which keeps its letter case. `frames_so_far` counts those of the animations before it.
    pub fn read(name: String, mut fields: Fields, images: &[Image], frames_so_far: usize) -> Result<Self, Error> {
        let _name_in_capitals = fields.string()?;
        let way_back = match (fields.u8()?, fields.name()?) {
            (0, name) => WayBack::Animation(name),
            (1, _) => WayBack::Exits,
            _ => WayBack::None,
        };
        let count = fields.u16()?;
        limits::FRAMES.check(frames_so_far + count)?;
        Ok(Self { name, way_back, frames: fields.list(count, |fields| Frame::read(fields, images))? })
    }
}

impl Frame {
    fn read(fields: &mut Fields, images: &[Image]) -> Result<Self, Error> {
        let count = limits::LAYERS.check(fields.u16()?)?;
        let layers =
            fields.list(count, |fields| Ok(Layer { image: fields.u32()?, x: fields.i16()?, y: fields.i16()? }))?;
        let pixels: Option<usize> = layers.iter().map(|layer| images.get(layer.image).map(Image::pixels)).sum();
        limits::FRAME_PIXELS.check(pixels.ok_or(fields.damaged())?)?;

        let (_sound, duration) = (fields.u16()?, Duration::from_millis(10 * fields.u16()? as u64));
        let exit = match fields.i16()? {
            -1 => Exit::End,
            frame => usize::try_from(frame).map_or(Exit::CarryOn, Exit::To),
        };
        let count = limits::BRANCHES.check(fields.u8()?.into())?;
        let branches = fields.list(count, |fields| Ok(Branch { to: fields.u16()?, percent: fields.u16()? }))?;
        let mouths = usize::from(fields.u8()?);
        fields.take(mouths * MOUTH)?;
        Ok(Self { layers, duration, exit, branches })
    }
}
