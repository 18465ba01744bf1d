//! Finds the name that a person knows an app by, and what it is, in its `.desktop` file.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::session::variable;
use crate::sysfs;

const UNKNOWN: &str = "Unknown app";
const MAX_REMEMBERED: usize = 256;
const MAX_FILE_BYTES: u64 = 256 << 10;
/// A service that starts before the session may lack these in XDG_DATA_DIRS.
const STORES: [&str; 2] = ["/var/lib/flatpak/exports/share", "/var/lib/snapd/desktop"];

const DESCRIBING: [&str; 5] = ["GenericName", "Comment", "Keywords", "Categories", "MimeType"];

#[derive(Default)]
pub(super) struct Launcher {
    pub name: String,
    pub description: String,
}

impl Launcher {
    fn of(text: &str) -> Option<Self> {
        let lines: Vec<&str> = DESCRIBING.iter().filter_map(|key| value(text, key)).collect();
        Some(Self { name: value(text, "Name")?.to_owned(), description: lines.join("\n") })
    }
}

/// Reads the launchers once for each new app id.
#[derive(Default)]
pub(super) struct Apps(HashMap<String, Launcher>);

impl Apps {
    pub fn launcher(&mut self, id: &str) -> &Launcher {
        if self.0.len() >= MAX_REMEMBERED {
            self.0.clear();
        }
        self.0.entry(id.to_owned()).or_insert_with(|| match id {
            "" => Launcher { name: UNKNOWN.to_owned(), ..Launcher::default() },
            _ => find(&data_dirs(), id).unwrap_or_else(|| Launcher { name: id.to_owned(), ..Launcher::default() }),
        })
    }
}

fn data_dirs() -> Vec<PathBuf> {
    let shared = variable("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".to_owned());
    let own = dirs::data_dir().into_iter().flat_map(|home| [home.clone(), home.join("flatpak/exports/share")]);
    own.chain(shared.split(':').chain(STORES).map(PathBuf::from)).filter(|dir| dir.is_absolute()).collect()
}

/// By the file's name, then by the class that it declares, then by the last part of a name like `org.gnome.Maps`,
/// then by the program that it runs.
fn find(data_dirs: &[PathBuf], id: &str) -> Option<Launcher> {
    let files: Vec<_> = data_dirs.iter().flat_map(|dir| sysfs::entries(&dir.join("applications"), "")).collect();
    let launchers =
        || files.iter().filter_map(|file| Some((file.file_name()?.to_str()?.strip_suffix(".desktop")?, file)));
    let same = |name: &str| name.eq_ignore_ascii_case(id);
    let named = |fits: &dyn Fn(&str) -> bool| {
        launchers().filter(|(stem, _)| fits(stem)).find_map(|(_, file)| Launcher::of(&read(file)?))
    };
    let declared = |fits: &dyn Fn(&str) -> bool| {
        let fitting = launchers().filter_map(|(_, file)| read(file)).filter(|text| fits(text));
        // A hidden launcher with the same class is a helper, such as a handler of links.
        Launcher::of(&fitting.min_by_key(|text| value(text, "NoDisplay") == Some("true"))?)
    };
    // With arguments, it is a shell or a terminal that runs another app.
    let runs_it = |text: &str| {
        let mut words =
            value(text, "Exec").unwrap_or_default().split_whitespace().filter(|word| !word.starts_with('%'));
        words.next().and_then(|program| program.rsplit('/').next()).is_some_and(same) && words.next().is_none()
    };
    named(&same)
        .or_else(|| declared(&|text| value(text, "StartupWMClass").is_some_and(same)))
        .or_else(|| named(&|stem| stem.rsplit('.').next().is_some_and(same)))
        .or_else(|| declared(&runs_it))
}

fn read(file: &Path) -> Option<String> {
    let mut text = String::new();
    File::open(file.is_file().then_some(file)?).ok()?.take(MAX_FILE_BYTES).read_to_string(&mut text).ok()?;
    Some(text)
}

/// Later groups are actions, with names of their own.
fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let entry = text.lines().skip_while(|line| line.trim() != "[Desktop Entry]").skip(1);
    let mut pairs = entry.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    Some(pairs.find(|(name, _)| name.trim() == key)?.1.trim()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launcher_is_found_by_its_name_or_its_class() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("applications")).unwrap();
        for (stem, entry) in [
            ("org.farm.Barn", "Name[nb]=Låve\nName = Barn\n[Desktop Action new]\nName=New"),
            ("a-links", "Name=Plough links\nStartupWMClass=plough\nNoDisplay=true"),
            ("b", "Name=Plough\nStartupWMClass=plough"),
            ("c", "Name=Lantern\nExec=/opt/l/lantern %U\nCategories=Network;\nGenericName=Web Browser"),
            ("nameless", "Name=\n[Desktop Action new]\nName=New"),
        ] {
            let file = dir.path().join(format!("applications/{stem}.desktop"));
            std::fs::write(file, format!("# note\n[Desktop Entry]\n{entry}")).unwrap();
        }
        let found = |id| find(&[dir.path().into()], id);
        let names = ["org.farm.barn", "Barn", "Plough", "nameless", "../b"].map(|id| Some(found(id)?.name));
        assert_eq!(names.each_ref().map(Option::as_deref), [Some("Barn"), Some("Barn"), Some("Plough"), None, None]);
        assert_eq!(found("lantern").unwrap().description, "Web Browser\nNetwork;");
        assert_eq!(Apps::default().launcher("").name, UNKNOWN);
    }
}
