//! Keeps a move from letting more people read a file. A file is often private only through a folder above it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::disk::folder_of;
use crate::undo::resolve;

const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;

/// The folders above `file` that are not above `other` too.
fn folders_apart(file: &Path, other: &Path) -> Vec<Metadata> {
    let (file, other) = (resolve(file), resolve(other));
    let apart = folder_of(&file).ancestors().take_while(|folder| !other.starts_with(folder));
    apart.filter_map(|folder| folder.metadata().ok()).collect()
}

/// The permissions of a file at `from` that some of the people they name cannot use, for the folders on the way.
fn withheld(from: &Path, to: &Path, group: u32) -> u32 {
    let withheld_by = |folder: &Metadata| match folder.mode() {
        mode if mode & 0o001 != 0 => 0,
        mode if mode & 0o010 != 0 && folder.gid() == group => OTHERS,
        _ => GROUP | OTHERS,
    };
    folders_apart(from, to).iter().map(withheld_by).fold(0, |all, bits| all | bits)
}

/// The permissions of a file at `to` that nobody can use, for the same reason. Root's group has no people in it.
pub(super) fn out_of_reach(to: &Path, from: &Path, group: u32) -> u32 {
    let closed_by = |folder: &Metadata| match folder.mode() {
        mode if mode & 0o001 != 0 => 0,
        mode if mode & 0o010 == 0 || folder.gid() == 0 => GROUP | OTHERS,
        _ if folder.gid() == group => OTHERS,
        _ => 0,
    };
    folders_apart(to, from).iter().map(closed_by).fold(0, |all, bits| all | bits)
}

/// The mode for a new folder on the way from `from` to `to`.
pub(super) fn folder_mode(from: &Path, to: &Path) -> u32 {
    0o777 & !withheld(from, to, rustix::process::getegid().as_raw())
}

/// The mode that lets no more people at a file at `to` than `mode` does at `from`.
pub(crate) fn file_mode(mode: u32, group: u32, from: &Path, to: &Path) -> u32 {
    mode & !(withheld(from, to, group) & !out_of_reach(to, from, group))
}
