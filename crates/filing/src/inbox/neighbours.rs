//! What other names in the folder say about a file: still downloading, being edited, or needed where it is.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;

use super::bundles::stems;
use super::endings::Name;
use crate::skip::Skip;

/// What browsers, download managers, torrent clients and sync tools add to an unfinished file's name.
const UNFINISHED: &[&str] = &[
    "crdownload",
    "part",
    "partial",
    "download",
    "downloading",
    "opdownload",
    "crswap",
    "filepart",
    "aria2",
    "ytdl",
    "!qb",
    "!ut",
    "bc!",
    "fdmdownload",
    "incomplete",
    "tmp",
    "temp",
    "!sync",
    "kget",
];

/// What an editor puts before and after a file's name, to lock it.
const LOCKS: &[(&str, &str)] = &[
    (".~lock.", "#"),
    ("~$", ""),
    (".", ".swp"),
    (".", ".swo"),
    (".#", ""),
    ("#", "#"),
    (".", ".kate-swp"),
    ("", ".lock"),
];

/// What browsers add to a saved page's name, in their various languages, to name the folder of its pictures.
const PAGE_FOLDERS: &[&str] = &[
    "_files",
    " files",
    ".files",
    "-dateien",
    "_fichiers",
    "_bestanden",
    "_archivos",
    "_arquivos",
    "_ficheiros",
    "_file",
    "_pliki",
    "-filer",
    "_tiedostot",
    "_soubory",
    "_elemei",
    "_dosyalar",
    "_fitxers",
    "_datoteke",
    "_failid",
];

/// The names in one folder, in lower case.
#[derive(Default)]
pub(super) struct Neighbours {
    names: HashSet<String>,
    folders: HashSet<String>,
    /// The names that unfinished downloads will get.
    coming: HashSet<String>,
    /// The folders by their stems: `game` for `Game_Data`.
    folder_stems: HashMap<String, String>,
    /// The files that links point to, each with a link's name.
    linked: HashMap<String, String>,
}

pub(super) fn folded(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// The name that an unfinished download will get, if `name` is one.
pub(super) fn finished_name(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, ending)| UNFINISHED.contains(ending)).map(|(finished, _)| finished)
}

/// Whether a name is that of a download that has not finished.
pub(crate) fn is_unfinished(name: &OsStr) -> bool {
    finished_name(&folded(name)).is_some()
}

/// Firefox downloads `a.tar.gz` as `a.Xy3_k9Qw.tar.gz.part`, beside an empty `a.tar.gz`.
fn without_random_part(finished: &str) -> Option<String> {
    let (stem, rest) = finished.split_once('.')?;
    let (random, extension) = rest.split_once('.')?;
    (random.len() == 8).then(|| format!("{stem}.{extension}"))
}

impl Neighbours {
    pub(super) fn add(&mut self, name: &OsStr, is_folder: bool) {
        let (spelled, name) = (name.to_string_lossy(), folded(name));
        self.coming.extend(finished_name(&name).and_then(without_random_part));
        self.coming.extend(finished_name(&name).map(str::to_owned));
        if is_folder {
            let stem = name.strip_suffix("_data").or(name.rsplit_once('.').map(|(stem, _)| stem));
            for stem in stem.into_iter().chain([&*name]) {
                self.folder_stems.insert(stem.to_owned(), spelled.to_string());
            }
            self.folders.insert(name);
        } else {
            self.names.insert(name);
        }
    }

    /// Notes a symbolic link to a file in the same folder.
    pub(super) fn add_link(&mut self, link: &OsStr, file: &OsStr) {
        self.linked.insert(folded(file), link.to_string_lossy().into_owned());
    }

