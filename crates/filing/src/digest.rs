//! The two lines that tell the owner what happened.

use nisse_store::Tally;

/// What filing one download by hand is taken to cost.
pub const SECONDS_SAVED_PER_FILE: u32 = 20;

/// The digest of a period, which is named like "in the last 24 hours".
pub fn digest(tallies: &[Tally], period: &str) -> [String; 2] {
    let files: u32 = tallies.iter().map(|tally| tally.files).sum();
    if files == 0 {
        return [format!("Nothing was filed {period}."), "Nothing wants a look.".to_owned()];
    }
    let parts = tallies.iter().map(|tally| match &tally.category {
        Some(category) => format!("{} {category}", tally.files),
        None => count(tally.files, "duplicate"),
    });
    let parts = parts.collect::<Vec<_>>().join(", ");
    let first = format!("I filed {} {period} ({parts}), saving you about {}.", count(files, "file"), time_saved(files));

    let looks: u32 = tallies.iter().map(|tally| tally.need_look).sum();
    let money =
        tallies.iter().find(|tally| tally.category.as_deref() == Some("money")).map_or(0, |tally| tally.need_look);
    let kinds = [(money, "about money"), (looks - money, "I wasn't sure of")];
    let kinds: Vec<String> =
        kinds.iter().filter(|(files, _)| *files > 0).map(|(files, kind)| format!("{files} {kind}")).collect();
    let rest = if looks < files { "the rest can wait" } else { "nothing else is waiting" };
    let second = match looks {
        0 => "None of it wants a look; it can all wait.".to_owned(),
        1 => format!("1 wants a look ({}); {rest}.", kinds.join(", ")),
        _ => format!("{looks} want a look ({}); {rest}.", kinds.join(", ")),
    };
    [first, second]
}

fn time_saved(files: u32) -> String {
    let seconds = files.saturating_mul(SECONDS_SAVED_PER_FILE);
    match (seconds.saturating_add(30) / 3600, seconds.saturating_add(30) / 60 % 60) {
        _ if seconds < 60 => count(seconds, "second"),
        (0, minutes) => count(minutes, "minute"),
        (hours, 0) => count(hours, "hour"),
        (hours, minutes) => format!("{} {}", count(hours, "hour"), count(minutes, "minute")),
    }
}

/// "1 file", "2 files".
pub fn count(number: impl std::fmt::Display, thing: &str) -> String {
    let number = number.to_string();
    format!("{number} {thing}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(category: &str, files: u32, need_look: u32) -> Tally {
        Tally { category: (!category.is_empty()).then(|| category.to_owned()), files, need_look }
    }

    #[test]
    fn it_counts_by_category_and_what_wants_a_look() {
        assert_eq!(
            digest(&[tally("work", 9, 1), tally("money", 5, 5), tally("", 1, 0)], "today"),
            [
                "I filed 15 files today (9 work, 5 money, 1 duplicate), saving you about 5 minutes.",
                "6 want a look (5 about money, 1 I wasn't sure of); the rest can wait."
            ]
        );
        assert_eq!(
            digest(&[tally("code", 1, 0)], "today"),
            [
                "I filed 1 file today (1 code), saving you about 20 seconds.",
                "None of it wants a look; it can all wait."
            ]
        );
        assert_eq!(digest(&[], "today"), ["Nothing was filed today.", "Nothing wants a look."]);
    }

    #[test]
    fn time_saved_is_twenty_seconds_a_file() {
        assert_eq!([3, 105, 179, 200].map(time_saved), ["1 minute", "35 minutes", "1 hour", "1 hour 7 minutes"]);
    }
}
