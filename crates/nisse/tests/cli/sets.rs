//! Files that need one another move together under their own names, or stay.

use std::fs;
use std::process::Command;

use crate::support::{Scratch, files, sample, snapshot, text};

/// Runs SQL on a database, and exits without closing it, so that its log stays beside it.
fn query(database: &std::path::Path, sql: &str) -> String {
    let script = "import os, sqlite3, sys\ndb = sqlite3.connect(sys.argv[1], isolation_level=None)\n\
        for sql in sys.argv[2].split(';'): rows = db.execute(sql).fetchall()\n\
        print(*(row[0] for row in rows), end='', flush=True)\nos._exit(0)";
    let output = Command::new("/usr/bin/python3").args(["-c", script]).arg(database).arg(sql).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout)
}

fn filed_at(scratch: &Scratch, name: &str) -> std::path::PathBuf {
    scratch.inbox.join(files(&scratch.inbox).into_iter().find(|path| path.ends_with(&format!("/{name}"))).unwrap())
}

#[test]
fn a_database_keeps_its_log_through_filing_correction_and_undo() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    let create = "pragma journal_mode=wal; create table cows(name); insert into cows values('Dagros')";
    query(&scratch.inbox.join("herd.db"), create);
    scratch.tidy(&[]);
    assert_eq!(query(&filed_at(&scratch, "herd.db"), "select * from cows"), "Dagros");
    scratch.run(&["correct", "herd.db", "work"]);
    query(&scratch.inbox.join("sorted/work/herd.db"), "insert into cows values('Litago')");
    scratch.run(&["undo"]);
    assert_eq!(query(&scratch.inbox.join("herd.db"), "select * from cows"), "Dagros Litago");

    assert_ne!(scratch.tidy(&[])["herd.db"]["category"], "junk");
    query(&filed_at(&scratch, "herd.db"), "pragma journal_mode=delete");
    assert_eq!(scratch.json_lines(&["undo"]).len(), 1);
}

#[test]
fn a_companion_that_is_written_after_filing_comes_back_too() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    query(&scratch.inbox.join("herd.db"), "create table cows(name)");
    scratch.download("scan.png", sample("receipt.png"));
    let receipt = std::path::PathBuf::from(scratch.tidy(&[])["scan.png"]["to"].as_str().unwrap());
    fs::write(receipt.with_extension("xmp"), "<rating>5</rating>").unwrap();
    fs::write(receipt.with_extension("txt"), "A note of my own").unwrap();
    query(&filed_at(&scratch, "herd.db"), "pragma journal_mode=wal; insert into cows values('Dagros')");
    scratch.run(&["undo"]);
    assert_eq!(query(&scratch.inbox.join("herd.db"), "select * from cows"), "Dagros");
    assert!(scratch.inbox.join("scan.xmp").exists() && receipt.with_extension("txt").exists());
}

#[test]
fn files_that_name_one_another_end_in_one_folder() {
    let scratch = Scratch::new();
    let sets: [&[(&str, &[u8])]; 3] = [
        &[
            ("barn.obj", b"mtllib paints.mtl\nv 0 0 0\n"),
            ("paints.mtl", b"map_Kd C:\\art\\IMG_1.png\n"),
            ("IMG_1.png", b"red"),
        ],
        &[("download.html", b"<html><h1>Our sheep</h1><img src=\"./IMG%202.jpg\">"), ("IMG 2.jpg", b"wool")],
        &[("level.neverheardof", b"\x00\x01\x07tiles.dat\x00"), ("tiles.dat", b"\x00\x02\x03\x04")],
    ];
    sets.concat().iter().for_each(|(name, content)| drop(scratch.download(name, content)));
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.download("download.txt", "Pay the bill in download.pdf, and see https://farm.example/IMG_1.png for paint.");
    let before = snapshot(&scratch.inbox);
    let reports = scratch.tidy(&[]);
    for set in sets {
        let folder = filed_at(&scratch, set[0].0).with_file_name("");
        assert!(set.iter().all(|(name, _)| folder.join(name).exists()), "{:?}", files(&scratch.inbox));
    }
    assert!(reports["download.pdf"]["to"].to_string().contains("money/2026-03-14 Fernhill"));
    assert_eq!(scratch.json_lines(&["undo", "download.txt"]).len(), 1);
    assert_eq!(scratch.json_lines(&["undo", "IMG_1.png"]).len(), 3);
    scratch.run(&["undo"]);
    assert!(snapshot(&scratch.inbox) == before);
}

