//! What a document is known by beside its text: its title, its names and its facts.

use jiff::civil::Date;
use nisse_store::{Draft, Fact};

fn value(fact: &Option<Fact>) -> Option<&str> {
    fact.as_ref().map(|fact| fact.value.as_str())
}

/// Its own date, or the day of a photo, a meeting or a mail.
pub(crate) fn date(file: &Draft) -> Option<Date> {
    let facts = &file.verdict.facts;
    value(&facts.date).or(facts.day.as_deref())?.parse().ok()
}

/// "Factuur, invoice, Coolblue": what the models are told that it is.
pub(crate) fn description(file: &Draft) -> String {
    let (title, facts) = (&file.verdict.title, &file.verdict.facts);
    let is_new = |fact: &&str| !title.to_lowercase().contains(&fact.to_lowercase());
    let more = [value(&facts.kind), value(&facts.party)].into_iter().flatten().filter(is_new);
    [title.as_str()].into_iter().chain(more).collect::<Vec<_>>().join(", ")
}

/// The words that find it as a title's do. They are not redacted.
pub(crate) fn words(file: &Draft) -> String {
    let [now, before] = [&file.place, &file.origin].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    let month = date(file).map(|date| date.strftime("%B %Y").to_string()).unwrap_or_default();
    let number = value(&file.verdict.facts.number).unwrap_or_default();
    format!("{} {now} {before} {} {month} {number}", description(file), file.verdict.category)
}
