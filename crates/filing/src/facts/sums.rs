//! Checks an amount against the others on its page.

use std::collections::HashSet;

use super::WORDS;
use super::amounts::Amount;
use super::page::Page;

/// Amounts before a total that may be its parts.
const PARTS: usize = 12;

/// Whether the amounts before it add up to it: any two or three of them, or the last of each of a run of lines.
pub(super) fn is_a_sum(amounts: &[Amount], index: usize) -> bool {
    let total = amounts[index].value;
    let before = || amounts[..index].iter().rev().filter(|amount| amount.is_money());
    let parts: Vec<i64> = before().take(PARTS).map(|amount| amount.value.abs()).filter(|value| *value != 0).collect();
    let known: HashSet<i64> = parts.iter().copied().collect();
    let by_parts = parts.iter().enumerate().any(|(at, one)| {
        let by_three = || parts[at + 1..].iter().any(|two| known.contains(&(total - one - two)));
        known.contains(&(total - one).abs()) || by_three()
    });
    let (mut sum, mut line) = (0, amounts[index].spot.line);
    by_parts
        || before().any(|amount| {
            sum += if amount.spot.line == line { 0 } else { amount.value };
            line = amount.spot.line;
            sum == total
        })
}

/// How often its figure stands on the page.
pub(super) fn times(amounts: &[Amount], index: usize) -> usize {
    amounts.iter().filter(|other| other.value.abs() == amounts[index].value.abs()).count()
}

/// Whether it is the cash that follows it, less the change.
fn is_paid_with_change(amounts: &[Amount], index: usize) -> bool {
    let later: Vec<i64> =
        amounts[index + 1..].iter().filter(|it| it.is_money()).take(4).map(|it| it.value.abs()).collect();
    later.windows(2).any(|pair| pair[1] > 0 && pair[0] - pair[1] == amounts[index].value)
}

/// Whether it may be the cash that was handed over: an earlier amount and a later one make it.
pub(super) fn is_cash_with_change(amounts: &[Amount], index: usize) -> bool {
    let (earlier, cash) = (&amounts[index.saturating_sub(3)..index], amounts[index].value);
    let mut later = amounts[index + 1..].iter().take(3).filter(|change| change.value > 0);
    cash % 500 == 0 && later.any(|change| earlier.iter().any(|total| total.value + change.value == cash))
}

pub(super) fn is_borne_out(amounts: &[Amount], index: usize) -> bool {
    times(amounts, index) > 1 || is_a_sum(amounts, index) || is_paid_with_change(amounts, index)
}

/// Whether no sum on the page is larger, but for cash that was handed over.
pub(super) fn is_the_largest(page: &Page, amounts: &[Amount], index: usize) -> bool {
    let own = &amounts[index];
    let mut larger = amounts
        .iter()
        .filter(|other| other.value > own.value && if own.has_cents { other.has_cents } else { other.is_money() });
    larger.all(|other| WORDS.has("tendered", page.line(other.spot.line)))
}

/// Whether a subtotal and what follows it come to the same figure but for one digit. Then one of them is misread.
pub(super) fn is_one_digit_off(page: &Page, amounts: &[Amount], index: usize) -> bool {
    let own = amounts[index].value.to_string();
    let mut sum = 0;
    for part in amounts[..index].iter().rev().filter(|part| part.has_cents).take(5) {
        sum += part.value;
        if WORDS.has("subtotal", page.line(part.spot.line)) {
            let sum = sum.to_string();
            return sum.len() == own.len()
                && sum.bytes().zip(own.bytes()).filter(|(one, other)| one != other).count() == 1;
        }
    }
    false
}

/// A "total" that is followed by a tax, and then by the sum of the two, was only the net one.
pub(super) fn with_tax_added(page: &Page, amounts: &[Amount], net: usize) -> Option<usize> {
    let later = || amounts.iter().enumerate().skip(net + 1).take(4);
    let (at, tax) =
        later().find(|(_, amount)| amount.value > 0 && WORDS.has("sales tax", page.line(amount.spot.line)))?;
    later().find(|(index, gross)| *index > at && gross.value == amounts[net].value + tax.value).map(|(index, _)| index)
}
