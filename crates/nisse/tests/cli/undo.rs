//! `nisse undo`, `digest` and `log`.

use std::fs;

use crate::support::{Scratch, files, sample, snapshot};

#[test]
fn undo_takes_back_one_file_the_last_run_or_everything() {
    let scratch = Scratch::new();
    let loose = || files(&scratch.inbox).into_iter().filter(|path| !path.contains('/')).collect::<Vec<_>>();
    for (name, content) in
        [("1.pdf", "invoice.pdf"), ("2.pdf", "paper.pdf"), ("3.pdf", "ticket.pdf"), ("4.md", "plan.md")]
    {
        scratch.download(name, sample(content));
    }
    scratch.tidy(&[]);
    scratch.download("5.txt", sample("recipe.txt"));
    scratch.tidy(&[]);

    scratch.run(&["undo"]);
    assert_eq!(loose(), ["5.txt"]);
    scratch.run(&["undo", "Downloads/sorted/work/Warehouse Move Project Plan.md"]);
    scratch.run(&["undo", "Downloads/1.pdf"]);
    scratch.run(&["undo", "How Mosses Survive Drying Out.pdf"]);
    assert_eq!(loose(), ["1.pdf", "2.pdf", "4.md", "5.txt"]);
    assert!(scratch.refused(&["undo", "1.pdf"]).contains("no filed file 1.pdf"));
    scratch.run(&["undo", "--all"]);
    assert_eq!(snapshot(&scratch.inbox).len(), 5, "sorted/ is gone too");
    assert!(scratch.json_lines(&["log"]).iter().map(|line| &line["state"]).eq(["undone"; 5]));
}

#[test]
fn undo_never_overwrites_and_says_what_it_could_not_restore() {
    let scratch = Scratch::new();
    for (name, content) in [("1.pdf", "invoice.pdf"), ("2.pdf", "paper.pdf"), ("3.pdf", "ticket.pdf")] {
        scratch.download(name, sample(content));
    }
    let reports = scratch.tidy(&[]);
    let newer = scratch.download("1.pdf", "a newer download");
    fs::remove_file(reports["2.pdf"]["to"].as_str().unwrap()).unwrap();

    let said = scratch.refused(&["undo"]);
    assert!(said.contains("another file is called 1.pdf") && said.contains("Out.pdf is no longer there"), "{said}");
    assert_eq!(fs::read_to_string(&newer).unwrap(), "a newer download");
    assert_eq!(fs::read(scratch.inbox.join("3.pdf")).unwrap(), sample("ticket.pdf"));
    assert_eq!(fs::read(scratch.inbox.join("1 (2).pdf")).unwrap(), sample("invoice.pdf"));
    assert_eq!(scratch.run(&["undo"]), "", "a deleted file does not keep its run open");
}

#[test]
fn the_digest_is_two_lines_about_its_period() {
    let scratch = Scratch::new();
    for name in ["invoice.pdf", "plan.md"] {
        scratch.download(name, sample(name));
    }
    scratch.download("bill.txt", format!("Invoice\nDate: {}\nAmount due 5.00", nisse_store::LocalTime::now().day()));
    scratch.tidy(&[]);
    assert_eq!(
        scratch.run(&["digest"]),
        "I filed 3 files in the last 24 hours (2 money, 1 work), saving you about 1 minute.\n\
         1 wants a look (1 about money); the rest can wait.\n"
    );
    assert!(scratch.run(&["digest", "--since", "3d"]).starts_with("I filed 3 files in the last 3d "));
    assert!(
        scratch.run(&["digest", "--since", "2999-01-01"]).starts_with("Nothing was filed since 2999-01-01 00:00.\n")
    );
    assert!(scratch.refused(&["digest", "--since", "01/02/2026"]).contains("a day like 2026-03-14"));
    assert_eq!(scratch.run(&["log", "-n", "2"]).lines().count(), 2);
}
