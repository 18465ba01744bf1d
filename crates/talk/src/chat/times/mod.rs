//! Understands times as people say them: "last night", "before lunch", "in 2025", "on 28 December".

mod tokens;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime};

use self::tokens::Token::{self, Clock, Month, Number, Weekday, Word, Year};
use super::period::{DAY, Period};

const HOUR: i32 = 60;
/// Until this hour, it is still the night before.
const DAWN: i32 = 5 * HOUR;
/// "At three" covers so many minutes on each side.
const AROUND: i32 = 5;

/// What has been said of the time so far.
#[derive(Default)]
struct Named {
    days: Option<[Date; 2]>,
    weekdays: Vec<i8>,
    minutes: Option<[i32; 2]>,
    is_since: bool,
}

fn part_of_day(word: &str) -> Option<[i32; 2]> {
    Some(match word {
        "morning" => [DAWN, 12 * HOUR],
        "lunch" => [12 * HOUR, 13 * HOUR],
        "afternoon" => [12 * HOUR, 18 * HOUR],
        "evening" => [18 * HOUR, DAY],
        "night" => [18 * HOUR, DAY + DAWN],
        _ => return None,
    })
}

/// A time of day at the start of some tokens, and how many it takes. A bare number counts only if `is_expected`.
fn time_of_day(tokens: &[Token], is_expected: bool) -> Option<(i32, usize)> {
    let (minutes, is_bare) = match *tokens.first()? {
        Clock(minutes) => (minutes, false),
        Number(hour @ 0..=24) => (i32::from(hour) * HOUR, true),
        _ => return None,
    };
    // Few people ask what they did at three in the night.
    let in_daytime = if is_bare && minutes < 7 * HOUR { minutes + 12 * HOUR } else { minutes };
    match tokens.get(1) {
        Some(Word("am")) => Some((minutes % (12 * HOUR), 2)),
        Some(Word("pm")) => Some((minutes % (12 * HOUR) + 12 * HOUR, 2)),
        Some(Word("o'clock")) => Some((in_daytime, 2)),
        Some(Month(_) | Word("hour" | "day" | "week" | "month" | "year")) if is_bare => None,
        _ => (!is_bare || is_expected).then_some((in_daytime, 1)),
    }
}

/// Hours of a day at the start of some tokens, and how many they take.
fn hours(tokens: &[Token]) -> Option<([i32; 2], usize)> {
    let edge = |tokens: &[Token]| match tokens.first()? {
        Word(word) => part_of_day(word).map(|part| (part, 1)),
        _ => time_of_day(tokens, true).map(|(at, length)| ([at, at], length)),
    };
    let stretch = |tokens: &[Token], is_expected| {
        let (from, length) = time_of_day(tokens, is_expected)?;
        let (to, more) = time_of_day(tokens[length..].strip_prefix(&[Word("and")])?, true)?;
        Some(([from, if to > from { to } else { to + 12 * HOUR }], length + 1 + more))
    };
    let around = |(at, length): (i32, usize)| ([at - AROUND, at + AROUND], length);
    match tokens {
        [Word("before"), rest @ ..] => edge(rest).map(|([from, _], length)| ([0, from], length + 1)),
        [Word("after"), rest @ ..] => edge(rest).map(|([_, to], length)| ([to, DAY.max(to)], length + 1)),
        [Word("between"), rest @ ..] => stretch(rest, true).map(|(part, length)| (part, length + 1)),
        [Word("at"), rest @ ..] => time_of_day(rest, true).map(around).map(|(part, length)| (part, length + 1)),
        [Word(word), ..] => part_of_day(word).map(|part| (part, 1)),
        _ => stretch(tokens, true).or(time_of_day(tokens, false).map(around)),
    }
}

