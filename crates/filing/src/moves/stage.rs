//! Copies a file to a temporary name on another filesystem, and proves the copy right.

use std::fs::{self, File, FileTimes, Metadata, Permissions, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{Intent, Purpose, Stamp};
use nisse_work::Crew;
use rustix::fs::{
    Advice, SeekFrom, XattrFlags, fadvise, fgetxattr, flistxattr, fremovexattr, fsetxattr, seek, statvfs,
};
use rustix::io::Errno;

use super::access::{file_mode, out_of_reach};
use super::disk::{folder_of, look};
use super::{Turn, crash};
use crate::content::{PIECE, identical, open};
use crate::error::{Doing, Error, Result};
use crate::inbox::{OpenFiles, Usage};
use crate::skip::Skip;

const BLOCK: u64 = 512;
/// Syncing this often keeps the kernel from having seconds of writing left to do when the owner returns.
const PIECES_PER_SYNC: u64 = 8;

/// A temporary copy. Its own file lock tells other processes that it is in use; once that goes, any may remove it.
pub(super) struct Staged {
    path: PathBuf,
    file: File,
    intent: Intent,
}

/// Refuses to file a file on another filesystem, where a copy is not as good as the file.
pub(crate) fn check_crossing(path: &Path) -> Result<()> {
    if look(path)?.is_some_and(|found| found.nlink() > 1) {
        return Err(Error::LeftAlone(Skip::HardLinked));
    }
    match OpenFiles::default().usage(path) {
        Usage::Closed => Ok(()),
        Usage::Open(program) => Err(Error::LeftAlone(Skip::Open(program))),
        Usage::Unknown => Err(Error::LeftAlone(Skip::MayBeOpen)),
    }
}

/// The first stretch of data from `at` on, of at most a piece. What lies before it is a hole.
fn next_data(file: &File, at: u64) -> io::Result<Option<std::ops::Range<u64>>> {
    match seek(file, SeekFrom::Data(at)) {
        Ok(start) => Ok(Some(start..seek(file, SeekFrom::Hole(start))?.min(start + PIECE))),
        Err(Errno::NXIO) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

impl Turn<'_> {
    /// Makes an empty, hidden file beside the move's destination.
    pub(super) fn start_copy(&self, intent: &Intent) -> Result<Staged> {
        let found = look(&intent.from)?.ok_or(Error::Changed)?;
        match intent.purpose {
            Purpose::File => check_crossing(&intent.from)?,
            Purpose::Refile if found.nlink() > 1 => return Err(Error::LeftAlone(Skip::HardLinked)),
            Purpose::Refile | Purpose::Undo | Purpose::Retreat => {}
        }
        // Refused before it is tried: filling the owner's disk, even for a moment, harms their other programs.
        let needed = if has_holes(&open(&intent.from)?, &found) { found.blocks() * BLOCK } else { found.len() };
        let space = statvfs(folder_of(&intent.to)).ok().filter(|space| space.f_blocks > 0);
        if space.is_some_and(|space| space.f_bavail.saturating_mul(space.f_frsize) < needed) {
            return Err(Errno::NOSPC).doing("copy it into", folder_of(&intent.to));
        }
        let name = format!(".nisse-{}-{}.part", intent.filing.0, Timestamp::now().as_nanosecond());
        let path = folder_of(&intent.to).join(name);
        self.store.add_staged(&path)?;
        crash::point();
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path);
        let file = file.doing("write in", folder_of(&path))?;
        file.lock().doing("lock", &path)?;
        Ok(Staged { path, file, intent: intent.clone() })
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
        let (folder, from) = (folder_of(&self.path), &self.intent.from);
        let source = open(from)?;
        let before = source.metadata().doing("look at", from)?;
        if has_holes(&source, &before)
            && !self.is_going_back()
            && !can_have_holes(&self.file).doing("copy it into", folder)?
        {
            return Err(Error::LeftAlone(Skip::Sparse));
        }
        let mut done = 0;
        for piece in 1.. {
            crew.pace()?;
            crash::point();
            let Some(data) = next_data(&source, done).doing("read", from)? else { break };
            for file in [&source, &self.file] {
                seek(file, SeekFrom::Start(data.start)).doing("copy it into", folder)?;
            }
            io::copy(&mut (&source).take(data.end - data.start), &mut self.file).doing("copy it into", folder)?;
            done = data.end.max(done + 1);
            if piece % PIECES_PER_SYNC == 0 {
                self.file.sync_data().doing("copy it into", folder)?;
            }
        }
        self.file.set_len(before.len()).and_then(|()| self.file.sync_data()).doing("copy it into", folder)?;
        // Otherwise the comparison would read our own memory, not the disk.
        let _ = fadvise(&self.file, 0, None, Advice::DontNeed);
        let faithful = identical(from, &self.path, crew)?;
        if Stamp::of(&source.metadata().doing("look at", from)?) != self.intent.stamp {
            return Err(Error::Changed);
        }
        if !faithful {
            return Err(io::Error::other("the copy differs from the file; check that disk"))
                .doing("copy it into", folder);
        }
        copy_attributes(&source, &before, &self.file)
            .and_then(|()| self.set_mode(&before))
            .and_then(|()| self.file.sync_all())
            .doing("copy it into", folder)?;
        crash::point();
        Ok(())
    }

    fn is_going_back(&self) -> bool {
        matches!(self.intent.purpose, Purpose::Undo | Purpose::Retreat)
    }

    /// The source's permissions, less any that would let more people read the copy.
    fn set_mode(&self, source: &Metadata) -> io::Result<()> {
        let (Intent { from, to, .. }, group) = (&self.intent, self.file.metadata()?.gid());
        let mut mode =
            if self.is_going_back() { source.mode() } else { file_mode(source.mode(), source.gid(), from, to) };
        if group != source.gid() && mode & 0o004 == 0 {
            mode &= !0o070;
        }
        // FAT has no permissions to set, so what counts is what the copy then has.
        if let Err(error) = self.file.set_permissions(Permissions::from_mode(mode)) {
            tracing::warn!(%error, "cannot give a copy its original's mode");
        }
        let opened_up = self.file.metadata()?.mode() & 0o044 & !mode & !out_of_reach(to, from, group);
        if opened_up != 0 && !self.is_going_back() {
            return Err(io::Error::other("that disk would let other users read it; mount it with umask=077"));
        }
        Ok(())
    }
}

fn has_holes(file: &File, about: &Metadata) -> bool {
    about.blocks() * BLOCK < about.len() && seek(file, SeekFrom::Hole(0)).is_ok_and(|hole| hole < about.len())
}

/// Tries it on a file that is still empty.
fn can_have_holes(empty: &File) -> io::Result<bool> {
    empty.set_len(PIECE)?;
    let taken = empty.metadata()?.blocks() * BLOCK;
    empty.set_len(0).map(|()| taken < PIECE)
}

/// Times, and as far as the filesystem has them, owner and extended attributes. FAT has none.
fn copy_attributes(source: &File, before: &Metadata, copy: &File) -> io::Result<()> {
    const LONGEST: usize = 64 << 10;
    let (mut names, mut value) = (vec![0; LONGEST], vec![0; LONGEST]);
    // The folder may have handed down a list of other readers.
    let _ = fremovexattr(copy, "system.posix_acl_access");
    let listed = flistxattr(source, &mut names[..]).unwrap_or(0);
    for name in names[..listed].split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = fgetxattr(source, name, &mut value[..])
            && let Err(error) = fsetxattr(copy, name, &value[..length], XattrFlags::empty())
        {
            tracing::warn!(%error, "cannot give a copy one of its original's attributes");
        }
    }
    if let Err(error) = fchown(copy, Some(before.uid()), Some(before.gid())) {
        tracing::warn!(%error, "cannot give a copy its original's owner");
    }
    copy.set_times(FileTimes::new().set_accessed(before.accessed()?).set_modified(before.modified()?))
}
