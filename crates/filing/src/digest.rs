//! The two lines that tell the owner what happened.

use jiff::{Span, Timestamp};
use nisse_settings::Settings;
use nisse_store::{LocalTime, PaperFilter, Store, Tally};

use crate::classify::Category;
use crate::papers::bill_sentence;

/// The digest names a bill from this many days before it is due, or from `filing.remind_before` if that is longer.
const SOON_DAYS: u64 = 14;

/// What filing one download by hand is taken to cost.
pub const SECONDS_SAVED_PER_FILE: u32 = 20;

/// The digest of a period, which is named like "in the last 24 hours". Its second line also tells of older files that
/// still want a look, and of the next bill.
pub fn digest(store: &Store, settings: &Settings, since: Timestamp, period: &str) -> nisse_store::Result<[String; 2]> {
    let tallies = store.tally(since)?;
    let [first, mut second] = digest_of_filing(&tallies, settings, period);
    let recent: u32 = tallies.iter().map(|tally| tally.need_look).sum();
    let older = store.count_papers(&PaperFilter { look: true, ..PaperFilter::default() })?.saturating_sub(recent);
    let wants = if older == 1 { "wants" } else { "want" };
    match second.split_once(';').map(|(looks, _)| looks.to_owned()) {
        _ if older == 0 => {}
        Some(looks) if recent > 0 => second = format!("{looks}, and {older} from before."),
        _ => second = format!("{} from before still {wants} a look.", count(older, "file")),
    }

    let (today, days) = (LocalTime::now().day(), (settings.filing.remind_before.0.as_secs() / 86_400).max(SOON_DAYS));
    let last = Span::new().try_days(days.cast_signed()).map_or(today, |soon| today.saturating_add(soon)).to_string();
    // One that is overdue may well have been paid, and is left to the list.
    let mut bills = store.papers(&PaperFilter { owed_since: Some(today), ..PaperFilter::default() }, 0, 100)?;
    let due = |paper: &nisse_store::Paper| paper.filing.file.verdict.facts.due.clone().map(|due| due.value);
    bills.retain(|bill| due(bill) <= Some(last.clone()));
    if let Some(bill) = bills.first().and_then(|bill| bill_sentence(&bill.filing.file.verdict.facts, today)) {
        let more = if bills.len() > 1 { format!(", and {} more follow", bills.len() - 1) } else { String::new() };
        let more = if bills.len() == 2 { format!("{more}s") } else { more };
        second = format!("{bill}{more}. {}.", second.split(';').next().unwrap_or_default().trim_end_matches('.'));
    }
    Ok([first, second])
}

/// The same two lines, on what was filed in the period alone.
pub fn digest_of_filing(tallies: &[Tally], settings: &Settings, period: &str) -> [String; 2] {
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
    let money = settings.category_now(Category::Money.name());
    let money =
        tallies.iter().find(|tally| tally.category.as_deref() == Some(money)).map_or(0, |tally| tally.need_look);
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
            digest_of_filing(
                &[tally("work", 9, 1), tally("money", 5, 5), tally("", 1, 0)],
                &Settings::default(),
                "today"
            ),
            [
                "I filed 15 files today (9 work, 5 money, 1 duplicate), saving you about 5 minutes.",
                "6 want a look (5 about money, 1 I wasn't sure of); the rest can wait."
            ]
        );
        assert_eq!(
            digest_of_filing(&[tally("code", 1, 0)], &Settings::default(), "today"),
            [
                "I filed 1 file today (1 code), saving you about 20 seconds.",
                "None of it wants a look; it can all wait."
            ]
        );
        assert_eq!(
            digest_of_filing(&[], &Settings::default(), "today"),
            ["Nothing was filed today.", "Nothing wants a look."]
        );
    }

    #[test]
    fn time_saved_is_twenty_seconds_a_file() {
        assert_eq!([3, 105, 179, 200].map(time_saved), ["1 minute", "35 minutes", "1 hour", "1 hour 7 minutes"]);
    }
}
