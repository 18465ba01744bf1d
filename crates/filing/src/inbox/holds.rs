//! Applies the ledger's holds to what is in the inbox now.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nisse_store::{Hold, HoldReason, RunKind, Stamp, Store};

use super::{Entry, Skip};
use crate::error::Result;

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
        for (path, mut hold) in self.0 {
            let undone = hold.reason == HoldReason::Undone;
            let named = by_path.get(path.as_path());
            let renamed = by_stamp.get(&hold.stamp).filter(|_| undone);
            let file = named.filter(|file| file.stamp == hold.stamp).or(renamed).or(named);
            if file.is_none_or(|file| file.path != path) {
                let _ = store.release(&path);
            }
            let Some(file) = file else { continue };
            if undone && (&file.path, file.stamp) != (&path, hold.stamp) {
                let _ = store.hold_undone(&file.path, file.stamp);
                hold.stamp = file.stamp;
            }
            current.insert(file.path.clone(), hold);
        }
        Self(current)
    }

    pub(super) fn reason(&self, file: &Entry, kind: RunKind) -> Option<Skip> {
        let hold = self.0.get(&file.path)?;
        match &hold.reason {
            // `tidy` is the owner asking again.
            HoldReason::Undone => (kind == RunKind::Absence).then_some(Skip::Undone),
            HoldReason::Failed { problem, attempts, changed } => {
                let unchanged = (hold.stamp, *changed) == (file.stamp, file.changed);
                (unchanged && *attempts >= ATTEMPTS).then(|| Skip::Failing(problem.clone()))
            }
        }
    }
}
