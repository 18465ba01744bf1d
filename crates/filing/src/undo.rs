//! Putting filed files back.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nisse_store::{Filing, FilingId, Intent, Purpose, RunId, RunKind, Stamp, Trashed};
use nisse_work::{Crew, Priority};
use serde::Serialize;

use crate::content::digest;
use crate::error::{Error, Result};
use crate::learning::is_at_its_place;
use crate::moves::{Ledger, exists, file_mode, look};
use crate::naming::FreeNames;
use crate::report::lossy;
use crate::sets::Sets;

/// What to undo.
#[derive(Clone, Debug)]
pub enum Scope {
    /// The latest run of which something is still where it put it.
    LastRun,
    /// One run, by its number.
    Run(RunId),
    /// One file, and those that belong with it: by its path or bare name, new or old.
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
    /// Where it goes back to: where it came from, unless that name is taken.
    #[serde(serialize_with = "lossy")]
    pub to: PathBuf,
    /// Whether it is back there.
    pub restored: bool,
    /// Why not.
    pub reason: Option<String>,
    /// How it differs from before it was filed, if it does.
    pub note: Option<String>,
}

impl Restoration {
    fn failed(filing: &Filing, error: &Error) -> Self {
        let (from, to) = (filing.file.place.clone(), filing.file.origin.clone());
        Self { from, to, restored: false, reason: Some(error.to_string()), note: None }
    }
}

impl Ledger {
    /// Puts files back under their old names, newest first. One that cannot go back does not stop the rest.
    pub fn undo(&self, scope: &Scope) -> Result<Vec<Restoration>> {
        self.store().make_room()?;
        self.recover()?;
        let in_trash = self.in_trash()?;
        // Before following the owner: if they have deleted the last run's files, they do not mean the run before.
        let run = if let Scope::Run(run) = scope { Some(*run) } else { self.store().last_run()? };
        if !matches!(scope, Scope::Filing(_)) {
            self.follow_owner(&Crew::new(Priority::Normal))?;
        }
        let is_meant = |trashed: &&Trashed| match scope {
            Scope::LastRun | Scope::Run(_) => Some(trashed.run) == run,
            Scope::Filing(id) => trashed.filing == Some(*id),
            Scope::File(path) => {
                !exists(path) && (trashed.path == resolve(path) || trashed.path.file_name() == Some(path.as_os_str()))
            }
            Scope::All => true,
        };
        let mut restorations: Vec<Restoration> =
            in_trash.iter().filter(is_meant).map(|it| self.restore_trashed(it)).collect();
        let filings = match (scope, run) {
            (Scope::All, _) => self.store().undoable()?,
            _ if !restorations.is_empty() => Vec::new(),
            (Scope::Filing(id), _) => vec![self.in_place(*id)?],
            (Scope::File(path), _) => vec![self.find(path)?],
            (_, None) => Vec::new(),
            (_, Some(run)) if self.store().run_kind(run)? == Some(RunKind::Refile) => {
                restorations = self.undo_refiling(run)?;
                Vec::new()
            }
            (_, Some(run)) => self.store().undoable_in(run)?,
        };
        if let Scope::All = scope {
            // A filed file that has come out of the trash is told of once, when it is back in its inbox.
            let filed: HashSet<&Path> = filings.iter().map(|filing| filing.file.place.as_path()).collect();
            restorations.retain(|it| !it.restored || !filed.contains(it.to.as_path()));
        }
        let (mut sets, mut names) = (Sets::new(self), FreeNames::default());
        let mut handled = HashSet::new();
        for filing in &filings {
            if handled.contains(&filing.id) {
                continue;
            }
            match sets.of(filing) {
                Ok(mut set) => {
                    set.retain(|member| handled.insert(member.id));
                    restorations.extend(self.restore(&set, &mut names));
                }
                Err(error) => restorations.push(Restoration::failed(filing, &error)),
            }
        }
        // The files are back, which matters more than an empty folder that a full disk keeps for now.
        if self.prune_folders().is_err() {
            tracing::warn!("cannot remove emptied folders");
        }
        Ok(restorations)
    }

