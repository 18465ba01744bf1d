//! Killed processes, rival processes, failing readers, and full or read-only disks.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{OWN_MOUNTS, Running, Scratch, eventually, files, sample, snapshot, text};

fn download_scripts(scratch: &Scratch, count: usize, kinds: usize) {
    for number in 0..count {
        scratch.download(
            format!("{number}.py"),
            format!("def job_{}():\n{}", number % kinds, "    pass\n".repeat(20_000)),
        );
    }
}

fn contents(folders: &[&Path]) -> Vec<Vec<u8>> {
    let mut all: Vec<_> = folders
        .iter()
        .flat_map(|folder| snapshot(folder).into_values())
        .filter_map(|(_, file)| Some(file?.1))
        .collect();
    all.sort();
    all
}

#[test]
fn kill_9_at_any_instant_leaves_every_file_in_one_place_and_undoable() {
    let scratch = Scratch::new();
    let far = tempfile::tempdir_in("/dev/shm").unwrap();
    download_scripts(&scratch, 60, 50);
    let (before, wanted) = (snapshot(&scratch.inbox), contents(&[&scratch.inbox]));
    for round in 0..24u64 {
        let into = if round % 2 == 0 { far.path().to_str().unwrap() } else { "Downloads/sorted" };
        let arguments: &[&str] =
            if round % 4 == 3 { &["undo", "--all"] } else { &["tidy", "Downloads", "--into", into] };
        let mut victim = Running::start(scratch.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()));
        let loose = || scratch.inbox.read_dir().unwrap().count();
        let at_first = loose();
        while loose() == at_first && victim.0.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(round * round * 37));
        drop(victim);
        scratch.status();
        assert!(contents(&[&scratch.inbox, far.path()]) == wanted, "round {round}: {:?}", files(far.path()));
    }
    scratch.run(&["undo", "--all"]);
    assert!(snapshot(&scratch.inbox) == before && snapshot(far.path()).is_empty());
}

#[test]
fn a_daemon_and_two_tidies_at_once_file_each_content_once() {
    let scratch = Scratch::new();
    download_scripts(&scratch, 120, 60);
    let before = snapshot(&scratch.inbox);
    let daemon = scratch.daemon();
    let twice = |arguments: &[&str]| {
        let rivals = [(); 2].map(|()| scratch.command(arguments).stdout(Stdio::piped()).spawn().unwrap());
        rivals
            .map(|rival| rival.wait_with_output().unwrap())
            .iter()
            .for_each(|output| assert!(output.status.success(), "{output:?}"));
    };
    twice(&["tidy", "Downloads"]);
    scratch.await_status("/filed", 120);
    drop(daemon);
    assert_eq!(["code", "duplicates"].map(|folder| files(&scratch.inbox.join("sorted").join(folder)).len()), [60, 60]);
    twice(&["undo", "--all"]);
    assert!(snapshot(&scratch.inbox) == before);
}

/// Runs a script that may mount things, in a mount namespace of its own.
pub fn with_mounts(scratch: &Scratch, script: &str) -> String {
    fs::create_dir_all(scratch.path("disk")).unwrap();
    let mut command = Command::new("unshare");
    scratch.adopt(&mut command).args(OWN_MOUNTS).args(["sh", "-euc", script]).env("NISSE", scratch.powerless_nisse());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout) + &text(&output.stderr)
}

#[test]
fn a_full_or_read_only_target_fails_cleanly_and_is_not_held_against_the_files() {
    let scratch = Scratch::new();
    scratch.download("film.mkv", vec![1; 600_000]);
    scratch.download("film.srt", vec![2; 600_000]);
    scratch.download("1.md", sample("plan.md"));
    let before = snapshot(&scratch.inbox);
    let said = with_mounts(
        &scratch,
        r#"mount -t tmpfs -o ro,size=1m none disk
        for attempt in 1 2 3; do "$NISSE" tidy Downloads --into disk && exit 1; done
        mount -o remount,rw disk
        for attempt in 1 2 3; do "$NISSE" tidy Downloads --into disk && exit 1; done
        test "$(find disk -type f)" = "disk/work/Warehouse Move Project Plan.md"
        mount -o remount,size=9m disk
        "$NISSE" tidy Downloads --into disk
        test -z "$(ls Downloads)"
        "$NISSE" undo --all"#,
    );
    assert!(said.contains("Read-only file system") && said.contains("No space left on device"), "{said}");
    assert!(snapshot(&scratch.inbox) == before);
}

