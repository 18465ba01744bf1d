//! Numbers, lengths of time and lists, in words.

pub use nisse_models::brief;
use nisse_models::spelled;

/// "one fire", "two fires".
pub(crate) fn counted(number: usize, thing: &str) -> String {
    format!("{} {thing}{}", spelled(number), if number == 1 { "" } else { "s" })
}

/// "forty minutes", "two hours and five minutes".
pub(crate) fn spoken(seconds: i64) -> String {
    let minutes = usize::try_from(seconds / 60).unwrap_or(0);
    match (minutes / 60, minutes % 60) {
        (0, 0) => "under a minute".to_owned(),
        (0, minutes) => counted(minutes, "minute"),
        (hours, 0) => counted(hours, "hour"),
        (hours, minutes) => format!("{} and {}", counted(hours, "hour"), counted(minutes, "minute")),
    }
}

/// The same up to an hour, and then to the half hour: "about two and a half hours".
pub(crate) fn roughly(seconds: i64) -> String {
    match usize::try_from((seconds + 900) / 1800).unwrap_or(0) {
        _ if seconds < 3600 => spoken(seconds),
        2 => "about an hour".to_owned(),
        3 => "about an hour and a half".to_owned(),
        halves => format!("about {}{} hours", spelled(halves / 2), if halves % 2 == 1 { " and a half" } else { "" }),
    }
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed(things: &[String]) -> String {
    match things {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => things.concat(),
    }
}

/// The first `most` words.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words[..words.len().min(most)].join(" ") + if words.len() > most { "…" } else { "" }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "morning", "afternoon", "evening" or "night".
pub(crate) fn part_of_day(hour: i8) -> &'static str {
    match hour {
        5..12 => "morning",
        12..18 => "afternoon",
        18..23 => "evening",
        _ => "night",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_put_in_words() {
        assert_eq!([0, 19, 40, 59, 100].map(spelled), ["zero", "nineteen", "forty", "fifty-nine", "100"]);
        assert_eq!([59, 2400, 3660].map(spoken), ["under a minute", "forty minutes", "one hour and one minute"]);
        assert_eq!(
            [2400, 4400, 4500, 9800].map(roughly),
            ["forty minutes", "about an hour", "about an hour and a half", "about two and a half hours"]
        );
        assert_eq!([59, 2400, 7500].map(brief), ["59 s", "40 min", "2 h 05 min"]);
    }
}
