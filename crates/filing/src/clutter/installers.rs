//! Tells from their names which installers are of one program, and which is the newest.

use std::sync::LazyLock;

use regex::Regex;

use crate::naming::is_generic;

/// Those that are taken for installers only if their names have a version.
pub(super) const VERSIONED: [&str; 9] = ["exe", "msi", "dmg", "pkg", "iso", "apk", "run", "snap", "vsix"];
/// A later download of one of these under the same name is a later version.
pub(super) const PACKAGES: [&str; 4] = ["deb", "rpm", "appimage", "flatpak"];

static VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]{1,9}(?:\.[0-9]{1,9})+(?:[-+][0-9]{1,12})*").expect("the pattern is tested"));
static COPY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" ?\([0-9]{1,3}\)$").expect("the pattern is tested"));

/// A name without the number that a browser gives to a second download.
pub(super) fn without_copy_number(stem: &str) -> String {
    COPY.replace(stem, "").into_owned()
}

/// What all versions of an installer share, and this one's version. That is empty if its name has none.
pub(super) fn program_and_version(name: &str) -> Option<(String, Vec<u64>)> {
    let name = name.to_lowercase();
    let (stem, ending) = name.rsplit_once('.')?;
    let stem = without_copy_number(stem);
    match VERSION.find(&stem) {
        Some(version) if VERSIONED.contains(&ending) || PACKAGES.contains(&ending) => {
            let (before, after) = (&stem[..version.start()], &stem[version.end()..]);
            let numbers = version.as_str().split(['.', '-', '+']).filter_map(|number| number.parse().ok());
            let is_named = before.contains(char::is_alphabetic) && !is_generic(before) && !before.starts_with("setup");
            is_named.then(|| (format!("{before}/{after}.{ending}"), numbers.collect()))
        }
        None if PACKAGES.contains(&ending) && !is_generic(&stem) => Some((format!("{stem}.{ending}"), Vec::new())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_later_version_of_the_same_build_supersedes() {
        for (old, new, is_superseded) in [
            ("Quill-1.9.3.AppImage", "quill-1.10.0 (1).appimage", true),
            ("quill_1.85.1-1702462158_amd64.deb", "quill_1.86.0-1706698139_amd64.deb", true),
            ("barn-12.4.0-amd64-netinst.iso", "barn-13.1.0-amd64-netinst.iso", true),
            ("quill_1.0_amd64.deb", "quill_2.0_arm64.deb", false),
            ("quill-1.0.deb", "quill-2.0.rpm", false),
            ("quill-2.0-beta.deb", "quill-2.1.deb", false),
            ("setup-1.0.exe", "setup-2.0.exe", false),
            ("Report 1.0.pdf", "Report 2.0.pdf", false),
        ] {
            let pair = program_and_version(old).zip(program_and_version(new));
            assert_eq!(pair.is_some_and(|(old, new)| old.0 == new.0 && old.1 < new.1), is_superseded, "{old}");
        }
        assert_eq!(program_and_version("quill_amd64 (2).deb"), program_and_version("quill_amd64.deb"));
        assert_eq!([program_and_version("download.deb"), program_and_version("setup.exe")], [None, None]);
    }
}
