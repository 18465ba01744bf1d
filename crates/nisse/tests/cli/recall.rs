//! Recall over filed documents, with the real model.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, eventually, sample};

pub fn filed() -> Scratch {
    let scratch = Scratch::new();
    for name in ["invoice.pdf", "recipe.txt", "ticket.pdf", "plan.md", "rechnung.pdf"] {
        scratch.download(name, sample(name));
    }
    let long = format!(
        "Farm notes\n{}\nThe zeppelin is paid by card 4111 1111 1111 1111",
        "Milk the cows at dawn.\n".repeat(2000)
    );
    scratch.download("farm notes.txt", long);
    scratch.tidy(&[]);
    scratch
}

fn place(hit: &Value) -> &str {
    hit["path"].as_str().unwrap()
}

#[test]
fn documents_are_found_by_words_and_by_meaning() {
    let scratch = filed();
    let hit = scratch.json_lines(&["recall", "fernhill"]).remove(0);
    assert_eq!((&hit["source"], &hit["matched"]), (&json!("document"), &json!("words")));
    assert!(place(&hit).ends_with("money/2026-03-14 Fernhill Energy invoice.pdf") && hit["time"].is_string());

    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(
        scratch.json_lines(&["recall", "zeppelin"])[0]["snippet"].as_str().map(|text| &text[..39]),
        Some("The zeppelin is paid by card [redacted]")
    );
    assert_eq!(scratch.traces("4111 1111"), [""; 0]);
    for (query, file) in
        [("what I owe the power company", "Fernhill"), ("relocating our storage building", "work/plan.md")]
    {
        let hit = scratch.json_lines(&["recall", query]).remove(0);
        assert!(hit["matched"] == "meaning" && place(&hit).contains(file), "{hit}");
    }
    for nothing in [&["volcano eruption"][..], &["fernhill", "--until", "2025"], &["fernhill", "--app", "x"]] {
        assert_eq!(scratch.run(&[&["recall"], nothing].concat()), "", "{nothing:?}");
    }
    assert!(scratch.refused(&["recall", "*"]).contains("no letter or digit"));
    assert!(scratch.refused(&["recall", "a", "--since", "soon"]).contains("write a length of time"));
}

#[test]
fn the_index_follows_the_files() {
    let scratch = filed();
    let found = |word| scratch.json_lines(&["recall", "--words", word]).pop();
    let notes = place(&found("zeppelin").unwrap()).to_owned();
    let backup = fs::read(&notes).unwrap();
    fs::write(&notes, "The dirigible is sold").unwrap();
    scratch.run(&["jobs", "run", "upkeep"]);
    assert!(found("dirigible").is_some() && found("zeppelin").is_none());
    fs::remove_file(&notes).unwrap();
    assert!(scratch.run(&["jobs", "run", "upkeep"]).contains("1 deleted document"));
    fs::remove_file(place(&found("warehouse").unwrap())).unwrap();
    assert!(found("warehouse").is_none(), "a search does not wait for the upkeep");
    fs::write(&notes, backup).unwrap();
    scratch.run(&["jobs", "run", "upkeep"]);
    assert!(found("zeppelin").is_some(), "it has been restored");
    fs::write(&notes, "The balloon is up").unwrap();
    fs::write(scratch.path("home/data/captures"), "").unwrap();
    assert!(scratch.refused(&["jobs", "run", "upkeep"]).contains("captures"));
    assert!(found("balloon").is_some(), "a fault in capture's folder does not hold the index up");
    scratch.run(&["undo", "invoice.pdf"]);
    assert!(found("fernhill").is_none());
}

#[test]
fn a_forgotten_document_stays_out_and_can_still_be_put_back() {
    let scratch = filed();
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(scratch.json_lines(&["forget", "zeppelin"])[0]["documents"], 1);
    assert!(scratch.run(&["forget", "Fernhill Energy"]).contains("has its old name back"));
    ["upkeep", "index"].iter().for_each(|job| drop(scratch.run(&["jobs", "run", job])));
    assert_eq!((scratch.traces("zeppelin").len(), scratch.run(&["recall", "--words", "fernhill"])), (0, String::new()));
    assert_eq!(scratch.json_lines(&["undo"]).len(), 6);
}

#[test]
fn the_daemon_indexes_only_while_the_gate_is_open() {
    let scratch = filed();
    scratch.run(&["pause"]);
    let _daemon = scratch.daemon();
    eventually("the upkeep has run", || scratch.job("upkeep")["last_run"].as_object().map(drop));
    assert!(scratch.job("index")["last_run"].is_null());
    scratch.run(&["resume"]);
    let outcome =
        eventually("it has indexed", || scratch.job("index")["last_run"]["outcome"].as_str().map(str::to_owned));
    assert_eq!(outcome, "read 6 documents, and indexed 6 by meaning");
    scratch.await_status("/gate/state", "resting");
}

#[test]
fn a_typo_a_start_an_ending_or_a_part_still_finds_it() {
    let scratch = filed();
    for (query, file) in
        [("fernhil enrgy", "Fernhill"), ("electrici", "Fernhill"), ("wareh", "plan.md"), ("rechnungen", "Rechnung")]
    {
        let hit = scratch.json_lines(&["recall", "--words", query]).into_iter().next();
        assert!(hit.as_ref().is_some_and(|hit| place(hit).contains(file)), "{query}: {hit:?}");
    }
}

#[test]
fn a_paper_is_within_a_time_by_its_own_date() {
    let scratch = filed();
    let dates = |bounds: &[&str]| -> Vec<Value> {
        scratch
            .json_lines(&[&["recall", "--words", "fernhill"], bounds].concat())
            .iter()
            .map(|hit| hit["date"].clone())
            .collect()
    };
    assert_eq!(dates(&["--since", "2026-03", "--until", "2026-03-14"]), ["2026-03-14"]);
    assert_eq!([dates(&["--since", "1h"]), dates(&["--until", "2025"])], [[Value::Null; 0], []]);
    assert_eq!(
        scratch.json_lines(&["recall", "--words", "cows", "--since", "1h"]).len(),
        1,
        "notes go by when they came"
    );
}

#[test]
fn a_book_does_not_win_by_its_length_and_is_understood_to_its_end() {
    let scratch = Scratch::new();
    let filler = |from: usize| {
        (from..from + 150).map(|day| format!("On day {day} the crew mended sails and sang.\n")).collect::<String>()
    };
    let passage = "The surgeon pulled the aching tooth with pliers, and packed the gum with cloves.\n".repeat(8);
    let book = format!(
        "A Voyage\nThe boiler hissed.\n{}A warranty of fair winds.\n{}{passage}{}",
        filler(0),
        filler(200),
        filler(400)
    );
    scratch.download("voyage.txt", book);
    scratch.download("note.txt", "Heating\nThe boiler has a warranty of five years.");
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    assert!(scratch.json_lines(&["recall", "boiler warranty"])[0]["snippet"].to_string().contains("five years"));
    let hit = scratch.json_lines(&["recall", "Zahnarzt zieht einen Zahn"]).remove(0);
    assert!(place(&hit).to_lowercase().contains("voyage") && hit["matched"] == "meaning", "{hit}");
}