#[test]
fn a_full_disk_under_the_ledger_moves_nothing_that_cannot_be_undone() {
    let scratch = Scratch::new();
    // More than the disk has room for, however they are grouped.
    (0..1500)
        .for_each(|number| drop(scratch.download(format!("{number}.py"), format!("def job_{number}():\n    pass\n"))));
    let before = snapshot(&scratch.inbox);
    let said = with_mounts(
        &scratch,
        r#"mkdir home/data
        mount -t tmpfs -o size=1500k none home/data
        "$NISSE" tidy Downloads && exit 1
        mount -o remount,size=20m home/data
        "$NISSE" undo --all"#,
    );
    assert!(said.contains("disk is full") && said.contains("restored "), "{said}");
    assert!(snapshot(&scratch.inbox) == before);
}

#[test]
fn after_two_failed_attempts_a_file_is_left_alone_until_it_changes() {
    let scratch = Scratch::new();
    // The injected fault: a Tesseract that takes its worker down with it.
    let (real_path, fake) = (std::env::var("PATH").unwrap(), scratch.path("tesseract"));
    fs::write(&fake, "#!/bin/sh\nkill -KILL $PPID\n").unwrap();
    fs::set_permissions(&fake, PermissionsExt::from_mode(0o755)).unwrap();
    scratch.download_scans(1);
    scratch.download("1.md", sample("plan.md"));
    let mut command = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    let daemon = Running::start(command.env("PATH", format!("{}:{real_path}", scratch.root.path().display())));
    scratch.await_status("/filed", 1);
    eventually("it gives up", || (scratch.status()["inboxes"][0]["left_alone"] == 1).then_some(()));
    drop(daemon);

    let reason = scratch.tidy(&[])["scan0.png"]["reason"].to_string();
    assert!(reason.contains("failed twice") && reason.contains("SIGKILL"), "{reason}");
    scratch.download("scan0.png", sample("receipt.png"));
    assert_eq!(scratch.tidy(&[])["scan0.png"]["category"], "money");
}

#[test]
fn nothing_is_filed_into_the_place_of_a_disk_that_is_not_mounted() {
    let scratch = Scratch::new();
    scratch.download("1.md", sample("plan.md"));
    with_mounts(&scratch, r#"mount -t tmpfs none disk; "$NISSE" tidy Downloads --into disk/sorted"#);
    scratch.download("2.pdf", sample("paper.pdf"));
    assert!(scratch.refused(&["tidy", "Downloads", "--into", "disk/sorted"]).contains("its disk is not mounted"));
    assert!(snapshot(&scratch.path("disk")).is_empty());
    fs::create_dir(scratch.path("disk/sorted")).unwrap();
    assert_eq!(scratch.tidy(&["--into", "disk/sorted"])["2.pdf"]["outcome"], "filed");
}

#[test]
fn an_open_file_is_not_copied_back_from_another_filesystem() {
    let scratch = Scratch::new();
    let far = tempfile::tempdir_in("/dev/shm").unwrap();
    scratch.download("1.md", sample("plan.md"));
    let place = scratch.tidy(&["--into", far.path().to_str().unwrap()])["1.md"]["to"].as_str().unwrap().to_owned();
    let writer =
        Running::start(Command::new("sleep").arg("600").stdout(fs::File::options().append(true).open(&place).unwrap()));
    assert!(scratch.refused(&["undo"]).contains("open in sleep"));
    assert_eq!(files(far.path()).len(), 1);
    drop(writer);
    scratch.run(&["undo"]);
    assert_eq!(files(&scratch.inbox), ["1.md"]);
}

#[test]
fn a_file_on_an_unplugged_disk_is_not_forgotten_and_none_is_restored_beneath_one() {
    let scratch = Scratch::new();
    scratch.set("categories.work.folder", "~/disk/work");
    scratch.download("1.pdf", sample("paper.pdf"));
    scratch.tidy(&[]);
    scratch.download("2.md", sample("plan.md"));
    let said = with_mounts(
        &scratch,
        r#"mkdir aside; mount -t tmpfs none aside; mount --bind aside disk
        "$NISSE" tidy Downloads
        umount disk; "$NISSE" undo && exit 1
        mount --bind aside disk; "$NISSE" undo
        test "$(ls Downloads | tr '\n' ' ')" = "2.md sorted "
        mkdir disk/inbox; echo Hello > disk/inbox/3.txt; touch -d yesterday disk/inbox/3.txt
        "$NISSE" tidy disk/inbox --into Downloads/sorted
        umount disk; "$NISSE" undo && exit 1
        test -z "$(ls disk)""#,
    );
    assert!(said.contains("its disk is not mounted; if it has gone"), "{said}");
}
