//! Searches a file's bytes for the names of other files. No format is parsed, so this works for formats that nisse has
//! never heard of.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use nisse_work::Crew;

use super::Entry;
use super::endings::{Name, Need};
use crate::content::{PIECE, open};
use crate::error::Result;

/// Pieces that are searched from a file's start. Its last piece is searched too.
const PIECES: u64 = 4;
/// Pieces overlap by this much, so that a path across their edge is whole in one.
const OVERLAP: u64 = 1024;
/// Entries of a subfolder that a path into it is compared with.
const MOST_INSIDE: usize = 2000;
/// The commands of LaTeX that take a file's name without its ending, and the endings that they add.
const LATEX_COMMANDS: [&str; 5] = ["include", "input", "bibliography", "usepackage", "documentclass"];
const LATEX_ENDINGS: &str = "tex bib bst sty cls png jpg jpeg pdf eps svg";

/// What one file names.
#[derive(Default)]
pub(super) struct Named {
    pub(super) files: BTreeSet<PathBuf>,
    /// A subfolder of the inbox in which it names something.
    pub(super) folder: Option<PathBuf>,
}

/// What a pattern is of its path.
#[derive(Clone, Copy)]
enum Form {
    Name,
    Folder,
    /// A stem, as LaTeX takes it.
    LatexStem,
    /// A Python statement that imports it.
    Import,
}

/// The names that an inbox holds.
pub(super) struct Search<'a> {
    finder: AhoCorasick,
    /// For each pattern, what it names.
    targets: Vec<(&'a Path, Form)>,
    /// What each subfolder holds, without and with the stems that LaTeX takes.
    inside: HashMap<(&'a Path, bool), Vec<Vec<u8>>>,
}

/// A name as it is, and as addresses, HTML, JSON and Latin-1 have it.
fn spellings(path: &Path) -> BTreeSet<Vec<u8>> {
    let name = path.file_name().unwrap_or_default();
    let (bytes, text) = (name.as_bytes(), name.to_string_lossy());
    let in_address = |kept: &[u8]| {
        let is_kept = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~".contains(byte) || kept.contains(byte);
        bytes.iter().flat_map(|byte| if is_kept(byte) { vec![*byte] } else { format!("%{byte:02X}").into() }).collect()
    };
    let in_json = |unit: u16| if unit < 0x80 { vec![unit as u8] } else { format!("\\u{unit:04x}").into() };
    let latin1: Option<Vec<u8>> = text.chars().map(|letter| u8::try_from(letter).ok()).collect();
    let others = [bytes.to_vec(), text.replace('&', "&amp;").into(), text.encode_utf16().flat_map(in_json).collect()];
    [&b""[..], b"()!*'", b"()!*'&+,;=@$[]"].map(in_address).into_iter().chain(others).chain(latin1).collect()
}

fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-%".contains(&byte)
}

/// The folders or the address that these bytes end in.
fn path_before(before: &[u8]) -> &[u8] {
    before.rsplit(|byte| !byte.is_ascii_graphic() || b"\"'`({[<>=,".contains(byte)).next().unwrap_or(before)
}

/// Whether a name that follows these bytes is a neighbour's, and not the end of a longer one, of a web address or of a
/// path to somewhere else. Playlists and 3D programs write their author's folders, and look beside the file too.
fn starts_a_name(before: &[u8], namer: &Name, inbox: &Path) -> bool {
    let path = path_before(before);
    let is_address = path.windows(3).any(|three| three == b"://") && !path.starts_with(b"file:");
    let is_elsewhere = path.split_last().is_some_and(|(last, folder)| {
        b"/\\".contains(last) && !matches!(folder, b"." | b".\\") && !folder.ends_with(inbox.as_os_str().as_bytes())
    });
    let is_longer = before.last().is_some_and(|byte| is_in_a_name(*byte) || *byte == b'.');
    !is_longer && !is_address && (!is_elsewhere || namer.need() == Need::Unknown)
}

fn ends_a_name(after: &[u8]) -> bool {
    match after {
        [b'.', next, ..] => !next.is_ascii_alphanumeric(),
        [next, ..] => !is_in_a_name(*next),
        [] => true,
    }
}

fn is_latex_argument(before: &[u8], after: &[u8]) -> bool {
    let command = before.rsplit(|byte| matches!(byte, b'\n' | b'}')).next().unwrap_or(before);
    let mut commands = command.split(|byte| *byte == b'\\').skip(1);
    matches!((before, after), ([.., b'{' | b','], [b'}' | b',', ..]))
        && commands.any(|command| LATEX_COMMANDS.iter().any(|name| command.starts_with(name.as_bytes())))
}

/// A note may speak of a paper, and so may a README outside a link. Neither needs it.
fn only_speaks_of(namer: &Name, named: &Path, before: &[u8]) -> bool {
    let in_running_text = namer.is_marked_up_prose() && before.last().is_none_or(|byte| b" \n`".contains(byte));
    (namer.is_note() || in_running_text) && Name::of(named.file_name().unwrap_or_default()).is_paper()
}