    fn restore_trashed(&self, trashed: &Trashed) -> Restoration {
        let (from, back) = (trashed.in_trash.clone(), self.untrash(trashed));
        let note = back.as_ref().is_ok_and(|to| *to != trashed.path).then(|| "its old name is taken".to_owned());
        let reason = back.as_ref().err().map(Error::to_string);
        Restoration { from, restored: back.is_ok(), to: back.unwrap_or_else(|_| trashed.path.clone()), reason, note }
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

    /// Puts back all of a set that is still there, or none of it.
    fn restore(&self, set: &[Filing], names: &mut FreeNames) -> Vec<Restoration> {
        let (mut present, mut restorations) = (Vec::new(), Vec::new());
        for filing in set {
            match self.look_at(filing) {
                Ok(found) => present.push((filing, found)),
                // Another nisse put it back first.
                Err(Error::NotFiled(_)) => {}
                Err(Error::Missing(_)) if set.len() > 1 && is_transient(&filing.file.place) => {
                    if let Err(error) = self.store().mark_gone(filing.id) {
                        restorations.push(Restoration::failed(filing, &error.into()));
                    }
                }
                Err(missing @ Error::Missing(_)) => restorations.push(Restoration::failed(filing, &missing)),
                Err(unknown) => return set.iter().map(|filing| Restoration::failed(filing, &unknown)).collect(),
            }
        }
        match self.move_back(&present, names) {
            Ok(restored) => restorations.extend(restored),
            Err(Error::NotFiled(_)) => {}
            Err(error) => restorations.extend(present.iter().map(|(filing, _)| Restoration::failed(filing, &error))),
        }
        restorations
    }

    /// Edited or not, the file that has this name is the one that the owner wants back.
    fn look_at(&self, filing: &Filing) -> Result<Metadata> {
        let place = &filing.file.place;
        let found = look(place)?;
        if let Some(file) = found.as_ref().filter(|found| found.is_file() && is_at_its_place(filing)) {
            return Ok(file.clone());
        }
        let turn = self.turn()?;
        if turn.store.filing_at(place)?.is_none_or(|current| current.id != filing.id) {
            return Err(Error::NotFiled(place.clone()));
        }
        // A link or a folder has its name. Its run must not stay the last one for ever.
        if found.is_some() {
            turn.store.mark_missing(filing.id)?;
        }
        Err(Error::Missing(place.clone()))
    }

    fn move_back(&self, files: &[(&Filing, Metadata)], names: &mut FreeNames) -> Result<Vec<Restoration>> {
        let Some(inbox) = files.first().and_then(|(filing, _)| filing.file.origin.parent()) else {
            return Ok(Vec::new());
        };
        let mut places: Vec<PathBuf> = files.iter().map(|(filing, _)| filing.file.origin.clone()).collect();
        let taken = places.iter().find(|place| exists(place)).cloned();
        if taken.is_some() {
            let old_names: Vec<&OsStr> =
                files.iter().filter_map(|(filing, _)| filing.file.origin.file_name()).collect();
            places = names.for_bundle(inbox, &old_names, None);
        }
        let mut intents = Vec::new();
        for ((filing, found), to) in files.iter().zip(places) {
            let from = filing.file.place.clone();
            // It may have been edited since, and must still be known if it is filed again.
            if self.store().is_forgotten(filing.id)? {
                self.store().keep_forgotten(digest(&from).ok().as_slice())?;
            }
            intents.push(Intent {
                filing: filing.id,
                purpose: Purpose::Undo,
                from,
                to,
                staged: None,
                stamp: Stamp::of(found),
            });
        }
        self.move_filed(&intents)?;

        let restoration = |((filing, before), intent): (&(&Filing, Metadata), Intent)| {
            let back = intent.to.metadata().ok();
            back.iter().for_each(|back| restore_mode(filing, before, back, &intent.to));
            let renamed = taken
                .as_ref()
                .map(|taken| format!("another file is called {}", taken.file_name().unwrap_or_default().display()));
            let unlinked = back.is_some_and(|back| back.nlink() < before.nlink());
            let note = renamed
                .or(unlinked.then(|| "its hard links stay on the other disk, as a file of their own".to_owned()));
            Restoration { from: intent.from, to: intent.to, restored: true, reason: None, note }
        };
        Ok(files.iter().zip(intents).map(restoration).collect())
    }
}

/// A database removes its log when it is closed, so nothing is lost when that has gone.
fn is_transient(file: &Path) -> bool {
    ["-wal", "-shm", "-journal"].iter().any(|ending| file.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// Gives a file its old permissions, if it was filing that changed them. If that fails, it is back all the same.
fn restore_mode(filing: &Filing, filed: &Metadata, back: &Metadata, path: &Path) {
    let old = filing.file.mode;
    // FAT shows every file as open to all, and a private file must not come back from it that way.
    let opened_up = back.dev() != filed.dev() && back.mode() & !old != 0;
    let narrowed =
        back.mode() != old && filed.mode() == file_mode(old, back.gid(), &filing.file.origin, &filing.file.place);
    if (opened_up || narrowed)
        && let Err(error) = std::fs::set_permissions(path, Permissions::from_mode(old))
    {
        tracing::warn!(%error, "cannot put a file's mode back");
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