/// The day, week, month or year that is `steps` of them from today's.
fn calendar_unit(unit: &str, steps: i16, today: Date) -> Option<[Date; 2]> {
    let monday =
        today.checked_sub(today.weekday().to_monday_zero_offset().days()).ok()?.checked_add(steps.weeks()).ok()?;
    let later = |day: Date, days: i8| day.checked_add(days.days()).ok();
    Some(match unit {
        "day" => [today.checked_add(steps.days()).ok()?; 2],
        "week" => [monday, later(monday, 6)?],
        "weekend" => [later(monday, 5)?, later(monday, 6)?],
        "month" => today.checked_add(steps.months()).ok().map(|day| [day.first_of_month(), day.last_of_month()])?,
        "year" => today.checked_add(steps.years()).ok().map(|day| [day.first_of_year(), day.last_of_year()])?,
        _ => return None,
    })
}

fn steps(word: &str) -> Option<i16> {
    [("last", -1), ("this", 0), ("next", 1)].into_iter().find(|(name, _)| *name == word).map(|(_, steps)| steps)
}

/// Days that are named from today, at the start of some tokens, and how many they take.
fn relative_days(tokens: &[Token], today: Date) -> Option<([Date; 2], usize)> {
    let unit = |unit, steps, length| calendar_unit(unit, steps, today).map(|days| (days, length));
    match *tokens {
        [Word("today"), ..] => unit("day", 0, 1),
        [Word("yesterday"), ..] => unit("day", -1, 1),
        [Word("two days back"), ..] => unit("day", -2, 1),
        [Word("tomorrow"), ..] => unit("day", 1, 1),
        [Number(count), Word(name), Word("ago"), ..] | [Word("ago" | "before"), Number(count), Word(name), ..] => {
            unit(name, -count, 3)
        }
        [Word(name), Word("ago"), ..] => unit(name, -1, 2),
        [Word("last"), Number(count @ 1..), Word(name @ ("day" | "week" | "month" | "year")), ..] => {
            let span = match name {
                "day" => count.days(),
                "week" => count.weeks(),
                "month" => count.months(),
                _ => count.years(),
            };
            Some(([today.checked_sub(span).ok()?.tomorrow().ok()?, today], 3))
        }
        [Word("last"), Weekday(day), ..] => {
            let back = (today.weekday().to_monday_zero_offset() - day + 6) % 7 + 1;
            unit("day", -i16::from(back), 2)
        }
        [Word(one), Word(other), ..] if steps(one).is_some() => unit(other, steps(one)?, 2),
        [Word(one), Word(other), ..] if steps(other).is_some() => unit(one, steps(other)?, 2),
        [Word("weekend"), ..] => unit("weekend", if today.weekday().to_monday_zero_offset() < 5 { -1 } else { 0 }, 1),
        _ => None,
    }
}

/// Days that are named by the calendar. With no year, they are the latest such.
fn dated_days(tokens: &[Token], today: Date) -> Option<([Date; 2], usize)> {
    let (day, month, length) = match *tokens {
        [Token::Date(date), ..] => return Some(([date; 2], 1)),
        [Year(year), ..] => return Date::new(year, 1, 1).ok().map(|first| ([first, first.last_of_year()], 1)),
        [Number(day @ 1..=31), Month(month), ..] | [Month(month), Number(day @ 1..=31), ..] => {
            (Some(day as i8), month, 2)
        }
        [Month(month), ..] => (None, month, 1),
        _ => return None,
    };
    let first_in = |year| Date::new(year, month, day.unwrap_or(1)).ok();
    let (first, length) = match tokens[length..] {
        [Year(year), ..] => (first_in(year)?, length + 1),
        // "April and May 2014".
        [Word("and"), Month(later), Year(year), ..] => (first_in(year - i16::from(later < month))?, length),
        [Word("last"), Word("year"), ..] => (first_in(today.year() - 1)?, length + 2),
        _ => ((0..8).filter_map(|back| first_in(today.year() - back)).find(|first| *first <= today)?, length),
    };
    Some(([first, if day.is_some() { first } else { first.last_of_month() }], length))
}

