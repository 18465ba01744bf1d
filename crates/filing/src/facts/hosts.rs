//! The names in a paper's web and mail addresses, which are often its issuer's.

use std::sync::LazyLock;

use regex::Regex;

use super::WORDS;
use super::names::key;
use super::page::Page;

/// `acme` in `billing@mail.acme.co.uk`, with what leads up to it.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i-u)(?<lead>[a-z._-]*@|www\.|://|^|[\t ])(?:[a-z0-9-]+\.)*?(?<name>[a-z0-9-]{3,})\.(?<end>example\.com|(?:com?|org|gov|ac)\.[a-z]{2}|[a-z]{2,4})(?:[ \t/>),;]|\.?$|\.\s)";
    Regex::new(pattern).expect("the pattern is tested")
});

pub(super) struct Host {
    /// In lower case.
    pub(super) name: String,
    /// It is a web site's or an office's address. A person's may be the customer's.
    pub(super) is_a_firms: bool,
}

impl Host {
    /// Whether a name, by its [`key`], is this one's, with or without more words.
    pub(super) fn is_of(&self, name_key: &str) -> bool {
        let own = key(&self.name);
        name_key.starts_with(&own)
            || name_key.len() > 3 && own.starts_with(name_key)
            || name_key.len() > 5 && own.contains(name_key)
    }

    /// How the text spells it: "Alder Mill" for `aldermill`.
    pub(super) fn spelling_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let starts = text.char_indices().filter(|(at, letter)| {
            letter.is_uppercase() && text[..*at].chars().next_back().is_none_or(char::is_whitespace)
        });
        let own = key(&self.name);
        starts.filter(|(_, letter)| own.starts_with(letter.to_ascii_lowercase())).find_map(|(at, _)| {
            let cell = text[at..].split(['\t', '\n']).next()?;
            let ends = cell.match_indices([' ', ',', '.', ':', '!', '®']).map(|(end, _)| end).chain([cell.len()]);
            ends.take(4).map(|end| &cell[..end]).find(|words| key(words) == own)
        })
    }
}

/// `sender` is a mail's address.
pub(super) fn find(page: &Page, sender: Option<&str>) -> Vec<Host> {
    let lines = page.lines().map(|(_, line)| line).filter(|line| line.contains('.'));
    let mut hosts: Vec<Host> = Vec::new();
    for (line, is_senders) in sender.map(|line| (line, true)).into_iter().chain(lines.map(|line| (line, false))) {
        for found in HOST.captures_iter(line) {
            let (lead, name) = (found["lead"].trim().to_lowercase(), found["name"].to_lowercase());
            // With nothing before it, it may be a file's name or two sentences run together.
            let is_address = !lead.is_empty()
                || &found["end"] == "com"
                || found["end"].contains('.')
                || WORDS.is("domain", &found["end"]);
            if !is_address || WORDS.is("public host", &name) || WORDS.has("made with", line) {
                continue;
            }
            let is_a_firms = is_senders || !lead.ends_with('@') || WORDS.has("office", &lead);
            match hosts.iter().position(|known| known.name == name) {
                Some(known) => hosts[known].is_a_firms |= is_a_firms,
                None if hosts.len() < 10 => hosts.push(Host { name, is_a_firms }),
                None => {}
            }
        }
    }
    hosts
}
