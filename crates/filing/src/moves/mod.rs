//! Moving files so that none can be lost.
//!
//! A move is written down and synced, then made by a rename that refuses to overwrite, then marked done. One file
//! lock covers all three, so whoever takes the lock and finds a move written down knows that its maker died, and
//! finishes it. Across filesystems, a verified copy is staged first, outside the lock, since that can take minutes.

mod access;
pub(crate) mod crash;
mod disk;
mod mounts;
mod settle;
mod stage;
mod trash;

use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use nisse_settings::Paths;
use nisse_store::{Intent, Purpose, Store};
use nisse_work::{Crew, Priority};

pub(crate) use self::access::file_mode;
pub(crate) use self::disk::{exists, is_gone, look, stamp};
pub(crate) use self::mounts::check_destination;
pub use self::mounts::unplugged_disks;
use self::stage::Staged;
pub(crate) use self::stage::check_crossing;
pub(crate) use self::trash::Bin;
use crate::error::{Doing, Error, Result};
use crate::inbox::{OpenFiles, Usage};
use crate::skip::Skip;

/// The record of moves, and the only way to make one.
pub struct Ledger {
    store: Store,
    paths: Paths,
}

/// The move lock, held. No other process is between writing a move down and settling it.
pub(crate) struct Turn<'a> {
    pub(crate) store: &'a Store,
    _lock: File,
}

impl Drop for Ledger {
    /// Whatever was moved reaches the ledger's backup. What cannot be saved now stays noted for the next time.
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Err(error) = self.store.save_ledger()
        {
            tracing::warn!(%error, "cannot back the ledger up");
        }
    }
}

impl Ledger {
    /// Opens the ledger. It changes nothing until a file is moved or [`Ledger::recover`] is called.
    pub fn open(paths: &Paths) -> Result<Self> {
        Ok(Self { store: Store::open(&paths.database())?, paths: paths.clone() })
    }

    /// The database.
    pub fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn paths(&self) -> &Paths {
        &self.paths
    }

    /// Finishes whatever a crash left half done.
    pub fn recover(&self) -> Result<()> {
        self.turn().map(drop)
    }

