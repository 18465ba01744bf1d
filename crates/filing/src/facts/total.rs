//! Picks what is payable or paid from the amounts on a page, by their labels and by the sums that they make.

use std::collections::HashSet;

use nisse_store::Fact;

use super::WORDS;
use super::amounts::{Amount, decimal, is_sign};
use super::kind::FileKind;
use super::page::{Page, word_count};

/// Amounts before a total that may be its parts.
const PARTS: usize = 12;
/// Bytes before an amount in which its label is looked for.
const LABEL: usize = 120;

/// What a label promises, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// "Amount", "paid".
    Amount,
    Total,
    /// "Grand total", "including VAT".
    Gross,
    /// "Balance due". It is less than the gross total where a part has been paid.
    Payable,
}

fn rank_of(label: &str, kind: FileKind) -> Option<Rank> {
    const GROUPS: [&str; 8] = ["payable", "gross", "total", "amount", "with tax", "before tax", "tax", "not a total"];
    let groups = WORDS.outermost(&GROUPS, label);
    let has = |group: &str| groups.contains(&group);
    match kind {
        _ if word_count(label) > 9 => None,
        FileKind::Payslip => WORDS.has("net pay", label).then_some(Rank::Payable),
        _ if has("before tax") || has("not a total") => None,
        _ if has("payable") && (!has("tax") || has("with tax")) => Some(Rank::Payable),
        FileKind::Statement | FileKind::Tax | FileKind::Letter => None,
        _ if has("gross") || has("with tax") && (has("total") || has("amount")) => Some(Rank::Gross),
        _ if has("tax") || word_count(label) > 5 => None,
        _ if has("total") => Some(Rank::Total),
        _ => (has("amount") && word_count(label) <= 2).then_some(Rank::Amount),
    }
}

struct Candidate<'a> {
    index: usize,
    label: &'a str,
    rank: Rank,
}

/// The words before an amount, back to the amount before them. Figures and currencies between are passed over.
fn label_of(line: &str, start: usize) -> &str {
    let is_filler = |word: &str| {
        is_sign(word.trim_matches(|it: char| it.is_ascii_digit() || "().,:-".contains(it)))
            || !word.contains(char::is_alphabetic)
    };
    let mut before = &line[line.ceil_char_boundary(start.saturating_sub(LABEL))..start];
    while let Some((rest, _)) = before.rsplit_once([' ', '\t']).filter(|(_, word)| is_filler(word)) {
        before = rest;
    }
    let cell = before.rsplit('\t').next().unwrap_or(before);
    let is_amount = |word: &&str| matches!(word.as_bytes(), [.., b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9']);
    let length: usize = cell.rsplit(' ').take_while(|word| !is_amount(word)).map(|word| word.len() + 1).sum();
    cell[cell.len().saturating_sub(length)..].trim()
}

/// The labelled amounts. In a row of figures under one label, as of net, tax and gross, the largest counts.
fn candidates<'a>(page: &'a Page, amounts: &[Amount], kind: FileKind) -> Vec<Candidate<'a>> {
    let mut found: Vec<Candidate> = Vec::new();
    for (index, amount) in amounts.iter().enumerate() {
        let (spot, line) = (&amount.spot, page.line(amount.spot.line));
        let (label, [_, after]) = (label_of(line, spot.range.start), page.in_cell(spot));
        let is_alone = !line.contains('\t') && word_count(line) <= 1;
        let next_is_no_row = page.line(spot.line + 1).matches('\t').count() != line.matches('\t').count();
        let above = page
            .label_above(spot)
            .filter(|above| is_alone || next_is_no_row && rank_of(above, kind) >= Some(Rank::Gross));
        let ranked = [label].into_iter().chain(above).find_map(|label| Some((label, rank_of(label, kind)?)));
        let is_money = amount.has_cents
            || amount.sign.is_some()
            || kind != FileKind::Statement && amount.value >= 10_000 && word_count(after) == 0;
        let Some((label, rank)) = ranked.filter(|_| is_money && amount.value != 0) else { continue };
        match found.last_mut().filter(|last| std::ptr::eq(last.label, label)) {
            Some(last) if kind != FileKind::Payslip && amount.value > amounts[last.index].value => last.index = index,
            Some(_) => {}
            None => found.push(Candidate { index, label, rank }),
        }
    }
    found
}

/// Whether the amounts before it add up to it: any two or three of them, or the last of each of a run of lines.
fn is_a_sum(amounts: &[Amount], index: usize) -> bool {
    let total = amounts[index].value;
    let is_money = |amount: &&Amount| amount.has_cents || amount.sign.is_some();
    let before = || amounts[..index].iter().rev().filter(is_money);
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

/// A "total" that is followed by a tax, and then by the sum of the two, was only the net one.
fn with_tax_added(page: &Page, amounts: &[Amount], net: usize) -> Option<usize> {
    let later = || amounts.iter().enumerate().skip(net + 1).take(4);
    let (at, tax) = later().find(|(_, amount)| amount.value > 0 && WORDS.has("tax", page.line(amount.spot.line)))?;
    later().find(|(index, gross)| *index > at && gross.value == amounts[net].value + tax.value).map(|(index, _)| index)
}

/// The total, and its place among the amounts. Where labels disagree and no sum settles it, there is none.
pub(super) fn find(page: &Page, amounts: &[Amount], kind: FileKind) -> Option<(Fact, usize)> {
    let mut all = candidates(page, amounts, kind);
    let value = |candidate: &Candidate| amounts[candidate.index].value;
    let recurs = |candidate: &Candidate| amounts.iter().filter(|other| other.value == value(candidate)).count() > 1;
    let is_borne_out = |candidate: &Candidate| recurs(candidate) || is_a_sum(amounts, candidate.index);
    // OCR drops a decimal point as readily as a digit.
    all.retain(|it| {
        !page.scanned
            || kind == FileKind::Payslip && amounts[it.index].has_cents
            || is_borne_out(it)
            || amounts[it.index].has_cents && amounts.iter().all(|other| !other.has_cents || other.value <= value(it))
    });
    let best = all.iter().map(|candidate| candidate.rank).max()?;
    all.retain(|candidate| candidate.rank == best);
    let first = all.first()?;
    let chosen = match best {
        _ if all.iter().all(|other| value(other) == value(first)) => first,
        Rank::Amount => return None,
        Rank::Payable => all.iter().find(|candidate| is_borne_out(candidate)).unwrap_or(first),
        Rank::Total | Rank::Gross => {
            let largest = all.iter().max_by_key(|candidate| value(candidate).abs())?;
            // A discount may come between a larger total and the last.
            let last = all.last().filter(|last| value(last) * 2 > value(largest) && is_a_sum(amounts, last.index));
            last.or(Some(largest).filter(|largest| is_borne_out(largest)))?
        }
    };
    let index = with_tax_added(page, amounts, chosen.index).filter(|_| best == Rank::Total).unwrap_or(chosen.index);
    let spot = &amounts[index].spot;
    let label = if index == chosen.index { chosen.label } else { label_of(page.line(spot.line), spot.range.start) };
    Some((page.fact(decimal(amounts[index].value), label, spot), index))
}
