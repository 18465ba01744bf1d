//! Which folder a terminal is working in.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use procfs::process::Process;

/// A terminal's shells are its children, or those of a helper.
const GENERATIONS: usize = 2;
const MOST_PROCESSES: usize = 64;

fn children(pid: i32) -> Vec<i32> {
    let listed = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    listed.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// The folder of the program in front in a shell's terminal, and when that last had input.
fn in_front(shell: i32) -> Option<(PathBuf, i64)> {
    let stat = Process::new(shell).ok()?.stat().ok()?;
    if stat.tty_nr == 0 || stat.session != shell {
        return None;
    }
    let folder = [stat.tpgid, shell].into_iter().find_map(|pid| fs::read_link(format!("/proc/{pid}/cwd")).ok())?;
    Some((folder, fs::metadata(format!("/proc/{shell}/fd/0")).map_or(0, |terminal| terminal.atime())))
}

/// Where the window of this process works, if it is a terminal's. Of several tabs and windows, it is the one that the
/// title names, or else the one that was last typed in.
pub(crate) fn working_folder(pid: u32, title: &str) -> Option<PathBuf> {
    let (mut generation, mut found) = (vec![i32::try_from(pid).ok()?], Vec::new());
    for _ in 0..GENERATIONS {
        if found.is_empty() {
            generation = generation.into_iter().flat_map(children).take(MOST_PROCESSES).collect();
            found.extend(generation.iter().copied().filter_map(in_front));
        }
    }
    let is_named = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        title.split([' ', ':']).any(|word| !name.is_empty() && word.rsplit('/').next() == Some(&name))
    };
    found.into_iter().max_by_key(|(folder, typed)| (is_named(folder), *typed)).map(|(folder, _)| folder)
}
