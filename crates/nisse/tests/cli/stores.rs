//! What each released version wrote and promised, which every later one must keep. See `scripts/write-store`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{MODEL, NISSE, OWN_MOUNTS, Scratch, files, text};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn releases() -> Vec<PathBuf> {
    let found: Vec<_> =
        Path::new(CRATE).join("tests/stores").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!found.is_empty());
    found
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout)
}

/// A copy of a release's home folder, which nisse sees at /mnt, where it was written.
pub struct Kept(pub Scratch);

impl Kept {
    pub fn of(release: &Path) -> Self {
        let scratch = Scratch::new();
        let archive = Path::new(CRATE).join("tests/stores").join(release).join("home.tar.gz");
        succeed(Command::new("tar").args(["--no-same-owner", "-xpf"]).arg(archive).current_dir(&scratch.root));
        Self(scratch)
    }

    /// A shell that has nisse as `$0`.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("unshare");
        let script = format!("mount --bind . /mnt; cd /mnt; {script}");
        self.0.adopt(&mut command).args(OWN_MOUNTS).args(["--net", "sh", "-ec", &script]).arg(self.0.powerless_nisse());
        command.envs([("HOME", "/mnt"), ("NISSE_HOME", "/mnt/home"), ("TZ", "America/Lima")]);
        command.env("HF_HUB_CACHE", Path::new(&*MODEL).ancestors().nth(3).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> String {
        succeed(&mut self.shell(&format!("\"$0\" {arguments}")))
    }

    pub fn json(&self, arguments: &str) -> Vec<Value> {
        lines(&self.run(&format!("{arguments} --json")))
    }

    pub fn sheet(&self, folder: &str, name: &str) -> Vec<Value> {
        lines(&fs::read_to_string(self.0.path(&format!("{folder}/{name}.jsonl"))).unwrap())
    }

    fn undo_brings_everything_back(&self) {
        let mut all = vec!["bill (1).txt", "bill.txt", "caf\u{fffd}.txt", "packing.txt", "sowing.txt"];
        if self.0.path(".local/share/Trash").exists() {
            all.insert(3, "film.mkv.part");
        }
        // The packing list is back already.
        assert_eq!(self.json("undo --all").iter().filter(|line| line["restored"] == true).count(), all.len() - 1);
        assert_eq!(files(&self.0.inbox), all);
        let soup = fs::read_to_string(self.0.inbox.join(OsStr::from_bytes(b"caf\xe9.txt"))).unwrap();
        assert!(soup.starts_with("Pumpkin soup."));
    }
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_released_store_exports_what_it_did() {
    for release in releases() {
        let kept = Kept::of(&release);
        kept.run("export out");
        let expected = fs::read_to_string(release.join("export.txt")).unwrap();
        let expected: Vec<_> = expected.lines().map(|line| line.split_once(' ').unwrap()).collect();
        for sheet in expected.chunk_by(|one, other| one.0 == other.0) {
            let (name, found) = (sheet[0].0, kept.sheet("out", sheet[0].0));
            assert_eq!(found.len(), sheet.len(), "{name}");
            for ((_, line), found) in sheet.iter().zip(found) {
                // Fields may be added.
                for (field, value) in lines(line)[0].as_object().unwrap() {
                    assert_eq!(found.get(field), Some(value), "{name}.{field}");
                }
            }
        }
    }
}

#[test]
fn a_released_store_answers_and_undoes() {
    for release in releases() {
        let kept = Kept::of(&release);
        kept.run("export out");
        assert_eq!(kept.run("config get capture.stream").trim(), "desk");
        let log = kept.json("log");
        assert_eq!(log.len(), 6);
        for filing in kept.sheet("out", "filings") {
            let logged = log.iter().find(|event| event["id"] == filing["id"]).unwrap();
            let shared = logged.as_object().unwrap().iter().filter(|(field, _)| *field != "event");
            let exported = |field: &str| filing.get(field).unwrap_or(&filing["facts"][field]["value"]);
            shared.for_each(|(field, value)| assert_eq!(exported(field), value, "{field}"));
        }
        let why = kept.json("why Downloads/sowing.txt").remove(0);
        assert_eq!((&why["category"], &why["source"]), (&"garden".into(), &"owner".into()));

        for (word, source) in [("parsnips", "document"), ("quokka", "moment"), ("flowers", "speech")] {
            assert_eq!(kept.json(&format!("recall --words {word}"))[0]["source"], source);
        }
        let hit = kept.json("recall what I owe the power company").remove(0);
        assert!(hit["matched"] == "meaning" && hit["snippet"].to_string().contains("412 kWh"), "{hit}");

        let moment = kept.sheet("out", "moments").pop().unwrap();
        let shown = kept.json(&format!("journal show {}", moment["day"]));
        assert!(shown.iter().any(|entry| ["time", "title", "herald"].iter().all(|it| entry[it] == moment[it])));
        assert!(kept.run("journal show 2026-03-14").contains("flowers"));
        assert_eq!(kept.json("mission list")[0]["text"], "mend the fence");
        assert_eq!(kept.json("ask")[0]["text"], "where is the electricity invoice");
        assert!(kept.json("ask where are the parsnips")[0]["text"].to_string().contains("sowing.txt"));
        assert!(kept.run("ask quokka").contains("refused the connection"));
        assert!(kept.run("solstone status").contains("127.0.0.1:5015"));
        assert_eq!(kept.run("token").trim(), fs::read_to_string(kept.0.path("home/state/token")).unwrap().trim());
        kept.undo_brings_everything_back();
    }
}

#[test]
fn a_released_backup_restores_undo() {
    for release in releases() {
        let kept = Kept::of(&release);
        fs::write(kept.0.path("home/data/nisse.db"), "not a database, and long enough to be read as one").unwrap();
        assert!(kept.run("recall --words quokka").contains("quokka"));
        kept.undo_brings_everything_back();
    }
}

#[test]
fn released_migrations_never_change() {
    for release in releases() {
        let mut check = Command::new("sha256sum");
        check.arg("--check").arg(release.join("migrations.sha256"));
        succeed(check.current_dir(Path::new(CRATE).join("../store/src/migrations")));
    }
}

#[test]
fn released_commands_flags_settings_and_routes_remain() {
    let today = succeed(Command::new(Path::new(CRATE).join("../../scripts/public-names")).arg(NISSE));
    let today: BTreeSet<_> = today.lines().collect();
    for release in releases() {
        let released = fs::read_to_string(release.join("names.txt")).unwrap();
        for name in ["command nisse tidy --dry-run", "setting gate.idle_seconds", "route POST /api/undo"] {
            assert!(released.lines().any(|line| line == name), "{name} was not pinned");
        }
        assert_eq!(released.lines().filter(|name| !today.contains(name)).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn an_owner_who_was_told_that_chrome_is_left_out_is_asked_first() {
    for (was_on, is_included) in [(true, "false"), (false, "true")] {
        let kept = Kept::of(Path::new("0.1.0"));
        let file = kept.0.path("home/config.toml");
        nisse_settings::set(&file, "journal.enabled", &was_on.to_string()).unwrap();
        assert_eq!(kept.run("status").contains("Chrome's pages and all addresses are left out"), was_on);
        assert_eq!(kept.run("enable journal").contains("Chrome and its kin are left out"), was_on);
        assert_eq!(kept.run("config get privacy.accessibility").trim(), is_included);
        kept.run("config set privacy.accessibility true");
        assert!(!kept.run("status").contains("left out"));
    }
}
