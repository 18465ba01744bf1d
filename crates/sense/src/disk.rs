//! Room on a file system.

use std::io;
use std::path::Path;

/// The space that the owner can use. Blocks reserved for root are in neither figure, as in `df`'s percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disk {
    /// What can still be written.
    pub free_bytes: u64,
    /// That, and what is in use. Zero on a file system that tells no size.
    pub total_bytes: u64,
}

/// The space on the file system that holds `path`, which must exist.
pub fn disk_space(path: &Path) -> io::Result<Disk> {
    let disk = rustix::fs::statvfs(path)?;
    let used = disk.f_blocks.saturating_sub(disk.f_bfree);
    let bytes = |blocks: u64| blocks.saturating_mul(disk.f_frsize);
    Ok(Disk { free_bytes: bytes(disk.f_bavail), total_bytes: bytes(used.saturating_add(disk.f_bavail)) })
}
