//! Picks what is payable or paid from the amounts on a page, by their labels and by the sums that they make.

use nisse_store::Fact;

use super::WORDS;
use super::amounts::{Amount, decimal, is_sign};
use super::kind::FileKind;
use super::page::{Page, word_count};
use super::sums::{
    is_a_sum, is_borne_out, is_cash_with_change, is_one_digit_off, is_the_largest, times, with_tax_added,
};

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

const GROUPS: [&str; 8] = ["payable", "gross", "total", "amount", "with tax", "before tax", "sales tax", "not a total"];

/// Which labels count on a paper.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Any,
    NetPay,
    Payable,
    /// The same, or a card's balance.
    Balance,
}

impl Wanted {
    fn on(page: &Page, kind: FileKind) -> Self {
        match kind {
            FileKind::Payslip => Self::NetPay,
            FileKind::Statement if WORDS.has("minimum payment", &page.text) => Self::Balance,
            // Some firms call their bill a statement.
            FileKind::Statement
                if WORDS.has("subtotal", &page.text) && !WORDS.has("typical of statement", &page.text) =>
            {
                Self::Any
            }
            FileKind::Statement | FileKind::Tax | FileKind::Letter => Self::Payable,
            _ => Self::Any,
        }
    }
}

fn rank_of(label: &str, wanted: Wanted) -> Option<Rank> {
    let groups = WORDS.outermost(&GROUPS, label);
    let has = |group: &str| groups.contains(&group);
    match wanted {
        _ if word_count(label) > 9 => None,
        Wanted::NetPay if WORDS.has("net pay", label) => Some(Rank::Payable),
        Wanted::NetPay => WORDS.is("net", label).then_some(Rank::Total),
        _ if has("before tax") || has("not a total") => None,
        _ if has("payable") && (!has("sales tax") || has("with tax")) => Some(Rank::Payable),
        Wanted::Balance => WORDS.has("card balance", label).then_some(Rank::Gross),
        Wanted::Payable => None,
        _ if has("gross") && !has("sales tax")
            || has("with tax") && (has("gross") || has("total") || has("amount")) =>
        {
            Some(Rank::Gross)
        }
        _ if has("sales tax") || word_count(label) > 5 => None,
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
            // OCR's reading of a sign.
            || word.len() <= 2 && line.contains(&format!("\t{word}\t"))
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
fn candidates<'a>(page: &'a Page, amounts: &[Amount], wanted: Wanted) -> Vec<Candidate<'a>> {
    let mut found: Vec<Candidate> = Vec::new();
    for (index, amount) in amounts.iter().enumerate().filter(|(_, amount)| amount.value != 0) {
        let (spot, line) = (&amount.spot, page.line(amount.spot.line));
        let (label, [_, after]) = (label_of(line, spot.range.start), page.in_cell(spot));
        if !amount.is_money() && (wanted != Wanted::Any || amount.value < 10_000 || word_count(after) > 0) {
            continue;
        }
        let is_alone = !line.contains('\t') && word_count(line) <= 1;
        // Under a table's heading come more figures.
        let is_last = || {
            let below = page.cell(spot).and_then(|cell| page.neighbour(&cell, false));
            below.is_none_or(|below| word_count(below.text) > 1 || !below.text.contains(char::is_numeric))
        };
        let heads_the_total = |above: &&str| match rank_of(above, wanted) {
            Some(Rank::Payable) => is_last(),
            Some(Rank::Gross) => is_last() && (wanted == Wanted::Balance || is_the_largest(page, amounts, index)),
            _ => false,
        };
        let above = page.label_above(spot).filter(|above| is_alone || heads_the_total(above));
        let is_explained = !WORDS.outermost(&GROUPS, label).is_empty();
        let others = page.label_nearly_level(spot).into_iter().chain(above).filter(|_| !is_explained);
        let ranked = [label].into_iter().chain(others).find_map(|label| Some((label, rank_of(label, wanted)?)));
        // The small print has sums in its examples.
        let is_in_small_print = spot.line > 60 && word_count(label) + word_count(after) > 7;
        let counts = |(_, rank): &(&str, Rank)| !is_in_small_print && (amount.is_money() || *rank > Rank::Amount);
        let Some((label, rank)) = ranked.filter(counts) else { continue };
        match found.last_mut().filter(|last| std::ptr::eq(last.label, label)) {
            Some(last) if wanted != Wanted::NetPay && amount.value > amounts[last.index].value => last.index = index,
            Some(_) => {}
            None => found.push(Candidate { index, label, rank }),
        }
    }
    found
}

