//! Each reason for which a file could go.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{Outcome, State};

use super::installers::{program_and_version, without_copy_number};
use super::{Clutter, File, Reason};
use crate::classify::DOUBT;
use crate::content::digest;
use crate::digest::count;
use crate::inbox::is_unfinished;
use crate::naming::FileName;

pub(super) const ARCHIVES: [&str; 11] = ["zip", "7z", "rar", "tar", "gz", "tgz", "xz", "txz", "bz2", "tbz2", "zst"];
/// Days without a write after which a partial download counts as given up.
const ABANDONED_DAYS: i64 = 7;

/// Files with the same content as another that stays. That is the one which the owner has, or else the first.
pub(super) fn duplicates(files: &[File]) -> Vec<Clutter> {
    let mut by_size: HashMap<i64, Vec<&File>> = HashMap::new();
    files
        .iter()
        .filter(|file| file.stamp.size > 0)
        .for_each(|file| by_size.entry(file.stamp.size).or_default().push(file));
    let mut by_digest: BTreeMap<[u8; 32], Vec<&File>> = BTreeMap::new();
    for file in by_size.into_values().filter(|alike| alike.len() > 1).flatten() {
        let known = file.filing.as_ref().filter(|it| it.file.stamp == file.stamp && it.file.digest != [0; 32]);
        if let Some(found) = known.map(|it| it.file.digest).or_else(|| digest(&file.path).ok()) {
            by_digest.entry(found).or_default().push(file);
        }
    }
    let mut clutter = Vec::new();
    for mut alike in by_digest.into_values() {
        alike.sort_by_key(|file| {
            let is_original = file.filing.as_ref().is_some_and(|it| it.file.outcome == Outcome::Filed);
            (file.may_go && !file.is_owners(), !is_original, file.stamp.modified, file.path.as_os_str().len())
        });
        let kept = alike[0];
        // Another name of the same file takes no room.
        let copies = alike[1..].iter().filter(|file| !file.is_owners() && file.stamp != kept.stamp);
        let why = format!("the same as {}", kept.path.display());
        clutter.extend(copies.filter_map(|file| file.clutter(Reason::Duplicate, why.clone(), Some(&kept.path))));
    }
    clutter
}

pub(super) fn superseded(files: &[File]) -> Vec<Clutter> {
    let mut programs: BTreeMap<String, Vec<(Vec<u64>, &File)>> = BTreeMap::new();
    for file in files {
        if let Some((program, version)) = program_and_version(&file.first_name().to_string_lossy()) {
            programs.entry(program).or_default().push((version, file));
        }
    }
    let mut clutter = Vec::new();
    for versions in programs.values() {
        let newest = versions.iter().max_by_key(|(version, file)| (version, file.stamp.modified));
        let Some((latest, newest)) = newest else { continue };
        let is_older = |(version, file): &&(Vec<u64>, &File)| {
            version < latest || latest.is_empty() && file.stamp.modified < newest.stamp.modified
        };
        let why = format!("a newer one is {}", newest.path.display());
        let older = versions.iter().filter(is_older);
        clutter.extend(older.filter_map(|(_, file)| file.clutter(Reason::Superseded, why.clone(), Some(&newest.path))));
    }
    clutter
}

/// Archives with a folder of their name, beside them or where they came from, that has what `list` finds in them.
pub(super) fn unpacked(files: &[File], list: &mut dyn FnMut(&Path) -> Vec<String>) -> Vec<Clutter> {
    let mut clutter = Vec::new();
    for file in files.iter().filter(|file| file.may_go && has_ending(file.first_name().as_ref(), &ARCHIVES)) {
        let places = [Some(&file.path), file.filing.as_ref().map(|it| &it.file.origin)];
        let folder_for = |place: &PathBuf| {
            let stem = FileName::of(place.file_name().unwrap_or_default()).stem().to_string_lossy().into_owned();
            [without_copy_number(&stem), stem]
                .map(|name| place.with_file_name(name))
                .into_iter()
                .rfind(|it| it.is_dir())
        };
        let Some(folder) = places.into_iter().flatten().find_map(folder_for) else { continue };
        let mut entries = list(&file.path);
        entries.retain(|entry| !entry.starts_with("__MACOSX"));
        // An archive may have that folder in it, or only what goes there.
        let holds_all =
            |top: &Path| entries.iter().all(|entry| top.join(entry.trim_start_matches('/')).symlink_metadata().is_ok());
        let is_its_own = |entry: &String| folder.with_file_name(entry).starts_with(&folder);
        if !entries.is_empty()
            && (holds_all(&folder) || entries.iter().all(is_its_own) && folder.parent().is_some_and(holds_all))
        {
            clutter.extend(file.clutter(
                Reason::Unpacked,
                format!("it is unpacked in {}", folder.display()),
                Some(&folder),
            ));
        }
    }
    clutter
}

pub(super) fn abandoned(files: &[File], now: Timestamp) -> Vec<Clutter> {
    let partial = files.iter().filter(|file| file.filing.is_none() && is_unfinished(file.first_name()));
    let aged = partial.map(|file| (file, (now.as_second() - file.stamp.modified / 1_000_000_000) / 86_400));
    let why = |days| format!("a partial download, untouched for {}", count(days, "day"));
    let old = aged.filter(|(_, days)| *days >= ABANDONED_DAYS);
    old.filter_map(|(file, days)| file.clutter(Reason::Partial, why(days), None)).collect()
}

/// What was filed as junk with no doubt, and has not been changed since.
pub(super) fn junk(files: &[File], category: &str) -> Vec<Clutter> {
    let is_junk = |file: &&File| {
        file.filing.as_ref().is_some_and(|it| {
            let verdict = &it.file.verdict;
            it.state == State::Filed
                && verdict.category == category
                && verdict.confidence >= DOUBT
                && it.file.stamp == file.stamp
        })
    };
    let why = |file: &File| if file.stamp.size == 0 { "it is empty" } else { "it was filed as junk" }.to_owned();
    files.iter().filter(is_junk).filter_map(|file| file.clutter(Reason::Junk, why(file), None)).collect()
}

fn has_ending(name: &Path, endings: &[&str]) -> bool {
    name.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
