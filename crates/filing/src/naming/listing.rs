//! Titles and summaries for files that are lists rather than prose: archives and data.

use std::collections::HashMap;

use nisse_read::{Kind, Reading};

use super::heading::is_wording;
use super::wording::capitalised;
use super::{WORDS, noun};
use crate::digest::count;

/// The `most` words that stand in the most items, the earlier first among equals.
pub(super) fn commonest<'a>(
    items: impl Iterator<Item = &'a str>,
    most: usize,
    wanted: impl Fn(&str) -> bool,
) -> Vec<&'a str> {
    let mut counts: HashMap<String, (usize, usize, &str)> = HashMap::new();
    for item in items {
        let mut words: Vec<&str> = item.split(|letter: char| !letter.is_alphanumeric()).collect();
        words.retain(|word| word.chars().count() > 2 && word.chars().all(char::is_alphabetic) && wanted(word));
        let mut seen = std::collections::HashSet::new();
        for word in words.into_iter().filter(|word| seen.insert(word.to_lowercase())) {
            let order = counts.len();
            counts.entry(word.to_lowercase()).or_insert((0, order, word)).0 += 1;
        }
    }
    let mut ranked: Vec<_> = counts.into_values().collect();
    ranked.sort_by_key(|(count, order, _)| (std::cmp::Reverse(*count), *order));
    ranked.truncate(most);
    ranked.sort_by_key(|(_, order, _)| *order);
    ranked.into_iter().map(|(_, _, word)| word).collect()
}

/// A torrent is named for a file, and two extensions would mislead.
pub(super) fn without_extension(name: &str) -> String {
    let is_extension = |ending: &str| {
        (2..=4).contains(&ending.len()) && ending.starts_with(|letter: char| letter.is_ascii_lowercase())
    };
    name.rsplit_once('.').filter(|(_, ending)| is_extension(ending)).map_or(name, |(stem, _)| stem).to_owned()
}

/// The one folder or file at an archive's top, or else what its names have in common.
pub(super) fn archive_title(entries: &[String]) -> Option<String> {
    let own = || {
        entries
            .iter()
            .map(|entry| entry.trim_start_matches("./"))
            .filter(|entry| !entry.is_empty() && !entry.starts_with("__MACOSX"))
    };
    let stem = |entry: &'_ str| {
        entry
            .rsplit_once('.')
            .filter(|(_, ending)| ending.len() <= 4 && ending.starts_with(char::is_alphabetic))
            .map_or(entry.len(), |(stem, _)| stem.len())
    };
    let top = own().next()?.split('/').next()?;
    if own().all(|entry| entry.split('/').next() == Some(top)) && is_wording(top) {
        let names = own().filter(|entry| !entry.ends_with('/')).filter_map(|entry| entry.rsplit('/').next());
        let mut names: Vec<&str> = names.map(|name| &name[..stem(name)]).collect();
        let (all, shared) = (names.len(), commonest(names.iter().copied(), 1, |word| !top.contains(word)).pop());
        names.retain(|name| shared.is_some_and(|word| name.contains(word)));
        // A word that most of its files share says more than the folder that they came in.
        let shared = shared.filter(|_| all > 2 && names.len() * 2 > all).unwrap_or_default();
        return Some(format!("{shared} {}", &top[..stem(top)]));
    }
    let words = commonest(own().map(|entry| &entry[..stem(entry)]), 3, |word| !WORDS.is("downloaded name", word));
    (!words.is_empty()).then(|| capitalised(&words.join(" ")))
}

/// JSON and XML are known by a field near their top that gives a title.
pub(super) fn data_title(text: &str) -> Option<String> {
    let fields = text.lines().take(16).filter_map(|line| line.split_once(": "));
    let mut titles = fields.filter(|(key, _)| ["title", "name", "artifactid"].contains(&key.to_lowercase().as_str()));
    let Some((key, title)) = titles.next() else { return records_title(text) };
    // One that comes again is the first record's, and not the file's.
    let is_the_files = key == "title" && title.contains(' ') || text.matches(&format!("\n{key}: ")).nth(1).is_none();
    (is_the_files && is_wording(title)).then(|| title.to_owned())
}

/// A list of records is known as a table is.
fn records_title(text: &str) -> Option<String> {
    let mut fields = text.lines().filter_map(|line| line.split_once(": "));
    let first = fields.next()?;
    let length = fields.clone().position(|(key, _)| key == first.0)?;
    let (keys, values): (Vec<&str>, Vec<&str>) = [first].into_iter().chain(fields.take(length)).unzip();
    super::tables::title(&format!("{}\n{}", keys.join("\t"), values.join("\t")))
}

fn columns(text: &str) -> Option<String> {
    let columns = |line: &str| line.split('\t').filter(|cell| is_wording(cell)).take(4).collect::<Vec<_>>().join(" ");
    text.lines().take(5).map(columns).find(|columns| !columns.is_empty())
}

/// What a file is, where it has no sentence of its own to quote.
pub(super) fn outline(reading: &Reading) -> String {
    let what = capitalised(noun(reading.kind));
    let columns = columns(&reading.text).filter(|_| reading.kind == Kind::Spreadsheet);
    match (reading.pages, reading.entries.first(), columns) {
        _ if reading.trouble.is_some() => format!("{what} that could not be read"),
        (_, Some(first), _) => {
            format!("{what} holding {first}{}", if reading.entries.len() > 1 { " and more" } else { "" })
        }
        (_, _, Some(columns)) => format!("{what} of {columns}"),
        (Some(pages), ..) => {
            format!("{what} of {}", count(pages, if reading.kind == Kind::Slides { "slide" } else { "page" }))
        }
        _ => what,
    }
}
