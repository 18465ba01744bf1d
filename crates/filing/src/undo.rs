//! Putting filed files back.

use std::fs::{Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nisse_store::{Filing, FilingId, Intent, Purpose};
use nisse_work::{Crew, Priority};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::learning::is_at_its_place;
use crate::moves::{Ledger, stamp};
use crate::report::lossy;

/// What to undo.
#[derive(Clone, Debug)]
pub enum Scope {
    /// The latest `tidy` or absence that still has something filed.
    LastRun,
    /// One file, and those that moved with it: by its path or bare name, new or old.
    File(PathBuf),
    /// The same, by its number in the ledger.
    Filing(FilingId),
    /// Everything.
    All,
}

/// What became of one file.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Restoration {
    /// Where it was filed.
    #[serde(serialize_with = "lossy")]
    pub from: PathBuf,
    /// Where it came from.
    #[serde(serialize_with = "lossy")]
    pub to: PathBuf,
    /// Whether it is back there.
    pub restored: bool,
    /// Why not.
    pub reason: Option<String>,
}

impl Ledger {
    /// Puts files back under their old names, newest first. One that cannot go back does not stop the rest.
    pub fn undo(&self, scope: &Scope) -> Result<Vec<Restoration>> {
        self.recover()?;
        // Before following the owner: if they have deleted the last run's files, they do not mean the run before.
        let last_run = self.store().last_run()?;
        if !matches!(scope, Scope::Filing(_)) {
            self.follow_owner(&Crew::new(Priority::Normal))?;
        }
        let filings = match scope {
            Scope::LastRun => last_run.map(|run| self.store().undoable_in(run)).transpose()?.unwrap_or_default(),
            Scope::Filing(id) => self.store().bundle(self.in_place(*id)?.bundle)?,
            Scope::All => self.store().undoable()?,
            Scope::File(path) => self.store().bundle(self.find(path)?.bundle)?,
        };
        let restorations = filings.iter().filter_map(|filing| {
            let result = self.restore(filing);
            // Another nisse put it back first.
            let done_already = matches!(result, Err(Error::NotFiled(_)));
            (!done_already).then(|| Restoration {
                from: filing.file.place.clone(),
                to: filing.file.origin.clone(),
                restored: result.is_ok(),
                reason: result.err().map(|error| error.to_string()),
            })
        });
        let restorations = restorations.collect();
        // The files are back, which matters more than an empty folder that a full disk keeps for now.
        let _ = self.prune_folders();
        Ok(restorations)
    }

    /// The filing that the owner means by `path`: where a file is, where it was, or failing those a bare name.
    pub fn find(&self, path: &Path) -> Result<Filing> {
        let whole = resolve(path);
        if let Some(filing) = self.store().filing_at(&whole)? {
            return Ok(filing);
        }
        let all = self.store().undoable()?;
        let named = |known: &Path| path.components().count() == 1 && known.file_name() == Some(path.as_os_str());
        let found = (all.iter().find(|filing| filing.file.origin == whole || resolve_folder(filing, path, &whole)))
            .or_else(|| all.iter().find(|filing| named(&filing.file.place)))
            .or_else(|| all.iter().find(|filing| named(&filing.file.origin)));
        found.cloned().ok_or_else(|| Error::NotFiled(path.to_owned()))
    }

    fn restore(&self, filing: &Filing) -> Result<()> {
        let place = &filing.file.place;
        // Edited or not, the file that has this name is the one that the owner wants back.
        let Some(stamp) = stamp(place)?.filter(|_| place.is_file() && !place.is_symlink() && is_at_its_place(filing))
        else {
            let still_filed = self.turn()?.store.filing_at(place)?.is_some_and(|current| current.id == filing.id);
            return Err(if still_filed { Error::Missing } else { Error::NotFiled }(place.clone()));
        };
        let (from, to) = (place.clone(), filing.file.origin.clone());
        let intent = Intent { filing: filing.id, purpose: Purpose::Undo, from, to, staged: None, stamp };
        let was_on = place.metadata().map(|found| found.dev()).ok();
        self.move_filed(&intent)?;
        // FAT shows every file as open to all, and a private file must not come back from it that way.
        let opened_up = |back: &Metadata| Some(back.dev()) != was_on && back.mode() & !filing.file.mode != 0;
        if intent.to.metadata().is_ok_and(|back| opened_up(&back)) {
            let _ = std::fs::set_permissions(&intent.to, Permissions::from_mode(filing.file.mode));
        }
        Ok(())
    }
}

/// Whether `whole` is the filing's place, reached through a category folder that is a link.
fn resolve_folder(filing: &Filing, typed: &Path, whole: &Path) -> bool {
    filing.file.place.file_name() == typed.file_name() && resolve(&filing.file.place) == whole
}

/// An absolute path with the links in its folders resolved, as far as those folders exist.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = whole
        .ancestors()
        .skip(1)
        .find_map(|folder| Some(folder.canonicalize().ok()?.join(whole.strip_prefix(folder).ok()?)));
    real.unwrap_or(whole)
}
