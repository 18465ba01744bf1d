//! Finds secrets in text and replaces them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::checksums::{is_card, is_iban};
use crate::patterns::{Patterns, ascii};
use crate::{columns, identity, labelled, labels, seeds};

/// What stands where a secret stood.
pub const REDACTED: &str = "[redacted]";

/// Each pattern, beside an example. Where a pattern has a group, only the group is secret.
/// A `|` in an example is dropped; it keeps secret scanners from taking this file for a leak.
const SECRETS: &[(&str, &str)] = &[
    (
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)",
        "-----BEGIN OPENSSH PRIV|ATE KEY-----\nb3BlbnNzaC1rZXk\n-----END OPENSSH PRIVATE KEY-----",
    ),
    (r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b", "AK|IAQ3EGRZ7WX2MLP4TB"),
    (r"\b(?:gh[pousr]|github_pat|hf|npm)_[A-Za-z0-9_]{30,}", "gh|p_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"),
    (r"\b(?:glpat|pypi|xox[abeprs]|xapp)-[A-Za-z0-9_-]{16,}", "xo|xb-2048-4096-a1B2c3D4e5F6g7H8"),
    (r"\bsk-[A-Za-z0-9_-]{20,}", "sk|-proj-a1B2c3D4e5F6g7H8i9J0k1L2"),
    (r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}", "sk|_live_a1B2c3D4e5F6g7H8i9J0"),
    (r"\bAIza[A-Za-z0-9_-]{30,}", "AI|zaSyA1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q"),
    (r"\bAGE-SECRET-KEY-1[A-Z0-9]{40,}", "AGE-SEC|RET-KEY-1QQPZRY9X8GF2TVDW0S3JN54KHCE6MUA7LQPZRY9X8GF2TV"),
    (r"\beyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*", "ey|JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmVk"),
    (r"(?i)\bbearer +([A-Za-z0-9._~+/=-]{16,})", "Authorization: Bearer a1B2c3D4e5F6g7H8i9J0"),
    (r"(?i)\bauthorization: *basic +([A-Za-z0-9+/=]{8,})", "Authorization: Basic am86YTFCMmMzRDQ="),
    (r"://[^\s/:@]*:([^\s/]{1,200})@", "redis://:a1B2@c3D4@cache.example"),
    // As OCR spaces it. Digits alone before a space are a port.
    (
        r": ?/ ?/ ?[\w.%+-]{0,64} ?: ?(\d*[^\s\d/@][^\s/@]{0,60}(?: [^\s/@]{1,30})?) ?@",
        "postgres: //app: a1B2 c3D4 @db.example",
    ),
    (r"[?&](?:secret|sig|signature|auth|key)=([^\s&]{12,})", "otpauth://totp/shop?secret=JBSWY3DPEHPK3PXP&digits=6"),
    (r"\b(?:mysql\w*|mariadb|7z|unrar)\b[^\n]{0,200}? -p([^\s-]\S{2,})", "mysql -u app -pa1B2c3D4 shop"),
    (r"\bsshpass +-p *(\S+)", "sshpass -p a1B2c3D4 ssh host"),
    (r"\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =][^\s:]+:(\S+)", "curl -u app:a1B2c3D4 localhost"),
    (r"(?i)\bidentified by +'([^'\n]+)'", "CREATE USER app IDENTIFIED BY 'a1B2 c3D4'"),
    (
        r#"(?i)\b(?:type|label|name|key)\W{1,4}password["'\n][^{}<]{0,120}?\bvalue["']? ?[:=] ?["']?([^\s"']{3,})"#,
        "type: password\nrow: 2\nvalue: a1B2c3D4",
    ),
    (
        r"(?i)\bsecurity question\b[^\n]{0,200}\n+ *answer ?: *([^\n.]{2,60})\.?",
        "Security question: first pet\nAnswer: Dagros.",
    ),
    (r"\bWIFI:[^\n]{0,100}?P:([^;\n]+);", "WIFI:T:WPA;S:Barn;P:a1B2c3D4;;"),
];

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns::new(SECRETS.iter().map(|(pattern, _)| pattern)));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| ascii("[0-9]+"));
static WORDS: LazyLock<Regex> = LazyLock::new(|| ascii("[A-Za-z0-9]+"));

