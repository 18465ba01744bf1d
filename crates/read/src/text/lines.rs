//! Text that is known by the shape of its lines: keys, scripts, logs, subtitles and plain prose.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::Kind;
use crate::draft::Draft;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

fn filled(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// A key or certificate file, or any text with a private key inside, such as a VPN profile or a service account.
pub fn is_secret(text: &str) -> bool {
    const STARTS: [&str; 6] =
        ["-----BEGIN ", "---- BEGIN SSH2", "PuTTY-User-Key-File", "ssh-rsa AAAA", "ssh-ed25519 AAAA", "Bag Attributes"];
    let text = text.trim_start();
    let has_key_after = |(at, _): (usize, &str)| {
        let after = &text.as_bytes()[at..text.len().min(at + 400)];
        after.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte)).any(|run| run.len() >= 60)
    };
    STARTS.iter().any(|start| text.starts_with(start)) && !text.starts_with("-----BEGIN PGP SIGNED")
        || text.match_indices("PRIVATE KEY").any(has_key_after)
        || text.contains("AGE-SECRET-KEY-1")
}

pub fn is_script_or_patch(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    // `git format-patch` writes a mailbox with this fixed date.
    ["#!/", "#! /", "<?php", "diff --git "].iter().any(|start| first.starts_with(start))
        || first.starts_with("From ") && first.ends_with("Mon Sep 17 00:00:00 2001")
}

/// Most entries start with a time or a level. Indented lines are an entry's stack trace, and count for neither side.
pub fn is_log(text: &str) -> bool {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^.{0,50}\d:\d\d:\d\d",
            r"|^\[ *\d+\.\d{3,}\]",
            r"|^\W?(TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\b",
            r#"|^\{.*"(@?timestamp|time|ts|level|severity)" ?:.*"(msg|message|event)" ?:"#,
            r#"|^\{.*"(msg|message|event)" ?:.*"(level|severity)" ?:"#,
        ))
    });
    // An exported chat has times too: `[14/03/2026, 09:15:02] Ada: hello`.
    static CHAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\W{0,2}\d+[./]\d+[./]\d+, \d"));
    let entries: Vec<&str> =
        text.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace())).take(30).collect();
    let start =
        |line: &&str| ENTRY.is_match(&line[..line.floor_char_boundary(if line.starts_with('{') { 400 } else { 70 })]);
    // Compiling the pattern costs more than reading a page of prose.
    let may_be = |line: &&&str| line.contains([':', '[']) || line.bytes().take(4).all(|byte| byte.is_ascii_uppercase());
    let most = |count: usize| count >= 3 && count * 5 >= entries.len() * 3;
    most(entries.iter().filter(may_be).count())
        && most(entries.iter().copied().filter(start).count())
        && !CHAT.is_match(text)
}

pub fn is_subtitles(text: &str) -> bool {
    let timing =
        |line: &str| line.contains(" --> ") && line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(':');
    text.starts_with("WEBVTT") || text.starts_with("[Script Info]") || filled(text).take(2).any(timing)
}

/// Keeps what is said, without cue numbers, timings and styling.
pub fn read_subtitles(text: &str, draft: &mut Draft) {
    static STYLING: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[^>]*>|\{[^}]*\}"));
    draft.facts.kind = Kind::Subtitles;
    let scripted = text.contains("\nDialogue:");
    let has_timings = !scripted && text.contains("-->");
    let mut in_cue = false;
    for line in text.lines().map(str::trim) {
        let said = match line {
            _ if scripted => line.strip_prefix("Dialogue:").and_then(|fields| fields.splitn(10, ',').nth(9)),
            _ if !has_timings => Some(line),
            _ if line.is_empty() || line.contains("-->") => {
                in_cue = !line.is_empty();
                None
            }
            _ => Some(line).filter(|_| in_cue),
        };
        if let Some(said) = said.filter(|_| !draft.is_full()) {
            draft.line(&STYLING.replace_all(said, "").replace("\\N", " "));
        }
    }
}

/// Plain text, whose only headings are underlined ones.
pub fn read_plain(text: &str, draft: &mut Draft) {
    let is_rule =
        |line: &str| line.len() >= 3 && ['=', '-', '~', '*'].iter().any(|&c| line.chars().all(|other| other == c));
    let mut above = "";
    for line in text.lines() {
        if draft.is_full() {
            break;
        }
        let trimmed = line.trim();
        if !is_rule(trimmed) {
            draft.line(line);
        } else if trimmed.len().abs_diff(above.chars().count()) <= 3 {
            draft.heading(0.0, above);
        }
        above = trimmed;
    }
}
