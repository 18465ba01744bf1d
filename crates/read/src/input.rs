//! The open file, and bounded ways to look into it.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use jiff::civil::Date;
use rustix::fs::{MemfdFlags, memfd_create};

use crate::extension::{self, Promise};
use crate::{Trouble, decode, limits};

pub struct Input {
    pub file: File,
    pub len: u64,
    /// The first [`limits::SNIFF_BYTES`].
    pub head: Vec<u8>,
    /// The name without its last extension.
    pub stem: String,
    /// The last extension, in lower case.
    pub extension: String,
    pub promise: Promise,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would otherwise wait for a writer.
        let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        Self::named(path, file)
    }

    /// A file that was inside another. It is never on disk.
    pub fn in_memory(name: &str, bytes: &[u8]) -> io::Result<Self> {
        let mut file = File::from(memfd_create(c"enclosed", MemfdFlags::CLOEXEC)?);
        file.write_all(bytes)?;
        file.rewind()?;
        Self::named(Path::new(name), file)
    }

    fn named(path: &Path, file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        let head = at_most(&file, limits::SNIFF_BYTES)?;
        let (stem, extension) = extension::split(path);
        let promise = extension::promise(&stem, &extension);
        Ok(Self { file, len: metadata.len(), head, stem, extension, promise })
    }

    /// A reader at the start. All readers share one position, so use one at a time.
    pub fn reader(&self) -> Result<BufReader<&File>, Trouble> {
        (&self.file).rewind().map_err(Trouble::damaged)?;
        Ok(BufReader::new(&self.file))
    }

    pub fn bytes(&self, offset: u64, limit: u64) -> Result<Vec<u8>, Trouble> {
        bytes_at(&mut &self.file, offset, limit)
    }

    pub fn tail(&self, limit: u64) -> Result<Vec<u8>, Trouble> {
        self.bytes(self.len.saturating_sub(limit), limit)
    }

    /// The first `limit` bytes as text, with `\n` for every kind of line end.
    pub fn text(&self, limit: u64) -> Result<String, Trouble> {
        let text = decode::text(&self.bytes(0, limit)?);
        Ok(text.trim_end_matches('\u{1a}').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Whether the extension is one of these, separated by spaces.
    pub fn is_named(&self, extensions: &str) -> bool {
        listed(extensions, &self.extension)
    }
}

/// Whether `word` is in a list separated by spaces.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn at_most(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn bytes_at(source: &mut (impl Read + Seek), offset: u64, limit: u64) -> Result<Vec<u8>, Trouble> {
    source.seek(SeekFrom::Start(offset)).and_then(|_| at_most(source, limit)).map_err(Trouble::damaged)
}

pub fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

pub fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// A date that starts with its year, with or without separators: the only spelling that cannot be misread.
pub fn year_first_date(text: &str) -> Option<Date> {
    let digits: String = text.trim().chars().filter(|c| !matches!(c, '-' | ':' | '/' | '.')).take(8).collect();
    let year = text.trim().get(..4)?.parse().ok().filter(|year| (1800..2200).contains(year))?;
    Date::new(year, digits.get(4..6)?.parse().ok()?, digits.get(6..8)?.parse().ok()?).ok()
}
