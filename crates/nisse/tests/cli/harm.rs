//! Where nisse cannot tell, it does what can do no harm; and undo always finishes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::faults::with_mounts;
use crate::support::{Scratch, eventually, files, sample, snapshot};

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

#[test]
fn a_checkout_or_a_home_folder_is_refused_unless_the_owner_insists() {
    let scratch = Scratch::new();
    scratch.download("plan.md", sample("plan.md"));
    fs::create_dir(scratch.inbox.join(".git")).unwrap();
    assert!(scratch.refused(&["tidy", "Downloads"]).contains("is a checkout"));
    assert!(scratch.refused(&["tidy", ".", "--dry-run"]).contains("is your home folder"));
    let daemon = scratch.daemon();
    eventually("the daemon refuses too", || {
        scratch.status()["problems"].to_string().contains("is a checkout").then_some(())
    });
    scratch.set("filing.forced", "~/Downloads");
    scratch.await_status("/filed", 1);
    drop(daemon);
    scratch.set("filing.forced", "");
    scratch.run(&["undo"]);
    assert_eq!(scratch.tidy(&["--force"])["plan.md"]["outcome"], "filed");
}

#[test]
fn a_closed_folder_hides_no_file_and_undo_keeps_to_its_run() {
    let scratch = Scratch::new();
    scratch.download("1.pdf", sample("invoice.pdf"));
    scratch.tidy(&[]);
    scratch.download("plough.py", "import furrows");
    scratch.tidy(&[]);
    let code = scratch.inbox.join("sorted/code");
    set_mode(&code, 0);
    for _ in 0..2 {
        assert!(scratch.refused(&["undo"]).contains("Permission denied"));
        scratch.run(&["jobs", "run", "upkeep"]);
    }
    assert!(scratch.run(&["recall", "--words", "furrows"]).contains("plough.py"));
    set_mode(&code, 0o755);
    fs::write(code.join("plough.py"), "import ditches").unwrap();
    scratch.run(&["undo"]);
    assert!(scratch.inbox.join("plough.py").exists() && !scratch.inbox.join("1.pdf").exists());
}

#[test]
fn namesakes_go_back_under_numbers_and_a_replaced_file_blocks_no_run() {
    let scratch = Scratch::new();
    for number in 1..=3 {
        scratch.download("note.py", format!("print({number})"));
        scratch.tidy(&[]);
    }
    scratch.download("last.py", "print(4)");
    scratch.tidy(&[]);
    fs::remove_file(scratch.inbox.join("sorted/code/last.py")).unwrap();
    fs::create_dir(scratch.inbox.join("sorted/code/last.py")).unwrap();
    assert!(scratch.refused(&["undo"]).contains("no longer there"));

    let said: Vec<String> = (0..3).map(|_| scratch.run(&["undo"])).collect();
    assert!(!said[0].contains("another file") && said[2].contains("(another file is called note.py)"), "{said:?}");
    assert_eq!(files(&scratch.inbox), ["note (2).py", "note (3).py", "note.py"]);
    assert_eq!(fs::read_to_string(scratch.inbox.join("note (3).py")).unwrap(), "print(1)");
}

#[test]
fn nothing_goes_under_the_mount_point_of_a_disk_that_was_never_seen() {
    let scratch = Scratch::new();
    scratch.download("1.md", sample("plan.md"));
    let said = with_mounts(
        &scratch,
        r#""$NISSE" tidy Downloads --into disk/Sorted && exit 1
        "$NISSE" config set categories.work.folder "$PWD/disk/Work"
        "$NISSE" tidy Downloads && exit 1
        "$NISSE" config set categories.work.folder ""
        mkdir -p listed/stray; echo "none $PWD/listed tmpfs noauto" >fstab; mount --bind fstab /etc/fstab
        "$NISSE" tidy Downloads --into listed && exit 1
        test -z "$(ls disk)"
        mount -t tmpfs none disk
        "$NISSE" tidy Downloads --into disk/Sorted"#,
    );
    assert!(said.contains("as it would be if its disk is not mounted") && said.contains("/etc/fstab"), "{said}");
}

#[test]
fn nothing_is_forgotten_while_the_captures_disk_is_away() {
    let scratch = Scratch::new();
    let said = with_mounts(
        &scratch,
        r#"mkdir -p home/data/captures; mount -t tmpfs none home/data/captures
        "$NISSE" jobs run upkeep
        umount home/data/captures
        "$NISSE" forget --since 1h && exit 1
        mount -t tmpfs none home/data/captures
        "$NISSE" forget --since 1h"#,
    );
    assert!(said.contains("its disk is not mounted"), "{said}");
}

