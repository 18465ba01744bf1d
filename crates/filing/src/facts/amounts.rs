//! Finds the sums of money on a page, and their currency.

use std::sync::LazyLock;

use nisse_store::Fact;
use regex::Regex;

use super::calendar::Mention;
use super::locales::COUNTRIES;
use super::origin::Origin;
use super::page::{Page, Spot, fact};

/// Thousands in threes, or in India's twos, and then any decimals. OCR may put a space before those.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let whole =
        r"[0-9]{1,3}(?:(?:,[0-9]{2})*(?:,[0-9]{3})+|(?:\.[0-9]{3})+|(?:'[0-9]{3})+|(?: [0-9]{3})+)(?-u:\b)|[0-9]+";
    Regex::new(&format!(r"(?<whole>{whole})(?: ?[.,](?<cents>[0-9]{{1,2}}|--?|–))?")).expect("the pattern is tested")
});

static MILS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)[\t ]0[.,][0-9]{3}$").expect("the pattern is tested"));
static CENTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)[0-9][.,][0-9]{2}(?: [^0-9%]*)?$").expect("the pattern is tested"));

/// Signs that locale data lacks, or gives to several currencies.
const SIGNS: [(&str, &str); 27] = [
    ("US$", "USD"),
    ("AU$", "AUD"),
    ("CA$", "CAD"),
    ("NZ$", "NZD"),
    ("HK$", "HKD"),
    ("NT$", "TWD"),
    ("R$", "BRL"),
    ("A$", "AUD"),
    ("C$", "CAD"),
    ("S$", "SGD"),
    ("£", "GBP"),
    ("円", "JPY"),
    ("원", "KRW"),
    ("Euro", "EUR"),
    ("euro", "EUR"),
    ("euros", "EUR"),
    ("руб", "RUB"),
    ("TL", "TRY"),
    ("RMB", "CNY"),
    ("บาท", "THB"),
    ("đ", "VND"),
    ("Rs", "INR"),
    ("KSh", "KES"),
    ("Ksh", "KES"),
    ("DH", "MAD"),
    ("грн", "UAH"),
    ("₽", "RUB"),
];
/// These are the money of whichever country the paper is from.
const LOCAL_SIGNS: [(&str, &str); 4] = [
    ("$", "USD AUD CAD NZD SGD HKD MXN ARS CLP COP TWD"),
    ("¥", "JPY CNY"),
    ("元", "CNY TWD"),
    ("kr", "SEK NOK DKK ISK"),
];

pub(super) struct Amount {
    pub(super) spot: Spot,
    /// In hundredths.
    pub(super) value: i64,
    pub(super) has_cents: bool,
    /// The sign or code beside it.
    pub(super) sign: Option<&'static str>,
}

impl Amount {
    /// A bare whole number may be anything.
    pub(super) fn is_money(&self) -> bool {
        self.has_cents || self.sign.is_some()
    }
}

/// Every sign and code, the longest first.
static ALL_SIGNS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let own = COUNTRIES.iter().flat_map(|country| [country.currency, country.currency_sign]);
    let mut signs: Vec<&str> = own.chain(SIGNS.into_iter().chain(LOCAL_SIGNS).map(|(sign, _)| sign)).collect();
    signs.retain(|sign| sign.len() > 1 || *sign == "$");
    signs.sort_by_key(|sign| (std::cmp::Reverse(sign.len()), *sign));
    signs.dedup();
    signs
});

pub(super) fn is_sign(word: &str) -> bool {
    ALL_SIGNS.iter().any(|sign| sign.eq_ignore_ascii_case(word.trim_end_matches('$')) || *sign == word)
}

fn sign_beside(before: &str, after: &str) -> Option<&'static str> {
    let (before, after) =
        (before.trim_end_matches([' ', '\t', '-', '.', ':', ')']), after.trim_start_matches([' ', '\t']));
    let is_letter = |letter: char| letter.is_alphabetic() && !nisse_recall::stands_alone(letter);
    let follows = |sign: &&str| {
        // A sign before the next figure is that figure's.
        after
            .strip_prefix(*sign)
            .is_some_and(|rest| !rest.starts_with(is_letter) && !rest.starts_with(char::is_numeric))
    };
    let precedes = |sign: &&str| {
        before.strip_suffix(*sign).is_some_and(|rest| !(rest.ends_with(is_letter) && sign.starts_with(is_letter)))
    };
    let [later, earlier] = [ALL_SIGNS.iter().copied().find(follows), ALL_SIGNS.iter().copied().find(precedes)];
    // "$12.00 CAD"
    later.filter(|sign| sign.len() == 3 && sign.is_ascii()).or(earlier).or(later)
}

