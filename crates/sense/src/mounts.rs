//! Where disks are mounted, and where one should be and is not. What is written there is hidden when the disk returns.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};

/// Whether a file system is mounted on this folder.
pub fn is_mount_point(folder: &Path) -> bool {
    let device = |folder: &Path| folder.metadata().ok().map(|found| found.dev());
    let is_bound = statx(CWD, folder, AtFlags::empty(), StatxFlags::empty())
        .is_ok_and(|found| found.stx_attributes.contains(StatxAttributes::MOUNT_ROOT));
    folder.parent().is_some_and(|parent| is_bound || device(folder).is_some_and(|own| Some(own) != device(parent)))
}

/// Whether a folder is on NFS, SMB or FUSE, where files can change without this kernel's knowing.
pub fn is_remote(folder: &Path) -> bool {
    const TYPES: [u32; 4] = [0x6969, 0xff53_4d42, 0xfe53_4d42, 0x6573_5546];
    rustix::fs::statfs(folder).is_ok_and(|found| TYPES.contains(&(found.f_type as u32)))
}

/// Whether the disk that was once mounted here is away. A folder with anything in it has been put to another use.
pub fn is_bare(point: &Path) -> bool {
    !is_mount_point(point) && point.read_dir().map_or(true, |mut inside| inside.next().is_none())
}

/// The folder at or above `path` where `/etc/fstab` expects a disk that is not mounted.
pub fn awaited_disk(path: &Path) -> Option<PathBuf> {
    let table = std::fs::read("/etc/fstab").ok()?;
    listed_points(&table).find(|point| point.parent().is_some() && path.starts_with(point) && !is_mount_point(point))
}

fn listed_points(table: &[u8]) -> impl Iterator<Item = PathBuf> {
    let lines = table.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii_start().starts_with(b"#"));
    let fields = lines.filter_map(|line| line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).nth(1));
    fields.map(|field| match std::str::from_utf8(field) {
        Ok(text) => text.replace("\\040", " ").into(),
        Err(_) => OsString::from_vec(field.to_vec()).into(),
    })
}

/// The empty folder that `wanted` is, or would be made in, if that looks like the place of a disk never seen so far.
///
/// An empty folder that is named itself is taken at its word, but for the usual places of disks. The desktop's own
/// folders and temporary ones are often empty, and are no mount points.
pub fn likely_mount_point(wanted: &Path) -> Option<PathBuf> {
    const STICKY: u32 = 0o1000;
    let nearest = wanted.ancestors().find(|folder| folder.exists())?;
    let parent = nearest.parent()?;
    let is_for_disks = parent == Path::new("/mnt")
        || [Some(parent), parent.parent()]
            .into_iter()
            .flatten()
            .any(|above| above == "/media" || above == "/run/media");
    let standard = [dirs::home_dir, dirs::document_dir, dirs::picture_dir, dirs::desktop_dir, dirs::download_dir];
    let is_standard = standard.into_iter().filter_map(|find| find()?.canonicalize().ok()).any(|own| own == nearest)
        || dirs::home_dir().is_some_and(|home| home.join("Documents") == nearest);
    let is_temporary = parent.metadata().is_ok_and(|found| found.mode() & STICKY != 0);
    let is_empty = nearest.read_dir().is_ok_and(|mut inside| inside.next().is_none());
    let is_suspect = is_for_disks || nearest != wanted && !is_standard && !is_temporary;
    (is_suspect && is_empty && !is_mount_point(nearest)).then(|| nearest.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_disks_is_read_by_its_second_field() {
        let table = b"# a /b\nUUID=1\t/  ext4 defaults 0 1\n\n  //nas/share /mnt/My\\040Files cifs noauto\nbroken\n";
        assert_eq!(listed_points(table).collect::<Vec<_>>(), [Path::new("/"), Path::new("/mnt/My Files")]);
    }
}