#[test]
fn a_file_stays_with_what_cannot_move() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.inbox.join("maps")).unwrap();
    scratch.download("maps/straw bale.png", "straw");
    scratch
        .download("yard.gltf", r#"{"images": [{"uri": "maps/straw%20bale.png"}], "buffers": [{"uri": "mesh.bin"}]}"#);
    scratch.download("mesh.bin", [0, 1, 2]);
    fs::write(scratch.inbox.join("essay.md"), "Still being written. ![](chart.png)").unwrap();
    scratch.download("chart.png", sample("receipt.png"));
    scratch.download("tool-1.2.sh", "#!/bin/sh\n");
    std::os::unix::fs::symlink("tool-1.2.sh", scratch.inbox.join("latest")).unwrap();
    let reports = scratch.tidy(&[]);
    for (name, cause) in
        [("yard.gltf", "folder maps"), ("mesh.bin", "yard.gltf"), ("chart.png", "essay.md"), ("tool-1.2.sh", "latest")]
    {
        assert!(
            reports[name]["outcome"] == "skipped" && reports[name]["reason"].to_string().contains(cause),
            "{}",
            reports[name]
        );
    }

    let _daemon = scratch.daemon();
    scratch.await_status("/inboxes/0/left_alone", reports.len());
    assert!(!scratch.inbox.join("sorted").exists());
}

#[test]
fn a_set_whose_name_is_taken_goes_back_into_a_folder() {
    let scratch = Scratch::new();
    for content in ["first", "second"] {
        ["plot.shp", "plot.dbf"].iter().for_each(|name| drop(scratch.download(name, format!("{name} {content}"))));
        scratch.tidy(&[]);
    }
    scratch.run(&["undo", "--all"]);
    assert_eq!(files(&scratch.inbox), ["plot/plot.dbf", "plot/plot.shp", "plot.dbf", "plot.shp"]);
    assert_eq!(fs::read_to_string(scratch.inbox.join("plot/plot.dbf")).unwrap(), "plot.dbf first");
}

#[test]
fn a_file_that_needs_a_filed_one_waits_until_that_is_back() {
    let scratch = Scratch::new();
    scratch.set("filing.settle_seconds", "0");
    scratch.download("image1.png", sample("receipt.png"));
    scratch.tidy(&[]);
    scratch.download("barn.obj", "mtllib barn.mtl\nv 0 0 0\n");
    scratch.download("barn.mtl", "map_Kd image1.png\n");
    assert!(scratch.tidy(&[])["barn.mtl"]["reason"].to_string().contains("it needs image1.png"));
    scratch.run(&["undo", "image1.png"]);
    scratch.tidy(&[]);
    assert!(filed_at(&scratch, "barn.obj").with_file_name("image1.png").exists());
    assert!(!scratch.inbox.join("barn.obj").exists());
}

#[test]
fn a_set_that_an_earlier_version_parted_goes_back_whole() {
    let scratch = Scratch::new();
    query(
        &scratch.inbox.join("herd.db"),
        "pragma journal_mode=wal; create table cows(a); insert into cows values('Dagros')",
    );
    scratch.set("filing.settle_seconds", "0");
    scratch.tidy(&[]);
    let (log, apart) = (filed_at(&scratch, "herd.db-wal"), scratch.inbox.join("sorted/herd.db-wal"));
    fs::rename(&log, &apart).unwrap();
    let part = "UPDATE filings SET bundle = id, place = ? WHERE place = ?";
    let places = [&apart, &log].map(|path| path.as_os_str().as_encoded_bytes());
    assert_eq!(rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap().execute(part, places), Ok(1));
    scratch.run(&["undo", "herd.db"]);
    assert_eq!(query(&scratch.inbox.join("herd.db"), "select * from cows"), "Dagros");
}
