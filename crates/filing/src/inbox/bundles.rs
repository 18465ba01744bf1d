//! Finds the files that belong together by their names: those with one stem, unless both are known to stand alone.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;

use super::endings::{Name, Need, split};
use super::neighbours::{finished_name, folded};
use super::{Bundle, Entry};
use crate::naming::is_generic;

/// Numbered things, joined into groups.
pub(super) struct Groups(Vec<usize>);

impl Groups {
    pub(super) fn apart(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The number that stands for the whole of a member's group.
    pub(super) fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub(super) fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.of(one), self.of(other));
        self.0[one.max(other)] = one.min(other);
    }
}

/// The stems and names under which a file may look for its companions, the closest first.
pub(super) fn stems(name: &Name) -> Vec<&str> {
    let need = name.need();
    if need == Need::Nothing || (need == Need::Perhaps || name.is_typeless()) && is_generic(&name.stem) {
        return Vec::new();
    }
    let mut stems = vec![name.stem.as_str()];
    // A language or a second ending: film.en.forced.srt, map.shp.xml.
    for _ in 0..2 {
        let (shorter, tag) = split(stems[stems.len() - 1]);
        if tag.starts_with(char::is_alphabetic) && tag.len() <= 12 && !tag.contains(' ') {
            stems.push(shorter);
        }
    }
    // A part's mark: setup-1.bin, disk-flat.vmdk, History-journal.
    if need == Need::Unknown || !name.has_ending() {
        let marked = name.stem.rsplit_once(['-', '_']);
        stems.extend(marked.filter(|(stem, mark)| mark.len() <= 8 && !is_generic(stem)).map(|(stem, _)| stem));
    }
    stems
}

/// For each name, a number that it shares with the names that it belongs with.
pub(crate) fn groups<'a>(names: impl IntoIterator<Item = &'a OsStr>) -> Vec<usize> {
    // An unfinished download counts under the name that it will get.
    let finished = |name| {
        let name = folded(name);
        Name::of(finished_name(&name).unwrap_or(&name).as_ref())
    };
    let names: Vec<Name> = names.into_iter().map(finished).collect();
    let wholes: Vec<Option<String>> = names.iter().map(Name::whole_of_volume).collect();
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut by_stem: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        by_name.entry(&name.whole).or_default().push(index);
        match &wholes[index] {
            Some(whole) => by_name.entry(whole).or_default().push(index),
            None => by_stem.entry(&name.stem).or_default().push(index),
        }
    }

    let mut groups = Groups::apart(names.len());
    let mut join_all = |index: usize, others: Option<&mut Vec<usize>>| {
        let Some(others) = others else { return false };
        others.iter().for_each(|other| groups.join(index, *other));
        let found_another = others.iter().any(|other| *other != index);
        // They are one group now, so one of them stands for all, and a thousand volumes cost no more than that.
        others.truncate(1);
        found_another
    };
    for (index, name) in names.iter().enumerate() {
        if let Some(whole) = &wholes[index] {
            join_all(index, by_name.get_mut(whole.as_str()));
            continue;
        }
        for stem in stems(name) {
            join_all(index, by_stem.get_mut(stem));
            // `a.iso.sha256` is for `a.iso`, and has nothing to do with `a.pdf`.
            if join_all(index, by_name.get_mut(stem)) {
                break;
            }
        }
    }
    (0..names.len()).map(|index| groups.of(index)).collect()
}

impl Bundle {
    /// Files that move together, behind the one that says most of what they are. `names_others` tells a page or a
    /// document from the pictures that it shows.
    pub(super) fn of(mut files: Vec<Entry>, names_others: impl Fn(&Entry) -> bool) -> Self {
        files.sort_by(|one, other| one.path.cmp(&other.path));
        let names: HashSet<String> = files.iter().map(|file| folded(file.name())).collect();
        let rank = |file: &Entry| {
            let name = Name::of(file.name());
            let size = if name.whole_of_volume().is_some() { 0 } else { file.stamp.size };
            let is_document = names_others(file) && name.need() != Need::Unknown;
            let is_about_another = name.is_proof() || names.contains(split(&name.whole).0);
            (is_about_another, !is_document, name.need(), name.whole.len(), -size)
        };
        if files.len() > 1 {
            let leader = (0..files.len()).min_by_key(|index| rank(&files[*index])).unwrap_or(0);
            files[..=leader].rotate_right(1);
        }
        Self(files)
    }
}

/// Sorts files into bundles.
pub(super) fn gather(files: Vec<Entry>) -> Vec<Bundle> {
    let groups = groups(files.iter().map(Entry::name));
    let mut bundles: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
    files.into_iter().zip(groups).for_each(|(file, group)| bundles.entry(group).or_default().push(file));
    bundles.into_values().map(|files| Bundle::of(files, |_| false)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bundles(names: &str) -> Vec<String> {
        let entry = |name: &str| Entry { path: name.into(), stamp: Default::default(), changed: 0, mode: 0 };
        let mut names: Vec<&str> = names.split([' ', '|']).collect();
        names.sort();
        let join =
            |Bundle(files)| files.iter().map(|file: &Entry| file.path.to_str().unwrap()).collect::<Vec<_>>().join(" ");
        let mut found: Vec<String> = gather(names.into_iter().map(entry).collect()).into_iter().map(join).collect();
        found.sort();
        found
    }

    #[test]
    fn files_that_belong_together_are_bundled_behind_their_leader() {
        for expected in [
            "a.part1.rar a.part2.rar a.part3.rar.crdownload|b.part1.rar",
            "a.rar a.r00 a.r01|a.zip a.z01",
            "a.7z.001 a.7z.002 a.7z.002.sha256",
            "a.tar.gz.aa a.tar.gz.ab|b.tar.gz.part00 b.tar.gz.part01",
            "Film.2020.MKV Film.2020.en.forced.srt Film.2020.nfo film.2020.srt|Other.srt",
            "a.iso a.iso.sha256 a.iso.sha256.asc|a.pdf|b.iso b.md5|key.asc",
            "linux.tar.xz linux.tar.sign",
            "History History-journal|herd.sqlite herd.sqlite-shm herd.sqlite-wal",
            "fields.dbf fields.prj fields.shp fields.shp.xml fields.shx",
            "farm_2.1.exe farm_2.1-1.bin farm_2.1-2.bin|farm_2.2.exe",
            "barn.vmdk barn-flat.vmdk|m-00001-of-00002.gguf m-00002-of-00002.gguf",
            "IMG_1.HEIC IMG_1.MOV|IMG_2.JPG IMG_2.CR3|IMG_3.CR3|IMG_4.CR3",
            "notes.pdf notes.neverheardof|walk.jpg walk.jpg.json",
        ] {
            assert_eq!(bundles(expected), expected.split('|').collect::<Vec<_>>());
        }
    }

    #[test]
    fn files_that_stand_alone_are_strangers() {
        for expected in [
            "a.docx|a.jpg|a.pdf|a.txt|a.zip",
            "A.pdf|a.pdf|a.pdf.1",
            "download|download.bin|download.dat|download.json|download.pdf|download.py",
            "2403.01234|2403.05678v2|2403.pdf",
        ] {
            assert_eq!(bundles(expected), expected.split('|').collect::<Vec<_>>());
        }
    }
}
