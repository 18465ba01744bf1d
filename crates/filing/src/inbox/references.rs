//! Finds the files that name one another, as a model does its textures and a page its pictures.
//!
//! No format is parsed. A file's bytes are searched for the names that the inbox holds, so this works for formats that
//! nisse has never heard of.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use nisse_store::Stamp;
use nisse_work::Crew;

use super::bundles::Groups;
use super::endings::Name;
use super::{Bundle, Entry, Skip, Survey};
use crate::content::{PIECE, open};
use crate::error::{Doing, Result};

/// Pieces that are searched from a file's start. Its last piece is searched too.
const PIECES: u64 = 4;
/// Pieces overlap by this much, so that a path across their edge is whole in one.
const OVERLAP: u64 = 1024;
/// A file that names more than this many is a listing or a data set's index. To file them all as one would be wrong.
const MOST_NAMED: usize = 100;
/// Entries of a subfolder that a path into it is compared with.
const MOST_INSIDE: usize = 2000;

/// What one file names.
#[derive(Default)]
struct Named {
    files: BTreeSet<PathBuf>,
    /// A subfolder of the inbox in which it names something.
    folder: Option<PathBuf>,
}

/// What the files of the inboxes named when they were last searched, and how each looked then.
#[derive(Default)]
pub(crate) struct References(HashMap<PathBuf, (Stamp, Named)>);

/// The names that an inbox holds.
struct Search<'a> {
    finder: AhoCorasick,
    /// For each pattern, what it names, and whether that is a folder.
    targets: Vec<(&'a Path, bool)>,
    inside: HashMap<&'a Path, Vec<Vec<u8>>>,
}

/// A name as it is, and as an address has it.
fn spellings(path: &Path) -> Vec<Vec<u8>> {
    let name = path.file_name().unwrap_or_default().as_bytes();
    let escape = |byte: &u8| match byte {
        b' ' | 0x80.. => format!("%{byte:02X}").into_bytes(),
        _ => vec![*byte],
    };
    let mut spellings = vec![name.to_vec(), name.iter().flat_map(escape).collect()];
    spellings.dedup();
    spellings
}

fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-%".contains(&byte)
}

/// Whether a name that follows these bytes is a neighbour's, and not the end of a longer one or of a web address.
fn starts_a_name(before: &[u8]) -> bool {
    let word = before.rsplit(|byte| !byte.is_ascii_graphic() || b"\"'(<>=,".contains(byte)).next().unwrap_or(before);
    let is_address = word.windows(3).any(|three| three == b"://") && !word.starts_with(b"file:");
    !before.last().is_some_and(|byte| is_in_a_name(*byte) || *byte == b'.') && !is_address
}

fn ends_a_name(after: &[u8]) -> bool {
    match after {
        [b'.', next, ..] => !next.is_ascii_alphanumeric(),
        [next, ..] => !is_in_a_name(*next),
        [] => true,
    }
}

