//! Projects and hours from the command line, and what comes from ActivityWatch.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Scratch, eventually, text};

/// Noon in UTC is one day in nearly every zone.
fn event(minute: u32, minutes: f64, data: Value) -> Value {
    json!({ "timestamp": format!("2026-03-02T11:{minute:02}:00.000000+00:00"), "duration": minutes * 60.0, "data": data })
}

fn export() -> Value {
    let window =
        |minute, minutes, app: &str, title: &str| event(minute, minutes, json!({ "app": app, "title": title }));
    let tab = |minute, url: &str, title: &str, incognito: bool| {
        event(minute, 5.0, json!({ "url": url, "title": title, "incognito": incognito }))
    };
    let bucket = |kind: &str, events: Vec<Value>| json!({ "type": kind, "hostname": "barn", "events": events });
    json!({ "buckets": {
        "aw-watcher-window_barn": bucket("currentwindow", vec![
            window(45, 5.0, "KeePassXC", "Wombats"),
            window(30, 15.0, "Google-chrome", "Quoll - Google Chrome"),
            window(0, 29.95, "Code", "=totals.rs - alder - Visual Studio Code"),
        ]),
        "aw-watcher-afk_barn": bucket("afkstatus", vec![event(0, 10.0, json!({ "status": "not-afk" })), event(10, 10.0, json!({ "status": "afk" }))]),
        "aw-watcher-web-chrome": bucket("web.tab.current", vec![
            tab(25, "https://sea.example/behind", "Bilby", false),
            tab(30, "https://sea.example/?token=lyrebird", "Tides", false),
            tab(35, "https://gifts.example/", "Quoll", true),
        ]),
        "aw-watcher-input_barn": bucket("os.hid.input", Vec::new()),
    }})
}

#[test]
fn an_export_becomes_hours_once_and_its_categories_projects() {
    let scratch = Scratch::new();
    std::fs::write(scratch.path("buckets.json"), format!("\u{feff}{:#}", export()).replace('\n', "\r\n")).unwrap();
    let category = |name: &[&str], regex: &str| json!({ "name": name, "rule": { "type": "regex", "regex": regex, "ignore_case": true } });
    let none = json!({ "name": ["Other"], "rule": { "type": "none" } });
    let categories =
        [category(&["Work"], "code|tides"), category(&["Work", "Alder"], "ALDER"), category(&["Odd"], "a(?!b)"), none];
    std::fs::write(scratch.path("categories.json"), json!({ "categories": categories }).to_string()).unwrap();
    let import = |file| scratch.json_lines(&["import", "activitywatch", file]).remove(0);
    assert_eq!([import("buckets.json")["seconds"].take(), import("buckets.json")["seconds"].take()], [2400, 0]);
    let taken = import("categories.json");
    assert_eq!(taken["projects"], json!(["Work > Alder", "Work"]));
    assert!(taken["left_out"][0].to_string().contains("the category Odd"));
    assert_eq!(
        ["wombat", "keepass", "quoll", "gifts", "bilby", "lyrebird"].map(|word| scratch.traces(word)).concat(),
        [""; 0]
    );
    assert_eq!(scratch.json_lines(&["recall", "--words", "tides"])[0]["url"], "https://sea.example/");

    scratch.run(&[
        "project",
        "log",
        "work",
        "--from",
        "2026-03-02T11:55Z",
        "--to",
        "2026-03-02T12:25Z",
        "--note",
        "@Site visit",
    ]);
    let report = scratch.json_lines(&["journal", "report", "--since", "2026-03", "--until", "2026-03"]).remove(0);
    let projects = report["projects"].as_array().unwrap().iter().map(|it| json!([it["project"], it["seconds"]]));
    assert_eq!(Value::from_iter(projects), json!([["Work", 2100], ["Work > Alder", 1200], [null, 900]]));
    assert_eq!((&report["seconds"], &report["gaps"]["away"]), (&json!(4200), &json!(600)));
    let sheet = |locale| {
        text(
            &scratch
                .command(&["journal", "report", "--until", "2026", "--csv"])
                .env("LC_ALL", locale)
                .output()
                .unwrap()
                .stdout,
        )
    };
    assert_eq!(
        sheet("C"),
        "\u{feff}date,project,hours,seconds,work\r\n\"2026-03-02\",\"Work\",0.58,2100,\"'@Site visit; Tides\"\r\n\
         \"2026-03-02\",\"Work > Alder\",0.33,1200,\"'=totals.rs\"\r\n\"2026-03-02\",\"\",0.25,900,\"\"\r\n"
    );
    assert!(sheet("de_DE.UTF-8").contains("\"Work\";\"0,58\";2100"));

    std::fs::write(scratch.path("events.csv"), "timestamp,duration\n").unwrap();
    assert!(scratch.refused(&["import", "activitywatch", "events.csv"]).contains("not as CSV"));
    assert!(scratch.refused(&["project", "log", "Wrok", "--from", "1h"]).contains("there is no project"));
    assert!(
        scratch.refused(&["journal", "report", "--since", "2026-04", "--until", "2026-03"]).contains("ends before")
    );
    assert_eq!(scratch.run(&["project", "add", "Ada's", "--title", "a; b"]), "'Ada'\\''s' --title 'a; b'\n");
    scratch.run(&["project", "remove", "work > alder"]);
    assert_eq!(scratch.json_lines(&["project", "list"]).len(), 2);
}