#[test]
fn undo_works_on_a_full_disk_and_the_rest_says_that_it_is_full() {
    let scratch = Scratch::new();
    (0..20).for_each(|number| drop(scratch.download(format!("{number}.py"), format!("print({number})"))));
    let before = snapshot(&scratch.inbox);
    let said = with_mounts(
        &scratch,
        r#"mkdir home/data; mount -t tmpfs -o size=9m none home/data
        "$NISSE" tidy Downloads
        cat /dev/zero >home/data/filler 2>/dev/null || true
        "$NISSE" log; "$NISSE" undo
        cat /dev/zero >>home/data/filler 2>/dev/null || true
        "$NISSE" log && exit 1; true"#,
    );
    assert!(said.contains("its disk is full") && !said.contains("I/O error"), "{said}");
    assert!(snapshot(&scratch.inbox) == before);
}

#[test]
fn what_a_private_inbox_hid_stays_hidden() {
    let scratch = Scratch::new();
    let file = scratch.download("1.md", sample("plan.md"));
    set_mode(&file, 0o644);
    set_mode(&scratch.inbox, 0o700);
    scratch.tidy(&["--into", "new"]);
    assert_eq!(mode(&scratch.path("new")), 0o700);
    scratch.run(&["undo"]);

    let other_disk = tempfile::tempdir_in("/dev/shm").unwrap();
    for open in [&scratch.path("open"), other_disk.path()] {
        fs::create_dir_all(open.join("work")).unwrap();
        [open, &open.join("work")].iter().for_each(|folder| set_mode(folder, 0o755));
        let reports = scratch.tidy(&["--into", open.to_str().unwrap()]);
        assert_eq!(mode(reports["1.md"]["to"].as_str().unwrap().as_ref()), 0o600);
        scratch.run(&["undo"]);
        assert_eq!(mode(&file), 0o644);
    }
}

#[test]
fn another_disk_gets_no_filled_holes_and_cuts_no_link() {
    let (scratch, other_disk) = (Scratch::new(), tempfile::tempdir_in("/dev/shm").unwrap());
    let content = [vec![0; 3 << 20], vec![7; 5000], vec![0; 3 << 20]].concat();
    let sparse = fs::File::create(scratch.inbox.join("disk.img")).unwrap();
    std::os::unix::fs::FileExt::write_all_at(&sparse, &[7; 5000], 3 << 20).unwrap();
    sparse.set_len(content.len() as u64).unwrap();
    drop(sparse);
    fs::hard_link(scratch.download("film.mkv", [1; 900]), scratch.path("seeding.mkv")).unwrap();
    scratch.set("filing.settle_seconds", "0");
    for dry_run in [&["--dry-run"][..], &[]] {
        let reports = scratch.tidy(&[&["--into", other_disk.path().to_str().unwrap()], dry_run].concat());
        assert!(reports["film.mkv"]["reason"].to_string().contains("hard links"), "{reports:?}");
    }
    let filed = other_disk.path().join(&files(other_disk.path())[0]);
    assert!(fs::read(&filed).unwrap() == content && filed.metadata().unwrap().blocks() < 100);
    scratch.run(&["undo"]);
    assert!(scratch.inbox.join("disk.img").metadata().unwrap().blocks() < 100);
    assert_eq!(scratch.inbox.join("film.mkv").metadata().unwrap().nlink(), 2);
}

#[test]
fn a_damaged_model_is_not_used() {
    let scratch = Scratch::new();
    let (real, copy) = (Path::new(&*crate::support::MODEL), scratch.path("model"));
    fs::create_dir(&copy).unwrap();
    ["tokenizer.json", "model.safetensors"]
        .iter()
        .for_each(|name| _ = fs::copy(real.join(name), copy.join(name)).unwrap());
    scratch.set("embedding.folder", copy.to_str().unwrap());
    scratch.download("1.md", sample("plan.md"));
    assert_eq!(scratch.tidy(&["--dry-run"])["1.md"]["source"], "embedded");
    let weights = fs::File::options().write(true).open(copy.join("model.safetensors")).unwrap();
    std::os::unix::fs::FileExt::write_all_at(&weights, &[0; 4096], 100 << 20).unwrap();
    assert_eq!(scratch.tidy(&["--dry-run"])["1.md"]["source"], "fallback");
    assert!(scratch.run(&["doctor"]).contains("model.safetensors does not match its checksum"));
}
