//! Folders whose files are where they must be, and that nisse would take apart.

use std::path::Path;

const VERSION_CONTROL: [&str; 7] = [".git", ".hg", ".svn", ".bzr", ".jj", ".fslckout", "_darcs"];
/// Folders that an editor keeps in a project.
const WORKSPACES: [&str; 4] = [".idea", ".vscode", ".obsidian", ".venv"];
pub(crate) const MANIFESTS: [&str; 14] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "CMakeLists.txt",
    "meson.build",
    "Makefile",
    "Gemfile",
    "composer.json",
    "configure",
];
/// A manifest alone may be a download. With one of these, it is a project.
const BESIDE_A_MANIFEST: [&str; 9] =
    ["src", "lib", "tests", "node_modules", ".gitignore", "Cargo.lock", "package-lock.json", "go.sum", "README.md"];
const OF_A_HOME: [&str; 4] = [".bashrc", ".zshrc", ".profile", ".ssh"];

/// Why a folder is no inbox, as the end of a sentence that begins with its name. `home` and `downloads` are the
/// owner's, with links resolved.
pub(super) fn cause(folder: &Path, home: Option<&Path>, downloads: Option<&Path>) -> Option<String> {
    let holds = |folder: &Path, names: &[&'static str]| names.iter().copied().find(|name| folder.join(name).exists());
    if home.is_some_and(|home| home.starts_with(folder)) {
        let is_home = home == Some(folder);
        return Some(if is_home { "is your home folder" } else { "holds your home folder" }.to_owned());
    }
    if let Some(marker) = holds(folder, &VERSION_CONTROL) {
        return Some(format!("is a checkout, as it has {marker}"));
    }
    if downloads == Some(folder) {
        return None;
    }
    // A home folder under version control holds settings, and says nothing of the folders in it.
    let mut above = folder.ancestors().skip(1).take_while(|above| !home.is_some_and(|home| home.starts_with(above)));
    if let Some(checkout) = above.find(|above| holds(above, &VERSION_CONTROL).is_some()) {
        return Some(format!("is a part of the checkout {}", checkout.display()));
    }
    let manifest = holds(folder, &MANIFESTS).filter(|_| holds(folder, &BESIDE_A_MANIFEST).is_some());
    let requirements = holds(folder, &["requirements.txt", "Pipfile"])
        .filter(|_| holds(folder, &[".gitignore", "tests", "src", "venv", "__pycache__"]).is_some());
    if let Some(marker) = manifest.or(requirements).or_else(|| holds(folder, &WORKSPACES)) {
        return Some(format!("is a project, as it has {marker}"));
    }
    if let Some(marker) = holds(folder, &OF_A_HOME).filter(|_| holds(folder, &[".config", ".cache"]).is_some()) {
        return Some(format!("is a home folder, as it has {marker}"));
    }
    let in_home = home.and_then(|home| folder.strip_prefix(home).ok());
    let is_hidden = in_home.is_some_and(|rest| rest.as_os_str().as_encoded_bytes().starts_with(b"."));
    let is_for_downloads =
        folder.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("download"));
    let is_the_systems = ["/tmp", "/var/tmp", "/dev/shm"].iter().any(|shared| folder == *shared)
        || ["/etc", "/usr", "/boot"].iter().any(|system| folder.starts_with(system));
    (is_hidden && !is_for_downloads || is_the_systems).then(|| "is where programs keep their own files".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_checkouts_and_projects_are_no_inboxes() {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("jo");
        for made in [
            "jo/.git",
            "jo/Downloads/Makefile",
            "jo/Downloads/src",
            "jo/Scans/package.json",
            "jo/farm/.hg",
            "jo/farm/docs",
            "jo/site/package.json",
            "jo/site/node_modules",
            "jo/notes/.obsidian",
            "jo/.ssh",
            "jo/.var/app/chat/Downloads",
            "al/.bashrc",
            "al/.config",
        ] {
            std::fs::create_dir_all(root.path().join(made)).unwrap();
        }
        let cause = |folder: &str| cause(&root.path().join(folder), Some(&home), Some(&home.join("Downloads")));
        for (folder, words) in [
            ("", "holds your home"),
            ("jo", "is your home"),
            ("al", "is a home folder"),
            ("jo/farm", "it has .hg"),
            ("jo/farm/docs", "part of the checkout"),
            ("jo/site", "it has package.json"),
            ("jo/notes", "it has .obsidian"),
            ("jo/.ssh", "programs keep"),
        ] {
            assert!(cause(folder).is_some_and(|cause| cause.contains(words)), "{folder}: {:?}", cause(folder));
        }
        assert_eq!(["jo/Downloads", "jo/Scans", "jo/.var/app/chat/Downloads"].map(cause), [None, None, None]);
    }
}
