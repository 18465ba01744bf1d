//! Reads bfloat16 tensors, or single rows of them, from a safetensors file.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::Metadata;

pub(super) struct Weights {
    file: File,
    index: Metadata,
    /// Where the tensors begin.
    start: u64,
}

impl Weights {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let index = serde_json::from_reader(BufReader::new((&file).take(length)))?;
        Ok(Self { file, index, start: length.saturating_add(8) })
    }

    /// The values at `range` in a tensor, counted in row-major order.
    pub(super) fn read(&self, name: &str, range: Range<usize>) -> io::Result<Vec<f32>> {
        let fits = |(first, last): (usize, usize)| first + range.end * 2 <= last;
        let tensor = self.index.info(name).filter(|tensor| tensor.dtype == Dtype::BF16 && fits(tensor.data_offsets));
        let tensor = tensor.ok_or_else(|| io::Error::other(format!("the tensor {name} is missing or misshapen")))?;
        let mut bytes = vec![0; range.len() * 2];
        self.file.read_exact_at(&mut bytes, self.start + (tensor.data_offsets.0 + range.start * 2) as u64)?;
        let widen = |half: &[u8; 2]| f32::from_bits(u32::from(u16::from_le_bytes(*half)) << 16);
        Ok(bytes.as_chunks().0.iter().map(widen).collect())
    }
}
