//! `nisse tidy`: what is filed where, and what is left alone.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use crate::support::{Running, Scratch, files, sample, snapshot};

#[test]
fn the_demo_files_sixteen_messy_files() {
    let scratch = Scratch::new();
    let said = scratch.run(&["demo", "--no-page"]);
    let folder = fs::read_dir(scratch.root.path())
        .unwrap()
        .flatten()
        .find(|entry| entry.file_name().as_bytes().starts_with(b"nisse-demo"));
    assert_eq!(
        files(&folder.unwrap().path().join("Downloads/sorted")),
        [
            "code/2026-03-09 postgres checkpointer log.txt",
            "code/rotate_backups.sh",
            "duplicates/download (1).pdf",
            "junk/2026-03-10 You have WON a luxury cruise.eml",
            "junk/New Document.txt",
            "money/2026-02-23 Radhaus Lindenau Rechnung.pdf",
            "money/2026-02-27 Transactions.csv",
            "money/2026-03-07 Larkspur Grocers receipt.png",
            "money/2026-03-14 Fernhill Energy invoice.pdf",
            "personal/2026-04-18 Northline Rail e-ticket.pdf",
            "personal/2026-05-16 Grandma's birthday dinner.ics",
            "personal/かぼちゃの煮物.txt",
            "reference/How Mosses Survive Drying Out.pdf",
            "reference/Why Lighthouses Flash.html",
            "work/2026-03-05 Library Committee Meeting Minutes.docx",
            "work/Warehouse Move Project Plan.md",
        ]
    );
    assert!(
        said.contains("I filed 16 files in the last 24 hours (4 money,") && said.contains("None of it wants a look"),
        "{said}"
    );
    assert_eq!(scratch.status()["filed"], 0, "the demo has a ledger of its own");
}

#[test]
fn a_report_has_its_public_fields_and_a_dry_run_foretells_it() {
    let scratch = Scratch::new();
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.download("download (1).pdf", sample("invoice.pdf"));
    scratch.download("download (2).pdf", [sample("invoice.pdf"), b"\n".to_vec()].concat());
    let before = snapshot(&scratch.inbox);
    let foretold = scratch.tidy(&["--dry-run"]);
    assert_eq!(snapshot(&scratch.inbox), before);
    assert_eq!(scratch.tidy(&[]), foretold);

    let mut report = foretold["download.pdf"].clone();
    assert!(report["confidence"].take().as_f64().unwrap() > 0.8);
    let expected = serde_json::json!({
        "from": scratch.inbox.join("download.pdf"),
        "to": scratch.inbox.join("sorted/money/2026-03-14 Fernhill Energy invoice.pdf"),
        "outcome": "filed", "reason": null, "category": "money", "title": "Fernhill Energy invoice",
        "summary": "Invoice from Fernhill Energy, dated 2026-03-14",
        "confidence": null, "needs_look": false, "source": "embedded",
        "kind": "invoice", "party": "Fernhill Energy", "date": "2026-03-14", "due": "2026-03-28", "total": "87.89",
        "currency": "GBP", "number": "FE-20417",
    });
    assert_eq!(report, expected);
    assert_eq!(foretold["download (1).pdf"]["outcome"], "duplicate");
    assert!(foretold["download (2).pdf"]["to"].as_str().unwrap().ends_with("invoice (2).pdf"));
}

