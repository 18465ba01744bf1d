//! Answers from the journal: what the owner did, when, and for how long.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use nisse_models::brief;
use nisse_recall::{Shape, spaced};
use nisse_store::{Citation, Scope};

use super::{Answer, Research, details, facts, whereabouts};
use crate::Result;
use crate::chat::citing::cite;
use crate::chat::intents::{Fact, Hours};
use crate::chat::knowledge::Stay;
use crate::chat::period::{Period, day_said};
use crate::chat::question::Question;

/// Things that an answer names.
const NAMED: usize = 3;

/// What a stay can be known by, from the most telling.
const NAMES: [fn(&Stay) -> Option<&str>; 3] =
    [|stay| stay.project.as_deref(), |stay| stay.site.as_deref(), |stay| Some(&stay.app)];

fn topic(stay: &Stay) -> Option<&str> {
    NAMES.iter().find_map(|name| name(stay))
}

fn civil(time: Timestamp) -> DateTime {
    TimeZone::system().to_datetime(time)
}

fn seconds<'a>(stays: impl IntoIterator<Item = &'a Stay>) -> i64 {
    let whole: SignedDuration = stays.into_iter().map(|stay| stay.time.end.duration_since(stay.time.start)).sum();
    whole.as_secs_f64().round() as i64
}

/// The seconds of each key, longest first.
fn longest<'a, K: Ord>(stays: &'a [Stay], key: impl Fn(&'a Stay) -> Option<K>) -> Vec<(K, i64)> {
    let mut groups: BTreeMap<K, Vec<&Stay>> = BTreeMap::new();
    stays
        .iter()
        .filter_map(|stay| Some((key(stay)?, stay)))
        .for_each(|(key, stay)| groups.entry(key).or_default().push(stay));
    let mut lengths: Vec<(K, i64)> = groups.into_iter().map(|(key, stays)| (key, seconds(stays))).collect();
    lengths.sort_by_key(|(_, seconds)| -seconds);
    lengths
}

