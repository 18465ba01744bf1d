//! What takes room and could go, among the inboxes' files and the filed ones. Nothing goes unless the owner picks it.

mod installers;
mod reasons;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::{Filing, FilingId, RunId, RunKind, Stamp, State};
use nisse_work::{Crew, Priority};
use serde::{Deserialize, Serialize};

use crate::classify::Category;
use crate::content::identical;
use crate::error::{Error, Result};
use crate::inbox::{OpenFiles, groups, is_unfinished};
use crate::moves::{Bin, Ledger, exists, look};
use crate::refile::is_owners;
use crate::report::lossy;
use crate::sets::Sets;

/// Why a file could go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Another file has the same content.
    Duplicate,
    /// It is an installer, and a newer one is here.
    Superseded,
    /// It is an archive that has been unpacked.
    Unpacked,
    /// It is a download that was never finished.
    Partial,
    /// It was filed as junk.
    Junk,
}

/// A file that could go. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Clutter {
    /// Where it is.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// Its size.
    pub bytes: i64,
    /// Why it could go.
    pub reason: Reason,
    /// The same in words, with the file or the folder that makes it so.
    pub why: String,
    #[serde(skip)]
    stamp: Stamp,
    #[serde(skip)]
    filing: Option<FilingId>,
    /// What must still be there when it goes.
    #[serde(skip)]
    kept: Option<PathBuf>,
}

/// What became of a file that the owner picked. The fields are public names.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Discarded {
    /// Where it was.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// Its size.
    pub bytes: i64,
    /// Whether it is in the trash.
    pub trashed: bool,
    /// Why not.
    pub reason: Option<String>,
}

/// A file that is looked at.
struct File {
    path: PathBuf,
    /// As it is now.
    stamp: Stamp,
    filing: Option<Filing>,
    /// It needs no other file, and is not in one of the owner's own folders.
    may_go: bool,
}

impl File {
    /// The name that it came with.
    fn first_name(&self) -> &OsStr {
        self.filing.as_ref().map_or(&self.path, |filing| &filing.file.origin).file_name().unwrap_or_default()
    }

    fn is_owners(&self) -> bool {
        self.filing.as_ref().is_some_and(|filing| filing.state != State::Filed || is_owners(filing))
    }

    fn clutter(&self, reason: Reason, why: String, kept: Option<&Path>) -> Option<Clutter> {
        let (path, stamp, filing) = (self.path.clone(), self.stamp, self.filing.as_ref().map(|filing| filing.id));
        self.may_go.then(|| Clutter {
            path,
            bytes: stamp.size,
            reason,
            why,
            stamp,
            filing,
            kept: kept.map(Path::to_owned),
        })
    }
}

/// The visible files at the top of an inbox.
fn files_in(inbox: &Path, settings: &Settings) -> Vec<File> {
    let entries = inbox.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let found =
        visible.filter_map(|entry| Some((entry.path(), Stamp::of(&entry.metadata().ok().filter(|it| it.is_file())?))));
    let found: Vec<(PathBuf, Stamp)> = found.collect();
    let sets = groups(found.iter().map(|(path, _)| path.file_name().unwrap_or_default()));
    let mut sizes: HashMap<usize, usize> = HashMap::new();
    sets.iter().for_each(|set| *sizes.entry(*set).or_default() += 1);
    let file = |((path, stamp), set): ((PathBuf, Stamp), usize)| {
        let name = path.file_name().unwrap_or_default();
        let may_go = (sizes[&set] == 1 || is_unfinished(name)) && settings.filing.ignore.matching(name).is_none();
        File { path, stamp, filing: None, may_go }
    };
    found.into_iter().zip(sets).map(file).collect()
}

