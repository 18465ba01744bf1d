//! `nisse mcp`, through the official Python client.

use std::process::Command;

use serde_json::{Value, json};

use crate::recall::filed;
use crate::support::{NISSE, Scratch, sample, snapshot, text};

/// The tools' names, and the answers.
fn call(scratch: &Scratch, options: &[&str], calls: Value) -> (Vec<String>, Vec<Value>) {
    let manifest = env!("CARGO_MANIFEST_DIR");
    let mut client = Command::new(format!("{manifest}/../../target/tools/bin/python"));
    client.arg(format!("{manifest}/tests/mcp_client.py")).args([NISSE, &calls.to_string()]).args(options);
    let output = scratch.adopt(&mut client).output().expect("run scripts/setup test");
    assert!(output.status.success(), "{}", text(&output.stderr));
    let heard: Value = serde_json::from_slice(&output.stdout).unwrap();
    let tools = heard["tools"].as_array().unwrap();
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let answer =
        |answer: &Value| if answer["isError"] == true { json!("refused") } else { answer["structuredContent"].clone() };
    let names = tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned());
    (names.collect(), heard["answers"].as_array().unwrap().iter().map(answer).collect())
}

fn with_a_journal() -> Scratch {
    let scratch = filed();
    scratch.run(&["enable", "journal"]);
    scratch.save_screenshot("shot.png", &sample("receipt.png"));
    scratch.run(&["jobs", "run", "screenshots"]);
    scratch.run(&["project", "add", "Barn"]);
    scratch.run(&[
        "project",
        "log",
        "Barn",
        "--from",
        "2026-03-02T09:00",
        "--to",
        "2026-03-02T11:00",
        "--note",
        "Roof",
    ]);
    scratch
}

#[test]
fn each_tool_answers_and_none_writes() {
    let scratch = with_a_journal();
    let id = scratch.json_lines(&["list", "--party", "fernhill"])[0]["id"].clone();
    // Any other search would note that this has gone, and index what waits.
    std::fs::remove_file(scratch.inbox.join("sorted/work/plan.md")).unwrap();
    let written = || ["home/data", "home/state", "Downloads"].map(|folder| snapshot(&scratch.path(folder)));
    let before = written();
    let calls = json!([
        ["recall", { "query": "fernhill", "since": "2026", "limit": 1 }],
        ["timeline", { "day": "today" }],
        ["status", {}],
        ["read_document", { "id": id }],
        ["list_papers", { "party": "fernhill" }],
        ["time_report", { "day": "2026-03-02" }],
        ["standup", { "day": "2026-03-02" }],
        ["recall", { "query": "warehouse", "words_only": true }],
        ["list_papers", {}],
        ["recall", { "query": "?" }],
        ["read_document", { "id": id, "page": 2 }],
    ]);
    let (tools, answers) = call(&scratch, &[], calls);
    assert_eq!(tools, ["list_papers", "read_document", "recall", "standup", "status", "time_report", "timeline"]);
    assert_eq!((&answers[0]["hits"][0]["id"], &answers[1]["moments"][0]["title"]), (&id, &json!("shot.png")));
    assert_eq!((&answers[2]["filed"], &answers[2]["journal"]["enabled"]), (&json!(6), &json!(true)));
    assert!(answers[3]["pages"] == 1 && answers[3]["text"].to_string().contains("FE-20417"), "{}", answers[3]);
    assert_eq!(answers[4]["papers"][0]["date"], "2026-03-14");
    assert_eq!((&answers[5]["projects"][0]["project"], &answers[5]["seconds"]), (&json!("Barn"), &json!(7200)));
    assert!(answers[6]["text"].to_string().contains("Roof"));
    assert_eq!((&answers[7]["hits"], &answers[9], &answers[10]), (&json!([]), &json!("refused"), &json!("refused")));
    assert!(written() == before, "a tool wrote something");
}

#[test]
fn the_owner_can_offer_only_the_documents_or_only_the_journal() {
    let scratch = with_a_journal();
    let search = |words: &str| json!(["recall", { "query": words, "words_only": true }]);
    let calls =
        || json!([search("fernhill"), search("total"), ["recall", { "query": "fernhill", "documents_only": true }]]);
    let counts = |answers: &[Value]| [0, 1].map(|number| answers[number]["hits"].as_array().unwrap().len());
    let (tools, answers) = call(&scratch, &["--only", "documents"], calls());
    assert_eq!((tools.join(" ").as_str(), counts(&answers)), ("list_papers read_document recall", [1, 0]));
    let (tools, answers) = call(&scratch, &["--only", "journal"], calls());
    assert_eq!((tools.join(" ").as_str(), counts(&answers)), ("recall standup time_report timeline", [0, 1]));
    assert_eq!(answers[2], "refused");
}
