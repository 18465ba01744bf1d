//! The folder of segments, and the rows that mirror it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_sense::mounts::{awaited_disk, is_bare, is_mount_point, likely_mount_point};
use nisse_settings::{Paths, write_atomically};
use nisse_store::{Delivery, LocalTime, Segment, Store};

use crate::name::Place;
use crate::{Error, Result};

/// One file of a segment.
#[derive(Clone, Debug, PartialEq)]
pub struct Medium {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// Its size, which is not 0.
    pub bytes: u64,
}

impl Medium {
    /// Whether it is sound.
    pub fn is_audio(&self) -> bool {
        self.name.ends_with(".flac")
    }

    /// Whether it is a monitor's video.
    pub fn is_video(&self) -> bool {
        self.name.ends_with(".webm")
    }
}

/// The folder of segments.
#[derive(Clone, Debug)]
pub struct Shelf {
    pub(crate) root: PathBuf,
    /// The file that names the mount point of its disk.
    disk_note: PathBuf,
}

impl Shelf {
    /// This nisse's.
    pub fn new(paths: &Paths) -> Self {
        Self { root: paths.captures(), disk_note: paths.captures_disk() }
    }

    /// Another program's, to be read.
    pub(crate) fn at(root: &Path) -> Self {
        Self { root: root.to_owned(), disk_note: PathBuf::new() }
    }

    /// Refuses while its disk is away, and notes which disk that is. What is written meanwhile would be hidden when
    /// the disk returns, and what is forgotten meanwhile would come back with it.
    pub fn check_present(&self) -> Result<()> {
        let refuse = |problem: &str| Err(Error::at(&self.root)(io::Error::other(problem)));
        if self.root.is_symlink() && !self.root.exists() {
            return refuse("it is a link that leads nowhere; plug its disk in, or remove the link");
        }
        let real = self.root.canonicalize().unwrap_or_else(|_| self.root.clone());
        let noted = std::fs::read(&self.disk_note).ok().map(|bytes| PathBuf::from(OsString::from_vec(bytes)));
        if noted.as_ref().is_some_and(|point| real.starts_with(point) && is_bare(point))
            || awaited_disk(&real).is_some()
            || real.exists() && likely_mount_point(&real).is_some()
        {
            return refuse("its disk is not mounted; if it has gone for good, make any folder there");
        }
        let own_disk = real.ancestors().find(|folder| is_mount_point(folder));
        match own_disk.filter(|point| !self.disk_note.starts_with(point) && noted.as_deref() != Some(point)) {
            Some(point) => {
                write_atomically(&self.disk_note, point.as_os_str().as_bytes()).map_err(Error::at(&self.disk_note))
            }
            None => Ok(()),
        }
    }

    /// A segment's folder.
    pub fn folder(&self, segment: &Segment) -> PathBuf {
        self.root.join(&segment.place)
    }

    /// A segment's files, by name; none if its folder is gone. Dot-files and empty ones are not media.
    pub fn media(&self, segment: &Segment) -> Result<Vec<Medium>> {
        media_in(&self.folder(segment))
    }

    /// Removes a segment's folder. Its row and what was transcribed stay.
    pub fn remove_media(&self, store: &Store, segment: &Segment) -> Result<()> {
        self.remove(&self.folder(segment))?;
        Ok(store.set_media_removed(segment.id)?)
    }

    /// Gives each whole segment on the disk a row, and notes those whose folder has gone. Says how many were new.
    pub fn take_stock(&self, store: &Store) -> Result<usize> {
        // This notes its disk. While that is away, the rows are marked so below.
        let _ = self.check_present();
        // Before the walk, so that a segment that is shelved meanwhile does not seem to have gone.
        let kept = store.segments_kept(Timestamp::MAX)?;
        let mut found: HashSet<String> = self.folders()?.into_iter().collect();
        for segment in kept.iter().filter(|segment| !found.remove(&segment.place)) {
            store.set_media_away(segment.id)?;
        }
        let (zone, mut new) = (TimeZone::system(), 0);
        for place in found.iter().filter_map(|name| name.parse::<Place>().ok()) {
            let Ok(began) = zone.to_timestamp(place.began) else { continue };
            let Some(segment) = self.describe(&place, LocalTime::new(began, &zone))? else { continue };
            new += usize::from(store.atomically(|| match store.segment_at(&segment.place)? {
                None => store.add_segment(&segment).map(|_| true),
                // Its disk was away. A new row would take the transcript with the old one.
                Some(known) if known.bytes == 0 => store.set_media_back(&segment).map(|()| true),
                Some(_) => Ok(false),
            })?);
        }
        Ok(new)
    }