impl Ledger {
    /// The clutter, largest first. `list` gives the first names in an archive.
    pub fn clutter(
        &self,
        inboxes: &[PathBuf],
        settings: &Settings,
        list: &mut dyn FnMut(&Path) -> Vec<String>,
    ) -> Result<Vec<Clutter>> {
        let store = self.store();
        self.in_trash()?;
        let inboxes: HashSet<PathBuf> = inboxes.iter().filter_map(|inbox| inbox.canonicalize().ok()).collect();
        let loose: Vec<File> = inboxes.iter().flat_map(|inbox| files_in(inbox, settings)).collect();
        let endings = [&installers::VERSIONED[..], &installers::PACKAGES, &reasons::ARCHIVES].concat();
        let sizes: Vec<i64> = loose.iter().map(|file| file.stamp.size).filter(|size| *size > 0).collect();
        // Junk that was merged into a category of things worth keeping is no longer told from them.
        let junk = Some(settings.category_now(Category::Junk.name()))
            .filter(|name| *name == Category::Junk.name() || !nisse_settings::BUILT_IN.contains(name))
            .unwrap_or_default();
        let mut files = Vec::new();
        for filing in store.clutter_candidates(junk, &endings, &sizes)? {
            if let Some(found) = look(&filing.file.place).ok().flatten().filter(|found| found.is_file()) {
                let may_go = filing.state == State::Filed && !store.has_companions(filing.id)?;
                files.push(File {
                    path: filing.file.place.clone(),
                    stamp: Stamp::of(&found),
                    filing: Some(filing),
                    may_go,
                });
            }
        }
        let known: HashSet<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        files.extend(loose.into_iter().filter(|file| !known.contains(&file.path)));

        let mut all = reasons::abandoned(&files, Timestamp::now());
        files.retain(|file| !is_unfinished(file.first_name()));
        all.extend(reasons::duplicates(&files));
        all.extend(reasons::superseded(&files));
        all.extend(reasons::unpacked(&files, list));
        all.extend(reasons::junk(&files, junk));
        let mut listed = HashSet::new();
        all.retain(|clutter| listed.insert(clutter.path.clone()));
        all.sort_by(|one, other| other.bytes.cmp(&one.bytes).then_with(|| one.path.cmp(&other.path)));
        Ok(all)
    }

    /// Puts what the owner has picked in the trash, as one run.
    pub fn discard(&self, mut picked: Vec<Clutter>) -> Result<(RunId, Vec<Discarded>)> {
        // Duplicates go first, while what they repeat is there to be compared.
        picked.sort_by_key(|clutter| clutter.reason);
        let (run, mut sets) = (self.store().start_run(RunKind::Trash, Timestamp::now())?, Sets::new(self));
        let discard = |clutter: Clutter| {
            let file = (clutter.path.as_path(), clutter.stamp, clutter.filing);
            let checked = self.check_clutter(&clutter, &mut sets);
            let failure = checked.and_then(|()| self.trash(run, file, &Bin::of(&clutter.path)?)).err();
            let reason = failure.map(|error| error.to_string());
            Discarded { path: clutter.path, bytes: clutter.bytes, trashed: reason.is_none(), reason }
        };
        Ok((run, picked.into_iter().map(discard).collect()))
    }

    fn check_clutter(&self, clutter: &Clutter, sets: &mut Sets) -> Result<()> {
        if let Some(skip) = OpenFiles::default().reason(&clutter.path) {
            return Err(Error::LeftAlone(skip));
        }
        if let Some(filing) = clutter.filing
            && sets.of(&self.in_place(filing)?)?.len() > 1
        {
            return Err(Error::Refused("it belongs with other files"));
        }
        match &clutter.kept {
            Some(kept) if !exists(kept) => Err(Error::Missing(kept.clone())),
            Some(kept)
                if clutter.reason == Reason::Duplicate
                    && !identical(&clutter.path, kept, &Crew::new(Priority::Normal))? =>
            {
                Err(Error::Refused("it differs from the file that it seemed to repeat"))
            }
            _ => Ok(()),
        }
    }
}