impl<'a> Search<'a> {
    fn new(files: &[&'a Entry], folders: &'a [PathBuf]) -> io::Result<Self> {
        // A name with no ending is a word like any other.
        let files =
            files.iter().filter(|file| Name::of(file.name()).has_ending()).map(|file| (file.path.as_path(), false));
        let (mut patterns, mut targets) = (Vec::new(), Vec::new());
        for (path, is_folder) in files.chain(folders.iter().map(|folder| (folder.as_path(), true))) {
            for spelling in spellings(path) {
                patterns.push(spelling);
                targets.push((path, is_folder));
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        Ok(Self { finder: builder.build(patterns).map_err(io::Error::other)?, targets, inside: HashMap::new() })
    }

    fn in_file(&mut self, file: &Entry, crew: &Crew) -> Result<Named> {
        let (mut named, mut piece) = (Named::default(), Vec::new());
        // A file that cannot be read fails when its turn comes, and stays.
        let Ok(mut opened) = open(&file.path) else { return Ok(named) };
        let size = file.stamp.size.cast_unsigned();
        let starts = (0..size.div_ceil(PIECE).min(PIECES)).map(|number| number * PIECE);
        for start in starts.chain((size > PIECES * PIECE).then(|| size - PIECE)) {
            crew.pace()?;
            piece.clear();
            let read = opened
                .seek(SeekFrom::Start(start))
                .and_then(|_| (&opened).take(PIECE + OVERLAP).read_to_end(&mut piece));
            if read.is_err() {
                break;
            }
            self.in_bytes(&piece, &mut named);
        }
        let is_note = Name::of(file.name()).is_note();
        let is_mention = |path: &Path| is_note && Name::of(path.file_name().unwrap_or_default()).is_paper();
        named.files.retain(|path| *path != file.path && !is_mention(path));
        Ok(named)
    }

    fn in_bytes(&mut self, bytes: &[u8], named: &mut Named) {
        for found in self.finder.find_overlapping_iter(bytes) {
            let (path, is_folder) = self.targets[found.pattern()];
            let (before, after) = (&bytes[found.start().saturating_sub(300)..found.start()], &bytes[found.end()..]);
            if !is_folder && !named.files.contains(path) && ends_a_name(after) && starts_a_name(before) {
                named.files.insert(path.to_owned());
            } else if is_folder
                && named.folder.is_none()
                && matches!(after, [b'/' | b'\\', ..])
                && starts_a_name(before)
            {
                let list = || path.read_dir().into_iter().flatten().flatten().take(MOST_INSIDE);
                let inside = self
                    .inside
                    .entry(path)
                    .or_insert_with(|| list().flat_map(|entry| spellings(&entry.path())).collect());
                // JSON doubles a backslash, and may put one before a slash.
                let rest = &after[after.iter().take_while(|byte| matches!(byte, b'/' | b'\\')).count()..];
                let is_there =
                    |name: &Vec<u8>| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
                named.folder = inside.iter().any(is_there).then(|| path.to_owned());
            }
        }
    }
}

impl References {
    /// Searches the files of a survey, those that stay too, yielding with the crew.
    pub(crate) fn search(&mut self, inbox: &Path, survey: &Survey, crew: &Crew) -> Result<()> {
        let bundles = survey.ready.iter().chain(&survey.set_aside).chain(&survey.staying);
        let files: Vec<&Entry> = bundles.flat_map(|bundle| &bundle.0).collect();
        let mut search = Search::new(&files, &survey.folders).doing("search", inbox)?;
        self.0.retain(|path, _| path.parent() != Some(inbox));
        for file in files.iter().filter(|file| Name::of(file.name()).may_name_others()) {
            let named = search.in_file(file, crew)?;
            if !named.files.is_empty() || named.folder.is_some() {
                self.0.insert(file.path.clone(), (file.stamp, named));
            }
        }
        Ok(())
    }

    fn of(&self, file: &Entry) -> Option<&Named> {
        self.0.get(&file.path).filter(|(stamp, _)| *stamp == file.stamp).map(|(_, named)| named)
    }

    /// Why a file's references keep it, and all that it names, where they are.
    fn reason(&self, file: &Entry, folders: &[PathBuf]) -> Option<Skip> {
        let named = self.of(file)?;
        let folder = named.folder.as_ref().filter(|folder| folders.contains(folder));
        let folder = folder
            .map(|folder| Skip::NeedsFolder(folder.file_name().unwrap_or_default().to_string_lossy().into_owned()));
        folder.or((named.files.len() > MOST_NAMED).then_some(Skip::NamesMany(named.files.len())))
    }

    /// Joins the bundles that name one another, and gives the ready files that must stay for that. It reads nothing.
    pub(crate) fn apply(&self, survey: &mut Survey) -> Vec<(PathBuf, Skip)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (wanted, movable) = (survey.ready.len(), survey.ready.len() + survey.set_aside.len());
        let all = [&mut survey.ready, &mut survey.set_aside, &mut survey.staying].map(std::mem::take).concat();
        let numbered =
            || all.iter().enumerate().flat_map(|(index, bundle)| bundle.0.iter().map(move |file| (index, file)));
        let bundle_of: HashMap<&Path, usize> = numbered().map(|(index, file)| (file.path.as_path(), index)).collect();
        let mut groups = Groups::apart(all.len());
        for (index, file) in numbered() {
            let named = self.of(file).into_iter().flat_map(|named| &named.files);
            named.filter_map(|path| bundle_of.get(path.as_path())).for_each(|other| groups.join(index, *other));
        }
        let mut sets: BTreeMap<usize, Vec<(usize, &Entry)>> = BTreeMap::new();
        numbered().for_each(|(index, file)| sets.entry(groups.of(index)).or_default().push((index, file)));

        let mut kept = Vec::new();
        for (first, members) in sets {
            let own_reason = |file: &Entry| self.reason(file, &survey.folders);
            let stays = members.iter().find(|(index, file)| *index >= movable || own_reason(file).is_some());
            let bundle =
                Bundle::of(members.iter().map(|(_, file)| (*file).clone()).collect(), |file| self.of(file).is_some());
            match stays {
                None if first < wanted => survey.ready.push(bundle),
                None => survey.set_aside.push(bundle),
                Some((_, cause)) => {
                    let with = Skip::Companion(cause.name().to_string_lossy().into_owned());
                    let newly = members.iter().filter(|(index, _)| *index < wanted);
                    kept.extend(
                        newly.map(|(_, file)| (file.path.clone(), own_reason(file).unwrap_or_else(|| with.clone()))),
                    );
                    survey.staying.push(bundle);
                }
            }
        }
        kept
    }
}
