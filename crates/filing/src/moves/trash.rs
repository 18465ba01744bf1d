//! The desktop's trash, as the FreeDesktop.org Trash specification has it. Only the owner's word puts a file there.
//!
//! A file's way there is written down, its `.trashinfo` is synced, and then it is renamed: never copied. Whether it is
//! in the trash is always told by looking, so a crash needs no more mending than the owner's own file manager does.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_store::{FilingId, RunId, Stamp, Trashed};

use super::disk::{drop_second_name, exists, folder_of, look, rename, stamp, sync_folder_of};
use super::{Ledger, Turn, crash, unplugged_disks};
use crate::error::{Doing, Error, Result};
use crate::naming::{FileName, FreeNames};

const STICKY: u32 = 0o1000;
const INFO: &str = ".trashinfo";
/// Bytes of a name in the trash that leave room for a number and for [`INFO`].
const LONGEST_NAME: usize = 220;

/// One trash folder.
pub(crate) struct Bin {
    pub(crate) folder: PathBuf,
    /// The top of its disk, from which its files' paths are given. None for the one at home.
    pub(crate) top: Option<PathBuf>,
}

impl Bin {
    /// The one on the same filesystem as a file.
    pub(crate) fn of(file: &Path) -> Result<Self> {
        let device = |path: &Path| path.ancestors().find_map(|path| path.metadata().ok()).map(|found| found.dev());
        let (own, home) = (device(folder_of(file)), dirs::data_dir().map(|data| data.join("Trash")));
        if let Some(folder) = home.filter(|folder| device(folder) == own) {
            return Ok(Self { folder, top: None });
        }
        let same = folder_of(file).ancestors().take_while(|folder| device(folder) == own);
        let (top, user) = (same.last().unwrap_or(Path::new("/")), rustix::process::geteuid().as_raw());
        let is_shared = look(&top.join(".Trash"))?.is_some_and(|found| found.is_dir() && found.mode() & STICKY != 0);
        let folder = top.join(if is_shared { format!(".Trash/{user}") } else { format!(".Trash-{user}") });
        if look(&folder)?.is_some_and(|found| !found.is_dir() || found.uid() != user) {
            return Err(Error::Refused("the trash on its disk is not yours"));
        }
        Ok(Self { folder, top: Some(top.to_owned()) })
    }

    /// A place among its files that is free, and has no `.trashinfo` either.
    fn free_place(&self, file: &Path) -> Result<PathBuf> {
        for folder in ["files", "info"].map(|name| self.folder.join(name)) {
            DirBuilder::new().recursive(true).mode(0o700).create(&folder).doing("make a trash at", &self.folder)?;
            sync_folder_of(&folder)?;
        }
        let name = file.file_name().unwrap_or_default();
        let spelled = name.to_string_lossy();
        let name = FileName::of(if name.len() > LONGEST_NAME {
            spelled[spelled.ceil_char_boundary(spelled.len() - LONGEST_NAME)..].as_ref()
        } else {
            name
        });
        let mut places = (1..).map(|number| self.folder.join("files").join(name.numbered(number)));
        places.find(|place| !exists(place) && !exists(&info_of(place))).ok_or(Error::Refused("the trash is full"))
    }

    fn describe(&self, file: &Path, in_trash: &Path) -> Result<()> {
        let path = self.top.as_ref().and_then(|top| file.strip_prefix(top).ok()).unwrap_or(file);
        let now = TimeZone::system().to_datetime(Timestamp::now()).strftime("%Y-%m-%dT%H:%M:%S");
        let text = format!("[Trash Info]\nPath={}\nDeletionDate={now}\n", nisse_sense::escaped_path(path));
        let info = info_of(in_trash);
        let mut note = File::options().write(true).create_new(true).mode(0o600).open(&info).doing("write", &info)?;
        note.write_all(text.as_bytes()).and_then(|()| note.sync_all()).doing("write", &info)?;
        sync_folder_of(&info)
    }
}