/// The one among the best labelled amounts. Where they disagree and no sum settles it, there is none.
fn choose<'a>(page: &Page, mut all: Vec<Candidate<'a>>, amounts: &[Amount]) -> Option<Candidate<'a>> {
    let value = |candidate: &Candidate| amounts[candidate.index].value.abs();
    // An offer to pay by instalments has its own sum to pay, which stands once.
    let usual = all.iter().filter(|it| it.rank >= Rank::Total && times(amounts, it.index) >= 3).map(value).max();
    all.retain(|it| {
        usual.is_none_or(|usual| value(it) <= usual) || it.rank < Rank::Payable || is_borne_out(amounts, it.index)
    });
    let best = all.iter().map(|candidate| candidate.rank).max()?;
    all.retain(|candidate| candidate.rank == best);
    let chosen = match best {
        _ if all.iter().all(|other| value(other) == value(&all[0])) => 0,
        Rank::Amount => return None,
        Rank::Payable => all.iter().position(|candidate| is_borne_out(amounts, candidate.index)).unwrap_or(0),
        Rank::Total | Rank::Gross => {
            let (largest, last) = ((0..all.len()).max_by_key(|at| value(&all[*at]))?, all.len() - 1);
            // A discount may come between a larger total and the last.
            let between = amounts.get(all[largest].index..all[last].index).unwrap_or_default();
            let is_discount = |other: &Amount| other.value < 0 || WORDS.has("not a total", page.line(other.spot.line));
            let is_the_last = between.iter().any(is_discount)
                && value(&all[last]) * 2 > value(&all[largest])
                && is_a_sum(amounts, all[last].index);
            if is_the_last { last } else { Some(largest).filter(|at| is_borne_out(amounts, all[*at].index))? }
        }
    };
    Some(all.swap_remove(chosen))
}

/// Where no label names the total of a bill or a slip: the largest amount, if the others bear it out.
fn by_sums(page: &Page, amounts: &[Amount]) -> Option<usize> {
    let line = |index: usize| page.line(amounts[index].spot.line);
    let money = || (0..amounts.len()).filter(|index| amounts[*index].is_money() && amounts[*index].value > 0);
    let largest =
        money().filter(|index| !WORDS.has("tendered", line(*index))).max_by_key(|index| amounts[*index].value)?;
    let label = label_of(line(largest), amounts[largest].spot.range.start);
    let rest = || page.lines().skip(amounts[largest].spot.line + 1).take(4).map(|(_, line)| line);
    // What follows a subtotal changes it.
    let goes_on =
        rest().any(|line| ["sales tax", "total", "gross", "payable"].iter().any(|group| WORDS.has(group, line)));
    let is_net = WORDS.has("before tax", label) || WORDS.has("not a total", label);
    let is_the_only_sum = money().all(|index| amounts[index].value == amounts[largest].value);
    let is_the_last_word =
        is_net && !goes_on && (times(amounts, largest) > 1 || !page.scanned && WORDS.has("subtotal", label));
    let is_sure =
        !is_net && (is_a_sum(amounts, largest) || times(amounts, largest) > 1 && is_the_only_sum) || is_the_last_word;
    // Two misread scraps may be alike.
    let is_sure = is_sure && (!page.scanned || money().count() >= 3);
    (is_sure && !is_cash_with_change(amounts, largest) && !WORDS.has("not a total", label)).then_some(largest)
}

/// The total, and its place among the amounts. `is_whole` says that the paper was read to its end.
pub(super) fn find(page: &Page, amounts: &[Amount], kind: FileKind, is_whole: bool) -> Option<(Fact, usize)> {
    let wanted = Wanted::on(page, kind);
    let mut all = candidates(page, amounts, wanted);
    let has_labels = all.iter().any(|candidate| candidate.rank > Rank::Amount);
    // OCR drops a decimal point as readily as a digit.
    let is_well_read = |&Candidate { index, rank, .. }: &Candidate| {
        let is_likely = wanted == Wanted::NetPay
            || rank == Rank::Payable && amounts[index].sign.is_some()
            || is_the_largest(page, amounts, index) && !is_one_digit_off(page, amounts, index);
        !page.scanned || is_borne_out(amounts, index) || amounts[index].has_cents && is_likely
    };
    all.retain(|it| {
        is_well_read(it)
            && (is_whole
                || it.rank > Rank::Total
                || times(amounts, it.index) > 1 && is_the_largest(page, amounts, it.index))
    });
    let may_be_unlabelled =
        matches!(kind, FileKind::Invoice | FileKind::Receipt | FileKind::Quote) && is_whole && !has_labels;
    let (index, label) = match choose(page, all, amounts) {
        Some(Candidate { index, label, rank }) => {
            let gross = with_tax_added(page, amounts, index).filter(|_| rank == Rank::Total && wanted == Wanted::Any);
            gross.map_or((index, Some(label)), |gross| (gross, None))
        }
        None => (may_be_unlabelled.then(|| by_sums(page, amounts))??, None),
    };
    let Amount { spot, value, .. } = &amounts[index];
    let label = label.unwrap_or_else(|| label_of(page.line(spot.line), spot.range.start));
    // A payment is taken off the bill, and so is written with a minus.
    let value = if rank_of(label, wanted) == Some(Rank::Amount) { value.abs() } else { *value };
    Some((page.fact(decimal(value), label, spot), index))
}

/// Whether it has a total under a label that says so, and other sums beside it.
pub(super) fn is_stated(page: &Page, amounts: &[Amount]) -> bool {
    let is_clear = |it: &Candidate| {
        let is_the_sum = it.rank == Rank::Payable || it.rank >= Rank::Total && is_the_largest(page, amounts, it.index);
        is_the_sum && word_count(it.label) <= 3 && amounts[it.index].has_cents
    };
    candidates(page, amounts, Wanted::Any).iter().any(is_clear)
}

/// An amount as the total, unless its label says that it is something else.
pub(super) fn unless_ruled_out(page: &Page, Amount { spot, value, .. }: &Amount) -> Option<Fact> {
    let label = label_of(page.line(spot.line), spot.range.start);
    let fits = rank_of(label, Wanted::Any).is_some() || WORDS.outermost(&GROUPS, label).is_empty();
    fits.then(|| page.fact(decimal(*value), label, spot))
}