impl<'a> Search<'a> {
    pub(super) fn new(files: &[&'a Path], folders: &'a [PathBuf]) -> io::Result<Self> {
        let names: Vec<Name> = files.iter().map(|path| Name::of(path.file_name().unwrap_or_default())).collect();
        let has_latex = names.iter().any(|name| name.ends_in("tex"));
        let (mut patterns, mut targets) = (Vec::new(), Vec::new());
        let mut add = |pattern: Vec<u8>, path: &'a Path, form| {
            patterns.push(pattern);
            targets.push((path, form));
        };
        // A name with no ending is a word like any other.
        for (path, name) in files.iter().zip(&names).filter(|(_, name)| name.has_ending()) {
            spellings(path).into_iter().for_each(|spelling| add(spelling, path, Form::Name));
            let stem = path.file_stem().unwrap_or_default().as_bytes();
            if has_latex && name.ends_in(LATEX_ENDINGS) {
                add(stem.to_vec(), path, Form::LatexStem);
            } else if name.ends_in("py") {
                add([b"import ", stem].concat(), path, Form::Import);
                add([b"from ", stem, b" import"].concat(), path, Form::Import);
            }
        }
        for folder in folders {
            spellings(folder).into_iter().for_each(|spelling| add(spelling, folder, Form::Folder));
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        Ok(Self { finder: builder.build(patterns).map_err(io::Error::other)?, targets, inside: HashMap::new() })
    }

    pub(super) fn in_file(&mut self, file: &Entry, crew: &Crew) -> Result<Named> {
        let (mut named, mut piece, mut is_utf16) = (Named::default(), Vec::new(), false);
        // A file that cannot be read fails when its turn comes, and stays.
        let Ok(mut opened) = open(&file.path) else { return Ok(named) };
        let (size, namer) = (file.stamp.size.cast_unsigned(), Name::of(file.name()));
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
            is_utf16 |= start == 0 && piece.starts_with(b"\xFF\xFE");
            if is_utf16 {
                piece = encoding_rs::UTF_16LE.decode(&piece).0.into_owned().into();
            }
            self.in_bytes(&piece, &namer, &mut named);
        }
        named.files.remove(&file.path);
        Ok(named)
    }

    fn in_bytes(&mut self, bytes: &[u8], namer: &Name, named: &mut Named) {
        let (is_latex, is_python) = (namer.ends_in("tex sty cls"), namer.ends_in("py ipynb"));
        for found in self.finder.find_overlapping_iter(bytes) {
            let (path, form) = self.targets[found.pattern()];
            let (before, after) = (&bytes[found.start().saturating_sub(300)..found.start()], &bytes[found.end()..]);
            let starts = || starts_a_name(before, namer, path.parent().unwrap_or(path));
            let is_named = match form {
                _ if named.files.contains(path) => false,
                Form::Name => ends_a_name(after) && starts() && !only_speaks_of(namer, path, before),
                Form::LatexStem => is_latex && is_latex_argument(before, after),
                Form::Import => is_python && ends_a_name(after) && matches!(before, [] | [.., b'\n' | b'"']),
                Form::Folder if named.folder.is_none() && matches!(after, [b'/' | b'\\', ..]) && starts() => {
                    let list = || path.read_dir().into_iter().flatten().flatten().take(MOST_INSIDE);
                    let spelled = |entry: std::fs::DirEntry| {
                        let stem = is_latex.then(|| entry.path().with_extension(""));
                        spellings(&entry.path()).into_iter().chain(stem.into_iter().flat_map(|stem| spellings(&stem)))
                    };
                    let inside =
                        self.inside.entry((path, is_latex)).or_insert_with(|| list().flat_map(spelled).collect());
                    // JSON doubles a backslash, and may put one before a slash.
                    let rest = &after[after.iter().take_while(|byte| matches!(byte, b'/' | b'\\')).count()..];
                    let is_there =
                        |name: &Vec<u8>| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
                    named.folder = inside.iter().any(is_there).then(|| path.to_owned());
                    false
                }
                Form::Folder => false,
            };
            if is_named {
                named.files.insert(path.to_owned());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(namer: &str, content: &[u8], other: &str) -> bool {
        let paths = [namer, other].map(|name| Path::new("/in").join(name));
        let mut named = Named::default();
        let mut search = Search::new(&[&paths[0], &paths[1]], &[]).unwrap();
        search.in_bytes(content, &Name::of(namer.as_ref()), &mut named);
        named.files.contains(&paths[1])
    }

    #[test]
    fn a_name_is_found_however_its_format_spells_it() {
        let cases: [(&str, &[u8], &str); 11] = [
            ("a.html", b"<img src=\"image%20%281%29.png\">", "image (1).png"),
            ("a.html", b"<img src='./image%20(1).png'>", "image (1).png"),
            ("a.html", b"<img src=\"scan &amp; 2.png\">", "scan & 2.png"),
            ("a.gltf", br#"{"uri": "gr\u00FCn.png"}"#, "grün.png"),
            ("a.m3u", b"D:\\Musik\\gr\xFCn.mp3\r\n", "grün.mp3"),
            ("a.tex", br"\includegraphics[width=\linewidth]{image1}", "image1.png"),
            ("a.tex", br"\bibliography{own,refs}", "refs.bib"),
            ("a.py", b"import os\nfrom utils import x", "utils.py"),
            ("a.md", b"See [the paper](download.pdf).", "download.pdf"),
            ("a.json", b"\"/in/image.png\"", "image.png"),
            ("a.sh", b"sh ./b.sh", "b.sh"),
        ];
        cases.iter().for_each(|(namer, content, other)| assert!(names(namer, content, other), "{namer} {other}"));
    }

    #[test]
    fn a_path_to_elsewhere_and_a_passing_word_name_nothing() {
        let cases: [(&str, &[u8], &str); 5] = [
            ("a.json", b"\"/var/www/image.png\"", "image.png"),
            ("a.html", b"<img src=\"/static/img/logo.png\">", "logo.png"),
            ("README.md", b"Run `convert document.docx download.pdf`.", "download.pdf"),
            ("a.tex", br"\input{x} \section{Results}", "results.pdf"),
            ("a.py", b"from os import utils\nimport utils_more", "utils.py"),
        ];
        cases.iter().for_each(|(namer, content, other)| assert!(!names(namer, content, other), "{namer} {other}"));
    }
}
