//! Where a paper comes from, which settles what `04/03/2026` and `$` mean.

use std::sync::LazyLock;

use regex::Regex;

use super::WORDS;
use super::locales::{COUNTRIES, Country, Order};

/// Addresses as only one country writes them.
static ADDRESSES: LazyLock<[(&str, Regex); 4]> = LazyLock::new(|| {
    let states = "A[LKZR]|C[AOT]|D[EC]|FL|GA|HI|I[DLNA]|K[SY]|LA|M[EDAINSOT]|N[EVHJMYCD]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[TA]|W[AVIY]";
    [
        ("US", format!(r"[A-Za-z],? (?:{states}),? [0-9]{{5}}(?:[^0-9]|$)|(?m:[A-Za-z], (?:{states})$)|\([0-9]{{3}}\) ?[0-9]{{3}}-[0-9]{{4}}|[^0-9-][0-9]{{3}}-[0-9]{{3}}-[0-9]{{4}}[^0-9]")),
        ("GB", r"(?:^|[ \t\n])[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][A-Z]{2}(?:[^0-9A-Za-z]|$)".to_owned()),
        ("CA", r"[ \t][A-Z][0-9][A-Z] [0-9][A-Z][0-9](?:[^0-9A-Za-z]|$)".to_owned()),
        ("AU", r" (?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? [0-9]{4}(?:[^0-9]|$)".to_owned()),
    ]
    .map(|(country, pattern)| (country, Regex::new(&pattern).expect("the patterns are tested")))
});

#[derive(Default)]
pub(super) struct Origin {
    /// Those that the paper points to, the likeliest first.
    pub(super) countries: Vec<&'static Country>,
    pub(super) is_english: bool,
    /// The order of its dates, if all signs agree or one outweighs the rest.
    pub(super) order: Option<Order>,
}

fn signs_of(country: &Country, text: &str, words: &[&str], groups: &[&str]) -> usize {
    let domain = format!(".{}", if country.code == "GB" { "uk".to_owned() } else { country.code.to_lowercase() });
    let is_address = |word: &&str| word.ends_with(&domain) && (word.contains('@') || word.contains("www."));
    let is_tax_number = |word: &&str| {
        let rest = word.strip_prefix(country.code).unwrap_or_default();
        rest.len() >= 8 && rest.bytes().filter(u8::is_ascii_digit).count() >= 8 && country.code != "US"
    };
    let is_named = |name: &&str| {
        let mut places = text.match_indices(*name);
        places.any(|(at, _)| text[at + name.len()..].chars().next().is_none_or(|next| "\n\t".contains(next)))
    };
    // The dollar and the euro are written on papers from anywhere.
    let own_money = !["USD", "EUR"].contains(&country.currency)
        && (words.contains(&country.currency)
            || !country.currency_sign.is_ascii()
                && country.currency_sign != "£"
                && text.contains(country.currency_sign));
    let signs = [
        country.names.iter().any(is_named),
        country.dialling_code.len() > 1 && text.contains(&format!("+{}", country.dialling_code)),
        words.iter().any(is_address),
        words.iter().any(is_tax_number),
        own_money,
        groups.iter().any(|group| group.strip_prefix("in ") == Some(country.code)),
        ADDRESSES.iter().any(|(code, pattern)| *code == country.code && pattern.is_match(text)),
    ];
    signs.into_iter().filter(|sign| *sign).count()
}

impl Origin {
    pub(super) fn of(text: &str) -> Self {
        let words: Vec<&str> =
            text.split_whitespace().map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric())).collect();
        let groups: Vec<&str> = WORDS.find(text).iter().map(|found| WORDS.groups()[found.group]).collect();
        let mut ranked: Vec<(usize, &Country)> =
            COUNTRIES.iter().map(|country| (signs_of(country, text, &words, &groups), country)).collect();
        ranked.retain(|(signs, _)| *signs > 0);
        ranked.sort_by_key(|(signs, _)| std::cmp::Reverse(*signs));

        let unspaced =
            text.chars().filter(|letter| nisse_recall::stands_alone(*letter) || ('가'..='힣').contains(letter));
        let is_east_asian = unspaced.count() > 10 && !text.contains(|letter| ('ก'..='๛').contains(&letter));
        let is_other_script = text.chars().filter(|letter| letter.is_alphabetic() && *letter > '\u{370}').count() > 20;
        let [english, other] =
            ["english", "not english"].map(|group| groups.iter().filter(|found| **found == group).count());
        let is_english = !is_other_script && other <= english;

        let weight = |order: Order| {
            // Canadians write both ways.
            let of_countries = ranked.iter().filter(|(_, country)| country.order == order && country.code != "CA");
            let others = match order {
                Order::Dmy => {
                    usize::from(groups.contains(&"day first")) + 2 * usize::from(!is_english && !is_east_asian)
                }
                Order::Mdy => 0,
                Order::Ymd => 2 * usize::from(is_east_asian),
            };
            of_countries.map(|(signs, _)| signs).sum::<usize>() + others
        };
        let mut orders = [Order::Dmy, Order::Mdy, Order::Ymd].map(|order| (weight(order), order));
        orders.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let is_canadian = is_english && ranked.first().is_some_and(|(_, country)| country.code == "CA");
        let order = (orders[0].0 > 2 * orders[1].0 && !is_canadian).then_some(orders[0].1);
        Self { countries: ranked.into_iter().map(|(_, country)| country).collect(), is_english, order }
    }
}
