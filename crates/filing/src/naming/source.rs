//! Source and configuration are known by what they say of themselves, or by the first thing that they define.

use nisse_read::Reading;

use super::heading::{first_sentence, is_wording};
use super::wording::NAME_WORDS;

const COMMENTS: [&str; 9] = ["//!", "///", "//", "#", "/**", "/*", "*", "--", "\"\"\""];
const SMALL_PRINT: [&str; 13] = [
    "date:",
    "licen",
    "copyright",
    "rights",
    "coding",
    "author",
    "file-name",
    "filename",
    "usage",
    "syntax",
    "todo",
    "vim:",
    "(c)",
];
const TYPES: [&str; 7] = ["class", "interface", "enum", "struct", "module", "table", "program-id"];
const FUNCTIONS: [&str; 4] = ["def", "fn", "func", "function"];
const MODIFIERS: [&str; 12] =
    ["public", "pub", "export", "default", "final", "abstract", "async", "create", "type", "if", "not", "exists"];

/// The first sentence of a comment above all the code.
fn opening_comment(text: &str) -> Option<&str> {
    let mut is_in_block = false;
    for line in text.lines().take(12).filter(|line| !line.starts_with("#!")) {
        let said = COMMENTS.iter().find_map(|mark| line.strip_prefix(mark)).or(is_in_block.then_some(line))?;
        if line.starts_with('#') && said.starts_with(char::is_alphabetic) && said.contains(['<', '"']) {
            return None;
        }
        let marks = ["\"\"\"", "/*", "*/"].map(|mark| line.matches(mark).count());
        is_in_block ^= marks.iter().sum::<usize>() == 1;
        let (said, lower) =
            (first_sentence(said.trim_matches([' ', '#', '*', '/', '"', '-', '='])), said.to_lowercase());
        if lower.contains("licen") || lower.contains("copyright") {
            return None;
        }
        if is_wording(said) && said.contains(' ') && !SMALL_PRINT.iter().any(|word| lower.contains(word)) {
            let lead = ["This is a ", "This is an ", "This script ", "This program ", "This module ", "This file "];
            let said = lead.iter().find_map(|lead| said.strip_prefix(lead)).unwrap_or(said);
            return Some(said).filter(|said| said.split(' ').count() <= NAME_WORDS && !said.contains('('));
        }
    }
    None
}

fn first_defined<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let is_among = |list: &[&str], word: &str| list.iter().any(|listed| word.eq_ignore_ascii_case(listed));
    text.lines().filter(|line| line.starts_with(char::is_alphabetic)).find_map(|line| {
        let words = line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
        let mut words = words.filter(|word| !word.is_empty() && !is_among(&MODIFIERS, word));
        words.next().filter(|word| is_among(keywords, word))?;
        words.next().filter(|name| {
            name.len() > 2 && !["main", "init", "usage", "exports"].contains(name) && !name.starts_with('_')
        })
    })
}

/// `name: barn` at the top of a playbook, or the first `[section]` of an INI file.
fn setting(text: &str) -> Option<String> {
    text.lines().filter(|line| !line.starts_with(['#', ';'])).take(6).find_map(|line| {
        let named = line.trim_start_matches("- ").strip_prefix("name: ").map(str::to_owned);
        let section = || Some(format!("{} settings", line.strip_prefix('[')?.strip_suffix(']')?));
        named.or_else(section).filter(|title| is_wording(title))
    })
}

pub(super) fn title(reading: &Reading) -> Option<String> {
    let text = &reading.text;
    // Java will not compile such a class in a file of another name.
    let public_class =
        text.lines().find(|line| line.starts_with("public ")).and_then(|line| first_defined(line, &TYPES));
    let own =
        || opening_comment(text).or_else(|| first_defined(text, &TYPES)).or_else(|| first_defined(text, &FUNCTIONS));
    let stated = reading.title.clone().or_else(|| reading.headings.first().cloned());
    stated.or_else(|| public_class.or_else(own).map(str::to_owned)).or_else(|| setting(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_is_named_by_its_opening_comment_or_its_first_definition() {
        for (text, expected) in [
            ("#!/bin/sh\n# Feeds the hens. Run it daily.\nfeed", Some("Feeds the hens.")),
            ("\"\"\"\nCounts the sheep\n\"\"\"\nimport os", Some("Counts the sheep")),
            ("# Copyright Alder Mill\n# All of it is ours\ndef shear(sheep):\n# one by one", Some("shear")),
            ("// A gate that shuts\npackage barn;\npublic final class Gate {", Some("Gate")),
            ("[dairy]\nport = 1", Some("dairy settings")),
            ("#include <stdio.h>\nint main() {}", None),
        ] {
            assert_eq!(title(&Reading { text: text.to_owned(), ..Reading::default() }).as_deref(), expected, "{text}");
        }
    }
}
