//! An image, which is read and unpacked each time that it is wanted.

use super::bytes::{Place, Source};
use super::unpack::unpack;
use super::{Error, limits};

const PART: &str = "an image";
/// The kind, the size, whether it is packed, and the length of the data.
const HEAD: usize = 10;

/// What is known of an image before its pixels are read. An empty record has no width or height.
pub struct Image {
    pub width: usize,
    pub height: usize,
    packed: bool,
    data: Place,
}

impl Image {
    pub fn find(source: &Source, record: Place) -> Result<Self, Error> {
        let mut head = source.read(Place { size: record.size.min(HEAD), ..record }, PART)?;
        if head.u8()? == 0 {
            return Ok(Self { width: 0, height: 0, packed: false, data: Place { size: 0, ..record } });
        }
        let (width, height) = (limits::SIDE.check(head.u16()?)?, limits::SIDE.check(head.u16()?)?);
        let (packed, data) = (head.u8()? != 0, Place { offset: record.offset + HEAD as u64, size: head.u32()? });
        if data.size > record.size - HEAD {
            return Err(head.damaged());
        }
        Ok(Self { width, height, packed, data })
    }

    /// How many there are in the file, where rows are padded.
    pub fn pixels(&self) -> usize {
        self.stride() * self.height
    }

    fn stride(&self) -> usize {
        self.width.next_multiple_of(4)
    }

    /// Hands each row of palette indices to `each`, with its distance from the top.
    pub fn rows(&self, source: &Source, mut each: impl FnMut(usize, &[u8])) -> Result<(), Error> {
        if self.pixels() == 0 {
            return Ok(());
        }
        let mut data = source.read(self.data, PART)?;
        let pixels = if self.packed {
            unpack(data.take(self.data.size)?, self.pixels()).ok_or(Error::Damaged(PART))?
        } else {
            data.take(self.pixels())?.to_vec()
        };
        pixels.chunks(self.stride()).rev().enumerate().for_each(|(y, row)| each(y, &row[..self.width]));
        Ok(())
    }
}
