//! Whether a bill says that the owner need not pay it: it is paid, or will be collected.

use nisse_store::Fact;

use super::WORDS;
use super::page::{Page, fact};

/// Bytes before and after a phrase in which its sentence is looked for.
const REACH: usize = 120;

/// A missed reminder costs more than a needless one, so an offer, a condition or a denial does not count.
pub(super) fn find(page: &Page) -> Option<Fact> {
    let text = &page.text;
    ["direct debit", "paid"].into_iter().find_map(|how| {
        WORDS.find_in(&format!("settled by {how}"), text).find_map(|phrase| {
            let before = &text[text.ceil_char_boundary(phrase.start.saturating_sub(REACH))..phrase.start];
            let after = &text[phrase.end..text.floor_char_boundary(phrase.end + REACH)];
            let around = [last_of_sentence(before), rest_of_sentence(after)];
            around.iter().all(|words| !WORDS.has("unless", words)).then(|| fact(how, &text[phrase]))
        })
    })
}

/// A full stop after a figure is a date's, and a line that ends after a few words is a field's.
fn ends_a_sentence(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let line = before.rsplit('\n').next().unwrap_or_default();
    match after.as_bytes() {
        [b'.' | b'!' | b'?', b' ' | b'\n' | b'\t', ..] => !before.ends_with(char::is_numeric),
        [b'\n', ..] => before.contains('\n') && line.split(' ').count() <= 5,
        _ => false,
    }
}

fn last_of_sentence(text: &str) -> &str {
    &text[text.char_indices().rev().find(|(at, _)| ends_a_sentence(text, *at)).map_or(0, |(at, _)| at)..]
}

fn rest_of_sentence(text: &str) -> &str {
    let is_end = |(at, letter): &(usize, char)| *letter == '\n' && *at == 0 || ends_a_sentence(text, *at);
    &text[..text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_statement_settles_a_bill() {
        for (text, how) in [
            ("This amount will be collected by Direct Debit on 8 January.", Some("direct debit")),
            ("Due: 8 January\nPayment method: direct debit\nIf you have questions, call us.", Some("direct debit")),
            ("Den Betrag buchen wir am 08.01.2027 von Ihrem Konto ab.", Some("direct debit")),
            (
                "Der Betrag wird per SEPA-Lastschrift\neingezogen. Wenn Sie Fragen haben, rufen Sie an.",
                Some("direct debit"),
            ),
            ("Le montant sera prélevé le 8 janvier.", Some("direct debit")),
            ("Het bedrag wordt automatisch afgeschreven.", Some("direct debit")),
            ("Total 20.00\nPaid in full. Thank you!", Some("paid")),
            ("Pay by Direct Debit and save 5%.", None),
            ("If you have a mandate, the amount will be collected by direct debit.", None),
            ("Der Betrag konnte leider nicht abgebucht werden.", None),
            ("Sollten Sie am 1. 12. ein Mandat erteilt haben, wird der Betrag abgebucht.", None),
            ("This invoice must be paid in full within 30 days.", None),
            ("Please pay by 8 January.", None),
        ] {
            assert_eq!(find(&Page::new(text, &[], false)).map(|fact| fact.value).as_deref(), how, "{text}");
        }
    }
}
