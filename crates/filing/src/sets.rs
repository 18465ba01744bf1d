//! The files that must move with a filed one: those that were filed with it, and companions that have come since.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::Timestamp;
use nisse_store::{Draft, Filing, FilingId, RunId, Stamp, State, Verdict};

use crate::content::digest;
use crate::error::{Doing, Result};
use crate::inbox::{Name, Need, groups};
use crate::moves::Ledger;
use crate::naming::FileName;

/// Finds sets for one undo, correction or renaming. Each folder is listed once.
pub(crate) struct Sets<'a> {
    ledger: &'a Ledger,
    folders: HashMap<PathBuf, Folder>,
    /// For each run, the bundles of the filings whose names belong together, by each of those filings.
    runs: HashMap<i64, HashMap<FilingId, Rc<[FilingId]>>>,
}

/// The files of a folder that have companions there, and the files of each group.
#[derive(Default)]
struct Folder {
    group_of: HashMap<PathBuf, usize>,
    members: HashMap<usize, Vec<PathBuf>>,
}

impl Folder {
    fn list(folder: &Path) -> Self {
        // A folder that cannot be listed fails the move itself, or is gone.
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let names: Vec<OsString> =
            files.map(|file| file.file_name()).filter(|name| !name.as_bytes().starts_with(b".")).collect();
        let mut listed = Self::default();
        for (name, group) in names.iter().zip(groups(names.iter().map(OsString::as_os_str))) {
            listed.group_of.insert(folder.join(name), group);
            listed.members.entry(group).or_default().push(folder.join(name));
        }
        listed
    }
}

/// Two files that came under one name are namesakes, and no set.
fn add_unless_namesakes(set: &mut Vec<Filing>, found: Vec<Filing>) {
    if !found.iter().any(|new| set.iter().any(|known| known.file.origin == new.file.origin)) {
        set.extend(found);
    }
}

impl<'a> Sets<'a> {
    pub(crate) fn new(ledger: &'a Ledger) -> Self {
        Self { ledger, folders: HashMap::new(), runs: HashMap::new() }
    }

    /// The filing's set. A companion that a program has written beside it, such as a database's log or a photo's
    /// sidecar, gets a line in the ledger, so that it can move too.
    pub(crate) fn of(&mut self, filing: &Filing) -> Result<Vec<Filing>> {
        let store = self.ledger.store();
        let (mut set, mut next) = (store.bundle(filing.bundle)?, 0);
        for bundle in self.came_with(filing.run, filing.id)?.iter() {
            add_unless_namesakes(&mut set, store.bundle(*bundle)?);
        }
        while let Some(member) = set.get(next).cloned() {
            next += 1;
            for path in self.beside(&member.file.place) {
                if set.iter().any(|known| known.file.place == path) {
                    continue;
                }
                let found = match store.filing_at(&path)?.filter(|other| other.state == State::Filed) {
                    Some(other) if other.file.origin.parent() == member.file.origin.parent() => {
                        store.bundle(other.bundle)?
                    }
                    Some(_) => Vec::new(),
                    None => self.adopt(&path, &member)?.into_iter().collect(),
                };
                add_unless_namesakes(&mut set, found);
            }
        }
        Ok(set)
    }

    /// The ledger may hold a set in several bundles and folders, as version 0.1.0 knew few sets.
    fn came_with(&mut self, run: RunId, filing: FilingId) -> Result<Rc<[FilingId]>> {
        if !self.runs.contains_key(&run.0) {
            let filings = self.ledger.store().undoable_in(run)?;
            let numbers = groups(filings.iter().map(|filing| filing.file.origin.file_name().unwrap_or_default()));
            let mut members: HashMap<_, Vec<&Filing>> = HashMap::new();
            for (filing, group) in filings.iter().zip(numbers) {
                members.entry((group, filing.file.origin.parent())).or_default().push(filing);
            }
            let mut parted = HashMap::new();
            for set in members.values().filter(|set| set.iter().any(|member| member.bundle != set[0].bundle)) {
                let bundles: Rc<[FilingId]> = set.iter().map(|member| member.bundle).collect();
                parted.extend(set.iter().map(|member| (member.id, bundles.clone())));
            }
            self.runs.insert(run.0, parted);
        }
        Ok(self.runs[&run.0].get(&filing).cloned().unwrap_or_default())
    }

    fn beside(&mut self, place: &Path) -> Vec<PathBuf> {
        let Some(folder) = place.parent() else { return Vec::new() };
        let listed = self.folders.entry(folder.to_owned()).or_insert_with(|| Folder::list(folder));
        listed.group_of.get(place).map(|group| listed.members[group].clone()).unwrap_or_default()
    }

    /// A file that stands alone, or that was there first, is the owner's own.
    fn adopt(&self, path: &Path, member: &Filing) -> Result<Option<Filing>> {
        let (name, Ok(found)) = (path.file_name().unwrap_or_default(), path.symlink_metadata()) else {
            return Ok(None);
        };
        let is_later = Timestamp::from_second(found.ctime() + 1).is_ok_and(|changed| changed >= member.at);
        if Name::of(name).need() == Need::Nothing || !is_later {
            return Ok(None);
        }
        // If nisse renamed the file, its companion must follow it back to the old name.
        let [now, before] =
            [&member.file.place, &member.file.origin].map(|path| FileName::of(path.file_name().unwrap_or_default()));
        let rest = name.as_bytes().strip_prefix(now.stem().as_bytes());
        let old_name =
            rest.map_or_else(|| name.to_owned(), |rest| OsString::from_vec([before.stem().as_bytes(), rest].concat()));
        let draft = Draft {
            origin: member.file.origin.with_file_name(old_name),
            place: path.to_owned(),
            mode: found.mode(),
            stamp: Stamp::of(&found),
            digest: digest(path).doing("read", path)?,
            verdict: Verdict { needs_look: false, facts: Default::default(), ..member.file.verdict.clone() },
            read_ms: 0,
            ..member.file.clone()
        };
        let turn = self.ledger.turn()?;
        Ok(turn.store.add_companion(member, &draft)?)
    }
}