#[test]
fn activitywatchs_own_client_writes_to_the_timeline_and_no_page_can() {
    let scratch = Scratch::new();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    scratch.set("journal.activitywatch_listen", &address.to_string());
    scratch.set("privacy.excluded_sites", "bank.example");
    scratch.run(&["enable", "journal"]);
    let _daemon = scratch.daemon();
    assert!(TcpStream::connect(address).is_err(), "it is off by default");
    scratch.set("journal.activitywatch", "true");
    eventually("it listens", || TcpStream::connect(address).ok());

    let manifest = env!("CARGO_MANIFEST_DIR");
    let mut watcher = Command::new(format!("{manifest}/../../target/activitywatch/bin/python"));
    scratch.adopt(&mut watcher).args(["-B", &format!("{manifest}/tests/aw_watcher.py"), &address.port().to_string()]);
    let sent = watcher.env("NO_PROXY", "*").env_remove("XDG_CACHE_HOME").output().unwrap();
    assert!(sent.status.success(), "{}", text(&sent.stderr));
    scratch.run(&["project", "add", "Alder"]);
    let report = scratch.json_lines(&["journal", "report", "--since", "yesterday"]).remove(0);
    let seconds = |list: &str, key: &str, name: &str| {
        report[list].as_array().unwrap().iter().find(|it| it[key] == name).unwrap()["seconds"].as_i64().unwrap()
    };
    // At midnight a stretch begins anew, which loses the time since its last heartbeat.
    assert!(
        (25..=50).contains(&seconds("projects", "project", "Alder"))
            && (20..=45).contains(&seconds("sites", "site", "sea.example"))
    );
    let timeline = scratch.run(&["journal", "timeline", "yesterday"]) + &scratch.run(&["journal", "timeline"]);
    assert!(
        timeline.contains("[Alder] vim: /srv/alder/totals.rs") && timeline.contains("firefox: Tides"),
        "{timeline}"
    );
    assert_eq!(["lyrebird", "quoll", "gifts", "wombat"].map(|word| scratch.traces(word)).concat(), [""; 0]);

    let status = |request: &str, header: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\n{header}\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{{}}").unwrap();
        let mut answer = [0; 12];
        stream.read_exact(&mut answer).unwrap();
        text(&answer[9..])
    };
    let from = |origin: &str| status("POST /api/0/buckets/a", &format!("Host: localhost\r\nOrigin: {origin}"));
    assert_eq!(
        ["https://news.example", "http://localhost:5600", "null", "moz-extension://a1"].map(from),
        ["403", "403", "403", "200"]
    );
    assert_eq!(status("POST /api/0/buckets/a", "Host: news.example"), "403");
    let asked = ["GET /api/0/buckets/a", "GET /api/0/export", "POST /api/0/buckets/a/heartbeat?pulsetime=1"];
    assert_eq!(asked.map(|request| status(request, "Host: localhost")), ["404", "404", "400"]);
}
