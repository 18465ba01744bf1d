//! A little room that is held back, so that files can still be put back when the disk is full.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{FallocateFlags, fallocate, statvfs};

use crate::database::{Result, Store};

const RESERVE: u64 = 512 << 10;

fn file_beside(database: &Path) -> PathBuf {
    database.with_file_name("reserve")
}

/// Whether the database's disk has less than this free.
pub(crate) fn has_less_than(bytes: u64, database: &Path) -> bool {
    let disk = statvfs(database.parent().unwrap_or(Path::new(".")));
    disk.is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes)
}

/// Gives the room back if the disk is full, and says whether it did.
pub(crate) fn release(database: &Path) -> bool {
    has_less_than(RESERVE, database) && fs::remove_file(file_beside(database)).is_ok()
}

impl Store {
    /// Holds the room back, if there is some to spare. Without it, undo merely needs a disk that is not full.
    pub(crate) fn keep_reserve(&self) {
        let path = file_beside(self.path());
        if !has_less_than(3 * RESERVE, self.path())
            && let Ok(file) = File::options().write(true).create_new(true).mode(0o600).open(path)
        {
            let _ = fallocate(file, FallocateFlags::empty(), 0, RESERVE);
        }
    }

    /// Makes the most of a disk that is nearly full, for work that must go on there.
    pub fn make_room(&self) -> Result<()> {
        release(self.path());
        if has_less_than(16 * RESERVE, self.path()) {
            // The log is then used again from its start after each few pages, and does not grow.
            self.connection()?.execute_batch("PRAGMA wal_autocheckpoint = 8")?;
        }
        Ok(())
    }
}
