//! The first run: the settings file, and `nisse doctor`.

use std::fs;
use std::path::Path;

use crate::support::{Scratch, files};

#[test]
fn the_first_run_writes_a_commented_file_in_the_xdg_folders() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["config", "get", "gate.idle_seconds"]);
    let output =
        command.env_remove("NISSE_HOME").env_remove("XDG_DATA_HOME").env_remove("XDG_STATE_HOME").output().unwrap();
    assert_eq!(output.stdout, b"120\n");
    assert_eq!(fs::read_to_string(scratch.path(".config/nisse/config.toml")).unwrap(), nisse_settings::TEMPLATE);
    assert!(scratch.path(".local/share/nisse").is_dir());
}

#[test]
fn a_wrong_setting_stops_filing_and_not_undo() {
    let scratch = Scratch::new();
    assert!(
        scratch.refused(&["config", "set", "gate.idle_seconds", "-5"]).contains("gate.idle_seconds: invalid value")
    );
    assert!(scratch.refused(&["config", "get", "gate.nope"]).contains("no setting \"gate.nope\""));
    scratch.download("1.txt", "Notes");
    scratch.tidy(&[]);
    fs::write(scratch.path("home/config.toml"), "[filing]\n\nsettle_secs = 3\n").unwrap();
    for command in [&["tidy", "Downloads"][..], &["run"], &["doctor"]] {
        assert!(scratch.refused(command).contains("line 3: filing.settle_secs: unknown setting"), "{command:?}");
    }
    scratch.run(&["undo"]);
    assert_eq!(files(&scratch.inbox), ["1.txt"]);
}

#[test]
fn the_doctor_says_what_works_and_how_to_mend_the_rest() {
    let scratch = Scratch::new();
    let finding = |check: &str| {
        let found = scratch.json_lines(&["doctor"]).into_iter().find(|finding| finding["check"] == check).unwrap();
        format!("{} {}", found["level"].as_str().unwrap(), found["message"].as_str().unwrap())
    };
    assert!(finding("model").starts_with("ok") && finding("ocr").starts_with("ok"));
    assert!(finding("desktop").starts_with("warning none found"));
    scratch.set("filing.ocr_languages", "zzz");
    assert!(finding("ocr").contains("tesseract-ocr-zzz"));
    scratch.set("embedding.folder", "");
    assert!(finding("model").contains("`nisse download`"));
}

#[test]
fn the_settings_in_the_docs_are_right() {
    let docs = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs"));
    let pages = files(docs).into_iter().filter(|name| name.ends_with(".md")).map(|name| docs.join(name));
    let mut examples = 0;
    for page in pages {
        for example in fs::read_to_string(&page).unwrap().split("```toml\n").skip(1) {
            nisse_settings::Settings::parse(example.split("```").next().unwrap(), &page).unwrap();
            examples += 1;
        }
    }
    assert!(examples > 0);
}
