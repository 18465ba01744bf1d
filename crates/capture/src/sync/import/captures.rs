//! solstone-linux's folders of segments.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nisse_settings::{Paths, open_lock};
use nisse_solstone::Proof;
use nisse_store::Store;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::name::{Place, begun};
use crate::{Error, Result, Shelf};

/// An open segment that has been untouched for this long is an orphan.
const STILL: Duration = Duration::from_secs(120);

/// What became of the folders.
#[derive(Debug, Default)]
pub struct Adoption {
    /// Whole segments taken.
    pub whole: usize,
    /// `.incomplete` and `.failed` folders taken.
    pub unfinished: usize,
    /// The size of both.
    pub bytes: u64,
    /// Folders that were here already, or were taken before.
    pub known: usize,
    /// Open segments that were left, as they are still being written.
    pub live: usize,
    /// Folders that could not be taken, each with the reason.
    pub left: Vec<(PathBuf, String)>,
}

/// Puts the folders under `from` on the shelf. With `transcribe` false, none of them will be transcribed.
pub fn adopt_captures(from: &Path, paths: &Paths, store: &Store, transcribe: bool, dry_run: bool) -> Result<Adoption> {
    let (shelf, list) = (Shelf::new(paths), paths.solstone_imports());
    // The list keeps a second import from bringing back what has since been finished, removed or forgotten.
    let mut log = open_lock(&list).and_then(|log| log.lock().map(|()| log)).map_err(Error::at(&list))?;
    let taken = fs::read_to_string(&list).map_err(Error::at(&list))?;
    let taken: HashSet<&str> = taken.lines().collect();
    shelf.check_present()?;
    let names = Shelf::at(from).folders()?;
    let mut adoption = Adoption::default();
    for name in &names {
        let (source, target) = (from.join(name), shelf.root.join(name));
        let whole = name.parse::<Place>().is_ok();
        let mut adopt = || {
            let start = start_of(name).ok_or_else(|| io::Error::other("its name is not a segment's"))?;
            if taken.contains(name.as_str()) || taken.contains(format!("{start}.incomplete").as_str()) {
                adoption.known += 1;
                return Ok(());
            }
            let files = files_in(&source)?;
            if name.ends_with(".incomplete") && is_live(&source, &files)? {
                adoption.live += 1;
                return Ok(());
            }
            if !target.exists() {
                if !dry_run {
                    bring(&files, &shelf.root.join(crate::forgetting::IMPORTING), &target, whole)?;
                }
                *(if whole { &mut adoption.whole } else { &mut adoption.unfinished }) += 1;
                adoption.bytes +=
                    files.iter().filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum::<u64>();
            } else if proofs(&files)? == proofs(&files_in(&target)?)? {
                adoption.known += 1;
            } else {
                return Err(io::Error::other("nisse has a different segment of that name"));
            }
            if dry_run { Ok(()) } else { log.write_all(format!("{name}\n").as_bytes()) }
        };
        if let Err(why) = adopt() {
            adoption.left.push((source, why.to_string()));
        }
    }
    if !dry_run {
        shelf.take_stock(store)?;
        if !transcribe {
            let theirs = |name: &&String| !adoption.left.iter().any(|(left, _)| left.ends_with(name));
            store.atomically(|| names.iter().filter(theirs).try_for_each(|name| store.leave_unheard(name)))?;
        }
    }
    Ok(adoption)
}

/// The `DAY/STREAM/HHMMSS` of a whole, open or failed segment.
fn start_of(name: &str) -> Option<&str> {
    let unfinished = name.strip_suffix(".incomplete").or(name.strip_suffix(".failed"));
    match unfinished.unwrap_or(name) {
        whole if whole.parse::<Place>().is_ok() => whole.rsplit_once('_').map(|(start, _)| start),
        _ => unfinished.filter(|start| begun(start).is_some()),
    }
}

/// Everything in a folder, dot-files too, by name. All of it must be plain files.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_file() {
            return Err(io::Error::other(format!("{} is not a plain file", entry.file_name().display())));
        }
        files.push(entry.path());
    }
    files.sort();
    Ok(files)
}

fn proofs(files: &[PathBuf]) -> io::Result<Vec<Proof>> {
    files.iter().map(|file| Proof::of(file)).collect()
}

fn is_live(folder: &Path, files: &[PathBuf]) -> io::Result<bool> {
    let mut newest = folder.metadata()?.modified()?;
    for file in files {
        newest = newest.max(file.metadata()?.modified()?);
    }
    Ok(newest.elapsed().is_ok_and(|age| age < STILL))
}

/// Makes `target` appear with all of the files, or not at all. Only a whole segment's are linked: recovery rewrites
/// the others, which must not reach the originals.
fn bring(files: &[PathBuf], draft: &Path, target: &Path, link: bool) -> io::Result<()> {
    // One that an interrupted import left holds only second copies.
    let _ = fs::remove_dir_all(draft);
    DirBuilder::new().recursive(true).mode(0o700).create(draft)?;
    for file in files {
        let twin = draft.join(file.file_name().unwrap_or_default());
        if !link || fs::hard_link(file, &twin).is_err() {
            copy(file, &twin)?;
        }
    }
    let folder = File::open(draft)?;
    if let Some(original) = files.first().and_then(|file| file.parent()) {
        // Recovery goes by the times.
        folder.set_modified(original.metadata()?.modified()?)?;
    }
    folder.sync_all()?;
    let parent = target.parent().unwrap_or(target);
    DirBuilder::new().recursive(true).mode(0o700).create(parent)?;
    renameat_with(CWD, draft, CWD, target, RenameFlags::NOREPLACE)?;
    File::open(parent)?.sync_all()
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (mut source, mut twin) = (File::open(from)?, crate::shelf::create_private(to)?);
    io::copy(&mut source, &mut twin)?;
    twin.set_modified(source.metadata()?.modified()?)?;
    twin.sync_all()?;
    if Proof::of(from)? == Proof::of(to)? { Ok(()) } else { Err(io::Error::other("it changed while it was copied")) }
}
