//! Backups, and a database that is damaged in each way.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::faults::with_mounts;
use crate::support::{Running, Scratch, eventually, files, snapshot, text};

const DAMAGES: [&str; 6] = ["header", "truncated", "zeroed", "pages", "emptied", "deleted"];

fn database(scratch: &Scratch) -> PathBuf {
    scratch.path("home/data/nisse.db")
}

fn damage(scratch: &Scratch, how: &str) {
    let file = File::options().write(true).open(database(scratch)).unwrap();
    let length = file.metadata().unwrap().len();
    let overwrite = |byte, from: u64, to: u64| file.write_all_at(&vec![byte; (to - from) as usize], from);
    match how {
        "header" => overwrite(0xa5, 0, 100),
        "truncated" => file.set_len(length / 3),
        "zeroed" => overwrite(0, 0, length),
        "pages" => overwrite(0xa5, 2 * 4096, 12 * 4096),
        "emptied" => file.set_len(0),
        _ => fs::remove_file(database(scratch)),
    }
    .unwrap();
}

/// By keywords, which is quicker than loading the model.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.set("embedding.folder", scratch.path("no model").to_str().unwrap());
    scratch
}

fn download(scratch: &Scratch, word: &str) {
    scratch.download(format!("{}.txt", &word[..2]), format!("Notes\n\nWe spoke at length of the {word} today.\n"));
}

fn set_aside(scratch: &Scratch) -> Vec<PathBuf> {
    scratch.path("home/data/damaged").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn holders(folder: &Path, word: &str) -> Vec<String> {
    let holds = |file: &String| text(&fs::read(folder.join(file)).unwrap()).to_lowercase().contains(word);
    files(folder).into_iter().filter(holds).collect()
}

/// One file is in the whole backup, and one only in the ledger's.
fn backed_up() -> Scratch {
    let scratch = scratch();
    download(&scratch, "quokka");
    scratch.tidy(&[]);
    scratch.run(&["mission", "add", "feed the zorblax"]);
    scratch.run(&["backup"]);
    download(&scratch, "xylograph");
    scratch.tidy(&[]);
    scratch
}

fn assert_undone(scratch: &Scratch) {
    scratch.run(&["undo", "--all"]);
    assert_eq!(files(&scratch.inbox), ["qu.txt", "xy.txt"]);
}

#[test]
fn each_kind_of_damage_is_set_aside_and_reported_and_undo_is_restored() {
    for how in DAMAGES {
        let scratch = backed_up();
        scratch.run(&["pause"]);
        let day = scratch.path("home/data/journal/2026-03-14.md");
        fs::create_dir_all(day.parent().unwrap()).unwrap();
        fs::write(&day, "a day that the backup lacks").unwrap();
        damage(&scratch, how);
        let damaged = fs::read(database(&scratch)).ok();

        let said = text(&scratch.output(&["status"]).stderr);
        assert!(said.contains("set aside") && said.contains("Undo was restored"), "{how}: {said}");
        let [folder] = &set_aside(&scratch)[..] else { panic!("{how}: {:?}", set_aside(&scratch)) };
        assert!(fs::read(folder.join("nisse.db")).ok() == damaged, "{how}");
        assert!(folder.join("journal/2026-03-14.md").exists());
        let status = scratch.status();
        assert!(status["paused"] == true && status["problems"].to_string().contains("set aside"), "{how}: {status}");
        assert!(scratch.run(&["mission", "list"]).contains("zorblax"));
        scratch.run(&["jobs", "run", "index"]);
        for word in ["quokka", "xylograph"] {
            assert_eq!(scratch.json_lines(&["recall", "--words", word]).len(), 1, "{how}");
        }
        assert_undone(&scratch);

        let kinds: Vec<_> = scratch.json_lines(&["backup"]).iter().map(|line| line["kind"].clone()).collect();
        assert_eq!(kinds, ["ledger", "whole", "damaged"]);
        assert!(!scratch.status()["problems"].to_string().contains("set aside"));
    }
}

#[test]
fn a_running_daemon_goes_on_with_the_restored_database() {
    for how in DAMAGES {
        let scratch = backed_up();
        let daemon = scratch.daemon();
        // This empties the log, whose pages would otherwise hide the damage.
        scratch.run(&["forget", "--yes", "nothing at all"]);
        damage(&scratch, how);
        let said = text(&scratch.output(&["backup"]).stderr);
        eventually(&format!("{how} is mended: {said}"), || set_aside(&scratch).pop());
        download(&scratch, "yttrium");
        eventually("it is filed", || {
            let status = serde_json::from_slice::<serde_json::Value>(&scratch.output(&["status", "--json"]).stdout);
            status.ok().filter(|status| status["filed"] == 3 && status["pid"] == daemon.0.id())
        });
        assert_eq!(set_aside(&scratch).len(), 1, "{how}");
        scratch.run(&["undo", "--all"]);
        assert_eq!(files(&scratch.inbox), ["qu.txt", "xy.txt", "yt.txt"]);
    }
}

#[test]
fn the_daemon_saves_its_passes_makes_the_daily_backup_and_notices_damage_itself() {
    let scratch = backed_up();
    let whole = scratch.path("home/data/backups/whole.db");
    File::open(&whole).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3 * 86_400)).unwrap();
    let _daemon = scratch.daemon();
    eventually("it has run", || scratch.run(&["jobs", "history", "backup"]).contains("backed it up").then_some(()));
    assert_eq!(whole.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    download(&scratch, "yttrium");
    let ledger = scratch.path("home/data/backups/ledger.db");
    eventually("it is saved", || text(&fs::read(&ledger).unwrap()).contains("yt.txt").then_some(()));
    damage(&scratch, "deleted");
    download(&scratch, "wombat");
    eventually("it is filed", || (!scratch.inbox.join("wo.txt").exists()).then_some(()));
    scratch.run(&["undo", "--all"]);
    assert_eq!(files(&scratch.inbox), ["qu.txt", "wo.txt", "xy.txt", "yt.txt"]);
}

