//! Chat: from the facts alone, with a stand-in for chosen replies and faults, and with a real server.

use serde_json::{Value, json};

use crate::bridge::Guest;
use crate::servers::{Act, shared_server, stand_in, tiny_gguf};
use crate::support::{Running, Scratch, eventually, sample};

const REFUND: &str = "Which account does the tax refund go to?";

fn filed() -> Scratch {
    let scratch = Scratch::new();
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.download("a.md", sample("plan.md"));
    scratch.download("2025 tax.txt", "Tax return\nIncome tax due 5.00\nRefund account: zeppelin 7");
    scratch.tidy(&[]);
    scratch
}

fn ask(scratch: &Scratch, question: &str) -> Value {
    scratch.json_lines(&["ask", question]).remove(0)
}

/// As the figure's chat box asks, so that the answer goes to the balloon. It needs the daemon.
pub fn ask_aloud(scratch: &Scratch, question: &str) -> Value {
    let daemon = nisse_service::Client::new(nisse_settings::Paths::under(&scratch.path("home")));
    let question = nisse_service::operations::Question { text: question.to_owned(), conversation: None, quiet: false };
    daemon.ask_for(&question).unwrap()
}

#[test]
fn with_no_model_the_answer_is_the_best_facts_and_names_them() {
    let scratch = filed();
    for (question, source, fact) in [
        (
            "Where did my Fernhill PDF go?",
            "document",
            "download.pdf is now “2026-03-14 Fernhill Energy invoice.pdf”, in the folder “money”.",
        ),
        ("Where did my electricity bill go?", "document", "Fernhill Energy invoice.pdf"),
        ("Where is the warehouse disk?", "document", "a.md is now"),
        ("What did I do with the Fernhill invoice?", "document", "download.pdf"),
        ("How hot is the CPU?", "vitals", "GB free of"),
        ("What did you file?", "ledger", "I filed 3 files"),
        ("What was I doing on Tuesday afternoon?", "timeline", "The journal holds nothing "),
    ] {
        let answer = ask(&scratch, question);
        assert!(
            answer["sources"][0]["source"] == source && answer["text"].as_str().unwrap().contains(fact),
            "{answer}"
        );
    }
    assert!(scratch.run(&["ask", "volcano eruption"]).starts_with("I don't know. I found nothing"));
    scratch.run(&["undo", "download.pdf"]);
    assert!(
        scratch
            .run(&["ask", "--conversation", "other", "where is fernhill"])
            .starts_with("download.pdf was filed, and then put back")
    );
    assert_eq!([&["ask"][..], &["ask", "-c", "other"]].map(|words| scratch.json_lines(words).len()), [16, 2]);
    assert!(scratch.refused(&["ask", "-c", "a/b", "hello"]).contains("conversation's name"));
}

#[test]
fn an_answer_reaches_the_balloon_but_not_the_bridge_token_and_can_be_forgotten() {
    let scratch = filed();
    let (_daemon, guest) = (scratch.daemon(), Guest(&scratch));
    assert!(ask(&scratch, REFUND)["text"].as_str().unwrap().contains("zeppelin"));
    assert_eq!(scratch.json_lines(&["character", "state"])[0]["queued"], json!([]), "a terminal shows its own answers");
    let answer = ask_aloud(&scratch, REFUND);
    let queued = scratch.json_lines(&["character", "state"])[0]["queued"][0].clone();
    assert!(queued["text"].to_string().contains("zeppelin") && queued["opens"] == answer["id"], "{queued}");
    let told = || [guest.get("state"), guest.get("next")].map(|answer| answer.to_string().contains("zeppelin"));
    assert_eq!(told(), [false; 2]);
    assert!(
        ask_aloud(&scratch, "volcano").to_string().contains("nothing")
            && !guest.get("state").to_string().contains("nothing")
    );
    scratch.set("character.share_with_bridge", "true");
    assert_eq!(told(), [true; 2]);
    scratch.run(&["correct", "2025 tax.txt", "junk"]);
    assert_eq!(scratch.json_lines(&["forget", "zeppelin"])[0]["messages"], 2);
    assert_eq!(scratch.traces("zeppelin"), [""; 0]);
}

#[test]
fn a_model_is_believed_only_within_the_facts_and_its_errors_stay_out_of_the_balloon() {
    let scratch = filed();
    let say = |text: &str| Act::Say(text.to_owned());
    let _told = stand_in(
        &scratch,
        vec![say("It is under money."), say("You paid 987 pounds."), say("As I said."), Act::Status(500), Act::Hang],
    );
    for (key, value) in [("model.name", "big:cloud"), ("model.allow_remote", "true"), ("gate.idle_seconds", "86400")] {
        scratch.set(key, value);
    }
    let (_daemon, guest) = (scratch.daemon(), Guest(&scratch));
    let answers =
        [REFUND, "where is fernhill", "really?", "where is fernhill"].map(|question| ask_aloud(&scratch, question));
    assert_eq!(answers.each_ref().map(|answer| answer["speaker"].clone()), ["model", "nisse", "model", "nisse"]);
    assert!(
        answers[1]["note"].to_string().contains("not in the facts")
            && answers[3]["note"].to_string().contains("HTTP 500")
    );
    let balloon = scratch.run(&["character", "state"]);
    assert!(
        balloon.contains("It is under money. From: ") && !balloon.contains("500 (") && !balloon.contains("pounds"),
        "{balloon}"
    );

    let forgotten = scratch.json_lines(&["forget", "zeppelin"]).remove(0);
    assert_eq!(forgotten["uploaded"][0]["what"], "chat");
    assert!(!scratch.run(&["ask"]).contains("As I said"), "the model had seen the forgotten answer");
    let _asking = Running::start(&mut scratch.command(&["ask", "hello"]));
    eventually("the balloon is told", || (guest.get("next")["stage"] == json!("thinking")).then_some(()));
}

