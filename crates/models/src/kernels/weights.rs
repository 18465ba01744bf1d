//! Reads floating-point tensors, or single rows of them, from a safetensors file.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::Metadata;

pub(crate) struct Weights {
    file: File,
    index: Metadata,
    /// Where the tensors begin.
    start: u64,
    /// How much of the whole file comes before the part of it that is at hand.
    absent: u64,
}

impl Weights {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let index = serde_json::from_reader(BufReader::new((&file).take(length)))?;
        Ok(Self { file, index, start: length.saturating_add(8), absent: 0 })
    }

    /// The same index, for a file that holds only the bytes from `offset` on.
    pub(crate) fn with_excerpt(self, path: &Path, offset: u64) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, absent: offset, ..self })
    }

    /// The values at `range` in a tensor, counted in row-major order.
    pub(crate) fn read(&self, name: &str, range: Range<usize>) -> io::Result<Vec<f32>> {
        let misshapen = || io::Error::other(format!("the tensor {name} is missing or misshapen"));
        let tensor = self.index.info(name).ok_or_else(misshapen)?;
        let ((first, last), size) = (tensor.data_offsets, if tensor.dtype == Dtype::F32 { 4 } else { 2 });
        if first + range.end * size > last {
            return Err(misshapen());
        }
        let mut bytes = vec![0; range.len() * size];
        let place = self.start + (first + range.start * size) as u64;
        self.file.read_exact_at(&mut bytes, place.checked_sub(self.absent).ok_or_else(misshapen)?)?;
        let halves = bytes.as_chunks().0.iter().map(|half| u32::from(u16::from_le_bytes(*half)));
        match tensor.dtype {
            Dtype::F32 => Ok(bytes.as_chunks().0.iter().map(|whole| f32::from_le_bytes(*whole)).collect()),
            Dtype::BF16 => Ok(halves.map(|half| f32::from_bits(half << 16)).collect()),
            // The fields move to their wider places, and the factor makes up for the exponent's larger bias.
            Dtype::F16 => Ok(halves
                .map(|half| f32::from_bits(((half & 0x8000) << 16) | ((half & 0x7fff) << 13)) * 2f32.powi(112))
                .collect()),
            _ => Err(misshapen()),
        }
    }
}
