//! Bills that are due, in words.

use jiff::ToSpan;
use jiff::civil::Date;
pub use nisse_models::money;
use nisse_store::{Fact, Facts};

/// A bill that was due longer ago than this is taken to have been seen to.
pub const OLDEST_BILL_DAYS: i32 = 30;

/// The earliest due date that still counts.
pub fn owed_since(today: Date) -> Date {
    today.saturating_sub(OLDEST_BILL_DAYS.days())
}

/// "Stadtwerke wants €152.40 by 8 January". None for a paper with no due date.
pub fn bill_sentence(facts: &Facts, today: Date) -> Option<String> {
    fn value(fact: &Option<Fact>) -> Option<&str> {
        fact.as_ref().map(|fact| fact.value.as_str())
    }
    let due: Date = value(&facts.due)?.parse().ok()?;
    let is_near = today.until(due).is_ok_and(|gap| gap.get_days().abs() < 180);
    let day = due.strftime(if is_near { "%-d %B" } else { "%-d %B %Y" });
    let amount = value(&facts.total).map(|total| money(total, value(&facts.currency)));
    let (wants, is) = if due < today { ("wanted", "was") } else { ("wants", "is") };
    Some(match (value(&facts.party), amount) {
        (Some(party), Some(amount)) => format!("{party} {wants} {amount} by {day}"),
        (Some(party), None) => format!("A bill from {party} {is} due by {day}"),
        (None, Some(amount)) => format!("A bill of {amount} {is} due by {day}"),
        (None, None) => format!("A bill {is} due by {day}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bill_is_told_with_what_is_known_of_it() {
        let fact = |value: &str| Some(Fact { value: value.to_owned(), words: String::new() });
        let mut facts =
            Facts { due: fact("2027-01-08"), total: fact("1152.40"), currency: fact("EUR"), ..Facts::default() };
        let told = |facts: &Facts, today: &str| bill_sentence(facts, today.parse().unwrap()).unwrap();
        assert_eq!(told(&facts, "2027-01-09"), "A bill of €1,152.40 was due by 8 January");
        facts.party = fact("Stadtwerke");
        assert_eq!(told(&facts, "2026-12-31"), "Stadtwerke wants €1,152.40 by 8 January");
        facts.total = None;
        assert_eq!(told(&facts, "2026-01-09"), "A bill from Stadtwerke is due by 8 January 2027");
        assert_eq!([money("-999.00", Some("CHF")), money("1000000.00", None)], ["-999.00 CHF", "1,000,000.00"]);
    }
}
