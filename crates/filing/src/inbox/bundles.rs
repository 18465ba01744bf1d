//! Finds the files that belong together, by their names.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;

use super::neighbours::{finished_name, folded};
use super::{Bundle, Entry};

const PROOFS: &[&str] = &[
    "sig",
    "sign",
    "asc",
    "gpg",
    "minisig",
    "sigstore",
    "p7s",
    "md5",
    "md5sum",
    "sha1",
    "sha1sum",
    "sha256",
    "sha256sum",
    "sha512",
    "sha512sum",
    "sfv",
    "checksum",
];
const SUBTITLES: &[&str] = &["srt", "vtt", "ass", "ssa", "sub", "idx", "sup", "smi", "nfo"];
const FILMS: &[&str] = &["mkv", "mp4", "avi", "mov", "webm", "m4v", "wmv", "mpg", "mpeg", "ts", "ogv", "flv"];

/// The endings of companions, and those of the files that they go with; none stands for any.
const COMPANIONS: &[(&[&str], &[&str])] = &[
    (PROOFS, &[]),
    (SUBTITLES, FILMS),
    (&["cue", "lrc"], &["bin", "img", "flac", "ape", "wav", "mp3", "m4a", "ogg", "opus"]),
    (&["xmp", "aae", "pp3"], &["jpg", "jpeg", "heic", "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2"]),
];

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn numbered(text: &str, prefix: &str, digits: std::ops::RangeInclusive<usize>) -> bool {
    text.strip_prefix(prefix)
        .is_some_and(|number| digits.contains(&number.len()) && number.bytes().all(|digit| digit.is_ascii_digit()))
}

/// For a volume of a split archive, the name of the whole.
fn whole_of(name: &str) -> Option<String> {
    let (stem, ending) = split(name);
    let (inner_stem, inner_ending) = split(stem);
    let archive = ["gz", "xz", "zst", "bz2", "tar", "tgz", "zip", "7z", "iso", "img"].contains(&inner_ending);
    let lettered = |letters: &str| letters.len() == 2 && letters.starts_with('a');
    if numbered(inner_ending, "part", 1..=4) && ["rar", "exe", "rev"].contains(&ending) {
        Some(format!("{inner_stem}.rar"))
    } else if numbered(ending, "r", 2..=3) {
        Some(format!("{stem}.rar"))
    } else if numbered(ending, "z", 2..=3) {
        Some(format!("{stem}.zip"))
    } else {
        let piece = ending.trim_start_matches("part").trim_start_matches(['-', '_']);
        (numbered(ending, "", 3..=3) || archive && (numbered(piece, "", 1..=3) || lettered(piece)))
            .then(|| stem.to_owned())
    }
}

/// For each name, the index of the file that leads its bundle. Of two volumes, the earlier in `names` leads.
fn leaders(names: &[String]) -> Vec<usize> {
    let mut by_name: HashMap<&str, usize> = HashMap::new();
    let mut by_stem: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        by_name.entry(name).or_insert(index);
        by_stem.entry(split(name).0).or_default().push(index);
    }
    let is_companion = |index: usize| COMPANIONS.iter().any(|(endings, _)| endings.contains(&split(&names[index]).1));
    let principal = |name: &str| {
        let (stem, ending) = split(name);
        let (_, wanted) = COMPANIONS.iter().find(|(endings, _)| endings.contains(&ending))?;
        let fits = |index: &usize| match wanted {
            [] => !is_companion(*index),
            _ => wanted.contains(&split(&names[*index]).1),
        };
        // Subtitles may add a language and a flag: film.en.forced.srt.
        let mut stems =
            std::iter::successors(Some(stem), |stem| Some(split(stem).0)).take(if wanted.is_empty() { 1 } else { 3 });
        let exact = by_name.get(stem).copied().filter(|index| wanted.is_empty() || fits(index));
        exact.or_else(|| stems.find_map(|stem| by_stem.get(stem)?.iter().copied().find(fits)))
    };

    let mut first_volumes: HashMap<String, usize> = HashMap::new();
    let mut follows = |(index, name): (usize, &String)| match whole_of(name) {
        Some(whole) => {
            by_name.get(whole.as_str()).copied().unwrap_or_else(|| *first_volumes.entry(whole).or_insert(index))
        }
        None => principal(name).unwrap_or(index),
    };
    let next: Vec<usize> = names.iter().enumerate().map(&mut follows).collect();
    // A signature of a checksum of a volume of an archive is as long as such chains get.
    (0..names.len()).map(|index| (0..4).fold(index, |index, _| next[index])).collect()
}

/// Whether a name is that of a volume or a companion, which is of use only under that name.
pub(crate) fn is_part(name: &OsStr) -> bool {
    let name = folded(name);
    whole_of(&name).is_some() || COMPANIONS.iter().any(|(endings, _)| endings.contains(&split(&name).1))
}

/// Which of `others` a file belongs with, if any.
pub(crate) fn sibling<'a>(name: &'a OsStr, others: impl Iterator<Item = &'a OsStr>) -> Option<usize> {
    let leaders = leaders(&others.chain([name]).map(folded).collect::<Vec<_>>());
    let (own, others) = leaders.split_last()?;
    others.iter().position(|leader| leader == own)
}

/// Sorts files, given in order of name, into bundles. An unfinished download counts under the name that it will get.
pub(super) fn gather(files: Vec<Entry>) -> Vec<Bundle> {
    let name = |file: &Entry| {
        let name = folded(file.name());
        finished_name(&name).unwrap_or(&name).to_owned()
    };
    let leaders = leaders(&files.iter().map(name).collect::<Vec<_>>());
    let mut bundles: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
    for ((index, file), leader) in files.into_iter().enumerate().zip(leaders) {
        let members = bundles.entry(leader).or_default();
        members.insert(if index == leader { 0 } else { members.len() }, file);
    }
    bundles.into_values().map(Bundle).collect()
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
            "a.iso a.iso.sha256 a.iso.sha256.asc|b.iso b.md5|key.asc",
            "linux.tar.xz linux.tar.sign",
            "a.docx|a.pdf|a.srt|a.txt",
            "A.pdf|a.pdf|app.log|app.log.1",
        ] {
            assert_eq!(bundles(expected), expected.split('|').collect::<Vec<_>>());
        }
    }
}
