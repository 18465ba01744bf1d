//! Models in the journal: real servers for the protocol, and a stand-in for chosen replies and faults.

use serde_json::{Value, json};

use crate::desktops::inside;
use crate::servers::{Act, SERVERS, shared_server, stand_in, tiny_gguf, with_servers};
use crate::support::{Scratch, eventually, sample, text};
use crate::windows::{shell, window};

fn say(text: &str) -> Act {
    Act::Say(text.to_owned())
}

fn last(scratch: &Scratch, field: &str) -> String {
    scratch.entries().pop().unwrap()[field].as_str().unwrap().to_owned()
}

#[test]
fn a_picture_waits_in_memory_for_the_gate_and_is_forgotten_with_its_moment() {
    let test = "prose::a_picture_waits_in_memory_for_the_gate_and_is_forgotten_with_its_moment";
    let Some(scratch) = inside("x11", test) else { return };
    let told = stand_in(&scratch, vec![say("The owner is in Barn. A quokka is the subject. A third sentence.")]);
    scratch.set("gate.idle_seconds", "3600");
    scratch.run(&["enable", "journal"]);
    scratch.run(&["jobs", "off", "moment"]);
    let _daemon = scratch.daemon();
    let waiting = || scratch.status()["journal"]["pictures_waiting"].as_u64().unwrap();
    let show = |title, shown, word| {
        scratch.set("model.vision_name", "");
        let window = window("Barn", title, 14, shown);
        scratch.snap_until(word);
        scratch.set("model.vision_name", "seer");
        scratch.run(&["journal", "snap"]);
        window
    };
    drop(show("Till", "receipt 4111 1111 1111 1111", "receipt"));
    assert_eq!(waiting(), 0, "a picture with a secret in it is for no model");
    drop(show("Loft", "a wombat", "wombat"));
    assert_eq!(waiting(), 1);
    scratch.run(&["forget", "wombat"]);
    assert_eq!(waiting(), 0);

    let _barn = show("Hay", "a quokka", "quokka");
    assert_eq!((waiting(), last(&scratch, "description").as_str()), (1, "In Barn: “Hay”."));
    assert!(told.try_recv().is_err());
    shell("xdotool key shift");
    scratch.set("gate.idle_seconds", "1");
    eventually("it is described", || {
        (last(&scratch, "description") == "The owner is in Barn. A quokka is the subject.").then_some(())
    });
    let content = &told.recv().unwrap()["messages"][1]["content"];
    assert!(content[0]["image_url"]["url"].as_str().unwrap().starts_with("data:image/jpeg;base64,/9j/"));
    assert_eq!(content[1]["text"], "In Barn: “Hay”.");
    assert_eq!(scratch.json_lines(&["recall", "--words", "subject"])[0]["title"], "Hay");
}

#[test]
fn a_model_that_fails_or_strays_leaves_a_note_and_the_facts() {
    for (act, note) in
        [(Act::Status(500), "failed"), (say("The owner edits 93 rows in Excel."), "strayed from the facts")]
    {
        let scratch = Scratch::new();
        let _told = stand_in(&scratch, vec![act]);
        scratch.set("model.vision_name", "seer");
        scratch.set("journal.model_at_once", "true");
        scratch.set("gate.idle_seconds", "86400");
        scratch.run(&["enable", "journal"]);
        scratch.save_screenshot("shot.png", &sample("receipt.png"));
        let _daemon = scratch.daemon();
        let run = eventually("it has been asked", || scratch.job("describe")["last_run"].as_object().cloned());
        assert_eq!(
            last(&scratch, "description"),
            format!("Saved the screenshot “shot.png”. [no description: the model {note}]")
        );
        assert_eq!(run["failed"], note == "failed");
    }
}

