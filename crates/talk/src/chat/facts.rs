//! What a question is about, and what nisse knows of that.

use std::ops::Range;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::{Date, Time, time};
use jiff::tz::TimeZone;
use nisse_recall::{Hit, LONGEST_QUERY, Matched, Phrase, Query};
use nisse_settings::When;
use nisse_store::{Citation, Filing, Page, Side, State, Store};

use crate::{Result, clean};

pub(super) const VITALS: &str = "vitals";
/// Things found that an answer draws on.
const FOUND: usize = 3;

pub(super) const ABOUT_THE_MACHINE: &str = "battery, cpu, disk, disk space, fan, hot, how are you, load average, the load, machine, computer, slow, temperature, warm";
const ABOUT_FILING: &str =
    "did you do, did you file, have you done, have you filed, was filed, were filed, want a look, wants a look";
const ABOUT_A_FILE: &str = "document, download, file, filed, go, gone, pdf, put, went, where is, where s";
const ABOUT_A_DAY: &str = "did i do, i doing, i work on, i working on, i up to, my day, spend my";
const GENERAL: &str = "afternoon all anything away day did do doing done evening file filed files has how i last lately look \
    morning night spend time up want wants what while work working you";
const PARTS_OF_DAY: [(&str, i8, i8); 3] = [("morning", 0, 12), ("afternoon", 12, 18), ("evening", 18, 24)];

/// What the other features know.
pub trait Knowledge {
    /// The best hits for a query, or why it could not be searched for.
    fn recall(&self, query: &str, documents_only: bool) -> Result<Vec<Hit>, Box<dyn std::error::Error>>;
    /// The two lines on what was filed.
    fn digest(&self) -> nisse_store::Result<String>;
    /// Where the time went in a part of a day; none if nothing is known of it.
    fn pastimes(&self, day: Date, time: &Range<Time>) -> nisse_store::Result<Option<String>>;
}

fn local(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%Y-%m-%d at %H:%M").to_string()
}

pub(super) fn cite(source: &str, name: String, fact: String) -> Citation {
    Citation { source: source.to_owned(), name: clean(&name), fact: clean(&fact), ..Citation::default() }
}

/// Whether a question holds one of a topic's phrases.
pub(super) fn is_about(topic: &str, question: &str) -> bool {
    topic.split(", ").filter_map(Phrase::new).any(|words| words.stands_in(question))
}

/// The facts, best first, and why there may be more.
pub(super) fn gather(
    question: &str,
    store: &Store,
    knowledge: &dyn Knowledge,
) -> Result<(Vec<Citation>, Option<String>)> {
    let is_about = |topic: &str| is_about(topic, question);
    // "What did I do with the dentist's letter?" is about the letter.
    let is_general = |term: &String| {
        GENERAL.split_whitespace().any(|word| word == term) || term.replace(' ', "-").parse::<When>().is_ok()
    };
    let general = Query::new(question).is_ok_and(|query| query.terms().iter().all(is_general));
    if general && is_about(ABOUT_A_DAY) {
        let mut days =
            question.split(|letter: char| !letter.is_alphanumeric() && letter != '-').filter(|word| word.len() > 4);
        let day = days
            .find_map(|word| word.parse::<When>().ok().filter(|when| when.period().is_none()))
            .unwrap_or(When::TODAY)
            .day();
        return Ok((vec![a_day(day, PARTS_OF_DAY.into_iter().find(|(part, ..)| is_about(part)), knowledge)?], None));
    }
    if general && is_about(ABOUT_FILING) {
        return Ok((vec![cite("ledger", "the ledger".to_owned(), knowledge.digest()?)], None));
    }
    let (query, mut trouble) = (question.chars().take(LONGEST_QUERY).collect::<String>(), None);
    let (machine, file) = (is_about(ABOUT_THE_MACHINE) && !is_about("where"), is_about(ABOUT_A_FILE));
    let mut sources = Vec::new();
    if let Ok(terms) = Query::new(&query).map(|query| query.terms().join(" ")) {
        let mut recall = |documents| {
            knowledge
                .recall(&query, documents)
                .map_err(|why| trouble = Some(clean(&format!("The search failed: {why}."))))
                .ok()
        };
        let hits = file
            .then(|| recall(true))
            .flatten()
            .filter(|hits| !hits.is_empty())
            .or_else(|| recall(false))
            .unwrap_or_default();
        let (sure, likely): (Vec<Hit>, Vec<Hit>) = hits.into_iter().partition(|hit| hit.matched == Matched::Words);
        sources = cited(store, &sure)?;
        // Duplicates, and files that were put back or have gone, are in the ledger alone.
        let mut lines = store.page(&Page { look: false, search: &terms, before: None, limit: FOUND as u32 })?;
        lines.retain(|line| {
            terms.len() > 3 && sources.iter().all(|source| source.path.as_deref() != line.file.place.to_str())
        });
        let at = if file { sources.iter().take_while(|source| source.path.is_some()).count() } else { sources.len() };
        sources.splice(at..at, lines.iter().map(|line| filed(line, "ledger", "")));
        // A mere likeness would only muddy a better answer.
        if sources.is_empty() && !machine {
            sources = cited(store, &likely)?;
            sources.iter_mut().for_each(|source| source.fact.insert_str(0, "Perhaps this: "));
        }
    }
    sources.truncate(FOUND);
    sources.splice(0..0, machine.then(vitals));
    Ok((sources, trouble))
}