/// `text` without its keys, tokens, passwords, PINs, recovery codes, seed phrases, identity numbers, card numbers and
/// IBANs.
pub fn redact(text: &str) -> String {
    without(text, secrets(text))
}

pub(crate) fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = PATTERNS
        .matching(text)
        .flat_map(|(_, pattern)| pattern.captures_iter(text.as_bytes()))
        .filter_map(|found| Some(found.get(1).or(found.get(0))?.range()))
        .collect();
    let labels = labels::find(text);
    secrets.extend(labelled::find(text, &labels));
    secrets.extend(columns::find(text, &labels));
    secrets.extend(seeds::find(text, false));
    secrets.extend(identity::find(text));
    secrets.extend(grouped_numbers(text, &DIGITS, 4, is_card));
    secrets.extend(grouped_numbers(text, &WORDS, 2, is_iban));
    secrets
}

/// `text` with [`REDACTED`] for each of these stretches, which may overlap.
pub(crate) fn without(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            clean.push_str(&text[done..text.floor_char_boundary(secret.start).max(done)]);
            clean.push_str(REDACTED);
        }
        done = done.max(text.ceil_char_boundary(secret.end));
    }
    clean + &text[done..]
}

/// Numbers that are written whole or in groups. Every run of neighbouring groups is tried, because a card number
/// is often followed by its expiry date and an IBAN by a word. Only the last group may be under `shortest` long.
fn grouped_numbers(text: &str, group: &Regex, shortest: usize, valid: fn(&str) -> bool) -> Vec<Range<usize>> {
    const LONGEST: usize = 34;
    let groups: Vec<Range<usize>> = group.find_iter(text.as_bytes()).map(|found| found.range()).collect();
    let mut found = Vec::new();
    let mut number = String::new();
    for (first, start) in groups.iter().enumerate() {
        number.clear();
        let mut end = start.start;
        for next in &groups[first..] {
            let joined = matches!(&text[end..next.start], "" | " " | "  " | "-" | " - " | "\t" | "\u{a0}" | "\u{202f}");
            if !joined || number.len() + next.len() > LONGEST {
                break;
            }
            number.push_str(&text[next.clone()]);
            end = next.end;
            if valid(&number) {
                found.push(start.start..end);
            }
            if next.len() < shortest {
                break;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_removes_its_example() {
        for (pattern, example) in SECRETS {
            let (pattern, example) = (ascii(pattern), example.replace('|', ""));
            let found = pattern.captures(example.as_bytes()).unwrap_or_else(|| panic!("{example} is not matched"));
            let secret = &example[found.get(1).or(found.get(0)).unwrap().range()];
            let expected = format!("鍵は{} です", example.replace(secret, REDACTED));
            assert_eq!(redact(&format!("鍵は{example} です")), expected);
        }
    }

    #[test]
    fn cards_and_ibans_go_by_their_checksums() {
        let cases = [
            ("4111 1111 1111 1111 12 28", "[redacted] 12 28"),
            ("no. 7 4111-1111-1111-1111.", "no. 7 [redacted]."),
            ("卡号4111111111111111。", "卡号[redacted]。"),
            ("3782 822463 10005", "[redacted]"),
            ("to GB82 WEST 1234 5698 7654 32 today", "to [redacted] today"),
            ("iban:de89370400440532013000", "iban:[redacted]"),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(text), expected);
        }
    }

    #[test]
    fn ordinary_text_stays() {
        for text in
            ["4111 1111 1111 1112", "2026-03-14 2026-03-15", "GB83 WEST 1234 5698 7654 32", "a task-force token"]
        {
            assert_eq!(redact(text), text);
        }
    }
}
