//! Numbers in prose: writing them, and checking a model's against the facts.

use std::collections::BTreeSet;

const LARGE: [&str; 6] = ["hundred", "thousand", "million", "dozen", "hour", "minute"];
const ONES: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// In words below a hundred, and then in digits.
pub fn spelled(number: usize) -> String {
    let one = |number| ONES.split(' ').nth(number);
    match (one(number), (number / 10).checked_sub(2).and_then(|ten| TENS.split(' ').nth(ten)), one(number % 10)) {
        (Some(word), ..) | (_, Some(word), Some("zero")) => word.to_owned(),
        (_, Some(ten), Some(one)) => format!("{ten}-{one}"),
        _ => number.to_string(),
    }
}

/// "40 s", "12 min", "2 h 05 min".
pub fn brief(seconds: i64) -> String {
    match (seconds / 3600, seconds / 60 % 60) {
        (0, 0) => format!("{seconds} s"),
        (0, minutes) => format!("{minutes} min"),
        (hours, minutes) => format!("{hours} h {minutes:02} min"),
    }
}

/// "€1,152.40", "1,152.40 CHF".
pub fn money(total: &str, currency: Option<&str>) -> String {
    let (sign, digits) = total.strip_prefix('-').map_or(("", total), |digits| ("-", digits));
    let (whole, decimals) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let amount = groups.join(",") + decimals;
    match currency {
        Some("EUR") => format!("{sign}€{amount}"),
        Some("GBP") => format!("{sign}£{amount}"),
        Some("USD") => format!("{sign}${amount}"),
        Some(code) => format!("{sign}{amount} {code}"),
        None => format!("{sign}{amount}"),
    }
}

/// The numbers in a text, however they are written, and the units that imply one. `09:40` and `1.5` are one number.
pub fn numbers_in(text: &str) -> BTreeSet<String> {
    let lower = text.to_lowercase();
    let figures = lower.split(|letter: char| !letter.is_numeric() && !matches!(letter, ':' | '.'));
    let figures = figures.map(|figure| figure.trim_matches([':', '.'])).filter(|figure| !figure.is_empty());
    let mut numbers: BTreeSet<String> = figures.map(|figure| figure.trim_start_matches('0').to_owned()).collect();
    for word in lower.split(|letter: char| !letter.is_alphabetic() && letter != '-') {
        let value = |word: &str| (2..100).find(|number| spelled(*number) == word).map(|number| number.to_string());
        let large = |word: &str| {
            LARGE.iter().find(|large| word.trim_end_matches('s') == **large).map(|large| (*large).to_owned())
        };
        match value(word) {
            Some(number) => drop(numbers.insert(number)),
            None => numbers.extend(word.split('-').filter_map(|part| value(part).or_else(|| large(part)))),
        }
    }
    numbers
}
