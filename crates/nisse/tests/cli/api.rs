//! The HTTP API of a real daemon.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{Scratch, files, sample};

/// Sends a request with exactly these headers, and gives the status and the body.
pub fn request(address: &str, line: &str, headers: &[&str], body: &str) -> (u16, Value) {
    let mut stream = TcpStream::connect(address).unwrap();
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    stream
        .write_all(format!("{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .unwrap();
    let mut response = String::new();
    // A refused body may be cut off with a reset, after the answer.
    let _ = stream.read_to_string(&mut response);
    (
        response[9..12].parse().unwrap(),
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
    )
}

#[test]
fn it_needs_the_token_and_refuses_foreign_hosts_and_origins() {
    let scratch = Scratch::new();
    scratch.download("1.pdf", sample("invoice.pdf"));
    scratch.download("2.md", sample("plan.md"));
    let _daemon = scratch.daemon();
    let url = scratch.await_status("/filed", 2)["url"].as_str().unwrap().to_owned();
    let address = url.strip_prefix("http://").unwrap();
    let (host, token) =
        (&*format!("Host: {address}"), &*format!("Authorization: Bearer {}", scratch.run(&["token"]).trim()));
    assert_eq!(scratch.path("home/state/token").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let cases: [(&[&str], u16); 8] = [
        (&[host], 401),
        (&[host, "Authorization: Bearer wrong"], 401),
        (&[host, "Authorization: Bearer "], 401),
        (&[token], 403),
        (&["Host: elsewhere.example", token], 403),
        (&["Host: 127.0.0.1.elsewhere.example", token], 403),
        (&[host, token, "Origin: http://elsewhere.example"], 403),
        (&[host, token, "Origin: null"], 403),
    ];
    for (headers, expected) in cases {
        for line in ["GET /api/status", "POST /api/undo"] {
            assert_eq!(request(address, line, headers, "").0, expected, "{line} {headers:?}");
        }
    }
    let (code, status) =
        request(address, "GET /api/status", &["Host: localhost:9", token, "Origin: http://localhost:9"], "");
    assert_eq!((code, &status["filed"]), (200, &2.into()));

    let ask = |line: &str, bearer: &str, body: &str| {
        request(address, line, &[host, &format!("Authorization: Bearer {bearer}")], body)
    };
    let (real, link) = (scratch.run(&["token"]), scratch.run(&["open", "--print"]));
    let code = serde_json::json!({ "code": link.trim().split_once("/#code=").unwrap().1 }).to_string();
    let session = ask("POST /api/sessions", "", &code).1["token"].as_str().unwrap().to_owned();
    assert_eq!([ask("POST /api/sessions", "", &code).0, ask("POST /api/links", &session, "").0], [401, 401]);
    let described = ask("GET /api/openapi.json", &session, "").1;
    for (path, methods) in described["paths"].as_object().unwrap() {
        for line in methods.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())) {
            let body = if path.ends_with("/proof") { r#"{"id": "", "challenge": ""}"# } else { r#"{"code": ""}"# };
            assert_eq!(ask(&line, "", body).0, 401, "{line}");
        }
    }
    assert_eq!(
        [request(address, "GET /", &[host], "").0, request(address, "GET /", &["Host: elsewhere.example"], "").0],
        [200, 403]
    );
    let wrong = [
        "GET /api/filings?limit=0",
        "GET /api/filings?lok=true",
        "GET /api/day?day=soon",
        "GET /api/recall",
        "POST /api/forget",
    ];
    assert_eq!(wrong.map(|line| ask(line, real.trim(), "").0), [400; 5]);
    let rename = |name: &str| {
        ask("POST /api/filings/rename", real.trim(), &serde_json::json!({ "id": 1, "name": name }).to_string()).0
    };
    assert_eq!(["", ".hidden", "a/b", "a\0b", &"x".repeat(300)].map(rename), [400; 5]);
    let place = ask("GET /api/filings?before=2", &session, "").1["filings"][0]["to"].as_str().unwrap().to_owned();
    let neighbour = std::path::Path::new(&place).with_file_name("taken.pdf");
    std::fs::write(&neighbour, "mine").unwrap();
    assert_eq!((rename("taken"), std::fs::read_to_string(&neighbour).unwrap().as_str()), (409, "mine"));
    std::fs::remove_file(neighbour).unwrap();

    let undo = |body: &str| request(address, "POST /api/undo", &[host, token], body);
    let refused = ["{", r#"{"al": true}"#, r#"{"file": "nothing"}"#, &" ".repeat(70_000)].map(|body| undo(body).0);
    assert_eq!(refused, [400, 400, 404, 413]);
    assert_eq!(undo(r#"{"file": "2.md"}"#).1["restored"], 1);
    assert_eq!(undo("").1["files"][0]["to"], scratch.inbox.join("1.pdf").to_str().unwrap());
    assert_eq!(undo(r#"{"all": true}"#).1["restored"], 0);
    assert_eq!(files(&scratch.inbox), ["1.pdf", "2.md"]);
}
