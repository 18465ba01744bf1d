//! Trees that are searched where they are.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::papers::invoice;
use crate::support::{OWN_MOUNTS, Scratch, eventually, sample, snapshot, text};

fn put(scratch: &Scratch, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch.path("Documents").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::rename(scratch.download("draft", content), &path).unwrap();
    path
}

/// The files that say these words, by their paths below the home folder.
fn saying(scratch: &Scratch, words: &str) -> Vec<String> {
    let home = scratch.path("").display().to_string();
    let paths =
        scratch.json_lines(&["list", words]).into_iter().map(|it| it["path"].as_str().unwrap().replace(&home, ""));
    paths.map(|path| path.trim_start_matches('/').to_owned()).collect()
}

pub fn is_stored(scratch: &Scratch, word: &str) -> bool {
    let stored = snapshot(&scratch.path("home")).into_values().filter_map(|(_, file)| file);
    stored.into_iter().any(|(_, bytes)| text(&bytes).to_lowercase().contains(word))
}

#[test]
fn a_tree_is_understood_in_place_less_what_is_hidden_built_or_ignored() {
    let scratch = Scratch::new();
    put(&scratch, "Taxes/scan 7.txt", invoice("Quillon Ltd", "17", "2025-03-14", "10.00"));
    put(&scratch, "app/package.json", "{}");
    for skipped in [".hidden/a.txt", "app/node_modules/a.txt", "app/dist/a.txt", "Private/a.txt"] {
        put(&scratch, skipped, "Quillon and zebrafish");
    }
    let before = snapshot(&scratch.path("Documents"));
    scratch.set("folders.ignore", "[\"Private\"]");
    assert!(scratch.refused(&["folders", "add", "Nowhere"]).contains("Nowhere"));
    scratch.run(&["folders", "add", "Documents"]);
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(saying(&scratch, "quillon"), ["Documents/Taxes/scan 7.txt"]);
    assert!(scratch.run(&["list", "--kind", "invoice"]).contains("Total 10.00 EUR"));
    assert!(scratch.run(&["recall", "quillon"]).contains("scan 7.txt"));
    assert_eq!(saying(&scratch, "scan 7"), ["Documents/Taxes/scan 7.txt"]);
    assert!(saying(&scratch, "scan 8").is_empty());
    let why = scratch.run(&["why", "Documents/Taxes/scan 7.txt"]);
    assert!(why.contains("stays there") && why.contains("Quillon"), "{why}");
    assert!(is_stored(&scratch, "quillon") && !is_stored(&scratch, "zebrafish"));

    scratch.set("categories.money.folder", "~/Elsewhere");
    for command in [&["refile", "--yes", "--all"][..], &["undo", "--all"], &["clutter", "trash", "--all", "--yes"]] {
        scratch.output(command);
    }
    assert_eq!(snapshot(&scratch.path("Documents")), before);
    scratch.run(&["folders", "remove", "Documents"]);
    scratch.run(&["jobs", "run", "index"]);
    assert!(saying(&scratch, "quillon").is_empty() && !is_stored(&scratch, "quillon"));
}

#[test]
fn the_daemon_follows_what_changes() {
    let scratch = Scratch::new();
    let (moved, deleted) =
        (put(&scratch, "a.txt", "The quillon is bent."), put(&scratch, "b.txt", "A zebrafish swims."));
    put(&scratch, "c.txt", "A marmot sleeps.");
    scratch.run(&["folders", "add", "Documents"]);
    let _daemon = scratch.daemon();
    let finds = |word: &str, paths: &[&str]| eventually(word, || (saying(&scratch, word) == paths).then_some(()));
    finds("marmot", &["Documents/c.txt"]);
    put(&scratch, "New/d.txt", "An axolotl smiles.");
    put(&scratch, "c.txt", "A capybara wakes.");
    fs::rename(moved, scratch.path("Documents/New/sword.txt")).unwrap();
    fs::remove_file(deleted).unwrap();
    finds("axolotl", &["Documents/New/d.txt"]);
    finds("capybara", &["Documents/c.txt"]);
    finds("quillon", &["Documents/New/sword.txt"]);
    ["marmot", "zebrafish"].into_iter().for_each(|word| finds(word, &[]));
}

#[test]
fn a_filed_paper_that_is_put_away_stays_known_and_stays_there() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("Documents")).unwrap();
    scratch.run(&["folders", "add", "Documents"]);
    scratch.download("a.txt", invoice("Quillon Ltd", "17", "2025-03-14", "10.00"));
    scratch.download("plan.md", sample("plan.md"));
    let reports = scratch.tidy(&[]);
    scratch.run(&["correct", "a.txt", "--total", "12.50"]);
    fs::rename(reports["a.txt"]["to"].as_str().unwrap(), scratch.path("Documents/Mine.txt")).unwrap();
    assert!(scratch.run(&["recall", "quillon"]).contains("Documents/Mine.txt"));
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(saying(&scratch, "quillon"), ["Documents/Mine.txt"]);
    assert!(scratch.run(&["list", "--kind", "invoice"]).contains("Total 12.50 EUR, of 1 paper"));
    scratch.output(&["undo", "--all"]);
    assert!(scratch.path("Documents/Mine.txt").exists() && scratch.inbox.join("plan.md").exists());
}

#[test]
fn an_absent_disk_is_not_a_deletion() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("Documents/Disk")).unwrap();
    let script = r#"
        mount -t tmpfs none Documents/Disk
        echo "The quillon is bent." >Documents/Disk/a.txt
        touch -d yesterday Documents/Disk/a.txt
        "$0" folders add Documents
        "$0" jobs run index"#;
    let mut shell = Command::new("unshare");
    scratch.adopt(&mut shell).args(OWN_MOUNTS).args(["sh", "-ec", script]).arg(scratch.powerless_nisse());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(saying(&scratch, "quillon"), ["Documents/Disk/a.txt"]);
    fs::remove_dir_all(scratch.path("Documents")).unwrap();
    scratch.run(&["jobs", "run", "index"]);
    assert!(scratch.run(&["folders"]).contains("1 file, not there now"));
}
