//! Telling whether two files are the same, without reading a large one for nothing.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use nisse_work::Crew;

use crate::error::{Doing, Result};

/// Small enough that a yield between two pieces is prompt.
pub(crate) const PIECE: u64 = 1 << 20;

/// A hash of the size and of up to three megabytes: the start, the middle and the end.
/// Identical files have equal digests; only [`identical`] proves the reverse.
pub(crate) fn digest(path: &Path) -> io::Result<[u8; 32]> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut hasher = blake3::Hasher::new();
    hasher.update(&size.to_le_bytes());
    if size <= 3 * PIECE {
        hasher.update_reader(file.take(size))?;
    } else {
        for start in [0, size / 2, size - PIECE] {
            file.seek(SeekFrom::Start(start))?;
            hasher.update_reader((&file).take(PIECE))?;
        }
    }
    Ok(hasher.finalize().into())
}

/// Compares every byte, yielding with the crew.
pub(crate) fn identical(one: &Path, other: &Path, crew: &Crew) -> Result<bool> {
    let mut sides = [(one, open(one)?, Vec::new()), (other, open(other)?, Vec::new())];
    loop {
        crew.pace()?;
        for (path, file, piece) in &mut sides {
            piece.clear();
            file.take(PIECE).read_to_end(piece).doing("read", path)?;
        }
        let [(_, _, ours), (_, _, theirs)] = &sides;
        if ours != theirs || ours.is_empty() {
            return Ok(ours == theirs);
        }
    }
}

/// Opens for reading, without following a link or waiting on a pipe that has taken the file's name.
pub(crate) fn open(path: &Path) -> Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path).doing("open", path)
}
