//! The chat model in filing.

use std::process::Command;

use serde_json::{Value, json};

use crate::desktops::inside;
use crate::servers::{Act, shared_server, stand_in, tiny_gguf, with_servers};
use crate::support::{Running, Scratch, descendants, eventually, files, sample, stat_field};

fn verdict(category: &str, title: &str) -> Act {
    Act::Say(
        json!({ "category": category, "title": title, "summary": "word ".repeat(30), "confidence": 7000 }).to_string(),
    )
}

#[test]
fn whatever_the_model_says_is_clamped_or_the_built_in_verdict_stands() {
    let wrapped = |before: &str, after: &str| {
        Act::Say(format!(
            r#"{before}{{"category": " MONEY", "title": "Fernhill bill", "summary": "A bill", "confidence": 0.9}}{after}"#
        ))
    };
    let built_in = "money/2026-03-14 Fernhill Energy invoice.pdf";
    let cases = [
        (wrapped("Sure!\n```json\n", "\n```"), "money/2026-03-14 Fernhill bill.pdf", "agrees"),
        (wrapped(r#"<think>{"category": "junk"}</think>"#, ""), "money/2026-03-14 Fernhill bill.pdf", "agrees"),
        (verdict("money", "../../a/b c d e f g h"), "money/2026-03-14 a b c d e f.pdf", "agrees"),
        (verdict("money", "Bill for 9999 pounds"), built_in, "agrees"),
        (verdict("junk", ""), "junk/2026-03-14 Fernhill Energy invoice.pdf", "is sure that it is money"),
        (verdict("../../elsewhere", "x"), built_in, "a category that does not exist"),
        (Act::Say("It looks like an invoice to me.".into()), built_in, "held no verdict"),
        (Act::Say(String::new()), built_in, "was empty"),
        (Act::Status(429), built_in, "HTTP 429"),
        (Act::Status(500), built_in, "HTTP 500"),
        (Act::Status(307), built_in, "HTTP 307"),
        (Act::Babble, built_in, "ran past 64 KiB"),
        (Act::Hang, built_in, "no answer in 3 s"),
    ];
    for (act, place, ground) in cases {
        let scratch = Scratch::new();
        scratch.set("model.timeout_seconds", if matches!(act, Act::Hang) { "3" } else { "120" });
        let _told = stand_in(&scratch, vec![act]);
        scratch.download("1.pdf", sample("invoice.pdf"));
        let report = scratch.tidy(&["--model", "stand-in"]).remove("1.pdf").unwrap();
        assert_eq!(files(&scratch.inbox), [format!("sorted/{place}")]);
        assert!(scratch.run(&["why", "1.pdf"]).contains(ground), "{ground}");
        let used = ground.contains("agrees") || ground.contains("sure");
        assert_eq!(report["source"], if used { "chat" } else { "embedded" });
        assert!(report["summary"].as_str().unwrap().split(' ').count() <= 12);
        assert_eq!(report["confidence"].as_f64() < Some(0.5), place.starts_with("junk"), "{report}");
    }
}

#[test]
fn thinking_is_turned_off_and_a_server_that_refuses_the_options_is_asked_without() {
    let scratch = Scratch::new();
    let told = stand_in(&scratch, vec![Act::Status(400), Act::Status(400), verdict("money", "Fernhill bill")]);
    scratch.download("1.pdf", sample("invoice.pdf"));
    assert_eq!(scratch.tidy(&["--model", "stand-in"])["1.pdf"]["source"], "chat");
    let asked: Vec<Value> = told.try_iter().collect();
    assert_eq!(
        asked.iter().map(|body| body["reasoning_effort"].as_str()).collect::<Vec<_>>(),
        [Some("none"), Some("low"), None]
    );
    assert_eq!(asked[0]["chat_template_kwargs"], json!({ "enable_thinking": false }));
    assert_eq!(asked[2]["max_tokens"], asked[0]["max_tokens"].as_u64().unwrap() + 1024);
}

#[test]
fn a_server_that_wants_a_key_is_given_the_one_in_the_file() {
    let scratch = Scratch::new();
    let _server = shared_server(&scratch, false, &["--model", &tiny_gguf(), "--api-key", "open-sesame"]);
    let file = scratch.download("1.pdf", sample("invoice.pdf"));
    scratch.set("model.name", "tiny");
    let why = || scratch.run(&["why", file.to_str().unwrap()]);
    eventually("the model is loaded", || why().contains("HTTP 401").then_some(()));
    scratch.set("model.key_file", scratch.path("key").to_str().unwrap());
    std::fs::write(scratch.path("key"), "two\nlines").unwrap();
    assert!(why().contains("must hold the key and nothing else"));
    std::fs::write(scratch.path("key"), "open-sesame\r\n").unwrap();
    let said = why();
    assert!(!said.contains("HTTP") && !said.contains("its key"), "{said}");
    assert_eq!(scratch.traces("open-sesame"), [""; 0]);
}

#[test]
fn a_fact_that_the_model_points_to_counts_if_it_stands_in_the_text() {
    let scratch = Scratch::new();
    let answer = json!({ "category": "money", "title": "Fence invoice", "date": "3 March 2026", "total": "99.00" });
    let _told = stand_in(&scratch, vec![Act::Say(answer.to_string())]);
    let text = "Invoice\nInvoice no. 7\nFor the fence that we put up along the lane on 3 March 2026 we ask £120.00, or £60.50 twice.";
    scratch.download("1.txt", text);
    let report = scratch.tidy(&["--model", "stand-in"]).remove("1.txt").unwrap();
    assert_eq!([&report["date"], &report["total"]], [&json!("2026-03-03"), &Value::Null]);
    assert_eq!(files(&scratch.inbox), ["sorted/money/2026-03-03 Fence invoice.txt"]);
    assert!(scratch.run(&["why", "1.txt"]).contains("pointed out its date"));
}

#[test]
fn a_request_is_streamed_constrained_redacted_and_made_only_when_wanted() {
    let scratch = Scratch::new();
    let told = stand_in(&scratch, (0..9).map(|_| Act::Status(500)).collect());
    for number in 0..5 {
        scratch.download(
            format!("{number}.txt"),
            format!("Invoice {number}\nAmount due 5.00\nVAT 1.00\nTotal paid by card 4111 1111 1111 1111"),
        );
    }
    scratch.tidy(&["--dry-run"]);
    scratch.set("model.files", "doubtful");
    scratch.tidy(&["--dry-run", "--model", "m"]);
    scratch.set("model.files", "all");
    scratch.tidy(&["--dry-run", "--model", "m:cloud"]);
    assert!(told.try_recv().is_err(), "no name, no doubt, or no leave to send text away");

    scratch.tidy(&["--dry-run", "--model", "m"]);
    let requests: Vec<Value> = told.try_iter().collect();
    assert_eq!(requests.len(), 3, "a failing server is soon left in peace");
    let request = &requests[0];
    assert_eq!(
        (&request["model"], &request["stream"], &request["temperature"]),
        (&"m".into(), &true.into(), &0.into())
    );
    assert_eq!(
        request["response_format"]["json_schema"]["schema"]["properties"]["category"]["enum"],
        json!(nisse_settings::BUILT_IN)
    );
    assert!(request["messages"][1]["content"].as_str().unwrap().ends_with("by card [redacted]"));
    assert_eq!(scratch.status()["bytes_uploaded"], 0);

    scratch.set("model.allow_remote", "true");
    scratch.tidy(&["--dry-run", "--model", "m:cloud"]);
    assert_eq!(
        scratch.status()["bytes_uploaded"],
        told.try_iter().map(|request| request.to_string().len()).sum::<usize>()
    );
}

#[test]
fn a_yield_drops_the_request_to_a_shared_server_and_it_is_made_again() {
    let scratch = Scratch::new();
    let told = stand_in(&scratch, vec![Act::Hang, verdict("work", "Moving the warehouse")]);
    scratch.set("model.name", "stand-in");
    scratch.download("1.md", sample("plan.md"));
    let _daemon = scratch.daemon();
    eventually("it asks", || told.try_recv().ok());
    scratch.run(&["pause"]);
    assert_eq!(eventually("it hangs up", || told.try_recv().ok()), "hung up");
    scratch.run(&["resume"]);
    scratch.await_status("/filed", 1);
    assert_eq!(files(&scratch.inbox), ["sorted/work/Moving the warehouse.md"]);
}

fn assert_the_model_answered(scratch: &Scratch) {
    scratch.await_status("/filed", 1);
    let why = scratch.json_lines(&["why", "1.md"]).remove(0);
    assert_eq!(why["source"], "chat", "{why}");
}

#[test]
fn real_shared_servers_answer_and_their_cpu_counts_as_ours() {
    for ollama in [false, true] {
        let scratch = Scratch::alone();
        let _server = shared_server(&scratch, ollama, &["--model", &tiny_gguf()]);
        scratch.set("model.name", "tiny");
        eventually("it is ready", || scratch.run(&["doctor"]).contains("tiny answers").then_some(()));

        // Were its CPU foreign, each request would close the gate and be dropped, and nothing would be filed.
        scratch.set("gate.max_other_cores", "0.7");
        scratch.download("1.md", sample("plan.md"));
        let _daemon = scratch.daemon();
        eventually("it is filed", || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            (!scratch.inbox.join("1.md").exists()).then_some(())
        });
        assert_the_model_answered(&scratch);
    }
}

fn a_managed_server_freezes_on_input_and_then_finishes(scratch: &Scratch, server: &str, name: &str) {
    for (key, value) in
        [("model.server", server), ("model.name", name), ("gate.idle_seconds", "3"), ("model.timeout_seconds", "600")]
    {
        scratch.set(key, value);
    }
    scratch.download("1.md", sample("plan.md").repeat(4));
    let daemon =
        Running::start(with_servers(&mut scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"])));
    let command_line = |pid: &u32| std::fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let thinker = eventually("the model is at work on the request", || {
        let family = descendants(daemon.0.id());
        let asked = family.iter().any(|pid| command_line(pid).ends_with("worker\0chat\0"));
        let has_worked = |pid: &u32| stat_field(*pid, 11).and_then(|ticks| ticks.parse().ok()) > Some(70u32);
        family.into_iter().find(|pid| asked && command_line(pid).contains("--model") && has_worked(pid))
    });
    assert!(Command::new("xdotool").args(["key", "shift"]).status().unwrap().success());
    assert!(scratch.await_frozen(&daemon).contains(&thinker));
    assert!(scratch.inbox.join("1.md").exists());

    assert_the_model_answered(scratch);
    assert!(descendants(daemon.0.id()).contains(&thinker), "the same process finished the answer");
    drop(daemon);
    eventually("it has gone with the daemon", || stat_field(thinker, 0).is_none_or(|state| state == "Z").then_some(()));
}

#[test]
fn managed_llama_server() {
    inside("x11", "chat::managed_llama_server")
        .inspect(|scratch| a_managed_server_freezes_on_input_and_then_finishes(scratch, "llama-server", &tiny_gguf()));
}

#[test]
fn managed_ollama() {
    inside("x11", "chat::managed_ollama")
        .inspect(|scratch| a_managed_server_freezes_on_input_and_then_finishes(scratch, "ollama", "tiny"));
}

#[test]
fn a_managed_server_that_cannot_start_is_explained() {
    let scratch = Scratch::new();
    scratch.set("model.server", "llama-server");
    scratch.set("model.name", "gemma3:4b");
    assert!(scratch.run(&["doctor"]).contains("must be the whole path of a GGUF file"));
    scratch.download("1.md", sample("plan.md"));
    assert_eq!(scratch.tidy(&[])["1.md"]["source"], "embedded");
}

#[test]
fn the_doctor_takes_an_empty_reply_for_no_answer() {
    let scratch = Scratch::new();
    scratch.set("model.name", "thinker");
    stand_in(&scratch, vec![Act::Say(" ".to_owned()), Act::Say("{}".to_owned())]);
    assert!(scratch.run(&["doctor"]).contains("its reply was empty"));
    assert!(scratch.run(&["doctor"]).contains("thinker answers"));
}
