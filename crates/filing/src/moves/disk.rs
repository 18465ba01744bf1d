//! The few things that a move asks of the filesystem.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nisse_store::Stamp;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::crash;
use crate::error::{Doing, Error, Result};

/// What is at `path`. Where that cannot be seen, it is an error, and not nothing.
pub(crate) fn look(path: &Path) -> Result<Option<Metadata>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        found => found.map(Some).doing("look at", path),
    }
}

/// How the file at `path` looks, if there is one. Links are not followed.
pub(crate) fn stamp(path: &Path) -> Result<Option<Stamp>> {
    Ok(look(path)?.as_ref().map(Stamp::of))
}

/// Whether it is certain that nothing has this name.
pub(crate) fn is_gone(path: &Path) -> bool {
    matches!(look(path), Ok(None))
}

/// Whether anything is seen to have this name, a dangling link included.
pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Renames, and fails rather than overwrite.
pub(super) fn rename(from: &Path, to: &Path) -> Result<()> {
    let renamed = match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => rename_without_the_flag(from, to),
        renamed => renamed.map_err(Into::into),
    };
    match renamed {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Error::Taken(to.to_owned())),
        renamed => renamed.doing("move it to", to),
    }
}

/// NFS and many FUSE filesystems lack `RENAME_NOREPLACE`. Making a link refuses to overwrite too; where there are no
/// links either, so does making an empty file, which is then ours to replace.
fn rename_without_the_flag(from: &Path, to: &Path) -> std::io::Result<()> {
    match fs::hard_link(from, to) {
        Ok(()) => {
            crash::point();
            fs::remove_file(from).inspect_err(|_| drop(drop_second_name(to, from)))
        }
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported) => {
            File::create_new(to)?;
            fs::rename(from, to).inspect_err(|_| {
                if from.exists() && to.metadata().is_ok_and(|placeholder| placeholder.len() == 0) {
                    let _ = fs::remove_file(to);
                }
            })
        }
        Err(error) => Err(error),
    }
}

/// Removes the name `spare` if it is only a second name of the file at `kept`.
pub(super) fn drop_second_name(spare: &Path, kept: &Path) -> Result<()> {
    match (look(spare)?, look(kept)?) {
        (Some(one), Some(other)) if (one.dev(), one.ino()) == (other.dev(), other.ino()) && one.nlink() > 1 => {
            fs::remove_file(spare).doing("remove", spare)
        }
        _ => Ok(()),
    }
}

/// Puts the name of `path`, or its absence, on the disk.
pub(super) fn sync_folder_of(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some network filesystems cannot sync a folder, and do not need to.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced.doing("sync", folder),
    }
}
