//! National identity numbers whose shape gives them away with no label.

use std::ops::Range;
use std::sync::LazyLock;

use crate::checksums::passes_luhn;
use crate::patterns::Patterns;

type Check = fn(&str) -> bool;

/// Each shape with its check, beside a number that is made up or published as a specimen.
const SHAPES: &[(&str, Check, &str)] = &[
    // The United States, the United Kingdom, Italy, Brazil, Switzerland, Finland and South Korea.
    (r"(?:00[1-9]|0[1-9]\d|[1-8]\d\d)-\d\d-\d{4}", |_| true, "078-05-1120"),
    (r"[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]", |_| true, "AB 12 34 56 C"),
    (r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]", |_| true, "RSSMRA85T10A562S"),
    (r"\d{3}\.\d{3}\.\d{3}-\d\d", |_| true, "123.456.789-09"),
    (r"756\.\d{4}\.\d{4}\.\d\d", |_| true, "756.1234.5678.97"),
    (r"[0-3]\d[01]\d\d\d[-A]\d{3}[A-FHJ-NPR-Y]", |_| true, "131052-308T"),
    (r"\d\d[01]\d[0-3]\d-[1-4]\d{6}", |_| true, "900101-1234567"),
    // Sweden, Spain, France and China.
    (r"(?:19|20)?\d\d[01]\d[0-3]\d-\d{4}", is_swedish, "811228-9874"),
    (r"\d{8}-?[A-Z]", is_spanish, "12345678Z"),
    (r"[12] ?\d\d ?[01]\d ?\d\d ?\d{3} ?\d{3} ?\d\d", is_french, "1 84 12 76 451 089 46"),
    (r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]", is_chinese, "11010519491231002X"),
];

static PATTERNS: LazyLock<Patterns> =
    LazyLock::new(|| Patterns::new(SHAPES.iter().map(|(shape, ..)| format!(r"\b{shape}\b"))));

fn digits(number: &str) -> String {
    number.chars().filter(char::is_ascii_digit).collect()
}

fn is_swedish(number: &str) -> bool {
    let digits = digits(number);
    passes_luhn(&digits[digits.len() - 10..])
}

fn is_spanish(number: &str) -> bool {
    let letter = digits(number).parse().map(|value: usize| b"TRWAGMYFPDXBNJZSQVHLCKE"[value % 23]);
    number.bytes().last() == letter.ok()
}

fn is_french(number: &str) -> bool {
    digits(number).parse().is_ok_and(|value: u64| 97 - value / 100 % 97 == value % 100)
}

fn is_chinese(number: &str) -> bool {
    number.chars().fold(0, |sum, symbol| (sum * 2 + symbol.to_digit(10).unwrap_or(10)) % 11) == 1
}

pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    // A part of a longer reference, such as an order's, is none.
    let is_whole = |place: &Range<usize>| {
        let goes_on = text[place.end..].strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        !goes_on && !text[..place.start].ends_with('-')
    };
    let mut found = Vec::new();
    for (number, pattern) in PATTERNS.matching(text) {
        let (_, check, _) = SHAPES[number];
        let places = pattern.find_iter(text.as_bytes()).map(|number| number.range());
        found.extend(places.filter(|place| is_whole(place) && check(&text[place.clone()])));
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::redact;

    #[test]
    fn each_shape_removes_its_example() {
        for (.., example) in super::SHAPES {
            assert_eq!(redact(&format!("for {example}, paid")), "for [redacted], paid");
        }
        for ordinary in ["12345678A", "811228-9875", "order 302-078-05-1120", "000-12-3456"] {
            assert_eq!(redact(ordinary), ordinary);
        }
    }
}
