//! Looking over an inbox: which files are ready, which belong together, and why the rest are left alone.

mod bundles;
mod endings;
mod holds;
mod in_use;
mod mentions;
mod neighbours;
mod references;
mod unsuitable;

use std::collections::HashSet;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use nisse_store::{Outcome, RunKind, Stamp, Store};
use rustix::fs::{Access, access};

pub(crate) use self::bundles::groups;
pub(crate) use self::endings::{Name, Need};
pub(crate) use self::in_use::{OpenFiles, Usage};
use self::neighbours::Neighbours;
pub(crate) use self::neighbours::is_unfinished;
pub(crate) use self::references::References;
pub(crate) use self::unsuitable::MANIFESTS;
use crate::error::{Doing, Error, Result};
use crate::moves::check_destination;
use crate::report::Report;
use crate::skip::Skip;
use crate::undo::resolve;

/// Files above this size go last: copying one to another disk may take longer than the owner stays away.
const LARGE: i64 = 256 << 20;

/// A folder to file, and where its category folders go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inbox {
    /// The folder, with links resolved.
    pub folder: PathBuf,
    /// The folder that holds the category folders.
    pub target: PathBuf,
}

/// A regular file in an inbox.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) stamp: Stamp,
    /// Its `ctime`, in nanoseconds.
    pub(crate) changed: i64,
    pub(crate) mode: u32,
}

/// Files that move together: most often one. The first is the one that is read.
#[derive(Clone, Debug)]
pub(crate) struct Bundle(pub(crate) Vec<Entry>);

/// What an inbox holds.
#[derive(Debug, Default)]
pub struct Survey {
    /// Oldest first, so that of two identical downloads the earlier is the original.
    pub(crate) ready: Vec<Bundle>,
    /// What is left alone, and why.
    pub skipped: Vec<(PathBuf, Skip)>,
    /// Ready too, but not asked for now. They still go along with a file that needs them.
    set_aside: Vec<Bundle>,
    /// The files among what is left alone, and the subfolders.
    staying: Vec<Bundle>,
    folders: Vec<PathBuf>,
}

impl Survey {
    /// How many files are ready.
    pub fn ready_files(&self) -> usize {
        self.ready.iter().map(|bundle| bundle.0.len()).sum()
    }

    /// The files that are ready.
    pub fn ready_paths(&self) -> Vec<PathBuf> {
        self.ready.iter().flat_map(|bundle| &bundle.0).map(|file| file.path.clone()).collect()
    }

    /// Narrows it to the files that are `wanted`, and their companions.
    pub fn keep(&mut self, wanted: impl Fn(&Path) -> bool) {
        self.set_aside.extend(self.ready.extract_if(.., |bundle| !bundle.0.iter().any(|file| wanted(&file.path))));
        self.skipped.retain(|(path, _)| wanted(path));
    }

    /// A report for each thing that is left alone.
    pub fn skip_reports(&self) -> Vec<Report> {
        self.skipped.iter().map(|(path, skip)| Report::unmoved(path, Outcome::Skipped, skip.to_string())).collect()
    }

    /// Leaves these files, and their companions, for another time.
    pub fn put_off(&mut self, files: &[PathBuf]) {
        let files: HashSet<&PathBuf> = files.iter().collect();
        self.set_aside
            .extend(self.ready.extract_if(.., |bundle| bundle.0.iter().any(|file| files.contains(&file.path))));
    }
}

impl Entry {
    fn new(path: PathBuf, metadata: &Metadata) -> Self {
        let changed = metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec());
        Self { path, stamp: Stamp::of(metadata), changed, mode: metadata.mode() }
    }

    /// The same name as it is now, if it is still a regular file.
    pub(crate) fn afresh(&self) -> Option<Self> {
        self.path.symlink_metadata().ok().filter(Metadata::is_file).map(|found| Self::new(self.path.clone(), &found))
    }

    pub(crate) fn name(&self) -> &std::ffi::OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// A reason to wait that passes with time.
    pub(crate) fn too_young(&self, rules: &nisse_settings::Filing, now: SystemTime) -> Option<Skip> {
        let at = |nanoseconds: i64| UNIX_EPOCH + Duration::from_nanos(nanoseconds.max(0).cast_unsigned());
        // A server's or a camera's clock may put the last write in the future, and so may our own after a jump back.
        let written = [self.stamp.modified, self.changed]
            .map(at)
            .into_iter()
            .find(|time| *time <= now + Duration::from_secs(2))?;
        let until = |wait: Duration| Some(written + wait).filter(|until| !wait.is_zero() && *until > now);
        let settling = until(Duration::from_secs(rules.settle_seconds.into())).map(Skip::Settling);
        settling.or(until(rules.min_age.0).map(Skip::Recent))
    }
}

