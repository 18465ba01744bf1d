//! Recall over filed documents, with the real model; and the same through a real MCP client.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{NISSE, Scratch, eventually, sample, text};

fn filed() -> Scratch {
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
    for nothing in [&["volcano eruption"][..], &["fernhill", "--until", "yesterday"], &["fernhill", "--app", "x"]] {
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
fn the_official_python_client_calls_each_mcp_tool() {
    let scratch = filed();
    scratch.run(&["enable", "journal"]);
    scratch.save_screenshot("shot.png", &sample("receipt.png"));
    scratch.run(&["jobs", "run", "screenshots"]);
    let calls = json!([
        ["recall", { "query": "fernhill", "since": "1h", "limit": 1 }],
        ["timeline", { "day": "today" }],
        ["status", {}],
        ["recall", { "query": "?" }],
    ]);
    let manifest = env!("CARGO_MANIFEST_DIR");
    let mut client = Command::new(format!("{manifest}/../../target/tools/bin/python"));
    client.arg(format!("{manifest}/tests/mcp_client.py")).args([NISSE, &calls.to_string()]);
    let output = scratch.adopt(&mut client).output().expect("run scripts/setup test");
    assert!(output.status.success(), "{}", text(&output.stderr));
    let heard: Value = serde_json::from_slice(&output.stdout).unwrap();
    let tools: Vec<_> = heard["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| json!([tool["name"], tool["annotations"]["readOnlyHint"]]))
        .collect();
    assert_eq!(json!(tools), json!([["recall", true], ["status", true], ["timeline", true]]));
    let answer = |number: usize| &heard["answers"][number]["structuredContent"];
    assert!(place(&answer(0)["hits"][0]).contains("Fernhill"));
    assert_eq!(answer(1)["moments"][0]["title"], "shot.png");
    assert_eq!((&answer(2)["filed"], &answer(2)["journal"]["enabled"]), (&json!(6), &json!(true)));
    assert_eq!(heard["answers"][3]["isError"], true);
}