/// The figures that are no date, time, percentage or code.
pub(super) fn find(page: &Page, dates: &[Mention]) -> Vec<Amount> {
    let mut amounts = Vec::new();
    // Some dinars and rials have three decimals, and `152.260` is then no thousands.
    let has_mils = MILS.is_match(&page.text) && !CENTS.is_match(&page.text);
    for (line, text) in page.lines() {
        let own_dates = &dates[dates.partition_point(|date| date.spot.line < line)..];
        for found in NUMBER.captures_iter(text) {
            let range = found.get_match().range();
            let (before, after) = (&text[..range.start], &text[range.end..]);
            let sign = sign_beside(before, after);
            let mut own_dates = own_dates.iter().take_while(|date| date.spot.line == line);
            let is_other = own_dates.any(|date| date.spot.range.start < range.end && range.start < date.spot.range.end)
                || after.trim_start_matches(' ').starts_with('%')
                || matches!(after.as_bytes(), [b'0'..=b'9', ..] | [b':' | b'/' | b'-' | b'.' | b',', b'0'..=b'9', ..])
                || matches!(
                    before.as_bytes(),
                    [.., b'0'..=b'9', b':' | b'/' | b'-' | b'.' | b','] | [.., b'0'..=b'9' | b'#']
                )
                || sign.is_none() && (before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic));
            let whole: String = found["whole"].chars().filter(char::is_ascii_digit).collect();
            let cents = found.name("cents").map(|cents| format!("{:0<2}", cents.as_str()).parse::<i64>().unwrap_or(0));
            let is_negative = before.trim_end_matches(['$', '€', '£', '¥']).ends_with('-') && !before.ends_with("--");
            if let (false, true, Ok(whole)) = (is_other, whole.len() <= 12, whole.parse::<i64>()) {
                let is_in_mils = has_mils && found["whole"].contains(['.', ',']);
                let size = if is_in_mils { whole / 10 } else { whole * 100 + cents.unwrap_or(0) };
                let (value, has_cents) = (if is_negative { -size } else { size }, cents.is_some() || is_in_mils);
                amounts.push(Amount { spot: Spot { line, range }, value, has_cents, sign });
            }
        }
    }
    amounts
}

pub(super) fn decimal(value: i64) -> String {
    format!("{}{}.{:02}", if value < 0 { "-" } else { "" }, value.abs() / 100, value.abs() % 100)
}

fn code_of(sign: &str, page: &Page, origin: &Origin) -> Option<&'static str> {
    let Some((_, codes)) = LOCAL_SIGNS.into_iter().find(|(local, _)| *local == sign) else {
        let listed = SIGNS.into_iter().find(|(listed, _)| *listed == sign).map(|(_, code)| code);
        let country = || COUNTRIES.iter().find(|country| country.currency == sign || country.currency_sign == sign);
        return listed.or_else(|| country().map(|country| country.currency));
    };
    let written =
        codes.split(' ').find(|code| page.text.split(|it: char| !it.is_alphabetic()).any(|word| word == *code));
    let local = origin.countries.iter().map(|country| country.currency).find(|currency| codes.contains(currency));
    let usual = (sign == "$" && origin.is_english).then_some("USD");
    written.or(local).or(usual)
}

/// The currency beside the total, or else the one that most amounts have.
pub(super) fn currency(page: &Page, amounts: &[Amount], total: Option<&Amount>, origin: &Origin) -> Option<Fact> {
    let commonest = || {
        let count = |sign: &&str| amounts.iter().filter(|amount| amount.sign == Some(sign)).count();
        ALL_SIGNS.iter().copied().filter(|sign| count(sign) > 0).max_by_key(count)
    };
    // In a column's heading: "Amount (EUR)".
    let written = || {
        let mut words = page.text.split(|letter: char| !letter.is_alphabetic() && !"€£$".contains(letter));
        words.find_map(|word| {
            let is_code = |sign: &&str| {
                *sign == word && (["€", "£", "$"].contains(sign) || COUNTRIES.iter().any(|it| it.currency == word))
            };
            ALL_SIGNS.iter().copied().find(is_code).filter(|code| !["TRY", "PEN", "COP", "RON"].contains(code))
        })
    };
    // OCR reads a sign into many a speck, and seldom into two.
    let is_trusted = |sign: &&str| {
        let is_plain =
            *sign == "$" || total.is_some_and(|total| total.sign == Some(sign)) && sign.len() == 3 && sign.is_ascii();
        let beside = amounts.iter().filter(|amount| amount.has_cents && amount.sign == Some(sign)).count();
        !page.scanned
            || is_plain
            || beside >= 2
            || !sign.is_ascii() && page.text.matches(*sign).nth(1).is_some()
            || *sign == "EUR"
    };
    let sign = total.and_then(|total| total.sign).or_else(commonest).or_else(written).filter(is_trusted)?;
    Some(fact(code_of(sign, page, origin)?, sign))
}
