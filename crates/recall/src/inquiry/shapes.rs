//! What an answer must have in it, going by what is asked.

use regex::{Regex, RegexBuilder};

const CLOCK: &str =
    r"\b([01]?\d|2[0-3])(:| ?h ?)[0-5]\d|\b\d\d?([.:][0-5]\d)? ?([ap]\.?m\b|uhr|uur|o.clock)|\b(noon|midnight)\b";
const MONTH: &str = r"(jan|ene|gen|f[eé][bv]|m[aä]a?r|a[pvb]r|ma[iyg]|mei|jun|jui|jul|giu|lug|aug|ao[uû]|ago|se[pt]|o[ckt]t|nov|d[eéi][cz])";
const DATE: &str =
    r"\d[-./]\d\d?[-./]\d|\b(19|20)\d\d\b|\d[日月]|day|week|month|tag|woche|monat|jour|mois|dag|maand|día|\bmes\b";
const MONEY: &str = r"\d[.,](\d\d\d?[.,]?([^\d.,]|$)|-)|[$€£¥₹] ?\d|\d ?([$€£円元]|(euros?|eur|usd|gbp|chf|kr|pounds|dollars)\b)|(eur|usd|gbp|chf|rs\.?) ?\d";
const NUMBER_WORDS: &str = "two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|fifteen|twenty|thirty|sixty|ninety|hundred|\
    one (day|week|month|year|hour)|eine[nms]? (tag|woche|monat|jahr)|zwei|drei|vier|fünf|sechs|acht|zehn|zwölf|\
    un (mois|an|mes|año)|deux|trois|quatre|cinq|dix|quinze|trente|twee|drie|zes|dos|tres|cuatro|seis|quince|treinta";

/// The sort of thing that a question asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A time of day.
    Clock,
    /// A date, or a time of day.
    When,
    /// An amount of money.
    Money,
    /// A count, a length or a rate.
    Quantity,
    /// A telephone number.
    Phone,
    /// A number or a code that stands for something.
    Code,
}

impl Shape {
    /// It is made for each question, so that the daemon does not hold it at rest.
    pub(super) fn pattern(self) -> Regex {
        let pattern = match self {
            Self::Clock => CLOCK.to_owned(),
            Self::When => format!(r"{CLOCK}|{DATE}|\b{MONTH}\S* \d|\d\S* (of |de )?{MONTH}|\d\d{MONTH}"),
            Self::Money => MONEY.to_owned(),
            Self::Quantity => format!(r"\d|\b({NUMBER_WORDS})"),
            Self::Phone => r"(\+|\b0|\()\d[\d ()./-]{5,}\d|\b\d{3}([ .-]\d\d\d?[ .-]?|\d{3}[ .-])\d{2,4}\b".to_owned(),
            Self::Code => r"\d|\[redacted\]|\b(?-i:[A-Z]{5,})\b".to_owned(),
        };
        RegexBuilder::new(&pattern).case_insensitive(true).build().expect("the patterns are tested")
    }
}

#[cfg(test)]
mod tests {
    use super::Shape::*;

    #[test]
    fn each_shape_is_told_from_what_looks_like_it() {
        for (shape, fitting, other) in [
            (Clock, &["ab 07:49", "by 3 pm", "à 12h46", "10 Uhr"][..], "03.11.2027"),
            (When, &["2nd June", "Jan 15", "04.11.27", "each month", "13MAR"], "Gate A36"),
            (Money, &["£110", "1.234,50", "500 EUR", "It is 4.50."], "Page 13 of 30.10.2019"),
            (Quantity, &["three months", "4 Wochen"], "Notice is given in writing"),
            (Phone, &["(619) 555-0303", "+49 30 3641005", "555-0303", "912 34 56 78", "401555 0155"], "No. 20250930"),
            (Code, &["RXJKLP", "Seat 5A"], "Booking"),
        ] {
            let pattern = shape.pattern();
            assert!(fitting.iter().all(|text| pattern.is_match(text)) && !pattern.is_match(other), "{shape:?}");
        }
    }
}