#[test]
fn it_says_what_it_left_alone_and_why() {
    let scratch = Scratch::new();
    scratch.set("filing.ignore", "KEEP-*");
    scratch.set("filing.min_age", "30m");
    let cases = [
        (".hidden", "hidden"),
        ("film.mkv.crdownload", "partial"),
        ("film.srt", "belongs with film.mkv.crdownload"),
        ("a.pdf.part", "partial"),
        ("notes.odt", "locked"),
        (".~lock.notes.odt#", "hidden"),
        ("keep-this.txt", "filing.ignore"),
        ("page.html", "saved page"),
        ("open.txt", "open in sleep"),
    ];
    cases.iter().for_each(|(name, _)| drop(scratch.download(name, name)));
    scratch.download("a.pdf", "");
    fs::write(scratch.inbox.join("new.txt"), "just written").unwrap();
    let recent = scratch.download("recent.txt", "ten minutes old");
    File::open(recent)
        .unwrap()
        .set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(600))
        .unwrap();
    fs::create_dir(scratch.inbox.join("page_files")).unwrap();
    std::os::unix::fs::symlink("open.txt", scratch.inbox.join("link.txt")).unwrap();
    assert!(Command::new("mkfifo").arg(scratch.inbox.join("pipe")).status().unwrap().success());
    let _reader =
        Running::start(Command::new("sleep").arg("600").stdin(File::open(scratch.inbox.join("open.txt")).unwrap()));

    let before = snapshot(&scratch.inbox);
    let reports = scratch.tidy(&[]);
    let others = [
        ("a.pdf", "partial"),
        ("new.txt", "settle_seconds"),
        ("recent.txt", "min_age"),
        ("page_files", "folder"),
        ("link.txt", "symlink"),
        ("pipe", "special"),
    ];
    for (name, reason) in cases.into_iter().chain(others) {
        assert_eq!(reports[name]["outcome"], "skipped", "{name}");
        assert!(reports[name]["reason"].as_str().unwrap().contains(reason), "{}", reports[name]);
    }
    assert_eq!(snapshot(&scratch.inbox), before);
}

#[test]
fn companions_move_together_under_their_own_names() {
    let scratch = Scratch::new();
    for round in ["first", "second"] {
        for name in ["download.iso", "download.iso.sig"] {
            scratch.download(name, format!("{round} {name}"));
        }
        scratch.tidy(&[]);
    }
    let filed = files(&scratch.inbox.join("sorted"));
    let within: Vec<&str> = filed.iter().map(|path| path.split_once('/').unwrap().1).collect();
    assert_eq!(within, ["download/download.iso", "download/download.iso.sig", "download.iso", "download.iso.sig"]);
    scratch.run(&["undo", &format!("Downloads/sorted/{}", filed[1])]);
    assert_eq!(files(&scratch.inbox)[..2], ["download.iso", "download.iso.sig"]);
}

#[test]
fn a_copy_is_a_duplicate_only_while_the_original_is_there_unchanged() {
    let scratch = Scratch::new();
    let outcome = || {
        scratch.download("attachment.md", sample("plan.md"));
        let report = scratch.tidy(&[]).remove("attachment.md").unwrap();
        (report["outcome"].as_str().unwrap().to_owned(), report["to"].as_str().unwrap().to_owned())
    };
    let (_, original) = outcome();
    assert_eq!(
        outcome(),
        ("duplicate".to_owned(), format!("{}/sorted/duplicates/attachment.md", scratch.inbox.display()))
    );
    fs::write(&original, "edited").unwrap();
    let (second, place) = outcome();
    assert_eq!((second.as_str(), fs::read_to_string(original).unwrap().as_str()), ("filed", "edited"));
    fs::remove_file(place).unwrap();
    assert_eq!(outcome().0, "filed");
}

#[test]
fn large_files_that_differ_in_one_unsampled_byte_are_both_filed() {
    let scratch = Scratch::new();
    let mut content = vec![7; 8 << 20];
    scratch.download("one.iso", &content);
    content[2 << 20] = 8;
    scratch.download("other.iso", &content);
    assert!(scratch.tidy(&[]).values().all(|report| report["outcome"] == "filed"));
}