impl Named {
    /// Takes in what some tokens begin with, and says how many that was.
    fn read(&mut self, tokens: &[Token], now: DateTime, with_hours: bool) -> Option<usize> {
        let (today, minute) = (now.date(), i32::from(now.hour()) * HOUR + i32::from(now.minute()));
        let night_before = today.checked_sub(if minute < DAWN { 2 } else { 1 }.days()).ok()?;
        let (day, minutes, length) = match *tokens {
            [Word("last night"), ..] => (Some(night_before), part_of_day("night"), 1),
            [Word("tonight"), ..] => (night_before.tomorrow().ok(), part_of_day("night"), 1),
            [Word("this morning"), ..] => (Some(today), part_of_day("morning"), 1),
            [Word("this afternoon"), ..] => (Some(today), part_of_day("afternoon"), 1),
            [Word("this"), Word(part), ..] if part_of_day(part).is_some() => (Some(today), part_of_day(part), 2),
            [Word("last"), Word("hour"), ..] => (Some(today), Some([minute - HOUR, minute]), 2),
            [Word("last"), Number(count), Word("hour"), ..] => {
                (Some(today), Some([minute - i32::from(count) * HOUR, minute]), 3)
            }
            _ => return self.read_apart(tokens, today, with_hours),
        };
        (self.days, self.minutes) = (day.map(|day| [day; 2]), minutes.filter(|_| with_hours));
        Some(length)
    }

    /// The same for days, or hours, by themselves. Two such name all that lies between.
    fn read_apart(&mut self, tokens: &[Token], today: Date, with_hours: bool) -> Option<usize> {
        if let Some(([first, last], length)) = relative_days(tokens, today).or_else(|| dated_days(tokens, today)) {
            self.days = Some(self.days.map_or([first, last], |[from, to]| [from.min(first), to.max(last)]));
            return Some(length);
        }
        match *tokens {
            [Weekday(day), ..] => self.weekdays.push(day),
            [Word("since"), Word(_) | Weekday(_) | Month(_) | Year(_) | Number(_) | Token::Date(_), ..] => {
                self.is_since = true
            }
            _ => {
                let ([from, to], length) = hours(tokens).filter(|_| with_hours)?;
                // "At 8 in the evening" is the hour, and the evening says which 8.
                self.minutes = Some(match self.minutes {
                    Some([start, end]) if end <= from && from >= 12 * HOUR => [start + 12 * HOUR, end + 12 * HOUR],
                    Some(earlier) if earlier[1] - earlier[0] < to - from => earlier,
                    _ => [from, to],
                });
                return Some(length);
            }
        }
        Some(1)
    }

    fn period(self, today: Date) -> Option<Period> {
        // A weekday is the latest such of the days that were named, or of the past week.
        let latest = |weekday: &i8, end: Date| {
            end.checked_sub(((end.weekday().to_monday_zero_offset() - weekday + 7) % 7).days()).ok()
        };
        let is_one_day = self.days.is_some_and(|[first, last]| first == last);
        let [first, last] = match self.weekdays.first().zip(self.weekdays.last()).filter(|_| !is_one_day) {
            Some((from, to)) => {
                let last = latest(to, self.days.map_or(today, |[_, last]| last))?;
                [latest(from, last)?, last]
            }
            None => self.days.or(self.minutes.map(|_| [today; 2]))?,
        };
        let last = if self.is_since { today.max(last) } else { last };
        Some(Period { first, last, minutes: self.minutes.filter(|_| first == last) })
    }
}

