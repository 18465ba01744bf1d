//! Keeps files from going into the empty folder where a disk should be mounted, which would later hide them.

use std::path::{Path, PathBuf};

use nisse_sense::mounts::{awaited_disk, is_bare, is_mount_point, likely_mount_point};
use nisse_store::Store;

use super::Turn;
use crate::error::{Error, Result};

/// Where disks that have held filed files should be, and are not.
pub fn unplugged_disks(store: &Store) -> nisse_store::Result<Vec<PathBuf>> {
    let is_away = |point: &PathBuf| is_bare(point) || awaited_disk(point).is_some();
    Ok(store.mount_points()?.into_iter().filter(is_away).collect())
}

/// Refuses a target, or a category's own folder, that seems to be on a disk which nisse has yet to see.
pub(crate) fn check_destination(folder: &Path) -> Result<()> {
    if let Some(point) = awaited_disk(folder) {
        return Err(Error::NotMounted(point, "mount it, or take it out of /etc/fstab"));
    }
    likely_mount_point(folder).map_or(Ok(()), |point| Err(Error::MayBeMountPoint(point)))
}

impl Turn<'_> {
    /// Refuses a folder whose disk was seen before and is now away, and notes the disk that it is on.
    pub(crate) fn check_mounted(&self, folder: &Path) -> Result<()> {
        let known = self.store.mount_points()?;
        if let Some(point) = known.iter().find(|point| folder.starts_with(point) && is_bare(point)) {
            return Err(Error::NotMounted(point.clone(), "if it has gone for good, make any folder there"));
        }
        match folder.ancestors().find(|folder| is_mount_point(folder)) {
            Some(point) if !known.iter().any(|listed| listed == point) => Ok(self.store.add_mount_point(point)?),
            _ => Ok(()),
        }
    }
}
