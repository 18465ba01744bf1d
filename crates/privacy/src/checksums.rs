//! Tells real card and account numbers from other runs of digits.

pub(crate) fn passes_luhn(digits: &str) -> bool {
    let sum: u32 = digits
        .chars()
        .rev()
        .filter_map(|digit| digit.to_digit(10))
        .enumerate()
        .map(|(place, digit)| if place % 2 == 0 { digit } else { digit * 2 / 10 + digit * 2 % 10 })
        .sum();
    sum.is_multiple_of(10)
}

/// Whether `digits` has a payment card's length, first digit and Luhn check digit.
pub(crate) fn is_card(digits: &str) -> bool {
    // No card starts with 20, and a row of years does.
    let issued = digits.starts_with(['2', '3', '4', '5', '6']) && !digits.starts_with("20");
    (13..=19).contains(&digits.len()) && issued && passes_luhn(digits)
}

/// Whether `code`, without spaces, has an IBAN's length and passes its mod-97 check.
pub(crate) fn is_iban(code: &str) -> bool {
    let Some((head, rest)) = code.split_at_checked(4) else { return false };
    let remainder = rest.chars().chain(head.chars()).try_fold(0, |remainder, symbol| {
        let value = symbol.to_digit(36)?;
        Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
    });
    let shape = head.bytes().enumerate().all(|(place, symbol)| symbol.is_ascii_digit() == (place >= 2));
    // One date in 97 passes the check, as "of 12 January 2026" does. A bank's code has four letters.
    let is_word = |letters: &str| letters.len() > 4 && letters.contains(|letter: char| letter.is_ascii_lowercase());
    let has_word = rest.split(|symbol: char| symbol.is_ascii_digit()).any(is_word);
    (15..=34).contains(&code.len()) && shape && !has_word && remainder == Some(1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_date_that_passes_an_ibans_check_stays() {
        assert_eq!(crate::redact("a quote of 12 January 2026"), "a quote of 12 January 2026");
        assert_eq!(crate::redact("to gb82 west 1234 5698 7654 32"), "to [redacted]");
    }
}