/// "Alpha (2 h 05 min), github.com (20 min)".
fn listed(lengths: &[(&str, i64)]) -> String {
    lengths
        .iter()
        .take(NAMED)
        .map(|(name, seconds)| format!("{name} ({})", brief(*seconds)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Whether a question names a project, a site or an app: by all of its name, or by nothing but words of it.
fn is_named(name: &str, question: &Question) -> bool {
    let (name, asked) = (format!(" {} ", spaced(name)), format!(" {} ", spaced(&question.timeless)));
    let is_in_it = |word: &String| name.contains(&format!(" {word} "));
    !question.subject.is_empty()
        && (question.subject.iter().all(is_in_it) || asked.contains(&name) && question.subject.iter().any(is_in_it))
}

/// The stays that a question's subject means, and its name. None if it means none.
fn narrowed(stays: &[Stay], question: &Question) -> Option<(String, Vec<Stay>)> {
    for name in NAMES {
        let mut names: Vec<&str> = longest(stays, name).into_iter().map(|(name, _)| name).collect();
        names.retain(|name| is_named(name, question));
        if !names.is_empty() {
            let its = stays.iter().filter(|stay| name(stay).is_some_and(|its| names.contains(&its)));
            return Some((names.join(" and "), its.cloned().collect()));
        }
    }
    let has_the_words = |stay: &&Stay| {
        let title = format!(" {}", spaced(&stay.title));
        question.subject.iter().all(|word| title.contains(&format!(" {word}")))
    };
    let its: Vec<Stay> = stays.iter().filter(has_the_words).cloned().collect();
    (!its.is_empty()).then(|| (format!("“{}”", question.about), its))
}

fn default_period(hours: Hours, question: &Question) -> Period {
    let days = match hours {
        Hours::LastTime => 90,
        Hours::Sites | Hours::Apps | Hours::BusiestDay => 7,
        Hours::Doing | Hours::HowLong if !question.subject.is_empty() => 30,
        _ => 1,
    };
    Period::days_until(days, question.today)
}

pub(super) fn answer(research: &Research, hours: Hours) -> Result<Answer> {
    let question = research.question;
    let period = question.period.unwrap_or_else(|| default_period(hours, question));
    let (all, when) = (research.knowledge.stays(&period.time())?, period.said(question.today));
    let subject = (!question.subject.is_empty()).then(|| narrowed(&all, question));
    let (name, stays) = match subject {
        Some(Some((name, stays))) => (Some(name), stays),
        Some(None) if !matches!(hours, Hours::Sites | Hours::Apps) => return unmatched(research, hours, &when, &all),
        _ => (None, all),
    };
    let Some(text) = told(hours, name.as_deref(), &stays, &when, question.today) else {
        let text = format!("The journal holds nothing {}{when}.", if hours == Hours::Sites { "of sites " } else { "" });
        let time = period.time();
        return Ok(Answer::unknown(
            text.clone(),
            vec![Citation {
                during: Some([time.start, time.end]),
                ..cite("timeline", format!("the journal {when}"), text)
            }],
        ));
    };
    let titles = longest(&stays, |stay| Some(stay.title.as_str()).filter(|title| !title.is_empty()));
    let fact = format!(
        "{text}\nBy project, site or app: {}.\nLongest in front: {}.",
        listed(&longest(&stays, topic)),
        listed(&titles)
    );
    let shown = if hours == Hours::LastTime { &stays[stays.len() - 1..] } else { &stays[..] };
    let (first, last) = (shown[0].time.start, shown[shown.len() - 1].time.end);
    let name = format!("the journal {}", Period::days(civil(first).date(), civil(last).date()).said(question.today));
    // All that it drew on, so that forgetting any of it takes the answer too.
    let during = Some([stays[0].time.start, last]);
    let (during, fact) = if hours == Hours::LastTime { (Some([first, last]), text.clone()) } else { (during, fact) };
    Ok(Answer::known(text, vec![Citation { during, ..cite("timeline", name, fact) }]))
}

/// No project, site, app or title of that time has the words. They may be a paper's, or a page's.
fn unmatched(research: &Research, hours: Hours, when: &str, all: &[Stay]) -> Result<Answer> {
    let question = research.question;
    let project = research.store.projects()?.into_iter().find(|project| is_named(&project.name, question));
    if let Some(project) = project.filter(|_| !all.is_empty()) {
        return Ok(Answer::known(format!("The journal has no time on {} {when}.", project.name), Vec::new()));
    }
    let elsewhere = match hours {
        Hours::LastTime if !question.kinds.is_empty() => facts::answer(research, Fact::Date)?,
        Hours::LastTime | Hours::Doing => whereabouts::seen(research, Scope::Journal)?,
        Hours::HowLong => details::answer(research, Some(Shape::Quantity))?,
        _ => details::answer(research, Some(Shape::When))?,
    };
    let text = format!("I don't know. The journal has nothing called “{}” {when}.", question.about);
    Ok(if elsewhere.is_known { elsewhere } else { Answer { text, ..elsewhere } })
}

/// None if there is nothing to tell.
fn told(hours: Hours, name: Option<&str>, stays: &[Stay], when: &str, today: Date) -> Option<String> {
    let (first, last, length) = (stays.first()?, stays.last()?, brief(seconds(stays)));
    let on = name.map_or_else(|| "at the machine".to_owned(), |name| format!("on {name}"));
    let at = |time: Timestamp| format!("{} {}", civil(time).strftime("%H:%M"), day_said(civil(time).date(), today));
    let window = |stay: &Stay| {
        if stay.title.is_empty() { stay.app.clone() } else { format!("“{}” in {}", stay.title, stay.app) }
    };
    let most = |name: fn(&Stay) -> Option<&str>| {
        let lengths = longest(stays, name);
        let ((top, seconds), others) = lengths.split_first()?;
        let others = if others.is_empty() { String::new() } else { format!(" Then {}.", listed(others)) };
        Some(format!("{top}, for {} {when}.{others}", brief(*seconds)))
    };
    Some(match hours {
        Hours::HowLong => format!("{length} {on} {when}."),
        Hours::Doing => {
            let titles = longest(stays, |stay| Some(window(stay)));
            let titles = titles.iter().take(NAMED).map(|(title, _)| title.as_str()).collect::<Vec<_>>().join(", ");
            let topics = if name.is_some() { format!("{length} {on}") } else { listed(&longest(stays, topic)) };
            format!("{topics}, {when}.\nLongest in front: {titles}.")
        }
        Hours::LastTime => format!("Until {}, with {}.", at(last.time.end), window(last)),
        Hours::Began => format!("At {}, with {}.", at(first.time.start), window(first)),
        Hours::Ended => format!("At {}, with {}.", at(last.time.end), window(last)),
        Hours::Sites => most(NAMES[1])?,
        Hours::Apps => most(NAMES[2])?,
        Hours::BusiestDay => {
            let (day, seconds) = *longest(stays, |stay| Some(civil(stay.time.start).date())).first()?;
            format!("{}, with {} {on}.", day.strftime("%A %-d %B"), brief(seconds))
        }
    })
}
