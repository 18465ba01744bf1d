//! Finds who issued a paper, and who it is made out to.

use nisse_read::{Kind, Reading};
use nisse_store::Fact;

use super::candidates::{self, Candidate};
use super::hosts::{self, Host};
use super::kind::FileKind;
use super::names::{are_kin, bare, is_everyday, is_scrap, key, with_capitals};
use super::page::{Page, fact};
use super::signs::{ENOUGH, Sign};
use super::{WORDS, is_greeting};

/// Adds to each name what is known of it from the whole paper.
fn add_signs(all: &mut [Candidate], page: &Page, reading: &Reading, kind: FileKind, hosts: &[Host]) {
    let names_with = |signs: &[Sign]| -> Vec<String> {
        let having = all.iter().filter(|it| it.signs.iter().any(|sign| signs.contains(sign)));
        having.take(30).map(|it| it.name.clone()).collect()
    };
    let [customers, issuers, firms] = [
        names_with(&[Sign::CalledCustomer]),
        names_with(&[Sign::CalledIssuer, Sign::Thanked, Sign::ReturnAddress, Sign::Registered]),
        names_with(&[Sign::Incorporated]),
    ];
    let greetings: Vec<String> =
        page.lines().take(100).filter(|(_, line)| is_greeting(line)).map(|(_, line)| key(line)).collect();
    let (text, metadata) =
        (key(&page.text), key(&[&reading.title, &reading.author].into_iter().flatten().cloned().collect::<String>()));
    let is_a_slip = page.scanned && kind == FileKind::Receipt;
    let needs_a_firm =
        !matches!(kind, FileKind::Invoice | FileKind::Receipt | FileKind::Quote | FileKind::Payslip | FileKind::Letter);
    for Candidate { name, signs, .. } in all {
        let name_key = key(name);
        let has = |sign: Sign| signs.contains(&sign);
        let among = |names: &[String]| names.iter().any(|other| are_kin(name, other));
        let own_hosts = || hosts.iter().filter(|host| host.is_of(&name_key));
        let (is_host, has_trade) = (own_hosts().next().is_some(), WORDS.has("trade", name));
        let surname = name.rsplit_once(' ').map(|(_, word)| key(word)).filter(|word| word.len() > 2);
        let times = text.matches(&name_key).count();
        let is_a_firm = is_host || has_trade || among(&firms) || has(Sign::CalledIssuer) || has(Sign::Thanked);
        let more = [
            (Sign::Host, is_host),
            (Sign::FirmsHost, own_hosts().any(|host| host.is_a_firms)),
            (Sign::Trade, has_trade && !WORDS.is("trade", name)),
            (Sign::Everyday, is_everyday(name) && !has(Sign::Incorporated)),
            (Sign::LowerCase, name.starts_with(char::is_lowercase) && !has(Sign::Incorporated) && !is_host),
            (Sign::Scrap, is_scrap(name) && !has(Sign::Incorporated)),
            (Sign::Recurs, times >= 2),
            (Sign::RecursOften, times >= 4),
            (Sign::Greeted, surname.is_some_and(|surname| greetings.iter().any(|line| line.ends_with(&surname)))),
            (Sign::InMetadata, name_key.len() > 3 && metadata.contains(&name_key)),
            (Sign::CustomerElsewhere, !has(Sign::CalledCustomer) && among(&customers)),
            (Sign::IssuerElsewhere, among(&issuers)),
            (Sign::IncorporatedElsewhere, !has(Sign::Incorporated) && among(&firms)),
            (Sign::NoFirm, needs_a_firm && !is_a_firm),
            (Sign::StatementsBank, kind == FileKind::Statement && WORDS.has("bank", name)),
            (Sign::TopOfSlip, is_a_slip && has(Sign::Letterhead)),
            (Sign::DownTheSlip, is_a_slip && !has(Sign::NearTop) && !is_a_firm),
        ];
        signs.extend(more.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| sign));
    }
}

fn as_issuer(candidate: &&Candidate) -> i32 {
    candidate.signs.iter().map(|sign| sign.weight()).sum()
}

fn as_recipient(candidate: &&Candidate) -> i32 {
    let has = |sign: Sign| candidate.signs.contains(&sign);
    let weights = [
        (5, has(Sign::CalledCustomer)),
        (3, has(Sign::Greeted)),
        (2, has(Sign::HeadsAddress) && !has(Sign::InFoot)),
        (1, has(Sign::Incorporated)),
        (-5, (has(Sign::FollowsAddress) || has(Sign::Field)) && !has(Sign::CalledCustomer)),
        (-5, has(Sign::Everyday)),
    ];
    weights.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum()
}

/// The issuer and the recipient.
pub(super) fn find(page: &Page, reading: &Reading, kind: FileKind) -> [Option<Fact>; 2] {
    let hosts = hosts::find(page, reading.mail.as_ref().and_then(|mail| mail.from_address.as_deref()));
    let mut all = candidates::find(page, reading, kind, &hosts);
    add_signs(&mut all, page, reading, kind, &hosts);
    let as_fact = |candidate: &Candidate| fact(with_capitals(&candidate.name), candidate.words);
    let is_a_name = |it: &&Candidate| {
        let has = |sign: Sign| it.signs.contains(&sign);
        // "Freight invoice" says what the paper is for.
        let is_plain = has(Sign::Everyday) || has(Sign::OfTitle) && !has(Sign::Recurs) && !it.name.contains(' ');
        has(Sign::Host) || !has(Sign::CalledCustomer) && (!is_plain || has(Sign::Trade))
    };
    let best =
        all.iter().rev().filter(is_a_name).max_by_key(as_issuer).filter(|best| as_issuer(best) >= ENOUGH).map(as_fact);
    let sender = reading.author.as_deref().filter(|author| reading.kind == Kind::Mail && !author.contains('@'));
    let sender = sender.map(|author| fact(bare(author).0, author)).filter(|name| !name.value.is_empty());
    let issuer = match kind {
        FileKind::Contract => {
            candidates::after_phrase("between", Sign::CalledIssuer, page).first().map(as_fact).or(best)
        }
        _ => sender.or(best),
    };
    let is_issuer = |name: &str| issuer.as_ref().is_some_and(|issuer| are_kin(&issuer.value, name));
    let others = all.iter().rev().filter(|it| as_recipient(it) >= 2 && !is_issuer(&it.name));
    let recipient = others.max_by_key(as_recipient).map(as_fact);
    [issuer, recipient]
}
