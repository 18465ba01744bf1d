//! Turning pictures on, with the real model and without it.

use std::fs;

use nisse_models::pictures::PICTURE_MODEL;

use crate::support::{Scratch, text};

fn finding(scratch: &Scratch) -> String {
    let found = scratch.json_lines(&["doctor"]).into_iter().find(|finding| finding["check"] == "pictures").unwrap();
    format!("{} {}", found["level"].as_str().unwrap(), found["message"].as_str().unwrap())
}

#[test]
fn the_size_is_told_and_filing_goes_on_without_the_model() {
    let scratch = Scratch::new();
    assert!(finding(&scratch).starts_with("ok off"));
    let plan = scratch.run(&["setup", "--dry-run", "--no-service", "--enable", "pictures"]);
    assert!(plan.contains("Download the picture model (371 MB)"), "{plan}");
    let said = scratch.run(&["enable", "pictures"]);
    assert!(
        said.contains("Pictures are on.") && said.contains("371 MB") && said.contains("`nisse download`"),
        "{said}"
    );
    assert!(finding(&scratch).starts_with("warning") && finding(&scratch).contains("`nisse download`"));

    scratch.download("1.txt", "Invoice 1");
    let output = scratch.command(&["tidy", scratch.inbox.to_str().unwrap(), "--dry-run"]).output().unwrap();
    assert!(output.status.success() && text(&output.stderr).contains("pictures are not looked at"), "{output:?}");
    assert!(scratch.run(&["disable", "pictures"]).contains("Pictures are off."));
}

#[test]
fn the_doctor_runs_the_model_and_finds_damage() {
    let (scratch, model) = (Scratch::new(), PICTURE_MODEL.download(drop).unwrap());
    scratch.set("pictures.folder", model.to_str().unwrap());
    scratch.run(&["enable", "pictures"]);
    assert!(finding(&scratch).ends_with("matches its checksums, loads and runs"));

    let blank = scratch.path("blank");
    fs::create_dir(&blank).unwrap();
    scratch.set("pictures.folder", blank.to_str().unwrap());
    assert!(finding(&scratch).contains("pictures.folder does not hold the model"));
    for (name, size, _) in PICTURE_MODEL.files {
        fs::File::create(blank.join(name)).unwrap().set_len(*size).unwrap();
    }
    assert!(finding(&scratch).contains("does not match its checksum; replace it"));
}