#[test]
fn a_copy_of_the_backups_is_enough_on_a_new_disk() {
    let scratch = backed_up();
    fs::rename(scratch.path("home/data/backups"), scratch.path("copy")).unwrap();
    fs::remove_dir_all(scratch.path("home/data")).unwrap();
    fs::create_dir(scratch.path("home/data")).unwrap();
    fs::rename(scratch.path("copy"), scratch.path("home/data/backups")).unwrap();
    assert!(scratch.run(&["status"]).contains("Undo was restored"));
    assert!(scratch.run(&["mission", "list"]).contains("zorblax"));
    assert_undone(&scratch);
}

#[test]
fn the_conversation_goes_on_after_a_restore() {
    let scratch = backed_up();
    scratch.run(&["ask", "where is the quokka"]);
    scratch.run(&["backup"]);
    damage(&scratch, "header");
    scratch.run(&["status"]);
    scratch.run(&["ask", "what was filed"]);
    let said = scratch.json_lines(&["ask"]);
    assert_eq!((said.len(), &said[0]["text"]), (4, &"where is the quokka".into()));
}

#[test]
fn rivals_and_kills_restore_once() {
    let scratch = backed_up();
    damage(&scratch, "header");
    let start = || Running::start(scratch.command(&["status"]).stdout(Stdio::null()).stderr(Stdio::null()));
    for round in 0..30 {
        let _rivals = [start(), start()];
        std::thread::sleep(Duration::from_millis(round * 4));
    }
    assert_undone(&scratch);
    assert_eq!(set_aside(&scratch).len(), 1);

    // As if killed between taking the old file away and putting the new one there.
    let pending = scratch.path("home/data/damaged/pending");
    fs::rename(set_aside(&scratch).remove(0), &pending).unwrap();
    fs::rename(database(&scratch), pending.join("restored.db")).unwrap();
    assert_eq!(scratch.json_lines(&["log"]).len(), 2);
    assert!(set_aside(&scratch).len() == 1 && !pending.exists());
}

#[test]
fn damaged_backups_are_passed_over_and_a_newer_format_is_no_damage() {
    let scratch = backed_up();
    fs::write(scratch.path("home/data/backups/whole.db"), [0xa5; 9000]).unwrap();
    damage(&scratch, "zeroed");
    assert_undone(&scratch);
    scratch.run(&["backup"]);
    assert!(fs::read(set_aside(&scratch)[0].join("whole.db")).unwrap() == [0xa5; 9000]);

    fs::remove_dir_all(scratch.path("home/data/backups")).unwrap();
    damage(&scratch, "header");
    assert!(scratch.run(&["status"]).contains("There was no sound backup"));

    File::options().write(true).open(database(&scratch)).unwrap().write_all_at(&999u32.to_be_bytes(), 60).unwrap();
    assert!(scratch.refused(&["status"]).contains("a newer nisse wrote it"));
    assert_eq!(set_aside(&scratch).len(), 2);
}

#[test]
fn what_is_forgotten_leaves_the_backups_and_does_not_come_back() {
    let (scratch, word) = (backed_up(), "quokka");
    let data = scratch.path("home/data");
    damage(&scratch, "header");
    scratch.run(&["jobs", "run", "index"]);
    scratch.run(&["backup"]);
    let before = holders(&data, word).join(" ");
    assert!(["whole.db", "damaged/"].iter().all(|file| before.contains(file)), "{before}");

    let gone = scratch.json_lines(&["forget", "--yes", word]).remove(0);
    assert_eq!(gone["set_aside_kept"], serde_json::json!(set_aside(&scratch)));
    assert!(scratch.run(&["forget", "--yes", "unheard"]).contains("`nisse forget --damaged` deletes it"));
    let holding = holders(&data, word);
    assert!(!holding.is_empty() && holding.iter().all(|file| file.contains("damaged/")), "{holding:?}");
    assert_eq!(scratch.json_lines(&["forget", "--damaged"])[0]["set_aside"], gone["set_aside_kept"]);
    assert_eq!(holders(&data, word), [""; 0]);
    fs::remove_file(data.join("backups/whole.db")).unwrap();
    damage(&scratch, "deleted");
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(holders(&data, word), [""; 0]);
    assert_undone(&scratch);
}

#[test]
fn a_full_disk_spoils_no_backup_and_restoring_waits_for_room() {
    let scratch = scratch();
    download(&scratch, "quokka");
    let before = snapshot(&scratch.inbox);
    let said = with_mounts(
        &scratch,
        r#"mkdir -p home/data; mount -t tmpfs -o size=30m none home/data
        "$NISSE" tidy Downloads; "$NISSE" backup; cp home/data/backups/whole.db good
        cat /dev/zero > home/data/filler || true
        "$NISSE" backup && exit 1
        test ! -e home/data/damaged
        printf garbage | dd of=home/data/nisse.db conv=notrunc
        rm -f home/data/nisse.db-wal; cat /dev/zero >> home/data/filler || true
        "$NISSE" undo --all && exit 1
        cmp good home/data/backups/whole.db; test "$(head -c7 home/data/nisse.db)" = garbage
        rm home/data/filler
        "$NISSE" undo --all"#,
    );
    assert!(said.contains("is left as it is"), "{said}");
    assert!(snapshot(&scratch.inbox) == before);
}
