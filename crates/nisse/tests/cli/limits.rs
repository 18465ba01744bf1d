//! Bad input: each kind is refused with its cause, within a cap on memory and CPU time, and nothing is lost.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use crate::api::request;
use crate::servers::{Act, stand_in};
use crate::support::{NISSE, Running, Scratch, eventually, sample, snapshot, text};

/// For each process. The kernel ends one that passes either, however busy the machine is.
const CAPS: [&str; 2] = ["--data=805306368", "--cpu=60"];

/// What is said of each file from `bombs.py`. A packed archive is listed and never unpacked, so it needs no refusal.
const CAUSES: [(&str, &str); 17] = [
    ("zeros.zip", "holding zeros"),
    ("zeros.gz", "holding zeros"),
    ("zeros.xz", "holding zeros"),
    ("nested.zip", "holding 0.zip"),
    ("crowded.zip", "its directory is over 32 MiB"),
    ("crowded.7z", "its 7z directory is broken"),
    ("blank.docx", "its markup is over 8 MiB"),
    ("blank.pdf", "unpacks to is over 64 MiB"),
    ("real.png", "over 70 megapixels"),
    ("declared.png", "over 70 megapixels"),
    ("declared.jpg", "over 70 megapixels"),
    ("declared.tif", "over 70 megapixels"),
    ("picture.pdf", "over 70 megapixels"),
    ("deep xml.xml", "nests over 1000 levels"),
    ("deep.docx", "nests over 1000 levels"),
    ("deep json.json", "nests over 1000 levels"),
    ("deep.rtf", "nest too deeply"),
];

fn capped(scratch: &Scratch, arguments: &[&str]) -> Command {
    let mut command = Command::new("prlimit");
    scratch.adopt(&mut command).args(CAPS).arg(NISSE).args(arguments);
    command
}

fn tidy(scratch: &Scratch, options: &[&str]) -> Vec<Value> {
    let output = capped(scratch, &["tidy", "Downloads", "--json"]).args(options).output().unwrap();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A capped daemon, its address, and the headers that it wants.
fn serving(scratch: &Scratch) -> (Running, String, [String; 2]) {
    let daemon = Running::start(&mut capped(scratch, &["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]));
    let address = scratch.await_status("/pid", daemon.0.id())["url"].as_str().unwrap().replace("http://", "");
    let headers = [format!("Host: {address}"), format!("Authorization: Bearer {}", scratch.run(&["token"]).trim())];
    (daemon, address, headers)
}

#[test]
fn bombs_huge_pictures_and_deep_nesting_are_filed_whole_with_the_cause_named() {
    let scratch = Scratch::new();
    let made = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bombs.py"))
        .arg(&scratch.inbox)
        .status();
    assert!(made.unwrap().success());
    scratch.set("filing.settle_seconds", "0");
    let before = snapshot(&scratch.inbox);

    let reports = tidy(&scratch, &[]);
    assert_eq!(reports.len(), before.len());
    assert!(reports.iter().all(|report| report["outcome"] == "filed"), "{reports:#?}");
    for (name, cause) in CAUSES {
        let why = scratch.run(&["why", name]);
        assert!(why.contains(cause), "{name}: {why}");
    }
    // The index reads each to its end.
    let indexed = capped(&scratch, &["jobs", "run", "index"]).output().unwrap();
    assert!(indexed.status.success(), "{indexed:?}");

    scratch.run(&["undo", "--all"]);
    assert!(snapshot(&scratch.inbox) == before);
}

#[test]
fn an_endless_reply_is_cut_off_and_the_built_in_answer_stands() {
    let scratch = Scratch::new();
    let _told = stand_in(&scratch, vec![Act::Babble, Act::Mumble]);
    for (name, content) in [("1.pdf", "invoice.pdf"), ("2.pdf", "ticket.pdf")] {
        scratch.download(name, sample(content));
        let report = tidy(&scratch, &["--model", "stand-in"]).remove(0);
        assert_eq!((&report["outcome"], &report["source"]), (&json!("filed"), &json!("embedded")));
        assert!(scratch.run(&["why", name]).contains("ran past"), "{name}");
    }
}

#[test]
fn an_oversized_request_is_refused_before_it_has_all_been_sent() {
    let scratch = Scratch::new();
    let (_daemon, address, [host, token]) = serving(&scratch);
    for (length, piece) in [("Content-Length: 99999999999", "    "), ("Transfer-Encoding: chunked", "4\r\n    \r\n")] {
        let mut stream = TcpStream::connect(&address).unwrap();
        write!(stream, "POST /api/undo HTTP/1.1\r\n{host}\r\n{token}\r\n{length}\r\n\r\n").unwrap();
        let _ = stream.write_all(piece.repeat(20_000).as_bytes());
        let mut answer = String::new();
        // What was not read brings a reset, after the answer.
        let _ = stream.read_to_string(&mut answer);
        assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("65536 bytes at most"), "{answer}");
    }
    let (code, refusal) = request(&address, &format!("GET /api/recall?q={}", "a".repeat(40_000)), &[&host, &token], "");
    assert!(code == 431 && refusal.to_string().contains("32768 bytes at most"), "{code} {refusal}");
    assert_eq!(request(&address, "POST /api/undo", &[&host, &token], &"[".repeat(60_000)).0, 400);
    assert_eq!(request(&address, "GET /api/status", &[&host, &token], "").0, 200);
}

#[test]
fn callers_that_stall_shut_nobody_out() {
    let scratch = Scratch::new();
    let (daemon, address, [host, token]) = serving(&scratch);
    let mut slow = TcpStream::connect(&address).unwrap();
    write!(slow, "POST /api/undo HTTP/1.1\r\n{host}\r\n{token}\r\nContent-Length: 2\r\n\r\n{{").unwrap();
    assert_eq!(request(&address, "GET /api/status", &[&host, &token], "").0, 200);

    let _silent: Vec<_> = (0..400).map(|_| TcpStream::connect(&address).unwrap()).collect();
    assert_eq!(request(&address, "GET /api/status", &[&host, &token], "").0, 200);
    let descriptors = fs::read_dir(format!("/proc/{}/fd", daemon.0.id())).unwrap().count();
    assert!(descriptors < 200, "{descriptors}");

    // It showed the token, so the crowd that showed none did not push it out.
    let mut answer = String::new();
    slow.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("within 10 s"), "{answer}");
}

#[test]
fn a_huge_settings_file_is_refused_and_the_daemon_keeps_its_settings() {
    let scratch = Scratch::new();
    let (_daemon, address, [host, token]) = serving(&scratch);
    fs::File::options().write(true).open(scratch.path("home/config.toml")).unwrap().set_len(1 << 36).unwrap();
    let output = capped(&scratch, &["tidy", "Downloads"]).output().unwrap();
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("1 MiB at most"), "{output:?}");
    scratch.download("1.md", sample("plan.md"));
    eventually("the daemon says so, and goes on filing", || {
        let status = request(&address, "GET /api/status", &[&host, &token], "").1;
        (status["problems"].to_string().contains("1 MiB at most") && status["filed"] == 1).then_some(())
    });
}