#[test]
fn odd_names_times_and_permissions_survive_another_filesystem_and_undo() {
    let scratch = Scratch::new();
    let far = tempfile::tempdir_in("/dev/shm").unwrap();
    assert_ne!(far.path().metadata().unwrap().dev(), scratch.inbox.metadata().unwrap().dev());
    scratch.run(&["rules", "add", "work", "--name", "*.md"]);
    let long = format!("{}.md", "é".repeat(126));
    for (number, name) in
        [b"caf\xe9 \xff notes.md", &b"-rf \n\x1b[2J $(plan).md"[..], long.as_bytes()].into_iter().enumerate()
    {
        let path = scratch.download(OsStr::from_bytes(name), [sample("plan.md"), vec![b'\n'; number]].concat());
        fs::set_permissions(path, Permissions::from_mode(0o751)).unwrap();
    }
    let before = snapshot(&scratch.inbox);
    let said = scratch.run(&["tidy", "Downloads", "--into", far.path().to_str().unwrap()]);
    assert!(said.lines().count() == 3 && !said.contains('\x1b'), "{said:?}");
    assert_eq!(snapshot(&far.path().join("work")), before);
    assert!(files(&scratch.inbox).is_empty());
    // As FAT would show it.
    fs::set_permissions(far.path().join("work").join(long), Permissions::from_mode(0o777)).unwrap();
    scratch.run(&["undo"]);
    assert_eq!(snapshot(&scratch.inbox), before);
    assert!(snapshot(far.path()).is_empty());
}

#[test]
fn a_damaged_file_goes_by_its_name_and_wants_a_look() {
    let scratch = Scratch::new();
    scratch.download("Electricity invoice March.pdf", &sample("invoice.pdf")[..60]);
    scratch.download("download.docx", [0x9c; 500]);
    let reports = scratch.tidy(&[]);
    assert!(
        reports["Electricity invoice March.pdf"]["to"]
            .as_str()
            .unwrap()
            .ends_with("money/Electricity invoice March.pdf")
    );
    for report in reports.values() {
        assert_eq!((&report["outcome"], &report["needs_look"]), (&"filed".into(), &true.into()));
        assert!(report["reason"].as_str().unwrap().contains("damaged") && report["confidence"].as_f64() < Some(0.5));
    }
}

#[test]
fn without_the_model_keywords_serve_and_the_ledger_says_so() {
    let scratch = Scratch::new();
    scratch.set("embedding.folder", "");
    scratch.download("download.pdf", sample("rechnung.pdf"));
    scratch.download("attachment.txt", sample("recipe.txt"));
    let reports = scratch.tidy(&[]);
    assert_eq!([&reports["download.pdf"]["category"], &reports["attachment.txt"]["category"]], ["money", "personal"]);
    assert!(scratch.json_lines(&["log"]).iter().map(|line| &line["source"]).eq(["fallback"; 2]));
}

#[test]
fn secrets_reach_neither_a_name_nor_the_database() {
    let scratch = Scratch::new();
    scratch.download(
        "download.txt",
        "Card 4111 1111 1111 1111\nPlease charge card 4111111111111111 for the room that we booked.\n",
    );
    let report = scratch.tidy(&[]).remove("download.txt").unwrap();
    assert!(!report.to_string().contains("1111"), "{report}");
    for (path, (_, content)) in snapshot(&scratch.path("home")) {
        assert!(
            !String::from_utf8_lossy(&content.map(|(_, bytes)| bytes).unwrap_or_default()).contains("1111 1111"),
            "{path:?}"
        );
    }
}

#[test]
fn a_filed_folder_is_not_filed_again_and_a_wrong_one_is_named() {
    let scratch = Scratch::new();
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.tidy(&[]);
    assert!(scratch.run(&["tidy", "Downloads/sorted/money"]).contains("already filed"));
    assert!(scratch.refused(&["tidy", "Nowhere"]).contains("cannot open Nowhere"));
}

#[test]
fn a_late_volume_keeps_its_name_and_joins_the_first() {
    let scratch = Scratch::new();
    scratch.download("download.part1.rar", "Lorem ipsum dolor sit amet, consectetur adipiscing elit.");
    scratch.tidy(&[]);
    scratch.run(&["correct", "download.part1.rar", "work"]);
    scratch.download("download.part2.rar", sample("paper.pdf"));
    scratch.tidy(&[]);
    assert_eq!(files(&scratch.inbox), ["sorted/work/download.part1.rar", "sorted/work/download.part2.rar"]);
}