    /// Gives a segment that was just recorded its row, unless it has one or holds no media.
    pub(crate) fn enter(&self, store: &Store, place: &Place, at: LocalTime) -> Result<()> {
        let Some(segment) = self.describe(place, at)? else { return Ok(()) };
        Ok(store.atomically(|| {
            let is_new = store.segment_at(&segment.place)?.is_none_or(|known| known.bytes == 0);
            is_new.then(|| store.add_segment(&segment)).transpose().map(drop)
        })?)
    }

    /// The row for a folder, if it holds media.
    fn describe(&self, place: &Place, at: LocalTime) -> Result<Option<Segment>> {
        let (seconds, place) = (place.seconds, place.to_string());
        let media = media_in(&self.root.join(&place))?;
        let bytes = media.iter().map(|medium| medium.bytes.cast_signed()).sum();
        let unheard_from = media.iter().any(Medium::is_audio).then_some(Duration::ZERO);
        let segment =
            Segment { id: 0, place, at, seconds, bytes, unheard_from, delivery: Delivery::Waiting, refusal: None };
        Ok((bytes > 0).then_some(segment))
    }

    /// Every folder three deep, as `DAY/STREAM/NAME`.
    pub(crate) fn folders(&self) -> Result<Vec<String>> {
        let mut level = vec![PathBuf::new()];
        for _ in 0..3 {
            let mut next = Vec::new();
            for parent in &level {
                let folders = entries(&self.root.join(parent))?.into_iter().filter(|(_, about)| about.is_dir());
                next.extend(folders.map(|(name, _)| parent.join(name)));
            }
            level = next;
        }
        Ok(level.iter().map(|path| path.to_string_lossy().into_owned()).collect())
    }

    /// Removes a folder, and its stream's and its day's if that leaves them empty.
    pub(crate) fn remove(&self, folder: &Path) -> Result<()> {
        unless_gone(std::fs::remove_dir_all(folder)).map_err(Error::at(folder))?;
        let _ = folder.ancestors().skip(1).take(2).try_for_each(std::fs::remove_dir);
        Ok(())
    }
}

/// Makes a new file that only the owner can read.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

pub(crate) fn media_in(folder: &Path) -> Result<Vec<Medium>> {
    let files = entries(folder)?.into_iter().filter(|(_, about)| about.is_file() && about.len() > 0);
    Ok(files.map(|(name, about)| Medium { path: folder.join(&name), name, bytes: about.len() }).collect())
}

/// What a folder holds, by name, but for dot-files. Links are not followed.
fn entries(folder: &Path) -> Result<Vec<(String, std::fs::Metadata)>> {
    let mut found = Vec::new();
    for entry in unless_gone(std::fs::read_dir(folder)).map_err(Error::at(folder))?.into_iter().flatten() {
        let entry = entry.map_err(Error::at(folder))?;
        // On a disk of its own, there is a `lost+found` that only root can read.
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.') && name != "lost+found");
        found.extend(name.zip(unless_gone(entry.metadata()).map_err(Error::at(&entry.path()))?));
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(found)
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disks_own_folders_are_not_entered() {
        let root = tempfile::tempdir().unwrap();
        for day in ["20260314", "lost+found", ".Trash-1000"] {
            std::fs::create_dir_all(root.path().join(day).join("desk/090000_60")).unwrap();
        }
        assert_eq!(Shelf::at(root.path()).folders().unwrap(), ["20260314/desk/090000_60"]);
    }
}