fn info_of(in_trash: &Path) -> PathBuf {
    let name = [in_trash.file_name().unwrap_or_default().as_bytes(), INFO.as_bytes()].concat();
    folder_of(in_trash).with_file_name("info").join(std::ffi::OsStr::from_bytes(&name))
}

impl Turn<'_> {
    /// Brings the ledger into line with where a file is, and says whether that is the trash.
    fn settle_trashed(&self, trashed: &Trashed) -> Result<bool> {
        let Trashed { filing, path, in_trash, stamp: was, .. } = trashed;
        drop_second_name(in_trash, path)?;
        // FAT gives a file a new inode number at each mounting.
        let is_it =
            |found: &Stamp| found.inode == was.inode || (found.size, found.modified) == (was.size, was.modified);
        let there = stamp(in_trash)?;
        if there.as_ref().is_some_and(is_it) {
            filing.map(|filing| self.store.mark_trashed(filing)).transpose()?;
            return Ok(true);
        }
        if there.is_none() && exists(&info_of(in_trash)) {
            fs::remove_file(info_of(in_trash)).doing("remove", &info_of(in_trash))?;
        }
        crash::point();
        self.store.drop_trashed(trashed, stamp(path)?.filter(is_it))?;
        Ok(false)
    }
}

impl Ledger {
    /// Puts a file in a trash, as part of `run`, unless it no longer looks like `was`.
    pub(crate) fn trash(&self, run: RunId, file: (&Path, Stamp, Option<FilingId>), bin: &Bin) -> Result<()> {
        let ((path, was, filing), turn) = (file, self.turn()?);
        if stamp(path)? != Some(was) {
            return Err(Error::Changed);
        }
        turn.check_mounted(folder_of(path))?;
        let mut trashed =
            Trashed { id: 0, run, filing, path: path.to_owned(), in_trash: bin.free_place(path)?, stamp: was };
        trashed.id = turn.store.add_trashed(&trashed)?;
        crash::point();
        let moved = bin.describe(path, &trashed.in_trash).and_then(|()| {
            crash::point();
            rename(path, &trashed.in_trash)
        });
        crash::point();
        let synced = sync_folder_of(&trashed.in_trash).and_then(|()| sync_folder_of(path));
        turn.settle_trashed(&trashed)?;
        moved.and(synced)
    }

    /// What nisse has put in the trash and is still there, newest first. The rest is struck off: the owner has taken it
    /// out or emptied the trash, or it never arrived.
    pub(crate) fn in_trash(&self) -> Result<Vec<Trashed>> {
        if self.store().trashed()?.is_empty() {
            return Ok(Vec::new());
        }
        let (turn, unplugged) = (self.turn()?, unplugged_disks(self.store())?);
        let mut all = turn.store.trashed()?;
        // Where it cannot be seen now, it is taken to be there.
        all.retain(|it| {
            unplugged.iter().any(|disk| it.in_trash.starts_with(disk)) || turn.settle_trashed(it).unwrap_or(true)
        });
        Ok(all)
    }

    /// Takes a file out of the trash, and says where it is: at its old place, unless that is taken.
    pub(crate) fn untrash(&self, trashed: &Trashed) -> Result<PathBuf> {
        let (turn, folder) = (self.turn()?, folder_of(&trashed.path));
        turn.check_mounted(folder)?;
        let name = trashed.path.file_name().unwrap_or_default();
        let path = FreeNames::default().for_bundle(folder, &[name], None).remove(0);
        turn.make_folder(&trashed.in_trash, &path)?;
        turn.store.set_way_back(trashed.id, &path)?;
        crash::point();
        rename(&trashed.in_trash, &path)?;
        crash::point();
        sync_folder_of(&path).and_then(|()| sync_folder_of(&trashed.in_trash))?;
        turn.settle_trashed(&Trashed { path: path.clone(), ..trashed.clone() })?;
        Ok(path)
    }
}
