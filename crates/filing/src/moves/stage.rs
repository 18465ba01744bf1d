//! Copies a file to a temporary name on another filesystem, and proves the copy right.

use std::fs::{self, File, FileTimes, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{Intent, Stamp};
use nisse_work::Crew;
use rustix::fs::{Advice, XattrFlags, fadvise, fgetxattr, flistxattr, fsetxattr, statvfs};
use rustix::io::Errno;

use super::disk::folder_of;
use super::{Turn, crash};
use crate::content::{PIECE, identical, open};
use crate::error::{Doing, Error, Result};

/// Syncing this often keeps the kernel from having seconds of writing left to do when the owner returns.
const PIECES_PER_SYNC: u64 = 8;

/// A temporary copy. Its own file lock tells other processes that it is in use; once that goes, any may remove it.
pub(super) struct Staged {
    path: PathBuf,
    file: File,
    source: PathBuf,
    stamp: Stamp,
}

impl Turn<'_> {
    /// Makes an empty, hidden file beside the move's destination.
    pub(super) fn start_copy(&self, intent: &Intent) -> Result<Staged> {
        // Refused before it is tried: filling the owner's disk, even for a moment, harms their other programs.
        let space = statvfs(folder_of(&intent.to)).ok().filter(|space| space.f_blocks > 0);
        if space.is_some_and(|space| space.f_bavail.saturating_mul(space.f_frsize) < intent.stamp.size.cast_unsigned())
        {
            return Err(Errno::NOSPC).doing("copy it into", folder_of(&intent.to));
        }
        let name = format!(".nisse-{}-{}.part", intent.filing.0, Timestamp::now().as_nanosecond());
        let path = folder_of(&intent.to).join(name);
        self.store.add_staged(&path)?;
        crash::point();
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path);
        let file = file.doing("write in", folder_of(&path))?;
        file.lock().doing("lock", &path)?;
        Ok(Staged { path, file, source: intent.from.clone(), stamp: intent.stamp })
    }

    /// Removes the temporary copies that nobody is using.
    pub(super) fn sweep_copies(&self) -> Result<()> {
        for path in self.store.staged()? {
            let gone = match File::open(&path) {
                Ok(file) => !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && fs::remove_file(&path).is_ok(),
                // Without its folder, the disk may only be unplugged.
                Err(error) => error.kind() == ErrorKind::NotFound && folder_of(&path).is_dir(),
            };
            if gone {
                crash::point();
                self.store.forget_staged(&path)?;
            }
        }
        Ok(())
    }
}

impl Staged {
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Copies, syncs and verifies, yielding with the crew.
    pub(super) fn fill(&mut self, crew: &Crew) -> Result<()> {
        let folder = folder_of(&self.path);
        let source = open(&self.source)?;
        let before = source.metadata().doing("look at", &self.source)?;
        for piece in 1.. {
            crew.pace()?;
            crash::point();
            if io::copy(&mut (&source).take(PIECE), &mut self.file).doing("copy it into", folder)? == 0 {
                break;
            }
            if piece % PIECES_PER_SYNC == 0 {
                self.file.sync_data().doing("copy it into", folder)?;
            }
        }
        self.file.sync_data().doing("copy it into", folder)?;
        // Otherwise the comparison would read our own memory, not the disk.
        let _ = fadvise(&self.file, 0, None, Advice::DontNeed);
        let faithful = identical(&self.source, &self.path, crew)?;
        if Stamp::of(&source.metadata().doing("look at", &self.source)?) != self.stamp {
            return Err(Error::Changed);
        }
        if !faithful {
            return Err(io::Error::other("the copy differs from the file; check that disk"))
                .doing("copy it into", folder);
        }
        copy_attributes(&source, &before, &self.file)
            .and_then(|()| self.file.sync_all())
            .doing("copy it into", folder)?;
        crash::point();
        Ok(())
    }
}

/// Times, and as far as the filesystem has them, owner, permissions and extended attributes. FAT has none.
fn copy_attributes(source: &File, before: &Metadata, copy: &File) -> io::Result<()> {
    const LONGEST: usize = 64 << 10;
    let (mut names, mut value) = (vec![0; LONGEST], vec![0; LONGEST]);
    let listed = flistxattr(source, &mut names[..]).unwrap_or(0);
    for name in names[..listed].split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = fgetxattr(source, name, &mut value[..]) {
            let _ = fsetxattr(copy, name, &value[..length], XattrFlags::empty());
        }
    }
    let _ = fchown(copy, Some(before.uid()), Some(before.gid()));
    let _ = copy.set_permissions(before.permissions());
    copy.set_times(FileTimes::new().set_accessed(before.accessed()?).set_modified(before.modified()?))
}