impl Inbox {
    /// An inbox whose category folders go in `into`, or in its own `sorted`.
    pub fn new(folder: &Path, into: Option<&Path>) -> Result<Self> {
        let real = folder.canonicalize().doing("open", folder)?;
        if !real.is_dir() {
            return Err(std::io::ErrorKind::NotADirectory).doing("open", folder);
        }
        let target = into.map_or_else(|| real.join("sorted"), Path::to_owned);
        Ok(Self { target: target.canonicalize().unwrap_or_else(|_| resolve(&target)), folder: real })
    }

    /// Refuses a home folder, a project and the like, unless the owner has insisted on it.
    pub fn check_suitable(&self, rules: &nisse_settings::Filing) -> Result<()> {
        let real = |folder: PathBuf| folder.canonicalize().ok();
        if rules.forced.iter().filter_map(|folder| folder.path().and_then(real)).any(|folder| folder == self.folder) {
            return Ok(());
        }
        let [home, downloads] =
            [dirs::home_dir(), nisse_settings::downloads_folder()].map(|folder| folder.and_then(real));
        let cause = unsuitable::cause(&self.folder, home.as_deref(), downloads.as_deref());
        cause.map_or(Ok(()), |cause| Err(Error::NoInbox(self.folder.clone(), cause)))
    }

    /// Checks that files can leave the inbox and arrive in the target.
    pub fn check_writable(&self) -> Result<()> {
        if self.target.parent() != Some(&self.folder) {
            check_destination(&self.target)?;
        }
        let target = self.target.ancestors().find(|folder| folder.exists()).unwrap_or(&self.target);
        [&self.folder, target]
            .into_iter()
            .try_for_each(|folder| access(folder, Access::WRITE_OK).doing("write in", folder))
    }

    /// Looks the inbox over, reading no file's content.
    pub(crate) fn survey(&self, rules: &nisse_settings::Filing, store: &Store, kind: RunKind) -> Result<Survey> {
        let mut survey = Survey::default();
        let (mut files, mut neighbours) = (Vec::new(), Neighbours::default());
        // Before the listing, so that a file which is put back meanwhile does not look as if it had left.
        let holds = holds::Holds::load(store, &self.folder)?;
        for listed in std::fs::read_dir(&self.folder).doing("list", &self.folder)? {
            let listed = listed.doing("list", &self.folder)?;
            let (path, name) = (listed.path(), listed.file_name());
            let metadata = match listed.metadata() {
                // It has gone since it was listed.
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => continue,
                found => found.doing("look at", &path)?,
            };
            if path == self.target {
                continue;
            }
            neighbours.add(&name, metadata.is_dir());
            if metadata.is_dir() {
                survey.folders.push(path.clone());
            }
            let linked = metadata.is_symlink().then(|| path.canonicalize().ok()).flatten();
            if let Some(file) = linked.filter(|file| file.parent() == Some(&self.folder)) {
                neighbours.add_link(&name, file.file_name().unwrap_or_default());
            }
            match Skip::for_type(&name, &metadata) {
                Some(skip) => survey.skipped.push((path, skip)),
                None => files.push(Entry::new(path, &metadata)),
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        let holds = holds.follow(&files, store);

        let (now, mut open_files) = (SystemTime::now(), OpenFiles::default());
        for bundle in bundles::gather(files) {
            let mut reasons = Vec::new();
            for file in &bundle.0 {
                let filed =
                    store.filing_at(&file.path)?.is_some_and(|filing| filing.file.stamp.inode == file.stamp.inode);
                let reason = (neighbours.reason(file.name(), file.stamp.size == 0))
                    .or_else(|| rules.ignore.matching(file.name()).map(|pattern| Skip::Ignored(pattern.to_owned())))
                    .or_else(|| filed.then_some(Skip::AlreadyFiled))
                    .or_else(|| holds.reason(file, kind))
                    .or_else(|| file.too_young(rules, now))
                    .or_else(|| open_files.reason(&file.path))
                    .or_else(|| neighbours.link_to(file.name()));
                reasons.push(reason);
            }
            match reasons.iter().position(Option::is_some) {
                None => survey.ready.push(bundle),
                Some(stays) => {
                    let with = Skip::Companion(bundle.0[stays].name().to_string_lossy().into_owned());
                    let reasons = reasons.into_iter().map(|reason| reason.unwrap_or_else(|| with.clone()));
                    survey.skipped.extend(bundle.0.iter().map(|file| file.path.clone()).zip(reasons));
                    survey.staying.push(bundle);
                }
            }
        }
        survey
            .ready
            .sort_by_key(|Bundle(files)| (files[0].stamp.size > LARGE, files[0].stamp.modified, files[0].name().len()));
        survey.skipped.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(survey)
    }
}