/// The time that a question names, and the question without it. "Lunch" and "night" are times only `with_hours`.
pub fn time_in(question: &str, now: DateTime, with_hours: bool) -> (Option<Period>, String) {
    let words: Vec<&str> = question.split_whitespace().collect();
    let mut found = tokens::tokens(&words);
    for at in 0..found.len() {
        let is_figure = |at: usize| matches!(found.get(at), Some((Number(_) | Year(_) | Clock(_), _)));
        let (word, follows_figure) = (words[found[at].1.start].to_lowercase(), at > 0 && is_figure(at - 1));
        let is_introduced =
            follows_figure || at > 0 && matches!(found[at - 1].0, Word("filler" | "since" | "last" | "and"));
        match word.trim_end_matches(['?', '.', ',']) {
            // These are other words too.
            "may" | "jan" | "mars" if !is_introduced && !is_figure(at + 1) => found[at].0 = Token::Other,
            "am" if follows_figure && !matches!(found.get(at + 1), Some((Weekday(_) | Number(_), _))) => {
                found[at].0 = Word("am")
            }
            _ => {}
        }
    }
    found.retain(|(token, _)| *token != Word("filler"));
    let tokens: Vec<Token> = found.iter().map(|(token, _)| *token).collect();
    let (mut named, mut is_taken, mut at) = (Named::default(), vec![false; words.len()], 0);
    while at < tokens.len() {
        let length = named.read(&tokens[at..], now, with_hours);
        length.iter().for_each(|length| is_taken[found[at].1.start..found[at + length - 1].1.end].fill(true));
        at += length.unwrap_or(1);
    }
    let rest = words.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(word, _)| *word);
    (named.period(now.date()), rest.collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_understood_as_people_say_them() {
        // A Friday.
        let now: DateTime = "2027-01-01T10:30".parse().unwrap();
        for (text, understood) in [
            ("last night", "yesterday from 18:00 to 05:00"),
            ("before lunch", "today before 12:00"),
            ("on Tuesday after lunch", "on Tuesday 29 December after 13:00"),
            ("in 2025", "in 2025"),
            ("on 28 December", "on Monday 28 December"),
            ("on the 3rd of May, 2024", "on 3 May 2024"),
            ("on Dec 28th at 3 pm", "on Monday 28 December from 14:55 to 15:05"),
            ("at 8 in the evening two days ago", "on Wednesday 30 December from 19:55 to 20:05"),
            ("between 9 and 11 am yesterday", "yesterday from 09:00 to 11:00"),
            ("in May", "in May 2026"),
            ("April to May 2014", "from 1 April 2014 to 31 May 2014"),
            ("last month", "in December 2026"),
            ("last week", "from Monday 21 December to Sunday 27 December"),
            ("on Monday last week", "on Monday 21 December"),
            ("last Friday", "on Friday 25 December"),
            ("from Monday to Wednesday", "from Monday 28 December to Wednesday 30 December"),
            ("since Wednesday", "from Wednesday 30 December to Friday 1 January"),
            ("in the last 3 days", "from Wednesday 30 December to Friday 1 January"),
            ("at the weekend", "from Saturday 26 December to Sunday 27 December"),
            ("gestern Abend", "yesterday after 18:00"),
            ("am 28. Dezember um 14 Uhr", "on Monday 28 December from 13:55 to 14:05"),
            ("vor 2 Tagen", "on Wednesday 30 December"),
            ("l'année dernière", "in 2026"),
            ("hier après-midi", "yesterday from 12:00 to 18:00"),
            ("el 1 de diciembre de 2021", "on 1 December 2021"),
        ] {
            let (period, rest) = time_in(&format!("Quokka {text}?"), now, true);
            assert_eq!(period.map(|period| period.said(now.date())).as_deref(), Some(understood), "{text}");
            assert!(rest.starts_with("Quokka") && rest.len() <= "Quokka from to".len(), "{rest}");
        }
        for text in ["How much may a stone weigh?", "What did lunch cost?", "Who is Jan?", "the last invoice", "wave 4"]
        {
            assert_eq!(time_in(text, now, false), (None, text.to_owned()));
        }
    }
}
