//! Carrying out a move that is written down, from its start or from wherever a crash left it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use jiff::Timestamp;
use nisse_store::{Intent, Purpose, Stamp};
use nisse_work::{Crew, Priority};

use super::access::file_mode;
use super::disk::{drop_second_name, folder_of, look, rename, stamp, sync_folder_of};
use super::{Turn, crash};
use crate::content::identical;
use crate::error::{Doing, Error, Result};
use crate::skip::Skip;

impl Turn<'_> {
    /// Makes the moves in order. At the first that fails, gives how many were made, and abandons the rest.
    pub(super) fn perform_all(&self, intents: &[Intent]) -> Result<(), (usize, Error)> {
        for (made, intent) in intents.iter().enumerate() {
            match perform(intent) {
                // The file has moved. If the ledger cannot say so now, as on a full disk, the next turn will.
                Ok(arrived) => drop(self.store.complete(intent, arrived, Timestamp::now())),
                Err(error) => {
                    for intent in &intents[made..] {
                        self.store.abandon(intent).map_err(|error| (made, error.into()))?;
                        crash::point();
                    }
                    return Err((made, error));
                }
            }
            crash::point();
        }
        Ok(())
    }

    /// Makes moves that each stand alone and need no copy, and says of each whether it was made.
    pub(crate) fn perform_together(&self, intents: &[Intent]) -> Vec<bool> {
        let (mut routes, mut arrivals, mut made) = (HashMap::new(), Vec::new(), Vec::new());
        crash::point();
        for intent in intents {
            let found = look(&intent.from).ok().flatten().filter(|found| Stamp::of(found) == intent.stamp);
            let renamed = found.is_some_and(|found| {
                let route = routes
                    .entry((folder_of(&intent.to), found.gid()))
                    .or_insert_with(|| Route::of(intent, &found).ok());
                route.is_some_and(|route| rename_privately(intent, &found, route).is_ok())
            });
            crash::point();
            made.push(renamed);
            match renamed {
                true => arrivals.push((intent, stamp(&intent.to).ok().flatten().unwrap_or(intent.stamp))),
                // If the ledger cannot say so now, the next turn finds out.
                false => drop(self.store.abandon(intent)),
            }
        }
        let mut synced = HashSet::new();
        let paths =
            arrivals.iter().map(|(intent, _)| &intent.to).chain(arrivals.iter().map(|(intent, _)| &intent.from));
        for path in paths.filter(|path| synced.insert(folder_of(path))) {
            if sync_folder_of(path).is_err() {
                tracing::warn!("cannot sync a folder after a move");
            }
            crash::point();
        }
        if let Err(error) = self.store.complete_all(&arrivals, Timestamp::now()) {
            tracing::warn!(%error, "the next turn will note that some files have moved");
        }
        crash::point();
        made
    }

    /// Settles a move whose maker died. The owner may have done anything to either file since.
    pub(super) fn resume(&self, intent: &Intent) -> Result<()> {
        match find_out(&self.catching_up(intent)?) {
            Ok(Some(arrived)) => self.store.complete(intent, arrived, Timestamp::now())?,
            Ok(None) => self.store.abandon(intent)?,
            // A disk that cannot be read now decides nothing; the move stays written down for a later turn.
            Err(_) => {}
        }
        crash::point();
        Ok(())
    }

    /// A file that was edited after the crash must still follow its companions. A rename takes the edit along.
    fn catching_up(&self, intent: &Intent) -> Result<Intent> {
        let is_in_a_set = self.store.has_companions(intent.filing)?;
        let edited = stamp(&intent.from).ok().flatten().filter(|now| now.inode == intent.stamp.inode);
        let stamp = edited.filter(|_| is_in_a_set && intent.staged.is_none()).unwrap_or(intent.stamp);
        Ok(Intent { stamp, ..intent.clone() })
    }
}

/// What is the same for all files of one group that go from one folder to another.
#[derive(Clone, Copy)]
struct Route {
    /// The permissions that such a file may keep.
    allowed: u32,
    crosses: bool,
}