    pub(crate) fn turn(&self) -> Result<Turn<'_>> {
        let path = self.paths.move_lock();
        let lock = nisse_settings::open_lock(&path).doing("open", &path)?;
        lock.lock().doing("lock", &path)?;
        let turn = Turn { store: &self.store, _lock: lock };
        for intent in self.store.intents()? {
            turn.resume(&intent)?;
        }
        turn.sweep_copies()?;
        Ok(turn)
    }

    /// Makes the moves that `write_down` records, all or none, and gives them.
    ///
    /// `write_down` runs under the lock. If the moves turn out to cross filesystems it runs again, with a staged
    /// copy for each.
    pub(crate) fn relocate(
        &self,
        crew: &Crew,
        mut write_down: impl FnMut(&Turn, &[PathBuf]) -> Result<Vec<Intent>>,
    ) -> Result<Vec<Intent>> {
        let mut copies: Vec<Staged> = Vec::new();
        let mut attempt = || loop {
            let turn = self.turn()?;
            let staged: Vec<PathBuf> = copies.iter().map(|copy| copy.path().to_owned()).collect();
            let intents = write_down(&turn, &staged)?;
            crash::point();
            let Err((moved, error)) = turn.perform_all(&intents) else { return Ok(intents) };
            if moved == 0 && copies.is_empty() && error.is(ErrorKind::CrossesDevices) {
                copies = intents.iter().map(|intent| turn.start_copy(intent)).collect::<Result<_>>()?;
                drop(turn);
                copies.iter_mut().try_for_each(|copy| copy.fill(crew))?;
            } else {
                drop(turn);
                intents[..moved].iter().for_each(|intent| self.retreat(intent));
                return Err(error);
            }
        };
        let result = attempt();
        if !copies.is_empty() {
            drop(copies);
            // If this fails too, the next turn sweeps them.
            if self.recover().is_err() {
                tracing::warn!("cannot finish an earlier move");
            }
        }
        result
    }

    /// Moves files that are already in the ledger, all or none, unless another nisse has just done so.
    pub(crate) fn move_filed(&self, intents: &[Intent]) -> Result<()> {
        let write_down = |turn: &Turn, staged: &[PathBuf]| {
            for intent in intents {
                if turn.store.filing_at(&intent.from)?.is_none_or(|current| current.id != intent.filing) {
                    return Err(Error::NotFiled(intent.from.clone()));
                }
            }
            turn.write_down(intents, staged)
        };
        self.relocate(&Crew::new(Priority::Normal), write_down).map(drop)
    }

    /// Takes back a move whose companion could not follow. If that fails, the ledger still knows where the file is.
    fn retreat(&self, made: &Intent) {
        if let Ok(Some(stamp)) = stamp(&made.to) {
            let (from, to) = (made.to.clone(), made.from.clone());
            let purpose = if made.purpose == Purpose::File { Purpose::Retreat } else { Purpose::Refile };
            let back = [Intent { filing: made.filing, purpose, from, to, staged: None, stamp }];
            if self.relocate(&Crew::new(Priority::Normal), |turn, staged| turn.write_down(&back, staged)).is_err() {
                tracing::warn!("cannot take back a move of a set");
            }
        }
    }

    /// Removes the folders that nisse made and that are empty again.
    pub(crate) fn prune_folders(&self) -> Result<()> {
        let turn = self.turn()?;
        for folder in turn.store.made_folders()? {
            if std::fs::remove_dir(&folder).is_ok() {
                crash::point();
                turn.store.forget_folder(&folder)?;
            }
        }
        Ok(())
    }
}

impl Turn<'_> {
    /// Checks moves of filed files, makes their folders, and writes them down with their `staged` copies.
    fn write_down(&self, intents: &[Intent], staged: &[PathBuf]) -> Result<Vec<Intent>> {
        let (mut open_files, mut ready) = (OpenFiles::default(), Vec::new());
        for (index, intent) in intents.iter().enumerate() {
            // A rename takes an open file along. A copy would leave its program writing to nothing.
            if !staged.is_empty()
                && let Usage::Open(program) = open_files.usage(&intent.from)
            {
                return Err(Error::LeftAlone(Skip::Open(program)));
            }
            if exists(&intent.to) {
                return Err(Error::Taken(intent.to.clone()));
            }
            match intent.purpose {
                // The inbox is the owner's folder, not one for nisse to remove later.
                Purpose::Undo | Purpose::Retreat => {
                    let folder = disk::folder_of(&intent.to);
                    self.check_mounted(folder)?;
                    DirBuilder::new().recursive(true).mode(0o700).create(folder).doing("make", folder)?;
                }
                Purpose::File | Purpose::Refile => self.make_folder(&intent.from, &intent.to)?,
            }
            ready.push(Intent { staged: staged.get(index).cloned(), ..intent.clone() });
        }
        self.store.intend(&ready)?;
        Ok(ready)
    }

    /// Makes the folders that a move needs, as private as those that it leaves. Each is noted, so that an undo can
    /// leave no trace.
    pub(crate) fn make_folder(&self, from: &Path, to: &Path) -> Result<()> {
        let folder = disk::folder_of(to);
        self.check_mounted(folder)?;
        let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            if exists(folder) {
                return Err(Error::Taken(folder.to_owned()));
            }
            self.store.add_folder(folder)?;
            crash::point();
            if let Err(cause) = DirBuilder::new().mode(access::folder_mode(from, to)).create(folder) {
                self.store.forget_folder(folder)?;
                return Err(cause).doing("make", folder);
            }
            disk::sync_folder_of(folder)?;
            crash::point();
        }
        Ok(())
    }
}
