//! Applies the ledger's holds to what is in the inbox now.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nisse_store::{Hold, HoldReason, RunKind, Stamp, Store};

use super::Entry;
use crate::error::Result;
use crate::skip::Skip;

/// After this many failures, a file is left alone until it changes.
const ATTEMPTS: u32 = 2;

/// The holds on one inbox's files.
pub(super) struct Holds(HashMap<PathBuf, Hold>);

impl Holds {
    pub(super) fn load(store: &Store, folder: &Path) -> Result<Self> {
        let ours = store.holds()?.into_iter().filter(|hold| hold.path.parent() == Some(folder));
        Ok(Self(ours.map(|hold| (hold.path.clone(), hold)).collect()))
    }

    /// Keeps up with the owner. An undone file stays undone when it is edited or renamed, and its name is free for a
    /// new download once it has left. If the ledger cannot be written now, the next survey tries again.
    pub(super) fn follow(self, files: &[Entry], store: &Store) -> Self {
        let by_path: HashMap<&Path, &Entry> = files.iter().map(|file| (file.path.as_path(), file)).collect();
        let by_stamp: HashMap<Stamp, &Entry> = files.iter().map(|file| (file.stamp, file)).collect();
        let mut current = HashMap::new();
        let mut undone: Vec<&Entry> = Vec::new();
        for (path, hold) in &self.0 {
            let named = by_path.get(path.as_path()).copied();
            if let HoldReason::Failed { .. } = hold.reason {
                match named {
                    Some(_) => drop(current.insert(path.clone(), hold.clone())),
                    None => drop(store.release(path)),
                }
                continue;
            }
            let same = named.filter(|file| file.stamp == hold.stamp).or_else(|| by_stamp.get(&hold.stamp).copied());
            // Some editors save by renaming the old file to a backup, and writing a new one.
            let backed_up = same.is_none_or(|file| is_backup(&file.path, path));
            let edited = named.filter(|_| hold.reason == HoldReason::Undone && backed_up);
            undone.extend(same.into_iter().chain(edited));
            match (same, edited) {
                (None, None) if hold.reason == HoldReason::Undone => drop(store.mark_away(path)),
                (Some(file), None) if file.path != *path => drop(store.release(path)),
                _ => {}
            }
        }
        for file in undone {
            let hold = Hold { path: file.path.clone(), stamp: file.stamp, reason: HoldReason::Undone };
            if self.0.get(&file.path) != Some(&hold)
                && let Err(error) = store.hold_undone(&file.path, file.stamp)
            {
                tracing::warn!(%error, "cannot note that a file was put back");
            }
            current.insert(file.path.clone(), hold);
        }
        Self(current)
    }

    pub(super) fn reason(&self, file: &Entry, kind: RunKind) -> Option<Skip> {
        let hold = self.0.get(&file.path)?;
        match &hold.reason {
            // `tidy` is the owner asking again.
            HoldReason::Undone | HoldReason::UndoneAndAway => (kind == RunKind::Absence).then_some(Skip::Undone),
            HoldReason::Failed { problem, attempts, changed } => {
                let unchanged = (hold.stamp, *changed) == (file.stamp, file.changed);
                (unchanged && *attempts >= ATTEMPTS).then(|| Skip::Failing(problem.clone()))
            }
        }
    }
}

fn is_backup(file: &Path, of: &Path) -> bool {
    let ending = file.as_os_str().as_encoded_bytes().strip_prefix(of.as_os_str().as_encoded_bytes());
    matches!(ending, Some(b"~" | b".bak" | b".orig"))
}
