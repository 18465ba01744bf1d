//! The owner's commits, as git tells them. They are never stored.

use std::path::Path;
use std::process::{Command, Stdio};

use jiff::civil::Date;

use crate::scene::line;

const MOST_COMMITS: usize = 200;
const LONGEST_SUBJECT: usize = 120;

fn git(repository: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    git.arg("-C").arg(repository).args(arguments).stdin(Stdio::null()).stderr(Stdio::null());
    // A repository's own settings must not have it fetch anything.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env_remove("GIT_DIR");
    let output = git.output().inspect_err(|error| tracing::debug!(%error, "cannot run git")).ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The subjects of what the owner wrote on a day, on any local branch, oldest first.
pub(super) fn commits(repository: &Path, day: Date) -> Vec<String> {
    let Some(address) = git(repository, &["config", "user.email"]).filter(|it| !it.trim().is_empty()) else {
        return Vec::new();
    };
    let (author, since) = (format!("--author=<{}>", address.trim()), format!("--since={day} 00:00"));
    let options = ["--branches", "--no-merges", "--no-show-signature", "--fixed-strings", "--regexp-ignore-case"];
    // A rebase changes the date that git selects by, so the author's is looked at here.
    let format = ["--reverse", "--date=short-local", "--format=%ad %s"];
    let log = git(repository, &[&["log", &author, &since], &options[..], &format].concat()).unwrap_or_default();
    let (start, mut subjects) = (format!("{day} "), Vec::new());
    for subject in log.lines().filter_map(|commit| commit.strip_prefix(&start)).take(MOST_COMMITS) {
        let subject = line(subject, LONGEST_SUBJECT);
        if !subjects.contains(&subject) && !subject.starts_with("fixup!") {
            subjects.push(subject);
        }
    }
    subjects
}
