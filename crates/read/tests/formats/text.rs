use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use nisse_read::{Kind, Options};

use crate::{assert_damaged, facts, make, read, read_as};

pub const PAGE: &str = r#"<!DOCTYPE html><title>Drying hay</title><meta property="og:site_name" content="Farm Notes">
    <meta property="article:published_time" content="2026-02-03T10:00"><script>let a = "<p>no</p>";</script>
    <body class="has-sidebar"><nav>Home</nav><div id="cookie-banner"><p>We use cookies</div>
    <ul><li><a href="/a">Shop</a><li><a href="/b">About</a></ul><h2>In short</h2><h1>How to<br>dry hay</h1>
    <p>Turn it <a href="/x">twice</a> a
    day &amp; hope.<footer>Imprint</footer>"#;
pub const MARKDOWN: &str = "---\ntitle: \"Hay: a guide\"\ndate: 2026-02-03\n---\n[![build](b.svg)](http://ci.example)\n\n\
    ## Before\n# Drying *hay*\nSee [the almanac](http://a.example).\n\n```sh\nturn --twice\n```\n\n|a|b|\n|-|-|\n|1|2|\n";
pub const NOTEBOOK: &str = r##"{"cells": [{"cell_type": "markdown", "source": ["# Yields\n", "By field"]},
    {"cell_type": "code", "outputs": [{"data": "AAAA"}], "source": "plot(x)"}], "nbformat": 4}"##;

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let text = "Café crème à la française\nDéjà payé: 12 €";
    let windows = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let marked = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    for bytes in
        [text.into(), windows, make::utf16(&marked), marked.into_bytes(), text.replace('\n', "\r").into_bytes()]
    {
        assert_eq!(read_as(Kind::Text, "note.TXT", bytes).text, text);
    }
    assert_eq!(read_as(Kind::Text, "note.txt", format!("\u{1b}[32m{text}\u{1b}[0m\0")).text, text);
    assert_damaged(Kind::Text, "note.txt", make::utf16(text));
}

#[test]
fn prose_that_starts_like_a_signature_is_prose() {
    for text in ["BM is the bank's code", "MZ tractors for sale", "From: Ada\nTo: Staff\nSubject: Memo", "[1] A note"] {
        assert_eq!(read_as(Kind::Text, "download", text).text, text);
    }
}

#[test]
fn odd_names_and_empty_files_are_read_and_other_things_are_errors() {
    assert_eq!(read(OsStr::from_bytes(b"-\xff.\xfe"), "hay").text, "hay");
    assert_eq!(read_as(Kind::Pdf, "empty.pdf", "").text, "");
    read_as(Kind::Unknown, "download", make::noise(500));
    let folder = tempfile::tempdir().unwrap();
    assert!(nisse_read::read(folder.path(), &Options::default()).is_err());
    assert!(nisse_read::read(&folder.path().join("gone"), &Options::default()).is_err());
}

#[test]
fn a_page_gives_its_prose_alone() {
    let reading = read_as(Kind::Page, "download", PAGE);
    assert_eq!(reading.text, "In short\nHow to dry hay\nTurn it twice a day & hope.");
    assert_eq!(reading.headings, ["How to dry hay", "In short"]);
    assert_eq!(facts(&reading), "Drying hay | Farm Notes | 2026-02-03");

    let prose = "Dry hay keeps. ".repeat(10);
    let page = format!("<html><div>Sign in today</div><div class=menu><main><p>{prose}</main></div>");
    assert_eq!(read_as(Kind::Page, "a.html", page).text, prose.trim());
}

#[test]
fn a_page_saved_as_mime_is_a_page() {
    let saved = "From: <Saved by a browser>\nSubject: Hay\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n\
        --b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<h1>Dry h=\nay</h1>\n--b--\n";
    let reading = read_as(Kind::Page, "download", saved);
    assert_eq!((reading.text.as_str(), facts(&reading).as_str(), reading.mail), ("Dry hay", "Hay | - | -", None));
}

#[test]
fn markdown_loses_its_markup() {
    let reading = read_as(Kind::Text, "a.md", MARKDOWN);
    assert_eq!(reading.text, "Before\nDrying hay\nSee the almanac.\nturn --twice\na\tb\n1\t2");
    assert_eq!(reading.headings, ["Drying hay", "Before"]);
    assert_eq!(facts(&reading), "Hay: a guide | - | 2026-02-03");
    assert_eq!(read_as(Kind::Text, "a.txt", MARKDOWN), reading);
    assert_eq!(read_as(Kind::Text, "a.md", "---\ndate: 02/03/2026\n---\nHay").date, None);
    assert_eq!(read_as(Kind::Text, "a.rst", "Feeding\n=======\nAt six.").headings, ["Feeding"]);
}

