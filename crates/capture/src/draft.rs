//! A segment that is not yet whole: `HHMMSS.incomplete`.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::ToSpan;
use nisse_store::{LocalTime, Store};
use serde::{Deserialize, Serialize};

use crate::name::Place;
use crate::shelf::{Shelf, create_private, media_in};
use crate::{Error, Result};

pub(crate) const OPEN: &str = ".incomplete";
const METADATA: &str = ".metadata";

#[derive(Serialize, Deserialize)]
struct Metadata {
    start_timestamp: f64,
}

/// An open segment's folder, which is locked for as long as this lives.
pub(crate) struct Draft {
    shelf: Shelf,
    pub folder: PathBuf,
    place: Place,
    pub at: LocalTime,
    _lock: File,
}

impl Draft {
    /// Makes the folder. Where a segment already began at this time of day, as it may have when the clock has been
    /// put back, the name takes the next free second.
    pub fn begin(shelf: &Shelf, stream: &str, at: LocalTime) -> Result<Self> {
        shelf.check_present()?;
        let mut place = Place { began: at.civil(), stream: stream.to_owned(), seconds: 0 };
        let folder = loop {
            let (parent, time) = (shelf.root.join(place.day()).join(stream), place.time());
            DirBuilder::new().recursive(true).mode(0o700).create(&parent).map_err(Error::at(&parent))?;
            let mut names = fs::read_dir(&parent).map_err(Error::at(&parent))?.flatten().map(|entry| entry.file_name());
            if !names.any(|name| name.as_encoded_bytes().starts_with(time.as_bytes())) {
                break parent.join(time + OPEN);
            }
            place.began = place.began.saturating_add(1.second());
        };
        let metadata = serde_json::json!(Metadata { start_timestamp: at.instant.as_duration().as_secs_f64() });
        let made = DirBuilder::new().mode(0o700).create(&folder).and_then(|()| File::open(&folder));
        let lock = made.and_then(|lock| lock.lock().map(|()| lock)).map_err(Error::at(&folder))?;
        if let Err(cause) =
            create_private(&folder.join(METADATA)).and_then(|mut file| file.write_all(metadata.to_string().as_bytes()))
        {
            shelf.remove(&folder)?;
            return Err(Error::File { path: folder, cause });
        }
        Ok(Self { shelf: shelf.clone(), folder, place, at, _lock: lock })
    }

    /// Takes over a folder that was left open; none if it is still being written.
    pub fn adopt(shelf: &Shelf, folder: PathBuf, place: Place) -> Option<Self> {
        let lock = File::open(&folder).ok().filter(|lock| lock.try_lock().is_ok() && folder.exists())?;
        let noted =
            fs::read(folder.join(METADATA)).ok().and_then(|json| serde_json::from_slice::<Metadata>(&json).ok());
        let noted = noted.and_then(|noted| Duration::try_from_secs_f64(noted.start_timestamp).ok());
        let zone = jiff::tz::TimeZone::system();
        let noted = noted.and_then(|since| jiff::Timestamp::UNIX_EPOCH.checked_add(since).ok());
        let at = LocalTime::new(noted.or_else(|| zone.to_timestamp(place.began).ok())?, &zone);
        Some(Self { shelf: shelf.clone(), folder, place, at, _lock: lock })
    }

    /// Syncs the media and gives the folder its whole name; or removes it if it holds none. Says which.
    pub fn finish(self, length: Duration, store: impl FnOnce() -> nisse_store::Result<Store>) -> Result<bool> {
        let media = media_in(&self.folder)?;
        if media.is_empty() {
            return self.shelf.remove(&self.folder).map(|()| false);
        }
        media.iter().try_for_each(|medium| sync(&medium.path))?;
        let seconds = length.as_secs().clamp(1, u32::MAX.into()) as u32;
        let place = Place { seconds, ..self.place.clone() };
        let _ = fs::remove_file(self.folder.join(METADATA));
        self.rename(&place.key())?;
        self.shelf.enter(&store()?, &place, self.at).map(|()| true)
    }

    /// Sets the folder aside as `HHMMSS.failed`.
    pub fn fail(self) -> Result<()> {
        self.rename(&format!("{}.failed", self.place.time()))
    }

    fn rename(&self, name: &str) -> Result<()> {
        let whole = self.folder.with_file_name(name);
        // Renaming a folder replaces nothing but an empty one.
        fs::rename(&self.folder, &whole).map_err(Error::at(&whole))?;
        whole.parent().map_or(Ok(()), sync)
    }
}

fn sync(path: &Path) -> Result<()> {
    File::open(path).and_then(|file| file.sync_all()).map_err(Error::at(path))
}
