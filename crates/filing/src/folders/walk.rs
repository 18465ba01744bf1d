//! Goes through a tree of the owner's, less what is hidden, built or fetched by a program. It opens no file.

use std::ffi::OsStr;
use std::fs::DirEntry;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nisse_settings::Patterns;
use nisse_store::Stamp;
use nisse_work::Crew;

use crate::error::{Error, Result};
use crate::inbox::{MANIFESTS, is_unfinished};

/// Files in one tree.
pub const MOST_FILES: usize = 1_000_000;
/// Folders that are never the owner's own work.
const FETCHED: [&str; 7] = [
    "node_modules",
    "bower_components",
    "__pycache__",
    "site-packages",
    "lost+found",
    "$RECYCLE.BIN",
    "System Volume Information",
];
/// The same, beside a project's manifest.
const BUILT: [&str; 11] =
    ["target", "build", "builddir", "_build", "dist", "out", "obj", "vendor", "deps", "Pods", "coverage"];
/// Files by which a program marks a folder as its cache, environment or build.
const MARKS: [&str; 5] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "CMakeCache.txt", "build.ninja"];

/// What is left out of every tree.
pub(crate) struct LeftOut<'a> {
    pub(crate) patterns: &'a Patterns,
    /// nisse's own folders, and the trees that are walked on their own.
    pub(crate) own: Vec<PathBuf>,
    /// Their files are about to be filed. Their subfolders are gone through.
    pub(crate) inboxes: Vec<PathBuf>,
}

/// Hears what a walk finds.
pub(crate) trait Visitor {
    /// A folder is about to be listed.
    fn enter(&mut self, _folder: &Path) {}
    /// Another filesystem begins here.
    fn mount_point(&mut self, _folder: &Path) {}
    /// What is here cannot be seen now.
    fn closed(&mut self, _path: PathBuf) {}
    fn file(&mut self, path: PathBuf, stamp: Stamp);
}

impl Visitor for Vec<(PathBuf, Stamp)> {
    fn file(&mut self, path: PathBuf, stamp: Stamp) {
        self.push((path, stamp));
    }
}

fn is_scratch(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    bytes.starts_with(b"~$")
        || bytes.ends_with(b"~")
        || is_unfinished(name)
        || name == "Thumbs.db"
        || name == "desktop.ini"
}

impl LeftOut<'_> {
    fn has(&self, name: &OsStr, path: &Path, root: &Path) -> bool {
        let within = || path.strip_prefix(root).unwrap_or(path).as_os_str();
        let is_ignored = || [name, within()].into_iter().any(|text| self.patterns.matching(text).is_some());
        name.as_encoded_bytes().starts_with(b".") || !self.patterns.is_empty() && is_ignored()
    }
}

/// Links are not followed.
pub(crate) fn walk(root: &Path, left_out: &LeftOut, crew: &Crew, visitor: &mut dyn Visitor) -> Result<()> {
    let (mut folders, mut files) = (vec![(root.to_owned(), root.metadata().ok().map(|found| found.dev()))], 0);
    while let Some((folder, device)) = folders.pop() {
        visitor.enter(&folder);
        let Ok(entries) = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<DirEntry>>>) else {
            visitor.closed(folder);
            continue;
        };
        let names: Vec<_> = entries.iter().map(DirEntry::file_name).collect();
        let holds = |listed: &[&str]| names.iter().any(|name| listed.iter().any(|one| name == one));
        if folder != root && holds(&MARKS) {
            continue;
        }
        let (is_project, is_inbox) = (holds(&MANIFESTS), left_out.inboxes.contains(&folder));
        for (entry, name) in entries.iter().zip(&names) {
            crew.pace()?;
            let path = folder.join(name);
            if left_out.has(name, &path, root) {
                continue;
            }
            let is_among = |listed: &[&str]| listed.iter().any(|one| name == one);
            let is_skipped = || is_among(&FETCHED) || is_project && is_among(&BUILT) || left_out.own.contains(&path);
            match entry.metadata() {
                Ok(found) if found.is_file() && !is_inbox && !is_scratch(name) => {
                    files += 1;
                    visitor.file(path, Stamp::of(&found));
                }
                Ok(found) if found.is_dir() && !is_skipped() => {
                    if Some(found.dev()) != device {
                        visitor.mount_point(&path);
                    }
                    folders.push((path, Some(found.dev())));
                }
                Err(error) if error.kind() != std::io::ErrorKind::NotFound => visitor.closed(path),
                _ => {}
            }
        }
        if files > MOST_FILES {
            return Err(Error::TooManyFiles(root.to_owned()));
        }
    }
    Ok(())
}
