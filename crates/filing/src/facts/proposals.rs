//! Facts that a chat model proposes. It only points to words: they must stand in the text, and are read as any others.

use jiff::civil::Date;
use nisse_store::{Fact, Facts};
use serde_json::Value;

use super::kind::FileKind;
use super::names::{are_kin, bare, could_be_a_name, is_everyday, with_capitals};
use super::origin::Origin;
use super::page::{Page, Spot, fact};
use super::{amounts, calendar, dates, total};

/// The facts that a model may be asked for, each with what it is told of it.
pub(crate) fn wanted(facts: &Facts) -> Vec<(&'static str, &'static str)> {
    let Some(kind) = kind_of(facts).filter(|kind| kind.has_sides()) else { return Vec::new() };
    let all = [
        ("party", "who issued it", facts.party.is_none()),
        ("date", "its own date", facts.date.is_none()),
        ("due", "the day by which it is to be paid", facts.due.is_none() && kind.may_be_due()),
        ("total", "the amount that is payable or paid", facts.total.is_none() && kind.has_a_total()),
    ];
    all.into_iter().filter(|(.., is_wanted)| *is_wanted).map(|(name, meaning, _)| (name, meaning)).collect()
}

fn kind_of(facts: &Facts) -> Option<FileKind> {
    FileKind::ALL.into_iter().find(|kind| facts.kind.as_ref().is_some_and(|own| own.value == kind.word()))
}

/// Fills the gaps in `facts` from a model's `answer` about `text`, and names those that it filled.
pub(crate) fn take(answer: &Value, text: &str, facts: &mut Facts, today: Date) -> Vec<&'static str> {
    let page = Page::new(text, &[], false);
    let origin = Origin::of(&page.text);
    let mentions = calendar::mentions(&page, &origin, today.year());
    let amounts = amounts::find(&page, &mentions);
    let mut taken = Vec::new();
    for (name, _) in wanted(facts) {
        let quote = answer[name].as_str().unwrap_or_default().trim();
        let is_quoted = |spot: &Spot| {
            let line = page.line(spot.line);
            line.match_indices(quote).any(|(at, _)| at <= spot.range.start && spot.range.end <= at + quote.len())
        };
        let quoted_date = |is_due: bool| {
            let index = mentions.iter().position(|mention| is_quoted(&mention.spot))?;
            dates::unless_ruled_out(&page, &mentions, index, is_due)
        };
        let (slot, found) = match name {
            "party" => {
                let party = party(quote, &page, facts.own_side.as_ref());
                (&mut facts.party, party)
            }
            "date" => (&mut facts.date, quoted_date(false)),
            "due" => (&mut facts.due, quoted_date(true)),
            _ => {
                let amount = amounts.iter().rfind(|amount| amount.is_money() && is_quoted(&amount.spot));
                let total = amount.and_then(|amount| total::unless_ruled_out(&page, amount));
                let currency = || amounts::currency(&page, &amounts, amount, &origin).filter(|_| total.is_some());
                facts.currency = facts.currency.take().or_else(currency);
                (&mut facts.total, total)
            }
        };
        taken.extend(found.is_some().then_some(name));
        *slot = found;
    }
    taken
}

fn party(quote: &str, page: &Page, own_side: Option<&Fact>) -> Option<Fact> {
    let (name, is_incorporated) = bare(quote);
    let is_a_name = could_be_a_name(&name, is_incorporated) && (is_incorporated || !is_everyday(&name));
    let is_the_recipient = own_side.is_some_and(|own| are_kin(&own.value, &name));
    (is_a_name && !is_the_recipient && page.text.contains(quote)).then(|| fact(with_capitals(&name), quote))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_proposal_counts_only_if_the_text_has_it_and_does_not_gainsay_it() {
        let text =
            "Work done by Alder Mill on 3 March 2026\nJo Bloggs, born 4 May 1990\nVAT £20.00\nIt all comes to £120.00";
        let proposed = |answer: Value| {
            let mut facts = Facts { own_side: Some(fact("Jo Bloggs", "")), ..super::super::of_kind("invoice", "") };
            take(&answer, text, &mut facts, Date::constant(2026, 12, 1));
            [facts.party, facts.date, facts.due, facts.total]
                .map(|fact| fact.map(|fact| fact.value).unwrap_or_default())
        };
        let right = json!({ "party": "Alder Mill", "date": "3 March 2026", "due": "", "total": "£120.00" });
        assert_eq!(proposed(right), ["Alder Mill", "2026-03-03", "", "120.00"]);
        for wrong in [
            json!({ "party": "Birch Farm", "date": "2026-03-04", "due": 7, "total": "130.00" }),
            json!({ "party": "Jo Bloggs", "date": "4 May 1990", "due": "4 May 1990", "total": "20.00" }),
        ] {
            assert_eq!(proposed(wrong), [""; 4]);
        }
    }
}
