//! Finds who issued a paper, and who it is made out to.

use std::sync::LazyLock;

use nisse_read::{Kind, Reading};
use nisse_store::Fact;
use regex::Regex;

use super::WORDS;
use super::candidates::{self, Candidate};
use super::kind::FileKind;
use super::names::{bare, could_be_a_name, key};
use super::page::{Page, fact};
use crate::naming::{calm, capitalised};

/// The name in a web or mail address: `acme` in `billing@mail.acme.co.uk`.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)(?:@|www\.|://|\s)(?:[a-z0-9-]+\.)*?([A-Za-z0-9-]{3,})\.(?:example\.com|com?\.[a-z]{2}|com|org|net|info|biz|[a-z]{2})(?:[ \t\n/>),;]|\.?$|\.\s)";
    Regex::new(pattern).expect("the pattern is tested")
});

/// How the text spells the name in an address: "Alder Mill" for `aldermill`.
fn spelling_of<'a>(host: &str, text: &'a str) -> Option<&'a str> {
    let starts = text.char_indices().filter(|(at, letter)| {
        letter.is_uppercase() && text[..*at].chars().next_back().is_none_or(char::is_whitespace)
    });
    starts.filter(|(_, letter)| host.starts_with(letter.to_ascii_lowercase())).find_map(|(at, _)| {
        let cell = text[at..].split(['\t', '\n']).next()?;
        let ends = cell.match_indices([' ', ',', '.', ':', '!']).map(|(end, _)| end).chain([cell.len()]);
        ends.take(4).map(|end| &cell[..end]).find(|words| key(words) == key(host))
    })
}

/// The name after a phrase of the group: "between Alder Ltd and", "thank you for shopping at Alder".
fn name_after(group: &str, page: &Page) -> Option<Fact> {
    WORDS.find_in(group, &page.text).take(3).find_map(|phrase| {
        let words =
            page.text[phrase.end..].trim_start_matches([' ', ':', '\n']).split([',', '(', '\t', '\n', '!']).next()?;
        let is_of_a_name =
            |word: &&str| word.starts_with(char::is_uppercase) && !WORDS.is("particle", word) || *word == "&";
        let (name, incorporated) = bare(&words.split(' ').take_while(is_of_a_name).collect::<Vec<_>>().join(" "));
        could_be_a_name(&name, incorporated).then(|| fact(name, &format!("{} {words}", &page.text[phrase])))
    })
}

/// The issuer and the recipient.
pub(super) fn find(page: &Page, reading: &Reading, kind: FileKind) -> [Option<Fact>; 2] {
    let sender = reading.mail.as_ref().and_then(|mail| mail.from_address.as_deref()).unwrap_or_default();
    let hosts = HOST.captures_iter(sender).chain(HOST.captures_iter(&page.text)).map(|found| found[1].to_lowercase());
    let hosts: Vec<String> = hosts.filter(|host| !WORDS.is("public host", host)).collect();
    let all = candidates::find(page, reading, kind, &hosts);
    // A name that is called the customer's in one place is not the issuer's in another.
    let customers: Vec<String> = all.iter().filter(|it| it.recipient >= 5).map(|it| key(&it.name)).collect();
    let as_issuer = |it: &&Candidate| it.issuer - if customers.contains(&key(&it.name)) { 4 } else { 0 };
    // A form is full of words that look like names, and the one name on a ticket or a statement may be its holder's.
    let needs_a_firm =
        !matches!(kind, FileKind::Invoice | FileKind::Receipt | FileKind::Quote | FileKind::Payslip | FileKind::Letter);
    let least = if kind == FileKind::Ticket || kind == FileKind::Receipt && page.scanned { 3 } else { 4 };
    let is_backed = |it: &&Candidate| match kind {
        FileKind::Statement if !hosts.is_empty() => it.is_host || WORDS.has("bank", &it.name),
        _ => !needs_a_firm || it.is_host || it.is_a_firm,
    };
    let best = all.iter().rev().filter(is_backed).max_by_key(as_issuer).filter(|best| as_issuer(best) >= least);
    let spelled =
        hosts.iter().filter(|host| !customers.contains(&key(host))).find_map(|host| spelling_of(host, &page.text));
    let in_sentence = spelled.map(|name| fact(calm(name), name)).or_else(|| name_after("thanks", page));
    let in_text = match best {
        Some(best) if best.is_host || as_issuer(&best) >= 7 || in_sentence.is_none() => {
            Some(fact(&best.name, best.cell))
        }
        _ => in_sentence,
    };
    let stated = reading.author.as_deref().filter(|author| reading.kind == Kind::Mail && !author.contains('@'));
    let stated = stated.map(|author| fact(bare(author).0, author)).filter(|name| !name.value.is_empty());
    // A person's mail address says nothing of who issued a paper.
    let is_a_firms = |host: &&String| {
        let (text, before) =
            (page.text.to_lowercase(), ["www.", "://", "info@", "billing@", "support@", "contact@", "service@"]);
        sender.contains(host.as_str()) || before.iter().any(|before| text.contains(&format!("{before}{host}.")))
    };
    let issuer = match kind {
        FileKind::Contract => name_after("between", page).or(in_text),
        _ => stated.or(in_text).or_else(|| hosts.iter().find(is_a_firms).map(|host| fact(capitalised(host), host))),
    };
    let issuer_key = issuer.as_ref().map(|issuer| key(&issuer.value)).unwrap_or_default();
    let others = all.iter().rev().filter(|it| it.recipient >= 2 && key(&it.name) != issuer_key);
    let recipient = others.max_by_key(|it| it.recipient).map(|it| fact(&it.name, it.cell));
    [issuer, recipient]
}
