//! A table without a title row is known by what it measures, and by what.

use super::WORDS;
use super::heading::is_wording;
use super::wording::capitalised;

/// Whether it is a heading in plain words, which not every table has.
fn is_telling(heading: &str) -> bool {
    let is_camel_case =
        heading.chars().zip(heading.chars().skip(1)).any(|(letter, next)| letter.is_lowercase() && next.is_uppercase());
    heading.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
        && !is_camel_case
        && heading.chars().count() >= 5
        && !["label", "usual column", "dimension"].iter().any(|group| WORDS.has(group, heading))
}

pub(super) fn title(text: &str) -> Option<String> {
    let mut rows = text.lines().take(8).skip_while(|row| row.split('\t').filter(|cell| is_wording(cell)).count() < 2);
    // A unit follows in brackets.
    let heading = |cell: &str| cell.split(['(', '[']).next().unwrap_or(cell).replace('_', " ").trim().to_owned();
    let headings: Vec<String> = rows.next()?.split('\t').map(heading).collect();
    let has = |word: &&str| headings.iter().any(|heading| heading.eq_ignore_ascii_case(word));
    if ["open", "high", "low", "close"].iter().all(has) {
        return Some("Market prices".to_owned());
    }
    let is_figure = |cell: &str| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
    let first_row = rows.next().unwrap_or_default().split('\t');
    let measure = headings.iter().zip(first_row).find(|(heading, cell)| is_telling(heading) && is_figure(cell));
    let dimension = headings.iter().find(|heading| WORDS.is("dimension", heading));
    let title = match (measure, dimension) {
        (Some((measure, _)), Some(dimension)) => format!("{measure} by {}", dimension.to_lowercase()),
        (None, Some(dimension)) if !headings.iter().any(|heading| is_telling(heading)) => {
            format!("Figures by {}", dimension.to_lowercase())
        }
        _ => format!("{} table", headings.iter().find(|heading| is_telling(heading))?),
    };
    Some(capitalised(&title))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_table_is_named_for_its_measure() {
        for (text, expected) in [
            ("id\tCountry\tSheep_shorn (k)\n1\tWales\t9", Some("Sheep shorn by country")),
            ("Date\tOpen\tHigh\tLow\tClose\n2026-03-03\t1\t2\t1\t2", Some("Market prices")),
            ("Name\tBreed\nDolly\tDorset", Some("Breed table")),
            ("Name\tValue\nDolly\t3", None),
        ] {
            assert_eq!(super::title(text).as_deref(), expected);
        }
    }
}