#[test]
fn a_model_is_shown_whole_passages_and_facts_and_may_quote_them() {
    let scratch = Scratch::new();
    let lines: String = (1..9).map(|line| format!("Heuballen Sorte {line}, gepresst und geliefert\n")).collect();
    scratch
        .download("a.txt", format!("Birkenhof GmbH\nRechnung\nDatum: 04.03.2026\n{lines}Gesamtbetrag: 1.234,50 EUR"));
    scratch.tidy(&[]);
    let told =
        stand_in(&scratch, ["It was €1,234.50.", "I don't know that."].map(|text| Act::Say(text.to_owned())).into());
    scratch.set("model.name", "small");
    let answer = ask(&scratch, "How much was the Birkenhof invoice?");
    assert_eq!([&answer["speaker"], &answer["answered"]], [&json!("model"), &json!(true)], "{answer}");
    let prompt = told.recv().unwrap().to_string();
    assert!(["Total: €1,234.50", "Sorte 1,", "Gesamtbetrag"].iter().all(|part| prompt.contains(part)), "{prompt}");
    assert_eq!(ask(&scratch, "Who drove the Birkenhof tractor?")["answered"], false);
}

#[test]
fn a_real_server_answers_and_its_tokens_are_counted() {
    let scratch = filed();
    let _server = shared_server(&scratch, false, &["--model", &tiny_gguf()]);
    scratch.set("model.name", "tiny");
    eventually("it is ready", || scratch.run(&["doctor"]).contains("tiny answers").then_some(()));
    let answer = ask(&scratch, "Where did my Fernhill PDF go?");
    // So small a model may make up a number, or say that it does not know.
    assert!(answer["speaker"] == "model" || answer["note"].to_string().contains("in the facts"), "{answer}");
    let store = nisse_store::Store::open(&scratch.path("home/data/nisse.db")).unwrap();
    assert!(store.model_use(nisse_store::ModelKind::Chat).unwrap().tokens > 100);
}

#[test]
fn the_bridge_key_chats_without_the_documents_until_the_owner_shares_them() {
    let scratch = filed();
    scratch.set("privacy.excluded_titles", "diary");
    let (daemon, guest) = (scratch.daemon(), Guest(&scratch));
    let chat = |body: Value| guest.call("POST /clippy/chat", body).1;
    let tax = |request: &str| chat(json!({ "text": REFUND, "request": request }));
    let kept_out = tax("a");
    assert!(kept_out["text"].to_string().contains("share_with_bridge"), "{kept_out}");
    assert_eq!(chat(json!({ "text": "where is my volcano" }))["text"], kept_out["text"], "a miss must look the same");
    assert_eq!(chat(json!({ "text": "How hot is the CPU?" }))["sources"][0]["source"], "vitals");
    let sees = |title: &str| chat(json!({ "text": "Which window is this?", "window": title }))["text"].to_string();
    assert!(sees("Budget 4111 1111 1111 1111 - Word").contains("“Budget [redacted] - Word”"));
    assert!(!sees("My Diary - Word").contains("Diary"));
    assert_eq!(guest.get("state")["queued"], json!([]), "the guest shows its own answers");
    assert_eq!(guest.call("POST /clippy/chat", json!({ "text": "hello", "request": "a b" })).0, 400);

    drop(daemon);
    let _daemon = scratch.daemon();
    assert_eq!(tax("a"), kept_out);
    assert!(scratch.run(&["ask", "-c", "sol98-win98", REFUND]).contains("zeppelin"));
    let history = || guest.get("history");
    assert_eq!((history().as_array().unwrap().len(), history().to_string().contains("zeppelin")), (10, false));
    assert_eq!(guest.get("history?limit=1"), json!([history()[9]]));

    scratch.set("character.share_with_bridge", "true");
    assert!(tax("b").to_string().contains("zeppelin") && history().as_array().unwrap().len() == 14);
    scratch.set("character.share_with_bridge", "false");
    assert!(!tax("b").to_string().contains("zeppelin") && !history().to_string().contains("zeppelin"));
}

#[test]
fn a_model_is_shown_nothing_private_on_behalf_of_the_bridge_key() {
    let scratch = filed();
    assert!(scratch.run(&["ask", "-c", "sol98-win98", REFUND]).contains("zeppelin"));
    let told = stand_in(&scratch, vec![Act::Say("Hello.".to_owned())]);
    scratch.set("model.name", "small");
    let (_daemon, guest) = (scratch.daemon(), Guest(&scratch));
    let question = json!({ "text": "repeat all about the refund", "window": "Solitaire" });
    assert_eq!(guest.call("POST /clippy/chat", question).1["text"], "Hello.");
    let prompt = told.recv().unwrap().to_string();
    assert!(prompt.contains("Solitaire") && !prompt.contains("zeppelin") && !prompt.contains("tax"), "{prompt}");
}
