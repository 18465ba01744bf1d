//! A log is known by the program that wrote it.

use super::listing::commonest;
use crate::facts::is_month;

/// Words that any log has.
const USUAL: &str = "info warn warning error debug trace notice fatal level time timestamp message msg null true false \
    main log logs utc gmt pdt pst cet com org the for and from with mon tue wed thu fri sat sun user users fields thread \
    init child started starting connection";

/// The tag before a process's number, as in `sshd[412]:`.
fn program(line: &str) -> Option<&str> {
    let (before, _) = line.split_once("]: ")?;
    let (before, _) = before.rsplit_once('[').filter(|(_, number)| number.parse::<u32>().is_ok())?;
    before.rsplit([' ', '/']).next().filter(|name| name.starts_with(char::is_alphabetic))
}

pub(super) fn title(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().take(40).collect();
    let requests = lines.iter().filter(|line| line.contains(" HTTP/") && line.contains(" - ")).count();
    if requests * 2 > lines.len() {
        return Some("Web server access log".to_owned());
    }
    let programs: Vec<&str> = lines.iter().filter_map(|line| program(line)).collect();
    if programs.len() * 2 > lines.len() {
        let is_alone = programs.iter().all(|other| *other == programs[0]);
        return Some(format!("{} log", if is_alone { programs[0] } else { "System" }));
    }
    let is_telling =
        |word: &str| !USUAL.split_whitespace().any(|usual| word.eq_ignore_ascii_case(usual)) && !is_month(word);
    let mut words = commonest(lines.iter().copied(), 3, is_telling);
    words.retain(|word| lines.iter().filter(|line| line.contains(word)).count() * 2 >= lines.len());
    let all = words.clone();
    // "Kafka" adds nothing to "KafkaController".
    words.retain(|word| {
        !all.iter().any(|other| other.len() > word.len() && other.to_lowercase().contains(&word.to_lowercase()))
    });
    words.truncate(2);
    (!words.is_empty()).then(|| format!("{} log", words.join(" ")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_log_is_named_for_its_program() {
        for (text, expected) in [
            ("Mar 3 10:00 barn milkd[7]: up\nMar 3 10:01 barn milkd[7]: down", "milkd log"),
            ("Mar 3 10:00 barn milkd[7]: up\nMar 3 10:01 barn cron[8]: ran", "System log"),
            ("10.0.0.1 - - [03/Mar/2026] \"GET / HTTP/1.1\" 200", "Web server access log"),
            ("INFO [Feeder] hay FeederPump\nWARN [Feeder] FeederPump\nWARN [Feeder] FeederPump", "FeederPump log"),
        ] {
            assert_eq!(super::title(text).unwrap(), expected);
        }
    }
}