    pub(super) fn reason(&self, name: &OsStr, empty: bool) -> Option<Skip> {
        let name = folded(name);
        // aria2 writes into the final name, with only its bookkeeping beside it.
        let twin = empty && self.coming.contains(&name) || self.names.contains(&format!("{name}.aria2"));
        if twin || finished_name(&name).is_some() {
            return Some(Skip::Partial);
        }
        let locks_another = name.strip_suffix(".lock").is_some_and(|locked| self.names.contains(locked));
        let scratch = name.starts_with("~$") || name.starts_with('#') && name.ends_with('#');
        if locks_another || scratch || ["desktop.ini", "thumbs.db"].contains(&name.as_str()) {
            return Some(Skip::Helper);
        }
        // Word writes its "~$" over the first one or two letters of a long name.
        let by_word = name.char_indices().skip(1).take(2).map(|(start, _)| format!("~${}", &name[start..]));
        let mut locks = LOCKS.iter().map(|(before, after)| format!("{before}{name}{after}")).chain(by_word);
        if locks.any(|lock| self.names.contains(&lock)) {
            return Some(Skip::Locked);
        }
        self.page_folder(&name).or_else(|| self.own_folder(&name))
    }

    pub(super) fn link_to(&self, name: &OsStr) -> Option<Skip> {
        self.linked.get(&folded(name)).cloned().map(Skip::LinkedTo)
    }

    fn page_folder(&self, name: &str) -> Option<Skip> {
        let (page, _) =
            name.rsplit_once('.').filter(|(_, ending)| ["html", "htm", "xhtml", "shtml"].contains(ending))?;
        PAGE_FOLDERS
            .iter()
            .map(|ending| format!("{page}{ending}"))
            .find(|folder| self.folders.contains(folder))
            .map(Skip::SavedPage)
    }

    fn own_folder(&self, name: &str) -> Option<Skip> {
        let name = Name::of(name.as_ref());
        self.folder_stems.get(*stems(&name).first()?).cloned().map(Skip::NeedsFolder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reason for the first name, which is empty if it ends in `!`; a name that ends in `/` is a folder.
    fn reason(names: &[&str]) -> Option<Skip> {
        let mut neighbours = Neighbours::default();
        names.iter().for_each(|name| neighbours.add(name.trim_end_matches(['/', '!']).as_ref(), name.ends_with('/')));
        neighbours.reason(names[0].trim_end_matches('!').as_ref(), names[0].ends_with('!'))
    }

    #[test]
    fn downloads_locks_and_saved_pages_are_recognised() {
        let cases: &[(&[&str], Option<Skip>)] = &[
            (&["Unconfirmed 1.CRDOWNLOAD"], Some(Skip::Partial)),
            (&["a.pdf!", "a.pdf.part"], Some(Skip::Partial)),
            (&["a.tar.gz!", "a.Xy3_k9Qw.tar.gz.part"], Some(Skip::Partial)),
            (&["a.iso", "a.iso.aria2"], Some(Skip::Partial)),
            (&["a.pdf!", "b.pdf.part"], None),
            (&["Plan.odt", ".~lock.Plan.odt#"], Some(Skip::Locked)),
            (&["Überblick.docx", "~$erblick.docx"], Some(Skip::Locked)),
            (&["~$erblick.docx"], Some(Skip::Helper)),
            (&["notes.txt", ".notes.txt.swp"], Some(Skip::Locked)),
            (&["notes.txt", ".#notes.txt"], Some(Skip::Locked)),
            (&["Cargo.lock"], None),
            (&["News.HTML", "News-Dateien/"], Some(Skip::SavedPage("news-dateien".into()))),
            (&["News.html", "Other_files/"], None),
            (&["Plough.x86_64", "Plough_Data/"], Some(Skip::NeedsFolder("Plough_Data".into()))),
            (&["barn.fbx", "barn.fbm/"], Some(Skip::NeedsFolder("barn.fbm".into()))),
            (&["telegram.py", "Telegram_Desktop/"], None),
            (&["photos.zip", "photos/"], None),
        ];
        for (names, expected) in cases {
            assert_eq!(reason(names), *expected, "{names:?}");
        }
    }
}