/// The same screen on several days is cited once.
fn cited(store: &Store, hits: &[Hit]) -> Result<Vec<Citation>> {
    let is_new = |(number, hit): &(usize, &Hit)| {
        hits[..*number].iter().all(|other| match (hit.side, other.side) {
            (None, None) => (&other.title, &other.path) != (&hit.title, &hit.path),
            _ => other.snippet != hit.snippet,
        })
    };
    let cite = |(_, hit): (usize, &Hit)| {
        let filing = hit.path.as_ref().map(|path| store.paper_at(path.as_ref())).transpose()?.flatten();
        Ok(filing.map_or_else(|| seen(hit), |filing| filed(&filing, "document", &hit.snippet)))
    };
    hits.iter().enumerate().filter(is_new).take(FOUND).map(cite).collect()
}

fn a_day(day: Date, part: Option<(&str, i8, i8)>, knowledge: &dyn Knowledge) -> Result<Citation> {
    let clock = |hour: i8| if hour == 24 { Time::MAX } else { time(hour, 0, 0, 0) };
    let hours = part.map_or(Time::MIN..Time::MAX, |(_, from, to)| clock(from)..clock(to));
    let when = format!(
        "{}{}",
        day.strftime("%A %Y-%m-%d"),
        part.map(|(part, ..)| format!(", in the {part}")).unwrap_or_default()
    );
    let fact = knowledge
        .pastimes(day, &hours)?
        .map_or_else(|| format!("The journal holds nothing of {when}."), |spent| format!("On {when}: {spent}"));
    let instant = |at: Time| TimeZone::system().to_timestamp(day.to_datetime(at)).unwrap_or(Timestamp::MIN);
    Ok(Citation {
        during: Some([instant(hours.start), instant(hours.end)]),
        ..cite("timeline", format!("the journal for {day}"), fact)
    })
}

fn filed(Filing { id, at, state, file, .. }: &Filing, source: &str, snippet: &str) -> Citation {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (old, place) = (name(&file.origin), file.place.display().to_string());
    let mut fact = match state {
        State::Filed if file.place.try_exists().unwrap_or(true) => {
            format!("{old} was filed on {}, and is now {place}.", local(*at))
        }
        State::PutAway => format!("{old} was filed, and you have put it away as {place}."),
        State::Found => format!("It is {place}."),
        State::Trashed => format!("{old} was filed as {place}, and is now in the trash."),
        State::Undone => format!("{old} was filed, and then put back at {}.", file.origin.display()),
        _ => format!("{old} was filed as {place} on {}, and has since been moved or deleted.", local(*at)),
    };
    fact.extend((!snippet.is_empty()).then(|| format!("\nIt says: {snippet}")));
    Citation { path: Some(place), filing: Some(id.0), ..cite(source, name(&file.place), fact) }
}

fn seen(Hit { time, source, app, title, snippet, side, .. }: &Hit) -> Citation {
    if let Some(side) = side.map(Side::word) {
        // Who spoke is not known, and the words are a model's hearing.
        let (when, during) = (local(time.instant), Some([time.instant; 2]));
        let fact = format!("On {when} this was heard from the {side}: {snippet}");
        return Citation { during, ..cite(source.word(), format!("the {side}, {when}"), fact) };
    }
    let place = [app.as_deref().unwrap_or_default(), title]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(": ");
    let shown = if snippet == title { String::new() } else { format!("\nIt showed: {snippet}") };
    let fact = format!("On {} you were in {place}.{shown}", local(time.instant));
    Citation {
        during: Some([time.instant; 2]),
        ..cite(source.word(), format!("{place}, {}", local(time.instant)), fact)
    }
}

pub(super) fn vitals() -> Citation {
    let heat = nisse_sense::cpu_temperature()
        .map_or("The CPU has no temperature sensor".to_owned(), |celsius| format!("The CPU is at {celsius:.0} °C"));
    let disk = std::env::home_dir().and_then(|home| nisse_sense::disk_space(&home).ok());
    let disk = disk.map(|disk| {
        format!(
            " Your disk has {:.1} GB free of {:.0} GB.",
            disk.free_bytes as f64 / 1e9,
            disk.total_bytes as f64 / 1e9
        )
    });
    let (load, power) = (nisse_sense::load_per_core(), if nisse_sense::on_battery() { "battery" } else { "mains" });
    let fact = format!(
        "{heat}, and the load is {load:.2} for each core.{} The machine is on {power}.",
        disk.unwrap_or_default()
    );
    cite(VITALS, "the machine's vitals".to_owned(), fact)
}

/// The answer that needs no model: the best facts themselves.
pub(super) fn told(sources: &[Citation]) -> String {
    let facts: Vec<&str> = sources.iter().map(|source| source.fact.as_str()).collect();
    if facts.is_empty() {
        return "I found nothing on that. I can look in your filed documents and the journal, and tell you how the machine is.".to_owned();
    }
    facts.join("\n\n")
}