#[test]
fn source_is_known_by_its_name_or_first_line() {
    for (name, source) in
        [("a.rs", "fn main() {}"), ("Makefile", "all: a"), ("download", "#!/bin/sh"), ("a.ts", "let a")]
    {
        assert_eq!(read_as(Kind::Source, name, source).text, source);
    }
    let notebook = read_as(Kind::Source, "download", NOTEBOOK);
    assert_eq!((notebook.text.as_str(), notebook.headings), ("Yields\nBy field\nplot(x)", vec!["Yields".to_owned()]));
}

#[test]
fn logs_are_known_by_their_lines() {
    for (kind, line) in [
        (Kind::Log, "2026-02-03 10:00:01,123 INFO pump started\n"),
        (Kind::Log, "Feb  3 10:00:01 barn pump[7]: failed\n\tat Pump.run\n\tat Main.main\n"),
        (Kind::Log, "[    1.234567] usb 1-1: new device\n"),
        (Kind::Log, "{\"level\":\"info\",\"msg\":\"started\",\"pid\":7}\n"),
        (Kind::Text, "[03/02/2026, 10:00:01] Ada: is the pump on?\n"),
        (Kind::Text, "10:00 Milking\n"),
        (Kind::Data, "{\"field\":\"north\",\"bales\":7}\n"),
    ] {
        read_as(kind, "output.txt", line.repeat(5));
    }
    assert_eq!(read_as(Kind::Log, "a.log", "\u{1b}[1;31mfailed\u{1b}[0m twice").text, "failed twice");
}

#[test]
fn data_gives_names_and_values() {
    let json = read_as(Kind::Data, "download", r#"{"title": "H\u00f8y", "bales": [7, {"title": "x"}]}"#);
    assert_eq!((json.text.as_str(), json.title.as_deref()), ("title: Høy\nbales:\n7\ntitle: x", Some("Høy")));
    let lax = "// by hand\n{\"title\": \"Høy\", \"bales\": [7, {\"title\": \"x\"},],}";
    assert_eq!(read_as(Kind::Data, "a.json", lax), json);
    let xml =
        b"<?xml version='1.0' encoding='ISO-8859-1'?><farm><cow id='7'/><name>Caf\xe9 &amp; cr\xe8me</name></farm>";
    assert_eq!(read_as(Kind::Data, "download", xml).text, "farm\ncow: 7\nname: Café & crème");
}

#[test]
fn subtitles_give_what_is_said() {
    for cues in [
        "1\n00:00:01,000 --> 00:00:02,000\n<i>Who fed</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nthe horse?\n",
        "WEBVTT\n\nNOTE draft\n\n00:01.000 --> 00:02.000\nWho fed\nthe horse?\n",
        "[Script Info]\n[Events]\nDialogue: 0,0,1,A,,0,0,0,,{\\i1}Who fed\nDialogue: 0,1,2,A,,0,0,0,,the\\Nhorse?\n",
    ] {
        assert_eq!(read_as(Kind::Subtitles, "download", cues).text, "Who fed\nthe horse?");
    }
}

#[test]
fn secrets_give_their_kind_and_nothing_else() {
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", "Ab3+".repeat(16));
    let account = format!("{{\"title\": \"robot\", \"private_key\": {key:?}}}");
    let vault = [&b"\x03\xd9\xa2\x9a"[..], &make::noise(200)].concat();
    for (name, bytes) in
        [("notes.txt", key.into()), ("a.json", account.into()), ("download", vault), ("a.p12", make::noise(200))]
    {
        assert_eq!(read(name, bytes), nisse_read::Reading { kind: Kind::Secret, ..Default::default() }, "{name}");
    }
    read_as(Kind::Text, "a.md", "Never share your PRIVATE KEY with anyone.");
}

#[test]
fn a_heading_survives_hard_spaces_and_colours_and_a_page_in_front_matter_is_read() {
    for text in ["#\u{a0}Move\u{a0}plan\n\nSoon.", "\x1b[1m# Move plan\x1b[0m\n\nSoon."] {
        assert_eq!(read("a.md", text).headings, ["Move plan"]);
    }
    let recipe = "---\ntitle: Scones\nserves: 4\ningredients:\n  - flour\n  - butter\nsteps:\n  - Bake\n---\n";
    assert!(read("a.md", recipe).text.contains("ingredients:\nflour\nbutter"));
}