impl Route {
    fn of(Intent { from, to, .. }: &Intent, file: &Metadata) -> Result<Self> {
        let crosses = look(folder_of(to))?.is_some_and(|folder| folder.dev() != file.dev());
        Ok(Self { allowed: file_mode(u32::MAX, file.gid(), from, to), crosses })
    }
}

/// Renames a file, first taking from it the permissions that its new folders would bring within reach.
fn rename_privately(intent: &Intent, found: &Metadata, Route { allowed, crosses }: Route) -> Result<()> {
    let (Intent { from, to, purpose, .. }, mode) = (intent, found.mode() & allowed);
    if mode == found.mode() || crosses || matches!(purpose, Purpose::Undo | Purpose::Retreat) {
        return rename(from, to);
    }
    if found.nlink() > 1 {
        return Err(Error::LeftAlone(Skip::HardLinked));
    }
    fs::set_permissions(from, Permissions::from_mode(mode)).doing("keep private", from)?;
    // If this fails too, the file is only more private than it was.
    rename(from, to).inspect_err(|_| drop(fs::set_permissions(from, found.permissions())))
}

/// Makes a move of which nothing has happened yet. On an error, nothing has happened still.
fn perform(intent: &Intent) -> Result<Stamp> {
    let found = look(&intent.from)?.filter(|found| Stamp::of(found) == intent.stamp).ok_or(Error::Changed)?;
    match &intent.staged {
        Some(copy) => rename(copy, &intent.to)?,
        None => rename_privately(intent, &found, Route::of(intent, &found)?)?,
    }
    crash::point();
    if intent.staged.is_some() {
        if let Err(error) = remove_source(intent) {
            // The source is still there, so the copy is ours to take away.
            if stamp(&intent.from)?.is_some() {
                fs::remove_file(&intent.to).doing("remove", &intent.to)?;
                return Err(error);
            }
        }
    } else {
        // A rename is atomic, so a power cut can at worst take it back.
        if sync_folder_of(&intent.to).is_err() {
            tracing::warn!("cannot sync a folder after a move");
        }
    }
    crash::point();
    if sync_folder_of(&intent.from).is_err() {
        tracing::warn!("cannot sync a folder after a move");
    }
    Ok(stamp(&intent.to).ok().flatten().unwrap_or(intent.stamp))
}

/// The last step across filesystems: only once the copy's name is on the disk, and the source is as it was.
fn remove_source(intent: &Intent) -> Result<()> {
    sync_folder_of(&intent.to)?;
    crash::point();
    if stamp(&intent.from)? != Some(intent.stamp) {
        return Err(Error::Changed);
    }
    fs::remove_file(&intent.from).doing("remove", &intent.from)
}

/// Finishes an interrupted move if it can be finished, and gives the file's stamp at its new place.
fn find_out(intent: &Intent) -> Result<Option<Stamp>> {
    let traveller = intent.staged.as_ref().unwrap_or(&intent.from);
    drop_second_name(traveller, &intent.to)?;
    let (source, waiting) = (stamp(&intent.from)?, stamp(traveller)?);
    let Some(arrived) = stamp(&intent.to)? else {
        return Ok(match (source, waiting) {
            // It left and is not to be seen, so its disk may be unplugged. Keep it undoable.
            (None, None) => matches!(intent.purpose, Purpose::File | Purpose::Refile).then_some(intent.stamp),
            _ => perform(intent).ok(),
        });
    };
    let never_left = match intent.staged {
        Some(_) => waiting.is_some(),
        None => source.is_some_and(|source| source.inode == intent.stamp.inode),
    };
    if never_left {
        return Ok(None);
    }
    // If either copy has been edited since, both are the owner's now, and both stay.
    if intent.staged.is_some()
        && source == Some(intent.stamp)
        && identical(&intent.from, &intent.to, &Crew::new(Priority::Normal))?
    {
        remove_source(intent)?;
    }
    Ok(Some(arrived))
}