#[test]
fn a_remote_model_needs_leave_and_what_it_was_sent_is_named() {
    let scratch = Scratch::new();
    let replies = [
        "Good day, Bob. You kept a screenshot. It was quiet.",
        "The owner has 9 windows open.",
        "The owner is inscrutable.",
    ];
    let told = stand_in(&scratch, replies.map(say).into());
    for (key, value) in
        [("prose.name", "big:cloud"), ("journal.persona", "a weary butler"), ("journal.owner_name", "Owner")]
    {
        scratch.set(key, value);
    }
    scratch.run(&["enable", "journal"]);
    ["fourth", "first", "second", "third"].iter().zip(["4", "1", "2", "3"]).for_each(|(text, priority)| {
        scratch.run(&["mission", "add", text, "-p", priority]);
    });
    (0..2).for_each(|_| assert!(scratch.refused(&["journal", "snap"]).contains("[capture failed]")));
    let plain: Vec<Value> = scratch.entries().iter().map(|entry| entry["herald"].clone()).collect();
    assert!(scratch.refused(&["jobs", "run", "prose"]).contains("model.allow_remote is off"));
    assert_eq!(scratch.status()["bytes_uploaded"], 0);

    scratch.set("model.allow_remote", "true");
    scratch.run(&["jobs", "run", "digest"]);
    let digest = scratch.json_lines(&["journal", "digests"]).remove(0)["description"].to_string();
    assert!(digest.ends_with(", Owner. You kept a screenshot. It was quiet.\""), "{digest}");
    assert!(scratch.run(&["jobs", "run", "prose"]).contains("took 1 of the model's replies, and refused 1"));
    let heralds: Vec<Value> = scratch.entries().iter().map(|entry| entry["herald"].clone()).collect();
    assert_eq!(heralds, [json!(replies[2]), plain[1].clone()]);

    let requests: Vec<Value> = told.try_iter().collect();
    assert!(!requests[0].to_string().contains(plain[0].as_str().unwrap()), "a digest is not shown the herald's lines");
    assert_eq!((&requests[1]["max_tokens"], &requests[1]["temperature"]), (&json!(60), &json!(0.85)));
    let asked = requests[1]["messages"].to_string();
    assert!(
        ["a weary butler", "to: first", "to: third", "keep failing: 1"].iter().all(|part| asked.contains(part)),
        "{asked}"
    );
    assert!(!asked.contains("fourth"));
    assert_eq!(
        scratch.status()["bytes_uploaded"],
        requests.iter().map(|request| request.to_string().len()).sum::<usize>()
    );
    let said = scratch.run(&["forget", "--since", "1h"]);
    assert!(
        said.contains("for the herald, to big:cloud at 127.0.0.1, 2 times") && said.contains("for a digest"),
        "{said}"
    );
}

#[test]
fn gemini_is_not_asked_without_its_key() {
    let scratch = Scratch::new();
    scratch.set("prose.name", "gemini-flash-latest");
    scratch.set("model.allow_remote", "true");
    scratch.run(&["enable", "journal"]);
    scratch.refused(&["journal", "snap"]);
    let output = scratch.command(&["jobs", "run", "prose"]).env_remove("GEMINI_API_KEY").output().unwrap();
    assert!(text(&output.stdout).contains("GEMINI_API_KEY is not set"), "{output:?}");
    assert_eq!(scratch.status()["bytes_uploaded"], 0);
}

/// The models are tiny, so whether a reply holds up is luck; that each request is understood and answered is not.
#[test]
fn real_servers_answer_the_vision_herald_and_digest_requests() {
    for ollama in [true, false] {
        let scratch = Scratch::alone();
        let _server = ollama.then(|| shared_server(&scratch, true, &[]));
        let (vision, projector) = (format!("{SERVERS}/vision.gguf"), format!("{SERVERS}/vision-projector.gguf"));
        let settings = match ollama {
            true => vec![("model.name", "tiny".to_owned()), ("model.vision_name", "tiny-vision".to_owned())],
            false => {
                let server = ("model.server", "llama-server".to_owned());
                vec![
                    server,
                    ("model.name", tiny_gguf()),
                    ("model.vision_name", vision),
                    ("model.vision_projector", projector),
                ]
            }
        };
        settings.iter().for_each(|(key, value)| scratch.set(key, value));
        scratch.run(&["enable", "journal"]);
        scratch.refused(&["journal", "snap"]);
        scratch.save_screenshot("shot.png", &sample("receipt.png"));
        for job in ["screenshots", "prose", "digest"] {
            let output = with_servers(&mut scratch.command(&["jobs", "run", job])).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        for job in ["describe", "prose"] {
            let outcome = scratch.job(job)["last_run"]["outcome"].to_string();
            assert!(outcome.contains("took 1") || outcome.contains("refused 1"), "{job}: {outcome}");
        }
    }
}
