//! Bounds-checked reading: of records from the file, and of little-endian fields from a record.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::{Error, limits};

/// Where a record is in the file.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: u64,
    pub size: usize,
}

/// The open file.
pub struct Source {
    pub file: File,
    pub size: u64,
}

impl Source {
    /// `part` names the record in any error.
    pub fn read(&self, place: Place, part: &'static str) -> Result<Fields, Error> {
        if place.offset + place.size as u64 > self.size {
            return Err(Error::Damaged(part));
        }
        let mut bytes = vec![0; limits::RECORD.check(place.size)?];
        self.file.read_exact_at(&mut bytes, place.offset)?;
        Ok(Fields { bytes, at: 0, part })
    }
}

/// A record, read from front to back.
pub struct Fields {
    bytes: Vec<u8>,
    at: usize,
    part: &'static str,
}

impl Fields {
    pub fn damaged(&self) -> Error {
        Error::Damaged(self.part)
    }

    pub fn take(&mut self, count: usize) -> Result<&[u8], Error> {
        let taken = self.bytes[self.at..].get(..count).ok_or(Error::Damaged(self.part))?;
        self.at += count;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Error> {
        self.array().map(i16::from_le_bytes)
    }

    /// Nearly every unsigned field is a count, a size or an index, hence the type.
    pub fn u16(&mut self) -> Result<usize, Error> {
        self.array().map(|bytes| u16::from_le_bytes(bytes).into())
    }

    pub fn u32(&mut self) -> Result<usize, Error> {
        self.array().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    pub fn place(&mut self) -> Result<Place, Error> {
        Ok(Place { offset: self.u32()? as u64, size: self.u32()? })
    }

    /// Bytes that follow their own count.
    pub fn block(&mut self) -> Result<&[u8], Error> {
        let size = self.u32()?;
        self.take(size)
    }

    /// The UTF-16 of a string, with the zero that ends any but the empty one.
    pub fn string(&mut self) -> Result<&[u8], Error> {
        let units = self.u32()?;
        self.take(if units == 0 { 0 } else { units.saturating_add(1).saturating_mul(2) })
    }

    /// A short string, without the control characters that would act on a terminal.
    pub fn name(&mut self) -> Result<String, Error> {
        let (units, _) = self.string()?.as_chunks::<2>();
        limits::NAME.check(units.len().saturating_sub(1))?;
        let letters = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
        let letters = letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
        Ok(letters.filter(|letter| !letter.is_control()).collect())
    }

    /// Reads `count` of something. Nothing is reserved beforehand, as the count may be a lie.
    pub fn list<T>(
        &mut self,
        count: usize,
        mut one: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut list = (0..count).map(|_| one(self)).collect::<Result<Vec<T>, Error>>()?;
        list.shrink_to_fit();
        Ok(list)
    }
}
