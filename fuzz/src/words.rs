//! Parsers of plain text: the tokenizer, redaction, and what the owner types.

use std::path::Component;
use std::sync::LazyLock;

use nisse_models::{EMBEDDING_MODEL, json_in, numbers_in};
use nisse_recall::{Phrase, Query};
use nisse_settings::{CategoryName, ClockTime, Field, FolderPattern, NamePattern, Period, When};

use crate::tokenizer::Tokenizer;

pub fn tokenizer(input: &[u8]) {
    static TOKENIZER: LazyLock<Tokenizer> =
        LazyLock::new(|| Tokenizer::load(&EMBEDDING_MODEL.download(drop).unwrap().join("tokenizer.json")).unwrap());
    let text = String::from_utf8_lossy(input);
    assert!(TOKENIZER.encode(&text, 128).len() <= 128 && TOKENIZER.encode_pair([&text, &text], 128).len() <= 128);
}

pub fn redaction(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = (nisse_privacy::redact(&text), nisse_privacy::redact_recognised(&text));
    let (address, site) = text.split_once(' ').unwrap_or((&text, ""));
    let _ = (nisse_privacy::is_on_site(address, site), nisse_privacy::title_with_safe_address(&text));
    let host = nisse_privacy::safe_address(address).and_then(|safe| nisse_privacy::site_of(&safe));
    assert!(host.is_none_or(|host| !host.contains('@')));
    let _ = nisse_privacy::is_secret(text.lines().next().unwrap_or_default(), &text);
}

pub fn typed(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = text.parse::<When>().map(|when| (when.start(), when.end(), when.day(), when.period()));
    let _ = (text.parse::<Period>(), text.parse::<ClockTime>(), text.parse::<CategoryName>());
    let _ = text.parse::<nisse_capture::Place>().map(|place| place.key());
    let _ = (Query::new(&text), Phrase::new(&text).map(|phrase| (phrase.is_in(&text), phrase.stands_in(&text))));
    let now = jiff::civil::date(2028, 2, 29).at(3, 0, 0, 0);
    let _ = nisse_talk::time_in(&text.chars().take(500).collect::<String>(), now, true)
        .0
        .map(|it| (it.time(), it.said(now.date())));
    let _ = nisse_recall::statements_of(&text);
    let (pattern, fact) = text.split_once('\n').unwrap_or((&text, ""));
    let values = |field| (field != Field::Number).then(|| fact.to_owned());
    let below = pattern.parse::<FolderPattern>().map(|folder| folder.below().fill(&values)).unwrap_or_default();
    assert!(below.components().all(|name| matches!(name, Component::Normal(_))), "{below:?}");
    let name = pattern.parse::<NamePattern>().ok().and_then(|name| name.fill(&values)).unwrap_or_default();
    assert!(!name.contains(['/', '\0']) && !name.starts_with('.'), "{name:?}");
    let _ = ["total", "date", "kind", "currency", "party"].map(|fact| nisse_filing::Amendment::new(fact, &text));
    let _ = (json_in(&text), numbers_in(&text));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = "~/a/{year}/{party} ({number})\n../x|{date} - [{number}] {{{kind}}}\n.a|1.234,50|yesterday|monday|last night|on 28 December 2025 between 9 and 11 pm|vor 3 Wochen|Seat\t5A\nGate:\tG2. It is so.|2026-02-03|9999-12-31|2026-02-03 10:30|0000-01-01T00:00|23:59|90m|3d|9999999w|\
        20260203/barn/103000_300|\"hay bales\" blåbær 干草 ﬁeld|card 4111 1111 1111 1111|NO93 8601 1117 947|\
        Site\tUser\tKennwort\nbarn\tada\t\"hay\"|Backup codes\n1. 4821 7395|PIN (new) is 4829|密码：干草|\
        Seed: lunar oyster pencil quantum rabbit salmon tiger umbrella velvet walnut yellow zebra|078-05-1120|\
        password: hay-and-7-bales|https://ada:hay@farm.example/?token=abcdefgh12345678|<think></think>{\"a\": 1,200.5}";
    seeds.split('|').map(Vec::from).collect()
}
